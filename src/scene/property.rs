//! What can be edited of a scene, under the keys that a scene file has for it.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec2, Vec3};

use super::{
    Scene,
    light::{Light, LightKind},
    material::{Factor, Material},
    node::{Node, Transform, angles_of, from_angles},
    settings::{Choice, parse},
    shader::UserShader,
    value::{ToValue, Value},
};

/// Each holds an index into one of the scene's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Node(usize),
    Light(usize),
    Material(usize),
    Effect(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Visible,
    Position,
    /// In degrees, as are a spot's angles.
    Rotation,
    Scale,

    Removed,
    Color,
    Intensity,
    Range,
    InnerAngle,
    OuterAngle,
    Size,
    Importance,
    Shadows,

    /// The base colour's is without its alpha.
    Factor(Factor),
    Opacity,
    Alpha,
    DoubleSided,
    /// Of a material's or an effect's shader.
    Parameter(String),
}

/// The range of a light that has none.
pub const UNLIMITED: &str = "unlimited";

// What a scene file accepts, and so all that the editor may produce. A material's factors have `Factor::range`.
/// Metres.
pub const LIGHT_RANGE_LIMITS: RangeInclusive<f32> = 1e-9..=1e9;
/// Degrees from a spot light's axis.
pub const CONE_ANGLE_LIMITS: RangeInclusive<f32> = 0.0..=90.0;
pub const OPACITY_LIMITS: RangeInclusive<f32> = 0.0..=1.0;

impl Scene {
    pub fn shader_of(&self, thing: Thing) -> Option<&UserShader> {
        match thing {
            Thing::Material(index) => self.materials[index].shader.as_deref(),
            Thing::Effect(index) => Some(&self.effects[index].shader),
            Thing::Node(_) | Thing::Light(_) => None,
        }
    }
}

impl Property {
    /// Its key in a scene file, for reading and for writing.
    pub fn key(&self) -> String {
        match self {
            Self::Visible => "visible",
            Self::Position => "position",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::Removed => "removed",
            Self::Color => "color",
            Self::Intensity => "intensity",
            Self::Range => "range",
            Self::InnerAngle => "inner-angle",
            Self::OuterAngle => "outer-angle",
            Self::Size => "size",
            Self::Importance => "importance",
            Self::Shadows => "shadows",
            Self::Factor(factor) => return factor.name().replace('_', "-"),
            Self::Opacity => "opacity",
            Self::Alpha => "alpha",
            Self::DoubleSided => "double-sided",
            Self::Parameter(name) => name,
        }
        .to_owned()
    }

    /// `None` if the thing has no such property.
    pub fn get(&self, scene: &Scene, thing: Thing) -> Option<Value> {
        match thing {
            Thing::Node(index) => self.of_node(&scene.nodes[index]),
            Thing::Light(index) => self.of_light(&scene.lights[index]),
            Thing::Material(index) => self.of_material(&scene.materials[index]),
            Thing::Effect(index) => self.of_shader(&scene.effects[index].shader),
        }
    }

    /// `value` is of the form that [`Self::get`] gives. Nothing changes if the thing has no such property.
    pub fn set(&self, scene: &mut Scene, thing: Thing, value: &Value) {
        let numbers: Vec<_> = value.numbers().iter().map(|&number| number as f32).collect();
        match thing {
            Thing::Node(index) => self.set_on_node(&mut scene.nodes[index], value, &numbers),
            Thing::Light(index) => self.set_on_light(&mut scene.lights[index], value, &numbers),
            Thing::Material(index) => self.set_on_material(&mut scene.materials[index], value, &numbers),
            Thing::Effect(index) => self.set_on_shader(&mut scene.effects[index].shader, &numbers),
        }
    }

    fn of_node(&self, node: &Node) -> Option<Value> {
        let (position, rotation, scale) = node.transform.parts();
        match self {
            Self::Visible => node.visible.to_value(),
            Self::Position => position.to_value(),
            Self::Rotation => angles_of(rotation).to_value(),
            Self::Scale => scale.to_value(),
            _ => None,
        }
    }

    fn set_on_node(&self, node: &mut Node, value: &Value, numbers: &[f32]) {
        let (position, rotation, scale) = node.transform.parts();
        match self {
            Self::Visible => node.visible = *value == Value::Flag(true),
            Self::Position => node.transform = Transform::new(DVec3::from_slice(value.numbers()), rotation, scale),
            Self::Rotation => node.transform = Transform::new(position, from_angles(Vec3::from_slice(numbers)), scale),
            Self::Scale => node.transform = Transform::new(position, rotation, Vec3::from_slice(numbers)),
            _ => {}
        }
    }

    fn of_light(&self, light: &Light) -> Option<Value> {
        match (self, light.emitter.kind) {
            (Self::Removed, _) => light.is_removed.to_value(),
            (Self::Color, _) => light.color.to_value(),
            (Self::Intensity, _) => light.emitter.intensity.x.to_value(),
            (Self::Range, LightKind::Directional) => None,
            (Self::Range, _) => light.emitter.range.to_value().or(Some(Value::text(UNLIMITED))),
            (Self::InnerAngle, LightKind::Spot { inner, .. }) => inner.to_degrees().to_value(),
            (Self::OuterAngle, LightKind::Spot { outer, .. }) => outer.to_degrees().to_value(),
            (Self::Size, LightKind::Area { half_size }) => (2.0 * half_size).to_value(),
            (Self::Importance, _) => light.importance.to_value(),
            (Self::Shadows, _) => light.casts_shadows.to_value(),
            _ => None,
        }
    }

    fn set_on_light(&self, light: &mut Light, value: &Value, numbers: &[f32]) {
        match (self, &mut light.emitter.kind) {
            (Self::Removed, _) => light.is_removed = *value == Value::Flag(true),
            (Self::Color, _) => light.color = Vec3::from_slice(numbers),
            (Self::Intensity, _) => light.emitter.intensity = Vec3::splat(numbers[0]),
            (Self::Range, _) => light.emitter.range = numbers.first().copied(),
            (Self::InnerAngle, LightKind::Spot { inner, .. }) => *inner = numbers[0].to_radians(),
            (Self::OuterAngle, LightKind::Spot { outer, .. }) => *outer = numbers[0].to_radians(),
            (Self::Size, LightKind::Area { half_size }) => *half_size = Vec2::from_slice(numbers) / 2.0,
            (Self::Importance, _) => light.importance = parse::choice(&value.typed()).unwrap_or(light.importance),
            (Self::Shadows, _) => light.casts_shadows = *value == Value::Flag(true),
            _ => {}
        }
    }

    fn of_material(&self, material: &Material) -> Option<Value> {
        match self {
            Self::Factor(Factor::BaseColor) => material.base_color.truncate().to_value(),
            Self::Factor(factor) => Some(Value::singles(material.factor(*factor))),
            Self::Opacity => material.base_color.w.to_value(),
            Self::Alpha => material.alpha.to_value(),
            Self::DoubleSided => material.double_sided.to_value(),
            _ => self.of_shader(material.shader.as_ref()?),
        }
    }

    fn set_on_material(&self, material: &mut Material, value: &Value, numbers: &[f32]) {
        match self {
            Self::Factor(factor) => material.set(*factor, numbers),
            Self::Opacity => material.base_color.w = numbers[0],
            Self::Alpha => material.alpha = parse::choice(&value.typed()).unwrap_or(material.alpha),
            Self::DoubleSided => material.double_sided = *value == Value::Flag(true),
            _ => {
                if let Some(shader) = &mut material.shader {
                    self.set_on_shader(shader, numbers);
                }
            }
        }
    }

    fn of_shader(&self, shader: &UserShader) -> Option<Value> {
        let Self::Parameter(name) = self else { return None };
        let parameter = shader.parameters.iter().find(|parameter| parameter.name == *name)?;
        if parameter.range.is_some() { parameter.value.x.to_value() } else { parameter.value.truncate().to_value() }
    }

    fn set_on_shader(&self, shader: &mut UserShader, numbers: &[f32]) {
        let Self::Parameter(name) = self else { return };
        for parameter in shader.parameters.iter_mut().filter(|parameter| parameter.name == *name) {
            // A single number fills all three components.
            parameter.value = Vec3::from_array(std::array::from_fn(|axis| numbers[axis % numbers.len()])).extend(1.0);
        }
    }
}
