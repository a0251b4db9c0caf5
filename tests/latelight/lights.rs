//! Cookies, curves, areas, environments, probes and light maps.

use std::{f32::consts::PI, path::Path};

use glam::{UVec2, Vec3, vec2, vec3};
use latelight::{
    import::{self, mipmaps},
    scene::{
        Probe, Scene,
        bounds::Bounds,
        light::{Emitter, LightKind},
        material::{Material, Model, Slot},
        node::Transform,
        panorama::{CUBE_FACES, Panorama},
        settings::{Background, Environment, Settings},
        shapes,
        texture::{Encoding, ImageLevel},
    },
};

use crate::support::{
    GPU, drawn, middle, place, plain_settings, radiance,
    scenes::{ball, point, sun, wall},
};

fn matt() -> Material {
    Material { specular: 0.0, ..Material::plain(Vec3::ONE, 0.0, 1.0) }
}

fn facing(side: u32) -> Settings {
    Settings { eye: place(Vec3::Z * 4.0), target: place(Vec3::ZERO), ..plain_settings(side, side) }
}

fn add_image(scene: &mut Scene, width: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> usize {
    let texels = (0..width * width).map(|at| texel(at % width, at / width)).collect();
    scene.add_image(mipmaps::build(ImageLevel { size: UVec2::splat(width), texels }, Encoding::Linear))
}

#[test]
fn each_kind_of_light_throws_its_cookie() {
    let spot = Emitter { kind: LightKind::Spot { inner: 1.0, outer: 1.2 }, ..point(Vec3::ONE, None) };
    for emitter in [sun(Vec3::ONE), spot, point(Vec3::ONE, None)] {
        let mut scene = wall(matt());
        scene.add_light(None, Transform::at(Vec3::Z * 2.0), emitter);
        scene.lights[0].cookie =
            Some(add_image(&mut scene, 32, |_, y| if y < 16 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }));
        scene.lights[0].cookie_size = 8.0;
        let texels = radiance(&scene, &facing(3));
        assert!(texels[1].x > 0.01 && texels[1].y == 0.0 && texels[7].y > 0.01 && texels[7].x == 0.0, "{emitter:?}");
    }
}

#[test]
fn a_curve_takes_the_place_of_the_inverse_square_and_a_light_map_adds() {
    let mut scene = wall(matt());
    scene.add_light(None, Transform::at(Vec3::Z * 3.0), point(Vec3::splat(PI), Some(4.0)));
    scene.lights[0].falloff = Some(add_image(&mut scene, 64, |x, _| [255 - 4 * x as u8; 4]));
    assert!((middle(&radiance(&scene, &facing(3))).x - 0.255).abs() < 0.01);

    let mut baked = wall(Material { light_map_strength: 2.0, ..matt().with_texture(Slot::Light, 0) });
    add_image(&mut baked, 1, |_, _| [51; 4]);
    assert!((middle(&radiance(&baked, &facing(3))).x - 0.4).abs() < 0.005);
}

#[test]
fn an_area_light_gives_what_a_grid_of_points_gives() {
    for (material, allowed) in [(matt(), 0.02), (Material::plain(Vec3::ONE, 1.0, 0.5), 0.15)] {
        let (mut area, mut grid) = (wall(material.clone()), wall(material));
        let (centre, half_size) = (vec3(0.3, 0.0, 1.5), vec2(1.0, 0.5));
        area.add_light(
            None,
            Transform::at(centre),
            Emitter { kind: LightKind::Area { half_size }, ..point(Vec3::ONE, None) },
        );
        for cell in 0..400 {
            let at = centre + ((vec2((cell % 20) as f32, (cell / 20) as f32) - 9.5) / 10.0 * half_size).extend(0.0);
            grid.add_light(None, Transform::at(at), point(Vec3::splat(at.z / at.length() / 400.0), None));
        }
        let [found, due] = [area, grid].map(|scene| middle(&radiance(&scene, &facing(3))).x);
        assert!((found / due - 1.0).abs() < allowed, "{found} where {due} is due");
    }
}

fn save(panorama: &Panorama, path: &Path) -> Environment {
    let numbers = bytemuck::cast_slice(&panorama.texels).to_vec();
    image::Rgb32FImage::from_raw(panorama.size.x, panorama.size.y, numbers).unwrap().save(path).unwrap();
    Environment::File(path.to_owned())
}

#[test]
fn a_cross_a_strip_and_six_faces_give_the_same_environment() {
    let folder = tempfile::tempdir().unwrap();
    let face = |index: usize| {
        let [ahead, right, down] = CUBE_FACES[index];
        image::Rgb32FImage::from_fn(16, 16, |x, y| {
            ((ahead * 8.0 + right * (x as f32 - 7.5) + down * (y as f32 - 7.5)).normalize() + 1.0).to_array().into()
        })
    };
    let (mut cross, mut strip) = (image::Rgb32FImage::new(64, 48), image::Rgb32FImage::new(16, 96));
    for (index, (name, x, y)) in
        [("px", 2, 1), ("nx", 0, 1), ("py", 1, 0), ("ny", 1, 2), ("pz", 1, 1), ("nz", 3, 1)].into_iter().enumerate()
    {
        face(index).save(folder.path().join(format!("sky_{name}.exr"))).unwrap();
        image::imageops::replace(&mut cross, &face(index), 16 * x, 16 * y);
        image::imageops::replace(&mut strip, &face(index), 0, 16 * index as i64);
    }
    cross.save(folder.path().join("cross.exr")).unwrap();
    let header = [109, 4, 16, 16, 0, 0, 6, 1, 0, 104, 4, 0, 0, 0, 0, 0, 0, 112, 0, 24_576, 0, 24_576, 0, 4, 0u32];
    let texels = image::DynamicImage::from(strip).into_rgba32f();
    let ktx = [b"\xabKTX 20\xbb\r\n\x1a\n", bytemuck::cast_slice(&header), bytemuck::cast_slice(&texels)].concat();
    std::fs::write(folder.path().join("cube.ktx2"), ktx).unwrap();
    for name in ["", "cross.exr", "cube.ktx2"] {
        let panorama = import::environment(&Environment::File(folder.path().join(name))).unwrap().unwrap();
        assert!(
            (0..)
                .zip(&panorama.texels)
                .all(|(at, texel)| texel.abs_diff_eq(panorama.direction(at, vec2(0.5, 0.5)) + 1.0, 0.06)),
            "{name}"
        );
    }
}

#[test]
fn a_sun_in_the_panorama_becomes_a_light_that_counts_once_and_turns_with_it() {
    let (folder, towards) = (tempfile::tempdir().unwrap(), vec3(0.6, 0.0, 0.8));
    let sky = Panorama::from_fn(256, |direction| {
        Vec3::splat(if direction.angle_between(towards) < 0.03 { 1000.0 } else { 0.2 })
    });
    let lux: f32 = (0..).zip(&sky.texels).map(|(at, texel)| (texel.x - 0.2) * sky.solid_angle(at)).sum();
    let settings = Settings { environment: save(&sky, &folder.path().join("sky.exr")), ..facing(3) };
    assert_eq!(drawn(&wall(matt()), &settings).stage.light_count(), 1);
    for (environment_rotation, cosine) in [(0.0, 0.8), (-36.87, 1.0), (180.0, 0.0)] {
        let found = middle(&radiance(&wall(matt()), &Settings { environment_rotation, ..settings.clone() })).x;
        assert!((found / (0.2 + lux * cosine / PI) - 1.0).abs() < 0.02, "{found} at {environment_rotation} degrees");
    }
    let at_the_sun = Settings {
        eye: place(Vec3::ZERO),
        target: place(Vec3::Z),
        environment_rotation: -36.87,
        background: Background::Environment,
        ..settings
    };
    assert!(middle(&radiance(&Scene::default(), &at_the_sun)).x > 900.0);
    assert!(middle(&radiance(&Scene::default(), &Settings { background_blur: 0.5, ..at_the_sun })).x < 1.0);
}

#[test]
fn a_probe_reflects_its_room_from_where_the_mirror_is_and_is_refreshed_on_request() {
    let mut scene = ball(Material::plain(Vec3::ONE, 1.0, 0.0));
    scene.nodes[0].transform = Transform::scaled(vec3(2.0, 0.0, 0.0), Vec3::splat(0.1));
    let (square, red) = (
        scene.add_geometry(shapes::square()),
        scene.add_material(Material { model: Model::Unlit, ..Material::plain(Vec3::X, 0.0, 1.0) }),
    );
    scene.place(square, red, Transform::new(vec3(2.0, 0.0, 3.0), glam::Quat::from_rotation_y(PI), Vec3::splat(2.0)));
    scene.probes.push(Probe { position: Vec3::ZERO, bounds: Bounds::around(Vec3::ZERO, Vec3::splat(3.0)) });
    let settings = Settings {
        eye: place(vec3(2.0, 0.0, 1.0)),
        target: place(Vec3::X * 2.0),
        fov: Some(1.0),
        ..plain_settings(9, 9)
    };
    let mut it = drawn(&scene, &settings);
    it.stage.edit().materials[red].base_color = glam::Vec4::new(0.0, 1.0, 0.0, 1.0);
    for due in [Vec3::X, Vec3::Y] {
        it.draw(&settings).unwrap();
        let found = middle(&it.target.read_radiance(&GPU).unwrap()).truncate();
        assert!(found.abs_diff_eq(due, 0.05), "{found}");
        it.stage.refresh_probes(&GPU, &settings).unwrap();
    }
}
