//! Lights as a scene holds them, and as they stand in the world at one moment.

use glam::{Affine3A, Vec2, Vec3};

use super::settings::choice;

/// A light on a node. It shines along the node's -Z.
#[derive(Clone)]
pub struct Light {
    pub node: usize,
    /// Its intensity is white: the hue is in `color`, so that the two can be edited and animated apart.
    pub emitter: Emitter,
    /// Tints the emitter.
    pub color: Vec3,
    pub importance: Importance,
    pub casts_shadows: bool,
    /// It keeps its number, and gives no light.
    pub is_removed: bool,
    /// An image that it shines through.
    pub cookie: Option<usize>,
    /// The metres that one tile of a directional light's cookie covers.
    pub cookie_size: f32,
    /// An image that gives its strength from the light to its range, in place of the inverse square.
    pub falloff: Option<usize>,
}

choice!(Importance {
    Automatic = "auto",
    /// Always per pixel on the forward path.
    Important = "important",
    /// Never per pixel on the forward path.
    NotImportant = "not-important",
});

/// What a light gives off, as KHR_lights_punctual defines it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emitter {
    pub kind: LightKind,
    /// Linear colour times candela, or times lux for a directional light.
    pub intensity: Vec3,
    /// `None` is unlimited.
    pub range: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Directional,
    Point,
    /// Angles are radians from the axis.
    Spot {
        inner: f32,
        outer: f32,
    },
    /// A rectangle, whose intensity is that along its axis.
    Area {
        half_size: Vec2,
    },
}

choice!(LightType {
    Point = "point",
    Spot = "spot",
    Directional = "directional",
    Area = "area",
});

impl LightType {
    /// As a scene file has it when it says no more.
    pub fn light(self, node: usize) -> Light {
        let kind = match self {
            Self::Point => LightKind::Point,
            Self::Spot => LightKind::Spot { inner: 0.0, outer: std::f32::consts::FRAC_PI_4 },
            Self::Directional => LightKind::Directional,
            Self::Area => LightKind::Area { half_size: Vec2::splat(0.5) },
        };
        Light::new(node, Emitter { kind, intensity: Vec3::ONE, range: None })
    }
}

/// A light in the world at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedLight {
    pub emitter: Emitter,
    pub importance: Importance,
    /// In world space.
    pub position: Vec3,
    /// The way that it shines, of length 1.
    pub direction: Vec3,
}

impl Light {
    /// Splits the emitter's intensity into a white intensity and a colour.
    pub fn new(node: usize, emitter: Emitter) -> Self {
        let brightest = emitter.intensity.max_element();
        Self {
            node,
            emitter: Emitter { intensity: Vec3::splat(brightest), ..emitter },
            color: if brightest > 0.0 { emitter.intensity / brightest } else { Vec3::ONE },
            is_removed: false,
            importance: Importance::Automatic,
            casts_shadows: true,
            cookie: None,
            cookie_size: 1.0,
            falloff: None,
        }
    }

    pub fn placed(&self, world_from_node: &Affine3A, is_on: bool) -> PlacedLight {
        let kind = match self.emitter.kind {
            LightKind::Spot { inner, outer } => LightKind::Spot { inner: inner.min(outer), outer },
            kind => kind,
        };
        // A point light with next to no range reaches nothing, and so costs nothing.
        let off = Emitter { kind: LightKind::Point, intensity: Vec3::ZERO, range: Some(f32::MIN_POSITIVE) };
        PlacedLight {
            emitter: if is_on && !self.is_removed {
                Emitter { kind, intensity: self.emitter.intensity * self.color, ..self.emitter }
            } else {
                off
            },
            importance: self.importance,
            position: world_from_node.translation.into(),
            direction: Vec3::from(-world_from_node.z_axis).normalize_or(Vec3::NEG_Z),
        }
    }
}
