//! Shadows against geometry, and the cache against a fresh frame.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use latelight::scene::{
    Casting, Scene,
    animated::Target,
    animation::{Animation, Channel, Interpolation},
    light::{Emitter, LightKind},
    material::{Alpha, Material},
    node::Transform,
    settings::{RenderPath, Settings},
    shapes,
};

use crate::{
    paths::from_the_middle,
    support::{
        GPU, Headless, drawn, picture, place, plain_settings, psnr, radiance,
        samples::{open, skinned},
        scenes::{clutter, point, sun, wall},
    },
};

const SIDE: u32 = 160;
const LIGHT: Vec3 = vec3(-3.0, 0.5, 3.0);

/// The wall from -4 to 4, through which `shade` looks.
fn shadowed() -> Settings {
    Settings {
        shadows: true,
        eye: place(Vec3::Z * 4.0),
        target: place(Vec3::ZERO),
        fov: Some(90.0),
        ..plain_settings(SIDE, SIDE)
    }
}

/// A unit square, one unit in front of the wall at x = -1.
fn tile_before_a_wall(emitter: Emitter) -> Scene {
    let mut scene = wall(Material::plain(Vec3::ONE, 0.0, 1.0));
    let tile = scene.add_material(Material::plain(Vec3::ONE, 0.0, 1.0));
    scene.place(0, tile, Transform::at(vec3(-1.0, 0.0, 1.0)));
    scene.add_light(None, Transform::aimed(LIGHT, Vec3::ZERO), emitter);
    scene
}

/// Each lit pixel's place on the wall, and the share of its light that shadows leave. The tile's own are left out.
fn shade(scene: &Scene, settings: &Settings) -> Vec<(Vec2, f32)> {
    let [with, without] = [true, false].map(|shadows| radiance(scene, &Settings { shadows, ..settings.clone() }));
    let on_wall = |pixel: u32| {
        (vec2((pixel % SIDE) as f32, (pixel / SIDE) as f32) + 0.5) / SIDE as f32 * vec2(8.0, -8.0) + vec2(-4.0, 4.0)
    };
    let pixels = (0..).zip(with.iter().zip(without)).filter(|(_, (_, without))| without.x > 1e-3);
    let shares = pixels.map(|(pixel, (with, without))| (on_wall(pixel), with.x / without.x));
    shares.filter(|(at, _)| (*at * 0.75 + Vec2::X).abs().max_element() > 0.55).collect()
}

fn in_the_umbra(scene: &Scene) -> f32 {
    let inside: Vec<_> =
        shade(scene, &shadowed()).into_iter().filter(|(at, _)| at.distance(vec2(0.0, -0.17)) < 0.3).collect();
    inside.iter().map(|it| it.1).sum::<f32>() / inside.len() as f32
}

#[test]
fn each_kind_of_light_casts_its_edges_where_geometry_puts_them() {
    let spot = |outer| Emitter { kind: LightKind::Spot { inner: 0.0, outer }, ..point(Vec3::splat(30.0), Some(12.0)) };
    for emitter in
        [sun(Vec3::ONE), point(Vec3::splat(30.0), None), point(Vec3::splat(30.0), Some(9.0)), spot(0.6), spot(1.4)]
    {
        let paths = [(RenderPath::Deferred, false), (RenderPath::Forward, false), (RenderPath::ForwardPlus, true)];
        for (path, shadow_mask) in paths {
            let mut dark = 0;
            for (at, share) in shade(&tile_before_a_wall(emitter), &Settings { path, shadow_mask, ..shadowed() }) {
                let towards = if emitter.kind == LightKind::Directional { LIGHT } else { LIGHT - at.extend(0.0) };
                let past_the_edge = (at + towards.truncate() / towards.z + Vec2::X).abs().max_element() - 0.5;
                assert!(
                    past_the_edge < 0.1 || share > 0.99,
                    "{emitter:?}, {path:?}: acne or a halo of {share} at {at}"
                );
                assert!(past_the_edge > -0.1 || share < 0.01, "{emitter:?}, {path:?}: a leak of {share} at {at}");
                dark += u32::from(share < 0.5);
            }
            assert!(dark > 300, "{emitter:?}, {path:?}: {dark}");
        }
    }
}

#[test]
fn objects_cast_and_receive_as_they_are_told_and_by_their_opacity() {
    let with = |change: &dyn Fn(&mut Scene)| {
        let mut scene = tile_before_a_wall(sun(Vec3::ONE));
        change(&mut scene);
        (in_the_umbra(&scene) * 20.0).round() / 20.0
    };
    let turn =
        |scene: &mut Scene| scene.nodes[1].transform = Transform::aimed(vec3(-1.0, 0.0, 1.0), vec3(-1.0, 0.0, 2.0));
    let coverage = |alpha, share| {
        move |scene: &mut Scene| (scene.materials[1].alpha, scene.materials[1].base_color) = (alpha, Vec4::splat(share))
    };
    assert_eq!(with(&|scene| scene.objects[1].casts = Casting::Off), 1.0);
    assert_eq!(with(&|scene| scene.objects[0].receives_shadows = false), 1.0);
    assert_eq!(with(&turn), 0.0);
    assert_eq!([with(&coverage(Alpha::Mask, 0.4)), with(&coverage(Alpha::Mask, 0.6))], [1.0, 0.0]);
    assert_eq!(with(&coverage(Alpha::Blend, 0.25)), 0.75);
    assert_eq!(with(&|scene| scene.materials[0].alpha = Alpha::Blend), 0.0);
}

#[test]
fn the_shadow_of_a_blended_object_has_no_black_dots() {
    for opacity in [0.25, 0.5, 0.625] {
        let mut scene = tile_before_a_wall(sun(Vec3::ONE));
        (scene.materials[1].alpha, scene.materials[1].base_color.w) = (Alpha::Blend, opacity);
        let umbra = shade(&scene, &shadowed()).into_iter().filter(|(at, _)| at.distance(vec2(0.0, -0.17)) < 0.3);
        let shares: Vec<_> = umbra.map(|(_, share)| share).collect();
        let mean = shares.iter().sum::<f32>() / shares.len() as f32;
        assert!((mean + opacity - 1.0).abs() < 0.03 && !shares.contains(&0.0), "{opacity}: {shares:?}");
    }
}

#[test]
fn a_deformed_mesh_casts_its_deformed_shape() {
    let mut scene = open(&skinned());
    crate::support::scenes::add_wall(&mut scene, Material::plain(Vec3::ONE, 0.0, 1.0), -1.0);
    scene.add_light(None, Transform::aimed(vec3(0.0, 3.0, 1.0), Vec3::ZERO), sun(Vec3::ONE));
    let at = |time| Settings { animation: Some("Walk".to_owned()), time: Some(time), ..shadowed() };
    let mut it = drawn(&scene, &at(0.0));
    let dark_columns = [0.0, 0.02].map(|time| {
        it.draw(&at(time)).unwrap();
        let row = &it.target.read_radiance(&GPU).unwrap()[(SIDE * 128) as usize..][..SIDE as usize];
        row.iter().position(|texel| texel.x < 0.01).unwrap()
    });
    assert!(dark_columns[0].abs_diff(64) <= 1 && dark_columns[1].abs_diff(96) <= 1, "{dark_columns:?}");
}

pub fn with_a_rolling_ball(mut scene: Scene) -> Scene {
    let ball = scene.add_geometry(shapes::sphere(4));
    let node = scene.place(ball, 0, Transform::at(Vec3::ZERO));
    let numbers = vec![-4.0, -2.0, -3.0, 4.0, -2.0, -3.0];
    let channel = Channel {
        targets: vec![Target::Translation(node)],
        interpolation: Interpolation::Linear,
        times: vec![0.0, 1.0],
        numbers,
        period: None,
    };
    scene.animations.push(Animation { name: String::new(), channels: vec![channel] });
    scene
}

fn shadow_triangles(it: &mut Headless, settings: &Settings) -> u64 {
    it.draw(settings).unwrap().record.pass("shadows").map_or(0, |pass| pass.triangles)
}

#[test]
fn a_cached_frame_equals_a_fresh_one_after_any_change() {
    let mut settings =
        Settings { shadows: true, time: Some(0.0), target: place(vec3(0.0, -2.0, -3.0)), ..from_the_middle(3, 96, 64) };
    let mut it = drawn(&with_a_rolling_ball(clutter(3, 12)), &settings);
    type Change = fn(&mut Scene, &mut Settings);
    let changes: [Change; 7] = [
        |_, settings| settings.time = Some(0.4),
        |_, settings| settings.time = Some(0.6),
        |scene, _| scene.nodes[scene.lights[0].node].transform = Transform::at(vec3(1.0, 1.0, -2.0)),
        |scene, _| scene.nodes[5].transform = Transform::at(vec3(0.5, -1.0, -2.5)),
        |scene, _| (scene.materials[5].alpha, scene.materials[5].base_color.w) = (Alpha::Blend, 0.3),
        |_, settings| settings.eye = place(vec3(2.0, 1.0, 3.0)),
        |_, settings| settings.time = None,
    ];
    let (mut before, bounds) = (Vec::new(), it.stage.bounds);
    for (step, change) in changes.into_iter().enumerate() {
        let mut scene = it.stage.scene.clone();
        change(&mut scene, &mut settings);
        if (2..5).contains(&step) {
            *it.stage.edit() = scene.clone();
        }
        it.draw(&settings).unwrap();
        let (cached, mut fresh) =
            (it.target.read_picture(&GPU).unwrap(), Headless::open(&GPU, scene, &settings).unwrap());
        fresh.stage.bounds = bounds;
        fresh.draw(&settings).unwrap();
        assert!(psnr(&cached, &fresh.target.read_picture(&GPU).unwrap()) > 65.0 && cached != before, "change {step}");
        before = cached;
    }
}

#[test]
fn still_lights_cost_nothing_and_a_moving_caster_costs_only_itself() {
    let mut scene = with_a_rolling_ball(clutter(4, 256));
    scene.lights.iter_mut().for_each(|light| light.emitter = point(Vec3::ONE, Some(2.5)));
    let at = |time, x| Settings {
        shadows: true,
        time: Some(time),
        eye: place(vec3(x, 5.0, 30.0)),
        ..plain_settings(96, 64)
    };
    let mut it = Headless::open(&GPU, scene, &at(0.0, 0.0)).unwrap();
    let first = shadow_triangles(&mut it, &at(0.0, 0.0));
    assert_eq!((it.target.shadow_counts().shadowed, shadow_triangles(&mut it, &at(0.0, 0.0))), (256, 0));
    assert!(shadow_triangles(&mut it, &at(0.0, 0.3)) * 20 < first);
    let rolled = it.draw(&at(0.1, 0.3)).unwrap().record.pass("shadows").unwrap().clone();
    assert!(rolled.triangles <= rolled.draws * 64 && rolled.draws < 200, "{rolled:?}");

    it.draw(&Settings { shadow_budget: 100, ..at(0.1, 0.3) }).unwrap();
    assert_eq!(it.target.shadow_counts().left_out, 156);
}

#[test]
fn a_shadow_does_not_shimmer_when_the_camera_slides() {
    let scene = tile_before_a_wall(sun(Vec3::ONE));
    let slid = |x: f32| Settings { eye: place(vec3(x, 0.0, 4.0)), target: place(Vec3::X * x), ..shadowed() };
    // Twenty pixels, which is no whole number of the map's texels.
    let [before, after] = [0.0, 1.0].map(|x| radiance(&scene, &slid(x)));
    let row = (SIDE * 83) as usize;
    assert!((86..110).all(|column| (before[row + column].x - after[row + column - 20].x).abs() < 0.005));
    assert!(picture(&scene, &slid(0.0))[row + 86][0] < 10);
}
