//! What there is to draw, as plain data. Every index in a [`Scene`] is in range.

pub mod animation;
pub mod bounds;
pub mod camera;
pub mod color;
pub mod geometry;
pub mod light;
pub mod material;
pub mod node;
pub mod panorama;
pub mod pose;
pub mod scatter;
pub mod settings;
pub mod shapes;

use animation::Animation;
use camera::NodeCamera;
use geometry::Geometry;
use light::{Emitter, Light};
use material::{Image, Material};
use node::{Node, Transform};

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
    /// What the file asks for that is not drawn.
    pub warnings: Vec<String>,
}

/// One geometry in one material at one node.
#[derive(Clone, Copy)]
pub struct Object {
    pub node: usize,
    pub geometry: usize,
    pub material: usize,
}

impl Scene {
    pub fn add_node(&mut self, parent: Option<usize>, transform: Transform) -> usize {
        push(&mut self.nodes, Node { name: String::new(), parent, transform })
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
        self.objects.push(Object { node, geometry, material });
        node
    }

    /// Adds a light on a new node.
    pub fn add_light(&mut self, parent: Option<usize>, transform: Transform, emitter: Emitter) {
        let node = self.add_node(parent, transform);
        self.lights.push(Light::new(node, emitter));
    }

    /// The node's name, or its number if it has none.
    pub fn node_name(&self, node: usize) -> String {
        name_or(&self.nodes[node].name, "node", node)
    }

    /// Its node's name, or else its mesh's.
    pub fn object_name(&self, object: usize) -> String {
        let Object { node, geometry, .. } = self.objects[object];
        let mesh = &self.geometries[geometry].name;
        if self.nodes[node].name.is_empty() && !mesh.is_empty() { mesh.clone() } else { self.node_name(node) }
    }

    pub fn material_name(&self, material: usize) -> String {
        name_or(&self.materials[material].name, "material", material)
    }

    /// Numbers past the scene's own lights are the extra ones.
    pub fn light_name(&self, light: usize) -> String {
        match self.lights.get(light) {
            Some(own) => name_or(&self.nodes[own.node].name, "light", light),
            None => format!("extra light {}", light - self.lights.len()),
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.objects.iter().map(|object| self.geometries[object.geometry].triangle_count()).sum()
    }
}

fn name_or(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { name.to_owned() }
}

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
