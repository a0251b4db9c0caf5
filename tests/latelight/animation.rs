//! Skins, morph targets and animation pointers.

use glam::{Vec3, vec3};
use latelight::scene::settings::{Choice, RenderPath, Settings, ViewMode};
use serde_json::{Value, json};

use crate::support::{
    GPU, drawn,
    gltf::File,
    middle, picture, place, radiance,
    samples::{QUARTERS, head_on, open, rigged, skinned},
};

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node_on_every_path() {
    let scene = open(&skinned().with("/materials/0/emissiveFactor", json!([1, 1, 1])));
    for (&path, time, x) in RenderPath::ALL.iter().flat_map(|path| [(path, 0.0, 0.0), (path, 0.5, 50.0)]) {
        let from = |x: f32| Settings {
            path,
            animation: Some("Walk".to_owned()),
            time: Some(time),
            eye: place(vec3(x, 0.0, 1.0)),
            target: place(Vec3::X * x),
            ..head_on(ViewMode::Final, 4)
        };
        assert!(picture(&scene, &from(x)).iter().all(|pixel| pixel[0] > 200), "{path:?} at {time} s");
        assert!(picture(&scene, &from(50.0 - x)).iter().all(|pixel| pixel[3] == 0));
    }
}

#[test]
fn a_morph_turns_flat_normals_and_runs_once_for_each_pose() {
    let tilting = Settings { animation: Some("Tilt".to_owned()), ..head_on(ViewMode::Normal, 9) };
    let at = |time| Settings { time: Some(time), eye: place(Vec3::Z * 3.0), ..tilting.clone() };
    let mut it = drawn(&open(&skinned()), &at(0.0));
    let deforms = [0.0, 0.75, 0.75].map(|time| it.draw(&at(time)).unwrap().record.pass("deform").is_some());
    assert_eq!(deforms, [false, true, false]);
    let [x, _, z, _] = middle(&it.target.read_picture(&GPU).unwrap());
    assert!(x.abs_diff(51) <= 1 && z.abs_diff(230) <= 1, "a slope of 3 in 4 gives {x} and {z}");
}

fn pointed<const N: usize>(pointer: &str, keys: [[f32; N]; 2]) -> latelight::scene::Scene {
    let mut file: File = rigged().with("/nodes/0/translation", json!([0, 0, 0]));
    let (times, values) = (file.floats(&[[0.0], [2.0]]), file.floats(&keys));
    let target: Value = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    open(&file.with(
        "/animations",
        json!([{"channels": [{"sampler": 0, "target": target}], "samplers": [{"input": times, "output": values}]}]),
    ))
}

#[test]
fn pointers_animate_materials_lights_cameras_and_visibility() {
    let at = |time, view, side| Settings {
        time: Some(time),
        camera: Some("0".to_owned()),
        eye: None,
        target: None,
        fov: None,
        ..head_on(view, side)
    };
    let glowing = pointed("/materials/0/emissiveFactor", [[0.0; 3], [1.0, 0.0, 0.0]]);
    assert_eq!(picture(&glowing, &at(1.0, ViewMode::Emission, 1))[0], [188, 0, 0, 255]);

    let sliding = pointed(
        "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
        [[0.0; 2], [1.0, 0.0]],
    );
    assert_eq!(picture(&sliding, &at(1.0, ViewMode::Albedo, 2))[..2], [QUARTERS[1], QUARTERS[0]]);

    let brightening = pointed("/extensions/KHR_lights_punctual/lights/0/intensity", [[1.0], [3.0]]);
    let [dim, bright] = [0.0, 2.0].map(|time| middle(&radiance(&brightening, &at(time, ViewMode::Final, 5))).x);
    assert!((bright / dim - 3.0).abs() < 0.02);

    let widening = pointed("/cameras/0/perspective/yfov", [[1.5], [3.0]]);
    let vanishing = pointed("/nodes/0/extensions/KHR_node_visibility/visible", [[1.0], [0.0]]);
    for scene in [widening, vanishing] {
        assert_eq!([0.0, 2.0].map(|time| picture(&scene, &at(time, ViewMode::Albedo, 4))[0][3]), [255, 0]);
    }

    let coating = pointed("/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor", [[0.0], [1.0]]);
    assert_eq!(coating.materials[0].fallback_reason().as_deref(), Some("clearcoat"));
}
