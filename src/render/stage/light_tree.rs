//! A tree of spheres with four children a node and no pointers: node `i` of level `k` holds lights
//! `i * 4^k` up to `(i + 1) * 4^k`. Levels are stored from the root down, as lib/light_tree.wgsl reads them.
//!
//! Lights move little between frames, so the order is kept and only the spheres are refitted, until
//! they have grown loose.

use std::ops::Range;

use glam::{Vec4, Vec4Swizzles};

use super::spatial_order::{Placed, sort_by_place};
use crate::scene::bounds::Bounds;

/// The radius of a light with no range. Its square is still finite.
pub const UNBOUNDED: f32 = 1e18;
const LOOSENESS_BEFORE_SORTING: f32 = 1.25;

#[derive(Default)]
pub struct LightTree {
    order: Vec<u32>,
    /// Each is a centre in the world, and a radius.
    nodes: Vec<Vec4>,
    /// What [`Self::refit`] returned just after the last sort.
    slack_when_sorted: f32,
    typical_radius: f32,
}

impl LightTree {
    /// Takes each light's centre and radius.
    pub fn update(&mut self, spheres: &[Vec4]) {
        if self.order.len() != spheres.len() || self.refit(spheres) > self.slack_when_sorted * LOOSENESS_BEFORE_SORTING
        {
            self.sort(spheres);
            self.slack_when_sorted = self.refit(spheres);
        }
        let (mut count, mut inverse_sum) = (0.0, 0.0);
        for sphere in spheres.iter().filter(|sphere| sphere.w < UNBOUNDED) {
            count += 1.0;
            inverse_sum += 1.0 / sphere.w;
        }
        self.typical_radius = if count > 0.0 { count / inverse_sum } else { UNBOUNDED };
    }

    /// For each place in the tree, the light that is there.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    pub fn nodes(&self) -> &[Vec4] {
        &self.nodes
    }

    /// Levels above the lights.
    pub fn height(&self) -> u32 {
        self.order.len().next_power_of_two().ilog2().div_ceil(2)
    }

    /// The harmonic mean, which a few huge lights do not sway.
    pub fn typical_radius(&self) -> f32 {
        self.typical_radius
    }

    /// The sphere of the light at this place.
    pub fn sphere(&self, place: u32) -> Vec4 {
        self.nodes[self.level(0).start + place as usize]
    }

    /// Calls `visit` with the place and sphere of each light that touches `bounds`.
    pub fn visit_touching(&self, bounds: &Bounds, mut visit: impl FnMut(u32, Vec4)) {
        self.visit_among(self.height(), 0..1, bounds, &mut visit);
    }

    fn visit_among(&self, level: u32, siblings: Range<usize>, bounds: &Bounds, visit: &mut impl FnMut(u32, Vec4)) {
        let nodes = &self.nodes[self.level(level)];
        for (index, &sphere) in nodes.iter().enumerate().take(siblings.end).skip(siblings.start) {
            if bounds.distance_squared(sphere.xyz()) > sphere.w * sphere.w {
                continue;
            }
            if level == 0 {
                visit(index as u32, sphere);
            } else {
                self.visit_among(level - 1, 4 * index..4 * index + 4, bounds, visit);
            }
        }
    }

    /// Every node but the lights' own spheres.
    pub fn inner_nodes(&self) -> impl Iterator<Item = Vec4> {
        (1..=self.height()).flat_map(|level| &self.nodes[self.level(level)]).copied()
    }

    /// Its part of `nodes`. The lights themselves are level 0.
    fn level(&self, level: u32) -> Range<usize> {
        // 1 + 4 + 16 + ... nodes lie above it.
        let start = (1 << (2 * (self.height() - level))) / 3;
        start..start + self.order.len().div_ceil(1 << (2 * level))
    }

    /// Unbounded lights go last, so that they loosen as few nodes as possible.
    fn sort(&mut self, spheres: &[Vec4]) {
        let lights = (0..).zip(spheres).map(|(index, sphere)| Placed { position: sphere.xyz(), index });
        let (mut bounded, unbounded): (Vec<_>, Vec<_>) =
            lights.partition(|light| spheres[light.index as usize].w < UNBOUNDED);
        sort_by_place(&mut bounded);
        self.order = bounded.iter().chain(&unbounded).map(|light| light.index).collect();
    }

    /// Returns how much larger the nodes are than their largest children, in all.
    fn refit(&mut self, spheres: &[Vec4]) -> f32 {
        let leaves = self.level(0);
        self.nodes.resize(leaves.end, Vec4::ZERO);
        for (leaf, &light) in self.nodes[leaves].iter_mut().zip(&self.order) {
            *leaf = spheres[light as usize];
        }
        let mut slack = 0.0;
        for level in 1..=self.height() {
            let (parents, children) = (self.level(level), self.level(level - 1));
            let (above, below) = self.nodes.split_at_mut(children.start);
            for (parent, children) in above[parents].iter_mut().zip(below[..children.len()].chunks(4)) {
                let largest = children.iter().map(|child| child.w).fold(0.0, f32::max);
                *parent = if largest < UNBOUNDED { enclose(children) } else { Vec4::W * UNBOUNDED };
                slack += parent.w - largest;
            }
        }
        slack
    }
}

fn enclose(spheres: &[Vec4]) -> Vec4 {
    let centre = spheres.iter().map(|&sphere| box_around(sphere)).fold(Bounds::EMPTY, Bounds::union).centre();
    let radius = spheres.iter().map(|sphere| sphere.xyz().distance(centre) + sphere.w).fold(0.0, f32::max);
    centre.extend(radius.min(UNBOUNDED))
}

pub fn box_around(sphere: Vec4) -> Bounds {
    Bounds::around(sphere.xyz(), sphere.www())
}

#[test]
fn every_light_is_inside_all_of_its_ancestors_however_the_lights_move() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut tree = LightTree::default();
    for count in [0, 1, 2, 5, 16, 17, 300, 300, 300] {
        let mut spheres: Vec<_> =
            (0..count).map(|_| Vec4::from([20.0, 5.0, 9.0, 1.0].map(|most| most * random.f32()))).collect();
        spheres.iter_mut().step_by(41).for_each(|sphere| *sphere = Vec4::W * UNBOUNDED);
        tree.update(&spheres);
        let mut lights = tree.order().to_vec();
        lights.sort_unstable();
        assert!(lights.into_iter().eq(0..count));
        for (place, &light) in tree.order().iter().enumerate() {
            for level in 0..=tree.height() {
                let (node, light) = (tree.nodes()[tree.level(level)][place >> (2 * level)], spheres[light as usize]);
                assert!(node.xyz().distance(light.xyz()) + light.w <= node.w * 1.0001);
            }
        }
    }
}
