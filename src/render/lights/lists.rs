//! What the lit passes of a frame need to find their lights.

use std::ops::Range;

use anyhow::Result;

use super::grid::{Grid, Seen};
use crate::{
    gpu::{Recorder, Switches},
    render::{DrawList, passes::backdrop, surroundings::Surroundings, view::Frame},
    scene::settings::RenderPath,
};

/// So few lights cost less to evaluate than to cull.
const NOT_WORTH_CULLING: u32 = 2;

pub struct LightBatch {
    pub index: usize,
    /// Group 2 of the path's shaders.
    pub for_opaque: wgpu::BindGroup,
    pub for_late: wgpu::BindGroup,
    /// Group 3.
    pub surroundings: wgpu::BindGroup,
    pub late_surroundings: wgpu::BindGroup,
    /// What that is made from.
    pub late_inputs: Surroundings,
    pub switches: Switches,
    /// More, for surfaces that are in the depth buffer.
    pub on_screen: Switches,
}

impl LightBatch {
    pub fn is_first(&self) -> bool {
        self.index == 0
    }
}

pub fn cull(recorder: &mut Recorder, frame: &Frame, surroundings: &Surroundings) -> Result<Vec<LightBatch>> {
    let mut switches = [frame.switches(), surroundings.switches.clone()].concat();
    let late_inputs = Surroundings { screen_terms: backdrop::distances(frame), ..surroundings.clone() };
    let late_surroundings = late_inputs.bind(frame);
    let (on_screen, surroundings) = (surroundings.switches_on_screen(), surroundings.bind(frame));
    let grids = &mut frame.target.kept.borrow_mut().grids;
    if let Some(group) = &frame.object_lights {
        return Ok(vec![LightBatch {
            index: 0,
            for_opaque: group.clone(),
            for_late: group.clone(),
            surroundings,
            late_surroundings,
            late_inputs,
            switches,
            on_screen,
        }]);
    }

    let has_grid = matches!(frame.settings.path, RenderPath::Deferred | RenderPath::ForwardPlus)
        && frame.stage.lights.count() > NOT_WORTH_CULLING;
    switches.push(("CULL_LIGHTS", has_grid.into()));
    let DrawList { opaque, layered, late, peeled, .. } = &frame.draws;
    let grids = if !has_grid {
        [Grid::unused(frame.gpu)?, Grid::unused(frame.gpu)?]
    } else if frame.has_depth_before_lighting() {
        let surfaces = grids.cull(recorder, frame, Seen::DepthBuffer)?;
        let volume = if layered.is_empty() && late.is_empty() && peeled.is_empty() {
            surfaces.clone()
        } else {
            grids.cull(recorder, frame, Seen::Objects(&[layered, late, peeled]))?
        };
        [surfaces, volume]
    } else {
        let volume = grids.cull(recorder, frame, Seen::Objects(&[opaque, late, peeled]))?;
        [volume.clone(), volume]
    };

    let batch = |(index, lights): (usize, &Range<u32>)| {
        let uniform = frame.gpu.uniform(&[lights.start, lights.end]);
        let [for_opaque, for_late] = grids.each_ref().map(|Grid { uniform: grid, tile_ranges, cells }| {
            frame.gpu.bind(
                "lighting",
                &[("batch", &uniform), ("grid", grid), ("tile_ranges", tile_ranges), ("cells", cells)],
            )
        });
        LightBatch {
            index,
            for_opaque,
            for_late,
            surroundings: surroundings.clone(),
            late_surroundings: late_surroundings.clone(),
            late_inputs: late_inputs.clone(),
            switches: switches.clone(),
            on_screen: on_screen.clone(),
        }
    };
    Ok(frame.light_batches.iter().enumerate().map(batch).collect())
}
