//! Draws a list of objects, each with a pipeline that holds only what its material and geometry use.

use std::collections::HashMap;

use wgpu::{CompareFunction, Face, FrontFace};

use super::{Draw, buffers::Streams, materials::SLOT_NAMES};
use crate::{
    gpu::{Program, RenderPass},
    render::{lights::LightBatch, view::Frame},
    scene::material::{Alpha, Material, Slot},
};

#[derive(Clone, Copy)]
pub enum MeshPass<'a> {
    Depth,
    GBuffer,
    Opaque { batch: &'a LightBatch, after_prepass: bool },
    Blended { batch: &'a LightBatch },
}

pub fn draw_meshes(pass: &mut RenderPass, frame: &Frame, draws: &[Draw], purpose: MeshPass) {
    pass.bind(&[&frame.group]);
    match purpose {
        MeshPass::Opaque { batch, .. } => pass.raw.set_bind_group(2, &batch.for_opaque, &[]),
        MeshPass::Blended { batch } => pass.raw.set_bind_group(2, &batch.for_blended, &[]),
        MeshPass::Depth | MeshPass::GBuffer => {}
    }
    pass.raw.set_vertex_buffer(0, frame.instances.slice(..));
    let mut pipelines = HashMap::new();
    for draw in draws {
        let geometry = &frame.stage.geometries[draw.kind.geometry];
        let material = &frame.stage.scene.materials[draw.kind.material];
        let variant = Variant::new(material, geometry.streams(), draw.kind.mirrored, purpose);
        let pipeline = pipelines.entry(variant).or_insert_with(|| pass.pipeline(variant.program(purpose)));
        pass.raw.set_pipeline(pipeline);
        pass.raw.set_bind_group(1, frame.stage.materials.group(draw.kind.material), &[]);
        geometry.draw(pass, variant.streams, draw.instances.clone());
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
}

impl Variant {
    fn new(material: &Material, streams: Streams, mirrored: bool, purpose: MeshPass) -> Self {
        let masked = matches!(material.alpha, Alpha::Mask { .. });
        let streams = if matches!(purpose, MeshPass::Depth) && !masked { Streams::POSITION_ONLY } else { streams };
        let maps = material.textures.map(|texture| {
            texture.filter(|texture| streams.has_uv_set(texture.uv_set)).map_or(0, |texture| texture.uv_set as u8 + 1)
        });
        Self { streams, maps, masked, double_sided: material.double_sided, mirrored }
    }

    fn program(self, purpose: MeshPass) -> Program {
        let mut switches = vec![
            ("HAS_TANGENTS", self.streams.has_tangents().into()),
            ("HAS_COLORS", self.streams.has_colors().into()),
            ("MASKED", self.masked.into()),
        ];
        switches.extend(SLOT_NAMES.iter().zip(self.maps).map(|([.., switch], map)| (*switch, u32::from(map))));
        let blended = matches!(purpose, MeshPass::Blended { .. });
        let (shader, fragment) = match purpose {
            MeshPass::Depth => ("prepass", self.masked.then_some("cut_out")),
            MeshPass::GBuffer => ("gbuffer", Some("fill_gbuffer")),
            MeshPass::Opaque { batch, .. } | MeshPass::Blended { batch } => {
                switches.extend(&batch.switches);
                switches.push(("BLENDED", blended.into()));
                ("forward", Some("light_fragment"))
            }
        };
        let after_prepass = matches!(purpose, MeshPass::Opaque { after_prepass: true, .. });
        Program {
            shader,
            vertex: if fragment.is_some() { "mesh_vertex" } else { "depth_vertex" },
            fragment,
            switches,
            streams: self.streams.layout(),
            primitive: wgpu::PrimitiveState {
                front_face: if self.mirrored { FrontFace::Cw } else { FrontFace::Ccw },
                cull_mode: (!self.double_sided).then_some(Face::Back),
                ..Default::default()
            },
            blend: blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            // With "or equal", the last of two coplanar surfaces wins both with a prepass and without.
            depth_test: if after_prepass { CompareFunction::Equal } else { CompareFunction::GreaterEqual },
            depth_write: !blended && !after_prepass,
        }
    }
}
