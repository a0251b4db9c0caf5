//! glTF files, from the bytes to the picture.

use glam::{Vec3, vec3};
use latelight::{
    import,
    scene::{
        Scene,
        light::LightKind,
        pose::Pose,
        settings::{Settings, ViewMode},
    },
};
use serde_json::{Value, json};

use crate::support::{
    gltf::{File, write},
    middle, picture, place, plain_settings,
};

fn open_bytes(bytes: &[u8]) -> anyhow::Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    import::open(&write(folder.path(), "scene.gltf", bytes)).map(|(scene, _)| scene)
}

fn open(file: &File) -> Scene {
    open_bytes(&file.embedded()).unwrap()
}

/// The square fills the picture exactly.
fn head_on(view: ViewMode, side: u32) -> Settings {
    Settings { eye: place(Vec3::Z), target: place(Vec3::ZERO), fov: Some(90.0), view, ..plain_settings(side, side) }
}

const QUARTERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [128, 64, 32, 255]];

fn textured() -> File {
    let mut file = File::square();
    let texture = file.texture(2, &QUARTERS);
    file.with("/materials/0/pbrMetallicRoughness/baseColorTexture", texture)
}

#[test]
fn every_container_gives_the_same_picture() {
    let (file, folder) = (textured(), tempfile::tempdir().unwrap());
    let from_windows = format!("\u{feff}{}", String::from_utf8(file.embedded()).unwrap().replace('\n', "\r\n"));
    let scenes = [file.embedded(), file.binary(), from_windows.into()].map(|bytes| open_bytes(&bytes).unwrap());
    for scene in scenes.into_iter().chain([import::open(&file.save(folder.path())).unwrap().0]) {
        assert_eq!(picture(&scene, &head_on(ViewMode::Albedo, 2)), QUARTERS);
    }
}

#[test]
fn each_texture_feeds_its_own_field() {
    let cases = [
        ("pbrMetallicRoughness/metallicRoughnessTexture", [9, 51, 0, 255], ViewMode::Gloss, [204; 3]),
        ("occlusionTexture", [70, 9, 9, 255], ViewMode::Occlusion, [70; 3]),
        ("emissiveTexture", [200, 100, 50, 255], ViewMode::Emission, [200, 100, 50]),
        // Tangents are generated: red runs with u, to the right, and green up the picture.
        ("normalTexture", [204, 128, 230, 255], ViewMode::Normal, [204, 128, 230]),
        ("normalTexture", [128, 204, 230, 255], ViewMode::Normal, [128, 204, 230]),
    ];
    for (slot, texel, view, expected) in cases {
        let mut file = File::square().with("/materials/0/emissiveFactor", json!([1, 1, 1]));
        let texture = file.texture(1, &[texel]);
        let found = picture(&open(&file.with(&format!("/materials/0/{slot}"), texture)), &head_on(view, 1))[0];
        assert!(found.iter().zip(expected).all(|(found, due)| found.abs_diff(due) <= 1), "{slot}: {found:?}");
    }
}

#[test]
fn a_distant_texture_is_averaged_in_linear_light() {
    let mut file = File::square();
    let squares: Vec<_> =
        (0..64 * 64).map(|at| if (at + at / 64) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let texture = file.texture(64, &squares);
    let scene = open(&file.with("/materials/0/pbrMetallicRoughness/baseColorTexture", texture));
    assert!(picture(&scene, &head_on(ViewMode::Albedo, 7)).iter().all(|pixel| pixel[0].abs_diff(188) <= 1));
}

#[test]
fn samplers_wrap_as_they_say() {
    for (mode, expected) in [(10497, [0, 1, 0, 1]), (33648, [0, 1, 1, 0]), (33071, [0, 1, 1, 1])] {
        let mut file = textured().with("/samplers/0/wrapS", mode.into());
        let uvs = file.floats(&[[0.0, 0.25], [0.0, 0.25], [2.0, 0.25], [2.0, 0.25]]);
        let file = file.with("/meshes/0/primitives/0/attributes/TEXCOORD_0", uvs.into());
        assert_eq!(picture(&open(&file), &head_on(ViewMode::Albedo, 4))[..4], expected.map(|texel| QUARTERS[texel]));
    }
}

#[test]
fn vertex_colours_tint_the_base_colour() {
    let mut file = File::square();
    let colors = file.floats(&[[1.0, 0.214, 0.0]; 4]);
    let scene = open(&file.with("/meshes/0/primitives/0/attributes/COLOR_0", colors.into()));
    assert!(matches!(picture(&scene, &head_on(ViewMode::Albedo, 1))[0], [255, 127 | 128, 0, 255]));
}

#[test]
fn only_double_sided_backs_show_and_a_mirrored_front_is_a_front() {
    let normal = |file: File| middle(&picture(&open(&file), &head_on(ViewMode::Normal, 3)));
    let turned = File::square().with("/nodes/0/rotation", json!([0, 1, 0, 0]));
    assert_eq!(normal(turned.clone())[3], 0);
    assert_eq!(normal(turned.with("/materials/0/doubleSided", true.into()))[2..], [255, 255]);
    assert_eq!(normal(File::square().with("/nodes/0/scale", json!([-1, 1, 1])))[2..], [255, 255]);
}

fn rigged() -> File {
    let mut file = textured();
    let (times, places) = (file.floats(&[[0.0], [2.0]]), file.floats(&[[0.0; 3], [0.0, 4.0, 0.0]]));
    let light =
        json!({"type": "spot", "intensity": 8, "color": [1, 0.5, 0], "range": 9, "spot": {"outerConeAngle": 0.5}});
    let child = json!({"translation": [0, 0, 1], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
    file.with("/nodes", json!([{"mesh": 0, "translation": [5, 0, 0], "scale": [2, 2, 2], "children": [1]}, child]))
        .with(
            "/cameras",
            json!([{"name": "Front", "type": "perspective", "perspective": {"yfov": std::f32::consts::FRAC_PI_2, "znear": 0.1}}]),
        )
        .with("/extensions", json!({"KHR_lights_punctual": {"lights": [light]}}))
        .with("/animations", json!([{"channels": [channel], "samplers": [{"input": times, "output": places}]}]))
}

#[test]
fn lights_and_cameras_follow_their_animated_parents() {
    let scene = open(&rigged());
    let mut pose = Pose::at_rest(&scene);
    for (time, position) in
        [(None, vec3(5.0, 0.0, 2.0)), (Some(0.5), vec3(0.0, 1.0, 2.0)), (Some(7.0), vec3(0.0, 4.0, 2.0))]
    {
        pose.go_to(&scene, time.map(|time| (0, time)));
        let light = pose.lights().next().unwrap();
        assert_eq!((light.position, light.direction), (position, Vec3::NEG_Z));
        assert_eq!((light.emitter.intensity, light.emitter.range), (vec3(8.0, 4.0, 0.0), Some(9.0)));
        assert_eq!(light.emitter.kind, LightKind::Spot { inner: 0.0, outer: 0.5 });
        let settings =
            Settings { camera: Some("Front".to_owned()), time, view: ViewMode::Albedo, ..plain_settings(2, 2) };
        assert_eq!(picture(&scene, &settings), QUARTERS);
    }
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let cases = [
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/extensionsRequired", json!(["EXT_unheard_of"]), "EXT_unheard_of"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/nodes/0/mesh", json!(7), "mesh 7 does not exist"),
        ("/accessors/0/count", json!(4_000_000_000u64), "runs past the end"),
        ("/accessors/0/count", json!(3), "index 3 is past its 3 vertices"),
        ("/bufferViews/0/byteOffset", json!(9999), "runs past the end"),
        ("/images/0/uri", json!("gone.png"), "gone.png"),
        ("/images/0/uri", json!("data:image/png;base64,AAAA"), "cannot be decoded"),
        ("/cameras/0/perspective/znear", json!(0), "znear"),
    ];
    for (pointer, value, cause) in cases {
        let error = format!("{:#}", open_bytes(&rigged().with(pointer, value).embedded()).err().expect(pointer));
        assert!(error.contains(cause), "{error:?} does not say {cause:?}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for whole in [rigged().embedded(), rigged().binary()] {
        for length in (4..whole.len()).step_by(23) {
            let error = format!("{:#}", open_bytes(&whole[..length]).err().unwrap());
            assert!(error.contains("truncated"), "{error}");
        }
    }
}

fn pointers_to_values(value: &Value, pointer: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => return vec![pointer],
    };
    children.into_iter().flat_map(|(key, child)| pointers_to_values(child, format!("{pointer}/{key}"))).collect()
}

#[test]
fn no_value_in_a_file_causes_a_panic_or_a_device_error() {
    let mut opened = 0;
    for pointer in pointers_to_values(&rigged().json, String::new()) {
        for value in [json!(0), json!(-1), json!(u32::MAX), json!(1e38), json!("?"), Value::Null] {
            let mut file = rigged();
            *file.json.pointer_mut(&pointer).unwrap() = value;
            if let Ok(scene) = open_bytes(&file.embedded()) {
                opened += picture(&scene, &Settings { time: Some(1.0), lights: 3, ..plain_settings(1, 1) }).len();
            }
        }
    }
    assert!(opened > 20);
}
