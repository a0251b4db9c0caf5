//! Which pipeline a draw needs.

use std::sync::LazyLock;

use wgpu::{BlendState, ColorWrites, CompareFunction, Face, FrontFace, PolygonMode};

use super::{Draw, Glass, MeshPass, buffers::Streams, draw_list::Phase, materials::switch_names, state};
use crate::{
    gpu::{Program, Switches},
    render::{passes::unlit::shows_own_color, tally, view::Frame},
    scene::{
        geometry::Topology,
        material::Alpha,
        settings::{RenderPath, ViewMode},
        state::{Blend, BlendMode, Cull, State},
    },
};

/// In sixteenths of a pixel: how far a surface gives way to the lines on it, or in a map of the sky to itself.
const GIVING_WAY: i8 = -32;

/// All that tells two pipelines of one pass apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub streams: Streams,
    /// `None` for depth with no holes, which needs nothing of the material.
    shading: Option<usize>,
    topology: Topology,
    blended: bool,
    /// Glass that is blended, because it lies behind the layers that refract.
    is_deep_glass: bool,
    /// With its culling settled.
    pub state: State,
    primes: bool,
    clipped: bool,
    mirrored: bool,
    receives_shadows: bool,
    deforms: bool,
    additive: bool,
    decal_level: u8,
    line_pull: u8,
    shows_own_color: bool,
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
            (_, MeshPass::Shadow { culls_back_faces: true, .. }) => Cull::Back,
            (_, MeshPass::Shadow { .. }) => Cull::None,
            (_, MeshPass::Input) if frame.settings.view == ViewMode::Faces => material.state.cull.unwrap_or(Cull::None),
            (Phase::Backs, _) => Cull::Front,
            (Phase::Fronts, _) => Cull::Back,
            _ => material.state.cull.unwrap_or(if material.shows_back_faces() { Cull::None } else { Cull::Back }),
        };
        let has_own_state = purpose.lighting().is_some() || matches!(purpose, MeshPass::List { .. });
        Self {
            streams: if is_solid { Streams::POSITION_ONLY } else { streams },
            shading: (!is_solid).then(|| stage.materials.shading(kind.material)),
            topology: stage.scene.geometries[kind.geometry].topology,
            blended: material.alpha == Alpha::Blend,
            is_deep_glass: matches!(purpose, MeshPass::List { .. } | MeshPass::Listed { .. })
                && material.reads_backdrop(),
            state: State { cull: Some(cull), ..if has_own_state { material.state } else { State::PLAIN } },
            primes: draw.phase == Phase::Prime,
            clipped: kind.is_clipped,
            mirrored: kind.mirrored,
            receives_shadows: is_shaded && kind.receives_shadows,
            deforms: matches!(purpose, MeshPass::Motion) && (kind.rig.is_some() || material.is_restless()),
            additive: draw.addition.is_some(),
            decal_level: if matches!(purpose, MeshPass::Shadow { .. }) { 0 } else { kind.decal_level },
            line_pull: kind.line_pull,
            shows_own_color: matches!(purpose, MeshPass::UnlitShare { .. }) && shows_own_color(stage, kind),
        }
    }

    fn switches(self, frame: &Frame, purpose: MeshPass) -> Switches {
        let mut switches = vec![("DECAL_LEVEL", self.decal_level.into()), ("LINE_PULL", self.line_pull.into())];
        let Some(shading) = self.shading else { return switches };
        switches.extend(self.streams.switches().iter().chain(&frame.stage.materials.shadings[shading].switches));
        let behind = if let MeshPass::List { behind } = purpose { behind } else { None };
        let own = [
            ("BLENDED", self.blended),
            ("DEEP_GLASS", self.is_deep_glass),
            ("RECEIVES_SHADOWS", self.receives_shadows),
            ("DEFORMS", self.deforms),
            ("CLIPPED", self.clipped),
            ("BASE_PASS", !self.additive),
            ("LISTED", matches!(purpose, MeshPass::Listed { .. })),
            ("OVER_BACKDROP", self.blended && !self.additive && matches!(purpose, MeshPass::NearestGlass { .. })),
            ("ADDITIVE", self.state.blend == Blend::Named(BlendMode::Additive)),
            ("PREMULTIPLIED", self.state.blend == Blend::Named(BlendMode::Premultiplied)),
            ("BEHIND_GLASS", behind.is_some()),
            ("BEHIND_NEAREST_GLASS", behind == Some(Glass::Nearest)),
            ("SHOWS_OWN_COLOR", self.shows_own_color),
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
        // A material must get the same alpha in each pass of a view.
        if purpose.lighting().is_none() && !matches!(purpose, MeshPass::Shadow { .. }) {
            switches.extend(frame.switches());
        }
        if matches!(purpose, MeshPass::Input) {
            static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| switch_names::<ViewMode>("_VIEW"));
            switches.extend([(NAMES[frame.settings.view as usize], 1), ("UV_SETS", self.streams.uv_sets.into())]);
        }
        switches
    }

    fn blends(self, purpose: MeshPass) -> bool {
        self.is_deep_glass || (self.blended && !matches!(purpose, MeshPass::NearestGlass { .. }))
    }

    /// The test, and whether it writes.
    fn depth(self, frame: &Frame, purpose: MeshPass) -> (CompareFunction, bool) {
        let writes = self.state.depth_write.unwrap_or(!self.blends(purpose) || purpose.lighting().is_none());
        match purpose {
            MeshPass::Peel { from_back: true } => (CompareFunction::Less, true),
            MeshPass::UnlitShare { is_opaque: true } => (CompareFunction::Equal, false),
            MeshPass::Wireframe | MeshPass::List { .. } | MeshPass::UnlitShare { .. } => {
                (CompareFunction::GreaterEqual, false)
            }
            MeshPass::Peeled { is_last: true, .. } => (CompareFunction::Greater, false),
            MeshPass::Peeled { .. } | MeshPass::Motion => (CompareFunction::Equal, false),
            MeshPass::Opaque { .. } if frame.has_depth_before_lighting() => (CompareFunction::Equal, false),
            _ if self.additive && writes => (CompareFunction::Equal, false),
            // With "or equal", the last of two coplanar surfaces wins both with a prepass and without.
            _ => (state::depth_test(self.state.depth_test), writes || self.primes),
        }
    }

    fn blend(self, purpose: MeshPass) -> Option<BlendState> {
        match purpose {
            MeshPass::List { .. } if self.is_deep_glass => Some(state::blend(Blend::Named(BlendMode::Multiply))),
            MeshPass::List { .. } | MeshPass::UnlitShare { .. } => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            _ if purpose.lighting().is_none() => None,
            _ if self.additive => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            _ => self.blends(purpose).then(|| state::blend(self.state.blend)),
        }
    }

    fn slope_bias(self, purpose: MeshPass) -> i8 {
        match purpose {
            // wgpu refuses a bias on anything else.
            _ if self.topology != Topology::Triangles => 0,
            MeshPass::Shadow { is_sky: true, .. } | MeshPass::Identify { is_backing: true } => GIVING_WAY,
            _ => self.decal_level as i8,
        }
    }

    pub fn program(self, frame: &Frame, pass_name: &str, purpose: MeshPass) -> Program {
        let (shader, vertex, fragment) = match (purpose, frame.settings.path) {
            _ if self.shading.is_none() => ("prepass", "depth_vertex", None),
            (MeshPass::Depth, _) => ("prepass", "mesh_vertex", Some("cut_out")),
            (MeshPass::Shadow { .. }, _) => ("prepass", "mesh_vertex", Some("thin_out")),
            (MeshPass::Peel { from_back: true }, _) => ("peel", "mesh_vertex", Some("peel_from_back")),
            (MeshPass::Peel { from_back: false }, _) => ("peel", "mesh_vertex", Some("peel_from_front")),
            (MeshPass::List { .. }, _) => ("list_fragments", "mesh_vertex", Some("list_fragment")),
            (MeshPass::UnlitShare { .. }, _) => ("unlit_share", "mesh_vertex", Some("unlit_share")),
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
                polygon_mode: if matches!(purpose, MeshPass::Wireframe) && self.topology == Topology::Triangles {
                    PolygonMode::Line
                } else {
                    PolygonMode::Fill
                },
                ..Default::default()
            },
            blend: self.blend(purpose),
            depth_test,
            depth_write,
            slope_bias: self.slope_bias(purpose),
            color_mask: if self.primes { ColorWrites::empty() } else { state::color_mask(&self.state) },
            stencil: state::stencil(self.state.stencil),
            plug: self.shading.and_then(|shading| frame.stage.materials.shadings[shading].plug.clone()),
        };
        let writes_rt3 = purpose.lighting().is_some() || matches!(purpose, MeshPass::GBuffer);
        if writes_rt3 { tally::if_wanted(frame.settings.view, pass_name, program) } else { program }
    }
}
