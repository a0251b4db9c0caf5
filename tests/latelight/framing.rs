//! What the default view shows.

use glam::Vec3;
use latelight::scene::{Scene, settings::Settings};
use serde_json::json;

use crate::support::{
    gltf::{File, write},
    picture, plain_settings,
    program::run,
    samples::open,
    typed::scene,
};

const SIDE: usize = 64;

/// Of the picture's, for what `is_subject` picks out. It must not touch the rim.
fn height(pixels: &[[u8; 4]], is_subject: impl Fn(&[u8; 4]) -> bool) -> f32 {
    let places = || (0..pixels.len()).filter(|&index| is_subject(&pixels[index])).map(|it| [it % SIDE, it / SIDE]);
    assert!(places().flatten().all(|it| it > 0 && it < SIDE - 1), "it is cut off");
    pixels.chunks(SIDE).filter(|row| row.iter().any(&is_subject)).count() as f32 / SIDE as f32
}

fn default_view(scene: &Scene, time: Option<f32>) -> Vec<[u8; 4]> {
    picture(scene, &Settings { time, ..plain_settings(SIDE as u32, SIDE as u32) })
}

#[test]
fn a_sky_or_a_wide_ground_is_not_the_subject() {
    let red_height = |others: &str| {
        let scene = scene(&format!(
            "materials = {{ red.emission = [1, 0, 0], clear.opacity = 0.1, sky = {{ model = 'unlit', double-sided = true }} }}
            shapes = [{{ shape = 'cube', material = 'red', position = [3, 0.5, 0] }}, {others}]"
        ));
        height(&default_view(&scene, None), |pixel| pixel[0] > 200 && pixel[1] < 100)
    };
    let alone = red_height("");
    let (sky, ground) = ("{ shape = 'sphere', material = 'sky', scale = 200 }", "{ shape = 'plane', scale = 90 }");
    let clear = "{ shape = 'plane', material = 'clear', position = [3, 0, 0], scale = 4 }";
    let water = "{ shape = 'plane', position = [0, 0.02, 0], rotation = [0, 0, 1], scale = 90 }";
    let tiles = "{ shape = 'plane', position = [-30, 0, 0], copies = 60, step = [1, 0, 0] }";
    let wall = "{ shape = 'square', position = [0, 0, -3], scale = 90 }";
    let moon = "{ shape = 'sphere', position = [50, 60, 0], scale = 9 }";
    let pairs = [[sky, ground], [sky, moon], [wall, ground]].map(|pair| pair.join(", "));
    for others in [sky, ground, clear, water, tiles, wall].into_iter().chain(pairs.iter().map(String::as_str)) {
        assert!(alone > 0.5 && (red_height(others) - alone).abs() < 0.05, "{others}: {}", red_height(others));
    }
    assert!(
        red_height("{ shape = 'cube', position = [3, -0.1, 0], scale = [9, 0.2, 9] }") < 0.4 * alone,
        "a board belongs to it"
    );
    assert!(red_height("{ shape = 'plane', position = [3, 0, 0], scale = 2.5 }") < 0.8 * alone, "so does a mat");
}

fn animated(path: &str, keys: [Vec3; 2]) -> File {
    let mut file = File::square().with(&format!("/nodes/0/{path}"), json!(keys[0].to_array()));
    let (times, values) = (file.floats(&[[0.0], [1.0]]), file.floats(&keys.map(|it| it.to_array())));
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": path}});
    file.with("/animations", json!([{"channels": [channel], "samplers": [{"input": times, "output": values}]}]))
}

#[test]
fn a_time_frames_the_pose_at_that_time() {
    for (path, keys) in [("scale", [Vec3::ZERO, Vec3::splat(30.0)]), ("translation", [Vec3::ZERO, Vec3::X * 50.0])] {
        let found = height(&default_view(&open(&animated(path, keys)), Some(0.9)), |pixel| pixel[3] > 0);
        assert!(found > 0.5, "{path}: {found}");
    }
}

#[test]
fn a_sequence_keeps_its_subject_in_view_throughout() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.glb", &animated("translation", [Vec3::ZERO, Vec3::Y * 8.0]).binary());
    let flags = "--sequence animation --fps 3 --size 64x64 --samples 1 --background transparent";
    run(folder.path(), &format!("render a.glb -o a.png {flags}")).succeeded();
    for frame in 1..=3 {
        let image = image::open(folder.path().join(format!("a-000{frame}.png"))).unwrap().into_rgba8();
        assert!(height(bytemuck::cast_slice(&image), |pixel| pixel[3] > 0) > 0.1, "frame {frame}");
    }
}
