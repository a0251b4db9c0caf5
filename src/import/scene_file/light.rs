//! A light's keys, for a new one or over a model's.

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3};

use super::{
    files::Files,
    table::{Table, Value},
};
use crate::{
    import::{image::Role, mipmaps},
    scene::{
        Scene,
        color::srgb_from_linear,
        light::{Light, LightKind},
        property::UNLIMITED,
        texture::{Encoding, ImageLevel},
    },
};

pub fn read(table: &Table, mut light: Light, files: &mut Files, scene: &mut Scene) -> Result<Light> {
    table.set("color", &mut light.color, Value::tint)?;
    table.set("intensity", &mut light.emitter.intensity, |it| it.within(0.0, 1e17).map(Vec3::splat))?;
    table.set("range", &mut light.emitter.range, |it| {
        (it.text().ok() != Some(UNLIMITED)).then(|| it.within(1e-9, 1e9)).transpose()
    })?;
    table.set("removed", &mut light.is_removed, Value::flag)?;
    table.set("importance", &mut light.importance, Value::choice)?;
    table.set("shadows", &mut light.casts_shadows, Value::flag)?;
    table.set("cookie", &mut light.cookie, |it| files.image(it, Role::Color, scene).map(Some))?;
    table.set("cookie-size", &mut light.cookie_size, |it| it.within(1e-6, 1e9))?;
    let has_range = light.emitter.range.is_some() || table.get("range").is_some();
    table.set("falloff", &mut light.falloff, |it| {
        if has_range { curve(it, files, scene).map(Some) } else { Err(it.error("a falloff curve needs a range")) }
    })?;
    let angle = |it: Value| it.within(0.0, 90.0).map(f32::to_radians);
    match &mut light.emitter.kind {
        LightKind::Spot { inner, outer } => {
            table.set("inner-angle", inner, angle)?;
            table.set("outer-angle", outer, angle)?;
        }
        LightKind::Area { half_size } => {
            table.set("size", half_size, |it| Ok(Vec2::from(it.doubles()?.map(|side| side.max(1e-6) as f32 / 2.0))))?
        }
        LightKind::Point | LightKind::Directional => {}
    }
    Ok(light)
}

/// Numbers from 0 to 1, evenly spaced from the light to its range, as an image.
fn curve(value: Value, files: &mut Files, scene: &mut Scene) -> Result<usize> {
    const TEXELS: u32 = 128;
    let points = value.items().into_iter().map(|it| it.within(0.0, 1.0)).collect::<Result<Vec<_>>>()?;
    let last = points.len().checked_sub(1).ok_or_else(|| value.error("expected some numbers"))?;
    let texel = |index: u32| {
        let place = (index as f32 + 0.5) / TEXELS as f32 * last as f32;
        let (from, to) = (points[place as usize], points[(place as usize + 1).min(last)]);
        [(srgb_from_linear(from + (to - from) * place.fract()) * 255.0).round() as u8; 4]
    };
    let image = files.curves.entry((0..TEXELS).map(texel).collect()).or_insert_with_key(|texels| {
        scene.add_image(mipmaps::build(
            ImageLevel { size: UVec2::new(TEXELS, 1), texels: texels.clone() },
            Encoding::Srgb,
        ))
    });
    Ok(*image)
}
