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
    /// A table in one of the file's arrays.
    Entry(&'static str, usize),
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
    pub own: Vec<(Thing, Address)>,
    /// Materials that were copied, one for each mirror, and their originals.
    pub twins: Vec<(usize, usize)>,
    /// Nodes whose place is worked out from the file's keys, and is not given by them.
    pub derived: HashSet<usize>,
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
        let twin = self.origins.twins.iter().find(|twin| thing == Thing::Material(twin.0));
        let thing = twin.map_or(thing, |twin| Thing::Material(twin.1));
        let own = self.origins.own.iter().find(|own| own.0 == thing).map(|own| own.1.clone());
        let (list, index) = match thing {
            Thing::Node(index) if own.is_none() => (List::Nodes, index),
            Thing::Light(index) if own.is_none() => (List::Lights, index),
            Thing::Material(index) if own.is_none() => (List::Materials, index),
            _ => return own,
        };
        let (model, span) = self.origins.models.iter().enumerate().find_map(|(model, copies)| {
            Some((model, copies.iter().map(|spans| &spans[list as usize]).find(|span| span.contains(&index))?))
        })?;
        let (names, place) = (self.names_in(&self.origins.models[model][0], list), index - span.start);
        let namesakes = |names: &[Cow<str>], name| names.iter().filter(|it| *it == name).count();
        let key = match namesakes(&names, &names[place]) {
            1 => names[place].to_string(),
            _ => format!("{}#{}", names[place], namesakes(&names[..=place], &names[place])),
        };
        Some(Address::InModel(model, list, key))
    }

    pub fn things_at(&self, address: &Address) -> Vec<Thing> {
        let is_named = |thing, wanted: &String| match thing {
            Thing::Node(node) => self.nodes[node].name == *wanted,
            Thing::Light(light) => self.nodes[self.lights[light].node].name == *wanted,
            _ => false,
        };
        let is_there = |(thing, own): &&(Thing, Address)| match (address, own) {
            // It has been saved since it was new.
            (Address::NewLight(_, name), Address::Entry("lights", _)) => is_named(*thing, name),
            _ => own == address,
        };
        let mut things: Vec<_> = self.origins.own.iter().filter(is_there).map(|own| own.0).collect();
        if let Address::InModel(model, list, key) = address
            && let Some(copies) = self.origins.models.get(*model)
        {
            let places = places_of(key, &self.names_in(&copies[0], *list)).into_iter();
            things.extend(places.flat_map(|place| in_each_copy(copies, *list, place)).filter_map(|index| match list {
                List::Materials => Some(Thing::Material(index)),
                List::Lights => Some(Thing::Light(index)),
                List::Nodes => Some(Thing::Node(index)),
                List::Objects => None,
            }));
        }
        let twins = self.origins.twins.iter().filter(|twin| things.contains(&Thing::Material(twin.1)));
        things.extend(twins.map(|twin| Thing::Material(twin.0)).collect::<Vec<_>>());
        things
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
    let named = |name| (0..names.len()).filter(move |&place| names[place] == name);
    let numbered = || {
        let (name, number) = key.rsplit_once('#')?;
        named(name).nth(number.parse::<usize>().ok()?.checked_sub(1)?)
    };
    let all: Vec<_> = named(&key).collect();
    if all.is_empty() { numbered().into_iter().collect() } else { all }
}
