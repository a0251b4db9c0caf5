//! Which pipeline a draw needs.

use std::sync::LazyLock;

use wgpu::{BlendState, ColorWrites, CompareFunction, Face, FrontFace, PolygonMode};

use super::{Draw, MeshPass, buffers::Streams, draw_list::Phase, materials::switch_names, state};
use crate::{
    gpu::{Program, Switches},
    render::{tally, view::Frame},
    scene::{
        geometry::Topology,
        material::Alpha,
        settings::{RenderPath, ViewMode},
        state::{Cull, State},
    },
};

/// Texels over which a shadow map's slope is allowed for. The filter reaches two.
const SLOPE_BIAS: u8 = 2;

/// All that tells two pipelines of one pass apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub streams: Streams,
    /// `None` for depth with no holes, which needs nothing of the material.
    shading: Option<usize>,
    topology: Topology,
    blended: bool,
    /// With its culling settled.
    pub state: State,
    primes: bool,
    clipped: bool,
    mirrored: bool,
    receives_shadows: bool,
    deforms: bool,
    additive: bool,
}

impl Variant {
    pub fn new(frame: &Frame, draw: &Draw, purpose: MeshPass) -> Self {
        let (stage, shows_input) = (frame.stage, matches!(purpose, MeshPass::Input));
        let (kind, material) = (draw.kind, &stage.scene.materials[draw.kind.material]);
        let is_solid = match purpose {
            MeshPass::Depth => material.alpha != Alpha::Mask && !kind.is_clipped,
            MeshPass::Shadow { .. } => !material.lets_light_through(),
            _ => false,
        } && !material.moves_vertices();
        let is_shaded = !matches!(purpose, MeshPass::Depth | MeshPass::Shadow { .. });
        let reads_first_set = material.shader.is_some() || material.screen.is_some();
        let uv_sets = material
            .textures
            .iter()
            .flatten()
            .map(|texture| texture.uv_set)
            .chain(reads_first_set.then_some(0))
            .chain([0, 1].into_iter().filter(|_| shows_input));
        let streams = stage.geometries[kind.geometry]
            .streams(is_shaded && (shows_input || material.tangent_uv_set().is_some()), uv_sets);
        let cull = match (draw.phase, purpose) {
            (_, MeshPass::Shadow { is_two_sided, .. }) if is_two_sided || kind.casts_two_sided => Cull::None,
            (_, MeshPass::Input) if frame.settings.view == ViewMode::Faces => material.state.cull.unwrap_or(Cull::None),
            (Phase::Backs, _) => Cull::Front,
            (Phase::Fronts, _) => Cull::Back,
            _ => material.state.cull.unwrap_or(if material.double_sided { Cull::None } else { Cull::Back }),
        };
        Self {
            streams: if is_solid { Streams::POSITION_ONLY } else { streams },
            shading: (!is_solid).then(|| stage.materials.shading(kind.material)),
            topology: stage.scene.geometries[kind.geometry].topology,
            blended: material.alpha == Alpha::Blend,
            state: State {
                cull: Some(cull),
                ..if purpose.lighting().is_some() { material.state } else { State::PLAIN }
            },
            primes: draw.phase == Phase::Prime,
            clipped: kind.is_clipped,
            mirrored: kind.mirrored,
            receives_shadows: is_shaded && kind.receives_shadows,
            deforms: matches!(purpose, MeshPass::Motion) && (kind.rig.is_some() || material.is_restless()),
            additive: draw.addition.is_some(),
        }
    }

    fn switches(self, frame: &Frame, purpose: MeshPass) -> Switches {
        let Some(shading) = self.shading else { return Vec::new() };
        let mut switches = [&self.streams.switches()[..], &frame.stage.materials.shadings[shading].switches].concat();
        let own = [
            ("BLENDED", self.blended),
            ("RECEIVES_SHADOWS", self.receives_shadows),
            ("DEFORMS", self.deforms),
            ("CLIPPED", self.clipped),
            ("BASE_PASS", !self.additive),
        ];
        switches.extend(own.map(|(name, is_on)| (name, is_on.into())));
        switches.push(("BLEND_MODE", state::blend_switch(self.state.blend)));
        switches.extend((!self.streams.has_normals()).then_some(("UNLIT", 1)));
        match purpose.lighting() {
            Some((batch, is_on_screen)) => {
                switches.extend(batch.switches.iter().chain(batch.on_screen.iter().filter(|_| is_on_screen)))
            }
            None => switches.retain(|&(name, _)| !["LAYERED", "READS_BACKDROP"].contains(&name)),
        }
        // A masked material must get the same holes in the prepass as later.
        if matches!(purpose, MeshPass::GBuffer | MeshPass::Depth | MeshPass::Motion | MeshPass::Input) {
            switches.extend(frame.switches());
        }
        if matches!(purpose, MeshPass::Input) {
            static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| switch_names::<ViewMode>("_VIEW"));
            switches.extend([(NAMES[frame.settings.view as usize], 1), ("UV_SETS", self.streams.uv_sets.into())]);
        }
        switches
    }

    /// The test, and whether it writes.
    fn depth(self, frame: &Frame, purpose: MeshPass) -> (CompareFunction, bool) {
        let writes = self.state.depth_write.unwrap_or(!self.blended || purpose.lighting().is_none());
        match purpose {
            MeshPass::Peel => (CompareFunction::Less, true),
            MeshPass::Wireframe => (CompareFunction::GreaterEqual, false),
            MeshPass::Peeled { is_last: true, .. } => (CompareFunction::Greater, false),
            MeshPass::Peeled { .. } | MeshPass::Motion => (CompareFunction::Equal, false),
            MeshPass::Opaque { .. } if frame.has_depth_before_lighting() => (CompareFunction::Equal, false),
            _ if self.additive && writes => (CompareFunction::Equal, false),
            // With "or equal", the last of two coplanar surfaces wins both with a prepass and without.
            _ => (state::depth_test(self.state.depth_test), writes || self.primes),
        }
    }

    pub fn program(self, frame: &Frame, pass_name: &str, purpose: MeshPass) -> Program {
        let (shader, vertex, fragment) = match (purpose, frame.settings.path) {
            _ if self.shading.is_none() => ("prepass", "depth_vertex", None),
            (MeshPass::Depth, _) => ("prepass", "mesh_vertex", Some("cut_out")),
            (MeshPass::Shadow { .. }, _) => ("prepass", "mesh_vertex", Some("thin_out")),
            (MeshPass::Peel, _) => ("peel", "mesh_vertex", Some("peel")),
            (MeshPass::Identify { .. }, _) => ("identify", "number_vertex", Some("identify")),
            (MeshPass::Input, _) => ("input_view", "mesh_vertex", Some("show_input")),
            (MeshPass::Wireframe, _) => ("wireframe", "mesh_vertex", Some("wire")),
            (MeshPass::Motion, _) => ("motion", "motion_vertex", Some("motion")),
            (MeshPass::GBuffer, _) => ("gbuffer", "mesh_vertex", Some("fill_gbuffer")),
            (_, RenderPath::Forward) => ("forward", "forward_vertex", Some("forward_fragment")),
            (_, RenderPath::VertexLit) => ("vertex_lit", "light_vertex", Some("color_fragment")),
            _ => ("forward_plus", "mesh_vertex", Some("light_fragment")),
        };
        let (depth_test, depth_write) = self.depth(frame, purpose);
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
                cull_mode: match self.state.cull {
                    Some(Cull::Back) => Some(Face::Back),
                    Some(Cull::Front) => Some(Face::Front),
                    _ => None,
                },
                polygon_mode: if matches!(purpose, MeshPass::Wireframe) {
                    PolygonMode::Line
                } else {
                    PolygonMode::Fill
                },
                ..Default::default()
            },
            blend: match purpose.lighting() {
                Some(_) if self.additive => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                lighting => lighting.filter(|_| self.blended).map(|_| state::blend(self.state.blend)),
            },
            depth_test,
            depth_write,
            slope_bias: if matches!(purpose, MeshPass::Shadow { .. } | MeshPass::Identify { is_backing: true }) {
                SLOPE_BIAS
            } else {
                0
            },
            color_mask: if self.primes { ColorWrites::empty() } else { state::color_mask(&self.state) },
            stencil: state::stencil(self.state.stencil),
            plug: self.shading.and_then(|shading| frame.stage.materials.shadings[shading].plug.clone()),
        };
        let writes_rt3 = purpose.lighting().is_some() || matches!(purpose, MeshPass::GBuffer);
        if writes_rt3 { tally::if_wanted(frame.settings.view, pass_name, program) } else { program }
    }
}
