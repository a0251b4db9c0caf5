//! An order in which neighbours in a list are neighbours in space, for trees that need no pointers.

use glam::Vec3;

use crate::scene::bounds::Bounds;

const WORTH_A_THREAD: usize = 4096;

/// Halves along the longest axis, at a power of two so that each half is whole nodes of four children.
pub fn sort_by_place(numbered: &mut [(Vec3, u32)]) {
    if numbered.len() <= 4 {
        return;
    }
    let axis = Bounds::of_points(numbered.iter().map(|it| it.0)).half_size().max_position();
    let middle = numbered.len().next_power_of_two() / 2;
    numbered.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = numbered.split_at_mut(middle);
    if middle >= WORTH_A_THREAD {
        rayon::join(|| sort_by_place(low), || sort_by_place(high));
    } else {
        sort_by_place(low);
        sort_by_place(high);
    }
}
