use fastrand::Rng;
use glam::{Quat, Vec3, vec3};
use latelight::scene::{
    Scene,
    light::{Emitter, LightKind},
    material::{Alpha, Material},
    node::Transform,
    shapes,
};

/// A large square through the origin that faces +Z.
pub fn wall(material: Material) -> Scene {
    let mut scene = Scene::default();
    add_wall(&mut scene, material, 0.0);
    scene
}

pub fn add_wall(scene: &mut Scene, material: Material, z: f32) {
    let (square, material) = (scene.add_geometry(shapes::square()), scene.add_material(material));
    scene.place(square, material, Transform::scaled(Vec3::Z * z, Vec3::splat(40.0)));
}

pub fn ball(material: Material) -> Scene {
    let mut scene = Scene::default();
    let (sphere, material) = (scene.add_geometry(shapes::sphere(32)), scene.add_material(material));
    scene.place(sphere, material, Transform::at(Vec3::ZERO));
    scene
}

pub fn point(intensity: Vec3, range: Option<f32>) -> Emitter {
    Emitter { kind: LightKind::Point, intensity, range }
}

pub fn sun(intensity: Vec3) -> Emitter {
    Emitter { kind: LightKind::Directional, intensity, range: None }
}

pub fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

pub fn within(random: &mut Rng, low: f32, high: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| between(random, low, high)))
}

/// A floor, and objects and lights all round the origin: rough and mirror-like, blended and mirrored.
pub fn clutter(seed: u64, lights: u32) -> Scene {
    let random = &mut Rng::with_seed(seed);
    let mut scene = Scene::default();
    let shapes = [shapes::cube(), shapes::sphere(10), shapes::torus(0.3, 20)].map(|shape| scene.add_geometry(shape));
    let floor = scene.add_material(Material::plain(Vec3::splat(0.5), 0.0, between(random, 0.0, 0.6)));
    scene.place(shapes[0], floor, Transform::scaled(Vec3::NEG_Y * 3.0, vec3(30.0, 0.2, 30.0)));
    for index in 0..60 {
        let roughness = if index % 3 == 0 { 0.0 } else { random.f32() };
        let mut material = Material::plain(within(random, 0.05, 1.0), [0.0, 1.0, 0.5][random.usize(..3)], roughness);
        if index % 10 == 0 {
            (material.alpha, material.base_color.w) = (Alpha::Blend, 0.5);
        }
        let position = within(random, -1.0, 1.0).normalize() * between(random, 2.5, 8.0) * vec3(1.0, 0.5, 1.0);
        let scale = within(random, 0.4, 1.3) * if index % 7 == 0 { -1.0 } else { 1.0 };
        let transform = Transform::new(position, Quat::from_scaled_axis(within(random, -2.0, 2.0)), scale);
        let material = scene.add_material(material);
        scene.place(shapes[random.usize(..3)], material, transform);
    }
    let typical_range = 18.0 / (lights as f32).cbrt();
    for index in 0..lights {
        let (range, outer) = (typical_range * between(random, 0.5, 1.5), between(random, 0.1, 1.5));
        let color = within(random, 0.0, 1.0);
        let emitter = match index % 64 {
            7 if index < 200 => sun(color * 0.3),
            9 if index < 200 => point(color * 4.0, None),
            turn if turn % 3 == 2 => Emitter {
                kind: LightKind::Spot { inner: outer * random.f32(), outer },
                ..point(color * range * range * 0.5, Some(range))
            },
            _ => point(color * range * range * 0.2, Some(range)),
        };
        // Every eighth light has the origin, where the camera stands, within its range.
        let position = within(random, -1.0, 1.0) * if index % 8 == 0 { range.min(4.0) / 2.0 } else { 8.0 };
        scene.add_light(None, Transform::aimed(position, within(random, -8.0, 8.0)), emitter);
    }
    scene
}
