//! What a material asks of its shaders: its switches, its user's code, and which binding has each of its textures.

use glam::Vec3;

use crate::{
    gpu::UserCode,
    render::shaders::{
        shared::{BOUND_MAPS, MapCode},
        switches::{LayerFlags, MapCodes, MaterialSwitches},
    },
    scene::{
        material::{Alpha, Layer, Material, Model, Screen, Slot},
        settings::Choice,
        shader::UserShader,
        texture::{Sampler, Texture},
    },
};

/// Materials with the same one can share pipelines.
#[derive(PartialEq)]
pub struct MaterialVariant {
    pub switches: MaterialSwitches,
    pub user_code: Option<UserCode>,
}

/// An image and how it is read. Slots with the same one share a binding.
#[derive(Clone, Copy, PartialEq)]
pub struct TextureSource {
    pub image: usize,
    pub sampler: Sampler,
}

impl TextureSource {
    fn of(texture: &Texture) -> Self {
        Self { image: texture.image, sampler: texture.sampler }
    }
}

/// What is at each binding, and then at each overflow layer.
pub fn texture_sources(material: &Material) -> Vec<Option<TextureSource>> {
    let mut sources = Vec::new();
    for source in material.textures.iter().flatten().map(TextureSource::of) {
        if !sources.contains(&Some(source)) {
            sources.push(Some(source));
        }
    }
    // The last binding is for the view that it shows. While it has none, its emission texture stands in.
    if material.screen.is_some() {
        let last = BOUND_MAPS as usize - 1;
        sources.resize(sources.len().max(last), None);
        sources.insert(last, material.texture(Slot::Emission).as_ref().map(TextureSource::of));
    }
    sources
}

impl MaterialVariant {
    /// `sources` are the material's [`texture_sources`].
    pub fn new(material: &Material, sources: &[Option<TextureSource>]) -> Self {
        let user = material.shader.as_deref();
        let masked = material.alpha == Alpha::Mask || material.borrows_holes;
        let switches = MaterialSwitches {
            model: Some(material.model),
            unlit: material.model == Model::Unlit,
            lambert: matches!(material.model, Model::Lambert | Model::HalfLambert | Model::Ramp),
            masked,
            mask_texture: masked && material.texture(Slot::BaseColor).is_some(),
            borrows_holes: material.borrows_holes,
            double_sided: material.shows_back_faces() || material.state.cull.is_some(),
            layered: material.layers().any(|layer| layer != Layer::LightingModel),
            layer: LayerFlags(std::array::from_fn(|layer| material.has(Layer::ALL[layer]))),
            map: MapCodes(std::array::from_fn(|slot| map_code(material, Slot::ALL[slot], sources))),
            rim: material.rim_color != Vec3::ZERO,
            extruded: material.extrusion + material.extrusion_pixels > 0.0,
            mirror: material.screen == Some(Screen::Mirror),
            monitor: matches!(material.screen, Some(Screen::Camera(..))),
            user_shader: user.is_some(),
            user_moves: user.is_some_and(|shader| shader.moves_vertices),
            user_edits: user.is_some_and(|shader| shader.edits_surface),
            reads_backdrop: user.is_some_and(UserShader::reads_backdrop),
        };
        Self { switches, user_code: user.map(surface_code) }
    }
}

fn map_code(material: &Material, slot: Slot, sources: &[Option<TextureSource>]) -> u32 {
    let Some(texture) = material.texture(slot) else { return 0 };
    let binding = sources.iter().position(|&source| source == Some(TextureSource::of(&texture)));
    MapCode {
        slot,
        binding: binding.expect("a source for each texture") as u32,
        uv_set: texture.uv_set as u32,
        is_transformed: texture.transform.is_some(),
    }
    .packed()
}

fn surface_code(shader: &UserShader) -> UserCode {
    let mut hooks = Vec::new();
    if shader.moves_vertices {
        hooks.push(UserShader::MOVE_VERTEX);
    }
    if shader.edits_surface {
        hooks.push(UserShader::EDIT_SURFACE);
    }
    UserCode {
        module: shader.module.clone(),
        source: shader.source.clone(),
        helpers: shader.helpers.clone(),
        helper_file: "surface_helpers",
        hook_file: "lib/user_shader",
        hooks,
    }
}
