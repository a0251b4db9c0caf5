//! The edits to the open scene, and their history.

use std::collections::HashMap;

use crate::{
    render::Stage,
    scene::{
        Scene,
        edits::{Edit, Patcher},
        origins::Address,
        property::{Property, Thing},
        value::Value,
    },
};

const MOST_STEPS: usize = 1000;

#[derive(Default)]
pub struct Editor {
    /// One for each address and property.
    edits: Vec<Edit>,
    /// Those of things that the scene has.
    fitting: Vec<Edit>,
    saved: Vec<Edit>,
    /// Rises with each change to the scene.
    revision: u64,
    earlier: Vec<Vec<Edit>>,
    undone: Vec<Vec<Edit>>,
    /// What the drag or the typing that is under way began on. All of it is one step.
    gesture: Option<(Address, Property)>,
    patcher: Patcher,
    /// Finding one takes a look at every name.
    addresses: HashMap<Thing, Option<Address>>,
}

impl Editor {
    pub fn address(&mut self, scene: &Scene, thing: Thing) -> Option<Address> {
        self.addresses.entry(thing).or_insert_with(|| scene.address_of(thing)).clone()
    }

    /// As the user gave it, because other angles may stand for the same rotation.
    pub fn value(&mut self, scene: &Scene, thing: Thing, property: &Property) -> Option<Value> {
        let (own, address) = (property.get(scene, thing)?, self.address(scene, thing));
        let edit = self.edits.iter().find(|it| Some(&it.address) == address.as_ref() && it.property == *property);
        Some(edit.map_or(own, |edit| edit.value.clone()))
    }

    pub fn make(&mut self, stage: &mut Stage, address: Address, changes: Vec<(Property, Value)>) {
        let gesture = changes.first().map(|(property, _)| (address.clone(), property.clone()));
        if std::mem::replace(&mut self.gesture, gesture.clone()) != gesture {
            self.earlier.push(self.edits.clone());
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_STEPS));
            self.undone.clear();
        }
        for (property, value) in changes {
            match self.edits.iter_mut().find(|it| it.address == address && it.property == property) {
                Some(edit) => edit.value = value,
                None => self.edits.push(Edit { address: address.clone(), property, value }),
            }
        }
        self.apply(stage);
    }

    fn apply(&mut self, stage: &mut Stage) {
        self.patcher.apply(stage.edit(), &self.edits);
        self.fitting = self.edits.iter().filter(|edit| self.patcher.fits(&stage.scene, edit)).cloned().collect();
        self.revision += 1;
    }

    /// `None` in the middle of a gesture.
    pub fn settled_revision(&self) -> Option<u64> {
        self.gesture.is_none().then_some(self.revision)
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self, stage: &mut Stage) {
        if let Some(edits) = self.earlier.pop() {
            let later = self.go_to(stage, edits);
            self.undone.push(later);
        }
    }

    pub fn redo(&mut self, stage: &mut Stage) {
        if let Some(edits) = self.undone.pop() {
            let earlier = self.go_to(stage, edits);
            self.earlier.push(earlier);
        }
    }

    fn go_to(&mut self, stage: &mut Stage, edits: Vec<Edit>) -> Vec<Edit> {
        self.end_gesture();
        let before = std::mem::replace(&mut self.edits, edits);
        self.apply(stage);
        before
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Those of things that the scene does not have.
    pub fn misfits(&self) -> usize {
        self.edits.len() - self.fitting.len()
    }

    /// One that has been saved stays in the file, though its thing be gone for now.
    pub fn to_save(&self) -> Vec<Edit> {
        let is_kept = |edit: &&Edit| self.misfits() == 0 || self.fitting.contains(edit) || self.saved.contains(edit);
        self.edits.iter().filter(is_kept).cloned().collect()
    }

    pub fn has_unsaved(&self) -> bool {
        self.to_save() != self.saved
    }

    pub fn note_saved(&mut self) {
        self.saved = self.to_save();
    }

    /// For a scene file that already holds the saved ones, perhaps at other addresses.
    pub fn only_unsaved(&self, scene: &Scene, moved: impl Fn(&Address) -> Address) -> Self {
        let is_undone = |saved: &&Edit| {
            self.edits.iter().all(|it| (&it.address, &it.property) != (&saved.address, &saved.property))
        };
        let undoing = |saved: &Edit| {
            let value =
                scene.things_at(&saved.address).into_iter().find_map(|thing| saved.property.get(scene, thing))?;
            Some(Edit { value, ..saved.clone() })
        };
        let newer = self.edits.iter().filter(|edit| !self.saved.contains(edit)).cloned();
        let edits = self.saved.iter().filter(is_undone).filter_map(undoing).chain(newer);
        Self { edits: edits.map(|edit| Edit { address: moved(&edit.address), ..edit }).collect(), ..Self::default() }
    }

    /// Makes the edits on a scene that has just been read.
    pub fn carry_over(&mut self, stage: &mut Stage) {
        (self.patcher, self.addresses) = Default::default();
        if !self.edits.is_empty() {
            self.apply(stage);
        }
    }
}
