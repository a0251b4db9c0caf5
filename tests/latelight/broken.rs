//! Files that are damaged, or ask for too much.

use latelight::{
    analysis::headless::Headless,
    import,
    scene::settings::{Settings, ViewMode},
};
use serde_json::{Value, json};

use crate::{
    materials::with_every_layer,
    support::{
        GPU,
        gltf::{File, data_uri, encode, png, uastc, write},
        picture, plain_settings,
        program::run,
        samples::{QUARTERS, head_on, open_bytes, rigged, skinned, textured},
    },
};

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let cases = [
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/extensionsRequired", json!(["EXT_unheard_of"]), "EXT_unheard_of"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/nodes/0/mesh", json!(7), "nodes[0].mesh: meshes[7] does not exist"),
        ("/accessors/0/count", json!(4_000_000_000u64), "runs past the end"),
        ("/accessors/0/count", json!(3), "meshes[0].primitives[0].attributes.TEXCOORD_0: it has 4"),
        ("/meshes/0/primitives/0/indices", json!(0), "meshes[0].primitives[0].indices: accessors[0] does not hold"),
        ("/meshes/0/primitives/0/indices", json!("two"), "meshes[0].primitives[0].indices: invalid type"),
        ("/materials/0/emissiveFactor", json!([1]), "materials[0].emissiveFactor: expected 3 numbers"),
        ("/images/0/uri", json!("https://example.invalid/a.png"), "reads only files"),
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
    let (mut opened, random) = (0, &mut fastrand::Rng::with_seed(1));
    for (sample, share) in [(rigged(), 1.0), (skinned(), 0.5), (with_every_layer(), 0.15)] {
        let pointers = pointers_to_values(&sample.json, String::new());
        for pointer in pointers.iter().filter(|it| !it.contains("/joints/") || it.ends_with("/299")) {
            let values = [json!(0), json!(-1), json!(u32::MAX), json!(1e38), json!("?"), Value::Null];
            for value in values.into_iter().filter(|_| random.f32() < share) {
                let mut file = sample.clone();
                *file.json.pointer_mut(pointer).unwrap() = value;
                opened += draws(&file.embedded());
            }
        }
    }
    assert!(opened > 100);
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let random = &mut fastrand::Rng::with_seed(2);
    let mut opened = 0;
    for _ in 0..150 {
        let (mut whole, mut image) = ([rigged, skinned][random.usize(..2)]().binary(), uastc([9; 4]));
        for (bytes, first) in [(&mut whole, 400), (&mut image, 256)] {
            let place = bytes.len() - 1 - random.usize(..first);
            bytes[place] = random.u8(..);
        }
        opened += draws(&whole) + draws(&textured().with("/images/0/uri", data_uri(&image).into()).embedded());
    }
    assert!(opened > 50);
}

/// 1 if the file opens and 0 if it is refused.
fn draws(bytes: &[u8]) -> usize {
    let settings = Settings { time: Some(1.0), lights: 3, ..plain_settings(1, 1) };
    let drawn = open_bytes(bytes).and_then(|scene| Headless::open(&GPU, scene, &settings)?.draw(&settings));
    GPU.check().unwrap();
    drawn.is_ok().into()
}

#[test]
fn a_small_file_that_claims_gigabytes_is_refused() {
    let mut jpeg = encode(&image::GrayImage::new(8, 8).into(), image::ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0x3f, 0, 0x3f, 0]);
    let zeros = json!({"componentType": 5126, "type": "VEC3", "count": 1u32 << 30});
    let meshopt = json!({"EXT_meshopt_compression": {"buffer": 0, "byteLength": 8, "byteStride": 256, "count": 1u32 << 26, "mode": "ATTRIBUTES"}});
    let mut instanced =
        File::square().with("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 3}}}));
    instanced.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 2_000_000}));
    let mut sparse = File::square();
    sparse.json["accessors"][0] = zeros;
    let chain: Vec<_> = (1..70_000).map(|child| json!({"children": [child]})).chain([json!({})]).collect();
    let files = [
        sparse,
        instanced,
        File::square().with("/bufferViews/0/extensions", meshopt),
        textured().with("/images/0/uri", data_uri(&jpeg).into()),
        File::square().with("/nodes", chain.into()),
    ];
    for file in files {
        let error = format!("{:#}", open_bytes(&file.binary()).err().unwrap());
        assert!(error.contains("the limit"), "{error}");
    }
}

#[test]
fn only_the_window_climbs_out_of_the_folder_or_does_without_a_texture() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("models")).unwrap();
    let outside = write(folder.path(), "wood.png", &png(2, &QUARTERS));
    let model =
        |uri: &str| write(folder.path(), "models/a.glb", &textured().with("/images/0/uri", uri.into()).binary());
    let in_window = |uri| import::open_with(&model(uri), &import::Access::attended(), &|settings| settings).unwrap().0;

    let mut escapes = vec!["../wood.png", outside.to_str().unwrap()];
    #[cfg(unix)]
    escapes.push(
        std::os::unix::fs::symlink(&outside, folder.path().join("models/link.png")).map(|()| "link.png").unwrap(),
    );
    for uri in escapes {
        model(uri);
        run(folder.path(), "info models/a.glb").assert_fails_with("--root");
        run(folder.path(), "info models/a.glb --root .").succeeded();
    }
    assert_eq!(picture(&in_window("../wood.png"), &head_on(ViewMode::Albedo, 2)), QUARTERS);
    let scene = in_window("gone.png");
    assert!(scene.warnings[0].contains("gone.png"));
    assert_eq!(picture(&scene, &head_on(ViewMode::Albedo, 64))[0], [255, 0, 255, 255]);
}
