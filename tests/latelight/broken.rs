//! Files that are damaged, or ask for too much.

use latelight::{import, scene::settings::ViewMode};
use serde_json::json;

use crate::support::{
    gltf::{File, data_uri, encode, png, write, zipped},
    ktx, picture,
    program::run,
    samples::{QUARTERS, head_on, open_bytes, open_scene_file, rigged, textured},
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

#[test]
fn gltf_1_is_named_as_the_cause() {
    let json = br#"{"asset": {"version": "1.0"}, "scene": "s", "scenes": {"s": {"nodes": ["n"]}}, "nodes": {"n": {}}}"#;
    let lengths = [1, 20 + json.len() as u32, json.len() as u32, 0];
    let binary = [b"glTF", bytemuck::cast_slice(&lengths), &json[..]].concat();
    for bytes in [&json[..], &binary, br#"{"scene": "s", "meshes": {}}"#] {
        let error = format!("{:#}", open_bytes(bytes).err().unwrap());
        assert!(error.contains("it is glTF 1.0"), "{error}");
    }
}

#[test]
fn a_ktx2_level_that_claims_terabytes_is_refused() {
    let (folder, mut image) = (tempfile::tempdir().unwrap(), ktx::uastc_of(ktx::RGBA, [9; 4], true));
    let save = |image: &[u8]| {
        write(folder.path(), "a.glb", &textured().with("/images/0/uri", data_uri(image).into()).binary());
        run(folder.path(), "render a.glb -o a.png --size 4x4 --samples 1")
    };
    save(&image).succeeded();
    image[ktx::FIRST_LENGTH].copy_from_slice(&(1u64 << 45).to_le_bytes());
    save(&image).assert_fails_with("level 0 of the KTX2 image claims");
}

#[test]
fn a_short_scene_file_that_asks_for_gigabytes_is_refused() {
    let repeated = |entry: &dyn Fn(u32) -> String, times| (0..times).map(entry).collect::<String>();
    let texts = [
        repeated(&|_| "[[shapes]]\nshape = 'cube'\ncopies = 65536\n".to_owned(), 20),
        repeated(&|_| "[[lights]]\ntype = 'point'\ncopies = 65536\nspin = 9\n".to_owned(), 5),
        repeated(&|index| format!("[[shapes]]\nshape = 'plane'\nsegments = {}\n", 512 - index), 20),
        "materials.m.mirror = true\nshapes = [{ shape = 'square', material = 'm', copies = 65536 }]".to_owned(),
        "models = [{ file = 'demo', copies = 65536 }]".to_owned(),
    ];
    for text in texts {
        let error = format!("{:#}", open_scene_file(&text, &[]).err().expect(&text));
        assert!(error.contains("the limit"), "{error}");
    }
    assert_eq!(open_scene_file("shapes = [{ shape = 'cube', copies = 65536 }]", &[]).unwrap().objects.len(), 65_536);
}

#[test]
fn a_stray_keyframe_does_not_start_an_endless_sequence() {
    let (folder, mut file) = (tempfile::tempdir().unwrap(), rigged());
    let times = file.floats(&[[0.0], [3e38]]);
    write(folder.path(), "a.glb", &file.with("/animations/0/samplers/0/input", times.into()).binary());
    // A folder in the second frame's place ends a sequence that does start.
    std::fs::create_dir(folder.path().join("a-0002.png")).unwrap();
    run(folder.path(), "render a.glb -o a.png --size 4x4 --sequence animation").assert_fails_with("give --frames");
    assert!(!folder.path().join("a-0001.png").exists());
}

#[test]
fn an_archive_is_confined_and_cannot_unpack_without_limit() {
    let folder = tempfile::tempdir().unwrap();
    let outside = write(folder.path(), "wood.png", &png(2, &QUARTERS));
    let naming = |uri: &str| textured().with("/images/0/uri", uri.into()).binary();
    let cases = [
        (zipped(&[("a.glb", &naming("wood.png"))]), "the archive does not hold it"),
        (zipped(&[("a.glb", &naming("../wood.png"))]), "outside the archive"),
        (zipped(&[("a.glb", &naming(outside.to_str().unwrap()))]), "outside the archive"),
        (zipped(&[("a.glb", &naming("big.png")), ("big.png", &vec![0; 97 << 20])]), "the limit"),
        (zipped(&[("notes.txt", b"eggs")]), "holds no .gltf"),
    ];
    for (archive, cause) in cases {
        write(folder.path(), "a.zip", &archive);
        run(folder.path(), "info a.zip --root .").assert_fails_with(cause);
    }
}

#[test]
fn the_root_confines_a_scene_files_paths() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("job")).unwrap();
    write(folder.path(), "wood.png", &png(2, &QUARTERS));
    write(folder.path(), "a.glb", &File::square().binary());
    write(folder.path(), "s.wgsl", b"fn edit_surface(s: ptr<function, Surface>, at: Point) {}");
    let lines = [
        "models = [{ file = '../a.glb' }]",
        "materials.m.textures.normal = '../wood.png'",
        "materials.m.shader = '../s.wgsl'",
        "lights = [{ type = 'spot', cookie = '../wood.png' }]",
        "settings.environment = '../wood.png'",
    ];
    for line in lines {
        write(folder.path(), "job/scene.toml", format!("version = 1\n{line}").as_bytes());
        run(folder.path(), "info job/scene.toml --root job").assert_fails_with("is outside");
        run(folder.path(), "info job/scene.toml --root .").succeeded();
        run(folder.path(), "info job/scene.toml").succeeded();
    }
}
