//! The views of what a mesh and a material give, and the guides, against what the scene says.

use glam::{UVec2, Vec3, Vec4, vec3};
use latelight::{
    export::Layers,
    import,
    render::{
        Stage, View, ViewTarget,
        inspect::{Guides, identify, pick},
    },
    scene::{
        Scene,
        material::Material,
        settings::{Settings, ViewMode},
    },
};
use serde_json::json;

use crate::support::{
    GPU,
    gltf::{File, write},
    middle, place, plain_settings,
    scenes::{ball, clutter},
};

fn numbers_in_the_middle(scene: &Scene, view: ViewMode, eye: Vec3) -> Vec4 {
    let settings = Settings { view, eye: place(eye), target: place(eye.with_z(0.0)), ..plain_settings(9, 9) };
    let stage = Stage::open(&GPU, scene.clone(), &settings).unwrap();
    let layers = Layers::draw(&GPU, &stage, stage.camera(&settings).unwrap(), &settings).unwrap();
    Vec4::from_array(std::array::from_fn(|channel| middle(&layers.channels[channel].1)))
}

#[test]
fn each_input_shows_its_factor_times_its_texture() {
    let mut file = File::square();
    let (texture, colors) = (file.texture(1, &[[51, 102, 153, 204]]), file.floats(&[[0.5, 0.25, 1.0]; 4]));
    let material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.5, 0.25], "metallicFactor": 0.5, "metallicRoughnessTexture": texture},
        "normalTexture": texture,
        "extensions": {
            "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatTexture": texture},
            "KHR_materials_sheen": {"sheenRoughnessFactor": 0.5, "sheenRoughnessTexture": texture},
            "KHR_materials_iridescence": {"iridescenceThicknessTexture": texture},
        },
    });
    let file =
        file.with("/materials", json!([material])).with("/meshes/0/primitives/0/attributes/COLOR_0", colors.into());
    let folder = tempfile::tempdir().unwrap();
    let (scene, _) = import::open(&write(folder.path(), "a.glb", &file.binary())).unwrap();
    let cases = [
        (ViewMode::Faces, Vec3::ONE),
        (ViewMode::MeshNormal, Vec3::Z),
        (ViewMode::Tangent, Vec3::X),
        (ViewMode::Bitangent, Vec3::Y),
        (ViewMode::Uv, vec3(0.75, 0.375, 0.0)),
        (ViewMode::SecondUv, Vec3::ZERO),
        (ViewMode::VertexColor, vec3(0.5, 0.25, 1.0)),
        (ViewMode::BaseColor, vec3(0.5, 0.125, 0.5)),
        (ViewMode::Alpha, Vec3::splat(0.25)),
        (ViewMode::Metallic, Vec3::splat(0.3)),
        (ViewMode::Roughness, Vec3::splat(0.4)),
        (ViewMode::NormalMap, vec3(-0.6, -0.2, 0.2)),
        (ViewMode::Clearcoat, Vec3::splat(0.1)),
        (ViewMode::SheenRoughness, Vec3::splat(0.4)),
        (ViewMode::IridescenceThickness, Vec3::splat(220.0)),
        (ViewMode::Depth, Vec3::splat(3.0)),
    ];
    for (view, due) in cases {
        let found = numbers_in_the_middle(&scene, view, vec3(0.5, 0.25, 3.0));
        assert!(found.abs_diff_eq(due.extend(1.0), 2e-3), "{view:?} shows {found}");
    }
    assert_eq!(numbers_in_the_middle(&scene, ViewMode::Faces, vec3(0.5, 0.25, -3.0)), Vec4::W);
    assert_eq!(numbers_in_the_middle(&scene, ViewMode::Uv, vec3(0.5, 0.25, -3.0)), Vec4::ZERO);
}

#[test]
fn picking_one_pixel_finds_what_the_whole_picture_has_there() {
    let settings = &Settings { eye: place(Vec3::ZERO), target: place(vec3(1.0, -0.3, 0.4)), ..plain_settings(40, 30) };
    let stage = Stage::open(&GPU, clutter(3, 1), settings).unwrap();
    let (camera, target) = (stage.camera(settings).unwrap(), &mut ViewTarget::new(&GPU, settings.size).unwrap());
    let latelight::render::inspect::Hits { opaque, transparent: blended } =
        identify(&GPU, &stage, camera, settings, target.size()).unwrap();
    for index in (0..1200).step_by(23) {
        let picked = pick(&GPU, &stage, camera, settings, UVec2::new(index % 40, index / 40)).unwrap();
        let due = blended[index as usize].or(opaque[index as usize]);
        assert_eq!(picked.map(|it| it.object), due.map(|it| it.object), "at {index}");
    }
}

#[test]
fn the_outline_is_a_ring_just_outside_and_the_wireframe_lies_within() {
    let settings = &Settings { eye: place(Vec3::Z * 4.0), ..plain_settings(201, 201) };
    let stage = Stage::open(&GPU, ball(Material::default()), settings).unwrap();
    let radii = |guides: Guides| {
        let target = &mut ViewTarget::new(&GPU, settings.size).unwrap();
        guides.draw(&GPU, &stage, View { camera: stage.camera(settings).unwrap(), settings, target }).unwrap();
        let marked = target.read_picture(&GPU).unwrap().into_iter().zip(0..).filter(|it| it.0[3] > 0);
        marked.map(|(_, index)| (UVec2::new(index % 201, index / 201).as_vec2() - 100.0).length()).collect::<Vec<_>>()
    };
    let edge = 100.5 * (1.0f32 / 4.0).asin().tan() / 22.5f32.to_radians().tan();
    let ring = radii(Guides { outlined: vec![0], line_width: 1.0, ..Default::default() });
    assert!(ring.len() as f32 > 6.0 * edge && ring.iter().all(|radius| (edge - 0.5..edge + 3.0).contains(radius)));
    let wires = radii(Guides { wireframe: true, ..Default::default() });
    let inner = wires.iter().filter(|&&radius| radius < 30.0).count();
    assert!((500..1700).contains(&inner) && wires.iter().all(|&radius| radius < edge + 1.5), "{inner}");
}
