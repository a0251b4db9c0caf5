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
    /// The edits of things that the scene has.
    fitting: Vec<Edit>,
    /// The edits as they were last saved.
    saved: Vec<Edit>,
    /// Rises with each change to the scene.
    revision: u64,
    /// Each step is the whole list of edits as it then stood.
    undo_stack: Vec<Vec<Edit>>,
    redo_stack: Vec<Vec<Edit>>,
    /// What the drag or the typing that is under way began on. All of it is one step.
    gesture: Option<GestureStart>,
    patcher: Patcher,
    /// A cache, because finding an address takes a look at every name.
    addresses: HashMap<Thing, Option<Address>>,
}

#[derive(PartialEq)]
struct GestureStart {
    address: Address,
    property: Property,
}

fn sets(edit: &Edit, address: &Address, property: &Property) -> bool {
    edit.address == *address && edit.property == *property
}

impl Editor {
    /// How a scene file would name the thing, if it can.
    pub fn address(&mut self, scene: &Scene, thing: Thing) -> Option<Address> {
        self.addresses.entry(thing).or_insert_with(|| scene.address_of(thing)).clone()
    }

    /// As the user gave it, because other angles may stand for the same rotation.
    pub fn value(&mut self, scene: &Scene, thing: Thing, property: &Property) -> Option<Value> {
        let in_scene = property.get(scene, thing)?;
        if let Some(address) = self.address(scene, thing)
            && let Some(edit) = self.edits.iter().find(|edit| sets(edit, &address, property))
        {
            return Some(edit.value.clone());
        }
        Some(in_scene)
    }

    pub fn make(&mut self, stage: &mut Stage, address: Address, changes: Vec<(Property, Value)>) {
        let gesture =
            changes.first().map(|(property, _)| GestureStart { address: address.clone(), property: property.clone() });
        if self.gesture != gesture {
            self.gesture = gesture;
            self.undo_stack.push(self.edits.clone());
            self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MOST_STEPS));
            self.redo_stack.clear();
        }
        for (property, value) in changes {
            match self.edits.iter_mut().find(|edit| sets(edit, &address, &property)) {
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
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    pub fn undo(&mut self, stage: &mut Stage) {
        if let Some(edits) = self.undo_stack.pop() {
            let later = self.go_to(stage, edits);
            self.redo_stack.push(later);
        }
    }

    pub fn redo(&mut self, stage: &mut Stage) {
        if let Some(edits) = self.redo_stack.pop() {
            let earlier = self.go_to(stage, edits);
            self.undo_stack.push(earlier);
        }
    }

    /// Returns the edits that were replaced.
    fn go_to(&mut self, stage: &mut Stage, edits: Vec<Edit>) -> Vec<Edit> {
        self.end_gesture();
        let before = std::mem::replace(&mut self.edits, edits);
        self.apply(stage);
        before
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// How many of the edits are of things that the scene does not have.
    pub fn orphan_count(&self) -> usize {
        self.edits.len() - self.fitting.len()
    }

    /// The edits that fit the scene, and those already saved, which stay in the file while their thing is gone.
    pub fn to_save(&self) -> Vec<Edit> {
        let is_kept =
            |edit: &&Edit| self.orphan_count() == 0 || self.fitting.contains(edit) || self.saved.contains(edit);
        self.edits.iter().filter(is_kept).cloned().collect()
    }

    pub fn has_unsaved(&self) -> bool {
        self.to_save() != self.saved
    }

    pub fn note_saved(&mut self) {
        self.saved = self.to_save();
    }

    /// An editor for a scene file that already holds the saved edits. `moved` gives their addresses in that file.
    pub fn only_unsaved(&self, scene: &Scene, moved: impl Fn(&Address) -> Address) -> Self {
        let mut edits = Vec::new();
        // A saved edit that has since been undone is still in the file, so it takes an edit to set the value back.
        for Edit { address, property, .. } in &self.saved {
            let is_undone = !self.edits.iter().any(|edit| sets(edit, address, property));
            if is_undone
                && let Some(value) = scene.things_at(address).into_iter().find_map(|thing| property.get(scene, thing))
            {
                edits.push(Edit { address: moved(address), property: property.clone(), value });
            }
        }
        for edit in &self.edits {
            if !self.saved.contains(edit) {
                edits.push(Edit { address: moved(&edit.address), ..edit.clone() });
            }
        }
        Self { edits, ..Self::default() }
    }

    /// Makes the edits on a scene that has just been read.
    pub fn carry_over(&mut self, stage: &mut Stage) {
        self.patcher = Patcher::default();
        self.addresses = HashMap::new();
        if !self.edits.is_empty() {
            self.apply(stage);
        }
    }
}
