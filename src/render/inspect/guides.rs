//! Lines to lay over a picture: a grid, the triangles' edges, and an outline round the selection.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use wgpu::BlendState;

use super::identify::{IDENTIFY, OBJECT_IDS, begin_bare_frame, begin_id_pass};
use crate::{
    gpu::{Attachments, DepthUse, Gpu, Program, Recorder, Shader, Texture},
    render::{
        draws::{
            mesh_pass::{DepthRule, MeshPass, Output, PUSH_BACK_SLOPE_BIAS},
            objects::Objects,
            sorting::cull_and_sort,
        },
        passes::scene_targets::{DEPTH, bind_depth},
        shaders::{shader, switches::MeshShader},
        stage::Stage,
        target::View,
        view::Frame,
    },
};

const GUIDES: Shader = shader("guides");
const WIREFRAME: MeshShader = MeshShader { file: shader("wireframe"), fragment: "wire", varyings: None };

/// See guides.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Style {
    origin: Vec4,
    step: f32,
    reach: f32,
    line_width: f32,
    _padding: f32,
}

#[derive(Clone, Default, PartialEq)]
pub struct Guides {
    pub grid: bool,
    pub wireframe: bool,
    /// Objects. Their outline shows through whatever hides them.
    pub outlined: Vec<usize>,
    /// In pixels.
    pub line_width: f32,
}

impl Guides {
    pub fn is_empty(&self) -> bool {
        !self.grid && !self.wireframe && self.outlined.is_empty()
    }

    /// The side of the grid's small squares: a power of ten.
    pub fn grid_step(stage: &Stage) -> f32 {
        10f32.powf((stage.bounds.radius() / 2.0).log10().floor())
    }

    /// Leaves them in the target's picture, premultiplied and over nothing.
    pub fn draw(&self, gpu: &Gpu, stage: &Stage, View { camera, settings, target }: View) -> Result<()> {
        let picture = target.picture().clone();
        let mut recorder = Recorder::untimed(gpu);
        target.history.deform_once(&mut recorder, stage);
        let recorded = recorder.with_pool(&mut target.pool, |recorder| {
            let frame = begin_bare_frame(recorder, stage, camera, settings, picture.size())?;
            self.record(recorder, &frame, &picture)
        });
        target.end_frame(settings);
        recorder.submit();
        recorded
    }

    fn record(&self, recorder: &mut Recorder, frame: &Frame, picture: &Texture) -> Result<()> {
        let mut list = if self.grid || self.wireframe { cull_and_sort(frame) } else { Default::default() };
        let outlined = list.add_unordered(frame.stage, &self.outlined);
        let objects = Objects::upload(recorder, list, Default::default())?;
        let ids = recorder.texture(OBJECT_IDS, picture.size());
        let depth = recorder.texture(DEPTH, picture.size());

        // The surfaces' depth, a little behind them so that the lines on them show.
        let mut pass = begin_id_pass(recorder, &ids, &depth, DepthUse::ClearAndWrite);
        for draws in objects.list.queues() {
            objects.draw(
                &mut pass,
                frame,
                draws,
                MeshPass { slope_bias: Some(PUSH_BACK_SLOPE_BIAS), ..MeshPass::new(IDENTIFY, Output::Surface) },
            );
        }
        drop(pass);

        let mut pass = recorder.render_pass(
            "guides",
            Attachments { colors: &[picture], clear: true, depth: Some((&depth, DepthUse::Read)) },
        );
        if self.wireframe && frame.gpu.draws_wireframes() {
            let how = MeshPass {
                is_wireframe: true,
                depth: Some(DepthRule::UNHIDDEN),
                ..MeshPass::new(WIREFRAME, Output::Surface)
            };
            for draws in objects.list.queues() {
                objects.draw(&mut pass, frame, draws, how);
            }
        }
        drop(pass);

        let style = recorder.uniform(&self.style(frame.stage));
        let inputs = frame.gpu.bind(GUIDES, &[("style", &style), ("numbers", &ids)]);
        let overlay = |recorder: &mut Recorder, entry| {
            let mut pass =
                recorder.render_pass("guides", Attachments { colors: &[picture], clear: false, depth: None });
            pass.bind(&[&frame.group, &bind_depth(frame.gpu, &depth), &inputs]);
            let blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            pass.full_screen(Program { blend, ..Program::full_screen(GUIDES.variant(&()), entry) });
        };
        if self.grid {
            overlay(recorder, "grid");
        }
        if !outlined.is_empty() {
            let mut pass = begin_id_pass(recorder, &ids, &depth, DepthUse::ClearAndWrite);
            objects.draw(&mut pass, frame, &outlined, MeshPass::new(IDENTIFY, Output::Surface));
            drop(pass);
            overlay(recorder, "outline");
        }
        Ok(())
    }

    fn style(&self, stage: &Stage) -> Style {
        let step = Self::grid_step(stage);
        let origin = (stage.scene.origin % f64::from(10.0 * step)).with_y(stage.scene.origin.y);
        let reach = 4.0 * stage.bounds.radius();
        Style { origin: origin.as_vec3().extend(0.0), step, reach, line_width: self.line_width, _padding: 0.0 }
    }
}

#[test]
fn the_style_matches_the_shader() {
    crate::gpu::assert_layout!(GUIDES, "Style", Style { origin, step, reach, line_width });
}
