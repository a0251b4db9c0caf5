//! What the lit passes of a frame need to find their lights.

use anyhow::Result;

use super::{batches::batch_ranges, grid::Grid};
use crate::{
    gpu::{BindGroup, Recorder, Shader, Texture},
    render::{
        draws::list::DrawList,
        lighting_inputs::{Lighting, LightingInputs},
        paths::LightSearch,
        shaders::shader,
        view::Frame,
    },
};

const LIGHT_LISTS: Shader = shader("lib/light_lists");
/// So few lights cost less to evaluate than to cull.
const NOT_WORTH_CULLING: u32 = 2;

/// The lights that one round of the lit passes adds. Nearly every frame has just one batch.
pub struct LightBatch {
    /// The first also adds all that is not a light: emission, the environment and the sky.
    pub index: usize,
    /// For the opaque queue.
    pub opaque: Lighting,
    /// For the queues after it.
    pub fallback: Lighting,
}

impl LightBatch {
    pub fn is_first(&self) -> bool {
        self.index == 0
    }

    /// With the lights that [`per_object`](super::per_object) chose.
    pub fn per_object(lights: BindGroup, inputs: LightingInputs) -> Self {
        let lighting = Lighting { lights, inputs };
        Self { index: 0, opaque: lighting.clone(), fallback: lighting }
    }
}

/// `depth` holds the opaque queue, if the frame has its depth before lighting.
pub fn cull(
    recorder: &mut Recorder,
    frame: &Frame,
    list: &DrawList,
    depth: &Texture,
    mut inputs: LightingInputs,
) -> Result<Vec<LightBatch>> {
    let search = frame.path().lights;
    inputs.switches.cull_lights = search == LightSearch::Grid && frame.stage.light_count() > NOT_WORTH_CULLING;
    let grids = if inputs.switches.cull_lights {
        fill_grids(recorder, frame, list, depth)?
    } else {
        Grids::both(Grid::unused(recorder, frame))
    };

    let mut batches = Vec::new();
    for (index, lights) in batch_ranges(&frame.stage.lights.table, search != LightSearch::All).into_iter().enumerate() {
        let batch = recorder.uniform(&[lights.start, lights.end]);
        let lighting = |Grid { layout, tile_ranges, cells }: &Grid| Lighting {
            lights: frame.gpu.bind(
                LIGHT_LISTS,
                &[("batch", &batch), ("grid", layout), ("tile_ranges", tile_ranges), ("cells", cells)],
            ),
            inputs: inputs.clone(),
        };
        batches.push(LightBatch { index, opaque: lighting(&grids.opaque), fallback: lighting(&grids.fallback) });
    }
    Ok(batches)
}

struct Grids {
    opaque: Grid,
    fallback: Grid,
}

impl Grids {
    fn both(grid: Grid) -> Self {
        Self { opaque: grid.clone(), fallback: grid }
    }
}

fn fill_grids(recorder: &mut Recorder, frame: &Frame, list: &DrawList, depth: &Texture) -> Result<Grids> {
    let queues = list.queues();
    if !frame.has_depth_before_lighting() {
        return Ok(Grids::both(Grid::for_volume(recorder, frame, list, &queues)?));
    }
    let opaque = Grid::for_surfaces(recorder, frame, depth)?;
    let [_, later_queues @ ..] = queues;
    if later_queues.iter().all(|draws| draws.is_empty()) {
        return Ok(Grids::both(opaque));
    }
    Ok(Grids { opaque, fallback: Grid::for_volume(recorder, frame, list, &later_queues)? })
}
