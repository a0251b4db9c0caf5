use glam::{Affine3A, Quat, Vec3};

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
}

/// A node's place in its parent. A matrix is kept whole, because it may shear.
#[derive(Clone, Copy)]
pub enum Transform {
    Parts { translation: Vec3, rotation: Quat, scale: Vec3 },
    Matrix(Affine3A),
}

impl Transform {
    pub fn new(translation: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self::Parts { translation, rotation, scale }
    }

    pub fn at(translation: Vec3) -> Self {
        Self::scaled(translation, Vec3::ONE)
    }

    pub fn scaled(translation: Vec3, scale: Vec3) -> Self {
        Self::new(translation, Quat::IDENTITY, scale)
    }

    /// At `position` with -Z, the way that cameras and lights face, towards `target`.
    pub fn aimed(position: Vec3, target: Vec3) -> Self {
        Self::new(position, facing(target - position), Vec3::ONE)
    }

    pub fn parent_from_local(&self) -> Affine3A {
        match *self {
            Self::Parts { translation, rotation, scale } => {
                Affine3A::from_scale_rotation_translation(scale, rotation, translation)
            }
            Self::Matrix(matrix) => matrix,
        }
    }

    /// Translation, rotation and scale.
    pub fn parts(&self) -> (Vec3, Quat, Vec3) {
        match *self {
            Self::Parts { translation, rotation, scale } => (translation, rotation, scale),
            Self::Matrix(matrix) => {
                let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
                (translation, rotation, scale)
            }
        }
    }
}

/// The rotation that turns -Z to `direction` and keeps the horizon level.
pub fn facing(direction: Vec3) -> Quat {
    let (yaw, pitch) = yaw_and_pitch(direction);
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch)
}

/// Radians left of -Z, and radians above the horizon.
pub fn yaw_and_pitch(direction: Vec3) -> (f32, f32) {
    let level = direction.x.hypot(direction.z);
    let yaw = if level == 0.0 { 0.0 } else { (-direction.x).atan2(-direction.z) };
    (yaw, direction.y.atan2(level))
}
