//! Each of the window's tabs.

use egui::{Key, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec3;
use latelight::scene::{
    light::Importance,
    material::Material,
    node::Transform,
    settings::{RenderPath, Settings},
};

use crate::support::{
    interface::Interface,
    plain_settings,
    scenes::{ball, point},
};

/// A ball under ten lights, each half as bright as the one before.
fn interface() -> Interface {
    let mut scene = ball(Material { name: "Brass".to_owned(), ..Material::plain(Vec3::splat(0.8), 0.5, 0.4) });
    for light in 0..10 {
        scene.add_light(
            None,
            Transform::at(Vec3::new(1.0, 2.0, 3.0)),
            point(Vec3::splat(20.0 * 0.5f32.powi(light)), None),
        );
    }
    scene.origins.models = vec![vec![scene.spans_since(&Default::default())]];
    Interface::of(scene, Settings { time: Some(0.0), ..plain_settings(1, 1) })
}

#[test]
fn the_view_tab_changes_the_path_shows_legends_and_probes_a_pixel() {
    let mut it = interface();
    it.click("vertex-lit");
    assert_eq!(it.world().settings.path, RenderPath::VertexLit);
    it.world().settings.view = latelight::scene::settings::ViewMode::Passes;
    it.settle();
    it.assert_says("forward-add");
    it.drag(pos2(600.0, 570.0), pos2(600.0, 570.0));
    it.assert_says("Roughness");
    it.press(Key::Escape);
    assert!(!it.says("Roughness"));
}

#[test]
fn a_light_marked_not_important_leaves_the_pixel_lights() {
    let mut it = interface();
    it.click("forward");
    it.click("Edit");
    it.click("light 0");
    it.click("Importance");
    it.click("not-important");
    assert_eq!(it.world().stage.scene.lights[0].importance, Importance::NotImportant);
    it.click("Debug");
    it.click("forward-base, 1 step");
    it.assert_says("light 1, light 2, light 3, light 4");
}

#[test]
fn the_compare_tab_measures_both_sides_in_each_arrangement() {
    let mut it = interface();
    it.click("Compare");
    for text in ["Frame: ", "Draws: 3 and 3", "Target memory: ", "PSNR: "] {
        it.assert_says(text);
    }
    assert!(!it.says("identical") && !it.says("Timing…"));
    let wipe = |it: &Interface| it.harness.get_by_label("Wipe").accesskit_node().numeric_value().unwrap();
    it.drag(pos2(596.0, 300.0), pos2(748.0, 300.0));
    assert!((wipe(&it) - 0.75).abs() < 0.02, "{}", wipe(&it));

    let whole = it.world().settings.size;
    it.click("side by side");
    assert!(it.world().settings.size.x.abs_diff(whole.x / 2) <= 1);
    it.press(Key::X);
    assert_eq!(it.world().settings.size, whole);
    it.click("difference");
    it.click("forward-plus");
    it.assert_says("PSNR: identical");
}

#[test]
fn a_sweep_can_be_cancelled_or_run_to_its_end() {
    let mut it = interface();
    it.click("Sweep");
    it.click("forward");
    it.harness.get_by_label("Start").click();
    assert!((0..5).filter(|_| it.step()).count() >= 3);
    it.click("Cancel");
    it.assert_says("constant overlap of 8 lights");
    assert!(!it.says("at 16,384"));
    it.click("Start");
    let plot = it.harness.get_by_label_contains("Plot.").accesskit_node().label().unwrap();
    let ends: Vec<Vec<_>> = plot.split(". ").skip(1).map(|end| end.split(' ').collect()).collect();
    assert!(ends.iter().map(|end| end[0]).eq(["deferred", "forward-plus", "vertex-lit"]), "{plot}");
    assert!(ends.iter().all(|end| end[2].replace(',', "").parse::<f64>().unwrap() > 0.0), "{plot}");
    assert!(plot.contains("at 16,384") && it.says("Start"), "{plot}");
    it.click("View");
    it.assert_says("1 object, 10 lights");
}

#[test]
fn the_debugger_steps_through_the_draws() {
    let mut it = interface();
    it.click("Debug");
    it.assert_says("tonemap.wgsl");
    it.press(Key::ArrowUp);
    it.assert_says("lighting.wgsl");
    it.click("gbuffer, 1 step");
    it.assert_says("Brass");
    it.click("depth");
    it.click("forward");
    for text in ["Per pixel: 4 lights", "Per vertex: 4 lights", "As harmonics: 2 lights", "forward-add, 4 steps"] {
        it.assert_says(text);
    }
}

#[test]
fn the_advice_tab_lists_what_to_fix() {
    let mut it = interface();
    it.click("Advice");
    it.assert_says("LIGHTS WITH NO RANGE");
    it.click("node 0 in Brass");
    it.assert_says("Base colour");
}
