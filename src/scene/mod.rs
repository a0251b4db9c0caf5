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
        self.lights.push(Light { node, emitter });
    }

    pub fn triangle_count(&self) -> usize {
        self.objects.iter().map(|object| self.geometries[object.geometry].indices.len() / 3).sum()
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
