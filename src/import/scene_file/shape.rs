//! The shapes, and the keys of any object.

use anyhow::Result;
use glam::{Vec2, Vec3, vec2};

use super::table::{Table, Value};
use crate::scene::{
    Casting, Object,
    geometry::Geometry,
    settings::{Choice, choice},
    shapes,
};

choice!(Shape {
    Square = "square",
    Plane = "plane",
    Cube = "cube",
    Sphere = "sphere",
    Cylinder = "cylinder",
    Cone = "cone",
    Torus = "torus",
});

impl Shape {
    /// Each fills a cube of side 1.
    pub fn geometry(self, segments: u32) -> Geometry {
        let lathe = |outline: &[Vec2]| shapes::lathe(outline, 48);
        let (mut geometry, scale) = match self {
            Self::Square | Self::Plane => {
                let (up, normal) = if self == Self::Square { (Vec3::Y, Vec3::Z) } else { (Vec3::NEG_Z, Vec3::Y) };
                let mut patch = Geometry::default();
                shapes::add_patch(&mut patch, [segments; 2], |uv| (Vec3::X * (uv.x - 0.5) + up * (0.5 - uv.y), normal));
                (patch, 1.0)
            }
            Self::Cube => (shapes::cube(), 1.0),
            Self::Sphere => (shapes::sphere(24), 0.5),
            Self::Cylinder => (lathe(&[vec2(0.0, 0.5), vec2(0.5, 0.5), vec2(0.5, -0.5), vec2(0.0, -0.5)]), 1.0),
            Self::Cone => (lathe(&[vec2(0.0, 0.5), vec2(0.5, -0.5), vec2(0.0, -0.5)]), 1.0),
            Self::Torus => (shapes::torus(0.35, 48), 0.5 / 1.35),
        };
        for position in &mut geometry.positions {
            *position *= scale;
        }
        geometry.named(self.name())
    }
}

pub fn object(table: &Table, object: &mut Object) -> Result<()> {
    table.set("casts", &mut object.casts, casting)?;
    table.set("receives-shadows", &mut object.receives_shadows, Value::flag)
}

/// One of [`Casting`]'s names, or a flag. `two-sided` is another name for `on`.
fn casting(value: Value) -> Result<Casting> {
    if let Ok(casts) = value.flag() {
        return Ok(if casts { Casting::On } else { Casting::Off });
    }
    if value.text()? == "two-sided" { Ok(Casting::On) } else { value.choice() }
}
