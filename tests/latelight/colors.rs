//! Values that must come through a whole frame unchanged.

use glam::Vec3;
use latelight::scene::{
    node::Transform,
    settings::{Choice, RenderPath, Settings},
};

use crate::support::{
    GPU, assert_near, converged,
    gltf::png,
    middle, picture, psnr, radiance,
    samples::open_scene_file,
    scenes::{point, sun},
    typed::{facing, scene, squares},
    with_flags,
};

#[test]
fn an_unlit_material_shows_its_own_colour_beside_a_lit_one_that_is_tone_mapped() {
    let beside =
        "[materials.lit]\nemission = 1\n[[shapes]]\nshape = 'cube'\nmaterial = 'lit'\nposition = [-1.3, 1.3, 0.5]\n";
    for (code, due) in [("3c3228", [60, 50, 40]), ("ffffff", [255; 3]), ("f01480", [240, 20, 128])] {
        for keys in ["", "; alpha = 'blend'"] {
            let scene = scene(&(squares(&[(0.0, &format!("model = 'unlit'; base-color = '{code}'{keys}"))]) + beside));
            for (&path, aa) in RenderPath::ALL.iter().zip(["aa=none", "aa=msaa", "aa=taa", "aa=ssaa", "aa=auto"]) {
                let settings = with_flags(Settings { path, samples: 4, ..facing(17) }, aa);
                let pixels = converged(&scene, &settings).target.read_picture(&GPU).unwrap();
                assert_near(middle(&pixels), due);
                assert_near(pixels[17 + 1], [240; 3]);
            }
        }
    }
}

#[test]
fn the_mean_of_many_samples_loses_no_light() {
    // Thin bars over a quarter of the picture, so that every pixel's samples differ.
    let bars = scene(
        "materials.m.emission = 1.3
        shapes = [{ shape = 'square', material = 'm', position = [-8, 0, 0], scale = [0.0125, 16, 1], copies = 320, step = [0.05, 0, 0] }]",
    );
    let texels = converged(&bars, &with_flags(facing(15), "aa=auto samples=256")).target.read_radiance(&GPU).unwrap();
    let found = texels.iter().map(|texel| texel.x).sum::<f32>() / texels.len() as f32;
    assert!((found / (0.25 * 1.3) - 1.0).abs() < 0.01, "{found}");
}

#[test]
fn an_after_opaque_pass_sees_the_sum_of_all_light_batches() {
    let shader = b"fn process(screen: vec2f) -> vec4f { return frame_at(screen) * frame_at(screen); }";
    let pass = "[[passes]]\nshader = 'square.wgsl'\nstage = 'after-opaque'";
    let things = squares(&[
        (0.0, "model = 'lambert'; base-color = 1"),
        (1.0, "base-color = 0; specular = 0; emission = 1; opacity = 0.25"),
    ]);
    let [whole, batched] = [1, 9000].map(|lights| {
        let mut scene = open_scene_file(&(things.clone() + pass), &[("square.wgsl", shader)]).unwrap();
        for _ in 0..lights {
            scene.add_light(None, Transform::at(Vec3::Z * 0.5), point(Vec3::splat(1.5 / lights as f32), None));
        }
        [RenderPath::Deferred, RenderPath::ForwardPlus]
            .map(|path| middle(&radiance(&scene, &Settings { path, ..facing(3) })).x)
    });
    let due = (6.0 / std::f32::consts::PI).powi(2) * 0.75 + 0.25;
    assert!(
        whole.iter().chain(&batched).all(|found| (found / due - 1.0).abs() < 0.01),
        "{whole:?}, {batched:?}: {due}"
    );
}

#[test]
fn a_dark_cookie_keeps_every_step() {
    let lit_by = |code: u8| {
        let sun = "[[lights]]\ntype = 'directional'\nintensity = 3.14159\ncookie = 'a.png'";
        let text = squares(&[(0.0, "model = 'lambert'; base-color = 1")]) + sun;
        let scene = open_scene_file(&text, &[("a.png", &png(1, &[[code, code, code, 255]]))]).unwrap();
        middle(&picture(&scene, &with_flags(facing(3), "tonemap=none")))[0]
    };
    assert!([3, 6, 9, 17, 26].iter().all(|&code| lit_by(code).abs_diff(code) <= 1), "{:?}", [3, 6, 9].map(lit_by));
}

#[test]
fn an_ior_of_zero_is_an_infinite_one() {
    for keys in ["base-color = [1, 0, 0]", "transmission = 1; specular = 0; roughness = 0.6; base-color = 1"] {
        let [zero, huge] = [0.0, 1e6].map(|ior| {
            let lamp = "[materials.lamp]\nemission = 1\n[[shapes]]\nshape = 'cube'\nmaterial = 'lamp'\nposition = [0, 0, -1]\n";
            let mut scene = scene(&(squares(&[(0.0, &format!("{keys}; ior = {ior}"))]) + lamp));
            scene.add_light(None, Transform::at(Vec3::ZERO), sun(Vec3::ONE));
            picture(&scene, &facing(33))
        });
        assert!(psnr(&zero, &huge) > 50.0, "{keys}: {} dB", psnr(&zero, &huge));
    }
}

#[test]
fn a_volume_has_no_back_faces_even_if_it_is_double_sided() {
    let from_behind = |keys: &str| {
        let glass = scene(&squares(&[(0.0, &format!("transmission = 1; double-sided = true; emission = 1; {keys}"))]));
        middle(&radiance(&glass, &with_flags(facing(3), "eye=0,0,-4"))).x
    };
    assert_eq!(["thickness = 0", "thickness = 1"].map(from_behind), [1.0, 0.0]);
}
