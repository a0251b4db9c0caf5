//! The real window, on an X server of the test's own, driven by key presses and read from the screen.

use latelight::{app::Preferences, render::palette};

use crate::support::{
    gltf::{File, write},
    screen::Screen,
};

fn shows(screen: &Screen, pass: &str) -> bool {
    screen.pixels().iter().filter(|&&pixel| pixel == palette::of_pass(pass)).count() >= 9
}

#[test]
fn toggling_the_path_changes_the_overlay_and_the_window_survives_resizing() {
    let home = tempfile::tempdir().unwrap();
    let screen = Screen::with("demo --size 720x480 --time 0 --environment none", home.path());
    screen.wait_for("the deferred passes", || shows(&screen, "gbuffer") && shows(&screen, "lighting"));
    assert!(!shows(&screen, "forward"));

    screen.press('p');
    screen.wait_for("the forward passes", || shows(&screen, "forward") && !shows(&screen, "gbuffer"));
    assert_eq!(screen.title(), "demo - forward-plus - latelight");

    screen.hide_and_show();
    screen.resize(901, 533);
    screen.wait_for("a wider picture", || screen.size() == (901, 533) && shows(&screen, "forward"));
    screen.press('t');
    screen.wait_for("no overlay", || !shows(&screen, "forward"));
}

#[test]
fn the_size_is_remembered_and_damaged_preferences_are_no_obstacle() {
    let home = tempfile::tempdir().unwrap();
    let model = write(home.path(), "square.glb", &File::square().binary());
    std::fs::create_dir(home.path().join("latelight")).unwrap();
    write(home.path(), "latelight/preferences.toml", b"window-size = [\0\xff");
    let open = || Screen::with(&format!("{} --samples 1", model.display()), home.path());
    let screen = open();
    assert_eq!(screen.size(), (1280, 720));
    screen.wait_for("the model", || shows(&screen, "gbuffer"));
    screen.resize(702, 431);
    screen.press('p');
    screen.wait_for("a smaller picture", || screen.size() == (702, 431) && shows(&screen, "forward"));
    assert_eq!(screen.close(), Some(0));
    assert_eq!(open().size(), (702, 431));
    assert_eq!(Preferences::in_file(home.path().join("latelight/preferences.toml")).recent, [model]);
}

#[test]
fn preferences_of_version_1_are_read_whole() {
    let folder = tempfile::tempdir().unwrap();
    let text = "version = 1\r\nwindow-size = [800, 600]\nmaximized = true\nzoom = 1.5\npanel-width = 300\ntree-height = 99.0\n\
                shows-timings = false\nrecent = ['/a.glb']\n";
    let it = Preferences::in_file(write(folder.path(), "good.toml", format!("\u{feff}{text}").as_bytes()));
    assert_eq!((it.window_size, it.maximized, it.zoom, it.shows_timings), ([800, 600], true, 1.5, false));
    assert_eq!((it.panel_width, it.tree_height, it.recent), (300.0, 99.0, vec!["/a.glb".into()]));
    assert_eq!(Preferences::in_file(write(folder.path(), "odd.toml", b"zoom = nan")).zoom, 1.0);
}
