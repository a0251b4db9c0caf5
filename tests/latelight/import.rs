//! glTF files, from the bytes to the picture.

use glam::{Vec3, vec3};
use latelight::{
    import,
    scene::{
        animation::Clips,
        light::LightKind,
        pose::Pose,
        settings::{Settings, ViewMode},
    },
};
use serde_json::json;

use crate::support::{
    GPU, Headless, assert_near,
    gltf::{File, write},
    middle, picture, place, plain_settings,
    samples::{QUARTERS, head_on, open, open_bytes, rigged, textured},
};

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

#[test]
fn lights_and_cameras_follow_their_animated_parents() {
    let scene = open(&rigged());
    let mut pose = Pose::at_rest(&scene);
    for (time, position) in
        [(None, vec3(5.0, 0.0, 2.0)), (Some(0.5), vec3(0.0, 1.0, 2.0)), (Some(7.0), vec3(0.0, 4.0, 2.0))]
    {
        pose.go_to(&scene, time.map(|time| (Clips::One(0), time)));
        let light = pose.lights().next().unwrap();
        assert_eq!((light.position, light.direction), (position, Vec3::NEG_Z));
        assert_eq!((light.emitter.intensity, light.emitter.range), (vec3(8.0, 4.0, 0.0), Some(9.0)));
        assert_eq!(light.emitter.kind, LightKind::Spot { inner: 0.0, outer: 0.5 });
        let settings =
            Settings { camera: Some("Front".to_owned()), time, view: ViewMode::Albedo, ..plain_settings(2, 2) };
        assert_eq!(picture(&scene, &settings), QUARTERS);
    }
}

fn shown(file: &File, view: ViewMode) -> [u8; 4] {
    middle(&picture(&open(file), &head_on(view, 3)))
}

#[test]
fn all_seven_modes_draw_their_primitives() {
    // The corners come in a strip's order. On a 21-pixel picture the square is 11 pixels wide.
    let settings = Settings { eye: place(Vec3::Z * 2.1), ..head_on(ViewMode::Final, 21) };
    for (mode, indices, covered) in [
        (0, "0123", 4..=4),
        (1, "0123", 20..=22),
        (2, "0132", 39..=41),
        (3, "0132", 30..=31),
        (4, "012213", 100..=121),
        (5, "0123", 100..=121),
        (6, "0132", 100..=121),
    ] {
        let mut file = File::square().with("/meshes/0/primitives/0/mode", mode.into());
        let indices = file.bytes(&indices.bytes().map(|digit| [digit - b'0']).collect::<Vec<_>>(), false);
        let pixels = picture(&open(&file.with("/meshes/0/primitives/0/indices", indices.into())), &settings);
        let found = pixels.iter().filter(|pixel| pixel[3] > 0).count();
        assert!(covered.contains(&found), "mode {mode} covers {found} pixels");
        assert_eq!(pixels.iter().any(|pixel| pixel[0] > 200), mode < 4, "points and lines with no normals are unlit");
    }
}

#[test]
fn a_back_face_flips_its_mapped_normal_and_a_mirrored_instance_is_a_front() {
    let mut file =
        File::square().with("/materials/0/doubleSided", true.into()).with("/nodes/0/rotation", json!([0, 1, 0, 0]));
    let bump = file.texture(1, &[[204, 128, 230, 255]]);
    assert_near(shown(&file.with("/materials/0/normalTexture", bump), ViewMode::Normal), [204, 127, 230]);

    let mut file = File::square();
    let (scales, places) =
        (file.floats(&[[0.5, 1.0, 1.0], [-0.5, 1.0, 1.0]]), file.floats(&[[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0]]));
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": scales, "TRANSLATION": places}}});
    let pixels = picture(&open(&file.with("/nodes/0/extensions", instancing)), &head_on(ViewMode::Normal, 2));
    assert!(pixels.iter().all(|pixel| pixel[2..] == [255, 255]));
}

#[test]
fn each_texture_has_its_own_coordinate_set_and_transform() {
    let mut file = textured().with("/materials/0/emissiveFactor", json!([1, 1, 1]));
    for (set, uv) in (1..).zip([[0.0; 2], [0.0; 2], [0.0; 2], [0.75, 0.25], [0.25, 0.0]]) {
        let uvs = file.floats(&[uv; 4]);
        file = file.with(&format!("/meshes/0/primitives/0/attributes/TEXCOORD_{set}"), uvs.into());
    }
    let turned =
        json!({"offset": [0.25, 1.25], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 1], "texCoord": 5});
    let file = file
        .with("/materials/0/pbrMetallicRoughness/baseColorTexture/texCoord", 4.into())
        .with("/materials/0/emissiveTexture", json!({"index": 0, "extensions": {"KHR_texture_transform": turned}}));
    assert_eq!([ViewMode::Albedo, ViewMode::Emission].map(|view| shown(&file, view)), [QUARTERS[1], QUARTERS[2]]);
}

#[test]
fn alpha_counts_only_where_the_mode_says_and_vertex_colours_multiply_it() {
    for (mode, cutoff, alpha) in [("OPAQUE", 0.9, 255), ("MASK", 0.2, 255), ("MASK", 0.3, 0), ("BLEND", 0.9, 64)] {
        let mut file = File::square().with("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([1, 1, 1, 0.5]));
        let colors = file.floats(&[[1.0, 1.0, 1.0, 0.5]; 4]);
        let file = file
            .with("/meshes/0/primitives/0/attributes/COLOR_0", colors.into())
            .with("/materials/0/alphaMode", mode.into());
        assert_eq!(shown(&file.with("/materials/0/alphaCutoff", cutoff.into()), ViewMode::Final)[3], alpha, "{mode}");
    }
}

#[test]
fn images_of_any_kind_serve_as_both_colour_and_data_whatever_their_mime_type() {
    let grey = image::DynamicImage::from(image::GrayImage::from_pixel(3, 5, [100].into()));
    let kinds = [
        (grey.clone(), image::ImageFormat::Png),
        (grey.to_luma_alpha16().into(), image::ImageFormat::Png),
        (grey.to_rgb16().into(), image::ImageFormat::Png),
        (grey.clone(), image::ImageFormat::Jpeg),
        (grey.to_rgb8().into(), image::ImageFormat::WebP),
    ];
    let encoded = kinds.map(|(image, format)| crate::support::gltf::encode(&image, format));
    for bytes in encoded.into_iter().chain([crate::support::ktx::uastc([100, 100, 100, 255])]) {
        let image = json!([{"uri": crate::support::gltf::data_uri(&bytes), "mimeType": "image/gif"}]);
        let file = textured().with("/images", image).with("/materials/0/occlusionTexture", json!({"index": 0}));
        [ViewMode::Albedo, ViewMode::Occlusion].into_iter().for_each(|view| assert_near(shown(&file, view), [100; 3]));
    }
}

#[test]
fn masked_leaves_keep_their_coverage_at_a_distance() {
    let (mut file, random) =
        (File::square().with("/materials/0/alphaMode", "MASK".into()), &mut fastrand::Rng::with_seed(1));
    let leaves = file.texture(
        256,
        &(0..256 * 256).map(|_| [255, 255, 255, if random.f32() < 0.25 { 255 } else { 0 }]).collect::<Vec<_>>(),
    );
    let scene = open(&file.with("/materials/0/pbrMetallicRoughness/baseColorTexture", leaves));
    let covered = picture(&scene, &head_on(ViewMode::Albedo, 32)).iter().filter(|pixel| pixel[3] > 0).count();
    assert!((200..320).contains(&covered), "{covered} of 1024");
}

#[test]
fn what_a_file_may_leave_out_takes_its_default() {
    let mut file = File::square();
    file.json.as_object_mut().unwrap().remove("scenes");
    file.json["meshes"][0]["primitives"][0].as_object_mut().unwrap().remove("material");
    assert_eq!(shown(&file, ViewMode::Specular), [255; 4], "a white metal, with no scene named");
    assert_eq!(shown(&File::square().with("/scenes", json!([{}])), ViewMode::Albedo)[3], 0);

    let mut file = textured();
    let zeros = file.push("accessors", json!({"componentType": 5126, "type": "VEC2", "count": 4}));
    assert_eq!(
        shown(&file.with("/meshes/0/primitives/0/attributes/TEXCOORD_0", zeros.into()), ViewMode::Albedo),
        QUARTERS[0]
    );
}

#[test]
fn scenes_and_variants_are_chosen_by_name_or_index() {
    let mut file =
        File::square().with("/extensions", json!({"KHR_materials_variants": {"variants": [{"name": "Red"}]}}));
    file.push("materials", json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}}));
    file.push("scenes", json!({"name": "Empty"}));
    let mappings = json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}});
    let folder = tempfile::tempdir().unwrap();
    let path = file.with("/meshes/0/primitives/0/extensions", mappings).save(folder.path());
    let with = |key, name| {
        let adjust = |mut settings: Settings| settings.set(key, name).map(|()| settings).unwrap();
        import::open_with(&path, &import::Access::attended(), &adjust)
            .map(|it| picture(&it.0, &head_on(ViewMode::Albedo, 1))[0])
    };
    assert_eq!(
        [with("variant", "Red"), with("scene", "1"), with("scene", "0")].map(Result::unwrap),
        [[255, 0, 0, 255], [0; 4], [255; 4]]
    );
    assert!(format!("{:#}", with("variant", "Blue").unwrap_err()).contains("0 \"Red\""));
}

#[test]
fn file_names_are_found_however_they_are_written() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("m aps")).unwrap();
    write(folder.path(), "m aps/größe 50%25.png", &crate::support::gltf::png(2, &QUARTERS));
    for uri in ["m%20aps/gr%C3%B6%C3%9Fe%2050%2525.png", "m aps/größe 50%25.png", ".\\m aps\\größe 50%2525.png"] {
        let path = write(folder.path(), "SCENE.GLB", &textured().with("/images/0/uri", uri.into()).binary());
        assert_eq!(picture(&import::open(&path).unwrap().0, &head_on(ViewMode::Albedo, 2)), QUARTERS, "{uri}");
    }
}

#[test]
fn size_and_distance_from_the_origin_change_nothing() {
    let picture_at = |scale: f64, away: f64| {
        let mut file = textured();
        let red = file.push("materials", json!({"emissiveFactor": [1, 0, 0]}));
        let mut decal = file.json["meshes"][0].clone();
        decal["primitives"][0]["material"] = red.into();
        file.push("meshes", decal);
        let placed = |mesh, z: f64, size: f64| json!({"mesh": mesh, "translation": [away, away, z * scale], "scale": ([size * scale; 3])});
        let nodes =
            json!([{"children": [1, 2], "rotation": [0, 0.1, 0, 0.995]}, placed(0, 0.0, 1.0), placed(1, 1e-4, 0.5)]);
        picture(&open(&file.with("/nodes", nodes)), &Settings { lights: 5, ..plain_settings(64, 64) })
    };
    let usual = picture_at(1.0, 0.0);
    for (scale, away) in [(5e4, 0.0), (1.0, 6_378_137.3), (5e-4, 0.0)] {
        let differing = picture_at(scale, away).iter().zip(&usual).filter(|(a, b)| a[0].abs_diff(b[0]) > 8).count();
        assert!(differing < 8, "{differing} pixels differ at scale {scale}, {away} m away");
    }
}

#[test]
fn a_lesser_adapter_gets_smaller_images_and_meshes_in_parts() {
    let gpu = crate::support::lesser_gpu(|it| {
        (it.required_limits.max_texture_dimension_2d, it.required_limits.max_buffer_size) = (64, 1 << 17)
    });
    let mut file = File::square();
    let texture = file.texture(128, &[[200, 100, 50, 255]; 128]);
    let mut scene = open(&file.with("/materials/0/pbrMetallicRoughness/baseColorTexture", texture));
    scene.geometries[0] = latelight::scene::shapes::sphere(64);
    let settings = Settings { view: ViewMode::Albedo, ..plain_settings(33, 33) };
    let mut it = Headless::open(&gpu, scene.clone(), &settings).unwrap();
    it.draw(&settings).unwrap();
    assert!(it.stage.scene.geometries.len() > 4 && it.stage.scene.warnings[0].contains("scaled down to 64x1"));
    assert!(it.target.read_picture(&gpu).unwrap() == picture(&scene, &settings));
}

#[test]
fn images_that_go_to_the_device_as_they_are_decoded_give_the_same_picture() {
    let (folder, mut file) = (tempfile::tempdir().unwrap(), File::square());
    file.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    file.json["materials"][0]["emissiveTexture"] = file.texture(2, &[[200, 9, 9, 255], [9, 200, 9, 255]]);
    let (path, access) = (write(folder.path(), "a.glb", &file.binary()), import::Access::default());
    access.hand_images_to(latelight::render::image_uploader(&GPU));
    let (handed, held) = (import::open_with(&path, &access, &|it| it).unwrap().0, import::open(&path).unwrap().0);
    assert!(handed.images[0].bytes() == 0 && held.images[0].bytes() > 0);
    let settings = plain_settings(33, 33);
    assert!(picture(&handed, &settings) == picture(&held, &settings));
}
