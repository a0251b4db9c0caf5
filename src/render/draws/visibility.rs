//! Which objects a view draws.

use super::occlusion::Occlusion;
use crate::render::{projection::Projection, stage::Stage};

pub fn all_objects(stage: &Stage) -> Vec<usize> {
    let all_bounds = stage.pose.object_bounds();
    (0..all_bounds.len()).filter(|&object| !all_bounds[object].is_empty()).collect()
}

/// Those in the frustum that others do not hide.
pub fn visible_objects(stage: &Stage, projection: &Projection) -> Vec<usize> {
    let occlusion = Occlusion::of_view(stage, projection);
    let mut visible = stage.trees.objects_where(|node| {
        let is_hidden =
            || node.can_be_hidden && occlusion.as_ref().is_some_and(|occlusion| occlusion.hides(&node.bounds));
        projection.sees(&node.bounds) && !is_hidden()
    });
    // Objects that tie are drawn in the scene's order, culled or not.
    visible.sort_unstable();
    visible
}
