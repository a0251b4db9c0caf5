//! How scenes come into the window, and how it goes on when they or the device fail.

use egui::{Key, Modifiers};
use latelight::{
    gpu::{Fault, Gpu},
    scene::settings::{Environment, ViewMode},
};

use crate::support::{
    GPU,
    gltf::{File, png, write},
    interface::Interface,
    psnr,
};

#[test]
fn the_arrow_keys_step_through_a_folder_past_a_bad_file_and_keep_the_view() {
    let folder = tempfile::tempdir().unwrap();
    let [first, ..] =
        ["a.glb", "C.GLB", ".hidden.glb"].map(|name| write(folder.path(), name, &File::square().binary()));
    write(folder.path(), "b.gltf", b"{");
    let mut it = Interface::of_file(first);
    it.world().settings.view = ViewMode::Uv;
    it.press(Key::ArrowRight);
    assert!(it.says("b.gltf: the file is truncated") && it.title().starts_with("a.glb"));
    it.press(Key::ArrowRight);
    assert!(!it.says("b.gltf") && it.title().starts_with("C.GLB"));
    it.press(Key::ArrowRight);
    assert!(it.title().starts_with("a.glb"));
    assert_eq!(it.world().settings.view, ViewMode::Uv);
    it.click("File");
    it.click_containing("Recent");
    it.click("C.GLB");
    assert!(it.title().starts_with("C.GLB"));
}

#[test]
fn a_dropped_model_opens_and_a_dropped_panorama_lights_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut it = Interface::of_file(write(folder.path(), "cut.glb", &File::square().binary()[..99]));
    it.assert_says("truncated");
    it.drop_file(&write(folder.path(), "whole.glb", &File::square().binary()));
    it.assert_says("1 object");
    it.drop_file(&write(folder.path(), "bad.hdr", b"not a picture"));
    assert!(it.says("bad.hdr") && it.world().settings.environment == Environment::Studio);
    it.drop_file(&write(folder.path(), "green.png", &png(16, &[[0, 255, 0, 255]; 128])));
    assert!(it.picture().iter().all(|&[red, green, ..]| green > 150 && red < 60));

    it.world().settings.environment = Environment::File(folder.path().join("gone.hdr"));
    it.settle();
    assert!(it.says("gone.hdr") && it.world().settings.environment.name() == "green.png");
}

#[test]
fn a_cancelled_load_leaves_the_open_scene() {
    let folder = tempfile::tempdir().unwrap();
    let mut it = Interface::of_file(write(folder.path(), "a.glb", &File::square().binary()));
    write(folder.path(), "b.glb", &File::lit_squares(&["x"; 3]).binary());
    it.harness.key_press(Key::ArrowRight);
    it.harness.run_steps(3);
    it.assert_says("Loading b.glb");
    it.click("Cancel");
    assert!(it.title().starts_with("a.glb") && !it.says("Loading") && !it.says("cancelled"));
}

#[test]
fn the_help_lists_the_keys() {
    let mut it = Interface::loading(GPU.clone(), "example:toon".into());
    it.press(Key::F1);
    it.assert_says("Copy the render command");
    it.press(Key::F1);
    assert!(!it.says("Copy the render command"));
}

#[test]
fn a_lost_device_is_replaced_with_the_scene_and_its_edits_intact() {
    let folder = tempfile::tempdir().unwrap();
    let model = write(folder.path(), "a.glb", &File::lit_squares(&["A", "B"]).binary());
    let mut it = Interface::loading(Gpu::headless().unwrap().into(), model);
    it.settle();
    it.click("Edit");
    it.click("B");
    it.press(Key::H);
    let before = it.picture();
    it.gpu.device.destroy();
    it.gpu.wait_until_idle().unwrap_err();
    it.begin_press(Modifiers::NONE, Key::G);
    it.step();
    assert_eq!(it.gpu.fault(), Some(&Fault::Lost));
    it.replace_device();
    it.assert_says("the graphics device was lost");
    it.press(Key::Escape);
    assert!(psnr(&before, &it.picture()) > 60.0 && it.title().starts_with('*'));
    it.click("Undo");
    assert!(it.world().stage.scene.nodes[1].visible);
}

#[test]
fn a_device_that_is_lost_while_the_first_scene_loads_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let model = write(folder.path(), "a.glb", &File::square().binary());
    let mut it = Interface::loading(Gpu::headless().unwrap().into(), model);
    it.gpu.device.destroy();
    it.gpu.wait_until_idle().unwrap_err();
    it.replace_device();
    assert!(it.title().starts_with("a.glb"), "{}", it.title());
}
