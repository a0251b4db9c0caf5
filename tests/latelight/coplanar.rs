//! Decals and lines that lie on faces.

use glam::{Quat, Vec3, vec3};
use latelight::{
    render::{View, inspect::Guides},
    scene::{
        Scene,
        geometry::{Geometry, Topology},
        material::{Alpha, Material, Model},
        node::Transform,
        settings::Settings,
        shapes,
    },
};

use crate::support::{
    GPU, PER_PIXEL_PATHS, drawn, place, plain_settings, radiance,
    scenes::{between, within},
    with_flags,
};

/// How much of something that lies on a wall shows, over what shows with a gap, from a random place.
fn share_shown(geometry: Geometry, alpha: Alpha, settings: Settings, seed: u64) -> f32 {
    let random = &mut fastrand::Rng::with_seed(seed);
    let (centre, rotation) = (within(random, -20.0, 20.0), Quat::from_scaled_axis(within(random, -2.0, 2.0)));
    let eye = rotation * vec3(between(random, -4.0, 4.0), between(random, -4.0, 4.0), 2.5);
    let settings = Settings { eye: place(centre + eye), target: place(centre), ..settings };
    let mut scene = Scene::default();
    let glowing = Material { emission: Vec3::X, alpha, ..Material::plain(Vec3::X, 0.0, 1.0) };
    let (geometry, glowing) = (scene.add_geometry(geometry), scene.add_material(glowing));
    scene.place(geometry, glowing, Transform::new(centre, rotation * Quat::from_rotation_z(0.4), Vec3::splat(2.0)));
    // A box, so that the wall is not flat.
    let (wall, dark) = (scene.add_geometry(shapes::cube()), scene.add_material(Material::default()));
    let [touching, apart] = [0.0, 0.3].map(|gap| {
        let (mut scene, behind) = (scene.clone(), centre - rotation * Vec3::Z * (0.5 + gap));
        scene.place(wall, dark, Transform::new(behind, rotation, vec3(9.0, 7.0, 1.0)));
        radiance(&scene, &settings).iter().map(|texel| texel.x).sum::<f32>()
    });
    assert!(apart > 20.0);
    touching / apart
}

fn views() -> impl Iterator<Item = (u64, Settings)> {
    let flags = PER_PIXEL_PATHS.into_iter().flat_map(|path| ["aa=none", "aa=msaa"].map(|aa| (path, aa)));
    (0..).zip(flags.map(|(path, aa)| with_flags(Settings { path, ..plain_settings(96, 96) }, aa)))
}

#[test]
fn a_decal_shows_whole() {
    for (seed, settings) in views() {
        for alpha in [Alpha::Opaque, Alpha::Mask, Alpha::Blend] {
            let share = share_shown(shapes::square(), alpha, settings.clone(), seed);
            assert!(share > 0.995, "{alpha:?} in view {seed}: {share}");
        }
    }
}

#[test]
fn a_label_that_is_not_flat_shows_whole() {
    let mut label = shapes::square();
    shapes::add_patch(&mut label, [1, 1], |uv| (vec3(0.5, 0.5 - uv.y, -0.2 * uv.x - 0.2), Vec3::X));
    for (seed, settings) in views() {
        let share = share_shown(label.clone(), Alpha::Opaque, settings, seed);
        assert!(share > 0.995, "view {seed}: {share}");
    }
}

#[test]
fn decals_in_the_mesh_of_their_wall_show_whole() {
    for (seed, settings) in views() {
        let random = &mut fastrand::Rng::with_seed(seed);
        let turn = Quat::from_scaled_axis(within(random, -2.0, 2.0));
        let eye = turn * vec3(between(random, -4.0, 4.0), between(random, -4.0, 4.0), 2.5);
        let settings = Settings { eye: place(eye), target: place(Vec3::ZERO), ..settings };
        let [touching, apart] = [0.0, 0.005].map(|gap| {
            let mut mesh = Geometry::default();
            // A green mark on a red poster on a black wall, whose own triangles are the smallest.
            for (layer, side, cells, color) in
                [(2.0, 1.0, 1, Vec3::Y), (0.0, 8.0, 20, Vec3::ZERO), (1.0, 2.3, 1, Vec3::X)]
            {
                let corner = |uv: glam::Vec2| vec3((uv.x - 0.51) * side, (0.52 - uv.y) * side, layer * gap);
                shapes::add_patch(&mut mesh, [cells; 2], |uv| (turn * corner(uv), turn * Vec3::Z));
                mesh.colors.resize(mesh.positions.len(), color.extend(1.0));
            }
            let mut scene = Scene::default();
            let unlit = Material { model: Model::Unlit, ..Material::plain(Vec3::ONE, 0.0, 1.0) };
            let (mesh, unlit) = (scene.add_geometry(mesh), scene.add_material(unlit));
            scene.place(mesh, unlit, Transform::at(Vec3::ZERO));
            radiance(&scene, &settings).iter().sum::<glam::Vec4>()
        });
        assert!(apart.y > 20.0 && (touching / apart).min_element() > 0.97, "view {seed}: {touching} of {apart}");
    }
}

fn square_of(topology: Topology) -> Geometry {
    let square = shapes::square();
    Geometry { topology, positions: square.positions, indices: vec![0, 1, 1, 3, 3, 2, 2, 0], ..Geometry::default() }
}

#[test]
fn lines_on_a_face_show_whole() {
    for (seed, settings) in views() {
        let share = share_shown(square_of(Topology::Lines), Alpha::Opaque, settings, seed);
        assert!(share > 0.98, "view {seed}: {share}");
    }
}

#[test]
fn lines_show_on_a_floor_seen_from_just_above_and_not_through_a_thin_plate() {
    let red = |lines_at: f32, eye: &str| {
        let mut scene = Scene::default();
        let [lines, cube] = [square_of(Topology::Lines), shapes::cube()].map(|it| scene.add_geometry(it));
        let [red, dark] = [Material::plain(Vec3::X, 0.0, 1.0), Material::default()].map(|it| scene.add_material(it));
        scene.place(lines, red, Transform::scaled(Vec3::Z * lines_at, Vec3::splat(2.0)));
        scene.place(cube, dark, Transform::scaled(Vec3::NEG_Z * 0.025, vec3(9.0, 9.0, 0.05)));
        let texels = radiance(&scene, &with_flags(plain_settings(128, 128), &format!("eye={eye} target=0,0,0")));
        texels.iter().filter(|texel| texel.x > 0.5).count()
    };
    let (touching, apart) = (red(0.0, "4,1,0.3"), red(0.05, "4,1,0.35"));
    assert!(apart > 100 && touching * 100 >= apart * 97, "{touching} of {apart}");
    assert_eq!(red(-0.05, "0,0,4"), 0);
}

#[test]
fn guides_are_drawn_over_lines_and_points() {
    for topology in [Topology::Lines, Topology::Points] {
        let mut scene = Scene::default();
        let (geometry, material) = (scene.add_geometry(square_of(topology)), scene.add_material(Material::default()));
        scene.place(geometry, material, Transform::at(Vec3::ZERO));
        let settings = &plain_settings(48, 48);
        let mut it = drawn(&scene, settings);
        let (camera, before) = (it.stage.camera(settings).unwrap(), it.target.read_picture(&GPU).unwrap());
        let guides = Guides { grid: true, wireframe: true, outlined: vec![0], line_width: 1.0 };
        guides.draw(&GPU, &it.stage, View { camera, settings, target: &mut it.target }).unwrap();
        GPU.wait_until_idle().unwrap();
        assert!(it.target.read_picture(&GPU).unwrap() != before, "{topology:?}");
    }
}
