//! Shapes, lights and cameras, and where they stand.

use anyhow::Result;
use glam::{DVec3, EulerRot, Quat, UVec2, Vec2, Vec3, vec2};

use super::{
    files::Files,
    table::{Table, Value},
};
use crate::{
    import::mipmaps,
    scene::{
        Casting, Object, Scene,
        animation::Channel,
        camera::{DEFAULT_FOV_DEGREES, Lens, NodeCamera},
        color::srgb_from_linear,
        geometry::Geometry,
        light::{Emitter, Light, LightKind},
        node::{Transform, facing},
        settings::{Choice, choice},
        shapes,
        texture::{Encoding, ImageLevel},
    },
};

const MOST_COPIES: f32 = 65_536.0;

choice!(Shape {
    Square = "square",
    Plane = "plane",
    Cube = "cube",
    Sphere = "sphere",
    Cylinder = "cylinder",
    Cone = "cone",
    Torus = "torus",
});

choice!(LightType {
    Point = "point",
    Spot = "spot",
    Directional = "directional",
    Area = "area",
});

/// `transform`, with what the table says of it.
pub fn transform(table: &Table, transform: Transform) -> Result<Transform> {
    let (mut position, mut rotation, mut scale) = transform.parts();
    let angles = |it: Value| {
        it.vector().map(|it| it.map(f32::to_radians)).map(|it| Quat::from_euler(EulerRot::YXZ, it.y, it.x, it.z))
    };
    table.set("position", &mut position, |it| it.doubles().map(DVec3::from))?;
    table.set("rotation", &mut rotation, angles)?;
    table.set("target", &mut rotation, |it| Ok(facing((DVec3::from(it.doubles()?) - position).as_vec3())))?;
    table.set("scale", &mut scale, Value::vector)?;
    let is_given = ["position", "rotation", "target", "scale"].iter().any(|key| table.get(key).is_some());
    Ok(if is_given { Transform::new(position, rotation, scale) } else { transform })
}

/// Adds a node for the thing, and one for each of its `copies`. Spinning goes into the scene's one animation.
pub fn place(table: &Table, scene: &mut Scene, may_copy: bool) -> Result<Vec<usize>> {
    let (position, rotation, scale) = transform(table, Transform::at(Vec3::ZERO))?.parts();
    let name = table.read("name", Value::text)?.unwrap_or_default();
    let (spin, orbit) = (table.read("spin", Value::number)?, table.read("orbit", Value::number)?);
    let (mut copies, mut step, mut turn) = (1.0, Vec3::ZERO, 0.0);
    if may_copy {
        table.set("copies", &mut copies, |it| it.within(1.0, MOST_COPIES))?;
        table.set("step", &mut step, Value::vector)?;
        table.set("turn", &mut turn, Value::number)?;
    }
    let turning = |scene: &mut Scene, parent, degrees_a_second: Option<f32>| {
        let speed = degrees_a_second.filter(|speed| speed.abs() > 1e-6)?;
        let (node, seconds) = (scene.add_node(parent, Transform::at(Vec3::ZERO)), 360.0 / speed.abs());
        scene.animations[0]
            .channels
            .push(Channel { period: Some(seconds), ..Channel::spin(node, speed.signum(), seconds) });
        Some(node)
    };
    let orbit = turning(scene, None, orbit);
    let copy = |index: u32| {
        let around = Quat::from_rotation_y((turn * index as f32).to_radians());
        let at = around.as_dquat() * position + step.as_dvec3() * f64::from(index);
        let stand = spin.map(|_| scene.add_node(orbit, Transform::new(at, Quat::IDENTITY, Vec3::ONE)));
        let parent = turning(scene, stand, spin).or(stand).or(orbit);
        let node = scene
            .add_node(parent, Transform::new(if stand.is_some() { DVec3::ZERO } else { at }, around * rotation, scale));
        scene.nodes[node].name = name.to_owned();
        node
    };
    Ok((0..copies as u32).map(copy).collect())
}

impl Shape {
    /// Each fills a cube of side 1.
    pub fn geometry(self, segments: u32) -> Geometry {
        let lathe = |outline: &[Vec2]| shapes::lathe(outline, 1.0, 48);
        let mut geometry = Geometry::default();
        let (mut geometry, scale) = match self {
            Self::Square | Self::Plane => {
                let (up, normal) = if self == Self::Square { (Vec3::Y, Vec3::Z) } else { (Vec3::NEG_Z, Vec3::Y) };
                shapes::add_patch(&mut geometry, [segments; 2], |uv| {
                    (Vec3::X * (uv.x - 0.5) + up * (0.5 - uv.y), normal)
                });
                (geometry, 1.0)
            }
            Self::Cube => (shapes::cube(), 1.0),
            Self::Sphere => (shapes::sphere(24), 0.5),
            Self::Cylinder => (lathe(&[vec2(0.0, 0.5), vec2(0.5, 0.5), vec2(0.5, -0.5), vec2(0.0, -0.5)]), 1.0),
            Self::Cone => (lathe(&[vec2(0.0, 0.5), vec2(0.5, -0.5), vec2(0.0, -0.5)]), 1.0),
            Self::Torus => (shapes::torus(0.35, 48), 0.5 / 1.35),
        };
        geometry.positions.iter_mut().for_each(|position| *position *= scale);
        geometry.named(self.name())
    }
}

pub fn object(table: &Table, object: &mut Object) -> Result<()> {
    table.set("casts", &mut object.casts, |it| {
        it.flag().map_or_else(|_| it.choice(), |on| Ok(if on { Casting::On } else { Casting::Off }))
    })?;
    table.set("receives-shadows", &mut object.receives_shadows, Value::flag)
}

pub fn new_light(table: &Table) -> Result<Light> {
    let kind = match table.need("type")?.choice()? {
        LightType::Point => LightKind::Point,
        LightType::Spot => LightKind::Spot { inner: 0.0, outer: std::f32::consts::FRAC_PI_4 },
        LightType::Directional => LightKind::Directional,
        LightType::Area => LightKind::Area { half_size: Vec2::splat(0.5) },
    };
    Ok(Light::new(0, Emitter { kind, intensity: Vec3::ONE, range: None }))
}

pub fn light(table: &Table, mut light: Light, files: &mut Files, scene: &mut Scene) -> Result<Light> {
    table.set("color", &mut light.color, Value::color)?;
    table.set("intensity", &mut light.emitter.intensity, |it| it.within(0.0, 1e17).map(Vec3::splat))?;
    table.set("range", &mut light.emitter.range, |it| it.within(1e-9, 1e9).map(Some))?;
    table.set("importance", &mut light.importance, Value::choice)?;
    table.set("shadows", &mut light.casts_shadows, Value::flag)?;
    table.set("cookie", &mut light.cookie, |it| files.image(it, Encoding::Srgb, scene).map(Some))?;
    table.set("cookie-size", &mut light.cookie_size, |it| it.within(1e-6, 1e9))?;
    let has_range = light.emitter.range.is_some();
    table.set("falloff", &mut light.falloff, |it| {
        if has_range { curve(it, scene).map(Some) } else { Err(it.error("a falloff curve needs a range")) }
    })?;
    let angle = |it: Value| it.within(0.0, 90.0).map(f32::to_radians);
    match &mut light.emitter.kind {
        LightKind::Spot { inner, outer } => {
            table.set("inner-angle", inner, angle)?;
            table.set("outer-angle", outer, angle)?;
            *inner = inner.min(*outer);
        }
        LightKind::Area { half_size } => {
            table.set("size", half_size, |it| Ok(Vec2::from(it.doubles()?.map(|side| side.max(1e-6) as f32 / 2.0))))?
        }
        LightKind::Point | LightKind::Directional => {}
    }
    Ok(light)
}

/// Numbers from 0 to 1, evenly spaced from the light to its range, as an image.
fn curve(value: Value, scene: &mut Scene) -> Result<usize> {
    const TEXELS: u32 = 128;
    let points = value.items().into_iter().map(|it| it.within(0.0, 1.0)).collect::<Result<Vec<_>>>()?;
    let last = points.len().checked_sub(1).ok_or_else(|| value.error("expected some numbers"))?;
    let texel = |index: u32| {
        let place = (index as f32 + 0.5) / TEXELS as f32 * last as f32;
        let (from, to) = (points[place as usize], points[(place as usize + 1).min(last)]);
        [(srgb_from_linear(from + (to - from) * place.fract()) * 255.0).round() as u8; 4]
    };
    Ok(scene.add_image(mipmaps::build(
        ImageLevel { size: UVec2::new(TEXELS, 1), texels: (0..TEXELS).map(texel).collect() },
        Encoding::Srgb,
    )))
}

pub fn camera(table: &Table, scene: &mut Scene) -> Result<()> {
    let node = place(table, scene, false)?[0];
    let near = table.read("near", |it| it.within(1e-9, 1e9))?.unwrap_or(0.02);
    let far = table.read("far", |it| it.within(near * 1.01, 1e12))?;
    let fov = table.read("fov", |it| it.within(0.01, 179.0))?.unwrap_or(DEFAULT_FOV_DEGREES).to_radians();
    let lens = match table.read("orthographic-height", |it| it.within(1e-9, 1e9))? {
        Some(height) => {
            Lens::Orthographic { half_height: height / 2.0, near, far: far.unwrap_or(near + 100.0 * height) }
        }
        None => Lens::Perspective { fov, near, far: far.unwrap_or(f32::INFINITY) },
    };
    let (name, path) = (scene.nodes[node].name.clone(), table.read("path", Value::choice)?);
    scene.cameras.push(NodeCamera { name, index: scene.cameras.len(), node, lens, path });
    Ok(())
}
