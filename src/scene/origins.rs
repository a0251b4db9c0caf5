//! Where a scene file says, or would say, what each thing is like. A model on its own counts as a file's only model.
//!
//! An address goes by name, so it still leads to its thing after the model has been exported again.

use std::{borrow::Cow, collections::HashSet, ops::Range};

use super::{
    Scene,
    light::LightType,
    name_or,
    names::printable,
    property::Thing,
    settings::{Settings, choice},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// A table in one of the file's arrays: the array's key, and the table's index.
    Entry(&'static str, usize),
    /// One of the file's own materials, by name.
    Material(String),
    /// A model's place among the models, and a key in one of its lists.
    InModel(usize, List, String),
    /// A light that the file lacked when it was opened, and its name.
    NewLight(LightType, String),
}

choice!(List {
    Materials = "materials",
    Objects = "objects",
    Lights = "lights",
    Nodes = "nodes",
});

/// What one model added to each of the scene's lists, in the order of [`List`].
pub type Spans = [Range<usize>; 4];

#[derive(Clone, Default)]
pub struct Origins {
    /// The scene file's, if there is one.
    pub text: Option<String>,
    /// What the file itself asks for.
    pub settings: Settings,
    /// For each model, its copies. They share the addresses of the first.
    pub models: Vec<Vec<Spans>>,
    /// What is not part of a model. Copies share an address.
    pub own: Vec<Declaration>,
    pub mirror_materials: Vec<MirrorMaterial>,
    /// Nodes whose place is worked out from the file's keys, and is not given by them.
    pub derived: HashSet<usize>,
}

/// A thing, and where the scene file declares it.
#[derive(Clone)]
pub struct Declaration {
    pub thing: Thing,
    pub address: Address,
}

/// Each mirror shows its own reflection, so it has its own copy of its material, under the original's address.
#[derive(Clone, Copy)]
pub struct MirrorMaterial {
    pub copy: usize,
    pub original: usize,
}

impl Origins {
    pub fn declare(&mut self, thing: Thing, address: Address) {
        self.own.push(Declaration { thing, address });
    }

    /// The material that a mirror's was copied from, or else the thing itself.
    fn original_of(&self, thing: Thing) -> Thing {
        match self.mirror_materials.iter().find(|mirror| thing == Thing::Material(mirror.copy)) {
            Some(mirror) => Thing::Material(mirror.original),
            None => thing,
        }
    }
}

impl Scene {
    /// All that has been added since `earlier` was taken.
    pub fn spans_since(&self, earlier: &Spans) -> Spans {
        let ends = [self.materials.len(), self.objects.len(), self.lights.len(), self.nodes.len()];
        std::array::from_fn(|list| earlier[list].end..ends[list])
    }

    pub fn names_in(&self, spans: &Spans, list: List) -> Vec<Cow<'_, str>> {
        let span = spans[list as usize].clone();
        let name = |index: usize| match list {
            List::Materials => self.material_name(index).into(),
            List::Objects => self.object_name(index).into(),
            List::Lights => self.light_name(index).into(),
            List::Nodes => name_or(&self.nodes[index].name, "node", index - span.start),
        };
        span.clone().map(name).collect()
    }

    /// `None` for a thing that a file has no way to name.
    pub fn address_of(&self, thing: Thing) -> Option<Address> {
        let thing = self.origins.original_of(thing);
        if let Some(declaration) = self.origins.own.iter().find(|declaration| declaration.thing == thing) {
            return Some(declaration.address.clone());
        }
        let (list, index) = match thing {
            Thing::Node(index) => (List::Nodes, index),
            Thing::Light(index) => (List::Lights, index),
            Thing::Material(index) => (List::Materials, index),
            Thing::Effect(_) => return None,
        };
        for (model, copies) in self.origins.models.iter().enumerate() {
            let span = copies.iter().map(|spans| &spans[list as usize]).find(|span| span.contains(&index));
            if let Some(span) = span {
                let names = self.names_in(&copies[0], list);
                return Some(Address::InModel(model, list, key_of(index - span.start, &names)));
            }
        }
        None
    }

    /// All that an address leads to, in every copy.
    pub fn things_at(&self, address: &Address) -> Vec<Thing> {
        let mut things = Vec::new();
        for declaration in &self.origins.own {
            if self.is_declared_at(declaration, address) {
                things.push(declaration.thing);
            }
        }
        if let Address::InModel(model, list, key) = address
            && let Some(copies) = self.origins.models.get(*model)
        {
            for place in places_of(key, &self.names_in(&copies[0], *list)) {
                for index in in_each_copy(copies, *list, place) {
                    match list {
                        List::Materials => things.push(Thing::Material(index)),
                        List::Lights => things.push(Thing::Light(index)),
                        List::Nodes => things.push(Thing::Node(index)),
                        List::Objects => {}
                    }
                }
            }
        }
        let mut mirror_copies = Vec::new();
        for mirror in &self.origins.mirror_materials {
            if things.contains(&Thing::Material(mirror.original)) {
                mirror_copies.push(Thing::Material(mirror.copy));
            }
        }
        things.append(&mut mirror_copies);
        things
    }

    fn is_declared_at(&self, declaration: &Declaration, address: &Address) -> bool {
        match (address, &declaration.address) {
            // A light that has been saved since it was new is an entry now, and only its name tells which.
            (Address::NewLight(_, name), Address::Entry("lights", _)) => match declaration.thing {
                Thing::Node(node) => self.nodes[node].name == *name,
                Thing::Light(light) => self.nodes[self.lights[light].node].name == *name,
                Thing::Material(_) | Thing::Effect(_) => false,
            },
            _ => declaration.address == *address,
        }
    }
}

/// The things that are at one place in a model's list. Its copies share their materials.
pub fn in_each_copy(copies: &[Spans], list: List, place: usize) -> impl Iterator<Item = usize> {
    let distinct = if list == List::Materials { &copies[..1] } else { copies };
    distinct.iter().map(move |spans| spans[list as usize].start + place)
}

/// All of that name, or for `NAME#2` the second of them.
pub fn places_of(key: &str, names: &[Cow<str>]) -> Vec<usize> {
    let key = printable(key);
    let places = places_named(&key, names);
    if places.is_empty()
        && let Some((name, number)) = key.rsplit_once('#')
        && let Ok(number @ 1..) = number.parse::<usize>()
        && let Some(place) = places_named(name, names).get(number - 1).copied()
    {
        return vec![place];
    }
    places
}

/// The inverse of [`places_of`]: the name at `place`, with a number if others share it.
fn key_of(place: usize, names: &[Cow<str>]) -> String {
    let name: &str = &names[place];
    let namesakes = places_named(name, names);
    if namesakes.len() == 1 {
        return name.to_owned();
    }
    let number = namesakes.iter().filter(|&&other| other <= place).count();
    format!("{name}#{number}")
}

fn places_named(name: &str, names: &[Cow<str>]) -> Vec<usize> {
    (0..names.len()).filter(|&place| names[place] == name).collect()
}
