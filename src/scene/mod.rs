//! What there is to draw, as plain data. Every index in a [`Scene`] is in range.

pub mod animated;
pub mod animation;
pub mod bounds;
pub mod camera;
pub mod color;
pub mod edits;
pub mod form;
pub mod geometry;
pub mod glow;
pub mod light;
pub mod material;
pub mod merge;
pub mod names;
pub mod node;
pub mod origins;
pub mod overlays;
pub mod panorama;
pub mod pose;
pub mod property;
pub mod rig;
pub mod scatter;
pub mod settings;
pub mod shader;
pub mod shapes;
pub mod sky_dome;
pub mod state;
pub mod subject;
pub mod texture;
pub mod value;

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use glam::DVec3;
use rayon::prelude::*;

use animation::{Animation, Clips};
use camera::NodeCamera;
use geometry::Geometry;
use light::{Emitter, Light};
use material::Material;
use node::{Node, Transform};
use rig::{Joint, Rig};
use settings::Settings;
use texture::Image;

/// What the `animation` setting takes for every clip at once.
pub const ALL_CLIPS: &str = "all";

#[derive(Clone, Default)]
pub struct Scene {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub objects: Vec<Object>,
    pub geometries: Vec<Geometry>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub lights: Vec<Light>,
    pub cameras: Vec<NodeCamera>,
    pub animations: Vec<Animation>,
    /// No two of the animations move the same thing, so by default all play.
    pub has_independent_clips: bool,
    pub probes: Vec<Probe>,
    /// The user's full-screen passes.
    pub effects: Vec<shader::Effect>,
    pub rigs: Vec<Rig>,
    /// Each skin's joints, of which there is at least one.
    pub skins: Vec<Vec<Joint>>,
    /// The point of the file's world that the renderer takes as zero, so that single floats stay precise.
    pub origin: DVec3,
    /// The names that the `scene` and `variant` settings can choose from.
    pub file_scenes: Vec<String>,
    pub variants: Vec<String>,
    /// The names of the file's glTF extensions.
    pub extensions: Vec<String>,
    /// What the file asks for that is not drawn.
    pub warnings: Vec<String>,
    /// Where a scene file describes each thing, so that edits can be saved there.
    pub origins: origins::Origins,
    /// The node whose objects, with those under it, are the only ones shown.
    pub isolated: Option<usize>,
}

/// One geometry in one material at one node. The numbers index the scene's lists.
#[derive(Clone, Copy)]
pub struct Object {
    pub node: usize,
    pub geometry: usize,
    pub material: usize,
    /// Present if the geometry deforms.
    pub rig: Option<usize>,
    /// Whether it casts shadows.
    pub casts: Casting,
    pub receives_shadows: bool,
}

settings::choice!(Casting {
    /// As `On`, but a bulb lets its own light out, and a sky dome lets all light in.
    Auto = "auto",
    /// Back faces cast too, whatever the material.
    On = "on",
    Off = "off",
});

/// A place from which the scene is captured, to be reflected by what is inside a box.
#[derive(Clone, Copy, PartialEq)]
pub struct Probe {
    /// In world space, as is the box.
    pub position: glam::Vec3,
    pub bounds: bounds::Bounds,
}

impl Object {
    pub fn new(node: usize, geometry: usize, material: usize) -> Self {
        Self { node, geometry, material, rig: None, casts: Casting::Auto, receives_shadows: true }
    }
}

impl Scene {
    pub fn add_node(&mut self, parent: Option<usize>, transform: Transform) -> usize {
        push(&mut self.nodes, Node { name: String::new(), parent, transform, visible: true })
    }

    pub fn add_geometry(&mut self, geometry: Geometry) -> usize {
        push(&mut self.geometries, geometry)
    }

    pub fn add_material(&mut self, material: Material) -> usize {
        push(&mut self.materials, material)
    }

    pub fn add_image(&mut self, image: Image) -> usize {
        push(&mut self.images, image)
    }

    /// Adds an object on a new root node, and returns the node.
    pub fn place(&mut self, geometry: usize, material: usize, transform: Transform) -> usize {
        let node = self.add_node(None, transform);
        self.objects.push(Object::new(node, geometry, material));
        node
    }

    /// Adds a light on a new node.
    pub fn add_light(&mut self, parent: Option<usize>, transform: Transform, emitter: Emitter) {
        let node = self.add_node(parent, transform);
        self.lights.push(Light::new(node, emitter));
    }

    pub fn material_of(&self, object: usize) -> &Material {
        &self.materials[self.objects[object].material]
    }

    /// The node's name, or its number if it has none.
    pub fn node_name(&self, node: usize) -> String {
        name_or(&self.nodes[node].name, "node", node).into_owned()
    }

    /// Its node's name, or else its mesh's.
    pub fn object_name(&self, object: usize) -> String {
        let Object { node, geometry, .. } = self.objects[object];
        let mesh = &self.geometries[geometry].name;
        if self.nodes[node].name.is_empty() && !mesh.is_empty() { mesh.clone() } else { self.node_name(node) }
    }

    pub fn material_name(&self, material: usize) -> String {
        name_or(&self.materials[material].name, "material", material).into_owned()
    }

    /// Numbers past the scene's own lights are the extra ones.
    pub fn light_name(&self, light: usize) -> String {
        match self.lights.get(light) {
            Some(own) => name_or(&self.nodes[own.node].name, "light", light).into_owned(),
            None => format!("extra light {}", light - self.lights.len()),
        }
    }

    /// What the settings choose. `None` if there are no animations.
    pub fn animation(&self, settings: &Settings) -> Result<Option<Clips>> {
        let names = self.animations.iter().map(|clip| &clip.name);
        let has_clip_named = |wanted: &String| names.clone().any(|name| name == wanted);
        let clips = match &settings.animation {
            // A clip may itself have that name.
            Some(name) if name.eq_ignore_ascii_case(ALL_CLIPS) && !has_clip_named(name) => Clips::All,
            Some(name) => Clips::One(choose("animation", name, names.clone())?),
            None if self.has_independent_clips => Clips::All,
            None => Clips::One(0),
        };
        if self.animations.is_empty() { Ok(None) } else { Ok(Some(clips)) }
    }

    pub fn clips(&self, clips: Option<Clips>) -> &[Animation] {
        match clips {
            Some(Clips::One(index)) => &self.animations[index..=index],
            Some(Clips::All) => &self.animations,
            None => &[],
        }
    }

    /// The seconds of the animation that the settings choose.
    pub fn duration(&self, settings: &Settings) -> f32 {
        let clips = self.animation(settings).unwrap_or(None);
        animation::longest_duration(self.clips(clips))
    }

    /// Replaces each geometry for which `split` returns parts. The objects of the further parts go last.
    pub fn split_geometries(&mut self, split: impl Fn(&Geometry) -> Option<Vec<Geometry>> + Sync + Send) {
        let all_parts: Vec<_> = self.geometries.par_iter().map(split).collect();
        // For each original geometry, the indices of its parts after the first.
        let mut further_parts = Vec::new();
        for (index, parts) in all_parts.into_iter().enumerate() {
            let first = self.geometries.len();
            if let Some(mut parts) = parts {
                self.geometries[index] = parts.remove(0);
                self.geometries.extend(parts);
            }
            further_parts.push(first..self.geometries.len());
        }
        let mut further_objects = Vec::new();
        for &object in &self.objects {
            for geometry in further_parts[object.geometry].clone() {
                further_objects.push(Object { geometry, ..object });
            }
        }
        self.objects.append(&mut further_objects);
    }

    /// For each node, whether it is `root` or under it.
    pub fn subtree(&self, root: usize) -> Vec<bool> {
        let mut is_within = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().skip(root) {
            is_within[index] = index == root || node.parent.is_some_and(|parent| is_within[parent]);
        }
        is_within
    }

    /// Those that are not removed.
    pub fn shining_lights(&self) -> impl Iterator<Item = &Light> {
        self.lights.iter().filter(|light| !light.is_removed)
    }

    pub fn triangle_count(&self) -> usize {
        self.objects.iter().map(|object| self.geometries[object.geometry].triangle_count()).sum()
    }
}

/// The place of `wanted` among `names`, as an index or a name. The error lists what there is.
pub fn choose<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a String> + Clone) -> Result<usize> {
    if let Ok(index) = wanted.parse::<usize>()
        && index < names.clone().count()
    {
        return Ok(index);
    }
    names.clone().position(|name| name == wanted).ok_or_else(|| no_such(kind, wanted, names.enumerate()))
}

fn no_such<'a>(kind: &str, wanted: &str, known: impl Iterator<Item = (usize, &'a String)>) -> anyhow::Error {
    const MOST_LISTED: usize = 50;
    let known: Vec<_> = known.take(MOST_LISTED).map(|(index, name)| format!("{index} {name:?}")).collect();
    let listed = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    anyhow!("there is no {kind} {wanted:?}; the file has {listed}")
}

fn name_or<'a>(name: &'a str, kind: &str, index: usize) -> Cow<'a, str> {
    if name.is_empty() { format!("{kind} {index}").into() } else { name.into() }
}

/// Returns the item's index.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
