//! Scene files, surface shaders and material state.

use std::path::Path;

use glam::{Vec3, vec3};
use latelight::{
    import,
    scene::{
        light::Importance,
        settings::{RenderPath, Settings, ViewMode},
    },
};

use crate::support::{
    GPU, Headless, drawn,
    gltf::write,
    interface::Interface,
    middle, picture, place, psnr, radiance,
    samples::rigged,
    typed::{facing, open_in, scene, squares},
};

#[test]
fn every_example_draws_alike_on_every_path() {
    assert!(import::examples().count() >= 7);
    for name in import::examples() {
        let (scene, own) = import::open(Path::new(&name)).unwrap();
        let settings = Settings { size: [192, 108].into(), time: Some(1.0), pixel_lights: None, ..own };
        let mut it = Headless::open(&GPU, scene, &settings).unwrap();
        let mut draw = |path: RenderPath, view| {
            it.draw(&Settings { path, view, ..settings.clone() }).unwrap();
            it.target.read_picture(&GPU).unwrap()
        };
        let due = draw(RenderPath::ForwardPlus, ViewMode::Final);
        for path in [RenderPath::Deferred, RenderPath::Forward, RenderPath::Reference] {
            let decibels = psnr(&draw(path, ViewMode::Final), &due);
            assert!(decibels >= 45.0, "{name} on {path:?}: {decibels} dB");
        }
        // Its light is rightly different, but it must light the same surfaces.
        let [found, due] = [RenderPath::VertexLit, RenderPath::ForwardPlus].map(|path| {
            it.draw(&Settings { path, ..settings.clone() }).unwrap();
            it.target.read_depth(&GPU).unwrap()
        });
        assert!(due.iter().any(|&depth| depth > 0.0) && found == due, "{name}");
    }
}

#[test]
fn each_blend_mode_obeys_its_equation() {
    let (source, below, alpha) = (vec3(0.8, 0.2, 3.0), vec3(0.5, 2.0, 0.25), 0.5);
    let screened = (source * alpha).saturate() + below * (1.0 - (source * alpha).saturate());
    let modes = [
        ("'alpha'", source * alpha + below * (1.0 - alpha)),
        ("'premultiplied'", source + below * (1.0 - alpha)),
        ("'additive'", source * alpha + below),
        ("'soft-additive'", screened),
        ("'screen'", screened),
        ("'multiply'", below * Vec3::ONE.lerp(source, alpha)),
        ("'double-multiply'", below * Vec3::ONE.lerp(2.0 * source, alpha)),
        ("'darken'", below.min(source / alpha)),
        ("'lighten'", below.max(source * alpha)),
        ("{ source = 'source-alpha', destination = 'one', operation = 'reverse-subtract' }", below - source * alpha),
    ];
    for (mode, due) in modes {
        let over = format!("model = 'lambert'; emission = {source}; opacity = {alpha}; blend = {mode}");
        let scene = scene(&squares(&[(0.0, &format!("emission = {below}")), (1.0, &over)]));
        let found = middle(&radiance(&scene, &facing(3)));
        assert!(found.abs_diff_eq(due.extend(1.0), 0.01), "{mode}: {found} where {due} is due");
    }
}

#[test]
fn depth_stencil_masks_and_order_decide_what_shows() {
    let (red, green) = ("emission = [1, 0, 0]", "emission = [0, 1, 0]");
    let stamp = "color-mask = ''; depth-write = false; stencil = { write = 'replace', reference = 7 }";
    let cases: [(&[(f32, &str)], Vec3); 8] = [
        (&[(1.0, red), (0.0, &format!("{green}; depth-test = 'always'"))], Vec3::Y),
        (&[(0.0, red), (1.0, &format!("{green}; depth-test = 'farther'"))], Vec3::X),
        (&[(0.0, red), (1.0, &format!("{green}; cull = 'front'"))], Vec3::X),
        (&[(0.0, red), (1.0, &format!("{green}; color-mask = 'g'"))], vec3(1.0, 1.0, 0.0)),
        (&[(0.0, &format!("{red}; blend = 'alpha'; order = 1")), (1.0, &format!("{green}; blend = 'alpha'"))], Vec3::X),
        (
            &[
                (0.0, red),
                (2.0, stamp),
                (1.0, &format!("{green}; order = 1; stencil = {{ test = 'equal', reference = 7 }}")),
            ],
            Vec3::Y,
        ),
        (&[(0.0, red), (2.0, stamp), (1.0, &format!("{green}; order = 1; stencil = {{ test = 'equal' }}"))], Vec3::X),
        (&[(1.0, red), (0.0, "x-ray = [0, 0, 1]")], vec3(0.4, 0.0, 0.6)),
    ];
    for (all, due) in cases {
        let found = middle(&radiance(&scene(&squares(all)), &facing(3)));
        assert!(found.truncate().abs_diff_eq(due, 0.01), "{all:?}: {found}");
    }
}

#[test]
fn a_primed_ball_blends_once_and_an_outline_is_as_wide_as_it_says() {
    let ball =
        |keys: &str| scene(&format!("materials.m = {{ {keys} }}\nshapes = [{{ shape = 'sphere', material = 'm' }}]"));
    let coverage = |keys| middle(&radiance(&ball(keys), &facing(9))).w;
    assert_eq!(
        ["opacity = 0.5, double-sided = true", "opacity = 0.5, double-sided = true, depth-primed = true"].map(coverage),
        [0.75, 0.5]
    );
    let width =
        |keys| picture(&ball(keys), &facing(101))[50 * 101..][..101].iter().filter(|pixel| pixel[3] > 0).count();
    let [bare, in_pixels, in_metres] = ["", "outline = { pixels = 5 }", "outline = { width = 0.5 }"].map(width);
    assert!(
        in_pixels.abs_diff(bare + 10) <= 1 && in_metres.abs_diff(2 * bare) <= 2,
        "{bare}, {in_pixels}, {in_metres}"
    );
}

#[test]
fn each_lighting_model_gives_its_formula() {
    let lit = |keys: &str| {
        let sun = "[[lights]]\ntype = 'directional'\nrotation = [0, 60, 0]\nintensity = 3.14159";
        middle(&radiance(&scene(&(squares(&[(0.0, &format!("base-color = 1; {keys}"))]) + sun)), &facing(3))).truncate()
    };
    let cases = [
        ("model = 'lambert'", 0.5),
        ("model = 'half-lambert'", 0.5625),
        ("model = 'toon'; toon-steps = 3; roughness = 0.1", 0.64),
    ];
    assert!(cases.iter().all(|&(keys, due)| (lit(keys).x - due).abs() < 0.01), "{:?}", cases.map(|it| lit(it.0)));
    let exponent = 2.0 / 0.5f32.powi(4) - 2.0;
    let highlight = 0.04 * (exponent + 8.0) / 8.0 * 30f32.to_radians().cos().powf(exponent) * 0.5;
    assert!((lit("model = 'blinn-phong'").x - 0.48 - highlight).abs() < 0.005);
    assert!(lit("model = 'ramp'; textures.ramp = 'quarters.png'").y > 0.5);
}

#[test]
fn a_flipbook_shows_the_frame_of_its_time_through_the_gbuffer() {
    let scene = scene(&squares(&[(
        0.0,
        "emission = 1; shader = 'flipbook'; textures.sheet = 'quarters.png'; parameters = { columns = 2, rows = 2, rate = 10 }",
    )]));
    assert_eq!(scene.materials[0].fallback_reason(), None);
    for (time, due) in [(0.05, Vec3::X), (0.15, Vec3::Y), (0.25, Vec3::Z), (0.45, Vec3::X)] {
        assert!(
            middle(&radiance(&scene, &Settings { time: Some(time), anisotropy: 1, ..facing(33) }))
                .truncate()
                .abs_diff_eq(due, 0.01),
            "{time}"
        );
    }
}

#[test]
fn a_waving_flag_casts_a_waving_shadow() {
    let flag = "double-sided = true; shader = 'wave'; parameters = { height = 0.25, waves = 0, speed = 1 }";
    let sun = "[[lights]]\ntype = 'directional'\nrotation = [0, -45, 0]";
    let mut scene = scene(&(squares(&[(0.0, "model = 'lambert'"), (2.0, flag)]) + sun));
    scene.nodes[0].transform = latelight::scene::node::Transform::scaled(Vec3::ZERO, Vec3::splat(20.0));
    let at = |time| Settings {
        shadows: true,
        time: Some(time),
        eye: place(vec3(3.0, 0.0, 1.0)),
        target: place(Vec3::X * 3.0),
        fov: Some(90.0),
        ..facing(100)
    };
    let mut it = drawn(&scene, &at(0.0));
    // The free edge is at x = 1, and 2 ∓ 0.5 from the wall, so its shadow is at 3 ∓ 0.5.
    for (time, due) in [(0.25, 25), (0.75, 75), (0.5, 50)] {
        it.draw(&at(time)).unwrap();
        let dark = it.target.read_radiance(&GPU).unwrap()[5000..5100].iter().filter(|texel| texel.x < 0.09).count();
        assert!(dark.abs_diff(due) <= 2, "{dark} at {time} s");
    }
}

#[test]
fn a_file_typed_on_windows_places_a_model_and_overrides_it_by_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("things")).unwrap();
    write(
        folder.path(),
        "things/tile.glb",
        &rigged().with("/materials/0/name", "Paint".into()).with("/nodes/1/name", "Lamp".into()).binary(),
    );
    let text = "\u{feff}version = 1\n[settings]\nexposure = 2\nshadows = false\n[[cameras]]\npath = \"forward\"\n[[models]]\nfile = \"things\\tile.glb\"\nscale = 2\n\
                materials.Paint.roughness = 0\nlights.Lamp = { importance = \"important\", range = 3 }\n";
    let (scene, settings) = open_in(folder.path(), &text.replace('\n', "\r\n")).unwrap();
    assert_eq!((settings.exposure, settings.shadows, settings.path), (Some(2.0), false, RenderPath::Forward));
    assert_eq!((scene.materials[0].roughness, scene.lights[0].importance), (0.0, Importance::Important));
    let stage = drawn(&scene, &Settings { time: Some(2.5), ..facing(1) }).stage;
    assert_eq!(stage.light(0).position, vec3(0.0, 2.0, 4.0), "its animation loops");
}

#[test]
fn an_error_names_its_line_and_the_nearest_right_word() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "bad.wgsl", b"#parameter amount 1 0 1\r\n\r\nfn edit_surface(s: ptr<function, Surface>, at: Point) {\r\n  s.alpha = amont();\r\n}");
    write(folder.path(), "typed.wgsl", b"fn noise() -> f32 { return 1.0; }\nfn edit_surface(s: ptr<function, Surface>, at: Point) {\n s.diffuse = noise();\n}");
    let cases = [
        (
            "[materials.a]\nroughnes = 1",
            "line 3 (roughnes = 1): there is no key \"roughnes\"; did you mean \"roughness\"?",
        ),
        ("[[shapes]]\nshape = 'spere'", "did you mean \"sphere\"?"),
        ("[[shapes]]\nshap = 'cube'", "did you mean \"shape\"?"),
        ("materials.Brass = {}\nshapes = [{ shape = 'cube', material = 'bras' }]", "did you mean \"Brass\"?"),
        ("[[models]]\nfile = 'demo'\nmaterials.Marbel = {}", "did you mean \"Marble\"?"),
        ("[settings]\n\naa = 'lots'", "line 4"),
        ("[[lights]\n", "line 2"),
        ("[[models]]\nfile = 'gone.glb'", "line 3 (file = 'gone.glb'): cannot open gone.glb"),
        ("materials.a.shader = 'bad.wgsl'", "bad.wgsl:4: no definition in scope for identifier: `amont`"),
        ("materials.a.shader = 'typed.wgsl'", "typed.wgsl:3"),
    ];
    for (text, due) in cases {
        let error = format!("{:#}", open_in(folder.path(), &format!("version = 1\n{text}")).err().expect(text));
        assert!(error.contains(due), "{error}");
    }
    assert!(format!("{:#}", open_in(folder.path(), "version = 2").err().unwrap()).contains("version 1"));
}

#[test]
fn the_window_keeps_the_last_good_scene_and_reloads_when_a_named_file_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let save =
        |more: &str| write(folder.path(), "scene.toml", format!("version = 1\n{}", squares(&[(0.0, more)])).as_bytes());
    let mut it = Interface::of_file(save(""));
    it.drag(egui::pos2(600.0, 400.0), egui::pos2(640.0, 400.0));
    save("shader = 'mine.wgsl'");
    it.wait_until(|it| it.says("cannot read mine.wgsl"));
    it.assert_says("1 object");
    write(
        folder.path(),
        "mine.wgsl",
        b"#parameter shine 1 0 1\nfn edit_surface(s: ptr<function, Surface>, at: Point) { s.roughness = shine(); }",
    );
    it.wait_until(|it| it.says("SHADERS"));
    assert!(!it.says("mine.wgsl") && it.world().free_camera.is_some());
    it.click("m0");
    it.assert_says("shine");
}

/// Each fenced `toml` block that starts with a version is a scene, and each `wgsl` block a file that its first line names.
#[test]
fn the_manuals_examples_open_and_draw() {
    let (folder, mut scenes) = (tempfile::tempdir().unwrap(), Vec::new());
    for page in ["scene-files", "surface-shaders"] {
        let text = std::fs::read_to_string(format!("{}/docs/{page}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            match (language, block.strip_prefix("// ").and_then(|rest| rest.lines().next())) {
                ("wgsl", Some(name)) => drop(write(folder.path(), name, block.as_bytes())),
                ("toml", _) if block.contains("version = 1") => scenes.push(block.to_owned()),
                _ => {}
            }
        }
    }
    assert!(scenes.len() >= 3);
    for text in scenes {
        let (scene, own) = open_in(folder.path(), &text).expect(&text);
        let pixels = picture(&scene, &Settings { size: [32, 32].into(), ..own });
        assert!(pixels.iter().any(|&pixel| pixel != pixels[0]), "{text}");
    }
}
