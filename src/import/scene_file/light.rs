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
        property::{CONE_ANGLE_LIMITS, LIGHT_RANGE_LIMITS, Property, UNLIMITED},
        texture::{Encoding, ImageLevel},
    },
};

pub fn read(table: &Table, mut light: Light, files: &mut Files, scene: &mut Scene) -> Result<Light> {
    table.set(&Property::Color.key(), &mut light.color, Value::tint)?;
    table.set(&Property::Intensity.key(), &mut light.emitter.intensity, |value| {
        value.within(0.0, 1e17).map(Vec3::splat)
    })?;
    table.set(&Property::Range.key(), &mut light.emitter.range, range)?;
    table.set(&Property::Removed.key(), &mut light.is_removed, Value::flag)?;
    table.set(&Property::Importance.key(), &mut light.importance, Value::choice)?;
    table.set(&Property::Shadows.key(), &mut light.casts_shadows, Value::flag)?;
    table.set("cookie", &mut light.cookie, |name| files.image(name, Role::Color, scene).map(Some))?;
    table.set("cookie-size", &mut light.cookie_size, |value| value.within(1e-6, 1e9))?;
    let has_range = light.emitter.range.is_some() || table.get(&Property::Range.key()).is_some();
    if let Some(value) = table.get("falloff") {
        if !has_range {
            return Err(value.error("a falloff curve needs a range"));
        }
        light.falloff = Some(curve(value, files, scene)?);
    }
    let angle = |value: Value| value.within_limits(CONE_ANGLE_LIMITS).map(f32::to_radians);
    match &mut light.emitter.kind {
        LightKind::Spot { inner, outer } => {
            table.set(&Property::InnerAngle.key(), inner, angle)?;
            table.set(&Property::OuterAngle.key(), outer, angle)?;
        }
        LightKind::Area { half_size } => {
            table.set(&Property::Size.key(), half_size, half_size_of)?;
        }
        LightKind::Point | LightKind::Directional => {}
    }
    Ok(light)
}

fn range(value: Value) -> Result<Option<f32>> {
    if value.text().is_ok_and(|text| text == UNLIMITED) {
        return Ok(None);
    }
    value.within_limits(LIGHT_RANGE_LIMITS).map(Some)
}

/// Half of an area light's width and height.
fn half_size_of(size: Value) -> Result<Vec2> {
    let sides = size.doubles::<2>()?;
    Ok(Vec2::from(sides.map(|side| side.max(1e-6) as f32 / 2.0)))
}

/// Numbers from 0 to 1, evenly spaced from the light to its range, as an image.
fn curve(value: Value, files: &mut Files, scene: &mut Scene) -> Result<usize> {
    const TEXELS: u32 = 128;
    let points = value.items().into_iter().map(|item| item.within(0.0, 1.0)).collect::<Result<Vec<_>>>()?;
    let last = points.len().checked_sub(1).ok_or_else(|| value.error("expected some numbers"))?;
    let texel = |index: u32| {
        let place = (index as f32 + 0.5) / TEXELS as f32 * last as f32;
        let (from, to) = (points[place as usize], points[(place as usize + 1).min(last)]);
        [(srgb_from_linear(from + (to - from) * place.fract()) * 255.0).round() as u8; 4]
    };
    let texels: Vec<_> = (0..TEXELS).map(texel).collect();
    if let Some(&image) = files.curves.get(&texels) {
        return Ok(image);
    }
    let level = ImageLevel { size: UVec2::new(TEXELS, 1), texels: texels.clone() };
    let image = scene.add_image(mipmaps::build(level, Encoding::Srgb));
    files.curves.insert(texels, image);
    Ok(image)
}
