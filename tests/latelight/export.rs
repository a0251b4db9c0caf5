//! Tiles, sequences, EXR channels and folders of models.

use glam::{Vec3, vec3};
use latelight::{
    export::Picture,
    gpu::Gpu,
    import,
    render::Stage,
    scene::{
        Scene,
        settings::{AntiAliasing, Background, Environment, RenderPath, Settings},
    },
};
use serde_json::json;

use crate::support::{
    GPU,
    gltf::{File, png, write},
    lesser_gpu, place, plain_settings,
    program::run,
    psnr,
    scenes::clutter,
};

fn still(gpu: &Gpu, scene: &Scene, settings: &Settings) -> anyhow::Result<Vec<[u8; 4]>> {
    let stage = Stage::open(gpu, scene.clone(), settings)?;
    Ok(Picture::draw(gpu, &stage, stage.camera(settings)?, settings)?.pixels)
}

#[test]
fn tiles_make_the_picture_that_one_target_does() {
    let small = lesser_gpu(|device| device.required_limits.max_texture_dimension_2d = 256);
    let inside = Settings { eye: place(Vec3::ZERO), target: place(vec3(1.0, -0.3, 0.4)), ..plain_settings(531, 290) };
    let (mirrors, own) = import::open("example:mirrors".as_ref()).unwrap();
    let mirrors = Scene { probes: Vec::new(), ..mirrors };
    let cases = [
        (clutter(5, 40), inside.clone()),
        (clutter(6, 40), Settings { path: RenderPath::Forward, aa: AntiAliasing::Fxaa, fog: 0.05, ..inside.clone() }),
        (clutter(7, 9), Settings { aa: AntiAliasing::Ssaa, path: RenderPath::ForwardPlus, ..inside.clone() }),
        (without_monitors(mirrors), Settings { camera: own.camera, eye: None, target: None, ..inside.clone() }),
    ];
    for (index, (scene, settings)) in cases.iter().enumerate() {
        let settings = &Settings {
            background: Background::Color([9, 20, 40]),
            environment: Environment::None,
            ..settings.clone()
        };
        let decibels = psnr(&still(&GPU, scene, settings).unwrap(), &still(&small, scene, settings).unwrap());
        assert!(decibels > 42.0, "case {index}: {decibels}");
    }
    let error = still(&small, &cases[0].0, &Settings { bloom: 0.1, ..inside }).unwrap_err();
    assert!(error.to_string().contains("with bloom"));
}

/// Their pictures are larger than the small device's limit.
fn without_monitors(mut scene: Scene) -> Scene {
    use latelight::scene::material::Screen;
    scene.materials.iter_mut().for_each(|it| _ = it.screen.take_if(|screen| *screen != Screen::Mirror));
    scene
}

#[test]
fn a_sequences_frames_are_those_of_their_times_and_a_turntable_goes_round() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = File::square();
    let (times, places) = (file.floats(&[[0.0], [1.0]]), file.floats(&[[0.0; 3], [1.0, 0.0, 0.0]]));
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
    file.push("animations", json!({"channels": [channel], "samplers": [{"input": times, "output": places}]}));
    write(folder.path(), "slide.v2.glb", &file.binary());
    let render = |more: &str| {
        run(folder.path(), &format!("render slide.v2.glb --size 48x32 --samples 1 --background transparent {more}"))
    };
    let pixels = |name: &str| image::open(folder.path().join(name)).unwrap().into_rgba8();

    render("-o frames/ --sequence animation --fps 4 --eye 0,0,5 --target 0,0,0").succeeded();
    render("-o half.png --time 0.5 --eye 0,0,5 --target 0,0,0").succeeded();
    assert_eq!(std::fs::read_dir(folder.path().join("frames")).unwrap().count(), 4);
    assert_eq!(pixels("frames/slide.v2-0003.png"), pixels("half.png"));

    render("-o turn.png --sequence turntable --frames 4 --eye 0,0,5").succeeded();
    let covered =
        [1, 2, 3, 4].map(|frame| pixels(&format!("turn-000{frame}.png")).pixels().filter(|it| it[3] > 0).count());
    assert!(covered[0] > 200 && covered[1..] == [0; 3], "the square has one side, and shows it once: {covered:?}");
    render("-o x.png --sequence animation --time 1").assert_fails_with("no animation");
}

#[test]
fn an_exr_can_hold_the_gbuffer() {
    let folder = tempfile::tempdir().unwrap();
    let red = json!({"baseColorFactor": [0.5, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.25});
    write(folder.path(), "a.glb", &File::square().with("/materials/0/pbrMetallicRoughness", red).binary());
    run(folder.path(), "render a.glb -o out/ --format exr --gbuffer --size 17x17 --eye 0,0,4 --samples 1").succeeded();
    let image = exr::prelude::read_first_flat_layer_from_file(folder.path().join("out/a.exr")).unwrap();
    let channels = &image.layer_data.channel_data.list;
    let at = |name: &str, index| {
        channels.iter().find(|it| it.name == *name).expect(name).sample_data.value_by_flat_index(index).to_f32()
    };
    for (name, due) in
        [("albedo.R", 0.5), ("specular.G", 0.04), ("gloss.Y", 0.75), ("normal.Z", 1.0), ("Z", 4.0), ("A", 1.0)]
    {
        assert!((at(name, 8 * 17 + 8) - due).abs() < 0.005, "{name}");
    }
    assert_eq!((channels.len(), at("Z", 0)), (19, 0.0));
}

#[test]
fn a_folder_stands_for_its_models_and_no_models_texture_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("models/deep")).unwrap();
    let (mut textured, texels) = (File::square(), png(1, &[[9, 9, 9, 255]]));
    textured.json["materials"][0]["emissiveTexture"] = textured.texture(1, &[[0; 4]]);
    write(folder.path(), "models/a.gltf", &textured.with("/images/0/uri", json!("0.png")).embedded());
    write(folder.path(), "models/0.glb", &File::square().binary());
    let texture = write(folder.path(), "models/0.png", &texels);
    write(folder.path(), "models/deep/a.glb", &File::square().binary());
    run(folder.path(), "render models -o thumbs --size 8x8 --samples 1").succeeded();
    assert!(["thumbs/a.png", "thumbs/deep/a.png"].iter().all(|name| folder.path().join(name).is_file()));

    let finished = run(folder.path(), "render models -o models --size 8x8 --samples 1");
    assert!(finished.status == Some(1) && finished.errors.contains("a file that a scene reads"), "{}", finished.errors);
    assert_eq!(std::fs::read(texture).unwrap(), texels);
    assert!(folder.path().join("models/deep/a.png").is_file());
}

#[test]
fn a_png_says_that_it_is_srgb() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "render example:toon -o a.png --size 8x8 --samples 1").succeeded();
    let file = std::io::BufReader::new(std::fs::File::open(folder.path().join("a.png")).unwrap());
    assert!(png::Decoder::new(file).read_info().unwrap().info().srgb.is_some());
}
