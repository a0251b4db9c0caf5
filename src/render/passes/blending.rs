//! Blending that is in order at each pixel, whatever order the objects are drawn in.
//!
//! 1. A first draw lists the depth and alpha of each sample's nearest eight fragments, and darkens the frame behind.
//! 2. A second lights each fragment, and adds it as dimmed by the listed ones in front. Those past the eighth share
//!    what is left by their alphas.
//!
//! The lists hold no colours, so they are small, and they serve every path, light batch and additive draw alike.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use crate::{
    gpu::{Attachments, DepthUse, Recorder, Texture},
    render::{
        geometry::{Draw, Extent, Glass, MeshPass, draw_meshes},
        lights::LightBatch,
        surroundings::{FragmentLists, Surroundings},
        view::Frame,
    },
};

const LIST_BYTES: u64 = 40;
/// A larger part of the screen is drawn in bands, one after another.
const MOST_BYTES: u64 = 96 << 20;
const DEPTH_BITS: u32 = 22;

/// What the objects are blended into.
pub struct Destination<'a> {
    pub radiance: &'a Texture,
    /// To test against, and the same with one sample a pixel, to read.
    pub depth: &'a Texture,
    pub resolved_depth: &'a Texture,
    /// The depth of a layer of glass, in front of which nothing is drawn.
    pub glass: Option<(Glass, &'a Texture)>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ListLayout {
    first_pixel: UVec2,
    width: u32,
    samples: u32,
    farthest: u32,
    shift: u32,
}

pub fn draw(
    recorder: &mut Recorder,
    frame: &Frame,
    batch: &LightBatch,
    (draws, extent): (&[Draw], &Extent),
    into: Destination,
) -> Result<()> {
    let (gpu, [first, last]) = (frame.gpu, extent.rectangle);
    let (size, samples) = (last + 1 - first, into.radiance.samples());
    let row_bytes = u64::from(size.x * samples) * LIST_BYTES;
    let most_bytes = MOST_BYTES.min(gpu.largest_buffer(wgpu::BufferUsages::STORAGE));
    let rows = ((most_bytes / row_bytes) as u32).clamp(1, size.y);
    let lists =
        frame.target.kept.borrow_mut().fragment_lists.reserve_up_to(gpu, u64::from(rows) * row_bytes, most_bytes)?;
    let (farthest, shift) = depth_steps(frame, extent);
    let surfaces = without_additions(draws);
    let attachments = Attachments { colors: &[into.radiance], clear: false, depth: Some((into.depth, DepthUse::Read)) };

    for top in (first.y..=last.y).step_by(rows as usize) {
        let band = [first.with_y(top), last.with_y(last.y.min(top + rows - 1))];
        let bytes = u64::from(band[1].y + 1 - top) * row_bytes;
        let layout = gpu.uniform(&ListLayout { first_pixel: band[0], width: size.x, samples, farthest, shift });
        let inputs = gpu.bind(
            "list_fragments",
            &[
                ("shared_layout", &layout),
                ("shared_lists", &lists),
                ("behind", into.resolved_depth),
                ("in_front", into.glass.map_or(into.resolved_depth, |(_, depth)| depth)),
            ],
        );
        recorder.clear(&lists, bytes);
        let mut pass = recorder.render_pass("fragment-lists", attachments);
        pass.confine(band);
        pass.count_traffic(0, bytes);
        pass.raw.set_bind_group(2, &inputs, &[]);
        draw_meshes(&mut pass, frame, &surfaces, MeshPass::List { behind: into.glass.map(|(layer, _)| layer) });
        drop(pass);

        let lists = Some(FragmentLists { layout, lists: lists.clone() });
        let surroundings = &Surroundings { lists, ..batch.late_inputs.clone() }.bind(frame);
        let mut pass = recorder.render_pass("fallback", attachments);
        pass.confine(band);
        pass.count_traffic(bytes, 0);
        draw_meshes(&mut pass, frame, draws, MeshPass::Listed { batch, surroundings });
    }
    Ok(())
}

/// One draw of each object, for the passes that do not light.
pub fn without_additions(draws: &[Draw]) -> Vec<Draw> {
    draws.iter().filter(|draw| draw.addition.is_none()).cloned().collect()
}

/// The bits of the least depth that the objects may have, and how many low bits must go for the rest to fit a key.
fn depth_steps(frame: &Frame, extent: &Extent) -> (u32, u32) {
    // Lines and decals are pulled a little out of their bounds.
    let nearest = frame.projection.depth_at(0.8 * extent.distances.x);
    let farthest = frame.projection.depth_at(1.01 * extent.distances.y).max(nearest * 1e-7).min(nearest);
    let span = nearest.to_bits() - farthest.to_bits();
    (farthest.to_bits(), (u32::BITS - span.leading_zeros()).saturating_sub(DEPTH_BITS))
}

#[test]
fn the_lists_match_the_shader() {
    crate::gpu::assert_layout!(
        "lib/surroundings",
        "ListLayout",
        ListLayout { first_pixel, width, samples, farthest, shift }
    );
    assert_eq!(crate::gpu::Gpu::struct_layout("lib/surroundings", "FragmentList").1 as u64, LIST_BYTES);
}
