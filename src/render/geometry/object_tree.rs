//! A tree of boxes around the objects that no animation moves, so that a search costs what it finds.

use super::occlusion::can_be_hidden;
use crate::{
    render::spatial_order::sort_by_place,
    scene::{Scene, bounds::Bounds, pose::Pose},
};

const CHILDREN: usize = 4;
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
    order: Vec<u32>,
    /// From the objects up. Group `i` has the groups from `CHILDREN * i` on of the level below.
    levels: Vec<Vec<Group>>,
}

impl ObjectTree {
    /// An edit moves few objects, or moves them together, so the first order is kept.
    pub fn fit(&mut self, scene: &Scene, pose: &Pose) {
        if self.order.len() != scene.objects.len() {
            let place = |bounds: &Bounds| if bounds.is_empty() { Default::default() } else { bounds.centre() };
            let mut numbered: Vec<_> = pose.object_bounds().iter().map(place).zip(0..).collect();
            sort_by_place(&mut numbered);
            self.order = numbered.into_iter().map(|(_, object)| object).collect();
        }
        let mut objects: Vec<_> = (0..scene.objects.len()).map(|it| Group::of_object(scene, pose, it)).collect();
        pose.moving.objects.iter().for_each(|&object| objects[object] = Group::EMPTY);
        let leaves: Vec<_> = self.order.iter().map(|&object| objects[object as usize]).collect();
        let above = |level: &Vec<Group>| (level.len() > 1).then(|| level.chunks(CHILDREN).map(Group::around).collect());
        self.levels = std::iter::successors(Some(leaves), above).collect();
    }

    /// Shows groups to `enter`, and then the parts of those that it accepts, down to single objects.
    pub fn search_still(&self, mut enter: impl FnMut(&Group) -> bool) {
        descend(&self.levels, 0, &mut enter);
    }

    /// The same, and then each moving object.
    pub fn search(&self, scene: &Scene, pose: &Pose, mut enter: impl FnMut(&Group) -> bool) {
        self.search_still(&mut enter);
        let moving = pose.moving.objects.iter().map(|&object| Group::of_object(scene, pose, object));
        moving.filter(|it| !it.bounds.is_empty()).for_each(|it| _ = enter(&it));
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
        tree.fit(&scene, &pose);
        for centre in places.into_iter().take(50) {
            let sides = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
            let sides: Vec<_> = sides.map(|inward| inward.extend(6.0 - inward.dot(centre))).collect();
            let is_near = |bounds: &Bounds| sides.iter().all(|&side| bounds.reaches_past(side));
            let (mut found, mut tests) = (Vec::new(), 0);
            tree.search(&scene, &pose, |group| {
                tests += 1;
                found.extend(group.object().filter(|_| is_near(&group.bounds)));
                is_near(&group.bounds)
            });
            found.sort_unstable();
            assert!(found.into_iter().eq((0..count).filter(|&it| is_near(&pose.object_bounds()[it]))));
            assert!(tests < 400, "{tests} tests");
        }
    }
}
