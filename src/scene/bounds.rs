use glam::{Affine3A, BVec3, Vec3, Vec4};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(centre: Vec3, half_size: Vec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).fold(Self::EMPTY, Self::union)
    }

    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// A point, or nothing at all, becomes a box of its own, so that there is something to frame.
    pub fn with_a_size(self) -> Self {
        if self.radius().is_normal() {
            return self;
        }
        let centre = if self.centre().is_finite() { self.centre() } else { Vec3::ZERO };
        Self::around(centre, Vec3::ONE)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Zero for a point inside.
    pub fn distance_squared(&self, point: Vec3) -> f32 {
        point.max(self.min).min(self.max).distance_squared(point)
    }

    /// Whether any of it is on the positive side of a plane.
    pub fn reaches_past(&self, plane: Vec4) -> bool {
        plane.dot(self.centre().extend(1.0)) + plane.truncate().abs().dot(self.half_size()) >= 0.0
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn half_size(&self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    pub fn radius(&self) -> f32 {
        self.half_size().length()
    }

    /// Bits 0, 1 and 2 of a corner's index choose `max` for x, y and z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    /// The box around the transformed box (Arvo, Graphics Gems, 1990).
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        Self::around(transform.transform_point3(self.centre()), transform.matrix3.abs() * self.half_size())
    }
}
