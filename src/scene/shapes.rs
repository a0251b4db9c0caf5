//! Simple geometry with normals, tangents and texture coordinates, centred on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::geometry::Geometry;

/// A unit square that faces +Z.
pub fn square() -> Geometry {
    let mut square = Geometry::default();
    add_patch(&mut square, [1, 1], |uv| (vec3(uv.x - 0.5, 0.5 - uv.y, 0.0), Vec3::Z));
    square
}

/// A unit cube.
pub fn cube() -> Geometry {
    let mut cube = Geometry::default();
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
        let right = up.cross(normal);
        add_patch(&mut cube, [1, 1], |uv| (normal / 2.0 + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal));
    }
    cube
}

/// A sphere of radius 1.
pub fn sphere(rings: u32) -> Geometry {
    let mut sphere = Geometry::default();
    add_patch(&mut sphere, [2 * rings, rings], |uv| {
        let normal = around_y(uv.x) * (uv.y * PI).sin() + Vec3::Y * (uv.y * PI).cos();
        (normal, normal)
    });
    sphere
}

/// A ring of radius 1 around Y, made of a tube of radius `thickness`.
pub fn torus(thickness: f32, segments: u32) -> Geometry {
    let mut torus = Geometry::default();
    add_patch(&mut torus, [segments, 12], |uv| {
        let normal = around_y(uv.x) * (uv.y * TAU).sin() + Vec3::Y * (uv.y * TAU).cos();
        (around_y(uv.x) + normal * thickness, normal)
    });
    torus
}

/// Sweeps an outline of (radius, height) points around Y, with a crease at each point.
/// The outline runs downwards on the outside.
pub fn lathe(outline: &[Vec2], segments: u32) -> Geometry {
    let mut lathe = Geometry::default();
    for edge in outline.windows(2) {
        let outward = (edge[1] - edge[0]).perp().normalize();
        add_patch(&mut lathe, [segments, 1], |uv| {
            let sweep = |point: Vec2| around_y(uv.x) * point.x + Vec3::Y * point.y;
            (sweep(edge[0].lerp(edge[1], uv.y)), sweep(outward))
        });
    }
    lathe
}

fn around_y(turns: f32) -> Vec3 {
    vec3((turns * TAU).sin(), 0.0, (turns * TAU).cos())
}

/// Adds a grid of quads. `surface` gives position and normal; seen from the front, u runs right and v down.
pub fn add_patch(geometry: &mut Geometry, [columns, rows]: [u32; 2], surface: impl Fn(Vec2) -> (Vec3, Vec3)) {
    let first = geometry.positions.len() as u32;
    geometry.uv_sets.resize(1, Vec::new());
    for row in 0..=rows {
        for column in 0..=columns {
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = surface(uv);
            // The tangent, by a finite difference.
            let (further_along_u, _) = surface(uv + Vec2::X * 1e-3);
            let along_u = further_along_u - position;
            geometry.positions.push(position);
            geometry.normals.push(normal);
            geometry.tangents.push(along_u.normalize_or(Vec3::X).extend(1.0));
            geometry.uv_sets[0].push(uv);
            if row < rows && column < columns {
                let top = first + row * (columns + 1) + column;
                let bottom = top + columns + 1;
                geometry.indices.extend([top, bottom, top + 1, top + 1, bottom, bottom + 1]);
            }
        }
    }
}
