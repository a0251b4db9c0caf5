//! Walls stop all light. Bulbs and sky domes stop none.

use glam::{Vec3, vec3};
use latelight::scene::{Scene, settings::Settings};

use crate::support::{
    GPU, PER_PIXEL_PATHS, converged, gltf::png, middle, place, plain_settings, radiance, samples::open_scene_file,
    scenes::within, typed::scene, with_flags,
};

/// Rooms from -2 to 2: of planes that face in, of planes with two sides, and of slabs 2 cm thick.
fn rooms(light: &str) -> [Scene; 3] {
    let room = |shape: &str, keys: &str| {
        let wall = format!("shape = '{shape}', material = 'wall', scale = [4, 4, 0.02]");
        scene(&format!(
            "materials.wall = {{ model = 'lambert', base-color = 1, {keys} }}
            lights = [{light}]
            shapes = [
                {{ {wall}, position = [0, 0, -2], copies = 4, turn = 90 }},
                {{ {wall}, position = [0, -2, 0], rotation = [-90, 0, 0] }},
                {{ {wall}, position = [0, 2, 0], rotation = [90, 0, 0] }},
            ]"
        ))
    };
    [room("square", ""), room("square", "double-sided = true"), room("cube", "")]
}

fn looking(direction: Vec3) -> Settings {
    let eye = -1.2 * direction.normalize();
    Settings { eye: place(eye), target: place(direction), fov: Some(100.0), shadows: true, ..plain_settings(96, 96) }
}

#[test]
fn no_light_reaches_into_a_sealed_room() {
    let random = &mut fastrand::Rng::with_seed(1);
    let along_axes = [vec3(0.0, 1.0, 0.001), vec3(1.0, 1.0, 0.0), Vec3::X];
    let directions = along_axes.into_iter().chain((0..9).map(|_| within(random, -1.0, 1.0)));
    let mut faults = Vec::new();
    for (index, direction) in directions.enumerate() {
        for (kind, intensity) in [("directional", 3), ("point", 150), ("spot", 150)] {
            let from = direction.normalize() * 7.0;
            let light =
                format!("{{ type = '{kind}', position = {from}, target = [0, 0, 0], intensity = {intensity} }}");
            for (walls, room) in rooms(&light).iter().enumerate() {
                // The walls nearest the light meet those that face it at either side of the room.
                let view = (from.any_orthogonal_vector() + from * 0.2) * if index % 2 == 0 { 1.0 } else { -1.0 };
                let texels = radiance(room, &Settings { path: PER_PIXEL_PATHS[index % 4], ..looking(view) });
                assert!(texels.iter().all(|texel| texel.w == 1.0));
                let lit = texels.iter().filter(|texel| texel.x > 0.003).count();
                faults.extend(
                    (lit * 1000 > texels.len()).then(|| format!("{kind} at {from}, walls {walls}: {lit} pixels")),
                );
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The light on a floor, with a shell of these keys or none.
fn floor_light(shell: Option<(&str, &str)>, light: &str, flags: &str) -> f32 {
    let (material, shape) = shell.unwrap_or(("", "visible = false"));
    let mut window = [[0, 0, 0, 255]; 64];
    window[9] = [255; 4];
    let text = format!(
        "materials.shell = {{ {material} }}
        lights = [{light}]
        shapes = [{{ shape = 'plane', scale = 10 }}, {{ shape = 'sphere', material = 'shell', {shape} }}]"
    );
    let scene = open_scene_file(&text, &[("window.png", &png(8, &window))]).unwrap();
    let settings = with_flags(plain_settings(15, 15), &format!("eye=0,1,3 target=0,0,0 shadows=on {flags}"));
    middle(&converged(&scene, &settings).target.read_radiance(&GPU).unwrap()).x
}

const GLOWING: [&str; 4] =
    ["model = 'unlit'", "model = 'unlit', double-sided = true", "emission = 5", "emission = 5, double-sided = true"];

fn assert_lets_through(shape: &str, light: &str, flags: &str) {
    let open = floor_light(None, light, flags);
    let share =
        |material: &str, casts: &str| floor_light(Some((material, &format!("{shape}, {casts}"))), light, flags) / open;
    for material in GLOWING {
        assert!((share(material, "") - 1.0).abs() < 0.02, "{material}: {}", share(material, ""));
        assert!(
            share(material, "casts = true") < 0.02,
            "{material}, told to cast: {}",
            share(material, "casts = true")
        );
    }
    assert!(share("", "") < 0.02 && share("", "casts = false") > 0.98, "a plain shell is a wall");
}

#[test]
fn a_bulb_does_not_shade_its_own_lamp() {
    assert_lets_through("position = [0, 2, 0], scale = 0.4", "{ type = 'point', position = [0, 2, 0] }", "samples=1");
}

#[test]
fn a_sky_dome_stops_neither_the_sun_nor_the_environment() {
    assert_lets_through("scale = 60", "{ type = 'directional', rotation = [-60, 0, 0] }", "samples=1");
    for flags in ["environment=studio ao=on", "environment=dusk ao=on"] {
        let open = floor_light(None, "", flags);
        for material in GLOWING {
            let share = floor_light(Some((material, "scale = 60")), "", flags) / open;
            assert!((share - 1.0).abs() < 0.02, "{material}, {flags}: {share}");
        }
    }
}

#[test]
fn a_flattened_dome_or_one_on_a_wider_ground_is_still_a_sky() {
    let sun = "{ type = 'directional', rotation = [-60, 0, 0] }";
    let more = |shape: &str| format!("scale = 60 }}, {{ {shape}");
    let (ground, outer) = (
        more("shape = 'plane', position = [0, -1, 0], scale = 500"),
        more("shape = 'cube', material = 'shell', scale = 400"),
    );
    for shape in ["scale = [90, 9, 90]", &ground, &outer] {
        assert!(
            floor_light(Some((GLOWING[1], shape)), sun, "samples=1") > 0.98 * floor_light(None, sun, "samples=1"),
            "{shape}"
        );
    }
}

#[test]
fn a_lantern_of_panels_is_a_bulb_and_a_house_with_lit_windows_is_not() {
    let lamp = "{ type = 'point', position = [0, 2, 0] }";
    let panel = "visible = false }, { shape = 'plane', material = 'shell', position = [0, 1.8, 0], scale = 0.4";
    assert_eq!(floor_light(Some((GLOWING[3], panel)), lamp, "samples=1"), floor_light(None, lamp, "samples=1"));

    let windows = "emission = 1, textures.emission = 'window.png', double-sided = true";
    for material in [windows, "emission = 0.002, double-sided = true"] {
        assert_eq!(
            floor_light(Some((material, "position = [0, 3, 0], scale = 3")), lamp, "samples=1"),
            0.0,
            "{material}"
        );
        let sun = "{ type = 'directional', rotation = [-60, 0, 0] }";
        assert_eq!(floor_light(Some((material, "scale = 30")), sun, "samples=1"), 0.0, "{material}");
    }
}

#[test]
fn a_glowing_thing_shades_the_lamps_outside_it() {
    let (lamp, ball) = ("{ type = 'point', position = [0, 4, 0] }", "position = [0, 2, 0]");
    assert_eq!(floor_light(Some((GLOWING[2], ball)), lamp, "samples=1"), 0.0);
}
