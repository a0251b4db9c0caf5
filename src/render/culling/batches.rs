//! Splits the lights so that no pixel loops for too long.
//!
//! lavapipe silently ends all loops after 65,535 iterations in one invocation, and other drivers reset
//! the GPU when one draw takes too long.

use std::ops::Range;

use glam::{UVec3, Vec3};

use crate::{
    render::stage::{
        light_table::LightTable,
        light_tree::{LightTree, UNBOUNDED, box_around},
    },
    scene::bounds::Bounds,
};

/// Eight pixels share lavapipe's count, and at worst it sums their steps and adds two for each light.
const MOST_STEPS: u32 = 6000;
/// A walk through all of them takes 5,461 steps.
const BATCH_LIGHTS: u32 = 4096;

/// Each batch's lights. There is always one batch, and with culling seldom more.
pub fn batch_ranges(lights: &LightTable, culled: bool) -> Vec<Range<u32>> {
    let count = lights.count();
    let fits = count <= BATCH_LIGHTS || (culled && longest_walk(&lights.tree) <= MOST_STEPS);
    let size = if fits { count.max(1) } else { BATCH_LIGHTS };
    (0..count.div_ceil(size).max(1)).map(|index| index * size..count.min((index + 1) * size)).collect()
}

/// No less than the steps of any point's walk: four for each inner node that holds the point.
/// The nodes' boxes are counted into a coarse grid, as differences that three running sums then add up.
fn longest_walk(tree: &LightTree) -> u32 {
    const SIDE: u32 = 32;
    let bounded = || tree.inner_nodes().filter(|node| node.w < UNBOUNDED);
    let space = Bounds::of_points(bounded().map(|node| node.truncate()));
    let cells_per_unit = SIDE as f32 / (space.max - space.min).max(Vec3::splat(1e-20));
    let cell = |point: Vec3| ((point - space.min) * cells_per_unit).as_uvec3().min(UVec3::splat(SIDE - 1));
    let strides = UVec3::new(1, SIDE + 1, (SIDE + 1) * (SIDE + 1));
    let mut counts = vec![0i32; (SIDE + 1).pow(3) as usize];
    // A box is +1 and -1 at its eight corners.
    for bounds in bounded().map(box_around) {
        let (low, high) = (cell(bounds.min) * strides, (cell(bounds.max) + 1) * strides);
        for (z, sign) in [(low.z, 1), (high.z, -1)] {
            for (y, sign) in [(low.y, sign), (high.y, -sign)] {
                counts[(z + y + low.x) as usize] += sign;
                counts[(z + y + high.x) as usize] -= sign;
            }
        }
    }
    for stride in strides.to_array().map(|stride| stride as usize) {
        for index in stride..counts.len() {
            counts[index] += counts[index - stride];
        }
    }
    let everywhere = tree.inner_nodes().filter(|node| node.w >= UNBOUNDED).count() as u32;
    4 * (everywhere + counts.into_iter().max().unwrap_or(0) as u32) + 1
}

#[test]
fn the_bound_on_a_walk_holds_and_is_small_for_small_lights() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut point = || Vec3::from([40.0, 10.0, 20.0].map(|most| most * random.f32()));
    let mut tree = LightTree::default();
    for (radius, is_small) in [(0.7, true), (12.0, false)] {
        tree.update(&(0..30_000).map(|_| point().extend(radius)).collect::<Vec<_>>());
        let bound = longest_walk(&tree);
        assert_eq!(bound <= MOST_STEPS, is_small);
        for point in (0..50).map(|_| point()) {
            let entered = tree.inner_nodes().filter(|node| node.truncate().distance(point) <= node.w).count();
            assert!(4 * (entered as u32) < bound);
        }
    }
}
