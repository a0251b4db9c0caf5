//! Blended objects and glass, against the over operator.

use glam::{Vec3, Vec4, vec4};
use latelight::scene::{
    Scene,
    geometry::Geometry,
    material::{Alpha, Material, Model},
    node::Transform,
    settings::{Choice, RenderPath, Settings},
    shapes,
};

use crate::support::{
    Headless, PER_PIXEL_PATHS, drawn, lesser_gpu, middle, picture, psnr, radiance,
    scenes::{between, clutter, within},
    typed::{facing, scene, squares},
    with_flags,
};

/// One mesh of squares with these colours, the nearest first. Its triangles are in no order.
fn stack(layers: &[Vec4], seed: u64) -> Scene {
    let (mut mesh, mut order) = (Geometry::default(), (0..layers.len()).collect::<Vec<_>>());
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    for layer in order {
        // Off centre, so that the middle pixel is inside one triangle.
        let corner = Vec3::new(-2.0, -4.0, -0.05 * layer as f32);
        shapes::add_patch(&mut mesh, [1, 1], |uv| (corner + 7.0 * Vec3::new(uv.x, 1.0 - uv.y, 0.0), Vec3::Z));
        mesh.colors.resize(mesh.positions.len(), layers[layer]);
    }
    let mut scene = Scene::default();
    let material = Material { model: Model::Unlit, alpha: Alpha::Blend, base_color: Vec4::ONE, ..Material::default() };
    let (mesh, material) = (scene.add_geometry(mesh), scene.add_material(material));
    scene.place(mesh, material, Transform::at(Vec3::ZERO));
    scene
}

fn composited(nearest_first: &[Vec4]) -> Vec4 {
    nearest_first.iter().rfold(Vec4::ZERO, |behind, layer| behind.lerp(layer.with_w(1.0), layer.w))
}

fn on_each_path_with_and_without_msaa(side: u32) -> impl Iterator<Item = (String, Settings)> {
    let all =
        RenderPath::ALL.iter().flat_map(|path| ["none", "msaa"].map(|aa| format!("path={} aa={aa}", path.name())));
    all.map(move |flags| (flags.clone(), with_flags(facing(side), &flags)))
}

#[test]
fn up_to_eight_layers_of_one_mesh_blend_in_order() {
    for (seed, (flags, settings)) in (0..).zip(on_each_path_with_and_without_msaa(9)) {
        let random = &mut fastrand::Rng::with_seed(seed);
        for count in [2, 5, 8] {
            let layers: Vec<_> =
                (0..count).map(|_| within(random, 0.0, 1.0).extend(between(random, 0.1, 0.7))).collect();
            let (found, due) = (middle(&radiance(&stack(&layers, seed), &settings)), composited(&layers));
            assert!(found.abs_diff_eq(due, 0.005), "{flags}, {count} layers: {found} where {due} is due");
        }
    }
}

#[test]
fn further_layers_share_what_the_nearest_eight_let_through() {
    let mut layers: Vec<_> = (0..8).map(|layer| vec4(layer as f32 / 8.0, 0.0, 0.0, 0.1)).collect();
    layers.extend([vec4(0.0, 1.0, 0.0, 0.1); 21].into_iter().chain([vec4(0.0, 0.0, 1.0, 0.1)]));
    for (flags, settings) in on_each_path_with_and_without_msaa(9) {
        let (found, due) = (middle(&radiance(&stack(&layers, 1), &settings)), composited(&layers));
        let exact = |color: Vec4| Vec3::new(color.x, color.y + color.z, color.w);
        assert!(exact(found).abs_diff_eq(exact(due), 0.01) && found.z >= due.z, "{flags}: {found} where {due} is due");
    }
}

const RED_AND_BLUE: &str = "materials.red = { emission = [1, 0, 0], opacity = 0.5 }
    materials.blue = { emission = [0, 0, 1], opacity = 0.5 }";
const RED_OVER_BLUE: Vec4 = vec4(0.5, 0.0, 0.25, 0.75);
const BLUE_OVER_RED: Vec4 = vec4(0.25, 0.0, 0.5, 0.75);

#[test]
fn auto_and_peeled_are_right_on_both_sides_of_a_crossing_and_sorted_on_one() {
    let pane =
        |color, turn| format!("{{ shape = 'square', material = '{color}', rotation = [0, {turn}, 0], scale = 3 }}");
    let scene = scene(&format!("{RED_AND_BLUE}\nshapes = [{}, {}]", pane("red", 30), pane("blue", -30)));
    let sides = |settings: &Settings| [11, 13].map(|pixel| radiance(&scene, settings)[pixel]);
    for (flags, settings) in on_each_path_with_and_without_msaa(5) {
        assert_eq!(sides(&settings), [RED_OVER_BLUE, BLUE_OVER_RED], "{flags}");
    }
    for &path in RenderPath::ALL {
        let with = |flags| sides(&with_flags(Settings { path, ..facing(5) }, flags));
        assert_eq!(with("transparency=peeled"), [RED_OVER_BLUE, BLUE_OVER_RED], "{path:?}");
        assert_eq!(with("transparency=sorted"), [BLUE_OVER_RED; 2], "{path:?}");
    }
}

#[test]
fn a_small_object_is_over_a_large_one_whose_centre_is_nearer() {
    let scene = scene(&format!(
        "{RED_AND_BLUE}
        shapes = [
            {{ shape = 'plane', material = 'blue', position = [0, -1, 0], scale = 100 }},
            {{ shape = 'square', material = 'red', position = [0, 0, -5], scale = 1.9 }},
        ]"
    ));
    for (flags, settings) in on_each_path_with_and_without_msaa(15) {
        assert_eq!(
            middle(&radiance(&scene, &with_flags(settings, "eye=0,3,4 target=0,0,-5"))),
            RED_OVER_BLUE,
            "{flags}"
        );
    }
}

#[test]
fn objects_whose_order_is_plain_need_no_lists() {
    let has_lists = |shape: &str, step: &str| {
        let text =
            format!("{RED_AND_BLUE}\nshapes = [{{ shape = '{shape}', material = 'red', copies = 2, step = {step} }}]");
        drawn(&scene(&text), &facing(64)).draw(&facing(64)).unwrap().record.pass("fragment-lists").is_some()
    };
    assert!(!has_lists("sphere", "[0, 0, -2]") && !has_lists("cube", "[1.8, 0, 0]"));
    assert!(has_lists("sphere", "[0.3, 0, 0]") && has_lists("torus", "[0, 0, -2]"));
}

#[test]
fn lists_too_large_for_one_buffer_are_made_in_bands() {
    let (scene, settings) = (clutter(3, 2), with_flags(facing(256), "eye=0,5,14"));
    let gpu = lesser_gpu(|device| device.required_limits.max_storage_buffer_binding_size = 1 << 17);
    let mut it = Headless::open(&gpu, scene.clone(), &settings).unwrap();
    let [banded, whole] = [&mut it, &mut drawn(&scene, &settings)]
        .map(|it| it.draw(&settings).unwrap().record.pass("fragment-lists").unwrap().draws);
    assert!(banded > 2 * whole && psnr(&it.target.read_picture(&gpu).unwrap(), &picture(&scene, &settings)) > 60.0);
}

#[test]
fn glass_shows_the_glass_and_the_blended_objects_behind_it() {
    let glass = |color: &str| format!("transmission = 1; roughness = 0; ior = 1; base-color = {color}");
    let (clear, yellow, cyan) = (glass("1"), glass("[1, 1, 0.5]"), glass("[0.5, 1, 1]"));
    let (lamp, green) = ("emission = 1", "emission = [0, 2, 0]; opacity = 0.5");
    let cases: [(&[&str], Vec3); 6] = [
        (&[lamp, &yellow, &clear], Vec3::new(1.0, 1.0, 0.5)),
        (&[lamp, &yellow, &cyan, &yellow, &cyan], Vec3::new(0.25, 1.0, 0.25)),
        (&[lamp, green, &yellow], Vec3::new(0.5, 1.5, 0.25)),
        (&[lamp, &cyan, green, &yellow, green], Vec3::new(0.125, 1.75, 0.125)),
        (&[lamp, &yellow, &format!("{cyan}; opacity = 0.5")], Vec3::new(0.75, 1.0, 0.5)),
        (
            &[lamp, &format!("{cyan}; opacity = 0.5"), green, &format!("{yellow}; opacity = 0.5")],
            Vec3::new(0.375, 1.5, 0.375),
        ),
    ];
    for (farthest_first, due) in cases {
        let placed: Vec<_> = (0..).zip(farthest_first).map(|(place, &keys)| (0.3 * place as f32, keys)).collect();
        let scene = scene(&squares(&placed));
        for (path, aa) in PER_PIXEL_PATHS.into_iter().zip(["aa=none", "aa=msaa", "aa=none", "aa=none"]) {
            let found = middle(&radiance(&scene, &with_flags(Settings { path, ..facing(65) }, aa))).truncate();
            assert!(found.abs_diff_eq(due, 0.02), "{path:?}, {farthest_first:?}: {found} where {due} is due");
        }
    }
}

#[test]
fn no_layer_of_glass_is_dropped() {
    for (alpha, cells) in [(Alpha::Blend, 1), (Alpha::Blend, 8), (Alpha::Opaque, 8)] {
        let mut scene = scene(&squares(&[(-2.0, "emission = 1")]));
        // Twelve panes in one mesh, which pass 0.9 of the red. Only the farthest dims the blue.
        let mut mesh = Geometry::default();
        for pane in 0..12 {
            let corner = Vec3::new(-2.0, -4.0, -0.05 * pane as f32);
            shapes::add_patch(&mut mesh, [cells; 2], |uv| (corner + 7.0 * Vec3::new(uv.x, 1.0 - uv.y, 0.0), Vec3::Z));
            mesh.colors.resize(mesh.positions.len(), vec4(0.9, 1.0, if pane == 11 { 0.5 } else { 1.0 }, 1.0));
        }
        let glass = Material { transmission: 1.0, ior: 1.0, alpha, ..Material::plain(Vec3::ONE, 0.0, 0.0) };
        let (mesh, glass) = (scene.add_geometry(mesh), scene.add_material(glass));
        scene.place(mesh, glass, Transform::at(Vec3::ZERO));
        for path in PER_PIXEL_PATHS {
            let found = middle(&radiance(&scene, &Settings { path, ..facing(65) })).truncate();
            assert!(found.abs_diff_eq(Vec3::new(0.9f32.powi(12), 1.0, 0.5), 0.02), "{path:?}, {alpha:?}: {found}");
        }
    }
}
