//! Public sample files. These run when `LATELIGHT_ASSETS` names their folder; see docs/testing.md.

use std::path::{Path, PathBuf};

use latelight::{import, scene::settings::Settings};

use crate::{paths::assert_paths_agree, support::plain_settings};

fn scenes_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_scene = |path: &PathBuf| path.extension().is_some_and(|it| it == "gltf" || it == "glb");
    entries.flat_map(|path| if path.is_dir() { scenes_under(&path) } else { vec![path] }).filter(is_scene).collect()
}

fn assets() -> PathBuf {
    std::env::var_os("LATELIGHT_ASSETS").expect("LATELIGHT_ASSETS names the assets").into()
}

#[test]
#[ignore = "needs LATELIGHT_ASSETS"]
fn every_khronos_sample_opens_or_names_the_extension_that_it_needs() {
    let scenes = scenes_under(&assets().join("khronos"));
    assert!(scenes.len() > 50);
    for error in scenes.iter().filter_map(|path| import::open(path).err()) {
        assert!(["it requires ", ".ktx2"].iter().any(|cause| format!("{error:#}").contains(cause)), "{error:#}");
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
