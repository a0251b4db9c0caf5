//! Small files that several tests start from.

use glam::Vec3;
use latelight::{
    import,
    scene::{
        Scene,
        settings::{Settings, ViewMode},
    },
};
use serde_json::json;

use super::{
    gltf::{File, write},
    place, plain_settings,
};

pub fn open_bytes(bytes: &[u8]) -> anyhow::Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    Ok(import::open(&write(folder.path(), "scene.gltf", bytes))?.0)
}

/// `text` follows the version's line, and `files` lie beside it.
pub fn open_scene_file(text: &str, files: &[(&str, &[u8])]) -> anyhow::Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| _ = write(folder.path(), name, bytes));
    Ok(import::open(&write(folder.path(), "scene.toml", format!("version = 1\n{text}").as_bytes()))?.0)
}

pub fn open(file: &File) -> Scene {
    open_bytes(&file.embedded()).unwrap()
}

/// The square fills the picture exactly.
pub fn head_on(view: ViewMode, side: u32) -> Settings {
    Settings { eye: place(Vec3::Z), target: place(Vec3::ZERO), fov: Some(90.0), view, ..plain_settings(side, side) }
}

pub const QUARTERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [128, 64, 32, 255]];

pub fn textured() -> File {
    let mut file = File::square();
    let texture = file.texture(2, &QUARTERS);
    file.with("/materials/0/pbrMetallicRoughness/baseColorTexture", texture)
}

pub fn rigged() -> File {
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

/// The square on the last two of 300 joints, whose second set of influences does the work, with a morph target.
pub fn skinned() -> File {
    let mut file = File::square();
    let attributes = [
        ("JOINTS_0", file.floats(&[[0.0; 4]; 4])),
        ("WEIGHTS_0", file.bytes(&[[0; 4]; 4], true)),
        ("JOINTS_1", file.floats(&[[0.0, 0.0, 298.0, 299.0]; 4])),
        ("WEIGHTS_1", file.bytes(&[[0, 0, 127, 127]; 4], true)),
    ];
    for (name, accessor) in attributes {
        file.json["meshes"][0]["primitives"][0]["attributes"][name] = accessor.into();
    }
    let (tilt, times) = (
        file.floats(&[[0.0, 0.0, -1.0], [0.0, 0.0, -1.0], [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]]),
        file.floats(&[[0.0], [1.0]]),
    );
    let (weights, places) = (file.floats(&[[0.0], [1.0]]), file.floats(&[[0.0; 3], [200.0, 0.0, 0.0]]));
    let mut nodes = vec![json!({"mesh": 0, "skin": 0, "translation": [0, 50, 0]})];
    nodes.resize(301, json!({}));
    let clip = |name, node, path, output| json!({"name": name, "channels": [{"sampler": 0, "target": {"node": node, "path": path}}], "samplers": [{"input": times, "output": output}]});
    file.with("/meshes/0/primitives/0/targets", json!([{"POSITION": tilt}]))
        .with("/nodes", nodes.into())
        .with("/skins", json!([{"joints": (1..=300).collect::<Vec<_>>()}]))
        .with("/animations", json!([clip("Tilt", 0, "weights", weights), clip("Walk", 300, "translation", places)]))
}
