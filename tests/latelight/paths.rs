//! The paths against `reference`, which culls nothing.

use glam::{Quat, Vec3};
use latelight::{
    gpu::Recorder,
    render::{self, View},
    scene::{
        Scene,
        camera::{Lens, NodeCamera},
        material::{Material, Model},
        node::Transform,
        settings::{Environment, RenderPath, Settings},
        shapes,
    },
};

use crate::support::{
    GPU, drawn, picture, place, plain_settings, psnr,
    scenes::{clutter, within},
};

#[track_caller]
pub fn assert_paths_agree(scene: &Scene, settings: &Settings, case: &str) {
    let mut headless = drawn(scene, &Settings { path: RenderPath::Reference, ..settings.clone() });
    let reference = headless.target.read_picture(&GPU).unwrap();
    let lit = reference.iter().filter(|pixel| pixel[..3].iter().any(|&code| code > 20)).count();
    assert!(lit * 50 > reference.len(), "{case}: the picture is dark");
    for (path, prepass, least) in [
        (RenderPath::Deferred, true, 45.0),
        (RenderPath::ForwardPlus, true, 55.0),
        (RenderPath::ForwardPlus, false, 55.0),
    ] {
        headless.draw(&Settings { path, prepass: Some(prepass), ..settings.clone() }).unwrap();
        let decibels = psnr(&headless.target.read_picture(&GPU).unwrap(), &reference);
        assert!(decibels >= least, "{case}: {path:?} with prepass {prepass} is at {decibels:.1} dB");
    }
}

pub fn from_the_middle(seed: u64, width: u32, height: u32) -> Settings {
    let target = within(&mut fastrand::Rng::with_seed(seed), -1.0, 1.0).with_y(-0.2);
    Settings { eye: place(Vec3::ZERO), target: place(target), fov: Some(75.0), ..plain_settings(width, height) }
}

#[test]
fn the_paths_agree_on_random_scenes() {
    let cases =
        [(1, 161, 97), (2, 64, 64), (3, 97, 161), (17, 255, 31), (200, 203, 117), (1024, 131, 77), (4096, 101, 59)];
    for (seed, (lights, width, height)) in (0..).zip(cases.into_iter().chain(cases)) {
        let environment = if seed % 3 == 0 { Environment::Dusk } else { Environment::None };
        let settings = Settings { environment, ..from_the_middle(seed, width, height) };
        assert_paths_agree(&clutter(seed, lights), &settings, &format!("seed {seed}, {lights} lights"));
    }
}

#[test]
fn the_paths_agree_through_any_lens() {
    let lenses = [
        Lens::Orthographic { half_height: 6.0, near: 0.0, far: 20.0 },
        Lens::Perspective { fov: 2.8, near: 0.5, far: 9.0 },
        Lens::Perspective { fov: 0.2, near: 1e-3, far: f32::INFINITY },
    ];
    for lens in lenses {
        let mut scene = clutter(40, 300);
        let node = scene.add_node(None, Transform::aimed(Vec3::Y, Vec3::NEG_Z * 2.0));
        scene.cameras.push(NodeCamera { name: String::new(), index: 0, node, lens, width: None, path: None });
        let settings = Settings { camera: Some("0".to_owned()), ..plain_settings(120, 75) };
        assert_paths_agree(&scene, &settings, &format!("{lens:?}"));
    }
}

#[test]
fn culling_hidden_objects_changes_no_pixel() {
    let (mut shown, mut hidden) = (0, 0);
    for seed in 0..12 {
        let (random, mut scene) = (&mut fastrand::Rng::with_seed(seed), Scene::default());
        let [cube, square, ball] =
            [shapes::cube(), shapes::square(), shapes::sphere(10)].map(|it| scene.add_geometry(it));
        let materials = [0, 1, 2, 3, 4, 5].map(|index| {
            let plain = Material::plain(within(random, 0.1, 1.0), 0.0, 1.0);
            scene.add_material(Material { model: Model::Unlit, double_sided: index == 0, ..plain })
        });
        for index in 0..1500 {
            let (shape, size) = if index < 40 { ([cube, square][index % 2], 9.0) } else { (ball, 0.2) };
            let scale = within(random, 0.1, 1.0) * size * if index % 5 == 0 { -1.0 } else { 1.0 };
            let turn = Quat::from_scaled_axis(within(random, -2.0, 2.0));
            scene.place(shape, materials[random.usize(..6)], Transform::new(within(random, -12.0, 12.0), turn, scale));
        }
        let lens = match seed % 3 {
            0 => Lens::Orthographic { half_height: 8.0, near: 0.0, far: 20.0 },
            1 => Lens::Perspective { fov: 1.4, near: 3.0, far: 15.0 },
            _ => Lens::Perspective { fov: 1.0, near: 0.01, far: f32::INFINITY },
        };
        let node = scene.add_node(None, Transform::aimed(within(random, -9.0, 9.0), Vec3::ZERO));
        scene.cameras.push(NodeCamera { name: String::new(), index: 0, node, lens, width: None, path: None });
        let settings =
            Settings { camera: Some("0".to_owned()), path: RenderPath::ForwardPlus, ..plain_settings(333, 200) };

        let mut headless = drawn(&scene, &settings);
        let culled = headless.target.read_picture(&GPU).unwrap();
        let view = View {
            camera: headless.stage.camera(&settings).unwrap(),
            settings: &settings,
            target: &mut headless.target,
        };
        let projection = render::Projection::new(view.camera, settings.size, glam::Vec2::ZERO);
        let in_view = headless.stage.pose.object_bounds().iter().filter(|it| projection.sees(it)).count();
        let mut recorder = Recorder::stopping_after(&GPU, usize::MAX);
        render::draw(&mut recorder, &headless.stage, view).unwrap();
        let drawn: std::collections::HashSet<_> =
            recorder.submit().steps.into_iter().flat_map(|step| step.objects).collect();
        (shown, hidden) = (shown + drawn.len(), hidden + in_view - drawn.len());
        headless.draw(&Settings { path: RenderPath::Reference, ..settings }).unwrap();
        assert!(culled == headless.target.read_picture(&GPU).unwrap(), "seed {seed}");
    }
    assert!(hidden * 10 > shown, "{hidden} objects were hidden, and {shown} drawn");
}

#[test]
fn a_frame_does_not_depend_on_the_frames_before_it() {
    let scene = clutter(50, 4);
    let at = |time, lights| Settings { time: Some(time), lights, ..from_the_middle(50, 96, 54) };
    let mut headless = drawn(&scene, &at(0.0, 500));
    for settings in [at(0.3, 500), at(9.0, 500), at(9.0, 3000), at(1.0, 20)] {
        headless.draw(&settings).unwrap();
        assert!(psnr(&headless.target.read_picture(&GPU).unwrap(), &picture(&scene, &settings)) > 65.0);
    }
}

#[test]
fn a_picture_of_one_pixel_works() {
    assert_paths_agree(&clutter(60, 100), &Settings { target: place(Vec3::NEG_Y), ..from_the_middle(60, 1, 1) }, "1x1");
}
