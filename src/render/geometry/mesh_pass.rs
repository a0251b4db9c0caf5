//! Draws a list of objects, each with a pipeline that holds only what its material and geometry use.

use std::collections::HashMap;

use wgpu::{BlendState, CompareFunction, Face, FrontFace};

use super::{Addition, Draw, buffers::Streams};
use crate::{
    gpu::{Program, RenderPass, Switches},
    render::{Stage, lights::LightBatch, tally, view::Frame},
    scene::{geometry::Topology, material::Alpha, settings::RenderPath},
};

/// What an additive draw reads and writes at each pixel: depth and RT3, and RT3.
const ADDITION_BYTES: (u64, u64) = (12, 8);

/// Texels over which a shadow map's slope is allowed for. The filter reaches two.
const SLOPE_BIAS: u8 = 2;

#[derive(Clone, Copy)]
pub enum MeshPass<'a> {
    Depth,
    /// The caller binds its own view and instances.
    Shadow {
        is_two_sided: bool,
    },
    Identify,
    Motion,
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
    fn lighting(self) -> Option<(&'a LightBatch, bool)> {
        match self {
            Self::Opaque { batch } => Some((batch, true)),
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
    if let Some((batch, _)) = purpose.lighting() {
        pass.raw.set_bind_group(
            2,
            if matches!(purpose, MeshPass::Opaque { .. }) { &batch.for_opaque } else { &batch.for_late },
            &[],
        );
        pass.raw.set_bind_group(3, &batch.surroundings, &[]);
    }
    let stage = frame.stage;
    let materials = stage.materials.groups(frame.gpu, frame.settings.anisotropy);
    let mut pipelines = HashMap::new();
    for draw in draws {
        let geometry = &stage.geometries[draw.kind.geometry];
        let variant = Variant::new(stage, draw, purpose);
        let pipeline =
            pipelines.entry(variant).or_insert_with(|| pass.pipeline(variant.program(frame, pass.name(), purpose)));
        pass.raw.set_bind_group(1, &materials[draw.kind.material], &[]);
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
            draw.instances.clone(),
        );
    }
}

/// All that tells two pipelines of one pass apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    streams: Streams,
    /// `None` for depth with no holes, which needs nothing of the material.
    shading: Option<usize>,
    topology: Topology,
    blended: bool,
    double_sided: bool,
    mirrored: bool,
    receives_shadows: bool,
    deforms: bool,
    additive: bool,
}

impl Variant {
    fn new(stage: &Stage, draw: &Draw, purpose: MeshPass) -> Self {
        let (kind, material) = (draw.kind, &stage.scene.materials[draw.kind.material]);
        let is_solid = match purpose {
            MeshPass::Depth => material.alpha != Alpha::Mask,
            MeshPass::Shadow { .. } => !material.lets_light_through(),
            _ => false,
        };
        let is_shaded = !matches!(purpose, MeshPass::Depth | MeshPass::Shadow { .. });
        let uv_sets = material.textures.iter().flatten().map(|texture| texture.uv_set);
        let streams =
            stage.geometries[kind.geometry].streams(is_shaded && material.tangent_uv_set().is_some(), uv_sets);
        Self {
            streams: if is_solid { Streams::POSITION_ONLY } else { streams },
            shading: (!is_solid).then(|| stage.materials.shading(kind.material)),
            topology: stage.scene.geometries[kind.geometry].topology,
            blended: material.alpha == Alpha::Blend,
            double_sided: material.double_sided
                || matches!(purpose, MeshPass::Shadow { is_two_sided } if is_two_sided || kind.casts_two_sided),
            mirrored: kind.mirrored,
            receives_shadows: is_shaded && kind.receives_shadows,
            deforms: matches!(purpose, MeshPass::Motion) && kind.rig.is_some(),
            additive: draw.addition.is_some(),
        }
    }

    fn switches(self, frame: &Frame, purpose: MeshPass) -> Switches {
        let Some(shading) = self.shading else { return Vec::new() };
        let mut switches = [&self.streams.switches()[..], frame.stage.materials.switches(shading)].concat();
        let own = [
            ("BLENDED", self.blended),
            ("RECEIVES_SHADOWS", self.receives_shadows),
            ("DEFORMS", self.deforms),
            ("BASE_PASS", !self.additive),
        ];
        switches.extend(own.map(|(name, is_on)| (name, is_on.into())));
        switches.extend((!self.streams.has_normals()).then_some(("UNLIT", 1)));
        match purpose.lighting() {
            Some((batch, is_on_screen)) => {
                switches.extend(batch.switches.iter().chain(batch.on_screen.iter().filter(|_| is_on_screen)))
            }
            None => switches.retain(|&(name, _)| name != "LAYERED"),
        }
        // A masked material must get the same holes in the prepass as later.
        if matches!(purpose, MeshPass::GBuffer | MeshPass::Depth | MeshPass::Motion) {
            switches.extend(frame.switches());
        }
        switches
    }

    fn program(self, frame: &Frame, pass_name: &str, purpose: MeshPass) -> Program {
        let (shader, vertex, fragment) = match (purpose, frame.settings.path) {
            _ if self.shading.is_none() => ("prepass", "depth_vertex", None),
            (MeshPass::Depth, _) => ("prepass", "mesh_vertex", Some("cut_out")),
            (MeshPass::Shadow { .. }, _) => ("prepass", "mesh_vertex", Some("thin_out")),
            (MeshPass::Identify, _) => ("identify", "number_vertex", Some("identify")),
            (MeshPass::Motion, _) => ("motion", "motion_vertex", Some("motion")),
            (MeshPass::GBuffer, _) => ("gbuffer", "mesh_vertex", Some("fill_gbuffer")),
            (_, RenderPath::Forward) => ("forward", "forward_vertex", Some("forward_fragment")),
            (_, RenderPath::VertexLit) => ("vertex_lit", "light_vertex", Some("color_fragment")),
            _ => ("forward_plus", "mesh_vertex", Some("light_fragment")),
        };
        let blended = self.blended && purpose.lighting().is_some();
        let depth_is_drawn = match purpose {
            MeshPass::Opaque { .. } => self.additive || frame.has_depth_before_lighting(),
            MeshPass::Late { .. } => self.additive && !blended,
            _ => matches!(purpose, MeshPass::Motion),
        };
        let program = Program {
            shader,
            vertex,
            fragment,
            switches: self.switches(frame, purpose),
            streams: self.streams.layout(),
            primitive: wgpu::PrimitiveState {
                topology: match self.topology {
                    Topology::Points => wgpu::PrimitiveTopology::PointList,
                    Topology::Lines => wgpu::PrimitiveTopology::LineList,
                    Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
                },
                front_face: if self.mirrored { FrontFace::Cw } else { FrontFace::Ccw },
                cull_mode: (!self.double_sided).then_some(Face::Back),
                ..Default::default()
            },
            blend: (blended || self.additive).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            // With "or equal", the last of two coplanar surfaces wins both with a prepass and without.
            depth_test: if depth_is_drawn { CompareFunction::Equal } else { CompareFunction::GreaterEqual },
            depth_write: !blended && !depth_is_drawn,
            slope_bias: if matches!(purpose, MeshPass::Shadow { .. }) { SLOPE_BIAS } else { 0 },
        };
        let writes_rt3 = purpose.lighting().is_some() || matches!(purpose, MeshPass::GBuffer);
        if writes_rt3 { tally::if_wanted(frame.settings.view, pass_name, program) } else { program }
    }
}
