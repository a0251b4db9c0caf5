//! Anti-aliasing, convergence, occlusion, fog, bloom and the tone maps.

use glam::{Quat, Vec3, Vec4, vec3};
use latelight::{
    gpu::Recorder,
    render::{self, View},
    scene::{
        Scene,
        material::{Material, Model},
        node::Transform,
        settings::{AntiAliasing, Background, Choice, Environment, RenderPath, Settings, Tonemap, ViewMode},
        shapes,
    },
};

use crate::{
    paths::{assert_paths_agree, from_the_middle},
    support::{
        GPU, converged, drawn, middle, picture, place, plain_settings, psnr, radiance,
        scenes::{ball, clutter, wall},
    },
};

fn unlit(color: Vec3) -> Material {
    Material { model: Model::Unlit, ..Material::plain(color, 0.0, 1.0) }
}

fn facing(side: u32) -> Settings {
    Settings { eye: place(Vec3::Z * 4.0), target: place(Vec3::ZERO), fov: Some(90.0), ..plain_settings(side, side) }
}

#[test]
fn each_method_brings_an_edge_closer_to_its_true_coverage() {
    let mut scene = wall(unlit(Vec3::ONE));
    let turn = Quat::from_rotation_z(0.15);
    scene.nodes[0].transform = Transform::new(turn * Vec3::NEG_Y * 20.0, turn, Vec3::splat(40.0));
    let error = |pixels: Vec<[u8; 4]>| {
        // Each column's coverage adds up to the height of the edge there.
        let height =
            |column: usize| pixels[column..].iter().step_by(64).map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>();
        (8..56).map(|column| (height(column) - 32.0 - (column as f32 - 31.5) * 0.15f32.tan()).abs()).sum::<f32>() / 48.0
    };
    let aliased = error(picture(&scene, &facing(64)));
    for &aa in AntiAliasing::ALL.iter().filter(|&&aa| aa != AntiAliasing::None) {
        let settings = Settings { aa, ..facing(64) };
        let mut it = drawn(&scene, &settings);
        (0..if aa == AntiAliasing::Taa { 32 } else { 0 }).for_each(|_| drop(it.draw(&settings).unwrap()));
        let found = error(it.target.read_picture(&GPU).unwrap());
        assert!(found < 0.6 * aliased, "{aa:?} is off by {found}, and none by {aliased}");
    }
    let still = Settings { aa: AntiAliasing::Auto, ..facing(64) };
    let [first, second] = [(); 2].map(|()| converged(&scene, &still).target.read_picture(&GPU).unwrap());
    assert!(first == second && error(first) < 0.25 * aliased);
}

#[test]
fn taa_leaves_no_ghost_behind_a_moving_object() {
    let mut scene = crate::shadows::with_a_rolling_ball(clutter(5, 0));
    scene.materials.iter_mut().for_each(|it| it.model = Model::Unlit);
    scene.objects.last_mut().unwrap().material = scene.add_material(unlit(Vec3::X));
    let at = |time| Settings {
        aa: AntiAliasing::Taa,
        time: Some(time),
        target: place(vec3(0.0, -2.0, -3.0)),
        ..from_the_middle(5, 96, 64)
    };
    let (mut moved, mut stood) = (drawn(&scene, &at(0.3)), drawn(&scene, &at(0.7)));
    for step in 0..=16 {
        moved.draw(&at(0.3 + 0.025 * step as f32)).unwrap();
        stood.draw(&at(0.7)).unwrap();
    }
    let [moved, stood] = [moved, stood].map(|it| it.target.read_picture(&GPU).unwrap());
    let redder = moved
        .iter()
        .zip(&stood)
        .enumerate()
        .filter(|(at, (a, b))| at % 96 < 48 && a[0] > b[0].saturating_add(40) && a[1] < b[1]);
    assert_eq!(redder.count(), 0);
}

#[test]
fn deferred_msaa_matches_forward_plus_msaa_at_crossings_and_bright_edges() {
    for seed in 0..3 {
        let mut scene = clutter(seed, 40);
        scene.materials.iter_mut().step_by(4).for_each(|it| it.emission = Vec3::splat(500.0));
        let settings =
            Settings { aa: AntiAliasing::Msaa, environment: Environment::Dusk, ..from_the_middle(seed, 200, 120) };
        let [deferred, forward] = [RenderPath::Deferred, RenderPath::ForwardPlus]
            .map(|path| picture(&scene, &Settings { path, ..settings.clone() }));
        assert!(psnr(&deferred, &forward) >= 42.0, "seed {seed}: {} dB", psnr(&deferred, &forward));
    }
}

#[test]
fn the_paths_agree_with_every_feature_on() {
    for (seed, aa) in [(1, AntiAliasing::Auto), (2, AntiAliasing::Ssaa)] {
        let everything = Settings {
            shadows: true,
            ao: true,
            aa,
            bloom: 0.1,
            fog: 0.03,
            fog_height: Some(3.0),
            environment: Environment::Studio,
            background: Background::Environment,
            ..from_the_middle(seed, 131, 77)
        };
        assert_paths_agree(&clutter(seed, 24), &everything, &format!("{aa:?}"));
        let outside = Settings { eye: place(vec3(3.0, 9.0, 20.0)), samples: 2, pixel_lights: None, ..everything };
        let [deferred, forward] = [RenderPath::Deferred, RenderPath::Forward].map(|path| {
            converged(&clutter(seed, 8), &Settings { path, ..outside.clone() }).target.read_picture(&GPU).unwrap()
        });
        assert!(psnr(&deferred, &forward) > 45.0, "{}", psnr(&deferred, &forward));
    }
}

#[test]
fn a_ball_over_a_floor_hides_the_share_of_the_sky_that_geometry_says() {
    let folder = tempfile::tempdir().unwrap();
    let furnace = folder.path().join("furnace.exr");
    image::Rgb32FImage::from_pixel(128, 64, [1.0; 3].into()).save(&furnace).unwrap();
    // So dark that no light bounces. A ball of radius r at height h hides (r / h)² of the sky.
    let mut scene = wall(Material { specular: 0.0, ..Material::plain(Vec3::splat(0.02), 0.0, 1.0) });
    scene.nodes[0].transform = Transform::scaled(Vec3::ZERO, Vec3::splat(6.0));
    let ball = scene.add_geometry(shapes::sphere(16));
    scene.place(ball, 0, Transform::at(Vec3::Z * 1.5));
    let settings = Settings {
        ao: true,
        samples: 32,
        environment: Environment::File(furnace),
        eye: place(vec3(0.0, -9.0, 3.0)),
        target: place(Vec3::ZERO),
        ..plain_settings(129, 129)
    };
    let open = middle(&converged(&scene, &settings).target.read_radiance(&GPU).unwrap()).x / 0.02;
    assert!((open - 5.0 / 9.0).abs() < 0.06, "{open}");

    let on_screen = |scene: &Scene| middle(&picture(scene, &Settings { view: ViewMode::Ao, ..settings.clone() }))[0];
    scene.nodes[1].transform = Transform::at(vec3(0.0, 0.7, 1.0));
    assert!(on_screen(&scene) < 200 && on_screen(&wall(Material::default())) > 250);
}

#[test]
fn fog_follows_the_integral_of_its_density() {
    let settings = Settings { fog: 0.2, fog_color: [0, 255, 0], eye: place(vec3(0.0, 3.0, 4.0)), ..facing(3) };
    for (fog_height, depth) in [(None, 1.0f32), (Some(3.0), 1.0 - (-1f32).exp())] {
        for &path in RenderPath::ALL {
            let found = middle(&radiance(&wall(unlit(Vec3::X)), &Settings { path, fog_height, ..settings.clone() }));
            assert!(
                found.abs_diff_eq(Vec4::new((-depth).exp(), 1.0 - (-depth).exp(), 0.0, 1.0), 0.005),
                "{path:?}: {found}"
            );
        }
    }
}

#[test]
fn bloom_spreads_a_lamp_and_leaves_an_even_wall_alone() {
    let settings = Settings { bloom: 0.3, background: Background::Color([0; 3]), ..facing(96) };
    let mut scene = wall(unlit(Vec3::splat(0.5)));
    assert!(psnr(&picture(&scene, &settings), &picture(&scene, &facing(96))) > 50.0);
    let lamp = scene.add_material(Material { emission: Vec3::splat(200.0), ..Material::default() });
    scene.materials[0] = unlit(Vec3::ZERO);
    scene.place(0, lamp, Transform::at(Vec3::Z));
    let row = &picture(&scene, &settings)[48 * 96..];
    assert!(row[36][0] > row[28][0] && row[28][0] > row[4][0]);
}

#[test]
fn agx_and_aces_put_middle_grey_where_their_curves_do() {
    for (tonemap, due) in [(Tonemap::Agx, 128), (Tonemap::Aces, 91)] {
        let found = middle(&picture(&wall(unlit(Vec3::splat(0.18))), &Settings { tonemap, ..facing(3) }));
        assert!(found[..3].iter().all(|code| code.abs_diff(due) <= 2), "{tonemap:?}: {found:?}");
    }
}

#[test]
fn a_dense_ball_casts_sky_shadows_with_few_triangles_and_none_on_itself() {
    let mut scene = ball(Material::plain(Vec3::splat(0.5), 0.0, 1.0));
    scene.geometries[0] = shapes::sphere(128);
    let open = Settings { environment: Environment::Studio, ..facing(96) };
    let shaded = Settings { ao: true, ..open.clone() };
    let mut it = converged(&scene, &shaded);
    assert!(psnr(&it.target.read_picture(&GPU).unwrap(), &picture(&scene, &open)) > 45.0);

    let (mut recorder, camera) = (Recorder::new(&GPU), it.stage.camera(&shaded).unwrap());
    render::refine(&mut recorder, &it.stage, View { camera, settings: &shaded, target: &mut it.target }, 1).unwrap();
    let submission = recorder.submit();
    GPU.wait_until_idle().unwrap();
    let triangles = submission.record(&GPU).unwrap().pass("shadows").unwrap().triangles;
    assert!(triangles < scene.geometries[0].triangle_count() as u64, "{triangles}");
}
