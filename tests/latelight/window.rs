//! The real window, on an X server of the test's own, driven by key presses and read from the screen.

use latelight::render::palette;

use crate::support::screen::Screen;

fn shows(screen: &Screen, pass: &str) -> bool {
    screen.pixels().iter().filter(|&&pixel| pixel == palette::of_pass(pass)).count() >= 9
}

#[test]
fn toggling_the_path_changes_the_overlay_and_the_window_survives_resizing() {
    let screen = Screen::with("demo --size 720x480 --time 0 --environment none");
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
