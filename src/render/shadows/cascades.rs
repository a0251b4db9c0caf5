//! Cuts the visible range of distances into cascades.
//!
//! Every figure is rounded to a step, so a map's texels stay where they are as the camera moves, and
//! the map stays valid until the camera has moved by a whole step.

use glam::Vec3;

use crate::{
    render::{projection::Projection, shaders::shared::CASCADE_BLEND, stage::Stage},
    scene::bounds::Bounds,
};

const MOST_CASCADES: usize = 4;

/// In the world.
#[derive(Clone, Copy, Default)]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

#[derive(Default)]
pub struct Cascades {
    /// Where each ends, along the view.
    ends: Vec<f32>,
    /// Around each one's part of what is visible.
    pub spheres: Vec<Sphere>,
    /// Around the whole scene, moving objects and all.
    pub scene: Sphere,
}

/// The next of four steps an octave.
pub fn rounded_up(length: f32) -> f32 {
    ((length.max(1e-20).log2() * 4.0).ceil() / 4.0).exp2()
}

impl Cascades {
    pub fn fitted(stage: &Stage, projection: &Projection) -> Self {
        let mut cascades = Self { scene: scene_sphere(stage), ..Self::default() };
        let seen = InFrustum::measure(stage, projection);
        if seen.bounds.is_empty() {
            return cascades;
        }
        cascades.ends = seen.cascade_ends(projection);
        let mut start = 0.0;
        for &end in &cascades.ends {
            let slice = sphere_around_slice(projection, start, end);
            let all = Sphere { centre: seen.bounds.centre(), radius: seen.bounds.radius() };
            cascades.spheres.push(if all.radius < slice.radius { all } else { slice });
            // The next must also cover the stretch over which the shader blends the two.
            start = end * (1.0 - CASCADE_BLEND);
        }
        cascades
    }

    /// All but the last, which has no end.
    pub fn inner_ends(&self) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|index| if index + 1 < self.ends.len() { self.ends[index] } else { 1e30 }))
    }
}

/// The objects in the frustum. Hidden ones count too, so that the cascades do not jump when one comes into sight.
struct InFrustum {
    bounds: Bounds,
    /// Along the view.
    near: f32,
    far: f32,
    /// Where the object that ends first does so.
    first_end: f32,
}

impl InFrustum {
    fn measure(stage: &Stage, projection: &Projection) -> Self {
        let mut seen = Self { bounds: Bounds::EMPTY, near: f32::MAX, far: 0.0, first_end: f32::MAX };
        stage.trees.search(|node| {
            let range = projection.distance_range(&node.bounds);
            let may_matter =
                range.near < seen.first_end || range.far > seen.far || seen.bounds.union(node.bounds) != seen.bounds;
            let enters = may_matter && projection.sees(&node.bounds);
            if enters && node.object().is_some_and(|object| !stage.is_sky(object)) {
                seen.bounds = seen.bounds.union(node.bounds);
                seen.near = seen.near.min(range.near);
                seen.far = seen.far.max(range.far);
                seen.first_end = seen.first_end.min(range.far);
            }
            enters
        });
        seen
    }

    /// In a geometric series, far enough apart that the nearest object gets a cascade of about its own size.
    fn cascade_ends(&self, projection: &Projection) -> Vec<f32> {
        let far = rounded_up(self.far);
        let ratio = (far / self.first_end).powf(1.0 / MOST_CASCADES as f32).ceil().clamp(3.0, 8.0);
        let nearest_worth_it = 1.5 * self.near.max(self.first_end / ratio / 2.0);
        let mut ends = vec![far];
        for step in 1..MOST_CASCADES as i32 {
            let end = far / ratio.powi(step);
            // An orthographic view has the same detail at every distance.
            if projection.orthographic || end <= nearest_worth_it {
                break;
            }
            ends.insert(0, end);
        }
        ends
    }
}

/// The smallest that holds the frustum between two distances.
fn sphere_around_slice(projection: &Projection, start: f32, end: f32) -> Sphere {
    let half_diagonal = projection.half_extent.length();
    let (middle, corner) = if projection.orthographic {
        (end / 2.0, half_diagonal)
    } else {
        (((start + end) / 2.0 * (1.0 + projection.half_extent.length_squared())).min(end), end * half_diagonal)
    };
    Sphere { centre: projection.eye + projection.forward * middle, radius: (end - middle).hypot(corner) }
}

/// That of the scene at rest, doubled until it holds the objects that have moved.
fn scene_sphere(stage: &Stage) -> Sphere {
    let (centre, radius) = (stage.bounds.centre(), stage.bounds.radius());
    let moving = stage.pose.moving.objects.iter().copied().filter(|&object| !stage.is_sky(object));
    let corners = stage.pose.bounds_of(moving).union(stage.bounds).corners();
    let reach = corners.into_iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max);
    // The tolerance keeps rounding from doubling it when nothing has moved.
    let doublings = (reach / radius - 1e-3).log2().ceil().max(0.0);
    Sphere { centre, radius: radius * doublings.exp2() }
}
