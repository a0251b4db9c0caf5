//! Draws a list of objects, each with a pipeline that holds only what its material and geometry use.

use std::collections::HashMap;

use wgpu::{BlendState, CompareFunction, Face, FrontFace};

use super::{Addition, Draw, buffers::Streams};
use crate::{
    gpu::{Program, RenderPass},
    render::{Stage, lights::LightBatch, tally, view::Frame},
    scene::{geometry::Topology, material::Alpha, settings::RenderPath},
};

/// What an additive draw reads and writes at each pixel: depth and RT3, and RT3.
const ADDITION_BYTES: (u64, u64) = (12, 8);

#[derive(Clone, Copy)]
pub enum MeshPass<'a> {
    Depth,
    Identify,
    GBuffer,
    Opaque {
        batch: &'a LightBatch,
    },
    /// What is drawn after the lighting, and is not in the depth buffer.
    Late {
        batch: &'a LightBatch,
    },
}

pub fn draw_meshes(pass: &mut RenderPass, frame: &Frame, draws: &[Draw], purpose: MeshPass) {
    pass.bind(&[&frame.group]);
    match purpose {
        MeshPass::Opaque { batch } => pass.raw.set_bind_group(2, &batch.for_opaque, &[]),
        MeshPass::Late { batch } => pass.raw.set_bind_group(2, &batch.for_late, &[]),
        MeshPass::Depth | MeshPass::Identify | MeshPass::GBuffer => {}
    }
    pass.raw.set_vertex_buffer(0, frame.instances.slice(..));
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
    shading: usize,
    topology: Topology,
    alpha: Alpha,
    double_sided: bool,
    mirrored: bool,
    additive: bool,
}

impl Variant {
    fn new(stage: &Stage, draw: &Draw, purpose: MeshPass) -> Self {
        let (material, geometry) = (&stage.scene.materials[draw.kind.material], draw.kind.geometry);
        let uv_sets = material.textures.iter().flatten().map(|texture| texture.uv_set);
        let is_depth_only = matches!(purpose, MeshPass::Depth) && material.alpha != Alpha::Mask;
        Self {
            streams: if is_depth_only {
                Streams::POSITION_ONLY
            } else {
                stage.geometries[geometry].streams(material.tangent_uv_set().is_some(), uv_sets)
            },
            shading: if is_depth_only { 0 } else { stage.materials.shading(draw.kind.material) },
            topology: stage.scene.geometries[geometry].topology,
            alpha: material.alpha,
            double_sided: material.double_sided,
            mirrored: draw.kind.mirrored,
            additive: draw.addition.is_some(),
        }
    }

    fn program(self, frame: &Frame, pass_name: &str, purpose: MeshPass) -> Program {
        let mut switches = Vec::new();
        if !matches!(purpose, MeshPass::Depth) || self.alpha == Alpha::Mask {
            switches.extend(self.streams.switches().iter().chain(frame.stage.materials.switches(self.shading)));
            switches.extend((!self.streams.has_normals()).then_some(("UNLIT", 1)));
        }
        let blended = matches!(purpose, MeshPass::Late { .. }) && self.alpha == Alpha::Blend;
        if !matches!(purpose, MeshPass::Opaque { .. } | MeshPass::Late { .. }) {
            switches.retain(|&(name, _)| name != "LAYERED");
        }
        let (shader, vertex, fragment) = match purpose {
            MeshPass::Depth if self.alpha == Alpha::Mask => ("prepass", "mesh_vertex", Some("cut_out")),
            MeshPass::Depth => ("prepass", "depth_vertex", None),
            MeshPass::Identify => ("identify", "number_vertex", Some("identify")),
            MeshPass::GBuffer => ("gbuffer", "mesh_vertex", Some("fill_gbuffer")),
            MeshPass::Opaque { batch } | MeshPass::Late { batch } => {
                switches.extend(&batch.switches);
                switches.push(("BLENDED", blended.into()));
                match frame.settings.path {
                    RenderPath::Forward => {
                        switches.push(("BASE_PASS", (!self.additive).into()));
                        ("forward", "forward_vertex", Some("forward_fragment"))
                    }
                    RenderPath::VertexLit => ("vertex_lit", "light_vertex", Some("color_fragment")),
                    _ => ("forward_plus", "mesh_vertex", Some("light_fragment")),
                }
            }
        };
        let depth_is_drawn = !blended
            && (self.additive || matches!(purpose, MeshPass::Opaque { .. }) && frame.has_depth_before_lighting());
        let program = Program {
            shader,
            vertex,
            fragment,
            switches,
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
        };
        match purpose {
            MeshPass::Depth | MeshPass::Identify => program,
            _ => tally::if_wanted(frame.settings.view, pass_name, program),
        }
    }
}
