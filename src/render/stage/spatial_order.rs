//! An order in which neighbours in a list are neighbours in space, for trees that need no pointers.

use glam::Vec3;

use crate::scene::bounds::Bounds;

const WORTH_A_THREAD: usize = 4096;

pub struct Placed {
    pub position: Vec3,
    /// In the caller's own list.
    pub index: u32,
}

/// Halves along the longest axis, at a power of two so that each half is whole nodes of four children.
pub fn sort_by_place(items: &mut [Placed]) {
    if items.len() <= 4 {
        return;
    }
    let axis = Bounds::of_points(items.iter().map(|item| item.position)).half_size().max_position();
    let middle = items.len().next_power_of_two() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.position[axis].total_cmp(&b.position[axis]));
    let (low, high) = items.split_at_mut(middle);
    if middle >= WORTH_A_THREAD {
        rayon::join(|| sort_by_place(low), || sort_by_place(high));
    } else {
        sort_by_place(low);
        sort_by_place(high);
    }
}
