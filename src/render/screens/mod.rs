//! Mirrors and monitors. Each is a view of its own, drawn before the view that shows it.
//!
//! 1. [`plan`] chooses the sub-views, largest on the screen first, within a budget for all of them.
//! 2. The shadow maps are drawn once, for the view and all of its sub-views.
//! 3. [`draw`] draws the sub-views, the innermost first.

mod plan;

use std::collections::HashMap;

use anyhow::Result;

use super::{ViewTarget, frame, surroundings::Surroundings, target::RADIANCE_FORMAT, view::Frame};
use crate::{
    gpu::Recorder,
    scene::settings::{AntiAliasing, Settings, ViewMode},
};
pub use plan::{SubView, plan};

/// Returns group 1 for each material that shows a sub-view in the frame itself.
pub fn draw(
    recorder: &mut Recorder,
    outer: &Frame,
    sub_views: &[SubView],
    surroundings: &Surroundings,
) -> Result<HashMap<usize, wgpu::BindGroup>> {
    let (gpu, stage) = (outer.gpu, outer.stage);
    let mut spare = std::mem::take(&mut outer.target.kept.borrow_mut().screens);
    let (mut outer_groups, mut groups) = (HashMap::new(), vec![HashMap::new(); sub_views.len()]);
    for (index, view) in sub_views.iter().enumerate().rev() {
        let settings = Settings {
            mirror_depth: view.mirror_depth,
            path: view.path,
            view: ViewMode::Final,
            aa: AntiAliasing::None,
            shadow_mask: false,
            // The sky's shadow maps are shared too.
            ao: outer.settings.ao && !outer.samples_sky(),
            ..outer.settings.clone()
        };
        let size = view.projection.size;
        let target = match spare.iter().position(|it| it.size() == size) {
            Some(place) => spare.remove(place),
            None => ViewTarget::new(gpu, size)?,
        };
        let mut inner = Frame::begin(gpu, stage, view.camera, &settings, &target, 0)?;
        inner.screens = std::mem::take(&mut groups[index]);
        let picture = inner.texture("screen", size, RADIANCE_FORMAT);
        if let Some(lit) = frame::light(recorder, &inner, surroundings.for_sub_view(inner.settings.path))? {
            recorder.copy("screen", &lit.radiance, &picture);
        }
        target.pool.sweep();
        outer.target.kept.borrow_mut().screens.push(target);

        let shown_in = view.parent.map_or(&mut outer_groups, |parent| &mut groups[parent]);
        for &material in &view.materials {
            let posed = (material, &stage.pose.values.materials[material]);
            let group = stage.materials.group_showing(gpu, posed, settings.anisotropy, &picture, view.placement);
            shown_in.insert(material, group);
        }
    }
    Ok(outer_groups)
}
