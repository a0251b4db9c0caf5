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

#[test]
fn preferences_keep_a_later_versions_keys_and_another_windows_changes() {
    let folder = tempfile::tempdir().unwrap();
    let text = b"version = 7\nzoom = 1.5\npanel-width = 'wide'\nrecent = ['/old.glb']\n[later]\ntheme = 'dark'\n";
    let file = write(folder.path(), "preferences.toml", text);
    let [mut first, mut second] = [(); 2].map(|()| Preferences::in_file(file.clone()));
    first.remember("/a.glb".as_ref());
    second.remember("/b.glb".as_ref());
    (first.maximized, second.tree_height) = (true, 99.0);
    first.save();
    second.save();

    let saved: toml::Table = std::fs::read_to_string(&file).unwrap().parse().unwrap();
    assert_eq!([&saved["version"], &saved["panel-width"]], [&7.into(), &"wide".into()]);
    assert_eq!(saved["later"]["theme"].as_str(), Some("dark"));
    let it = Preferences::in_file(file);
    assert_eq!((it.zoom, it.maximized, it.tree_height), (1.5, true, 99.0));
    assert_eq!(it.recent, ["/b.glb", "/a.glb", "/old.glb"].map(std::path::PathBuf::from));
}

#[test]
fn a_signal_leaves_the_unsaved_edits_in_a_file() {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let home = tempfile::tempdir().unwrap();
        let model = write(home.path(), "square.glb", &File::square().binary());
        let screen = Screen::with(&format!("{} --samples 1 --size 800x500", model.display()), home.path());
        screen.wait_for("the model", || shows(&screen, "gbuffer"));
        screen.press('6');
        screen.wait_for("the Edit tab", || !shows(&screen, "gbuffer"));
        screen.wait_for("an edit", || {
            screen.click(546, 270);
            screen.press('h');
            screen.title().starts_with('*')
        });
        assert_eq!(screen.signal(signal), Some(1));
        let rescued = home.path().join("square-rescued.toml");
        assert!(std::fs::read_to_string(&rescued).unwrap().contains("visible = "));
        assert_eq!(Preferences::in_file(home.path().join("latelight/preferences.toml")).recent[0], rescued);
    }
}
