//! Cuts the visible range of distances into cascades.
//!
//! Every figure is rounded to a step, so a map's texels stay where they are as the camera moves, and
//! the map stays valid until the camera has moved by a whole step.

use glam::Vec3;

use crate::{
    render::{Stage, geometry::Group, projection::Projection},
    scene::bounds::Bounds,
};

const MOST: usize = 4;
/// The shader's stretch of blending, which the next cascade must cover too.
const BLEND: f32 = 0.15;

pub struct Cascades {
    /// Where each ends, along the view.
    ends: Vec<f32>,
    /// Around each one's part of what is visible.
    pub spheres: Vec<(Vec3, f32)>,
    /// Around the whole scene, moving objects and all.
    pub scene: (Vec3, f32),
}

/// The next of four steps an octave.
pub fn rounded_up(length: f32) -> f32 {
    ((length.max(1e-20).log2() * 4.0).ceil() / 4.0).exp2()
}

impl Cascades {
    pub fn fitted(stage: &Stage, projection: &Projection) -> Self {
        let (mut seen, mut near, mut far, mut first_end) = (Bounds::EMPTY, f32::MAX, 0f32, f32::MAX);
        // With the hidden objects, so that the cascades do not jump when one comes into sight.
        let mut take_in = |group: &Group| {
            let (bounds, range) = (group.bounds, projection.distance_range(&group.bounds));
            let may_matter = range.x < first_end || range.y > far || seen.union(bounds) != seen;
            let enters = may_matter && projection.sees(&bounds);
            if enters && group.object().is_some_and(|object| !stage.is_sky(object)) {
                (seen, near, far, first_end) =
                    (seen.union(bounds), near.min(range.x), far.max(range.y), first_end.min(range.y));
            }
            enters
        };
        stage.still_objects.search(&mut take_in);
        stage.moving_objects.search(&mut take_in);
        let moved = stage
            .pose
            .moving
            .objects
            .iter()
            .filter(|&&object| !stage.is_sky(object))
            .map(|&object| stage.pose.object_bounds()[object])
            .fold(stage.bounds, Bounds::union);
        let reach =
            moved.corners().into_iter().map(|corner| corner.distance(stage.bounds.centre())).fold(0.0, f32::max);
        let scene = (
            stage.bounds.centre(),
            stage.bounds.radius() * (reach / stage.bounds.radius() - 1e-3).log2().ceil().max(0.0).exp2(),
        );
        if seen.is_empty() {
            return Self { ends: Vec::new(), spheres: Vec::new(), scene };
        }

        // Far enough apart that the nearest object gets a cascade of about its own size.
        let far = rounded_up(far);
        let ratio = (far / first_end).powf(1.0 / MOST as f32).ceil().clamp(3.0, 8.0);
        let is_worth_it = |end: &f32| *end > 1.5 * near.max(first_end / ratio / 2.0) && !projection.orthographic;
        let mut ends: Vec<_> = (1..MOST as i32).map(|step| far / ratio.powi(step)).take_while(is_worth_it).collect();
        ends.reverse();
        ends.push(far);
        let starts = [0.0].into_iter().chain(ends.iter().map(|end| end * (1.0 - BLEND)));
        let sphere = |(start, &end): (f32, &f32)| {
            let (spread, width) = (projection.half_extent.length_squared(), projection.half_extent.length());
            let (middle, corner) = if projection.orthographic {
                (end / 2.0, width)
            } else {
                (((start + end) / 2.0 * (1.0 + spread)).min(end), end * width)
            };
            let (centre, radius) = (projection.eye + projection.forward * middle, (end - middle).hypot(corner));
            if seen.radius() < radius { (seen.centre(), seen.radius()) } else { (centre, radius) }
        };
        Self { spheres: starts.zip(&ends).map(sphere).collect(), ends, scene }
    }

    /// All but the last, which has no end.
    pub fn inner_ends(&self) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|index| if index + 1 < self.ends.len() { self.ends[index] } else { 1e30 }))
    }
}
