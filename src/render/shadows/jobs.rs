//! Drawing into the tiles of an atlas.

use glam::UVec2;

use super::{
    casters::{Caster, Faces},
    map::Map,
};
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Rectangle, Texture},
    render::{
        blit::LOAD,
        draws::{
            list::{Draw, DrawList},
            mesh_pass::{CullRule, MeshPass, Output, PUSH_BACK_SLOPE_BIAS},
            objects::Objects,
        },
        shaders::{shader, switches::MeshShader},
        view::{Frame, uniform::ViewUniform},
    },
    scene::state::Cull,
};

const CASTER: MeshShader = MeshShader { file: shader("prepass"), fragment: "dithered_shadow", varyings: None };
const DEPTH_BYTES: u64 = 4;

/// Work on one tile: first a rectangle is reset, and then casters are drawn.
pub struct Job {
    map: Map,
    /// The tile's, in the atlas.
    corner: UVec2,
    /// Within the tile.
    reset: Option<Rectangle>,
    two_sided: Vec<Draw>,
    /// Those that cast with their front faces alone.
    one_sided: Vec<Draw>,
}

impl Job {
    /// Adds its casters' instances to `list`.
    pub fn new(
        frame: &Frame,
        list: &mut DrawList,
        map: Map,
        corner: UVec2,
        reset: Option<Rectangle>,
        casters: &[Caster],
    ) -> Self {
        let [two_sided, one_sided] = [Faces::Both, Faces::Front].map(|faces| {
            let objects: Vec<_> =
                casters.iter().filter(|caster| caster.faces == faces).map(|caster| caster.object).collect();
            list.add_unordered(frame.stage, &objects)
        });
        Self { map, corner, reset, two_sided, one_sided }
    }

    /// Draws its meshes with no more detail than the map's texels can show.
    pub fn coarsen(&mut self, frame: &Frame, list: &DrawList) {
        list.coarsen(frame.gpu, frame.stage, &mut self.two_sided, self.map.texel_size() / 2.0);
    }

    fn is_idle(&self) -> bool {
        self.reset.is_none() && self.two_sided.is_empty() && self.one_sided.is_empty()
    }
}

/// A job's rectangle is reset to what `source` holds there, or with none to the far plane.
pub fn run(
    recorder: &mut Recorder,
    frame: &Frame,
    casters: &Objects,
    jobs: &[Job],
    source: Option<&Texture>,
    atlas: &Texture,
) {
    if jobs.iter().all(Job::is_idle) {
        return;
    }
    // Users' shaders move vertices by the camera, so each map keeps the rest of the frame's view.
    let view = ViewUniform::new(frame.stage, &frame.projection, &frame.settings, 0);
    let views: Vec<_> =
        jobs.iter().map(|job| view.for_shadow_map(job.map.clip_from_world()).bind(recorder, frame.stage)).collect();
    let source_group = frame.gpu.bind(LOAD, &[("source", source.unwrap_or(&frame.stage.resident.placeholders.flat))]);

    let mut pass = recorder.render_pass("shadows", Attachments::depth_only(atlas, DepthUse::Write));
    pass.forget_traffic();
    for (job, view) in jobs.iter().zip(&views) {
        pass.set_viewport(job.corner, UVec2::splat(job.map.side));
        if let Some(reset) = job.reset {
            pass.scissor(Some(Rectangle { first: job.corner + reset.first, last: job.corner + reset.last }));
            pass.count_traffic(0, reset.pixel_count() * DEPTH_BYTES);
            pass.bind(&[&source_group]);
            pass.full_screen(Program::depth_fill(LOAD.variant(&()), source.map(|_| "copy_depth")));
        }
        pass.bind(&[view]);
        // A map of the sky is read with no filter, so its surfaces must give way to themselves.
        let slope_bias = job.map.is_sky.then_some(PUSH_BACK_SLOPE_BIAS);
        for (draws, cull) in [(&job.two_sided, Cull::None), (&job.one_sided, Cull::Back)] {
            let how = MeshPass { cull: CullRule::Always(cull), slope_bias, ..MeshPass::new(CASTER, Output::Shadow) };
            casters.draw(&mut pass, frame, draws, how);
        }
    }
}
