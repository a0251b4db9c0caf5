//! Brings a glTF file into the world.

use std::{path::Path, thread::sleep, time::Duration};

use bevy::prelude::*;

use crate::{animation, camera, engine::Engine};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Returns the scene's camera.
pub fn open(engine: &mut Engine, file: &Path) -> Entity {
    let handle = load(engine, file);
    let gltf = engine.world().resource::<Assets<Gltf>>().get(&handle).expect("the file has loaded");
    let root = WorldAssetRoot(gltf.scenes[0].clone());
    let clip = gltf.animations.first().cloned();
    engine.world().spawn(root);

    // The scene's entities appear in some later update.
    let camera = loop {
        match camera::find(engine.world()) {
            Some(camera) => break camera,
            None => engine.update(),
        }
    };
    if let Some(clip) = clip {
        animation::attach(engine.world(), clip);
    }
    camera
}

fn load(engine: &mut Engine, file: &Path) -> Handle<Gltf> {
    let absolute = file.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let assets = engine.world().resource::<AssetServer>().clone();
    let handle: Handle<Gltf> = assets.load(absolute);
    while !assets.is_loaded_with_dependencies(&handle) {
        assert!(!assets.load_state(&handle).is_failed(), "{} did not load", file.display());
        engine.update();
        sleep(POLL_INTERVAL);
    }
    handle
}
