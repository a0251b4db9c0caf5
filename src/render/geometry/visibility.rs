//! Which objects a view draws, and in which queue.

use super::occlusion::Occlusion;
use crate::{
    render::{Stage, projection::Projection},
    scene::{
        Scene,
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
            _ if is_never_opaque(material) => Self::Late,
            // A view of the G-buffer shows the base layer of what it cannot hold whole.
            _ if settings.view.shows_gbuffer() => Self::Opaque,
            _ if material.reads_backdrop() => Self::Late,
            _ if settings.path == RenderPath::Deferred && material.layers().next().is_some() => Self::Layered,
            _ => Self::Opaque,
        }
    }
}

fn is_never_opaque(material: &Material) -> bool {
    material.alpha == Alpha::Blend || !material.state.is_plain()
}

/// The late queues may see through the opaque frame, and points, lines and outlines outgrow their bounds.
pub fn can_be_hidden(scene: &Scene, index: usize) -> bool {
    let object = &scene.objects[index];
    let material = &scene.materials[object.material];
    let may_be_late = is_never_opaque(material) || material.reads_backdrop();
    !may_be_late && material.extrusion_pixels == 0.0 && scene.geometries[object.geometry].triangle_count() > 0
}

pub fn all_objects(stage: &Stage) -> Vec<usize> {
    let all_bounds = stage.pose.object_bounds();
    (0..all_bounds.len()).filter(|&object| !all_bounds[object].is_empty()).collect()
}

/// Those in the frustum that others do not hide.
pub fn visible_objects(stage: &Stage, projection: &Projection) -> Vec<usize> {
    let occlusion = Occlusion::of_view(stage, projection);
    let mut visible = stage.objects_where(|group| {
        projection.sees(&group.bounds)
            && !(group.can_be_hidden && occlusion.as_ref().is_some_and(|it| it.hides(&group.bounds)))
    });
    // Objects that tie are drawn in the scene's order, culled or not.
    visible.sort_unstable();
    visible
}
