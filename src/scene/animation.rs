//! Keyframed node animation, interpolated as the glTF 2.0 specification's appendix C says.

use glam::{Quat, Vec4};

use super::node::Transform;

#[derive(Clone, Default)]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
}

#[derive(Clone)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Seconds, in order; at least one.
    pub times: Vec<f32>,
    /// One for each time, or for a cubic spline three: in-tangent, value, out-tangent.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

impl Animation {
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }
}

impl Channel {
    pub fn apply(&self, time: f32, transform: &mut Transform) {
        let (mut translation, mut rotation, mut scale) = transform.parts();
        let value = self.sample(time);
        match self.property {
            Property::Translation => translation = value.truncate(),
            Property::Rotation => rotation = unit_rotation(value),
            Property::Scale => scale = value.truncate(),
        }
        *transform = Transform::new(translation, rotation, scale);
    }

    fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key_time| key_time <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.value(key);
        }
        let span = self.times[next] - self.times[key];
        let t = (time - self.times[key]) / span;
        let (from, to) = (self.value(key), self.value(next));
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation => {
                unit_rotation(from).slerp(unit_rotation(to), t).into()
            }
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.values[3 * key + 2] * span, self.values[3 * next] * span);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)
            }
        }
    }

    fn value(&self, key: usize) -> Vec4 {
        self.values[if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key }]
    }
}

pub fn unit_rotation(components: Vec4) -> Quat {
    Quat::from_vec4(components.normalize_or(Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channel(property: Property, interpolation: Interpolation, values: &[Vec4]) -> Channel {
        Channel { node: 0, property, interpolation, times: vec![1.0, 3.0], values: values.to_vec() }
    }

    #[test]
    fn keys_hold_before_and_after_and_steps_hold_between() {
        let steps = channel(Property::Scale, Interpolation::Step, &[Vec4::X, Vec4::Y]);
        assert_eq!([0.0, 2.9, 3.0, 9.0].map(|time| steps.sample(time)), [Vec4::X, Vec4::X, Vec4::Y, Vec4::Y]);
    }

    #[test]
    fn rotations_take_the_short_way_at_an_even_pace() {
        let ends = [Quat::IDENTITY.into(), (-Quat::from_rotation_y(2.0)).into()];
        let turned = unit_rotation(channel(Property::Rotation, Interpolation::Linear, &ends).sample(1.5));
        assert!(turned.angle_between(Quat::from_rotation_y(0.5)) < 1e-3);
    }

    #[test]
    fn a_spline_reproduces_a_cubic() {
        let key = |time: f32| [3.0 * time * time, time.powi(3), 3.0 * time * time].map(Vec4::splat);
        let cubic = channel(Property::Translation, Interpolation::CubicSpline, &[key(1.0), key(3.0)].concat());
        assert!((cubic.sample(1.5).x - 1.5f32.powi(3)).abs() < 1e-5);
    }
}
