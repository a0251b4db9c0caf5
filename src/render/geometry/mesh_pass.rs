//! Draws a list of objects, each with a pipeline that holds only what its material and geometry use.

use std::collections::HashMap;

use super::{Addition, Draw, DrawList, variant::Variant};
use crate::{
    gpu::RenderPass,
    render::{lights::LightBatch, view::Frame},
};

/// What an additive draw reads and writes at each pixel: depth and RT3, and RT3.
const ADDITION_BYTES: (u64, u64) = (12, 8);

/// A layer of glass.
#[derive(Clone, Copy, PartialEq)]
pub enum Glass {
    Nearest,
    Deeper,
}

#[derive(Clone, Copy)]
pub enum MeshPass<'a> {
    Depth,
    /// The caller binds its own view and instances.
    Shadow {
        culls_back_faces: bool,
        /// A map of the sky, which is read with no filter.
        is_sky: bool,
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
    /// Finds the depth of the next layer of surfaces, from the back or from the front.
    Peel {
        from_back: bool,
    },
    /// Puts blended fragments into their pixels' lists.
    List {
        behind: Option<Glass>,
    },
    /// Lights them, each dimmed by those in front of it. The group is the late surroundings with the lists.
    Listed {
        batch: &'a LightBatch,
        surroundings: &'a wgpu::BindGroup,
    },
    /// Which surfaces show a colour of their own. The opaque ones are already in the depth buffer.
    UnlitShare {
        is_opaque: bool,
    },
    /// Lights the surfaces at that depth, or with `is_last` all that are nearer.
    Peeled {
        batch: &'a LightBatch,
        is_last: bool,
    },
    /// Draws it as solid, even if it is blended: all that is behind it is in its backdrop.
    NearestGlass {
        batch: &'a LightBatch,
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
            Self::Peeled { batch, .. } | Self::Listed { batch, .. } | Self::NearestGlass { batch } => {
                Some((batch, false))
            }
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
        let surroundings = match purpose {
            MeshPass::Listed { surroundings, .. } => surroundings,
            _ if is_on_screen => &batch.surroundings,
            _ => &batch.late_surroundings,
        };
        pass.raw.set_bind_group(3, surroundings, &[]);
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
