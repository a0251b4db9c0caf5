use glam::UVec2;

/// Whole pixels of a target, counted from its top left. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub first: UVec2,
    /// The last pixel that is inside.
    pub last: UVec2,
}

impl Rectangle {
    pub fn whole(size: UVec2) -> Self {
        Self { first: UVec2::ZERO, last: size - 1 }
    }

    pub fn size(self) -> UVec2 {
        self.last + 1 - self.first
    }

    pub fn pixel_count(self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first.cmple(other.last).all() && other.first.cmple(self.last).all()
    }

    /// By `margin` on each side, but not past a target of this size.
    pub fn grown(self, margin: UVec2, target_size: UVec2) -> Self {
        Self { first: self.first.saturating_sub(margin), last: (self.last + margin).min(target_size - 1) }
    }
}
