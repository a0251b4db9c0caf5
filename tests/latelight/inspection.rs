//! The debugger's replay, the probe, the tallies and the advice.

use glam::{UVec2, Vec3, Vec4, vec3};
use latelight::{
    analysis::{advice::advise, light_counts::LightsPerPixel},
    render::{
        View,
        inspect::{Replay, probe},
        palette,
    },
    scene::{
        Scene,
        material::{Alpha, Material},
        node::Transform,
        settings::{Choice, RenderPath, Settings, ViewMode},
    },
};

use crate::{
    paths::from_the_middle,
    support::{
        GPU, drawn, middle, picture, place, plain_settings, radiance,
        scenes::{add_wall, clutter, point, wall},
    },
};

#[test]
fn the_last_step_is_the_frame_and_earlier_steps_are_part_of_it() {
    for &path in RenderPath::ALL {
        let settings = Settings { path, ..from_the_middle(1, 64, 48) };
        let frame = drawn(&clutter(1, 20), &settings);
        let replay =
            |last| Replay::up_to(last, &GPU, &frame.stage, frame.stage.camera(&settings).unwrap(), &settings).unwrap();
        let last = replay(0).steps.len() - 1;
        assert_eq!(replay(last).target.read_picture(&GPU).unwrap(), frame.target.read_picture(&GPU).unwrap());
        assert!(replay(last - 1).target.read_picture(&GPU).unwrap().iter().all(|&pixel| pixel == [0; 4]));
        let covered = [0, 5, last]
            .map(|step| replay(step).target.read_depth(&GPU).unwrap().iter().filter(|&&it| it > 0.0).count());
        assert!(covered[0] <= covered[1] && covered[0] < covered[2], "{path:?}: {covered:?}");
    }
}

/// A wall behind a pane of glass. Three lights reach their middles and a fourth is far away.
fn shop_window() -> (Scene, Settings) {
    let mut scene = wall(Material::plain(vec3(1.0, 0.214, 0.0), 0.0, 0.6));
    let glass =
        Material { name: "Glass".to_owned(), alpha: Alpha::Blend, base_color: Vec4::splat(0.5), ..Material::default() };
    add_wall(&mut scene, glass, 1.0);
    for (x, range) in [(0.0, None), (0.1, Some(9.0)), (0.2, Some(9.0)), (99.0, Some(1.0))] {
        scene.add_light(None, Transform::at(vec3(x, 0.0, 2.0)), point(Vec3::ONE, range));
    }
    (scene, Settings { eye: place(Vec3::Z * 4.0), target: place(Vec3::ZERO), ..plain_settings(9, 9) })
}

#[test]
fn the_probe_reads_the_surface_and_the_final_radiance() {
    let (scene, settings) = shop_window();
    let mut it = drawn(&scene, &settings);
    let view = View { camera: it.stage.camera(&settings).unwrap(), settings: &settings, target: &mut it.target };
    let found = probe(&GPU, &it.stage, view, UVec2::splat(4)).unwrap();
    let surface = found.surface.unwrap();
    assert!(surface.raw[0].abs_diff_eq(Vec4::new(255.0, 128.0, 0.0, 255.0), 1.0));
    assert!(surface.normal.abs_diff_eq(Vec3::Z, 1e-4) && surface.position.abs_diff_eq(Vec3::ZERO, 1e-4));
    assert!((surface.roughness - 0.6).abs() < 0.003 && (surface.distance - 4.0).abs() < 1e-4);
    assert_eq!(found.radiance, middle(&radiance(&scene, &settings)).truncate());
}

#[test]
fn the_tallies_count_lights_layers_and_the_last_pass() {
    let (scene, settings) = shop_window();
    for (path, evaluated, fragments) in
        [(RenderPath::Deferred, 6.0, 2.0), (RenderPath::Reference, 8.0, 2.0), (RenderPath::Forward, 6.0, 8.0)]
    {
        let settings = &Settings { path, view: ViewMode::Overdraw, ..settings.clone() };
        let mut it = drawn(&scene, settings);
        assert_eq!(middle(&it.target.read_radiance(&GPU).unwrap()).y, fragments, "{path:?}");
        let view = View { camera: it.stage.camera(settings).unwrap(), settings, target: &mut it.target };
        let lights = LightsPerPixel::count(&GPU, &it.stage, view).unwrap();
        assert_eq!((lights.evaluated, lights.reaching), (evaluated, 6.0), "{path:?}");
    }
    let passes = Settings { view: ViewMode::Passes, ..settings };
    assert_eq!(middle(&picture(&scene, &passes))[..3], palette::of_pass("fallback"));
    assert_eq!(middle(&picture(&wall(Material::default()), &passes))[..3], palette::of_pass("lighting"));
}

#[test]
fn the_advice_names_the_culprits() {
    let (scene, settings) = shop_window();
    let stage = drawn(&scene, &settings).stage;
    let topics = advise(&GPU, &stage, stage.camera(&settings).unwrap(), &settings).unwrap();
    let names = |title| {
        topics.iter().find(|it| it.title == title).unwrap().items.iter().map(|it| &*it.name).collect::<Vec<_>>()
    };
    assert_eq!(names("Costliest lights"), ["light 0", "light 1", "light 2"]);
    assert_eq!(names("Lights with no range"), ["light 0"]);
    assert_eq!(names("Fallback materials"), ["Glass"]);
}

#[test]
fn the_steps_of_shadow_maps_and_mirrors_name_their_own_objects() {
    let (scene, own) = latelight::import::open("example:mirrors".as_ref()).unwrap();
    let settings = Settings { size: UVec2::new(64, 48), ..own };
    let stage = drawn(&scene, &settings).stage;
    let steps = Replay::up_to(0, &GPU, &stage, stage.camera(&settings).unwrap(), &settings).unwrap().steps;
    assert!(steps.iter().any(|step| step.pass == "shadows" && !step.objects.is_empty()));
    for step in steps.iter().filter(|step| step.triangles > 1) {
        let triangles = step.objects.iter().map(|&it| scene.geometries[scene.objects[it].geometry].triangle_count());
        assert_eq!(triangles.sum::<usize>() as u64, step.triangles, "{}", step.pass);
    }
}
