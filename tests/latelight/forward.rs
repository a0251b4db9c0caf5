//! The classic forward path and the vertex-lit one.

use glam::{Vec3, Vec4, vec3};
use latelight::{
    render::{RankedLight, step_down},
    scene::{
        Scene,
        light::{Emitter, Importance, LightKind},
        material::Material,
        node::Transform,
        settings::{Environment, RenderPath, Settings},
    },
};

use crate::{
    paths::from_the_middle,
    support::{
        GPU, Headless, drawn, middle, picture, place, plain_settings, psnr, radiance,
        scenes::{ball, clutter, point, sun, wall, within},
    },
};

fn forward(pixel_lights: Option<u32>) -> Settings {
    Settings { path: RenderPath::Forward, pixel_lights, eye: place(Vec3::Z * 4.0), ..plain_settings(65, 65) }
}

fn on(path: RenderPath, settings: &Settings) -> Settings {
    Settings { path, ..settings.clone() }
}

/// A ball under point lights, each half as bright as the one before.
fn ball_under(lights: i32) -> Scene {
    let mut scene = ball(Material::plain(Vec3::splat(0.8), 0.0, 1.0));
    for light in 0..lights {
        let position = glam::Vec2::from_angle(light as f32).extend(1.0) * 3.0;
        scene.add_light(None, Transform::at(position), point(Vec3::splat(20.0 * 0.5f32.powi(light)), None));
    }
    scene
}

/// The lights that the ball gets per pixel, per vertex and as harmonics.
fn groups(scene: &Scene, pixel_lights: Option<u32>) -> [Vec<u32>; 3] {
    let ranking =
        latelight::render::Ranking::of_object(&drawn(scene, &forward(pixel_lights)).stage, 0, &forward(pixel_lights));
    let shares: [fn(&RankedLight) -> f32; 3] = [|it| it.pixel, |it| it.vertex, RankedLight::harmonics];
    shares.map(|share| {
        let mut lights: Vec<_> =
            ranking.main.iter().chain(&ranking.others).filter(|it| share(it) > 0.0).map(|it| it.light).collect();
        lights.sort();
        lights
    })
}

#[test]
fn the_strongest_lights_are_per_pixel_the_next_four_per_vertex_and_the_rest_harmonics() {
    assert_eq!(groups(&ball_under(10), Some(4)), [vec![0, 1, 2, 3], vec![4, 5, 6, 7], vec![8, 9]]);
    assert_eq!(groups(&ball_under(5), Some(0)), [vec![], vec![0, 1, 2, 3], vec![4]]);
    assert_eq!(groups(&ball_under(10), None), [(0..10).collect(), vec![], vec![]]);
}

#[test]
fn importance_and_the_brightest_sun_come_before_strength() {
    let mut scene = ball_under(8);
    scene.lights[0].importance = Importance::NotImportant;
    scene.lights[7].importance = Importance::Important;
    for lux in [1e-5, 1e-4] {
        scene.add_light(None, Transform::at(Vec3::ZERO), sun(Vec3::splat(lux)));
    }
    assert_eq!(groups(&scene, Some(3)), [vec![1, 7, 9], vec![0, 2, 3, 4], vec![5, 6, 8]]);
    assert_eq!(groups(&scene, Some(0))[0], [7, 9]);
    assert!(!groups(&scene, None)[0].contains(&0));
}

#[test]
fn a_light_that_cannot_reach_an_object_takes_no_place() {
    let mut scene = ball_under(1);
    scene.add_light(None, Transform::at(Vec3::X * 9.0), point(Vec3::splat(1e6), Some(5.0)));
    let spot = Emitter { kind: LightKind::Spot { inner: 0.0, outer: 0.3 }, ..point(Vec3::splat(1e6), None) };
    scene.add_light(None, Transform::aimed(Vec3::X * 9.0, Vec3::X * 20.0), spot);
    assert_eq!(groups(&scene, Some(1)), [vec![0], vec![], vec![]]);
}

#[test]
fn each_pixel_light_but_the_sun_is_one_additive_pass() {
    let passes = |scene: &Scene, pixel_lights| {
        let record = drawn(scene, &forward(pixel_lights)).draw(&forward(pixel_lights)).unwrap().record;
        ["forward-base", "forward-add"].map(|name| record.pass(name).map_or(0, |pass| pass.draws))
    };
    let mut scene = ball_under(10);
    assert_eq!([Some(0), Some(4), None].map(|most| passes(&scene, most)), [[1, 0], [1, 4], [1, 10]]);
    scene.add_light(None, Transform::at(Vec3::ZERO), sun(Vec3::ONE));
    assert_eq!([Some(1), Some(4), None].map(|most| passes(&scene, most)), [[1, 0], [1, 3], [1, 10]]);
}

#[test]
fn ambient_light_and_emission_count_once() {
    let glowing = Material { emission: vec3(0.5, 0.2, 0.1), ..Material::plain(Vec3::splat(0.8), 0.0, 0.5) };
    let settings = Settings { environment: Environment::Studio, ..forward(None) };
    let mut scene = wall(glowing);
    let unlit = middle(&radiance(&scene, &on(RenderPath::Reference, &settings)));
    for _ in 0..6 {
        scene.add_light(None, Transform::at(Vec3::Z), point(Vec3::splat(1e-5), None));
    }
    assert!(middle(&radiance(&scene, &settings)).abs_diff_eq(unlit, 0.01));
}

#[test]
fn harmonics_give_what_a_direct_sum_of_the_lights_gives() {
    let (mut scene, random) = (ball(Material::plain(Vec3::ONE, 0.0, 1.0)), &mut fastrand::Rng::with_seed(5));
    for _ in 0..200 {
        let towards = within(random, -1.0, 1.0) + vec3(0.5, 0.3, 0.2);
        scene.add_light(None, Transform::aimed(towards, Vec3::ZERO), sun(within(random, 0.0, 0.05)));
    }
    scene.lights.iter_mut().for_each(|light| light.importance = Importance::NotImportant);
    assert!(groups(&scene, Some(0))[2].len() >= 196);
    let lights: Vec<_> = latelight::scene::pose::Pose::at_rest(&scene).lights().collect();
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z, vec3(0.6, 0.48, 0.64)] {
        let irradiance: Vec3 = lights.iter().map(|it| it.emitter.intensity * normal.dot(-it.direction).max(0.0)).sum();
        let found = middle(&radiance(&scene, &Settings { eye: place(normal * 4.0), ..forward(Some(0)) })).truncate();
        let expected = irradiance * 0.96 / std::f32::consts::PI;
        assert!(found.abs_diff_eq(expected, 0.03), "{found} where {expected} is due, towards {normal}");
    }
}

#[test]
fn two_lights_change_places_without_a_jump() {
    let mut scene = ball(Material::plain(Vec3::ONE, 1.0, 0.5));
    for (side, color) in [(0.3, Vec3::X), (-0.3, Vec3::Y)] {
        let luminance = latelight::scene::color::luminance(color);
        scene.add_light(None, Transform::at(vec3(side, 0.0, 4.0)), point(color / luminance, None));
    }
    let (mut headless, red) = (drawn(&scene, &forward(Some(1))), scene.lights[0].emitter.intensity);
    let green_at = |step: i32| {
        headless.stage.edit().lights[0].emitter.intensity = red * 1.02f32.powi(step);
        headless.draw(&forward(Some(1))).unwrap();
        middle(&headless.target.read_radiance(&GPU).unwrap()).y
    };
    let greens: Vec<_> = (-25..=25).map(green_at).collect();
    assert!(greens[0] > 0.05 && greens[50] == 0.0, "{greens:?}");
    assert!(greens.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1 * greens[0]), "{greens:?}");
}

#[test]
fn with_unlimited_pixel_lights_forward_matches_reference() {
    for (seed, lights) in [(1, 1), (2, 8), (3, 32), (4, 200)] {
        let (scene, settings) =
            (clutter(seed, lights), Settings { pixel_lights: None, ..from_the_middle(seed, 131, 77) });
        let [found, due] =
            [RenderPath::Forward, RenderPath::Reference].map(|path| picture(&scene, &on(path, &settings)));
        assert!(psnr(&found, &due) >= 45.0, "{lights} lights: {} dB", psnr(&found, &due));
    }
    for lights in [32, 128, 512] {
        let (mut scene, random) = (wall(Material::plain(Vec3::splat(0.8), 0.0, 0.6)), &mut fastrand::Rng::with_seed(6));
        for _ in 0..lights {
            let light = point(within(random, 0.0, 60.0 / lights as f32), None);
            scene.add_light(None, Transform::at(within(random, -2.0, 2.0) + Vec3::Z * 4.0), light);
        }
        let [found, due] =
            [RenderPath::Forward, RenderPath::Reference].map(|path| radiance(&scene, &on(path, &forward(None))));
        // Each additive pass rounds a half float, by up to 2^-10 of it, and on average half as much.
        let allowed = lights as f32 / 2048.0;
        let is_close = |(found, due): (&Vec4, &Vec4)| due.x > 0.01 && (found.x / due.x - 1.0).abs() <= allowed;
        assert!(found.iter().zip(&due).all(is_close), "{lights} lights");
    }
}

#[test]
fn vertex_lit_is_right_on_a_fine_mesh_and_misses_a_light_between_vertices() {
    let (fine, settings) = (ball_under(6), forward(None));
    let [found, due] = [RenderPath::VertexLit, RenderPath::Reference].map(|path| picture(&fine, &on(path, &settings)));
    assert!(psnr(&found, &due) > 40.0, "{} dB", psnr(&found, &due));

    let mut coarse = wall(Material::plain(Vec3::ONE, 0.0, 1.0));
    coarse.add_light(None, Transform::at(Vec3::Z), point(Vec3::ONE, Some(3.0)));
    assert_eq!(middle(&radiance(&coarse, &on(RenderPath::VertexLit, &settings))).x, 0.0);
}

#[test]
fn a_lesser_adapter_steps_down_says_so_and_draws_the_same_picture() {
    type Lowering = fn(&mut wgpu::Limits);
    let cases: [(Lowering, _); 3] = [
        (|limits| limits.max_color_attachments = 2, "forward-plus in place of deferred"),
        (|limits| limits.max_color_attachment_bytes_per_sample = 16, "forward-plus in place of deferred"),
        (|limits| limits.max_compute_invocations_per_workgroup = 0, "forward in place of deferred"),
    ];
    let (scene, settings) = (clutter(7, 20), Settings { pixel_lights: None, ..from_the_middle(7, 64, 48) });
    assert_eq!(step_down(&GPU, &settings).1, None);
    for (lower, notice) in cases {
        let gpu = crate::support::lesser_gpu(|device| lower(&mut device.required_limits));
        assert!(step_down(&gpu, &settings).1.unwrap().contains(notice));
        let mut headless = Headless::open(&gpu, scene.clone(), &settings).unwrap();
        assert!(headless.draw(&settings).unwrap().record.pass("gbuffer").is_none());
        assert!(psnr(&headless.target.read_picture(&gpu).unwrap(), &picture(&scene, &settings)) > 45.0);
    }
}
