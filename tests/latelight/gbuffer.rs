//! RT0 to RT3, read back and decoded by the layout in docs/architecture.md.

use glam::{UVec2, Vec2, Vec3, Vec4, vec2, vec3};
use latelight::{
    import::mipmaps,
    scene::{
        color::srgb_from_linear,
        material::{Material, Slot},
        node::Transform,
        settings::{Settings, ViewMode},
        texture::ImageLevel,
    },
};

use crate::support::{
    GPU, drawn, middle, place, plain_settings,
    scenes::{wall, within},
};

fn decode_normal(texel: u32) -> Vec3 {
    let [red, green, blue] = [0, 10, 20].map(|shift| texel >> shift & 1023);
    let square = vec2((red << 5 | blue >> 5) as f32, (green << 5 | blue & 31) as f32) / 16383.0 - 1.0;
    let z = 1.0 - square.abs().element_sum();
    let folded = (1.0 - Vec2::new(square.y, square.x).abs()) * square.signum();
    if z < 0.0 { folded } else { square }.extend(z).normalize()
}

#[track_caller]
fn assert_codes(found: [u8; 4], color: Vec3, alpha: f32) {
    let expected = color.map(srgb_from_linear).extend(alpha) * 255.0;
    assert!(Vec4::from(found.map(f32::from)).abs_diff_eq(expected, 1.0), "{found:?} where {expected} is due");
}

#[test]
fn the_targets_hold_what_the_material_says() {
    let random = &mut fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let (color, emission) = (within(random, 0.0, 1.0), within(random, 0.0, 20.0));
        let (metallic, roughness, occlusion) = (random.f32(), 0.1 + 0.9 * random.f32(), random.u8(..));
        let material = Material { emission, ..Material::plain(color, metallic, roughness) };
        let mut scene = wall(material.with_texture(Slot::Occlusion, 0));
        let texel = ImageLevel { size: UVec2::ONE, texels: vec![[occlusion; 4]] };
        scene.add_image(mipmaps::build(texel, Slot::Occlusion.encoding()));
        let normal = within(random, -1.0, 1.0).normalize();
        scene.nodes[0].transform = Transform::aimed(Vec3::ZERO, -normal);

        let settings =
            Settings { eye: place(normal), target: place(Vec3::ZERO), view: ViewMode::Albedo, ..plain_settings(9, 5) };
        let settings = Settings { fov: Some(90.0), ..settings };
        let target = drawn(&scene, &settings).target;
        let gbuffer = target.gbuffer().unwrap();
        let rt0 = middle(&gbuffer.diffuse_occlusion.read(&GPU).unwrap());
        assert_codes(rt0, color * (1.0 - metallic), f32::from(occlusion) / 255.0);
        let rt1 = middle(&gbuffer.specular_gloss.read(&GPU).unwrap());
        assert_codes(rt1, Vec3::splat(0.04).lerp(color, metallic), 1.0 - roughness);
        assert!(decode_normal(middle(&gbuffer.normal_flags.read(&GPU).unwrap())).distance(normal) < 2e-4);
        let rt3 = target.read_radiance(&GPU).unwrap();
        assert!(middle(&rt3).abs_diff_eq(emission.extend(1.0), 0.02));
        assert_eq!(rt3[0], Vec4::ZERO, "a pixel that nothing covers");
    }
}

#[test]
fn each_view_shows_its_field() {
    let scene = wall(Material { emission: vec3(0.0, 1.0, 0.0), ..Material::plain(vec3(1.0, 0.0, 0.0), 0.0, 0.2) });
    let views = [
        (ViewMode::Albedo, [255, 0, 0]),
        (ViewMode::Occlusion, [255; 3]),
        (ViewMode::Specular, [56; 3]),
        (ViewMode::Gloss, [204; 3]),
        (ViewMode::Normal, [128, 128, 255]),
        (ViewMode::Emission, [0, 255, 0]),
    ];
    for (view, expected) in views {
        let found = middle(&crate::support::picture(&scene, &Settings { view, ..plain_settings(5, 5) }));
        assert!(found.iter().zip(expected).all(|(found, due)| found.abs_diff(due) <= 1), "{view:?}: {found:?}");
    }
}
