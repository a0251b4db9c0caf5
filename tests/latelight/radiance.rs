//! Pictures against formulas.

use glam::{DVec3, Vec3, Vec4, dvec3, vec3};
use latelight::scene::{
    Scene,
    light::{Emitter, LightKind},
    material::{Alpha, Material},
    node::Transform,
    pose::Pose,
    settings::{Background, Environment, RenderPath, Settings},
};

use crate::support::{
    formulas::Spot,
    middle, picture, place, plain_settings, radiance,
    scenes::{add_wall, ball, point, sun, wall, within},
};

const PATHS: [RenderPath; 3] = [RenderPath::Deferred, RenderPath::ForwardPlus, RenderPath::Reference];
const EYE: Vec3 = vec3(0.0, 0.0, 4.0);

/// Straight at the wall, with a field of view of 90 degrees.
fn facing_the_wall(side: u32, path: RenderPath) -> Settings {
    Settings { eye: place(EYE), target: place(Vec3::ZERO), fov: Some(90.0), path, ..plain_settings(side, side) }
}

/// Every pixel of a wall within 2% on every path, which allows for eight-bit albedo and half floats.
fn assert_wall_obeys_the_formulas(scene: &Scene, side: u32) {
    let lights: Vec<_> = Pose::at_rest(scene).lights().collect();
    let expected = |pixel: u32| {
        let across = |index: u32| ((f64::from(index) + 0.5) / f64::from(side) * 2.0 - 1.0) * f64::from(EYE.z);
        let spot = Spot::new(&scene.materials[0], dvec3(across(pixel % side), -across(pixel / side), 0.0), EYE.into());
        lights.iter().map(|light| spot.radiance(light)).sum()
    };
    let expected: Vec<DVec3> = (0..side * side).map(expected).collect();
    assert!(expected.iter().any(|color| color.max_element() > 0.05), "the wall is dark");
    for path in PATHS {
        for (found, expected) in radiance(scene, &facing_the_wall(side, path)).into_iter().zip(&expected) {
            let error = (found.truncate().as_dvec3() - expected).abs();
            assert!(error.cmple(expected * 0.02 + 1e-4).all(), "{path:?}: {found} where the formulas give {expected}");
        }
    }
}

#[test]
fn each_kind_of_light_lights_a_wall_as_the_formulas_say() {
    let color = vec3(9.0, 6.0, 3.0);
    let emitters = [
        sun(color / 4.0),
        point(color, None),
        point(color, Some(3.5)),
        Emitter { kind: LightKind::Spot { inner: 0.3, outer: 0.9 }, ..point(color, None) },
        Emitter { kind: LightKind::Spot { inner: 0.0, outer: 0.7 }, ..point(color, Some(5.0)) },
    ];
    let materials = [Material::plain(vec3(0.8, 0.5, 0.2), 0.0, 0.6), Material::plain(vec3(0.9, 0.7, 0.4), 1.0, 0.8)];
    for (emitter, material) in emitters.iter().flat_map(|&emitter| materials.clone().map(|it| (emitter, it))) {
        // One light is evaluated directly, and three go through the light grid.
        for copies in [1, 3] {
            let mut scene = wall(material.clone());
            for _ in 0..copies {
                scene.add_light(None, Transform::aimed(vec3(1.0, 0.5, 2.0), Vec3::ZERO), emitter);
            }
            assert_wall_obeys_the_formulas(&scene, 9);
        }
    }
}

#[test]
fn a_hundred_thousand_lights_with_no_range_all_count() {
    let mut scene = wall(Material::plain(Vec3::splat(0.8), 0.0, 0.6));
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..100_000 {
        let position = within(random, -3.0, 3.0) + Vec3::Z * 4.0;
        scene.add_light(None, Transform::at(position), point(within(random, 0.0, 1e-3), None));
    }
    assert_wall_obeys_the_formulas(&scene, 5);
}

#[test]
fn more_lights_on_a_pixel_than_a_cell_lists_all_count() {
    let mut scene = wall(Material::plain(Vec3::splat(0.8), 0.0, 0.6));
    let random = &mut fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let position = within(random, -1.0, 1.0) * vec3(4.0, 4.0, 0.5) + Vec3::Z;
        scene.add_light(None, Transform::at(position), point(within(random, 0.0, 0.05), Some(3.0)));
    }
    assert_wall_obeys_the_formulas(&scene, 15);
}

#[test]
fn a_mirror_beside_a_blinding_light_stays_finite() {
    for mut scene in [wall, ball].map(|shape| shape(Material::plain(Vec3::ONE, 1.0, 0.0))) {
        scene.materials[0].emission = Vec3::splat(1e9);
        for position in [EYE, Vec3::ZERO, Vec3::Z, Vec3::Z * 1.001, Vec3::X * 1e-6] {
            scene.add_light(None, Transform::at(position), point(vec3(1e30, 1e6, 0.0), None));
        }
        for path in PATHS {
            let settings = Settings { environment: Environment::Studio, ..facing_the_wall(33, path) };
            assert!(radiance(&scene, &settings).iter().all(|texel| texel.is_finite() && texel.min_element() >= 0.0));
            assert!(middle(&picture(&scene, &settings)).iter().all(|&code| code >= 254), "{path:?}");
        }
    }
}

#[test]
fn white_surfaces_vanish_in_a_white_furnace() {
    let folder = tempfile::tempdir().unwrap();
    let furnace = folder.path().join("furnace.exr");
    image::Rgb32FImage::from_pixel(16, 8, [1.0; 3].into()).save(&furnace).unwrap();
    for (metallic, roughness) in [(1.0, 1.0), (1.0, 0.5), (1.0, 0.0), (0.0, 1.0), (0.0, 0.5), (0.0, 0.0)] {
        for path in PATHS {
            let settings = Settings { environment: Environment::File(furnace.clone()), path, ..plain_settings(48, 48) };
            let texels = radiance(&ball(Material::plain(Vec3::ONE, metallic, roughness)), &settings);
            let covered: Vec<_> = texels.into_iter().filter(|texel| texel.w > 0.0).collect();
            assert!(covered.len() > 300);
            let worst = covered.iter().map(|texel| (texel - Vec4::ONE).abs().max_element()).fold(0.0, f32::max);
            assert!(worst < 0.03, "{path:?}, metallic {metallic}, roughness {roughness}: off by {worst}");
        }
    }
}

#[test]
fn the_sky_and_a_mirror_show_the_panorama_the_right_way_round() {
    let folder = tempfile::tempdir().unwrap();
    let compass = folder.path().join("compass.hdr");
    let color = |x: u32, y: u32| {
        let (around, down) = ((x as f32 + 0.5) / 128.0 - 0.5, (y as f32 + 0.5) / 64.0);
        let ((z, x), (level, y)) =
            ((around * std::f32::consts::TAU).sin_cos(), (down * std::f32::consts::PI).sin_cos());
        (vec3(x * level, y, z * level) * 0.5 + 0.5).to_array().into()
    };
    image::Rgb32FImage::from_fn(128, 64, color).save(&compass).unwrap();
    for direction in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z, vec3(0.6, 0.48, -0.64)] {
        let looking = |eye: Vec3| Settings {
            environment: Environment::File(compass.clone()),
            background: Background::Environment,
            eye: place(eye * 4.0),
            target: place(Vec3::ZERO),
            fov: Some(5.0),
            ..plain_settings(9, 9)
        };
        let sky = middle(&radiance(&Scene::default(), &looking(-direction)));
        let reflection = middle(&radiance(&ball(Material::plain(Vec3::ONE, 1.0, 0.0)), &looking(direction)));
        for found in [sky, reflection] {
            assert!(found.truncate().abs_diff_eq(direction * 0.5 + 0.5, 0.03), "{found} towards {direction}");
        }
    }
}

fn glowing(color: Vec3, coverage: f32, alpha: Alpha) -> Material {
    Material { emission: color, base_color: Vec4::W * coverage, alpha, ..Material::default() }
}

#[test]
fn blended_walls_are_laid_back_to_front_and_masked_ones_are_cut() {
    let mut scene = wall(glowing(Vec3::X, 1.0, Alpha::Opaque));
    add_wall(&mut scene, glowing(Vec3::Z, 0.25, Alpha::Blend), 2.0);
    add_wall(&mut scene, glowing(Vec3::Y, 0.5, Alpha::Blend), 1.0);
    add_wall(&mut scene, glowing(Vec3::ONE, 0.5, Alpha::Blend), -1.0);
    add_wall(&mut scene, glowing(Vec3::ONE, 0.4, Alpha::Mask), 3.0);
    for path in PATHS {
        let found = middle(&radiance(&scene, &facing_the_wall(5, path)));
        assert!(found.abs_diff_eq(Vec4::new(0.375, 0.375, 0.25, 1.0), 1e-3), "{path:?}: {found}");
    }
}

#[test]
fn the_tone_map_is_pbr_neutral_and_dithering_keeps_the_mean() {
    // Khronos' formula: a colour below the knee loses 0.04, and a grey of 4 becomes 1 - 0.24² / 3.44.
    for (color, shown) in [(vec3(0.54, 0.29, 0.14), vec3(0.5, 0.25, 0.1)), (Vec3::splat(4.0), Vec3::splat(0.98326))] {
        let pixels = picture(&wall(glowing(color, 1.0, Alpha::Opaque)), &facing_the_wall(32, RenderPath::Deferred));
        let sum: Vec3 = pixels.iter().map(|&[r, g, b, _]| Vec3::from([r, g, b].map(f32::from))).sum();
        let expected = (1.055 * shown.powf(1.0 / 2.4) - 0.055) * 255.0;
        assert!((sum / 1024.0).abs_diff_eq(expected, 0.15), "{} where {expected} is due", sum / 1024.0);
    }
}

#[test]
fn automatic_exposure_shows_a_scene_in_sunlight_or_by_starlight() {
    for lux in [1e5, 1e-3] {
        let mut scene = wall(Material::plain(Vec3::splat(0.5), 0.0, 1.0));
        scene.add_light(None, Transform::at(Vec3::ZERO), sun(Vec3::splat(lux)));
        let settings = Settings { exposure: None, ..facing_the_wall(9, RenderPath::Deferred) };
        let shown = middle(&radiance(&scene, &settings)).x;
        assert!((0.09..1.05).contains(&shown), "{lux} lux shows as {shown}");
    }
}
