//! Square tiles whose sides are powers of two. Cells are numbered in Z order, so each tile is one run of them.

use glam::UVec2;

/// In texels: the side of a cell, and so of the smallest map.
pub const SMALLEST_SIDE: u32 = 32;

pub struct Layout {
    is_taken: Vec<bool>,
}

fn cells(side: u32) -> usize {
    (side / SMALLEST_SIDE).pow(2) as usize
}

impl Layout {
    pub fn new(side: u32) -> Self {
        Self { is_taken: vec![false; cells(side)] }
    }

    pub fn keep(&mut self, first: usize, side: u32) {
        self.is_taken[first..first + cells(side)].fill(true);
    }

    /// A free tile's first cell.
    pub fn take(&mut self, side: u32) -> Option<usize> {
        let first = self.is_taken.chunks_exact(cells(side)).position(|run| !run.contains(&true))? * cells(side);
        self.keep(first, side);
        Some(first)
    }
}

/// In texels.
pub fn corner(cell: usize) -> UVec2 {
    let every_other_bit = |bits: usize| (0..16).map(|bit| (bits >> (2 * bit) & 1) << bit).sum::<usize>() as u32;
    UVec2::new(every_other_bit(cell), every_other_bit(cell >> 1)) * SMALLEST_SIDE
}

#[test]
fn tiles_taken_largest_first_fill_the_atlas_and_do_not_overlap() {
    let mut layout = Layout::new(256);
    let tiles = [128, 128, 128, 64, 64, 64, 32, 32, 32, 32].map(|side| (corner(layout.take(side).unwrap()), side));
    assert_eq!(layout.take(32), None);
    for (index, &(a, a_side)) in tiles.iter().enumerate() {
        assert!(tiles[..index].iter().all(|&(b, b_side)| (a + a_side).cmple(b).any() || (b + b_side).cmple(a).any()));
    }
}
