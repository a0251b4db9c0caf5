//! Which objects a view draws, and in which queue.

use rayon::prelude::*;

use super::{WORTH_A_THREAD, occlusion::Occlusion};
use crate::{
    render::{Stage, projection::Projection},
    scene::{
        material::{Alpha, Material},
        settings::{AntiAliasing, RenderPath, Settings, Transparency},
    },
};

/// See the lists of [`DrawList`](super::DrawList).
#[derive(Clone, Copy)]
pub enum Queue {
    Opaque,
    Layered,
    Late,
    Peeled,
}

impl Queue {
    pub fn of(material: &Material, settings: &Settings) -> Self {
        let peels = settings.transparency == Transparency::Peeled && settings.aa != AntiAliasing::Msaa;
        match material.alpha {
            Alpha::Blend if peels && material.state.is_plain() => Self::Peeled,
            Alpha::Blend => Self::Late,
            _ if !material.state.is_plain() => Self::Late,
            // A view of the G-buffer shows the base layer of what it cannot hold whole.
            _ if settings.view.shows_gbuffer() => Self::Opaque,
            _ if material.reads_backdrop() => Self::Late,
            _ if settings.path == RenderPath::Deferred && material.layers().next().is_some() => Self::Layered,
            _ => Self::Opaque,
        }
    }
}

/// The objects in view that others hide, and the rest. Unless it `culls`, all are in view and none is hidden.
pub fn hidden_and_shown(
    stage: &Stage,
    projection: &Projection,
    queue_of: &[Queue],
    culls: bool,
) -> (Vec<usize>, Vec<usize>) {
    let all_bounds = stage.pose.object_bounds();
    let is_in_view = |&index: &usize| !all_bounds[index].is_empty() && (!culls || projection.sees(&all_bounds[index]));
    let in_view: Vec<_> =
        (0..all_bounds.len()).into_par_iter().with_min_len(WORTH_A_THREAD).filter(is_in_view).collect();
    let occlusion = culls.then(|| Occlusion::of_objects(stage, projection, &in_view)).flatten();
    let is_hidden = |&index: &usize| {
        let object = &stage.scene.objects[index];
        // Later queues may see through the opaque frame, and points, lines and outlines outgrow their bounds.
        matches!(queue_of[object.material], Queue::Opaque | Queue::Layered)
            && stage.scene.geometries[object.geometry].triangle_count() > 0
            && stage.scene.materials[object.material].extrusion_pixels == 0.0
            && occlusion.as_ref().is_some_and(|it| it.hides(&all_bounds[index]))
    };
    in_view.into_par_iter().with_min_len(WORTH_A_THREAD).partition(is_hidden)
}
