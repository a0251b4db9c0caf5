//! Files as exporters write them, as downloads hold them and as people type them.

use glam::{Vec3, vec3};
use latelight::{
    import,
    scene::{
        color::from_codes,
        settings::{AntiAliasing, Background, Environment, Settings, ViewMode},
    },
};
use serde_json::json;

use crate::support::{
    assert_near, drawn,
    gltf::{File, data_uri, png, write, zipped},
    interface::Interface,
    ktx, middle, picture, plain_settings,
    program::{latelight, outcome, run},
    samples::{QUARTERS, head_on, open, open_bytes, open_scene_file, textured},
    with_flags,
};

#[test]
fn a_name_in_another_letter_case_is_found_and_the_exact_one_wins() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("Maps")).unwrap();
    write(folder.path(), "Maps/äste.png", &png(2, &QUARTERS));
    let model = write(folder.path(), "a.glb", &textured().with("/images/0/uri", "maps/Äste.PNG".into()).binary());
    let scene_file = write(folder.path(), "a.toml", b"version = 1\nmodels = [{ file = 'A.GLB' }]");
    let shown = |file| picture(&import::open(file).unwrap().0, &head_on(ViewMode::Albedo, 2));
    assert_eq!([shown(&model), shown(&scene_file)], [QUARTERS; 2]);
    std::fs::create_dir_all(folder.path().join("maps")).unwrap();
    write(folder.path(), "maps/Äste.PNG", &png(1, &[[9, 9, 9, 255]]));
    assert_eq!(shown(&model), [[9, 9, 9, 255]; 4]);
}

#[test]
fn an_archive_opens_in_place() {
    let model = textured().with("/images/0/uri", "../Tex%20tures/wood.PNG".into()).embedded();
    let archive = zipped(&[
        ("__MACOSX/._a.gltf", b"junk"),
        ("download/models/a.gltf", &model),
        ("download\\tex tures\\wood.png", &png(2, &QUARTERS)),
    ]);
    let in_scene_file = open_scene_file("models = [{ file = 'a.zip' }]", &[("a.zip", &archive)]).unwrap();
    for scene in [open_bytes(&archive).unwrap(), in_scene_file] {
        assert!(scene.warnings.is_empty());
        assert_eq!(picture(&scene, &head_on(ViewMode::Albedo, 2)), QUARTERS);
    }
    let two = zipped(&[("lod/a.glb", b"junk"), ("b.glb", &File::square().binary())]);
    assert!(open_bytes(&two).unwrap().warnings[0].contains("this is b.glb"));
}

#[test]
fn an_empty_primitive_is_skipped() {
    let mut file = textured();
    let view = file.view(&[]);
    let [positions, uvs] = [("VEC3", 0), ("VEC2", 12)].map(|(kind, offset)| {
        let accessor =
            json!({"bufferView": view, "byteOffset": offset, "componentType": 5126, "type": kind, "count": 0});
        file.push("accessors", accessor)
    });
    let empty = json!({"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}});
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(empty);
    assert_eq!(picture(&open(&file), &head_on(ViewMode::Albedo, 2)), QUARTERS);
}

#[test]
fn a_tile_of_the_globe_stands_at_its_centre() {
    let file = textured()
        .with("/extensionsRequired", json!(["CESIUM_RTC"]))
        .with("/extensions", json!({"CESIUM_RTC": {"center": [1215000.25, -4736000.25, 4081000.25]}}));
    let settings = with_flags(
        head_on(ViewMode::Albedo, 2),
        "eye=1215000.25,4081000.25,4736001.25 target=1215000.25,4081000.25,4736000.25",
    );
    assert_eq!(picture(&open(&file), &settings), QUARTERS);
}

#[test]
fn an_avatar_of_vrm_0_is_turned_to_the_front_and_keeps_its_nodes_numbers() {
    let facing_away = textured().with("/nodes/0/rotation", json!([0, 1, 0, 0]));
    let avatar = facing_away.with("/extensions", json!({"VRM": {"specVersion": "0.0"}}));
    assert_eq!(picture(&open(&avatar), &head_on(ViewMode::Albedo, 2)), QUARTERS);
    let text = "models = [{ file = 'a.vrm', nodes.'node 0'.visible = false }]";
    let scene = open_scene_file(text, &[("a.vrm", &avatar.binary())]).unwrap();
    assert!(!scene.nodes[scene.objects[0].node].visible);

    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.VRM", &avatar.binary());
    run(folder.path(), "render . -o out/ --size 8x8 --samples 1").succeeded();
    assert!(folder.path().join("out/a.png").is_file());
}

#[test]
fn zero_normals_are_replaced() {
    for last in [[0.0; 3], [0.0, 0.0, 1.0]] {
        let mut file = File::square();
        let normals = file.floats(&[[0.0; 3], [0.0; 3], [0.0; 3], last]);
        let scene = open(&file.with("/meshes/0/primitives/0/attributes/NORMAL", normals.into()));
        picture(&scene, &head_on(ViewMode::Normal, 2)).into_iter().for_each(|it| assert_near(it, [128, 128, 255]));
    }
}

#[test]
fn a_normal_map_of_two_channels_gets_its_third() {
    let images = [
        ktx::uastc_of(ktx::RRRG, [204, 204, 204, 129], false),
        ktx::uastc_of(ktx::RG, [204, 129, 0, 255], true),
        ktx::etc1s_of_two_channels(),
    ];
    for image in images {
        let file = textured().with("/images/0/uri", data_uri(&image).into());
        let scene = open(&file.with("/materials/0/normalTexture", json!({"index": 0})));
        assert_near(middle(&picture(&scene, &head_on(ViewMode::Normal, 3))), [204, 129, 229]);
    }
}

#[test]
fn all_of_a_cameras_frame_fits_the_picture() {
    // Each frames 4 by 2 metres at the square, so that in a square picture it covers half of each side.
    let cameras = [
        json!({"type": "perspective", "perspective": {"yfov": std::f32::consts::FRAC_PI_2, "aspectRatio": 2, "znear": 0.1}}),
        json!({"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 1, "znear": 0, "zfar": 9}}),
    ];
    for camera in cameras {
        let file = File::square().with("/cameras", json!([camera])).with("/scenes/0/nodes", json!([0, 1]));
        let scene = open(&file.with("/nodes", json!([{"mesh": 0}, {"camera": 0, "translation": [0, 0, 1]}])));
        let covered = |width, height| {
            let pixels = picture(&scene, &with_flags(plain_settings(width, height), "camera=0"));
            pixels.iter().filter(|pixel| pixel[3] > 0).count()
        };
        assert_eq!([covered(16, 16), covered(16, 8), covered(32, 8)], [8 * 8; 3]);
    }
}

#[test]
fn a_pointer_animates_one_morph_weight() {
    let mut file = File::square();
    let [right, up] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|shift| file.floats(&[shift; 4]));
    let (times, weights) = (file.floats(&[[0.0], [1.0]]), file.floats(&[[0.0], [4.0]]));
    let file = file
        .with("/meshes/0/primitives/0/targets", json!([{"POSITION": right}, {"POSITION": up}]))
        .with("/meshes/0/weights", json!([0.5, 0]));
    for pointer in ["/nodes/0/weights/1", "/meshes/0/weights/1"] {
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        let clip =
            json!({"channels": [{"sampler": 0, "target": target}], "samplers": [{"input": times, "output": weights}]});
        let scene = open(&file.clone().with("/animations", json!([clip])));
        let stage = drawn(&scene, &with_flags(plain_settings(1, 1), "time=0.5")).stage;
        assert_eq!(stage.pose.object_bounds()[0].centre(), vec3(0.5, 2.0, 0.0));
    }
}

#[test]
fn clips_that_move_different_things_play_together() {
    let heights = |second_node: usize, flags: &str| {
        let mut file = File::lit_squares(&["A", "B"]);
        let (times, places) = (file.floats(&[[0.0], [1.0]]), file.floats(&[[0.0; 3], [0.0, 4.0, 0.0]]));
        let clip = |nodes: &[usize]| {
            let channel = |node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}});
            json!({"channels": nodes.iter().map(channel).collect::<Vec<_>>(), "samplers": [{"input": times, "output": places}]})
        };
        let file = file.with("/animations", json!([clip(&[0]), clip(&[1, second_node])]));
        let stage = drawn(&open(&file), &with_flags(plain_settings(1, 1), &format!("time=0.5 {flags}"))).stage;
        stage.pose.object_bounds().iter().map(|it| it.centre().y).collect::<Vec<_>>()
    };
    assert_eq!([heights(2, ""), heights(2, "animation=0")], [[2.0, 2.0], [2.0, 0.0]]);
    assert_eq!([heights(0, ""), heights(0, "animation=all")], [[2.0, 0.0], [2.0, 2.0]]);
}

#[test]
fn a_radiance_file_may_have_any_orientation_signature_and_exposure() {
    // Three by two texels, numbered as the picture is read. A mantissa of 128 with an exponent of 129 is 1.
    let cases = [
        ("#?RGBE\n\n-Y 2 +X 3\n", [0, 1, 2, 3, 4, 5], 1.0),
        ("#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n+Y 2 +X 3\r\n", [3, 4, 5, 0, 1, 2], 1.0),
        ("#?RADIANCE\nEXPOSURE=2\nEXPOSURE= 4.0\n\n-Y 2 -X 3\n", [2, 1, 0, 5, 4, 3], 8.0),
        ("#?RADIANCE\nEXPOSURE=0\n\n+X 3 +Y 2\n", [3, 0, 4, 1, 5, 2], 1.0),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (header, order, exposure) in cases {
        let texels = order.map(|number| [128, 128, 128, 129 + number]).concat();
        let file = write(folder.path(), "a.hdr", &[header.as_bytes(), &texels].concat());
        let panorama = import::environment(&Environment::File(file)).unwrap().unwrap();
        assert_eq!(panorama.texels, [1.0, 2.0, 4.0, 8.0, 16.0, 32.0].map(|it| Vec3::splat(it / exposure)), "{header}");
    }
}

#[test]
fn colours_and_switches_are_read_as_people_type_them() {
    let color = |key: &str, typed: &str| {
        let material = open_scene_file(&format!("materials.m.{key} = {typed}"), &[]).unwrap().materials.remove(0);
        if key == "emission" { material.emission.extend(1.0) } else { material.base_color }
    };
    let clay = from_codes([224, 112, 64]);
    assert_eq!(color("base-color", "[224, 112, 64]"), clay.extend(1.0));
    assert_eq!(color("base-color", "[224, 112, 64, 51]"), clay.extend(0.2));
    assert_eq!(color("base-color", "0xe07040"), clay.extend(1.0));
    assert_eq!(color("base-color", "808080"), from_codes([128; 3]).extend(1.0));
    assert_eq!([color("base-color", "'#f00'"), color("base-color", "[1, 0, 0]")], [Vec3::X.extend(1.0); 2]);
    assert_eq!([color("emission", "[200, 0, 0]").x, color("emission", "100000").x], [200.0, 100_000.0]);

    let settings = with_flags(Settings::default(), "aa=off shadows=false ao=No background=#F00");
    assert_eq!((settings.aa, settings.shadows, settings.ao), (AntiAliasing::None, false, false));
    assert_eq!(settings.background, Background::Color([255, 0, 0]));
}

#[test]
fn a_scene_file_is_decoded_by_its_byte_order_mark_or_refused_with_the_line() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{feff}version = 1\r\n[[cameras]]\r\nname = 'Café'\r\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let file = write(folder.path(), "a.toml", &text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>());
        assert_eq!(import::open(&file).unwrap().0.cameras[0].name, "Café");
    }
    write(folder.path(), "a.toml", b"version = 1\n[[cameras]]\nname = 'Caf\xe9'\n");
    run(folder.path(), "info a.toml").assert_fails_with("line 3 is not valid UTF-8; save the file as UTF-8");
}

#[test]
fn control_characters_in_names_reach_no_output_and_the_names_still_match() {
    let name = "a\u{1b}[2J\u{9b}\u{7f}\nb";
    let camera = json!([{"name": name, "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]);
    let file = File::lit_squares(&[name]).with("/cameras", camera).with("/nodes/1/camera", 0.into());
    let file = file.with("/materials/0/name", name.into()).with("/materials/0/alphaMode", "BLEND".into());
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.glb", &file.binary());
    let text = "version = 1\nsettings.camera = NAME\nmodels = [{ file = 'a.glb', nodes.NAME.scale = 2 }]";
    let scene = write(folder.path(), "a.toml", text.replace("NAME", r#""a\u001b[2J\u009b\u007f\nb""#).as_bytes());

    let compared = "compare a.toml -o out --size 8x8 --frames 8 --paths deferred --json";
    let mut outputs = ["info a.toml --json", compared].map(|it| run(folder.path(), it).succeeded().output).to_vec();
    outputs.push(std::fs::read_to_string(folder.path().join("out/report.html")).unwrap());
    let mut window = Interface::of_file(scene);
    window.world().settings.set("camera", "0").unwrap();
    window.press_with(egui::Modifiers::COMMAND, egui::Key::L);
    outputs.push(window.clipboard);
    for output in outputs {
        assert!(output.len() > 20 && !output.contains(['\u{1b}', '\u{9b}', '\u{7f}']) && !output.contains("\\u001b"));
    }
    outcome(latelight(folder.path(), "render a.glb -o a.png --size 4x4 --camera").arg(name)).succeeded();
}

#[test]
fn a_normal_map_may_name_a_set_of_coordinates_that_the_mesh_skips() {
    let mut file = File::square();
    let texture = file.texture(1, &[[128, 128, 255, 255]]);
    let attributes = file.json["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap();
    let coordinates = attributes.remove("TEXCOORD_0").unwrap();
    attributes.insert("TEXCOORD_1".to_owned(), coordinates);
    let scene = open(&file.with("/materials/0/normalTexture", texture));
    assert_eq!(middle(&picture(&scene, &head_on(ViewMode::Normal, 3)))[2], 255);
}
