//! Draws a list of objects, each with a pipeline that holds only what its material and geometry use.

use std::collections::HashMap;

use super::{Addition, Draw, DrawList, variant::Variant};
use crate::{
    gpu::RenderPass,
    render::{lights::LightBatch, view::Frame},
};

/// What an additive draw reads and writes at each pixel: depth and RT3, and RT3.
const ADDITION_BYTES: (u64, u64) = (12, 8);

#[derive(Clone, Copy)]
pub enum MeshPass<'a> {
    Depth,
    /// The caller binds its own view and instances.
    Shadow {
        is_two_sided: bool,
        casters: &'a DrawList,
    },
    /// A backing lies a little behind the surfaces, so that lines on them show.
    Identify {
        is_backing: bool,
    },
    /// The view of one of the mesh's or the material's inputs.
    Input,
    /// The triangles' edges, over their depth.
    Wireframe,
    Motion,
    /// Finds the depth of the next layer of blended surfaces.
    Peel,
    /// Lights the surfaces at that depth, or with `is_last` all that are nearer.
    Peeled {
        batch: &'a LightBatch,
        is_last: bool,
    },
    GBuffer,
    Opaque {
        batch: &'a LightBatch,
    },
    /// After the lighting of the rest.
    Late {
        batch: &'a LightBatch,
        is_opaque: bool,
    },
}

impl<'a> MeshPass<'a> {
    /// For a pass that lights: its lights, and whether the screen's terms are of its own surfaces.
    pub(super) fn lighting(self) -> Option<(&'a LightBatch, bool)> {
        match self {
            Self::Opaque { batch } => Some((batch, true)),
            Self::Peeled { batch, .. } => Some((batch, false)),
            Self::Late { batch, is_opaque } => Some((batch, is_opaque)),
            _ => None,
        }
    }
}

pub fn draw_meshes(pass: &mut RenderPass, frame: &Frame, draws: &[Draw], purpose: MeshPass) {
    if !matches!(purpose, MeshPass::Shadow { .. }) {
        pass.bind(&[&frame.group]);
        pass.raw.set_vertex_buffer(0, frame.instances.slice(..));
    }
    if let Some((batch, is_on_screen)) = purpose.lighting() {
        pass.raw.set_bind_group(
            2,
            if matches!(purpose, MeshPass::Opaque { .. }) { &batch.for_opaque } else { &batch.for_late },
            &[],
        );
        pass.raw.set_bind_group(3, if is_on_screen { &batch.surroundings } else { &batch.late_surroundings }, &[]);
    }
    let stage = frame.stage;
    let list = if let MeshPass::Shadow { casters, .. } = purpose { casters } else { &frame.draws };
    let materials = stage.materials.groups(frame.gpu, frame.settings.anisotropy);
    let mut pipelines = HashMap::new();
    for draw in draws {
        let geometry = &stage.geometries[draw.kind.geometry];
        let variant = Variant::new(frame, draw, purpose);
        let pipeline =
            pipelines.entry(variant).or_insert_with(|| pass.pipeline(variant.program(frame, pass.name(), purpose)));
        pass.raw.set_bind_group(
            1,
            frame.screens.get(&draw.kind.material).unwrap_or(&materials[draw.kind.material]),
            &[],
        );
        variant.state.stencil.inspect(|stencil| pass.raw.set_stencil_reference(stencil.reference.into()));
        pass.scissor(draw.addition.map(|addition| addition.scissor));
        if let Some(Addition { scissor: [first, last], .. }) = draw.addition {
            let pixels = (last + 1 - first).as_u64vec2().element_product();
            pass.count_traffic(pixels * ADDITION_BYTES.0, pixels * ADDITION_BYTES.1);
        }
        geometry.draw(
            pass,
            pipeline,
            variant.streams,
            stage.deformer.vertices(draw.kind.rig, draw.kind.geometry),
            draw.coarse_indices(frame.gpu, stage).as_ref(),
            draw.instances.clone(),
        );
        pass.describe_draw(list.objects(draw), draw.addition.map(|addition| addition.light));
    }
}
