//! Mirrors and monitors: what they show, and what they cost.

use glam::{Vec3, Vec4, vec3};
use latelight::{gpu::FrameRecord, scene::settings::Settings};

use crate::support::{
    GPU, Headless, drawn, middle, picture, place, psnr, radiance,
    typed::{facing, scene, squares},
    with_flags,
};

#[test]
fn a_mirror_shows_the_mirrored_scene_and_an_unseen_one_costs_nothing() {
    let things = |z: f32| {
        format!(
            "{{ shape = 'cone', position = [0.5, 0, {z}] }}, {{ shape = 'cube', position = [-0.7, 0.3, {}], rotation = [0, {}, 0] }}]
            lights = [{{ type = 'point', position = [1, 2, {}], intensity = 30 }}]",
            z * 1.5, z * 5.0, z * 0.2
        )
    };
    let hidden = "{ shape = 'sphere', position = [0, 0, -0.6] }";
    let glass = "materials.m = { mirror = true, metallic = 1, base-color = 1 }";
    let mirrored = scene(&format!(
        "{glass}\nshapes = [{{ shape = 'square', material = 'm', scale = 40 }}, {hidden}, {}",
        things(5.0)
    ));
    let settings = Settings {
        eye: place(vec3(0.4, 0.5, 2.0)),
        background: latelight::scene::settings::Background::Color([0; 3]),
        ..facing(96)
    };
    let (found, due) =
        (picture(&mirrored, &settings), picture(&scene(&format!("shapes = [{}", things(-5.0))), &settings));
    assert!(psnr(&found, &due) > 45.0 && due.iter().any(|pixel| pixel[0] > 100), "{}", psnr(&found, &due));

    let from_behind = Settings { eye: place(Vec3::NEG_Z * 2.0), ..settings };
    assert!(drawn(&mirrored, &from_behind).draw(&from_behind).unwrap().record.pass("screen").is_none());
}

#[test]
fn facing_mirrors_stop_at_the_depth_and_a_monitor_shows_its_camera() {
    let hall = scene(
        "materials.m = { mirror = true }\nshapes = [{ shape = 'square', material = 'm', position = [0, 0, -5], scale = 9, copies = 2, turn = 180 }]",
    );
    for mirror_depth in [1, 4] {
        let settings = Settings { mirror_depth, ..facing(8) };
        assert_eq!(
            drawn(&hall, &settings).draw(&settings).unwrap().record.pass("screen").unwrap().draws,
            u64::from(mirror_depth)
        );
    }
    let camera = "[[cameras]]\nname = 'Eye'\nposition = [0, 0, -8]\n";
    let studio =
        scene(&(squares(&[(0.0, "monitor = { camera = 'Eye', size = 4 }"), (-9.0, "emission = [0, 2, 0]")]) + camera));
    assert_eq!(middle(&radiance(&studio, &facing(3))), Vec4::new(0.0, 2.0, 0.0, 1.0));
}

/// The first frame from within a ring of mirrors, round a cube and under a sun and a lamp.
fn ring(mirrors: u32, is_mirror: bool, flags: &str) -> FrameRecord {
    let (turn, width) = (360.0 / mirrors as f32, 30.0 / mirrors as f32);
    let ring = scene(&format!(
        "materials.m = {{ mirror = {is_mirror}, metallic = 1 }}
        lights = [{{ type = 'directional', rotation = [-70, 0, 0] }}, {{ type = 'point', position = [0, 3, 0] }}]
        shapes = [
            {{ shape = 'square', material = 'm', position = [0, 0, -5], scale = [{width}, 4, 1], copies = {mirrors}, turn = {turn} }},
            {{ shape = 'cube' }},
        ]"
    ));
    let settings = with_flags(facing(128), flags);
    Headless::open(&GPU, ring, &settings).unwrap().draw(&settings).unwrap().record
}

#[test]
fn many_mirrors_fill_a_few_pictures_and_share_their_shadow_maps() {
    let filled = |record: FrameRecord| record.pass("gbuffer").unwrap().bytes_written;
    let one_picture = filled(ring(12, false, ""));
    for (mirrors, flags) in [(60, ""), (12, "mirror-depth=3"), (12, "mirror-depth=6")] {
        let pictures = filled(ring(mirrors, true, flags)) as f32 / one_picture as f32;
        assert!(pictures > 1.2 && pictures <= 5.5, "{mirrors} mirrors {flags}: {pictures} pictures");
    }
    let [with, without] = [true, false].map(|it| ring(12, it, "shadows=on").pass("shadows").unwrap().triangles);
    assert!(with <= 2 * without, "{with} triangles with mirrors, and {without} without");
}

#[test]
fn a_mirror_shows_the_shadows_that_lie_behind_the_camera() {
    let things = |z: f32| {
        format!(
            "{{ shape = 'plane', position = [0, -1, {z}], scale = 9 }}, {{ shape = 'cube', position = [0, 0.5, {z}] }}]
            lights = [{{ type = 'directional', rotation = [-90, 0, 0], intensity = 3 }}]"
        )
    };
    let glass = "materials.m = { mirror = true, metallic = 1, base-color = 1 }";
    let mirrored =
        scene(&format!("{glass}\nshapes = [{{ shape = 'square', material = 'm', scale = 40 }}, {}", things(6.0)));
    let settings = with_flags(facing(65), "shadows=on background=000000 eye=0,0.5,1 target=0,-1,-6");
    let (found, direct) = (picture(&mirrored, &settings), scene(&format!("shapes = [{}", things(-6.0))));
    assert!(middle(&found)[0] == 0 && psnr(&found, &picture(&direct, &settings)) > 30.0);
}
