//! Lines to lay over a picture: a grid, the triangles' edges, and an outline round the selection.

use anyhow::Result;
use glam::Vec4;

use super::identify::{bare_frame, number};
use crate::{
    gpu::{Attachments, DepthUse, Gpu, Program, Recorder},
    render::{
        Stage, View,
        geometry::{MeshPass, draw_meshes},
        passes::screen_terms::bind_depth,
    },
};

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
    pub fn draw(&self, gpu: &Gpu, stage: &Stage, view: View) -> Result<()> {
        let (mut frame, mut recorder) = (bare_frame(gpu, stage, view)?, Recorder::untimed(gpu));
        let outlined = frame.add_objects(&self.outlined)?;
        let (picture, step) = (frame.target.picture(), Self::grid_step(stage));
        let origin = stage.scene.origin % f64::from(10.0 * step);
        let sizes = Vec4::new(step, 4.0 * stage.bounds.radius(), self.line_width, 0.0);
        let style = gpu.uniform(&[origin.with_y(stage.scene.origin.y).as_vec3().extend(0.0), sizes]);
        let overlay = |recorder: &mut Recorder, entry, numbers| {
            let inputs = gpu.bind("guides", &[("style", &style), ("numbers", numbers)]);
            let mut pass =
                recorder.render_pass("guides", Attachments { colors: &[picture], clear: false, depth: None });
            pass.bind(&[&frame.group, &bind_depth(&frame), &inputs]);
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            pass.full_screen(Program { blend, ..Program::full_screen("guides", entry, Vec::new()) });
        };

        frame.deform(&mut recorder);
        let queues = if self.grid || self.wireframe { &frame.draws.queues()[..] } else { &[] };
        number(&mut recorder, &frame, queues, DepthUse::ClearAndWrite, true);
        let depth = Some((&frame.canvas.depth, DepthUse::Read));
        let mut pass = recorder.render_pass("guides", Attachments { colors: &[picture], clear: true, depth });
        if self.wireframe && gpu.draws_wireframes() {
            queues.iter().for_each(|draws| draw_meshes(&mut pass, &frame, draws, MeshPass::Wireframe));
        }
        drop(pass);
        if self.grid {
            overlay(&mut recorder, "grid", &stage.blank.flat);
        }
        if !outlined.is_empty() {
            let numbers = number(&mut recorder, &frame, &[&outlined], DepthUse::ClearAndWrite, false);
            overlay(&mut recorder, "outline", &numbers);
        }
        recorder.submit();
        Ok(())
    }
}
