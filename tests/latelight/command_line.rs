//! The program as scripts use it.

use tempfile::TempDir;

use crate::support::{
    gltf::{File, write},
    program::{latelight, outcome, run},
    psnr,
};

/// A folder that holds square.glb.
fn workplace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "square.glb", &File::square().binary());
    folder
}

#[test]
fn a_file_with_no_lights_is_framed_and_lit_by_default() {
    let folder = workplace();
    let finished = run(folder.path(), "render square.glb -o new/out.png --size 65x49 --background transparent");
    assert_eq!(finished.succeeded().errors, "");
    let picture = image::open(folder.path().join("new/out.png")).unwrap().into_rgba8();
    assert_eq!(picture.dimensions(), (65, 49));
    assert!(picture[(32, 24)].0.iter().all(|&code| code > 180), "{:?}", picture[(32, 24)]);
    let mut border = picture.enumerate_pixels().filter(|&(x, y, _)| x % 64 == 0 || y % 48 == 0);
    assert!(border.all(|(.., pixel)| pixel[3] == 0));
}

#[test]
fn an_exr_holds_radiance_and_a_background_colour_is_exact() {
    let folder = workplace();
    let lamp = File::square().with("/materials/0/emissiveFactor", serde_json::json!([1, 0.5, 0]));
    write(folder.path(), "lamp.glb", &lamp.binary());
    for name in ["out.exr", "out.png"] {
        let flags = "--size 33x33 --environment none --set exposure=8 --background 20a0ff";
        run(folder.path(), &format!("render lamp.glb -o {name} {flags}")).succeeded();
    }
    assert_eq!(image::open(folder.path().join("out.exr")).unwrap().into_rgb32f()[(16, 16)].0, [8.0, 4.0, 0.0]);
    assert_eq!(image::open(folder.path().join("out.png")).unwrap().into_rgb8()[(0, 0)].0, [0x20, 0xa0, 0xff]);
}

#[test]
fn a_batch_goes_on_past_a_bad_scene_and_overwrites_none_of_its_pictures() {
    let folder = workplace();
    let finished = run(folder.path(), "render square.glb gone.glb square.glb demo -o out --size 16x16");
    assert_eq!(finished.status, Some(1));
    assert!(finished.errors.contains("gone.glb") && finished.errors.contains("1 of 4"), "{}", finished.errors);
    assert!(
        ["square.png", "square-2.png", "demo.png"].iter().all(|name| folder.path().join("out").join(name).is_file())
    );
}

#[test]
fn bench_reports_json_and_its_last_frame_is_the_frame_at_that_time() {
    let (folder, flags) = (workplace(), "demo --size 96x54 --lights 50");
    let report = run(folder.path(), &format!("bench {flags} --frames 6 --json -o last.png")).json();
    let [min, median, p95] = ["min", "median", "p95"].map(|key| report["frame_ms"][key].as_f64().unwrap());
    assert!(0.0 < min && min <= median && median <= p95);
    assert!(report["adapter"].is_string() && report["first_frame_ms"].is_f64());
    assert!(report["passes"].as_array().unwrap().iter().any(|pass| pass["name"] == "gbuffer"));

    run(folder.path(), &format!("render {flags} --time 0.1 --samples 1 -o same.png")).succeeded();
    let [last, same] = ["last.png", "same.png"].map(|name| image::open(folder.path().join(name)).unwrap().into_rgba8());
    assert!(psnr(last.as_chunks().0, same.as_chunks().0) > 65.0);
}

#[test]
fn info_counts_what_a_file_holds_and_needs_no_adapter() {
    let folder = workplace();
    let report = outcome(latelight(folder.path(), "info square.glb --json").env("WGPU_BACKEND", "noop")).json();
    assert_eq!([&report["objects"], &report["triangles"], &report["lights"]["point"]], [1, 2, 0]);
    assert!(run(folder.path(), "info demo").succeeded().output.contains("alpha blending"));
}

#[test]
fn a_failure_is_one_line_and_status_1_and_leaves_the_old_picture() {
    let folder = workplace();
    write(folder.path(), "cut.glb", &File::square().binary()[..200]);
    write(folder.path(), "notes.gltf", b"shopping: eggs");
    let old = write(folder.path(), "out.png", b"old");
    let cases = [
        ("render gone.glb -o out.png", "gone.glb"),
        ("render cut.glb -o out.png", "truncated"),
        ("bench notes.gltf", "not valid glTF"),
        ("info .", "not a file"),
        ("gone.glb", "gone.glb"),
        ("render square.glb -o out.png --camera Side", "no camera \"Side\""),
        ("render square.glb -o out.png --environment gone.hdr", "gone.hdr"),
        ("render square.glb -o out.png --size 999999x1", "limit"),
        ("render square.glb -o out.png/under.png --size 8x8", "cannot write"),
    ];
    for (arguments, cause) in cases {
        run(folder.path(), arguments).assert_fails_with(cause);
    }
    outcome(latelight(folder.path(), "render square.glb -o out.png").env("WGPU_BACKEND", "noop"))
        .assert_fails_with("no graphics adapter");
    #[cfg(target_os = "linux")]
    run(folder.path(), "square.glb").assert_fails_with("no display");
    assert_eq!(std::fs::read(old).unwrap(), b"old");
}

#[test]
fn wrong_usage_is_status_2_and_says_what_is_expected() {
    let folder = workplace();
    let cases = [
        ("-o out.png --path sideways", "deferred"),
        ("-o out.png --size 0x5", "1280x720"),
        ("-o out.png --eye 1,2", "three numbers"),
        ("-o out.png --exposure nan", "or auto"),
        ("-o out.png --set colour=red", "no setting"),
        ("-o out.png --shadows maybe", "off"),
        ("-o out.gif", ".png or .exr"),
    ];
    for (flags, hint) in cases {
        let finished = run(folder.path(), &format!("render square.glb {flags}"));
        assert_eq!(finished.status, Some(2), "{flags}");
        assert!(finished.errors.contains(hint), "{}", finished.errors);
    }
}

#[test]
fn a_trace_holds_each_frame_and_its_passes_in_order() {
    let folder = workplace();
    run(folder.path(), "bench square.glb --size 32x32 --frames 3 --trace trace.json").succeeded();
    let trace: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("trace.json")).unwrap()).unwrap();
    let spans = |name: &str| {
        let named = trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["name"] == name);
        named.map(|it| ["ts", "dur"].map(|key| it[key].as_f64().unwrap())).collect::<Vec<_>>()
    };
    let (frames, passes) = (spans("frame"), spans("gbuffer"));
    assert_eq!((frames.len(), passes.len()), (3, 3));
    assert!(frames.iter().zip(passes).all(|(frame, pass)| frame[0] < pass[0] && pass[0] < frame[0] + frame[1]));
}

#[test]
fn adapters_are_listed_and_chosen_by_number_or_name() {
    let folder = workplace();
    let first = run(folder.path(), "adapters --json").json()[0].clone();
    let (name, backend) = (first["name"].as_str().unwrap(), first["backend"].as_str().unwrap());
    for wanted in ["0".to_owned(), name.split(' ').next().unwrap().to_uppercase()] {
        let flags = format!("--size 8x8 --frames 1 --json --adapter {wanted} --backend {backend}");
        assert!(
            run(folder.path(), &format!("bench square.glb {flags}")).json()["adapter"]
                .as_str()
                .unwrap()
                .starts_with(name)
        );
    }
    run(folder.path(), "render square.glb -o a.png --adapter abacus").assert_fails_with(name);
    let missing = if cfg!(windows) { "metal" } else { "dx12" };
    run(folder.path(), &format!("render square.glb -o a.png --backend {missing}")).assert_fails_with(missing);
}

#[test]
fn completions_know_the_flags_and_the_thumbnailers_command_works() {
    let folder = workplace();
    assert!(run(folder.path(), "completions bash").succeeded().output.contains("--pixel-lights"));
    let command = include_str!("../../packaging/latelight.thumbnailer")
        .lines()
        .find_map(|line| line.strip_prefix("Exec=latelight "));
    run(folder.path(), &command.unwrap().replace("%i", "square.glb").replace("%o", "thumb").replace("%s", "24"))
        .succeeded();
    let thumbnail = image::load_from_memory(&std::fs::read(folder.path().join("thumb")).unwrap()).unwrap();
    assert!(thumbnail.width() == 24 && thumbnail.has_alpha());
}
