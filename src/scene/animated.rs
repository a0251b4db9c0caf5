//! Everything in a scene that an animation can change.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::{
    Scene,
    animation::unit_rotation,
    camera::Lens,
    light::{Light, LightKind},
    material::{Factor, Material, Slot},
    node::Transform,
};

/// Each holds an index into one of the scene's lists.
#[derive(Clone, Copy)]
pub enum Target {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Visible(usize),
    /// Of a rig.
    Weights(usize),
    /// A rig, and one of its weights.
    Weight(usize, usize),
    Factor(usize, Factor),
    UvOffset(usize, Slot),
    UvRotation(usize, Slot),
    UvScale(usize, Slot),
    LightColor(usize),
    LightIntensity(usize),
    LightRange(usize),
    InnerCone(usize),
    OuterCone(usize),
    /// A camera's field of view, or its half height.
    Zoom(usize),
    /// Its aspect ratio, or its half width.
    FrameWidth(usize),
    Near(usize),
    Far(usize),
}

/// What a target is a part of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Node,
    Rig,
    Material,
    Light,
    Camera,
}

impl Target {
    /// With the owner's place in its list.
    pub fn owner(mut self) -> (Owner, usize) {
        let (owner, index) = self.owner_mut();
        (owner, *index)
    }

    pub fn owner_mut(&mut self) -> (Owner, &mut usize) {
        use Target::*;
        match self {
            Translation(node) | Rotation(node) | Scale(node) | Visible(node) => (Owner::Node, node),
            Weights(rig) | Weight(rig, _) => (Owner::Rig, rig),
            Factor(material, _) | UvOffset(material, _) | UvRotation(material, _) | UvScale(material, _) => {
                (Owner::Material, material)
            }
            LightColor(light) | LightIntensity(light) | LightRange(light) | InnerCone(light) | OuterCone(light) => {
                (Owner::Light, light)
            }
            Zoom(camera) | FrameWidth(camera) | Near(camera) | Far(camera) => (Owner::Camera, camera),
        }
    }

    /// The numbers in one of its values.
    pub fn width(self, scene: &Scene) -> usize {
        match self {
            Self::Rotation(_) => 4,
            Self::Translation(_) | Self::Scale(_) | Self::LightColor(_) => 3,
            Self::UvOffset(..) | Self::UvScale(..) => 2,
            Self::Weights(rig) => scene.rigs[rig].weights.len(),
            Self::Factor(material, factor) => scene.materials[material].factor(factor).len(),
            _ => 1,
        }
    }
}

/// Copies of the scene's own values, in its order, for an animation to overwrite.
pub struct Animated {
    /// For each node, as is `visible`.
    pub transforms: Vec<Transform>,
    pub visible: Vec<bool>,
    /// The morph target weights of each rig.
    pub weights: Vec<Vec<f32>>,
    pub materials: Vec<Material>,
    pub lights: Vec<Light>,
    /// For each camera.
    pub lenses: Vec<Lens>,
    /// Each camera's [`width`](super::camera::NodeCamera::width).
    pub frame_widths: Vec<Option<f32>>,
}

impl Animated {
    pub fn at_rest(scene: &Scene) -> Self {
        Self {
            transforms: scene.nodes.iter().map(|node| node.transform).collect(),
            visible: scene.nodes.iter().map(|node| node.visible).collect(),
            weights: scene.rigs.iter().map(|rig| rig.weights.clone()).collect(),
            materials: scene.materials.clone(),
            lights: scene.lights.clone(),
            lenses: scene.cameras.iter().map(|camera| camera.lens).collect(),
            frame_widths: scene.cameras.iter().map(|camera| camera.width).collect(),
        }
    }

    /// A spline may overshoot, so values are kept to what makes sense.
    pub fn set(&mut self, target: Target, value: &[f32]) {
        match target {
            Target::Translation(node) | Target::Rotation(node) | Target::Scale(node) => {
                let (mut translation, mut rotation, mut scale) = self.transforms[node].parts();
                match target {
                    Target::Translation(_) => translation = Vec3::from_slice(value).into(),
                    Target::Rotation(_) => rotation = unit_rotation(value),
                    _ => scale = Vec3::from_slice(value),
                }
                self.transforms[node] = Transform::new(translation, rotation, scale);
            }
            Target::Visible(node) => self.visible[node] = value[0] != 0.0,
            Target::Weights(rig) => self.weights[rig].copy_from_slice(value),
            Target::Weight(rig, index) => self.weights[rig][index] = value[0],
            Target::Factor(material, factor) => self.materials[material].set(factor, value),
            Target::UvOffset(material, slot) | Target::UvRotation(material, slot) | Target::UvScale(material, slot) => {
                let texture = self.materials[material].textures[slot as usize].as_mut();
                let Some(transform) = texture.and_then(|texture| texture.transform.as_mut()) else { return };
                match target {
                    Target::UvOffset(..) => transform.offset = Vec2::from_slice(value),
                    Target::UvRotation(..) => transform.rotation = value[0],
                    _ => transform.scale = Vec2::from_slice(value),
                }
            }
            Target::LightColor(light) => self.lights[light].color = Vec3::from_slice(value).saturate(),
            Target::LightIntensity(light) => self.lights[light].emitter.intensity = Vec3::splat(value[0].max(0.0)),
            Target::LightRange(light) => self.lights[light].emitter.range = Some(value[0].max(f32::MIN_POSITIVE)),
            Target::InnerCone(light) | Target::OuterCone(light) => {
                if let LightKind::Spot { inner, outer } = &mut self.lights[light].emitter.kind {
                    let angle = if matches!(target, Target::InnerCone(_)) { inner } else { outer };
                    *angle = value[0].clamp(0.0, FRAC_PI_2);
                }
            }
            Target::Zoom(camera) => match &mut self.lenses[camera] {
                Lens::Perspective { fov, .. } => *fov = value[0].clamp(1e-6, 179f32.to_radians()),
                Lens::Orthographic { half_height, .. } => *half_height = value[0].abs().max(1e-12),
            },
            Target::FrameWidth(camera) => self.frame_widths[camera] = Some(value[0].abs()),
            Target::Near(camera) | Target::Far(camera) => {
                let (Lens::Perspective { near, far, .. } | Lens::Orthographic { near, far, .. }) =
                    &mut self.lenses[camera];
                let distance = if matches!(target, Target::Near(_)) { near } else { far };
                *distance = value[0].max(1e-12);
            }
        }
    }
}
