//! The scene graph's nodes, their transforms, and conversions between rotations, directions and angles.

use glam::{DAffine3, DVec3, EulerRot, Quat, Vec3};

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    /// Hiding a node hides all that is under it, lights too.
    pub visible: bool,
}

/// A node's place in its parent. Doubles keep a model on a globe precise, and a matrix may shear.
#[derive(Clone, Copy)]
pub enum Transform {
    Parts { translation: DVec3, rotation: Quat, scale: Vec3 },
    Matrix(DAffine3),
}

impl Transform {
    pub fn new(translation: impl Into<DVec3>, rotation: Quat, scale: Vec3) -> Self {
        Self::Parts { translation: translation.into(), rotation, scale }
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

    pub fn parent_from_local(&self) -> DAffine3 {
        match *self {
            Self::Parts { translation, rotation, scale } => {
                DAffine3::from_scale_rotation_translation(scale.into(), rotation.as_dquat(), translation)
            }
            Self::Matrix(matrix) => matrix,
        }
    }

    /// Translation, rotation and scale.
    pub fn parts(&self) -> (DVec3, Quat, Vec3) {
        match *self {
            Self::Parts { translation, rotation, scale } => (translation, rotation, scale),
            Self::Matrix(matrix) => {
                let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
                (translation, rotation.as_quat(), scale.as_vec3())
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
    let horizontal = direction.x.hypot(direction.z);
    let yaw = if horizontal == 0.0 { 0.0 } else { (-direction.x).atan2(-direction.z) };
    (yaw, direction.y.atan2(horizontal))
}

/// The rotation that keeps a transform's -Z, and its +Y as far as it can, whatever its scale or shear.
pub fn orientation(transform: &glam::Affine3A) -> Quat {
    let forward = Vec3::from(-transform.z_axis).normalize_or(Vec3::NEG_Z);
    let right = forward.cross(transform.y_axis.into()).normalize_or(forward.any_orthonormal_vector());
    Quat::from_mat3(&glam::Mat3::from_cols(right, right.cross(forward), -forward))
}

/// From degrees about X, Y and Z, applied in the order Z, X, Y.
pub fn from_angles(degrees: Vec3) -> Quat {
    let radians = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}

/// To a ten-thousandth of a degree, so that a right angle reads as one.
pub fn angles_of(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.as_dquat().normalize().to_euler(EulerRot::YXZ);
    // Adding zero turns -0 into 0.
    DVec3::new(x, y, z).map(|angle| (angle.to_degrees() * 1e4).round() / 1e4 + 0.0).as_vec3()
}
