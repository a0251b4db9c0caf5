use glam::{Affine3A, DAffine3, DVec3, Vec3};

use super::{
    Scene,
    animated::{Animated, Owner},
    animation::Clips,
    bounds::Bounds,
    light::PlacedLight,
    rig::Extent,
};

/// Seconds into some of the scene's animations.
pub type Cue = Option<(Clips, f32)>;

/// A scene at one time, with its `origin` moved to zero. Going to another time touches only what moves.
pub struct Pose {
    cue: Cue,
    pub values: Animated,
    exact_from_node: Vec<DAffine3>,
    is_shown: Vec<bool>,
    /// For each node, if one is isolated.
    is_in_isolation: Option<Vec<bool>>,
    skins: Vec<PosedSkin>,
    extents: Vec<Extent>,
    world_from_object: Vec<Affine3A>,
    object_bounds: Vec<Bounds>,
    pub moving: Moving,
}

/// What the present animation changes.
#[derive(Default)]
pub struct Moving {
    nodes: Vec<usize>,
    pub objects: Vec<usize>,
    pub materials: Vec<usize>,
    pub lights: bool,
    /// For each node.
    nodes_move: Vec<bool>,
}

/// Its objects stand at its first joint, so that their deformed vertices stay small numbers.
#[derive(Clone, Default)]
struct PosedSkin {
    world_from_object: Affine3A,
    object_from_mesh: Vec<Affine3A>,
}

impl Pose {
    /// The nodes' own transforms.
    pub fn at_rest(scene: &Scene) -> Self {
        let mut pose = Self {
            cue: None,
            values: Animated::at_rest(scene),
            exact_from_node: Vec::new(),
            is_shown: Vec::new(),
            is_in_isolation: None,
            skins: vec![PosedSkin::default(); scene.skins.len()],
            extents: scene.geometries.iter().map(Extent::of).collect(),
            world_from_object: vec![Affine3A::IDENTITY; scene.objects.len()],
            object_bounds: vec![Bounds::EMPTY; scene.objects.len()],
            moving: Moving::default(),
        };
        pose.settle(scene);
        pose
    }

    fn settle(&mut self, scene: &Scene) {
        self.exact_from_node.resize(scene.nodes.len(), DAffine3::IDENTITY);
        self.is_shown.resize(scene.nodes.len(), true);
        (self.is_in_isolation, self.moving) =
            (scene.isolated.map(|root| scene.subtree(root)), Moving::under(scene, None));
        self.propagate(scene, 0..scene.nodes.len(), 0..scene.objects.len());
    }

    /// Takes up changes to the scene's values. It may have gained nodes and lights.
    pub fn start_over(&mut self, scene: &Scene) {
        (self.cue, self.values) = (None, Animated::at_rest(scene));
        self.settle(scene);
    }

    pub fn cue(&self) -> Cue {
        self.cue
    }

    pub fn go_to(&mut self, scene: &Scene, cue: Cue) {
        if cue == self.cue {
            return;
        }
        if cue.map(|cue| cue.0) != self.cue.map(|cue| cue.0) {
            if self.cue.is_some() {
                self.start_over(scene);
            }
            self.moving = Moving::under(scene, cue.map(|cue| cue.0));
        }
        self.cue = cue;
        let (Some((animation, time)), mut value) = (cue, Vec::new()) else { return };
        for channel in scene.clips(Some(animation)).iter().flat_map(|clip| &clip.channels) {
            channel.sample(time, &mut value);
            channel.targets.iter().for_each(|&target| self.values.set(target, &value));
        }
        let moving = std::mem::take(&mut self.moving);
        self.propagate(scene, moving.nodes.iter().copied(), moving.objects.iter().copied());
        self.moving = moving;
    }

    fn propagate(&mut self, scene: &Scene, nodes: impl Iterator<Item = usize>, objects: impl Iterator<Item = usize>) {
        let root = (DAffine3::from_translation(-scene.origin), true);
        for node in nodes {
            let (place, is_shown) =
                scene.nodes[node].parent.map_or(root, |it| (self.exact_from_node[it], self.is_shown[it]));
            self.exact_from_node[node] = place * self.values.transforms[node].parent_from_local();
            self.is_shown[node] = is_shown && self.values.visible[node];
        }
        for (posed, joints) in self.skins.iter_mut().zip(&scene.skins) {
            let first = self.exact_from_node[joints[0].node];
            let handedness =
                (first.matrix3.determinant() * f64::from(joints[0].joint_from_mesh.matrix3.determinant())).signum();
            let anchor =
                DAffine3::from_translation(first.translation) * DAffine3::from_scale(DVec3::ONE.with_x(handedness));
            let object_from_world = anchor.inverse();
            posed.world_from_object = anchor.as_affine3a();
            posed.object_from_mesh.clear();
            posed.object_from_mesh.extend(
                joints
                    .iter()
                    .map(|it| (object_from_world * self.exact_from_node[it.node]).as_affine3a() * it.joint_from_mesh),
            );
        }
        for index in objects {
            let object = scene.objects[index];
            let extent = &self.extents[object.geometry];
            let skin = object.rig.and_then(|rig| scene.rigs[rig].skin).map(|skin| &self.skins[skin]);
            let place = skin.map_or_else(|| self.world_from_node(object.node), |skin| skin.world_from_object);
            let local = object.rig.map_or(extent.at_rest, |rig| {
                extent.deformed(&self.values.weights[rig], skin.map_or(&[], |it| &it.object_from_mesh))
            });
            let material = &scene.materials[object.material];
            let bounds = local
                .grown(material.shader.as_ref().map_or(0.0, |it| it.margin))
                .transformed(&place)
                .grown(material.extrusion);
            self.world_from_object[index] = place;
            let is_shown = self.is_shown[object.node] && self.is_in_isolation.as_ref().is_none_or(|it| it[object.node]);
            self.object_bounds[index] = if is_shown && bounds.radius().is_finite() { bounds } else { Bounds::EMPTY };
        }
    }

    pub fn world_from_node(&self, node: usize) -> Affine3A {
        self.exact_from_node[node].as_affine3a()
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
        let it = &scene.objects[object];
        if it.rig.is_some() || scene.materials[it.material].moves_vertices() {
            return (self.object_bounds[object], Affine3A::IDENTITY);
        }
        (self.extents[it.geometry].at_rest, self.world_from_object[object])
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

impl Moving {
    pub fn moves(&self, node: usize) -> bool {
        self.nodes_move.get(node) == Some(&true)
    }
    fn under(scene: &Scene, animation: Option<Clips>) -> Self {
        let (mut moving, mut moves, mut deforms) =
            (Self::default(), vec![false; scene.nodes.len()], vec![false; scene.rigs.len()]);
        let channels = scene.clips(animation).iter().flat_map(|clip| &clip.channels);
        for target in channels.flat_map(|channel| &channel.targets) {
            match target.owner() {
                (Owner::Node, node) => moves[node] = true,
                (Owner::Rig, rig) => deforms[rig] = true,
                (Owner::Material, material) => moving.materials.push(material),
                (Owner::Light, _) => moving.lights = true,
                (Owner::Camera, _) => {}
            }
        }
        for (index, node) in scene.nodes.iter().enumerate() {
            moves[index] |= node.parent.is_some_and(|parent| moves[parent]);
        }
        let mut is_restless: Vec<_> = scene.materials.iter().map(|material| material.is_restless()).collect();
        moving.materials.iter().for_each(|&material| is_restless[material] = true);
        let skin_moves: Vec<_> =
            scene.skins.iter().map(|joints| joints.iter().any(|joint| moves[joint.node])).collect();
        let rig_moves = |rig: usize| deforms[rig] || scene.rigs[rig].skin.is_some_and(|skin| skin_moves[skin]);
        let objects = scene
            .objects
            .iter()
            .enumerate()
            .filter(|(_, it)| moves[it.node] || it.rig.is_some_and(rig_moves) || is_restless[it.material]);
        moving.objects = objects.map(|(index, _)| index).collect();
        moving.nodes = (0..moves.len()).filter(|&node| moves[node]).collect();
        moving.lights |= scene.lights.iter().any(|light| moves[light.node]);
        moving.nodes_move = moves;
        moving
    }
}
