//! What the recorder says of a frame.

use glam::Vec3;
use latelight::{
    gpu::{FrameRecord, Gpu, Recorder},
    import,
    render::{self, Moment, Stage, View, ViewTarget},
    scene::{
        Scene,
        material::{Alpha, Material},
        node::Transform,
        settings::{Background, Choice, Environment, RenderPath, Settings},
        shapes,
    },
};

use crate::support::{GPU, Headless, place, plain_settings, scenes::clutter, with_flags};

fn record(gpu: &Gpu, scene: Scene, settings: &Settings) -> FrameRecord {
    Headless::open(gpu, scene, settings).unwrap().draw(settings).unwrap().record
}

#[test]
fn each_path_records_and_times_its_passes() {
    let paths = [
        (RenderPath::Deferred, "gbuffer light-culling lighting sky fragment-lists fallback tonemap"),
        (RenderPath::ForwardPlus, "prepass light-culling forward sky fragment-lists fallback tonemap"),
        (RenderPath::Reference, "prepass forward sky fragment-lists fallback tonemap"),
    ];
    for (path, expected) in paths {
        let (environment, background) = (Environment::Dusk, Background::Environment);
        let frame = record(&GPU, clutter(1, 20), &Settings { path, environment, background, ..plain_settings(64, 48) });
        assert!(frame.passes.iter().map(|pass| pass.name).eq(expected.split(' ')), "{frame:?}");
        assert!(frame.passes.iter().all(|pass| pass.gpu_ms.is_some() == GPU.has_timestamps()));
    }
}

#[test]
fn an_adapter_without_timestamps_still_draws_and_counts() {
    let gpu = crate::support::lesser_gpu(|device| device.required_features = wgpu::Features::empty());
    let frame = record(&gpu, clutter(1, 20), &plain_settings(64, 48));
    assert!(frame.gpu_ms().is_none() && frame.cpu_ms > 0.0 && frame.draws() > 10);
}

#[test]
fn copies_are_one_draw_and_those_out_of_view_are_left_out() {
    let mut scene = Scene::default();
    // Masked, so that the nearest does not hide the rest.
    let masked = Material { alpha: Alpha::Mask, ..Material::default() };
    let (cube, material) = (scene.add_geometry(shapes::cube()), scene.add_material(masked));
    for step in 1..=10 {
        for direction in [Vec3::NEG_Z, Vec3::Z, Vec3::X, Vec3::NEG_Y] {
            scene.place(cube, material, Transform::at(direction * 3.0 * step as f32));
        }
    }
    let settings = Settings { eye: place(Vec3::ZERO), target: place(Vec3::NEG_Z), ..plain_settings(32, 32) };
    let frame = record(&GPU, scene, &settings);
    assert_eq!(frame.pass("gbuffer").map(|pass| (pass.draws, pass.triangles)), Some((1, 10 * 12)));
}

#[test]
fn frames_with_a_moving_camera_and_moving_lights_create_nothing() {
    // A device of its own, since the count is the device's.
    let gpu = &crate::support::lesser_gpu(|_| ());
    let (scene, own) = import::open("demo".as_ref()).unwrap();
    let own = Settings { size: [96, 54].into(), lights: 50, ..own };
    let mut stage = Stage::open(gpu, scene, &own).unwrap();
    let paths = RenderPath::ALL.iter().map(|path| format!("path={}", path.name()));
    for flags in paths.chain(["aa=taa bloom=0.1 shadow-mask=on".to_owned(), "aa=msaa".to_owned()]) {
        let settings = &with_flags(own.clone(), &flags);
        let target = &mut ViewTarget::new(gpu, settings.size).unwrap();
        let mut creations = Vec::new();
        for frame in 0..12 {
            stage.update(gpu, settings, Moment::at(Some(frame as f32 / 30.0))).unwrap();
            let mut camera = stage.camera(settings).unwrap();
            camera.eye.x += 0.02 * frame as f32;
            let mut recorder = Recorder::new(gpu);
            render::draw(&mut recorder, &stage, View { camera, settings, target }).unwrap();
            recorder.submit().record(gpu).unwrap();
            creations.push(gpu.creations());
        }
        // The pairs of textures that take turns have met in every way after the fourth frame.
        assert_eq!(creations[3], creations[11], "{flags}: {creations:?}");
    }
}
