//! One model placed many times in a scene file.

use glam::vec3;
use latelight::scene::{
    Scene,
    edits::{Edit, Patcher},
    property::{Property, Thing},
    value::Value,
};

use crate::support::{
    drawn,
    gltf::File,
    plain_settings,
    samples::{open_scene_file, rigged, skinned},
    with_flags,
};

fn placed(model: File, text: &str) -> Scene {
    open_scene_file(text, &[("a.glb", &model.binary())]).unwrap()
}

#[test]
fn placements_share_their_data_and_keep_their_own_overrides_and_numbers() {
    let text = "materials.own = {}
        [[models]]
        file = 'a.glb'
        materials.'material 1'.roughness = 0.25
        [[models]]
        file = './a.glb'
        materials.'material 2'.roughness = 0.75
        lights.'light 1'.intensity = 3
        objects.'node 4'.receives-shadows = false
        nodes.'node 1'.visible = false";
    let scene = placed(rigged(), text);
    let objects = scene.objects.iter().map(|it| (scene.materials[it.material].roughness, it.receives_shadows));
    assert_eq!(objects.collect::<Vec<_>>(), [(0.25, true), (0.75, false)]);
    let lights = scene.lights.iter().map(|it| (it.emitter.intensity.x, scene.nodes[it.node].visible));
    assert_eq!(lights.collect::<Vec<_>>(), [(8.0, true), (3.0, false)]);
    assert_eq!((scene.geometries.len(), scene.images.len(), scene.animations[0].channels.len()), (1, 1, 1));
}

#[test]
fn copies_are_instanced_animated_and_overridden_alike() {
    let text = "models = [{ file = 'a.glb', copies = 3, step = [5, 0, 0], lights.'light 0'.intensity = 2 }]";
    let scene = placed(rigged(), text);
    assert_eq!((scene.geometries.len(), scene.materials.len(), scene.cameras.len()), (1, 1, 1));
    assert!(scene.lights.iter().map(|it| it.emitter.intensity.x).eq([2.0; 3]));
    let settings = with_flags(plain_settings(16, 16), "time=1");
    let mut it = drawn(&scene, &settings);
    assert!(it.stage.pose.object_bounds().iter().map(|it| it.centre()).eq([0.0, 5.0, 10.0].map(|x| vec3(x, 2.0, 0.0))));
    assert_eq!(it.draw(&settings).unwrap().record.pass("gbuffer").map(|it| (it.draws, it.triangles)), Some((1, 6)));

    let walkers = placed(skinned(), "models = [{ file = 'a.glb', animation = 'Walk', copies = 2, step = [0, 9, 0] }]");
    let stage = drawn(&walkers, &with_flags(settings, "time=0.01")).stage;
    let [first, second] = [0, 1].map(|object| stage.pose.object_bounds()[object].centre());
    assert!(first.x > 0.5 && second.abs_diff_eq(first + vec3(0.0, 9.0, 0.0), 1e-4), "{first}, {second}");
}

#[test]
fn an_edit_to_one_copy_is_made_to_all_as_saving_it_would() {
    let mut scene = placed(rigged(), "models = [{ file = 'a.glb', copies = 3 }, { file = 'a.glb' }]");
    let address = scene.address_of(Thing::Light(2)).unwrap();
    Patcher::default().apply(&mut scene, &[Edit { address, property: Property::Shadows, value: Value::Flag(false) }]);
    assert!(scene.lights.iter().map(|it| it.casts_shadows).eq([false, false, false, true]));
}
