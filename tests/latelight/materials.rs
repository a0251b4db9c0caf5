//! The material extensions: their route, and their light against formulas.

use std::f32::consts::PI;

use glam::{Vec3, vec3};
use latelight::scene::{
    Scene,
    material::{Material, Model},
    node::Transform,
    settings::{Choice, Environment, RenderPath, Settings, ViewMode},
};
use serde_json::json;

use crate::{
    paths::assert_paths_agree,
    support::{
        drawn,
        gltf::File,
        middle, picture, place, plain_settings, psnr, radiance,
        samples::{head_on, open},
        scenes::{add_wall, ball, point, sun, wall},
    },
};

fn from_the_front() -> Settings {
    Settings { eye: place(Vec3::Z * 4.0), target: place(Vec3::ZERO), ..plain_settings(9, 9) }
}

/// The middle of a wall under one lux from this direction.
fn lit_from(towards: Vec3, material: Material) -> Vec3 {
    let mut scene = wall(material);
    scene.add_light(None, Transform::aimed(towards, Vec3::ZERO), sun(Vec3::ONE));
    middle(&radiance(&scene, &from_the_front())).truncate()
}

#[track_caller]
fn assert_close(found: Vec3, due: Vec3) {
    assert!(found.abs_diff_eq(due, 0.025 * due.max_element()), "{found} where {due} is due");
}

/// GGX with light and eye both on the normal.
fn peak(roughness: f32) -> f32 {
    1.0 / (4.0 * PI * roughness.powi(4))
}

#[test]
fn what_the_gbuffer_can_hold_goes_through_it_with_the_right_reflectance() {
    let black = || Material::plain(Vec3::ZERO, 0.0, 0.2);
    let cases = [
        (Material { ior: 2.0, ..black() }, Vec3::splat(1.0 / 9.0)),
        (Material { specular: 0.5, ..black() }, Vec3::splat(0.02)),
        (Material { specular_color: vec3(2.0, 1.0, 0.5), ..black() }, vec3(0.08, 0.04, 0.02)),
        (
            Material {
                model: Model::SpecularGlossiness,
                specular_color: vec3(0.5, 0.2, 0.1),
                glossiness: 0.8,
                ..black()
            },
            vec3(0.5, 0.2, 0.1),
        ),
    ];
    for (material, f0) in cases {
        assert_eq!(material.fallback_reason(), None);
        assert_close(lit_from(Vec3::Z, material), f0 * peak(0.2));
    }
    assert_eq!(
        lit_from(Vec3::Z, Material { model: Model::Unlit, ..Material::plain(vec3(0.5, 0.25, 0.0), 0.0, 0.2) }),
        vec3(0.5, 0.25, 0.0)
    );
    assert_eq!(lit_from(vec3(9.0, 0.0, 1.0), Material { specular: 0.0, ..black() }), Vec3::ZERO);
    assert!(Material { specular: 0.5, ior: 2.0, ..black() }.fallback_reason().is_some());
}

#[test]
fn each_layer_gives_the_light_of_its_formula() {
    let matt = |color| Material { specular: 0.0, ..Material::plain(color, 0.0, 0.3) };
    assert_close(
        lit_from(Vec3::Z, Material { clearcoat: 0.5, clearcoat_roughness: 0.3, ..matt(Vec3::ZERO) }),
        Vec3::splat(0.02 * peak(0.3)),
    );

    let stretched = 0.09 / (0.09 + 0.91 * 0.25);
    assert_close(
        lit_from(Vec3::Z, Material { anisotropy: 0.5, ..Material::plain(Vec3::ONE, 1.0, 0.3) }),
        Vec3::splat(peak(0.3) * stretched),
    );

    let leaf = Material { diffuse_transmission: 0.25, diffuse_transmission_color: Vec3::Y, ..matt(Vec3::X) };
    assert_close(lit_from(Vec3::NEG_Z, leaf.clone()), Vec3::Y * 0.25 / PI);
    assert_close(lit_from(Vec3::Z, leaf), Vec3::X * 0.75 / PI);

    // Charlie at roughness 1, with the light 60 degrees off: (3 sin 30° / 2π) / 4, times cos 60°.
    let velvet = Material { sheen_color: Vec3::Z, sheen_roughness: 1.0, ..matt(Vec3::ZERO) };
    assert_close(lit_from(vec3(3f32.sqrt(), 0.0, 1.0), velvet), Vec3::Z * 1.5 / (2.0 * PI) / 8.0);

    // A quarter of a wavelength of green, at the root of the base's index, is an anti-reflection coating.
    let film = |nanometres| Material {
        iridescence: 1.0,
        iridescence_ior: 1.22,
        iridescence_thickest: nanometres,
        ..Material::plain(Vec3::ZERO, 0.0, 0.3)
    };
    let [coated, doubled] = [113.0, 226.0].map(|nanometres| lit_from(Vec3::Z, film(nanometres)).y / peak(0.3));
    assert!(coated < 0.004 && (doubled - 0.04).abs() < 0.005, "{coated} and {doubled}");
}

fn glass_before_a_lamp(glass: Material) -> Scene {
    let mut scene = wall(Material { emission: Vec3::ONE, ..Material::plain(Vec3::ZERO, 1.0, 1.0) });
    add_wall(&mut scene, Material { transmission: 1.0, metallic: 0.0, roughness: 0.0, ..glass }, 1.0);
    scene.nodes[1].transform = Transform::scaled(Vec3::Z, vec3(40.0, 40.0, 2.0));
    scene
}

#[test]
fn glass_absorbs_by_its_scaled_thickness_and_reads_one_copy_of_the_frame() {
    let color = vec3(0.9, 0.5, 0.2);
    let scene = glass_before_a_lamp(Material {
        thickness: 0.25,
        attenuation_distance: 0.25,
        attenuation_color: color,
        ..Material::default()
    });
    for &path in RenderPath::ALL {
        assert_close(
            middle(&radiance(&scene, &Settings { path, ..from_the_front() })).truncate(),
            color * color * 0.96,
        );
    }
    let copies = |scene: &Scene| {
        drawn(scene, &from_the_front()).draw(&from_the_front()).unwrap().record.pass("backdrop").map(|it| it.draws)
    };
    assert_eq!([copies(&scene), copies(&wall(Material::default()))], [Some(4), None], "one draw for each level");
}

#[test]
fn glass_shows_the_light_of_every_batch() {
    let mut scene = glass_before_a_lamp(Material::default());
    scene.materials[0] = Material { specular: 0.0, ..Material::plain(Vec3::ONE, 0.0, 1.0) };
    scene.materials[1].ior = 1.0;
    for _ in 0..9000 {
        scene.add_light(None, Transform::at(vec3(0.5, 0.0, 0.5)), point(Vec3::splat(1e-4), None));
    }
    for path in [RenderPath::Deferred, RenderPath::ForwardPlus] {
        assert_close(
            middle(&radiance(&scene, &Settings { path, ..from_the_front() })).truncate(),
            Vec3::splat(0.9 / 0.5 * 0.5f32.sqrt() / PI),
        );
    }
}

#[test]
fn layers_make_no_light_in_a_white_furnace() {
    let folder = tempfile::tempdir().unwrap();
    let furnace = folder.path().join("furnace.exr");
    image::Rgb32FImage::from_pixel(16, 8, [1.0; 3].into()).save(&furnace).unwrap();
    let white = Material::plain(Vec3::ONE, 0.0, 0.5);
    let layered = Material {
        clearcoat: 1.0,
        sheen_color: Vec3::ONE,
        sheen_roughness: 0.5,
        anisotropy: 0.7,
        transmission: 0.3,
        diffuse_transmission: 0.5,
        ..white
    };
    let texels =
        radiance(&ball(layered), &Settings { environment: Environment::File(furnace), ..plain_settings(33, 33) });
    assert!(
        texels.iter().filter(|texel| texel.w > 0.0).all(|texel| (texel.x - 1.0).abs() < 0.03),
        "{}",
        middle(&texels)
    );
}

/// Every extension's every factor is its number in a texture, or else as a factor.
fn layered(is_textured: bool) -> File {
    let mut file = File::square().with("/materials/0/extensions", json!({
        "KHR_materials_volume": {"attenuationDistance": 1, "attenuationColor": [0.5, 0.7, 0.9]},
        "KHR_materials_iridescence": {"iridescenceThicknessMinimum": 0},
        "KHR_materials_dispersion": {"dispersion": 2},
        "KHR_materials_clearcoat": {}, "KHR_materials_sheen": {}, "KHR_materials_specular": {}, "KHR_materials_anisotropy": {},
        "KHR_materials_transmission": {}, "KHR_materials_diffuse_transmission": {},
    }));
    let numbers = [
        ("specular/specularTexture", "specularFactor", 3, 1.0),
        ("clearcoat/clearcoatTexture", "clearcoatFactor", 0, 1.0),
        ("clearcoat/clearcoatRoughnessTexture", "clearcoatRoughnessFactor", 1, 1.0),
        ("sheen/sheenRoughnessTexture", "sheenRoughnessFactor", 3, 1.0),
        ("anisotropy/anisotropyTexture", "anisotropyStrength", 2, 1.0),
        ("iridescence/iridescenceTexture", "iridescenceFactor", 0, 1.0),
        ("iridescence/iridescenceThicknessTexture", "iridescenceThicknessMaximum", 1, 500.0),
        ("transmission/transmissionTexture", "transmissionFactor", 0, 1.0),
        ("volume/thicknessTexture", "thicknessFactor", 1, 1.0),
        ("diffuse_transmission/diffuseTransmissionTexture", "diffuseTransmissionFactor", 3, 1.0),
    ];
    let mut set = |texture: &str, texel, factor: &str, [whole, part]: [serde_json::Value; 2]| {
        let (extension, key) = texture.split_once('/').unwrap();
        let reference = is_textured.then(|| file.texture(2, &[texel; 4]));
        let object = &mut file.json["materials"][0]["extensions"][format!("KHR_materials_{extension}")];
        (object[key], object[factor]) = (json!(reference), if is_textured { whole } else { part });
    };
    for (code, (texture, factor, channel, whole)) in (0..).map(|step| 60 + 15 * step).zip(numbers) {
        let mut texel = [255, 128, 7, 9];
        texel[channel] = code;
        set(texture, texel, factor, [json!(whole), json!(whole * f64::from(code) / 255.0)]);
    }
    for (texture, texel, color) in [
        ("specular/specularColor", [255, 188, 0, 0], [1.0, 0.503, 0.0]),
        ("sheen/sheenColor", [0, 188, 0, 0], [0.0, 0.503, 0.0]),
        ("diffuse_transmission/diffuseTransmissionColor", [188, 0, 255, 0], [0.503, 0.0, 1.0]),
    ] {
        set(
            &format!("{texture}Texture"),
            texel,
            &format!("{}Factor", texture.split_once('/').unwrap().1),
            [json!([1, 1, 1]), json!(color)],
        );
    }
    let core = [
        "pbrMetallicRoughness/baseColorTexture",
        "pbrMetallicRoughness/metallicRoughnessTexture",
        "occlusionTexture",
        "emissiveTexture",
    ];
    let normals = ["normalTexture", "extensions/KHR_materials_clearcoat/clearcoatNormalTexture"];
    for (slot, texel) in core
        .map(|it| (it, [255; 4]))
        .into_iter()
        .chain(normals.map(|it| (it, [128, 128, 255, 255])))
        .filter(|_| is_textured)
    {
        let texture = file.texture(1, &[texel]);
        file = file.with(&format!("/materials/0/{slot}"), texture);
    }
    file.with("/materials/0/pbrMetallicRoughness/roughnessFactor", 0.4.into())
}

pub fn with_every_layer() -> File {
    layered(true)
}

#[test]
fn all_nineteen_textures_at_once_do_what_their_factors_do() {
    let [textured, plain] = [true, false].map(|is_textured| open(&layered(is_textured)));
    assert_eq!(textured.materials[0].textures.iter().flatten().count(), 19);
    let settings = Settings { environment: Environment::Studio, lights: 12, ..head_on(ViewMode::Final, 32) };
    let due = picture(&plain, &settings);
    assert!(psnr(&picture(&textured, &settings), &due) > 45.0, "{}", psnr(&picture(&textured, &settings), &due));
    assert_paths_agree(&textured, &settings, "every layer");
    let forward = Settings { path: RenderPath::Forward, pixel_lights: None, ..settings };
    assert!(psnr(&picture(&textured, &forward), &due) > 42.0);
}
