//! A tree of boxes around objects, so that a search costs what it finds.

use rayon::prelude::*;

use super::visibility::can_be_hidden;
use crate::{
    render::spatial_order::sort_by_place,
    scene::{Scene, bounds::Bounds, pose::Pose},
};

const CHILDREN: usize = 4;
const WORTH_A_THREAD: usize = 4096;
/// As a share of a group's size. A test's rounding errors grow with the box, and may dwarf a small object in it.
const MARGIN: f32 = 1e-6;

/// One object, or several that stand together.
#[derive(Clone, Copy)]
pub struct Group {
    pub bounds: Bounds,
    /// Of its largest object.
    pub largest_radius: f32,
    /// Whether that goes for all of its objects.
    pub can_be_hidden: bool,
    /// `None` for several.
    object: Option<u32>,
}

impl Group {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, largest_radius: 0.0, can_be_hidden: true, object: None };

    pub fn object(&self) -> Option<usize> {
        self.object.map(|object| object as usize)
    }

    fn of_object(scene: &Scene, pose: &Pose, object: usize) -> Self {
        let (bounds, can_be_hidden) = (pose.object_bounds()[object], can_be_hidden(scene, object));
        if bounds.is_empty() {
            return Self::EMPTY;
        }
        Self { bounds, largest_radius: bounds.radius(), can_be_hidden, object: Some(object as u32) }
    }

    fn around(children: &[Self]) -> Self {
        let bounds = children.iter().map(|it| it.bounds).fold(Bounds::EMPTY, Bounds::union);
        Self {
            bounds: bounds.grown(MARGIN * (bounds.max - bounds.min).max_element().max(0.0)),
            largest_radius: children.iter().map(|it| it.largest_radius).fold(0.0, f32::max),
            can_be_hidden: children.iter().all(|it| it.can_be_hidden),
            object: None,
        }
    }
}

#[derive(Default)]
pub struct ObjectTree {
    members: Vec<usize>,
    /// The same, by where they stood when they became members.
    order: Vec<u32>,
    /// From the objects up. Group `i` has the groups from `CHILDREN * i` on of the level below.
    levels: Vec<Vec<Group>>,
}

impl ObjectTree {
    /// The order is kept while the members are the same. If they scatter, a search costs about what a scan does.
    pub fn fit(&mut self, scene: &Scene, pose: &Pose, members: &[usize]) {
        if self.members != members {
            let place = |bounds: &Bounds| if bounds.is_empty() { Default::default() } else { bounds.centre() };
            let mut numbered: Vec<_> =
                members.iter().map(|&it| (place(&pose.object_bounds()[it]), it as u32)).collect();
            sort_by_place(&mut numbered);
            (self.members, self.order) = (members.to_vec(), numbered.into_iter().map(|(_, object)| object).collect());
        }
        let leaves =
            self.order.par_iter().with_min_len(WORTH_A_THREAD).map(|&it| Group::of_object(scene, pose, it as usize));
        let above = |level: &Vec<Group>| (level.len() > 1).then(|| level.chunks(CHILDREN).map(Group::around).collect());
        self.levels = std::iter::successors(Some(leaves.collect()), above).collect();
    }

    /// Shows groups to `enter`, and then the parts of those that it accepts, down to single objects.
    pub fn search(&self, mut enter: impl FnMut(&Group) -> bool) {
        descend(&self.levels, 0, &mut enter);
    }

    /// The test must pass for a group if it does for any part of it.
    pub fn objects_where(&self, test: impl Fn(&Group) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        self.search(|group| {
            let passes = test(group);
            found.extend(group.object().filter(|_| passes));
            passes
        });
        found
    }
}

fn descend(levels: &[Vec<Group>], first: usize, enter: &mut impl FnMut(&Group) -> bool) {
    let Some((level, below)) = levels.split_last() else { return };
    for (index, group) in (first..).zip(&level[first..]).take(CHILDREN) {
        // No test can judge a box whose size overflows.
        if !group.bounds.is_empty() && (!group.bounds.half_size().length_squared().is_finite() || enter(group)) {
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
            let mut found = tree.objects_where(|group| {
                tests.update(|it| it + 1);
                is_near(&group.bounds)
            });
            found.sort_unstable();
            assert!(found.into_iter().eq((0..count).filter(|&it| is_near(&pose.object_bounds()[it]))));
            assert!(tests.get() < 400, "{tests:?} tests");
        }
    }
}
