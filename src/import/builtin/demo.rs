//! The built-in scene: an arcaded court at dusk, with an armillary sphere, glass globes and drifting lanterns.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::masonry::{Masonry, project_texture};
use crate::scene::{
    Casting, Object, Scene,
    animation::{Animation, Channel},
    camera::{Lens, NodeCamera},
    color,
    geometry::Geometry,
    light::{Emitter, Light, LightKind},
    material::{Alpha, Material},
    node::Transform,
    settings::{Environment, Settings},
    shapes,
};

// Lengths are in metres. The court is centred on the origin, with its length along Z.
/// From one column to the next.
const BAY: f32 = 3.0;
const HALF_WIDTH: f32 = 7.5;
const HALF_LENGTH: f32 = 15.0;
/// From the columns to the wall behind them.
const AISLE: f32 = 3.0;
const COLUMN_HEIGHT: f32 = 3.0;
const STOREY: f32 = 5.0;
const LANTERNS: usize = 360;
const LOOP_SECONDS: f32 = 48.0;
const CENTREPIECE: Vec3 = vec3(0.0, 3.0, 0.0);

pub fn demo() -> (Scene, Settings) {
    let mut scene = Scene::default();
    scene.animations.push(Animation { name: "Drift".to_owned(), channels: Vec::new() });
    build_court(&mut scene);
    build_armillary(&mut scene);
    build_globes(&mut scene);
    build_lanterns(&mut scene);
    let node = scene.add_node(None, Transform::aimed(vec3(3.4, 1.7, 11.5), vec3(-0.9, 3.1, 0.0)));
    let lens = Lens::Perspective { fov: 0.85, near: 0.05, far: f32::INFINITY };
    scene.cameras.push(NodeCamera { name: "Court".to_owned(), index: 0, node, lens, width: None, path: None });
    scene.origins.models = vec![vec![scene.spans_since(&Default::default())]];
    let settings = Settings {
        camera: Some("Court".to_owned()),
        environment: Environment::Dusk,
        exposure: Some(1.0),
        ..Settings::default()
    };
    (scene, settings)
}

/// One of the objects that each bay repeats.
#[derive(Clone, Copy)]
struct BayPart {
    geometry: usize,
    material: usize,
    /// From the floor under the middle of the arch. +Z points into the court.
    offset: Vec3,
}

fn build_court(scene: &mut Scene) {
    let colors = [vec3(0.42, 0.40, 0.38), vec3(0.07, 0.07, 0.08)];
    let paving = Masonry { blocks: Vec2::splat(4.0), stagger: 0.0, colors, roughness: 0.24, grain: 0.0002 }
        .material(scene, "Paving");
    let colors = [vec3(0.62, 0.55, 0.46), vec3(0.58, 0.52, 0.45)];
    let ashlar = Masonry { blocks: vec2(4.0, 10.0), stagger: 0.5, colors, roughness: 0.7, grain: 0.006 }
        .material(scene, "Ashlar");
    let marble = scene.add_material(Material::plain(vec3(0.72, 0.69, 0.64), 0.0, 0.35).named("Marble"));
    let floor = scene.add_geometry(block(2.0 * vec3(HALF_WIDTH + AISLE, 0.1, HALF_LENGTH + AISLE)).named("Floor"));
    scene.place(floor, paving, Transform::at(Vec3::NEG_Y * 0.1));

    let column = scene.add_geometry(column().named("Column"));
    let arch = scene.add_geometry(arch().named("Arch"));
    let cornice = scene.add_geometry(block(vec3(BAY, 0.22, 0.95)).named("Cornice"));
    let ceiling = scene.add_geometry(block(vec3(BAY, 0.1, AISLE)).named("Ceiling"));
    let wall = scene.add_geometry(block(vec3(BAY, STOREY, 0.3)).named("Wall"));
    let open_bay = [
        BayPart { geometry: arch, material: ashlar, offset: Vec3::ZERO },
        BayPart { geometry: column, material: marble, offset: vec3(-BAY / 2.0, 0.0, 0.0) },
        BayPart { geometry: cornice, material: marble, offset: vec3(0.0, STOREY - 0.1, 0.0) },
        BayPart { geometry: ceiling, material: ashlar, offset: vec3(0.0, STOREY - 0.15, -AISLE / 2.0) },
    ];
    let mut walled_bay = open_bay.to_vec();
    walled_bay.push(BayPart { geometry: wall, material: ashlar, offset: vec3(0.0, STOREY / 2.0, -AISLE) });
    for side in 0..4 {
        let rotation = Quat::from_rotation_y(side as f32 * FRAC_PI_2);
        let (half_span, distance) = if side % 2 == 0 { (HALF_WIDTH, HALF_LENGTH) } else { (HALF_LENGTH, HALF_WIDTH) };
        // The far side is one open storey, to show the sunset.
        let is_far_side = side == 0;
        let storeys = if is_far_side { 1 } else { 2 };
        let parts = if is_far_side { open_bay.as_slice() } else { walled_bay.as_slice() };
        for storey in 0..storeys {
            for bay in 0..(2.0 * half_span / BAY) as usize {
                let position = vec3((bay as f32 + 0.5) * BAY - half_span, storey as f32 * STOREY, -distance);
                add_bay(scene, parts, Transform::new(rotation * position, rotation, Vec3::ONE));
            }
        }
    }
    // A bay has only its left column, so this corner, over the open side, would have none.
    scene.place(column, marble, Transform::at(vec3(-HALF_WIDTH, STOREY, -HALF_LENGTH)));
    let steps = [(0.0, 0.9), (0.7, 0.9), (0.55, 0.75), (0.55, 0.36), (1.9, 0.36), (1.9, 0.18), (2.4, 0.18), (2.4, 0.0)];
    let plinth = scene.add_geometry(shapes::lathe(&steps.map(Vec2::from), 64).named("Plinth"));
    scene.place(plinth, marble, Transform::at(Vec3::ZERO));
}

/// With a spotlight that shines up its column.
fn add_bay(scene: &mut Scene, parts: &[BayPart], transform: Transform) {
    let bay = Some(scene.add_node(None, transform));
    for part in parts {
        attach(scene, bay, part.geometry, part.material, Transform::at(part.offset));
    }
    let uplight = Transform::aimed(vec3(-BAY / 2.0, 0.15, 1.1), vec3(-BAY / 2.0, 3.4, 0.0));
    let kind = LightKind::Spot { inner: 0.15, outer: 0.5 };
    scene.add_light(bay, uplight, Emitter { kind, intensity: vec3(1.0, 0.6, 0.3) * 16.0, range: Some(6.0) });
}

fn block(size: Vec3) -> Geometry {
    let mut block = shapes::cube();
    for position in &mut block.positions {
        *position *= size;
    }
    project_texture(&mut block);
    block
}

fn column() -> Geometry {
    // Each point is a radius and a height, from the top down. The capital's heights are from the column's top.
    let capital = [(0.0, 0.0), (0.44, 0.0), (0.44, -0.12), (0.38, -0.14), (0.25, -0.36), (0.28, -0.4), (0.22, -0.44)];
    let base = [(0.27, 0.4), (0.34, 0.33), (0.3, 0.25), (0.42, 0.17), (0.42, 0.0)];
    let outline =
        capital.map(|(radius, drop)| vec2(radius, COLUMN_HEIGHT + drop)).into_iter().chain(base.map(Vec2::from));
    shapes::lathe(&outline.collect::<Vec<_>>(), 24)
}

/// The wall above one bay's columns, with a round opening.
fn arch() -> Geometry {
    const SEGMENTS: u32 = 20;
    let radius = BAY / 2.0 - 0.3;
    let half_depth = 0.3;
    let rim = |u: f32| vec2(-(u * PI).cos(), (u * PI).sin());
    let opening = |u: f32| rim(u) * radius + vec2(0.0, COLUMN_HEIGHT);
    let mut arch = Geometry::default();
    // The front and the back: the wall over the opening, and a strip on each side of it.
    for side in [1.0, -1.0] {
        let face = |point: Vec2| (vec3(point.x * side, point.y, half_depth * side), Vec3::Z * side);
        shapes::add_patch(&mut arch, [SEGMENTS, 1], |uv| face(opening(uv.x).with_y(STOREY).lerp(opening(uv.x), uv.y)));
        for left in [-BAY / 2.0, radius] {
            let size = vec2(BAY / 2.0 - radius, COLUMN_HEIGHT - STOREY);
            shapes::add_patch(&mut arch, [1, 1], |uv| face(vec2(left, STOREY) + uv * size));
        }
    }
    project_texture(&mut arch);
    // The underside comes after the projection, since its texture follows the curve.
    shapes::add_patch(&mut arch, [SEGMENTS, 1], |uv| {
        (opening(uv.x).extend(half_depth * (1.0 - 2.0 * uv.y)), -rim(uv.x).extend(0.0))
    });
    let first_of_underside = arch.uv_sets[0].len() - 2 * (SEGMENTS as usize + 1);
    for uv in &mut arch.uv_sets[0][first_of_underside..] {
        *uv = vec2(0.05 + uv.y * 0.15, uv.x);
    }
    arch
}

fn build_armillary(scene: &mut Scene) {
    let metals = [vec3(1.0, 0.77, 0.34), vec3(0.95, 0.64, 0.54), vec3(0.92, 0.92, 0.92)];
    let metals = metals.map(|color| scene.add_material(Material::plain(color, 1.0, 0.33).named("Metal")));
    for index in 0..6 {
        let radius = 2.1 - 0.24 * index as f32;
        let ring = scene.add_geometry(shapes::torus(0.085 / radius, 96).named("Ring"));
        let pivot = scene.add_node(None, Transform::at(CENTREPIECE));
        spin(scene, pivot, if index % 2 == 0 { 1.0 } else { -2.0 });
        let tilt = Quat::from_rotation_y(index as f32 * 2.1) * Quat::from_rotation_x(FRAC_PI_2 - index as f32 * 0.55);
        attach(scene, Some(pivot), ring, metals[index % 2], Transform::new(Vec3::ZERO, tilt, Vec3::splat(radius)));
    }
    let ball = scene.add_geometry(shapes::sphere(24).named("Sphere"));
    scene.place(ball, metals[2], Transform::scaled(CENTREPIECE, Vec3::splat(0.6)));
    for (position, color) in [(vec3(4.0, 0.5, 3.0), vec3(1.0, 0.8, 0.6)), (vec3(-4.0, 0.5, 3.5), vec3(0.4, 0.7, 1.0))] {
        let emitter =
            Emitter { kind: LightKind::Spot { inner: 0.3, outer: 0.5 }, intensity: color * 60.0, range: Some(11.0) };
        scene.add_light(None, Transform::aimed(position, CENTREPIECE), emitter);
    }
}

/// Glass globes on bronze stands, each around a lamp.
fn build_globes(scene: &mut Scene) {
    let outline = [(0.0, 0.75), (0.28, 0.78), (0.1, 0.62), (0.07, 0.3), (0.14, 0.1), (0.36, 0.05), (0.36, 0.0)];
    let stand = scene.add_geometry(shapes::lathe(&outline.map(Vec2::from), 32).named("Stand"));
    let bronze = scene.add_material(Material::plain(vec3(0.8, 0.55, 0.3), 1.0, 0.35).named("Bronze"));
    let ball = scene.add_geometry(shapes::sphere(20).named("Globe"));
    for index in 0..10 {
        let foot = vec3(if index % 2 == 0 { 4.4 } else { -4.4 }, 0.0, 6.5 - (index / 2) as f32 * 4.0);
        let centre = foot + Vec3::Y * 1.22;
        let tint = color::from_hue(0.5 + index as f32 * 0.29, 0.8);
        let glass = Material {
            base_color: tint.extend(0.3),
            alpha: Alpha::Blend,
            emission: tint * 0.25,
            ..Material::plain(tint, 0.6, 0.16).named("Glass")
        };
        let glass = scene.add_material(glass);
        let glow = scene.add_material(glowing(tint));
        scene.place(stand, bronze, Transform::at(foot));
        scene.place(ball, glass, Transform::scaled(centre, Vec3::splat(0.52)));
        scene.place(ball, glow, Transform::scaled(centre, Vec3::splat(0.09)));
        scene.add_light(
            None,
            Transform::at(centre),
            Emitter { kind: LightKind::Point, intensity: tint * 4.0, range: Some(4.0) },
        );
    }
}

/// Small coloured lamps, each circling its own place: along the arcades, over the floor and round the armillary.
fn build_lanterns(scene: &mut Scene) {
    const HUES: usize = 24;
    let bulb = scene.add_geometry(shapes::sphere(5).named("Lantern"));
    let colors: [_; HUES] = std::array::from_fn(|index| color::from_hue(index as f32 / HUES as f32, 0.92));
    let glows = colors.map(|color| scene.add_material(glowing(color)));
    let mut generator = fastrand::Rng::with_seed(7);
    let mut between = |low: f32, high: f32| low + (high - low) * generator.f32();
    for index in 0..LANTERNS {
        let side = between(-1.0, 1.0).signum();
        let along = between(-HALF_LENGTH, HALF_LENGTH);
        let (home, orbit_radius) = match index % 6 {
            // In the aisles.
            0 | 1 => (vec3(side * (HALF_WIDTH + 1.6), between(0.6, 2.0 * STOREY - 0.8), along), 0.7),
            // In front of the arcades.
            2 | 3 => (vec3(side * (HALF_WIDTH - 1.4), between(1.5, 2.0 * STOREY - 0.5), along), 0.6),
            // Just over the floor.
            4 => (vec3(side * between(2.5, 6.0), between(0.3, 0.7), along), 0.8),
            // Round the armillary.
            _ if index % 12 == 5 => (CENTREPIECE + Vec3::Y * between(-2.0, 2.2), between(2.5, 3.1)),
            // Along the open far side.
            _ => (vec3(side * between(0.0, 6.0), between(0.5, STOREY), between(-1.4, 1.6) - HALF_LENGTH), 0.6),
        };
        // Neighbours take near hues, so that their light does not mix to white.
        let hue = (home.z * 0.035 + home.x * 0.03 + home.y * 0.02 + between(0.0, 0.22) + 0.7).rem_euclid(1.0);
        let hue = (hue * HUES as f32) as usize % HUES;
        let pivot = scene.add_node(None, Transform::at(home));
        spin(scene, pivot, side * between(1.0, 4.0).floor());
        let offset = Vec2::from_angle(between(0.0, TAU)) * orbit_radius;
        let transform = Transform::scaled(vec3(offset.x, 0.0, offset.y), Vec3::splat(0.04));
        let node = scene.add_node(Some(pivot), transform);
        scene.objects.push(Object { casts: Casting::Off, ..Object::new(node, bulb, glows[hue]) });
        let emitter = Emitter { kind: LightKind::Point, intensity: colors[hue] * 2.4, range: Some(3.0) };
        scene.lights.push(Light { casts_shadows: false, ..Light::new(node, emitter) });
    }
}

fn glowing(color: Vec3) -> Material {
    Material { emission: color * 5.0, ..Material::plain(Vec3::ZERO, 0.0, 1.0).named("Glow") }
}

fn attach(scene: &mut Scene, parent: Option<usize>, geometry: usize, material: usize, transform: Transform) {
    let node = scene.add_node(parent, transform);
    scene.objects.push(Object::new(node, geometry, material));
}

/// Turns a node about Y, a whole number of times in each loop.
fn spin(scene: &mut Scene, node: usize, turns: f32) {
    scene.animations[0].channels.push(Channel::spin(node, turns, LOOP_SECONDS));
}
