//! Draws a list of objects, each with a pipeline that holds only what its material and geometry use.

use std::collections::HashMap;

use wgpu::{BlendState, CompareFunction, Face, FrontFace};

use super::{Addition, Draw, buffers::Streams, materials::SLOT_NAMES};
use crate::{
    gpu::{Program, RenderPass},
    render::{lights::LightBatch, tally, view::Frame},
    scene::{
        material::{Alpha, Material, Slot},
        settings::RenderPath,
    },
};

/// What an additive draw reads and writes at each pixel: depth and RT3, and RT3.
const ADDITION_BYTES: (u64, u64) = (12, 8);

#[derive(Clone, Copy)]
pub enum MeshPass<'a> {
    Depth,
    Identify,
    GBuffer,
    Opaque { batch: &'a LightBatch },
    Blended { batch: &'a LightBatch },
}

pub fn draw_meshes(pass: &mut RenderPass, frame: &Frame, draws: &[Draw], purpose: MeshPass) {
    pass.bind(&[&frame.group]);
    match purpose {
        MeshPass::Opaque { batch } => pass.raw.set_bind_group(2, &batch.for_opaque, &[]),
        MeshPass::Blended { batch } => pass.raw.set_bind_group(2, &batch.for_blended, &[]),
        MeshPass::Depth | MeshPass::Identify | MeshPass::GBuffer => {}
    }
    pass.raw.set_vertex_buffer(0, frame.instances.slice(..));
    let stage = frame.stage;
    let materials = stage.materials.groups(frame.gpu, &stage.scene.materials, frame.settings.anisotropy);
    let mut pipelines = HashMap::new();
    for draw in draws {
        let geometry = &stage.geometries[draw.kind.geometry];
        let variant = Variant::new(draw, &stage.scene.materials[draw.kind.material], geometry.streams(), purpose);
        let pipeline =
            pipelines.entry(variant).or_insert_with(|| pass.pipeline(variant.program(frame, pass.name(), purpose)));
        pass.raw.set_bind_group(1, &materials[draw.kind.material], &[]);
        pass.scissor(draw.addition.map(|addition| addition.scissor));
        if let Some(Addition { scissor: [first, last], .. }) = draw.addition {
            let pixels = (last + 1 - first).as_u64vec2().element_product();
            pass.count_traffic(pixels * ADDITION_BYTES.0, pixels * ADDITION_BYTES.1);
        }
        geometry.draw(pass, pipeline, variant.streams, draw.instances.clone());
    }
}

/// All that tells two pipelines of one pass apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    streams: Streams,
    /// For each slot, 0 or one more than the coordinate set.
    maps: [u8; Slot::ALL.len()],
    masked: bool,
    double_sided: bool,
    mirrored: bool,
    additive: bool,
}

impl Variant {
    fn new(draw: &Draw, material: &Material, streams: Streams, purpose: MeshPass) -> Self {
        let masked = matches!(material.alpha, Alpha::Mask { .. });
        let streams = if matches!(purpose, MeshPass::Depth) && !masked { Streams::POSITION_ONLY } else { streams };
        let maps = material.textures.map(|texture| {
            texture.filter(|texture| streams.has_uv_set(texture.uv_set)).map_or(0, |texture| texture.uv_set as u8 + 1)
        });
        let (mirrored, additive) = (draw.kind.mirrored, draw.addition.is_some());
        Self { streams, maps, masked, double_sided: material.double_sided, mirrored, additive }
    }

    fn program(self, frame: &Frame, pass_name: &str, purpose: MeshPass) -> Program {
        let mut switches = vec![
            ("HAS_TANGENTS", self.streams.has_tangents().into()),
            ("HAS_COLORS", self.streams.has_colors().into()),
            ("MASKED", self.masked.into()),
            ("DOUBLE_SIDED", self.double_sided.into()),
        ];
        switches.extend(SLOT_NAMES.iter().zip(self.maps).map(|([.., switch], map)| (*switch, u32::from(map))));
        let blended = matches!(purpose, MeshPass::Blended { .. });
        let (shader, vertex, fragment) = match purpose {
            MeshPass::Depth if self.masked => ("prepass", "mesh_vertex", Some("cut_out")),
            MeshPass::Depth => ("prepass", "depth_vertex", None),
            MeshPass::Identify => ("identify", "number_vertex", Some("identify")),
            MeshPass::GBuffer => ("gbuffer", "mesh_vertex", Some("fill_gbuffer")),
            MeshPass::Opaque { batch } | MeshPass::Blended { batch } => {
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
        let depth_is_drawn =
            matches!(purpose, MeshPass::Opaque { .. }) && (self.additive || frame.has_depth_before_lighting());
        let program = Program {
            shader,
            vertex,
            fragment,
            switches,
            streams: self.streams.layout(),
            primitive: wgpu::PrimitiveState {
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
