//! The library as the manual offers it.

use latelight::{ErrorKind, gpu::Gpu, import, render::Stage, scene::settings::Settings};

use crate::support::{GPU, gltf::write};

#[test]
fn errors_have_kinds_to_match_on() {
    let folder = tempfile::tempdir().unwrap();
    let kind_of_file =
        |name: &str, text: &str| import::open(&write(folder.path(), name, text.as_bytes())).err().unwrap().kind();
    let missing = import::open(&folder.path().join("missing.glb")).err().unwrap();
    assert_eq!(missing.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert!(
        missing.to_string().starts_with("cannot open") && missing.to_string().contains("No such file"),
        "{missing}"
    );
    assert_eq!(kind_of_file("a.gltf", "{"), ErrorKind::Invalid);
    let spheres = "{ shape = 'sphere', copies = 60000 },".repeat(40);
    assert_eq!(kind_of_file("a.toml", &format!("version = 1\nshapes = [{spheres}]")), ErrorKind::TooLarge);

    let (scene, settings) = import::open("demo".as_ref()).unwrap();
    let stage = Stage::open(&GPU, scene.clone(), &settings).unwrap();
    let unknown = Settings { camera: Some("none such".into()), ..settings.clone() };
    assert_eq!(stage.camera(&unknown).err().unwrap().kind(), ErrorKind::Invalid);

    let lost = Gpu::headless().unwrap();
    lost.device.destroy();
    assert_eq!(Stage::open(&lost, scene, &settings).err().unwrap().kind(), ErrorKind::DeviceLost);
}
