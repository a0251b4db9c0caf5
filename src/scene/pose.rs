//! Where each node, joint and object of a scene is at one moment of its animation.

use glam::{Affine3A, DAffine3, DVec3, Vec3};

use super::{
    Object, Scene,
    animated::{Animated, Owner},
    animation::Clips,
    bounds::Bounds,
    light::PlacedLight,
    rig::{Extent, Joint},
};

/// Seconds into some of the scene's animations.
pub type Cue = Option<(Clips, f32)>;

/// A scene at one time, with its `origin` moved to zero. Going to another time touches only what moves.
pub struct Pose {
    cue: Cue,
    /// What the animation's channels have set.
    pub values: Animated,
    /// For each node. Doubles, so that large offsets in the hierarchy cancel before anything is rounded.
    world_from_node_f64: Vec<DAffine3>,
    /// For each node: it and all of its ancestors are visible.
    is_shown: Vec<bool>,
    /// If a node is isolated: for each node, whether it is that one or under it.
    is_in_isolation: Option<Vec<bool>>,
    skins: Vec<PosedSkin>,
    /// For each geometry.
    extents: Vec<Extent>,
    world_from_object: Vec<Affine3A>,
    /// In world space.
    object_bounds: Vec<Bounds>,
    pub moving: Moving,
}

/// What the present animation changes.
#[derive(Default)]
pub struct Moving {
    /// In order, so parents come before their children.
    nodes: Vec<usize>,
    /// Those that move or deform, or whose material changes.
    pub objects: Vec<usize>,
    /// May list a material more than once.
    pub materials: Vec<usize>,
    /// Whether any light moves or changes.
    pub lights: bool,
    /// For each node, whether it is among `nodes`.
    nodes_move: Vec<bool>,
}

/// Its objects stand at its first joint, so that their deformed vertices stay small numbers.
#[derive(Clone, Default)]
struct PosedSkin {
    world_from_object: Affine3A,
    /// The skinning matrix of each joint.
    object_from_mesh: Vec<Affine3A>,
}

impl Pose {
    /// The nodes' own transforms.
    pub fn at_rest(scene: &Scene) -> Self {
        let mut pose = Self {
            cue: None,
            values: Animated::at_rest(scene),
            world_from_node_f64: Vec::new(),
            is_shown: Vec::new(),
            is_in_isolation: None,
            skins: vec![PosedSkin::default(); scene.skins.len()],
            extents: scene.geometries.iter().map(Extent::of).collect(),
            world_from_object: vec![Affine3A::IDENTITY; scene.objects.len()],
            object_bounds: vec![Bounds::EMPTY; scene.objects.len()],
            moving: Moving::default(),
        };
        pose.recompute_all(scene);
        pose
    }

    fn recompute_all(&mut self, scene: &Scene) {
        self.world_from_node_f64.resize(scene.nodes.len(), DAffine3::IDENTITY);
        self.is_shown.resize(scene.nodes.len(), true);
        self.is_in_isolation = scene.isolated.map(|root| scene.subtree(root));
        self.moving = Moving::under(scene, None);
        self.propagate(scene, 0..scene.nodes.len(), 0..scene.objects.len());
    }

    /// Takes up changes to the scene's values. It may have gained nodes and lights.
    pub fn start_over(&mut self, scene: &Scene) {
        self.cue = None;
        self.values = Animated::at_rest(scene);
        self.recompute_all(scene);
    }

    pub fn cue(&self) -> Cue {
        self.cue
    }

    pub fn go_to(&mut self, scene: &Scene, cue: Cue) {
        if cue == self.cue {
            return;
        }
        let new_clips = cue.map(|(clips, _)| clips);
        let old_clips = self.cue.map(|(clips, _)| clips);
        if new_clips != old_clips {
            // What only the old clips moved must go back to rest.
            if old_clips.is_some() {
                self.start_over(scene);
            }
            self.moving = Moving::under(scene, new_clips);
        }
        self.cue = cue;
        let Some((_, time)) = cue else { return };

        let mut value = Vec::new();
        for channel in scene.clips(new_clips).iter().flat_map(|clip| &clip.channels) {
            channel.sample(time, &mut value);
            for &target in &channel.targets {
                self.values.set(target, &value);
            }
        }
        // Taken out for the while, since `propagate` borrows all of `self`.
        let moving = std::mem::take(&mut self.moving);
        self.propagate(scene, moving.nodes.iter().copied(), moving.objects.iter().copied());
        self.moving = moving;
    }

    /// Updates these nodes, every skin, and these objects from `values`. Parents must come before their children.
    fn propagate(&mut self, scene: &Scene, nodes: impl Iterator<Item = usize>, objects: impl Iterator<Item = usize>) {
        for node in nodes {
            self.update_node(scene, node);
        }
        for (skin, joints) in self.skins.iter_mut().zip(&scene.skins) {
            skin.update(joints, &self.world_from_node_f64);
        }
        for object in objects {
            self.update_object(scene, object);
        }
    }

    fn update_node(&mut self, scene: &Scene, node: usize) {
        let (world_from_parent, is_parent_shown) = match scene.nodes[node].parent {
            Some(parent) => (self.world_from_node_f64[parent], self.is_shown[parent]),
            None => (DAffine3::from_translation(-scene.origin), true),
        };
        self.world_from_node_f64[node] = world_from_parent * self.values.transforms[node].parent_from_local();
        self.is_shown[node] = is_parent_shown && self.values.visible[node];
    }

    fn update_object(&mut self, scene: &Scene, index: usize) {
        let object = scene.objects[index];
        let skin = object.rig.and_then(|rig| scene.rigs[rig].skin).map(|skin| &self.skins[skin]);
        let world_from_object = match skin {
            Some(skin) => skin.world_from_object,
            None => self.world_from_node(object.node),
        };

        let extent = &self.extents[object.geometry];
        let local_bounds = match (object.rig, skin) {
            (Some(rig), Some(skin)) => extent.deformed(&self.values.weights[rig], &skin.object_from_mesh),
            (Some(rig), None) => extent.deformed(&self.values.weights[rig], &[]),
            (None, _) => extent.at_rest,
        };
        // A shader's margin is in the object's units, and an extrusion in the world's.
        let material = &scene.materials[object.material];
        let margin = material.shader.as_ref().map_or(0.0, |shader| shader.margin);
        let bounds = local_bounds.grown(margin).transformed(&world_from_object).grown(material.extrusion);

        let is_shown =
            self.is_shown[object.node] && self.is_in_isolation.as_ref().is_none_or(|nodes| nodes[object.node]);
        self.world_from_object[index] = world_from_object;
        self.object_bounds[index] = if is_shown && bounds.radius().is_finite() { bounds } else { Bounds::EMPTY };
    }

    pub fn world_from_node(&self, node: usize) -> Affine3A {
        self.world_from_node_f64[node].as_affine3a()
    }

    /// Nodes that an edit has just added are not among them.
    pub fn node_count(&self) -> usize {
        self.is_shown.len()
    }

    pub fn is_shown(&self, node: usize) -> bool {
        self.is_shown[node]
    }

    /// For its vertices once they are deformed.
    pub fn world_from_object(&self, object: usize) -> &Affine3A {
        &self.world_from_object[object]
    }

    /// What each joint of a skin does to a vertex.
    pub fn joints(&self, skin: usize) -> &[Affine3A] {
        &self.skins[skin].object_from_mesh
    }

    /// In the order of the scene's objects. A hidden object's are empty.
    pub fn object_bounds(&self) -> &[Bounds] {
        &self.object_bounds
    }

    /// Around every object, and never without a size.
    pub fn bounds(&self) -> Bounds {
        self.bounds_of(0..self.object_bounds.len()).with_a_size()
    }

    pub fn bounds_of(&self, objects: impl IntoIterator<Item = usize>) -> Bounds {
        objects.into_iter().map(|object| self.object_bounds[object]).fold(Bounds::EMPTY, Bounds::union)
    }

    /// A box around an object that turns with it, and so is tighter than its bounds, and that box's place in the world.
    pub fn own_box(&self, scene: &Scene, object: usize) -> (Bounds, Affine3A) {
        let Object { geometry, material, rig, .. } = scene.objects[object];
        if rig.is_some() || scene.materials[material].moves_vertices() {
            return (self.object_bounds[object], Affine3A::IDENTITY);
        }
        (self.extents[geometry].at_rest, self.world_from_object[object])
    }

    /// Of [`Self::own_box`], in the world.
    pub fn corners(&self, scene: &Scene, object: usize) -> [Vec3; 8] {
        let (own, world_from_box) = self.own_box(scene, object);
        own.corners().map(|corner| world_from_box.transform_point3(corner))
    }

    /// A hidden light keeps its number, and gives no light.
    pub fn lights(&self) -> impl Iterator<Item = PlacedLight> {
        self.values
            .lights
            .iter()
            .map(|light| light.placed(&self.world_from_node(light.node), self.is_shown[light.node]))
    }
}

impl PosedSkin {
    fn update(&mut self, joints: &[Joint], world_from_node: &[DAffine3]) {
        let world_from_first = world_from_node[joints[0].node];
        // A mirrored skin gets a mirrored object transform, whose determinant tells which faces are the front.
        let determinant =
            world_from_first.matrix3.determinant() * f64::from(joints[0].joint_from_mesh.matrix3.determinant());
        let mirror = DAffine3::from_scale(DVec3::ONE.with_x(determinant.signum()));
        let world_from_object = DAffine3::from_translation(world_from_first.translation) * mirror;
        let object_from_world = world_from_object.inverse();

        self.world_from_object = world_from_object.as_affine3a();
        self.object_from_mesh.clear();
        for joint in joints {
            let object_from_joint = (object_from_world * world_from_node[joint.node]).as_affine3a();
            self.object_from_mesh.push(object_from_joint * joint.joint_from_mesh);
        }
    }
}

impl Moving {
    pub fn moves(&self, node: usize) -> bool {
        self.nodes_move.get(node) == Some(&true)
    }

    fn under(scene: &Scene, animation: Option<Clips>) -> Self {
        let mut moving = Self::default();
        let mut node_moves = vec![false; scene.nodes.len()];
        let mut rig_morphs = vec![false; scene.rigs.len()];
        let channels = scene.clips(animation).iter().flat_map(|clip| &clip.channels);
        for target in channels.flat_map(|channel| &channel.targets) {
            match target.owner() {
                (Owner::Node, node) => node_moves[node] = true,
                (Owner::Rig, rig) => rig_morphs[rig] = true,
                (Owner::Material, material) => moving.materials.push(material),
                (Owner::Light, _) => moving.lights = true,
                (Owner::Camera, _) => {}
            }
        }
        // Parents come first, so one pass carries a movement down to every descendant.
        for (index, node) in scene.nodes.iter().enumerate() {
            node_moves[index] |= node.parent.is_some_and(|parent| node_moves[parent]);
        }

        let mut material_changes: Vec<_> = scene.materials.iter().map(|material| material.is_restless()).collect();
        for &material in &moving.materials {
            material_changes[material] = true;
        }
        let skin_moves: Vec<_> =
            scene.skins.iter().map(|joints| joints.iter().any(|joint| node_moves[joint.node])).collect();
        let rig_deforms = |rig: usize| rig_morphs[rig] || scene.rigs[rig].skin.is_some_and(|skin| skin_moves[skin]);
        for (index, object) in scene.objects.iter().enumerate() {
            if node_moves[object.node] || object.rig.is_some_and(rig_deforms) || material_changes[object.material] {
                moving.objects.push(index);
            }
        }

        moving.nodes = (0..node_moves.len()).filter(|&node| node_moves[node]).collect();
        moving.lights |= scene.lights.iter().any(|light| node_moves[light.node]);
        moving.nodes_move = node_moves;
        moving
    }
}
