use glam::{Affine3A, Vec3};

use super::{Scene, bounds::Bounds, light::PlacedLight, node::Transform};

/// Where a scene's nodes and objects are at one time. Moving to another time touches only what moves.
pub struct Pose {
    time: Option<f32>,
    local: Vec<Transform>,
    world_from_node: Vec<Affine3A>,
    geometry_bounds: Vec<Bounds>,
    object_bounds: Vec<Bounds>,
    moving_nodes: Vec<usize>,
    moving_objects: Vec<usize>,
    moves_lights: bool,
}

impl Pose {
    /// The nodes' own transforms.
    pub fn at_rest(scene: &Scene) -> Self {
        let mut moves = vec![false; scene.nodes.len()];
        for channel in scene.animations.iter().take(1).flat_map(|animation| &animation.channels) {
            moves[channel.node] = true;
        }
        for (index, node) in scene.nodes.iter().enumerate() {
            moves[index] |= node.parent.is_some_and(|parent| moves[parent]);
        }
        let mut pose = Self {
            time: None,
            local: scene.nodes.iter().map(|node| node.transform).collect(),
            world_from_node: vec![Affine3A::IDENTITY; scene.nodes.len()],
            geometry_bounds: scene.geometries.iter().map(|geometry| geometry.bounds()).collect(),
            object_bounds: vec![Bounds::EMPTY; scene.objects.len()],
            moving_nodes: (0..scene.nodes.len()).collect(),
            moving_objects: (0..scene.objects.len()).collect(),
            moves_lights: scene.lights.iter().any(|light| moves[light.node]),
        };
        pose.propagate(scene);
        pose.moving_nodes.retain(|&node| moves[node]);
        pose.moving_objects.retain(|&object| moves[scene.objects[object].node]);
        pose
    }

    /// Moves to `time` seconds into the first animation, or back to rest.
    pub fn set_time(&mut self, scene: &Scene, time: Option<f32>) {
        let Some(animation) = scene.animations.first().filter(|_| time != self.time) else { return };
        self.time = time;
        for channel in &animation.channels {
            match time {
                Some(time) => channel.apply(time, &mut self.local[channel.node]),
                None => self.local[channel.node] = scene.nodes[channel.node].transform,
            }
        }
        self.propagate(scene);
    }

    fn propagate(&mut self, scene: &Scene) {
        for &node in &self.moving_nodes {
            let local = self.local[node].parent_from_local();
            self.world_from_node[node] =
                scene.nodes[node].parent.map_or(local, |parent| self.world_from_node[parent] * local);
        }
        for &index in &self.moving_objects {
            let object = scene.objects[index];
            self.object_bounds[index] =
                self.geometry_bounds[object.geometry].transformed(&self.world_from_node[object.node]);
        }
    }

    pub fn world_from_node(&self, node: usize) -> &Affine3A {
        &self.world_from_node[node]
    }

    /// In the order of the scene's objects.
    pub fn object_bounds(&self) -> &[Bounds] {
        &self.object_bounds
    }

    /// Around every object. A scene with no extent gets a box of its own, so that there is something to frame.
    pub fn bounds(&self) -> Bounds {
        let bounds = self.object_bounds.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        if bounds.radius().is_normal() { bounds } else { Bounds::around(Vec3::ZERO, Vec3::ONE) }
    }

    pub fn moves_lights(&self) -> bool {
        self.moves_lights
    }

    pub fn lights(&self, scene: &Scene) -> impl Iterator<Item = PlacedLight> {
        scene.lights.iter().map(|light| light.placed(&self.world_from_node[light.node]))
    }
}
