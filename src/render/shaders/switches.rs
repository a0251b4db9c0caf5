//! The switches that the files in `shaders/lib/` read. A pass declares its own beside its code.

use crate::{
    gpu::{Shader, ShaderDefs, Switch, switches},
    scene::{
        material::{Layer, Model, Slot},
        settings::{Choice, choice},
        state::BlendMode,
    },
};

switches! {
    /// What a view's settings decide, for all of its passes.
    pub struct ViewSwitches {
        /// The frame is one of many that are averaged, so it may show finer detail.
        supersampled: bool,
        /// Textures are read one mipmap level finer.
        finer_texels: bool,
        fog: bool,
        /// The picture holds floats, which a view of inputs writes as they are.
        as_numbers: bool,
    }
}

switches! {
    /// The vertex attributes that a draw reads, besides the position.
    pub struct StreamSwitches {
        has_normals: bool,
        has_tangents: bool,
        has_colors: bool,
        /// Each is a pair of coordinate sets.
        has_uvs_a: bool,
        has_uvs_b: bool,
        has_uvs_c: bool,
        has_uvs_d: bool,
    }
}

switches! {
    /// What a material uses. Its shaders hold nothing else.
    pub struct MaterialSwitches {
        model: Option<Model>,
        /// By its model, or because the mesh has no normals.
        unlit: bool,
        /// It has no specular lobe.
        lambert: bool,
        masked: bool,
        /// The mask comes from the base colour's texture.
        mask_texture: bool,
        /// An outline's or an X-ray's: its texture and its shader only cut holes.
        borrows_holes: bool,
        double_sided: bool,
        /// It has a layer that lib/layers.wgsl lights.
        layered: bool,
        layer: LayerFlags,
        map: MapCodes,
        rim: bool,
        /// Its vertices are pushed out along their normals.
        extruded: bool,
        mirror: bool,
        monitor: bool,
        user_shader: bool,
        user_moves: bool,
        user_edits: bool,
        /// The user's shader reads what is behind the surface.
        reads_backdrop: bool,
    }
}

switches! {
    /// What a frame's lights need.
    pub struct LightingSwitches {
        /// There is ambient light, from an environment or from probes.
        has_environment: bool,
        probes: bool,
        /// The directions of the environment that have shadow maps in this frame.
        sky_samples: u32,
        /// Some light has one of the next three.
        light_features: bool,
        shadows: bool,
        cookies: bool,
        area_lights: bool,
        /// A mirror's or a monitor's view, which has no cascades of its own.
        sub_view: bool,
        /// Lights come from the grid, and not from a loop over all.
        cull_lights: bool,
        /// The surface is the one in the depth buffer, so ambient occlusion and the shadow mask apply to it.
        reads_screen_terms: bool,
        reads_shadow_mask: bool,
    }
}

switches! {
    /// For every pass that draws objects.
    pub struct MeshSwitches {
        varyings: Option<Varyings>,
        /// How many surfaces it lies on, in their own planes.
        decal_level: u32,
        /// For lines and points: how many pixels' worth of distance they are pulled forward.
        line_pull: u32,
        /// What is behind the view's mirror is discarded.
        clipped: bool,
        receives_shadows: bool,
        blended: bool,
        /// `None` for explicit factors.
        blend: Option<BlendMode>,
        /// Its fragments are in the lists of passes/blending.rs.
        listed: bool,
        /// Glass behind the layers that refract, which multiplies the frame by its tint.
        deep_glass: bool,
        /// Blended glass, which replaces the frame with a blend of itself and its backdrop.
        over_backdrop: bool,
        /// It is not one more light on an object that is already drawn.
        base_pass: bool,
        /// In a counting view, the pass's number. Otherwise 0.
        counted_pass: u32,
        ..
        view: ViewSwitches,
        streams: StreamSwitches,
        material: MaterialSwitches,
        lighting: LightingSwitches,
    }
}

// What a vertex stage adds to `Fragment` in lib/mesh.wgsl.
choice!(Varyings {
    Object = "object",
    Motion = "motion",
    PixelLight = "pixel-light",
    Lobes = "lobes",
});

/// A shader that draws objects, with an `S` for switches of its own. Its vertex stage is `vertex_main`.
#[derive(Clone, Copy)]
pub struct MeshShader<S = ()> {
    pub file: Shader<(MeshSwitches, S)>,
    pub fragment: &'static str,
    pub varyings: Option<Varyings>,
}

/// A flag for each choice, so that no shader needs their order: `model` gives `MODEL_TOON` and the others.
impl<T: Choice> Switch for Option<T> {
    fn define(&self, field: &'static str, defs: &mut ShaderDefs) {
        for &choice in T::ALL {
            defs.add_flag(field, choice.name(), *self == Some(choice));
        }
    }
}

/// By [`Layer`]: `LAYER_SHEEN` and the others.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LayerFlags(pub [bool; Layer::ALL.len()]);

impl Switch for LayerFlags {
    fn define(&self, field: &'static str, defs: &mut ShaderDefs) {
        let Self(flags) = self;
        for (layer, &is_on) in Layer::ALL.iter().zip(flags) {
            defs.add_flag(field, layer.name(), is_on);
        }
    }
}

/// By [`Slot`]: `MAP_NORMAL` and the others. Each is a packed [`MapCode`](super::shared::MapCode), or 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MapCodes(pub [u32; Slot::ALL.len()]);

impl Switch for MapCodes {
    fn define(&self, field: &'static str, defs: &mut ShaderDefs) {
        let Self(codes) = self;
        for (slot, &code) in Slot::ALL.iter().zip(codes) {
            defs.add_number(field, slot.name(), code);
        }
    }
}
