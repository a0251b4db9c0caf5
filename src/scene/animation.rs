//! Keyframes, interpolated as the glTF 2.0 specification's appendix C says.

use std::collections::HashMap;

use glam::{Quat, Vec4};

use super::animated::Target;

#[derive(Clone, Default)]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
}

/// Which of a scene's animations play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Clips {
    One(usize),
    /// On one timeline. Where two set the same thing, the later wins.
    All,
}

/// Whether no two move the same thing, as when Blender writes one for each object.
pub fn are_independent(animations: &[Animation]) -> bool {
    let mut first_clip_to_move = HashMap::new();
    for (clip, animation) in animations.iter().enumerate() {
        for target in animation.channels.iter().flat_map(|channel| &channel.targets) {
            let first_clip = *first_clip_to_move.entry(target.owner()).or_insert(clip);
            if first_clip != clip {
                return false;
            }
        }
    }
    true
}

/// In seconds; 0 if there are none.
pub fn longest_duration(animations: &[Animation]) -> f32 {
    animations.iter().map(Animation::duration).fold(0.0, f32::max)
}

#[derive(Clone)]
pub struct Channel {
    /// At least one, and all of a kind.
    pub targets: Vec<Target>,
    pub interpolation: Interpolation,
    /// Seconds, in order; at least one.
    pub times: Vec<f32>,
    /// A value for each time, or for a cubic spline three: in-tangent, value, out-tangent.
    pub numbers: Vec<f32>,
    /// The seconds after which it starts over by itself, in an animation whose parts loop at different rates.
    pub period: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

impl Animation {
    /// Seconds: the timeline of one whose parts loop at different rates.
    const ENDLESS: f32 = 600.0;

    pub fn duration(&self) -> f32 {
        if self.is_endless() {
            return Self::ENDLESS;
        }
        self.channels.iter().filter_map(|channel| channel.period.or(channel.times.last().copied())).fold(0.0, f32::max)
    }

    /// Whether its channels loop at different rates, so that it has no one length.
    pub fn is_endless(&self) -> bool {
        let mut periods = self.channels.iter().filter_map(|channel| channel.period);
        periods.next().is_some_and(|first| periods.any(|period| period != first))
    }
}

impl Channel {
    /// Turns a node about Y, starting from no rotation.
    pub fn spin(node: usize, turns: f32, seconds: f32) -> Self {
        // Slerp takes the short way round, so keys are at most a quarter turn apart.
        let keys = (4.0 * turns.abs()).ceil().max(1.0) as usize;
        let progress = (0..=keys).map(|key| key as f32 / keys as f32);
        let numbers = progress
            .clone()
            .flat_map(|share| Quat::from_rotation_y(share * turns * std::f32::consts::TAU).to_array())
            .collect();
        Self {
            targets: vec![Target::Rotation(node)],
            interpolation: Interpolation::Linear,
            times: progress.map(|share| share * seconds).collect(),
            numbers,
            period: None,
        }
    }

    /// Replaces `value` with the one at `time`.
    pub fn sample(&self, time: f32, value: &mut Vec<f32>) {
        let time = match self.period {
            Some(period) if time > period => time % period,
            _ => time,
        };
        let per_key = self.interpolation.values_per_key();
        let width = self.numbers.len() / (self.times.len() * per_key);
        let part = |key: usize, part: usize| &self.numbers[(key * per_key + part) * width..][..width];
        // A spline's value stands between its two tangents.
        let value_at = |key: usize| part(key, per_key / 2);

        let next = self.times.partition_point(|&key_time| key_time <= time);
        let previous = next.saturating_sub(1);
        value.clear();
        value.extend(value_at(previous));
        // Before the first key and after the last, the value holds.
        if next == 0 || next == self.times.len() {
            return;
        }

        let span = self.times[next] - self.times[previous];
        let t = (time - self.times[previous]) / span;
        let next_value = value_at(next);
        match self.interpolation {
            Interpolation::Step => {}
            Interpolation::Linear if matches!(self.targets[0], Target::Rotation(_)) => {
                unit_rotation(value).slerp(unit_rotation(next_value), t).write_to_slice(value);
            }
            Interpolation::Linear => {
                for (from, to) in value.iter_mut().zip(next_value) {
                    *from += (to - *from) * t;
                }
            }
            Interpolation::CubicSpline => {
                let out_tangent = part(previous, 2);
                let in_tangent = part(next, 0);
                // The cubic Hermite spline, as a smoothstep between the values plus the pull of the tangents.
                for (index, from) in value.iter_mut().enumerate() {
                    let smoothstep = (next_value[index] - *from) * t * t * (3.0 - 2.0 * t);
                    let pull = (out_tangent[index] * (1.0 - t) - in_tangent[index] * t) * span * t * (1.0 - t);
                    *from += smoothstep + pull;
                }
            }
        }
    }
}

pub fn unit_rotation(components: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(components).normalize_or(Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(target: Target, interpolation: Interpolation, numbers: &[f32], time: f32) -> Vec<f32> {
        let mut value = Vec::new();
        let numbers = numbers.to_vec();
        Channel { targets: vec![target], interpolation, times: vec![1.0, 3.0], numbers, period: None }
            .sample(time, &mut value);
        value
    }

    #[test]
    fn keys_hold_before_and_after_and_steps_hold_between() {
        let at = |time| sample(Target::Weights(0), Interpolation::Step, &[5.0, 7.0], time)[0];
        assert_eq!([0.0, 2.9, 3.0, 9.0].map(at), [5.0, 5.0, 7.0, 7.0]);
    }

    #[test]
    fn rotations_take_the_short_way_at_an_even_pace() {
        let ends = [Quat::IDENTITY.to_array(), (-Quat::from_rotation_y(2.0)).to_array()].concat();
        let turned = unit_rotation(&sample(Target::Rotation(0), Interpolation::Linear, &ends, 1.5));
        assert!(turned.angle_between(Quat::from_rotation_y(0.5)) < 1e-3);
    }

    #[test]
    fn a_spline_reproduces_a_cubic() {
        let keys = [1.0, 3.0].map(|time: f32| [3.0 * time * time, time.powi(3), 3.0 * time * time]).concat();
        assert!((sample(Target::Weights(0), Interpolation::CubicSpline, &keys, 1.5)[0] - 1.5f32.powi(3)).abs() < 1e-5);
    }
}
