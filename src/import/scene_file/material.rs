//! A material's keys, for a new one or over a model's.

use anyhow::{Context, Result};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{
    files::Files,
    shader::set_parameters,
    table::{BRIGHTEST_TINT, Table, Value},
};
use crate::{
    import::user_shader::ShaderKind,
    import::{
        budget::{BYTES_PER_OBJECT, Budget},
        image::Role,
    },
    scene::{
        Casting, Object, Scene,
        geometry::MOST_UV_SETS,
        material::{Alpha, Factor, Material, Model, Screen, Slot},
        origins::MirrorMaterial,
        property::{OPACITY_LIMITS, Property},
        settings::Choice,
        shader::UserShader,
        state::{Blend, BlendMode, BlendOperation, Cull, DepthTest, State, Stencil, StencilTest, StencilWrite},
        texture::UvTransform,
    },
};

/// An outline or an X-ray: a second material that each object of the first is also drawn with.
pub struct Companion {
    original: usize,
    material: Material,
}

/// A texture that a material can be given.
struct TextureKey {
    name: String,
    slot: Slot,
    role: Role,
}

/// Changes the scene's material at `index` by what the table says.
pub fn read(
    table: &Table,
    index: usize,
    files: &mut Files,
    scene: &mut Scene,
    companions: &mut Vec<Companion>,
) -> Result<()> {
    let mut material = scene.materials[index].clone();
    factors(table, &mut material)?;
    table.set(&Property::Opacity.key(), &mut material.base_color.w, |value| value.within_limits(OPACITY_LIMITS))?;
    table.set("model", &mut material.model, Value::choice)?;
    table.set(&Property::DoubleSided.key(), &mut material.double_sided, Value::flag)?;
    alpha_mode(table, &mut material)?;
    state(table, &mut material.state)?;

    if let Some(name) = table.get("shader") {
        material.shader =
            Some(Box::new(UserShader { material: Some(index), ..files.shader(name, ShaderKind::Surface)? }));
    }
    if let Some(shader) = &mut material.shader {
        set_parameters(table, shader)?;
    }
    let mut material = textures(table, material, files, scene)?;
    screen(table, &mut material, scene)?;

    if let Some(value) = table.get("outline") {
        let outline = value.table(|table| outline(table, &material))?;
        companions.push(Companion { original: index, material: outline });
    }
    if let Some(color) = table.read("x-ray", Value::tint)? {
        companions.push(Companion { original: index, material: x_ray(&material, color) });
        // The X-ray is drawn before the object itself, so that only other things count as hiding it.
        material.state.order += 1;
    }
    scene.materials[index] = material;
    Ok(())
}

fn factors(table: &Table, material: &mut Material) -> Result<()> {
    for &factor in Factor::ALL {
        let Some(value) = table.get(&Property::Factor(factor).key()) else { continue };
        match material.factor(factor).len() {
            1 => material.set(factor, &[value.number()?]),
            4 if value.items().len() == 4 => material.set(factor, &value.color_with_alpha()?.to_array()),
            // Emission is in nits, so no number is too large to be meant.
            _ if factor == Factor::Emission => material.set(factor, &value.color(f32::INFINITY)?.to_array()),
            _ => material.set(factor, &value.color(factor.range().end().min(BRIGHTEST_TINT))?.to_array()),
        }
    }
    Ok(())
}

/// A blend mode, or an alpha below 1, means blending unless the table names another mode.
fn alpha_mode(table: &Table, material: &mut Material) -> Result<()> {
    let base_color = table.get(&Property::Factor(Factor::BaseColor).key());
    let gives_alpha =
        table.get(&Property::Opacity.key()).is_some() || base_color.is_some_and(|color| color.items().len() == 4);
    if table.get("blend").is_some() || (gives_alpha && material.base_color.w < 1.0) {
        material.alpha = Alpha::Blend;
    }
    table.set(&Property::Alpha.key(), &mut material.alpha, Value::choice)
}

fn state(table: &Table, state: &mut State) -> Result<()> {
    table.set("blend", &mut state.blend, blend)?;
    table.set("cull", &mut state.cull, |value| value.choice().map(Some))?;
    table.set("depth-test", &mut state.depth_test, Value::choice)?;
    table.set("depth-write", &mut state.depth_write, |value| value.flag().map(Some))?;
    table.set("depth-primed", &mut state.is_depth_primed, Value::flag)?;
    table.set("stencil", &mut state.stencil, |value| value.table(stencil).map(Some))?;
    table.set("color-mask", &mut state.color_mask, color_mask)?;
    table.set("order", &mut state.order, |value| Ok(value.within(-1e6, 1e6)? as i32))
}

/// A mode's name, or a table of factors.
fn blend(value: Value) -> Result<Blend> {
    if !value.is_table() {
        return value.choice::<BlendMode>().map(Blend::Named);
    }
    value.table(|table| {
        let source = table.need("source")?.choice()?;
        let destination = table.need("destination")?.choice()?;
        let operation = table.read("operation", Value::choice)?.unwrap_or(BlendOperation::Add);
        Ok(Blend::Explicit { source, destination, operation })
    })
}

fn stencil(table: &Table) -> Result<Stencil> {
    let test = table.read("test", Value::choice)?.unwrap_or(StencilTest::Always);
    let write = table.read("write", Value::choice)?.unwrap_or(StencilWrite::Keep);
    let reference = table.read("reference", |value| value.within(0.0, 255.0))?.unwrap_or(1.0) as u8;
    Ok(Stencil { reference, test, write })
}

fn color_mask(value: Value) -> Result<[bool; 3]> {
    let letters = value.text()?;
    if !letters.chars().all(|letter| "rgb".contains(letter)) {
        return Err(value.error("expected some of the letters rgb"));
    }
    Ok(['r', 'g', 'b'].map(|channel| letters.contains(channel)))
}

/// Its shader's textures come first, so that their names win over the standard ones.
fn texture_keys(material: &Material) -> Vec<TextureKey> {
    let mut keys = Vec::new();
    if let Some(shader) = &material.shader {
        for ((name, encoding), slot) in shader.textures.iter().zip(Slot::USER) {
            keys.push(TextureKey { name: name.clone(), slot, role: Role::plain(*encoding) });
        }
    }
    for &slot in Slot::ALL {
        if !Slot::USER.contains(&slot) {
            let role = Role::of(slot, material.hides_clear_texels());
            keys.push(TextureKey { name: slot.name().to_owned(), slot, role });
        }
    }
    keys
}

fn textures(table: &Table, mut material: Material, files: &mut Files, scene: &mut Scene) -> Result<Material> {
    let keys = texture_keys(&material);
    let tiling = table.read("tiling", Value::doubles::<2>)?;
    let tiling = tiling.map(|[u, v]| UvTransform { scale: Vec2::new(u as f32, v as f32), ..UvTransform::IDENTITY });
    let last_uv_set = (MOST_UV_SETS - 1) as f32;
    let light_uv_set = table.read("light-map-uv-set", |value| value.within(0.0, last_uv_set))?.unwrap_or(0.0) as usize;
    for (name, value) in table.named("textures")? {
        let key = &keys[value.find("texture", name, keys.iter().map(|key| key.name.as_str()))?];
        material = material.with_texture(key.slot, files.image(value, key.role, scene)?);
        if let Some(texture) = &mut material.textures[key.slot as usize] {
            // A light map covers its surface once, so it is never tiled.
            if key.slot == Slot::Light {
                texture.uv_set = light_uv_set;
            } else {
                texture.transform = tiling;
            }
        }
    }
    Ok(material)
}

fn screen(table: &Table, material: &mut Material, scene: &Scene) -> Result<()> {
    if let Some(is_mirror) = table.read("mirror", Value::flag)? {
        material.screen = is_mirror.then_some(Screen::Mirror);
    }
    if let Some(value) = table.get("monitor") {
        material.screen = Some(value.table(|table| monitor(table, scene))?);
    }
    // The picture takes the place of the emission texture, so with no emission it would not show.
    if matches!(material.screen, Some(Screen::Camera(..))) && material.emission == Vec3::ZERO {
        material.emission = Vec3::ONE;
    }
    Ok(())
}

fn monitor(table: &Table, scene: &Scene) -> Result<Screen> {
    let name = table.need("camera")?;
    let camera = name.find("camera", name.text()?, scene.cameras.iter().map(|camera| camera.name.as_str()))?;
    let size = table.read("size", Value::doubles)?.unwrap_or([512.0; 2]);
    Ok(Screen::Camera(camera, UVec2::from(size.map(|side| side.clamp(1.0, 8192.0) as u32))))
}

/// It has the material's shape and holes, but not its surface.
fn companion_of(material: &Material, role: &str, base_color: Vec4) -> Material {
    let mut companion = Material {
        model: Model::Unlit,
        base_color,
        shader: material.shader.clone(),
        ..Material::default().named(&format!("{}'s {role}", material.name))
    };
    for slot in Slot::USER {
        companion.textures[slot as usize] = material.texture(slot);
    }
    if material.alpha == Alpha::Opaque {
        // With no holes to cut, only the shader's vertex function is wanted.
        if let Some(shader) = &mut companion.shader {
            shader.edits_surface = false;
        }
        return companion;
    }
    // What the texture's alpha must reach. A blended object is taken to end where half of it is gone.
    let cutoff = if material.alpha == Alpha::Mask { material.alpha_cutoff / material.base_color.w } else { 0.5 };
    companion.set(Factor::AlphaCutoff, &[cutoff * base_color.w]);
    companion.textures[Slot::BaseColor as usize] = material.texture(Slot::BaseColor);
    Material { alpha: Alpha::Mask, borrows_holes: true, ..companion }
}

/// An inverted hull: the back faces, pushed out along their normals.
fn outline(table: &Table, material: &Material) -> Result<Material> {
    let width = table.read("width", |value| value.within(0.0, 1e3))?;
    let pixels = table.get("pixels");
    let color = table.read("color", Value::tint)?.unwrap_or(Vec3::ZERO);
    let extrusion_pixels = match pixels {
        Some(pixels) => pixels.within(0.0, 1e3)?,
        None if width.is_some() => 0.0,
        None => 2.0,
    };
    Ok(Material {
        extrusion: width.unwrap_or(0.0),
        extrusion_pixels,
        state: State { cull: Some(Cull::Front), ..State::PLAIN },
        ..companion_of(material, "outline", color.extend(1.0))
    })
}

/// Shows the object only where something else is in front of it.
fn x_ray(material: &Material, color: Vec3) -> Material {
    Material {
        alpha: Alpha::Blend,
        state: State { depth_test: DepthTest::Farther, ..material.state },
        ..companion_of(material, "x-ray", color.extend(0.6))
    }
}

/// Adds the objects that outlines and X-rays are, and gives each mirror a material of its own.
pub fn finish(scene: &mut Scene, companions: Vec<Companion>, budget: &Budget) -> Result<()> {
    /// With its buffer and its bind group in the renderer.
    const BYTES_PER_MATERIAL: usize = 8 << 10;
    for companion in companions {
        let material = scene.add_material(companion.material);
        let mut copies = Vec::new();
        for &object in &scene.objects {
            if object.material == companion.original {
                copies.push(Object { material, casts: Casting::Off, ..object });
            }
        }
        budget.spend(copies.len() as u64, BYTES_PER_OBJECT).context("its outlines and X-rays")?;
        scene.objects.extend(copies);
    }
    for index in 0..scene.objects.len() {
        let material = scene.material_of(index);
        if material.screen == Some(Screen::Mirror) {
            budget.spend(1, BYTES_PER_MATERIAL).context("its mirrors")?;
            let original = scene.objects[index].material;
            let copy = scene.add_material(material.clone());
            scene.objects[index].material = copy;
            scene.origins.mirror_materials.push(MirrorMaterial { copy, original });
        }
    }
    Ok(())
}
