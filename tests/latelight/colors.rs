//! Values that must come through a whole frame unchanged.

use glam::Vec3;
use latelight::scene::{
    material::Material,
    node::Transform,
    settings::{Choice, RenderPath, Settings},
};

use crate::support::{
    GPU, assert_near, converged,
    gltf::{File, png},
    middle, picture, radiance,
    samples::{open, open_scene_file},
    scenes::{point, sun, wall},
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
fn the_mean_of_many_equal_samples_is_that_value() {
    for emission in [0.013, 0.37, 1.9, 47.0] {
        let scene = wall(Material { emission: Vec3::splat(emission), ..Material::default() });
        let it = converged(&scene, &with_flags(facing(3), "aa=auto samples=256"));
        let found = middle(&it.target.read_radiance(&GPU).unwrap()).x;
        assert!((found / emission - 1.0).abs() < 0.003, "{found} where {emission} is due");
    }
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
fn an_ior_of_zero_reflects_everything() {
    let lit = |keys: &str| {
        let text = squares(&[(0.0, keys)]) + "[[lights]]\ntype = 'directional'";
        middle(&radiance(&scene(&text), &facing(3))).truncate()
    };
    let mut square = File::square();
    square.json["materials"][0] = serde_json::json!({
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.5},
        "extensions": {"KHR_materials_ior": {"ior": 0}},
    });
    let mut of_file = open(&square);
    of_file.add_light(None, Transform::at(Vec3::ZERO), sun(Vec3::ONE));
    let (found, due) = (middle(&radiance(&of_file, &facing(3))).truncate(), lit("metallic = 1; base-color = 1"));
    assert!(found.abs_diff_eq(due, 0.02 * due.x), "{found} where a white metal gives {due}");
}

#[test]
fn a_volume_has_no_back_faces_even_if_it_is_double_sided() {
    let from_behind = |keys: &str| {
        let glass = scene(&squares(&[(0.0, &format!("transmission = 1; double-sided = true; emission = 1; {keys}"))]));
        middle(&radiance(&glass, &with_flags(facing(3), "eye=0,0,-4"))).x
    };
    assert_eq!(["thickness = 0", "thickness = 1"].map(from_behind), [1.0, 0.0]);
}
