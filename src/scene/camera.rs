//! Lenses, the cameras that files hold, and the choice of the one to look through.

use anyhow::{Result, ensure};
use glam::{DVec3, Quat, Vec2, Vec3, Vec4, vec2};

use super::{
    Scene,
    bounds::Bounds,
    node::{facing, orientation},
    pose::Pose,
    settings::{RenderPath, Settings},
};

pub const DEFAULT_FOV_DEGREES: f32 = 45.0;
/// From the front (+Z), a little to the right and above.
const FRAMING_DIRECTION: Vec3 = Vec3::new(-0.45, -0.3, -1.0);
/// The share of the picture's width or height that a framed subject may fill.
const FRAMING_FILL: f32 = 0.92;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// `fov` is vertical, in radians. `far` may be infinite.
    Perspective {
        fov: f32,
        near: f32,
        far: f32,
    },
    Orthographic {
        half_height: f32,
        near: f32,
        far: f32,
    },
}

impl Lens {
    /// A lens for moving freely through `bounds`. Reversed float depth lets `near` be this small.
    pub fn free(fov: f32, bounds: &Bounds) -> Self {
        Self::Perspective { fov, near: bounds.radius() * 1e-4, far: f32::INFINITY }
    }

    /// Half the picture's width and height, one unit in front of the eye.
    pub fn half_extent(&self, aspect: f32) -> Vec2 {
        let half_height = match *self {
            Self::Perspective { fov, .. } => (fov / 2.0).tan(),
            Self::Orthographic { half_height, .. } => half_height,
        };
        vec2(aspect, 1.0) * half_height
    }
}

/// A camera that a file puts on a node.
#[derive(Clone)]
pub struct NodeCamera {
    pub name: String,
    /// Its number among the file's cameras. Several nodes may share one.
    pub index: usize,
    pub node: usize,
    pub lens: Lens,
    /// If its frame has a shape of its own: the aspect ratio or, for an orthographic lens, the half width.
    pub width: Option<f32>,
    /// The path that it draws with, unless the user says otherwise.
    pub path: Option<RenderPath>,
}

impl NodeCamera {
    /// `index` is its place among the scene's cameras. All of its frame fits in a picture of this `aspect`.
    pub fn placed(scene: &Scene, pose: &Pose, index: usize, aspect: f32) -> Camera {
        let transform = pose.world_from_node(scene.cameras[index].node);
        let mut lens = pose.values.lenses[index];
        match (&mut lens, pose.values.frame_widths[index]) {
            (Lens::Perspective { fov, .. }, Some(own_aspect)) if own_aspect > aspect => {
                let widened = 2.0 * ((*fov / 2.0).tan() * own_aspect / aspect).atan();
                let widest = 179f32.to_radians().max(*fov);
                *fov = widened.min(widest);
            }
            (Lens::Orthographic { half_height, .. }, Some(half_width)) => {
                *half_height = half_height.max(half_width / aspect);
            }
            _ => {}
        }
        Camera::new(transform.translation.into(), orientation(&transform), lens)
    }
}

/// A viewpoint in the world. It looks along its own -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    pub rotation: Quat,
    pub lens: Lens,
    /// A mirror's: what is on its negative side is cut away.
    pub clip_plane: Option<Vec4>,
    /// The part of its picture that is drawn, if not all of it.
    pub crop: Option<Crop>,
}

/// Measured as the whole picture runs from -1 to 1, rightwards and downwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    pub centre: Vec2,
    pub half_size: Vec2,
}

impl Camera {
    pub fn new(eye: Vec3, rotation: Quat, lens: Lens) -> Self {
        Self { eye, rotation, lens, clip_plane: None, crop: None }
    }

    /// What a mirror in this plane shows, but with left and right exchanged.
    pub fn mirrored(&self, plane: Vec4) -> Self {
        // A reflection alone is left-handed. Flipping X makes a rotation of it again.
        let [right, up, back] =
            [Vec3::NEG_X, Vec3::Y, Vec3::Z].map(|axis| (self.rotation * axis).reflect(plane.truncate()));
        let eye = self.eye - 2.0 * plane.dot(self.eye.extend(1.0)) * plane.truncate();
        Self {
            eye,
            rotation: Quat::from_mat3(&glam::Mat3::from_cols(right, up, back)),
            lens: self.lens,
            clip_plane: Some(plane),
            crop: self.crop.map(|crop| Crop { centre: crop.centre * vec2(-1.0, 1.0), ..crop }),
        }
    }

    pub fn looking_at(eye: Vec3, target: Vec3, lens: Lens) -> Self {
        Self::new(eye, facing(target - eye), lens)
    }

    /// Stands just far enough from the centre of `bounds` to see all of it, with a margin.
    pub fn framing(bounds: &Bounds, fov: f32, aspect: f32) -> Self {
        Self::framing_points(bounds.corners(), bounds, fov, aspect)
    }

    pub fn framing_points(points: impl IntoIterator<Item = Vec3>, bounds: &Bounds, fov: f32, aspect: f32) -> Self {
        let lens = Lens::free(fov, bounds);
        let rotation = facing(FRAMING_DIRECTION);
        let usable = lens.half_extent(aspect) * FRAMING_FILL;
        let distance_needed = |corner: Vec3| {
            let local = rotation.inverse() * (corner - bounds.centre());
            local.z + (local.truncate().abs() / usable).max_element()
        };
        let distance = points.into_iter().map(distance_needed).fold(0.0, f32::max);
        Self::new(bounds.centre() + rotation * Vec3::Z * distance, rotation, lens)
    }

    /// The camera that the settings ask for: an eye and target, one of the scene's, or one that frames `bounds`.
    pub fn chosen(settings: &Settings, scene: &Scene, pose: &Pose, bounds: &Bounds) -> Result<Self> {
        let fov = settings.fov.unwrap_or(DEFAULT_FOV_DEGREES).to_radians();
        let framing = Self::framing(bounds, fov, settings.aspect());
        if settings.eye.is_some() || settings.target.is_some() {
            // The settings are in the file's coordinates.
            let in_world = |point: DVec3| (point - scene.origin).as_vec3();
            let eye = settings.eye.map_or(framing.eye, in_world);
            let target = settings.target.map_or(bounds.centre(), in_world);
            ensure!(eye != target, "the camera's eye and target are the same point");
            return Ok(Self::looking_at(eye, target, framing.lens));
        }
        let Some(name) = &settings.camera else { return Ok(framing) };
        let mut camera = NodeCamera::placed(scene, pose, find(scene, name)?, settings.aspect());
        if settings.fov.is_some()
            && let Lens::Perspective { fov: own_fov, .. } = &mut camera.lens
        {
            *own_fov = fov;
        }
        Ok(camera)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }
}

/// Finds a camera by its index in the file, its name or its node's name.
pub fn find(scene: &Scene, wanted: &str) -> Result<usize> {
    if let Some(numbered) = scene.cameras.iter().position(|camera| wanted.parse() == Ok(camera.index)) {
        return Ok(numbered);
    }
    let is_named = |camera: &NodeCamera| camera.name == wanted || scene.nodes[camera.node].name == wanted;
    let known = scene.cameras.iter().map(|camera| (camera.index, &camera.name));
    scene.cameras.iter().position(is_named).ok_or_else(|| super::no_such("camera", wanted, known))
}
