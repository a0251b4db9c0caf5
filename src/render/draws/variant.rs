//! Which pipeline a draw needs. Each holds only what its material and its mesh use.

use wgpu::{BlendState, ColorWrites, Face, FrontFace, PolygonMode, PrimitiveTopology};

use super::{
    list::{Draw, Phase},
    mesh_pass::{BlendRule, CullRule, DepthRule, MeshPass, Output},
    state,
};
use crate::{
    gpu::{Program, Shader, Switches},
    render::{
        counters::{COUNTING_BLEND, counted_pass},
        shaders::{shader, switches::MeshSwitches},
        stage::{Stage, vertex_layout::VertexInput},
        view::Frame,
    },
    scene::{
        geometry::Topology,
        material::{Alpha, Material},
        state::{Blend, BlendMode, Cull, State},
    },
};

const SOLID_DEPTH: Shader<MeshSwitches> = shader("solid_depth");

/// All that tells two pipelines of one pass apart. It is small, since one is made and looked up for each draw.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub input: VertexInput,
    /// `None` for depth with no holes, which needs nothing of the material.
    pub shading: Option<usize>,
    /// With its culling settled.
    pub state: State,
    topology: Topology,
    blended: bool,
    /// Glass that is listed and blended, because it lies behind the layers that refract.
    deep_glass: bool,
    primes_depth: bool,
    adds_a_light: bool,
    clipped: bool,
    mirrored: bool,
    receives_shadows: bool,
    decal_level: u8,
    line_pull: u8,
}

impl Variant {
    pub fn new<S>(stage: &Stage, draw: &Draw, pass: &MeshPass<S>) -> Self {
        let (kind, material) = (draw.kind, draw.material(stage));
        let has_no_holes = match pass.output {
            Output::Depth => material.alpha != Alpha::Mask && !kind.is_clipped,
            Output::Shadow => !material.lets_light_through(),
            _ => false,
        };
        let is_solid = has_no_holes && !material.moves_vertices();
        let state =
            if matches!(pass.blend, BlendRule::Replace | BlendRule::Over) { State::PLAIN } else { material.state };
        Self {
            input: if is_solid { VertexInput::positions_only() } else { vertex_input(stage, draw, pass.output) },
            shading: (!is_solid).then(|| stage.resident.materials.shading_index(kind.material)),
            state: State { cull: Some(cull(material, draw.phase, pass.cull)), ..state },
            topology: stage.scene.geometries[kind.geometry].topology,
            blended: material.alpha == Alpha::Blend,
            deep_glass: matches!(pass.blend, BlendRule::Listing | BlendRule::Listed) && material.reads_backdrop(),
            primes_depth: draw.phase == Phase::Prime,
            adds_a_light: draw.added_light.is_some(),
            clipped: kind.is_clipped,
            mirrored: kind.mirrored,
            receives_shadows: kind.receives_shadows && !matches!(pass.output, Output::Depth | Output::Shadow),
            decal_level: if matches!(pass.output, Output::Shadow) { 0 } else { kind.decal_level },
            line_pull: kind.line_pull,
        }
    }

    /// `own_switches` are those of the pass's shader.
    pub fn program<S: Switches + Copy>(
        self,
        frame: &Frame,
        pass_name: &str,
        pass: &MeshPass<S>,
        own_switches: S,
    ) -> Program {
        let switches = self.switches(frame, pass_name, pass);
        let depth = self.depth(pass);
        let (shader, fragment) = match self.shading {
            Some(_) => (pass.shader.file.variant(&(switches, own_switches)), Some(pass.shader.fragment)),
            None => (SOLID_DEPTH.variant(&switches), None),
        };
        let has_triangles = self.topology == Topology::Triangles;
        Program {
            shader,
            vertex: Some("vertex_main"),
            fragment,
            user_code: self
                .shading
                .and_then(|shading| frame.stage.resident.materials.shading(shading).user_code.clone()),
            streams: self.input.slots(),
            primitive: wgpu::PrimitiveState {
                topology: match self.topology {
                    Topology::Points => PrimitiveTopology::PointList,
                    Topology::Lines => PrimitiveTopology::LineList,
                    Topology::Triangles => PrimitiveTopology::TriangleList,
                },
                front_face: if self.mirrored { FrontFace::Cw } else { FrontFace::Ccw },
                cull_mode: match self.state.cull {
                    Some(Cull::Back) => Some(Face::Back),
                    Some(Cull::Front) => Some(Face::Front),
                    Some(Cull::None) | None => None,
                },
                polygon_mode: if pass.is_wireframe && has_triangles { PolygonMode::Line } else { PolygonMode::Fill },
                ..Default::default()
            },
            blend: if switches.counted_pass > 0 { Some(COUNTING_BLEND) } else { self.blend(pass.blend) },
            color_mask: if self.primes_depth { ColorWrites::empty() } else { state::color_mask(&self.state) },
            depth_test: depth.test,
            depth_write: depth.writes,
            // wgpu refuses a bias on lines and points.
            slope_bias: if has_triangles { pass.slope_bias.unwrap_or(self.decal_level as i8) } else { 0 },
            stencil: state::stencil(self.state.stencil),
        }
    }

    fn switches<S>(self, frame: &Frame, pass_name: &str, pass: &MeshPass<S>) -> MeshSwitches {
        let of_depth = MeshSwitches {
            decal_level: self.decal_level.into(),
            line_pull: self.line_pull.into(),
            ..Default::default()
        };
        let Some(shading) = self.shading else { return of_depth };

        let streams = self.input.switches();
        let mut material = frame.stage.resident.materials.shading(shading).switches;
        material.unlit |= !streams.has_normals;
        // These two read group 3, which only a pass that lights has.
        material.layered &= pass.lighting().is_some();
        material.reads_backdrop &= pass.lighting().is_some();
        let writes_rt3 = matches!(pass.output, Output::Radiance(_) | Output::GBuffer);
        MeshSwitches {
            varyings: pass.shader.varyings,
            clipped: self.clipped,
            receives_shadows: self.receives_shadows,
            blended: self.blended,
            blend: if let Blend::Named(mode) = self.state.blend { Some(mode) } else { None },
            listed: pass.blend == BlendRule::Listed,
            deep_glass: self.deep_glass,
            over_backdrop: pass.blend == BlendRule::OverBackdrop && self.blended && !self.adds_a_light,
            base_pass: !self.adds_a_light,
            counted_pass: if writes_rt3 { counted_pass(frame.settings.view, pass_name) } else { 0 },
            // A material must get the same alpha in each pass of a view, and a shadow map serves every view.
            view: if matches!(pass.output, Output::Shadow) { Default::default() } else { frame.switches },
            streams,
            material,
            lighting: pass.lighting().map(|lighting| lighting.inputs.switches).unwrap_or_default(),
            ..of_depth
        }
    }

    fn blends_by_its_material(self, rule: BlendRule) -> bool {
        match rule {
            BlendRule::Material | BlendRule::Listed => self.blended || self.deep_glass,
            BlendRule::Replace | BlendRule::Over | BlendRule::Listing | BlendRule::OverBackdrop => false,
        }
    }

    fn blend(self, rule: BlendRule) -> Option<BlendState> {
        match rule {
            BlendRule::Replace => None,
            BlendRule::Listing if self.deep_glass => Some(state::blend(Blend::Named(BlendMode::Multiply))),
            BlendRule::Over | BlendRule::Listing => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            // It has no coverage, so this only adds.
            _ if self.adds_a_light => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            _ => self.blends_by_its_material(rule).then(|| state::blend(self.state.blend)),
        }
    }

    fn depth<S>(self, pass: &MeshPass<S>) -> DepthRule {
        if let Some(rule) = pass.depth {
            return rule;
        }
        let writes = self.state.depth_write.unwrap_or(!self.blends_by_its_material(pass.blend));
        if self.adds_a_light && writes {
            return DepthRule::EQUAL;
        }
        // By default it is "or equal", so that the last of two coplanar surfaces wins both with a prepass and without.
        DepthRule { test: state::depth_test(self.state.depth_test), writes: writes || self.primes_depth }
    }
}

fn vertex_input(stage: &Stage, draw: &Draw, output: Output) -> VertexInput {
    let material = draw.material(stage);
    let reads_tangents = match output {
        Output::Depth | Output::Shadow => false,
        Output::MeshInputs => true,
        Output::Surface | Output::GBuffer | Output::Radiance(_) => material.tangent_uv_set().is_some(),
    };
    // The first sets that are read whatever the textures.
    let first_sets = match output {
        Output::MeshInputs => 2,
        _ => usize::from(material.shader.is_some() || material.screen.is_some()),
    };
    let uv_sets = material.textures.iter().flatten().map(|texture| texture.uv_set).chain(0..first_sets);
    stage.resident.meshes.layout(draw.kind.mesh).input(reads_tangents, uv_sets)
}

fn cull(material: &Material, phase: Phase, rule: CullRule) -> Cull {
    match (rule, phase) {
        (CullRule::Always(cull), _) => cull,
        (CullRule::OnlyIfNamed, _) => material.state.cull.unwrap_or(Cull::None),
        (CullRule::Material, Phase::Backs) => Cull::Front,
        (CullRule::Material, Phase::Fronts) => Cull::Back,
        (CullRule::Material, Phase::Whole | Phase::Prime) => {
            material.state.cull.unwrap_or(if material.shows_back_faces() { Cull::None } else { Cull::Back })
        }
    }
}
