//! Public sample files. These run when `LATELIGHT_ASSETS` names their folder; see docs/testing.md.

use std::path::{Path, PathBuf};

use latelight::{
    analysis::difference,
    import,
    scene::settings::{Environment, RenderPath, Settings, ViewMode},
};

use crate::{
    paths::assert_paths_agree,
    support::{GPU, drawn, picture, plain_settings},
};

fn scenes_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_scene = |path: &PathBuf| path.extension().is_some_and(|it| it == "gltf" || it == "glb");
    entries.flat_map(|path| if path.is_dir() { scenes_under(&path) } else { vec![path] }).filter(is_scene).collect()
}

fn assets() -> PathBuf {
    std::env::var_os("LATELIGHT_ASSETS").expect("LATELIGHT_ASSETS names the assets").into()
}

fn lit() -> Settings {
    Settings { environment: Environment::Studio, exposure: None, time: Some(0.4), ..plain_settings(96, 96) }
}

#[test]
#[ignore = "needs LATELIGHT_ASSETS"]
fn every_model_draws_alike_on_both_paths_and_core_materials_go_through_the_gbuffer() {
    let (paths, mut faults) = (scenes_under(&assets()), Vec::new());
    assert!(paths.len() > 250);
    for path in paths {
        let must_be_refused =
            ["Compatibility_04.gltf", "Compatibility_05.gltf"].iter().any(|name| path.ends_with(name));
        let Ok((scene, _)) = import::open(&path).inspect_err(|error| assert!(must_be_refused, "{error:#}")) else {
            continue;
        };
        assert!(!must_be_refused && scene.warnings.is_empty(), "{path:?}: {:?}", scene.warnings);

        let mut it = drawn(&scene, &lit());
        let (record, deferred) = (it.draw(&lit()).unwrap().record, it.target.read_picture(&GPU).unwrap());
        let falls_back =
            scene.objects.iter().filter(|object| scene.materials[object.material].fallback_reason().is_some());
        let triangles: usize = falls_back.map(|object| scene.geometries[object.geometry].triangle_count()).sum();
        // Once for each side of a blended object, or for each layer of glass that may show it.
        let most_draws = if scene.materials.iter().any(|it| it.reads_backdrop()) { 10 } else { 2 };
        assert!(record.pass("fallback").map_or(0, |pass| pass.triangles) <= most_draws * triangles as u64, "{path:?}");
        assert!(
            scene.extensions.iter().any(|it| it.contains("materials"))
                || scene.materials.iter().all(|it| it.layers().count() == 0)
        );

        it.draw(&Settings { path: RenderPath::ForwardPlus, ..lit() }).unwrap();
        // By coverage, because a model may well be black.
        let shows_nothing = scene.objects.iter().all(|it| scene.materials[it.material].alpha_cutoff > 1.0);
        let is_blank = deferred.iter().all(|pixel| pixel[3] == 0);
        faults.extend((is_blank != shows_nothing).then(|| format!("{} is blank", path.display())));
        let decibels = difference::psnr(&deferred, &it.target.read_picture(&GPU).unwrap());
        faults.extend((decibels < 45.0).then(|| format!("{}: {decibels:.1} dB", path.display())));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs LATELIGHT_ASSETS"]
fn compressed_models_match_their_plain_twins() {
    let is_compressed =
        |path: &PathBuf| ["Draco", "Quantized", "Basisu"].iter().any(|kind| path.to_string_lossy().contains(kind));
    let compressed: Vec<_> = scenes_under(&assets().join("khronos")).into_iter().filter(is_compressed).collect();
    assert!(compressed.len() >= 8);
    // The lamp's two files are revisions with different anisotropy, so the fields are compared and not the light.
    for (path, view) in compressed
        .iter()
        .flat_map(|path| [ViewMode::Albedo, ViewMode::Specular, ViewMode::Normal].map(|view| (path, view)))
    {
        let twin = scenes_under(path.ancestors().nth(2).unwrap()).into_iter().find(|it| !is_compressed(it)).unwrap();
        let [packed, plain] =
            [path, &twin].map(|path| picture(&import::open(path).unwrap().0, &Settings { view, ..lit() }));
        // Quantising moves a few pixels across edges.
        let differing = packed.iter().zip(&plain).filter(|(a, b)| (0..4).any(|it| a[it].abs_diff(b[it]) > 16)).count();
        assert!(differing * 100 < plain.len(), "{path:?}: {differing} pixels differ");
    }
}

#[test]
#[ignore = "needs LATELIGHT_ASSETS"]
fn the_paths_agree_on_real_models() {
    for name in ["scenes/Sponza", "khronos/FlightHelmet", "khronos/AlphaBlendModeTest", "khronos/NormalTangentTest"] {
        let (scene, own) = import::open(&scenes_under(&assets().join(name))[0]).unwrap();
        let settings = Settings { environment: own.environment, lights: 64, ..plain_settings(240, 135) };
        assert_paths_agree(&scene, &settings, name);
    }
}
