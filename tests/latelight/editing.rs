//! The Edit tab: selecting, editing, undoing, saving, and reopening to the same picture.

use std::path::PathBuf;

use egui::{Key, Modifiers, pos2, vec2};
use latelight::scene::material::Alpha;
use tempfile::TempDir;

use crate::support::{
    gltf::{File, write},
    interface::Interface,
    program::{latelight, outcome},
    psnr,
};

const CTRL: Modifiers = Modifiers::COMMAND;
/// Of the picture.
const MIDDLE: egui::Pos2 = pos2(596.0, 585.0);

fn editing(names: &[&str]) -> (TempDir, PathBuf, Interface) {
    let folder = tempfile::tempdir().unwrap();
    let model = write(folder.path(), "my model.glb", &File::lit_squares(names).binary());
    let mut it = Interface::of_file(model.clone());
    it.click("Edit");
    (folder, model, it)
}

#[test]
fn a_click_selects_and_the_selection_can_be_hidden_isolated_and_focused() {
    let (_folder, _, mut it) = editing(&["Left", "Middle", "Right"]);
    let whole = it.picture();
    it.drag(MIDDLE, MIDDLE);
    assert_eq!(it.world().selected, Some(1));
    it.assert_says("Paint");
    let shown =
        |it: &mut Interface| it.world().stage.pose.object_bounds().iter().map(|it| !it.is_empty()).collect::<Vec<_>>();
    it.press(Key::I);
    assert_eq!(shown(&mut it), [false, true, false]);
    assert!(!it.world().editor.has_unsaved());
    it.press(Key::I);
    it.press(Key::H);
    assert_eq!(shown(&mut it), [true, false, true]);
    it.press_with(CTRL, Key::Z);
    assert!(psnr(&whole, &it.picture()) > 60.0);

    it.click("Right");
    it.press(Key::F);
    it.drag(pos2(320.0, 120.0), pos2(320.0, 120.0));
    assert_eq!(it.world().selected, None);
    it.drag(MIDDLE, MIDDLE);
    assert_eq!(it.world().selected, Some(2));
}

#[test]
fn the_tree_lists_only_what_is_in_sight_and_finds_one_node_among_many() {
    let names: Vec<_> = (0..5000).map(|index| format!("Pièce {index}")).collect();
    let (_folder, _, mut it) = editing(&names.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(it.says("Pièce 3") && !it.says("Pièce 4321"));
    it.type_into("Search", " ÈCE 4321");
    it.click("Pièce 4321");
    assert_eq!(it.world().selected, Some(4321));
    assert!(!it.says("Pièce 3"));
}

#[test]
fn a_drag_is_one_step_to_undo_and_redo() {
    let (_folder, _, mut it) = editing(&["Only"]);
    it.click("Only");
    let position = |it: &mut Interface| it.world().stage.scene.nodes[0].transform.parts().0;
    it.drag_by("Move along Y", vec2(30.0, -40.0));
    let moved = position(&mut it);
    assert!(moved.y > 0.05 && moved.x == 0.0 && moved.z == 0.0, "{moved}");
    it.type_into("Opacity", "0.5");
    assert_eq!(it.world().stage.scene.materials[0].alpha, Alpha::Blend);
    it.click("Undo");
    assert_eq!((it.world().stage.scene.materials[0].alpha, position(&mut it)), (Alpha::Opaque, moved));
    it.click("Undo");
    assert_eq!(position(&mut it), glam::DVec3::ZERO);
    assert!(!it.title().starts_with('*'));
    it.press_with(CTRL | Modifiers::SHIFT, Key::Z);
    assert_eq!(position(&mut it), moved);
    assert!(it.title().starts_with('*'));
}

#[test]
fn saved_edits_reopen_to_the_same_picture_and_leave_the_model_alone() {
    let (folder, model, mut it) = editing(&["Twin", "Twin", ""]);
    let (bytes, unedited) = (std::fs::read(&model).unwrap(), it.picture());
    it.drag(MIDDLE, MIDDLE);
    it.type_into("Roughness", "0.25");
    it.drag_by("Move", vec2(20.0, -60.0));
    it.click("Add a light");
    it.click("spot");
    it.type_into("Outer cone", "30");
    it.drag_by("Aim", vec2(-20.0, 10.0));
    it.click("Add a light");
    it.click("point");
    it.click("Remove the light");
    it.click("Lamp");
    it.type_into("Intensity", "200");
    it.drag(pos2(400.0, 200.0), pos2(430.0, 220.0));
    it.world().settings.environment_rotation = 40.0;
    it.press_with(CTRL, Key::S);
    assert_eq!(it.title(), "my model.toml - deferred - latelight");
    let edited = it.picture();
    assert!(psnr(&unedited, &edited) < 25.0);

    let mut reopened = Interface::of_file(folder.path().join("my model.toml"));
    reopened.click("Edit");
    assert_eq!(reopened.world().stage.scene.lights.len(), 2);
    let decibels = psnr(&edited, &reopened.picture());
    assert!(decibels > 55.0, "{decibels}");
    assert_eq!(std::fs::read(&model).unwrap(), bytes);

    it.world().settings.bloom = 0.1;
    it.press_with(CTRL, Key::L);
    let words = shlex::split(&it.clipboard).unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    outcome(latelight(elsewhere.path(), "").args(&words[1..])).succeeded();
    let rendered = image::open(elsewhere.path().join("my model.png")).unwrap().into_rgba8();
    let decibels = psnr(&it.picture(), rendered.as_chunks().0);
    assert!(decibels > 55.0, "{decibels}: {}", it.clipboard);
}

#[test]
fn a_new_export_keeps_the_camera_the_selection_and_the_edits() {
    let (_folder, model, mut it) = editing(&["A", "B"]);
    it.click("B");
    it.type_into("Position", "7");
    it.type_into("Metallic", "0.5");
    it.drag(pos2(400.0, 200.0), pos2(430.0, 220.0));
    let eye = it.world().camera().unwrap().eye;
    std::fs::write(&model, File::lit_squares(&["New", "B", "A"]).with("/scenes/0/nodes", [3, 2, 0, 1].into()).binary())
        .unwrap();
    it.wait_until(|it| it.says("3 objects"));
    let world = it.world();
    let node = &world.stage.scene.nodes[world.selected.unwrap()];
    assert_eq!((&*node.name, node.transform.parts().0.x, world.stage.scene.materials[0].metallic), ("B", 7.0, 0.5));
    assert_eq!(world.camera().unwrap().eye, eye);
    it.click("Undo");
    assert_eq!(it.world().stage.scene.materials[0].metallic, 0.0);

    it.press_with(CTRL, Key::S);
    std::fs::write(&model, File::lit_squares(&["A"]).binary()).unwrap();
    it.wait_until(|it| it.says("no longer has what 1 edit changed"));
    it.press_with(CTRL, Key::S);
    assert!(std::fs::read_to_string(model.with_extension("toml")).unwrap().contains("nodes.B.position"));
    Interface::of_file(model.with_extension("toml")).assert_says("there is no node \"B\"");
}

#[test]
fn nothing_takes_the_place_of_unsaved_edits_unasked() {
    let (folder, _, mut it) = editing(&["A"]);
    write(folder.path(), "other.glb", &File::square().binary());
    it.click("A");
    it.press(Key::H);
    it.harness.state_mut().ask_to_quit();
    it.settle();
    it.click("Cancel");
    assert!(!it.harness.state().has_quit());
    it.press(Key::F5);
    it.click("Discard");
    assert!(it.world().stage.scene.nodes[0].visible && !it.world().editor.has_unsaved());

    it.press(Key::H);
    it.press(Key::ArrowRight);
    it.assert_says("Save your edits?");
    it.click("Save");
    assert!(it.title().starts_with("other.glb"));
    assert!(std::fs::read_to_string(folder.path().join("my model.toml")).unwrap().contains("nodes.A.visible = false"));
}

#[test]
fn a_scene_file_that_is_changed_elsewhere_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let text = "version = 1\nsettings.background = 'transparent'\n[[shapes]]\nshape = 'cube'\n";
    let file = write(folder.path(), "hand.toml", text.as_bytes());
    let mut it = Interface::of_file(file.clone());
    it.click("Edit");
    it.click("cube");
    it.type_into("Scale", "3");
    let longer = text.replace("[[shapes]]", "[[shapes]] # new\nshape = 'cone'\n[[shapes]]");
    std::fs::write(&file, &longer).unwrap();
    it.wait_until(|it| it.says("hand.toml has changed"));
    it.click("Cancel");
    it.press_with(CTRL, Key::S);
    it.assert_says("changed elsewhere");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), longer);

    std::fs::write(&file, longer + "# more\n").unwrap();
    it.wait_until(|it| it.says("hand.toml has changed"));
    it.click("Keep my edits");
    it.press_with(CTRL, Key::S);
    let saved = std::fs::read_to_string(&file).unwrap();
    assert!(
        ["'cube'\nscale = [3, 1, 1]", "# new", "# more", "'transparent'"].iter().all(|part| saved.contains(part)),
        "{saved}"
    );
}
