//! A tree of boxes around objects, so that a search costs what it finds.

use rayon::prelude::*;

use super::spatial_order::{Placed, sort_by_place};
use crate::scene::{Scene, bounds::Bounds, material::Alpha, pose::Pose};

const CHILDREN: usize = 4;
const WORTH_A_THREAD: usize = 4096;
/// As a share of a node's size. A test's rounding errors grow with the box, and may dwarf a small object in it.
const MARGIN: f32 = 1e-6;

/// One object, or several that stand together.
#[derive(Clone, Copy)]
pub struct TreeNode {
    pub bounds: Bounds,
    /// Of its largest object.
    pub largest_radius: f32,
    /// Whether occlusion culling may drop all of its objects.
    pub can_be_hidden: bool,
    /// `None` for several.
    object: Option<u32>,
}

impl TreeNode {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, largest_radius: 0.0, can_be_hidden: true, object: None };

    pub fn object(&self) -> Option<usize> {
        self.object.map(|object| object as usize)
    }

    fn of_object(scene: &Scene, pose: &Pose, object: usize) -> Self {
        let bounds = pose.object_bounds()[object];
        if bounds.is_empty() {
            return Self::EMPTY;
        }
        Self {
            bounds,
            largest_radius: bounds.radius(),
            can_be_hidden: can_be_hidden(scene, object),
            object: Some(object as u32),
        }
    }

    fn around(children: &[Self]) -> Self {
        let mut parent = Self::EMPTY;
        for child in children {
            parent.bounds = parent.bounds.union(child.bounds);
            parent.largest_radius = parent.largest_radius.max(child.largest_radius);
            parent.can_be_hidden &= child.can_be_hidden;
        }
        parent.bounds = parent.bounds.grown(MARGIN * (parent.bounds.max - parent.bounds.min).max_element().max(0.0));
        parent
    }
}

/// A transparent object may see through the opaque frame, and points, lines and outlines outgrow their bounds.
fn can_be_hidden(scene: &Scene, object: usize) -> bool {
    let material = scene.material_of(object);
    let is_transparent = material.alpha == Alpha::Blend || !material.state.is_plain() || material.reads_backdrop();
    let has_triangles = scene.geometries[scene.objects[object].geometry].triangle_count() > 0;
    !is_transparent && material.extrusion_pixels == 0.0 && has_triangles
}

/// All of a scene's objects. Only the tree of those that the animation moves is refitted for each pose.
#[derive(Default)]
pub struct ObjectTrees {
    pub still: ObjectTree,
    pub moving: ObjectTree,
}

impl ObjectTrees {
    pub fn fit_moving(&mut self, scene: &Scene, pose: &Pose) {
        self.moving.fit(scene, pose, &pose.moving.objects);
    }

    pub fn fit_still(&mut self, scene: &Scene, pose: &Pose) {
        let is_still = |object: &usize| pose.moving.objects.binary_search(object).is_err();
        self.still.fit(scene, pose, &(0..scene.objects.len()).filter(is_still).collect::<Vec<_>>());
    }

    pub fn search(&self, mut enter: impl FnMut(&TreeNode) -> bool) {
        self.still.search(&mut enter);
        self.moving.search(&mut enter);
    }

    pub fn objects_where(&self, test: impl Fn(&TreeNode) -> bool) -> Vec<usize> {
        [self.still.objects_where(&test), self.moving.objects_where(&test)].concat()
    }
}

#[derive(Default)]
pub struct ObjectTree {
    members: Vec<usize>,
    /// The same, by where they stood when they became members.
    order: Vec<u32>,
    /// From the objects up. Node `i` has the nodes from `CHILDREN * i` on of the level below.
    levels: Vec<Vec<TreeNode>>,
}

impl ObjectTree {
    /// The order is kept while the members are the same. If they scatter, a search costs about what a scan does.
    fn fit(&mut self, scene: &Scene, pose: &Pose, members: &[usize]) {
        if self.members != members {
            let place = |&object: &usize| {
                let bounds = pose.object_bounds()[object];
                Placed {
                    position: if bounds.is_empty() { Default::default() } else { bounds.centre() },
                    index: object as u32,
                }
            };
            let mut placed: Vec<_> = members.iter().map(place).collect();
            sort_by_place(&mut placed);
            self.members = members.to_vec();
            self.order = placed.iter().map(|object| object.index).collect();
        }
        let objects = self.order.par_iter().with_min_len(WORTH_A_THREAD);
        self.levels = vec![objects.map(|&object| TreeNode::of_object(scene, pose, object as usize)).collect()];
        while let Some(top) = self.levels.last().filter(|top| top.len() > 1) {
            self.levels.push(top.chunks(CHILDREN).map(TreeNode::around).collect());
        }
    }

    /// Shows nodes to `enter`, and then the children of those that it accepts, down to single objects.
    pub fn search(&self, mut enter: impl FnMut(&TreeNode) -> bool) {
        descend(&self.levels, 0, &mut enter);
    }

    /// The test must pass for a node if it does for any of its children.
    pub fn objects_where(&self, test: impl Fn(&TreeNode) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        self.search(|node| {
            let passes = test(node);
            if passes && let Some(object) = node.object() {
                found.push(object);
            }
            passes
        });
        found
    }
}

fn descend(levels: &[Vec<TreeNode>], first: usize, enter: &mut impl FnMut(&TreeNode) -> bool) {
    let Some((level, below)) = levels.split_last() else { return };
    for (index, node) in (first..).zip(&level[first..]).take(CHILDREN) {
        // No test can judge a box whose size overflows.
        if !node.bounds.is_empty() && (!node.bounds.half_size().length_squared().is_finite() || enter(node)) {
            descend(below, CHILDREN * index, enter);
        }
    }
}

#[test]
fn a_search_finds_what_a_scan_does_and_looks_at_little_else() {
    use crate::scene::{material::Material, node::Transform, shapes};
    use glam::Vec3;

    let mut random = fastrand::Rng::with_seed(1);
    let mut point = || Vec3::from_array([100.0; 3].map(|side| side * random.f32()));
    for count in [0, 1, 4, 5, 5000] {
        let (mut scene, mut tree) = (Scene::default(), ObjectTree::default());
        let (cube, material) = (scene.add_geometry(shapes::cube()), scene.add_material(Material::default()));
        let places: Vec<_> = (0..count).map(|index| point() * if index == 7 { 1e9 } else { 1.0 }).collect();
        places.iter().for_each(|&place| _ = scene.place(cube, material, Transform::at(place)));
        let pose = Pose::at_rest(&scene);
        tree.fit(&scene, &pose, &Vec::from_iter(0..count));
        for centre in places.into_iter().take(50) {
            let sides = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
            let sides: Vec<_> = sides.map(|inward| inward.extend(6.0 - inward.dot(centre))).collect();
            let is_near = |bounds: &Bounds| sides.iter().all(|&side| bounds.reaches_past(side));
            let tests = std::cell::Cell::new(0);
            let mut found = tree.objects_where(|node| {
                tests.update(|count| count + 1);
                is_near(&node.bounds)
            });
            found.sort_unstable();
            assert!(found.into_iter().eq((0..count).filter(|&object| is_near(&pose.object_bounds()[object]))));
            assert!(tests.get() < 400, "{tests:?} tests");
        }
    }
}
