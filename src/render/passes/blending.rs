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
use wgpu::BufferUsages;

use crate::{
    gpu::{Attachments, DepthUse, Recorder, Rectangle, Scratch, Texture, switches},
    render::{
        draws::{
            list::{Draw, without_added_lights},
            mesh_pass::{BlendRule, DepthRule, MeshPass, Output},
            objects::Objects,
            transparent_steps::Extent,
        },
        lighting_inputs::{FragmentLists, Lighting},
        projection::{DistanceRange, Projection},
        shaders::{
            shader,
            shared::{LIST_ALPHA_BITS, LISTED_FRAGMENTS},
            switches::MeshShader,
        },
        view::Frame,
    },
};

const LIST_FRAGMENTS: MeshShader<ListSwitches> =
    MeshShader { file: shader("list_fragments"), fragment: "list_fragment", varyings: None };
/// A larger part of the screen than these hold is drawn in bands, one after another.
const LISTS: Scratch = Scratch { label: "the blended fragments", most_bytes: 96 << 20 };
/// Its keys, and two sums over the fragments behind them.
const LIST_BYTES: u64 = 4 * (LISTED_FRAGMENTS as u64 + 2);

switches! {
    struct ListSwitches {
        /// Only what is behind a layer of glass is listed.
        behind_glass: bool,
        behind_nearest_glass: bool,
    }
}

/// What the objects are blended into.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub radiance: &'a Texture,
    /// To test against, and the same with one sample a pixel, to read.
    pub depth: &'a Texture,
    pub resolved_depth: &'a Texture,
    /// Nothing is drawn in front of it.
    pub glass: Option<GlassLayer<'a>>,
}

#[derive(Clone, Copy)]
pub struct GlassLayer<'a> {
    pub depth: &'a Texture,
    pub is_nearest: bool,
}

/// See lib/fragment_lists.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ListLayout {
    first_pixel: UVec2,
    width: u32,
    samples: u32,
    farthest: u32,
    shift: u32,
}

/// `extent` holds all of `draws`.
pub fn draw(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    lighting: &Lighting,
    draws: &[Draw],
    extent: Extent,
    into: Destination,
) -> Result<()> {
    let Rectangle { first, last } = extent.rectangle;
    let (size, samples) = (extent.rectangle.size(), into.radiance.samples());
    let row_bytes = u64::from(size.x * samples) * LIST_BYTES;
    let most_bytes = LISTS.most_bytes.min(frame.gpu.largest_buffer(BufferUsages::STORAGE));
    let band_rows = ((most_bytes / row_bytes) as u32).clamp(1, size.y);
    let lists = recorder.scratch(LISTS, u64::from(band_rows) * row_bytes)?;
    let layout = ListLayout { width: size.x, samples, ..depth_steps(&frame.projection, extent.distances) };

    let surfaces = without_added_lights(draws);
    let listing = MeshPass {
        blend: BlendRule::Listing,
        depth: Some(DepthRule::UNHIDDEN),
        ..MeshPass::new(LIST_FRAGMENTS, Output::Surface)
    };
    let switches = ListSwitches {
        behind_glass: into.glass.is_some(),
        behind_nearest_glass: into.glass.is_some_and(|glass| glass.is_nearest),
    };
    let attachments = Attachments { colors: &[into.radiance], clear: false, depth: Some((into.depth, DepthUse::Read)) };

    for top in (first.y..=last.y).step_by(band_rows as usize) {
        let band = Rectangle { first: first.with_y(top), last: last.with_y(last.y.min(top + band_rows - 1)) };
        let bytes = u64::from(band.size().y) * row_bytes;
        let layout = recorder.uniform(&ListLayout { first_pixel: band.first, ..layout });
        let inputs = frame.gpu.bind(
            LIST_FRAGMENTS.file,
            &[
                ("shared_layout", &layout),
                ("shared_lists", &lists),
                ("behind", into.resolved_depth),
                ("in_front", into.glass.map_or(into.resolved_depth, |glass| glass.depth)),
            ],
        );
        recorder.clear(&lists, bytes);
        let mut pass = recorder.render_pass("fragment-lists", attachments);
        pass.confine(band);
        pass.count_traffic(0, bytes);
        pass.bind(&[&inputs]);
        objects.draw_with(&mut pass, frame, &surfaces, listing, |_| switches);
        drop(pass);

        let inputs = lighting.inputs.with_lists(FragmentLists { layout, lists: lists.clone() });
        let listed = Lighting { lights: lighting.lights.clone(), inputs };
        let mut pass = recorder.render_pass("fallback", attachments);
        pass.confine(band);
        pass.count_traffic(bytes, 0);
        objects.draw(&mut pass, frame, draws, MeshPass { blend: BlendRule::Listed, ..MeshPass::lit(frame, &listed) });
    }
    Ok(())
}

/// A layout whose keys span just these distances. A float's bits rise with it, so a range of them is a range of depths.
fn depth_steps(projection: &Projection, distances: DistanceRange) -> ListLayout {
    // Lines and decals are pulled a little out of their bounds.
    let nearest = projection.depth_at(0.8 * distances.near);
    let farthest = projection.depth_at(1.01 * distances.far).max(nearest * 1e-7).min(nearest);
    let span_bits = u32::BITS - (nearest.to_bits() - farthest.to_bits()).leading_zeros();
    let shift = span_bits.saturating_sub(u32::BITS - LIST_ALPHA_BITS);
    ListLayout { farthest: farthest.to_bits(), shift, ..Zeroable::zeroed() }
}

#[test]
fn the_lists_match_the_shader() {
    use crate::render::lighting_inputs::LIGHTING_INPUTS;
    crate::gpu::assert_layout!(
        LIGHTING_INPUTS,
        "ListLayout",
        ListLayout { first_pixel, width, samples, farthest, shift }
    );
    let (_, list_bytes) = crate::gpu::struct_layout(LIGHTING_INPUTS, "FragmentList");
    assert_eq!(list_bytes as u64, LIST_BYTES);
}
