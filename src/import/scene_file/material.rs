//! A material's keys, for a new one or over a model's.

use anyhow::{Context, Result};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{
    files::Files,
    shader::set_parameters,
    table::{BRIGHTEST_TINT, Table, Value},
};
use crate::import::{
    budget::{BYTES_PER_OBJECT, Budget},
    image::Role,
};
use crate::scene::{
    Casting, Object, Scene,
    material::{Alpha, Factor, Material, Model, Screen, Slot},
    property::Property,
    settings::Choice,
    shader::UserShader,
    state::{Blend, BlendMode, BlendOperation, Cull, DepthTest, State, Stencil, StencilTest, StencilWrite},
    texture::UvTransform,
};

/// A material, and a second one that each of its objects is also drawn with.
pub type Companion = (usize, Material);

pub fn read(
    table: &Table,
    index: usize,
    files: &mut Files,
    scene: &mut Scene,
    companions: &mut Vec<Companion>,
) -> Result<()> {
    let mut material = scene.materials[index].clone();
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
    table.set("opacity", &mut material.base_color.w, |it| it.within(0.0, 1.0))?;
    table.set("model", &mut material.model, Value::choice)?;
    table.set("double-sided", &mut material.double_sided, Value::flag)?;
    let gives_alpha = table.get("opacity").is_some() || table.get("base-color").is_some_and(|it| it.items().len() == 4);
    if table.get("blend").is_some() || (gives_alpha && material.base_color.w < 1.0) {
        material.alpha = Alpha::Blend;
    }
    table.set("alpha", &mut material.alpha, Value::choice)?;
    state(table, &mut material.state)?;

    table.set("shader", &mut material.shader, |it| {
        Ok(Some(Box::new(UserShader { material: Some(index), ..files.shader(it)? })))
    })?;
    material.shader.as_mut().map(|shader| set_parameters(table, shader)).transpose()?;
    let mut material = textures(table, material, files, scene)?;

    table.set("mirror", &mut material.screen, |it| Ok(it.flag()?.then_some(Screen::Mirror)))?;
    table.set("monitor", &mut material.screen, |it| it.table(|it| monitor(it, scene)).map(Some))?;
    if matches!(material.screen, Some(Screen::Camera(..))) && material.emission == Vec3::ZERO {
        material.emission = Vec3::ONE;
    }
    companions.extend(table.read("outline", |it| it.table(|it| outline(it, &material)))?.map(|it| (index, it)));
    if let Some(color) = table.read("x-ray", Value::tint)? {
        // Drawn before the object itself, so that only other things count as hiding it.
        let state = State { depth_test: DepthTest::Farther, ..material.state };
        let x_ray = companion_of(&material, "x-ray", color.extend(0.6));
        companions.push((index, Material { alpha: Alpha::Blend, state, ..x_ray }));
        material.state.order += 1;
    }
    scene.materials[index] = material;
    Ok(())
}

fn state(table: &Table, state: &mut State) -> Result<()> {
    let explicit = |it: &Table| {
        let (source, destination) = (it.need("source")?.choice()?, it.need("destination")?.choice()?);
        Ok(Blend::Explicit {
            source,
            destination,
            operation: it.read("operation", Value::choice)?.unwrap_or(BlendOperation::Add),
        })
    };
    let stencil = |it: &Table| {
        let (test, write) = (it.read("test", Value::choice)?, it.read("write", Value::choice)?);
        let reference = it.read("reference", |it| it.within(0.0, 255.0))?.unwrap_or(1.0) as u8;
        Ok(Some(Stencil {
            reference,
            test: test.unwrap_or(StencilTest::Always),
            write: write.unwrap_or(StencilWrite::Keep),
        }))
    };
    let mask = |it: Value| {
        let letters = Some(it.text()?).filter(|letters| letters.chars().all(|letter| "rgb".contains(letter)));
        letters
            .map(|letters| ['r', 'g', 'b'].map(|it| letters.contains(it)))
            .ok_or_else(|| it.error("expected some of the letters rgb"))
    };
    table.set("blend", &mut state.blend, |it| {
        if it.is_table() { it.table(explicit) } else { it.choice::<BlendMode>().map(Blend::Named) }
    })?;
    table.set("cull", &mut state.cull, |it| it.choice().map(Some))?;
    table.set("depth-test", &mut state.depth_test, Value::choice)?;
    table.set("depth-write", &mut state.depth_write, |it| it.flag().map(Some))?;
    table.set("depth-primed", &mut state.is_depth_primed, Value::flag)?;
    table.set("stencil", &mut state.stencil, |it| it.table(stencil))?;
    table.set("color-mask", &mut state.color_mask, mask)?;
    table.set("order", &mut state.order, |it| Ok(it.within(-1e6, 1e6)? as i32))
}

fn textures(table: &Table, mut material: Material, files: &mut Files, scene: &mut Scene) -> Result<Material> {
    let users = material
        .shader
        .iter()
        .flat_map(|it| it.textures.clone())
        .zip(Slot::USER)
        .map(|((name, encoding), slot)| (name, slot, Role::plain(encoding)));
    let standard = Slot::ALL
        .iter()
        .filter(|slot| !Slot::USER.contains(slot))
        .map(|&slot| (slot.name().to_owned(), slot, Role::of(slot, material.hides_clear_texels())));
    let slots: Vec<_> = users.chain(standard).collect();
    let tiling = table
        .read("tiling", Value::doubles::<2>)?
        .map(|it| UvTransform { scale: Vec2::from(it.map(|it| it as f32)), ..UvTransform::IDENTITY });
    let light_uv_set = table.read("light-map-uv-set", |it| it.within(0.0, 7.0))?.unwrap_or(0.0) as usize;
    for (name, value) in table.named("textures")? {
        let (_, slot, role) = slots[value.find("texture", name, slots.iter().map(|it| it.0.as_str()))?];
        material = material.with_texture(slot, files.image(value, role, scene)?);
        for texture in material.textures[slot as usize].iter_mut() {
            (texture.transform, texture.uv_set) = if slot == Slot::Light { (None, light_uv_set) } else { (tiling, 0) };
        }
    }
    Ok(material)
}

fn monitor(table: &Table, scene: &Scene) -> Result<Screen> {
    let name = table.need("camera")?;
    let camera = name.find("camera", name.text()?, scene.cameras.iter().map(|it| it.name.as_str()))?;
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
    Slot::USER.iter().for_each(|&slot| companion.textures[slot as usize] = material.texture(slot));
    if material.alpha == Alpha::Opaque {
        if let Some(shader) = &mut companion.shader {
            shader.code = shader.code.replace("edit_surface", "unused_surface").into();
        }
        return companion;
    }
    // What the texture's alpha must reach. A blended object is taken to end where half of it is gone.
    let cutoff = if material.alpha == Alpha::Mask { material.alpha_cutoff / material.base_color.w } else { 0.5 };
    companion.set(Factor::AlphaCutoff, &[cutoff * base_color.w]);
    companion.textures[Slot::BaseColor as usize] = material.texture(Slot::BaseColor);
    Material { alpha: Alpha::Mask, borrows_holes: true, ..companion }
}

fn outline(table: &Table, material: &Material) -> Result<Material> {
    let [width, pixels] = ["width", "pixels"].map(|key| table.read(key, |it| it.within(0.0, 1e3)));
    let width = width?;
    let color = table.read("color", Value::tint)?.unwrap_or(Vec3::ZERO);
    Ok(Material {
        extrusion: width.unwrap_or(0.0),
        extrusion_pixels: pixels?.unwrap_or(if width.is_some() { 0.0 } else { 2.0 }),
        state: State { cull: Some(Cull::Front), ..State::PLAIN },
        ..companion_of(material, "outline", color.extend(1.0))
    })
}

/// Adds the objects that outlines and X-rays are, and gives each mirror a material of its own.
pub fn finish(scene: &mut Scene, companions: Vec<Companion>, budget: &Budget) -> Result<()> {
    /// With its buffer and its bind group in the renderer.
    const BYTES_PER_MATERIAL: usize = 8 << 10;
    for (original, companion) in companions {
        let material = scene.add_material(companion);
        let copies = scene.objects.iter().filter(|it| it.material == original).map(|&it| Object {
            material,
            casts: Casting::Off,
            ..it
        });
        let copies: Vec<_> = copies.collect();
        budget.spend(copies.len() as u64, BYTES_PER_OBJECT).context("its outlines and X-rays")?;
        scene.objects.extend(copies);
    }
    for index in 0..scene.objects.len() {
        let material = scene.material_of(index);
        if material.screen == Some(Screen::Mirror) {
            budget.spend(1, BYTES_PER_MATERIAL).context("its mirrors")?;
            let (twin, object) = (scene.add_material(material.clone()), &mut scene.objects[index]);
            scene.origins.twins.push((twin, std::mem::replace(&mut object.material, twin)));
        }
    }
    Ok(())
}
