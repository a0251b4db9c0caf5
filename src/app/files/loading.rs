//! A scene on its way from the disk to the GPU, on another thread.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use anyhow::Result;

use super::library::Adjust;
use crate::{
    app::{job::Job, world::World},
    gpu::Gpu,
    import::{self, Access, is_built_in, is_scene_file},
    render::{Stage, image_uploader},
    scene::{Scene, edits::Edit, settings::Settings},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Everything starts over.
    Another,
    /// A file that the scene names has changed. The camera and the edits stay.
    Again,
    /// The scene file itself has changed. The camera stays, and perhaps the edits that it lacks.
    Rewritten { keeps_edits: bool },
}

pub struct Loading {
    pub path: PathBuf,
    pub purpose: Purpose,
    /// Shared with the thread: it tells the progress and the files that were read, and cancels the load.
    pub access: Access,
    /// A file that is saved after this may have been read too early.
    pub began: SystemTime,
    /// The edits that the user has agreed to lose. Any that are made meanwhile are asked about again.
    pub edits_to_discard: Vec<Edit>,
    pub job: Job<(Stage, Settings)>,
}

impl Loading {
    pub fn start(gpu: Arc<Gpu>, path: PathBuf, purpose: Purpose, access: Access, adjust: Adjust) -> Self {
        let file = path.clone();
        let own_access = access.clone();
        let began = SystemTime::now();
        access.hand_images_to(image_uploader(&gpu));
        let job = Job::start(move || {
            let (scene, settings) = import::open_with(&file, &own_access, &*adjust)?;
            own_access.ensure_wanted()?;
            stage(&gpu, scene, settings)
        });
        Self { path, purpose, access, began, edits_to_discard: Vec::new(), job }
    }

    /// From 0 to 1. The last part stands for the meshes' upload.
    pub fn progress(&self) -> f32 {
        let (done, expected) = self.access.progress();
        0.85 * done as f32 / expected.max(1) as f32
    }
}

/// The settings that belong to one scene, by its names or its scale.
const OF_ONE_SCENE: [&str; 14] = [
    "size",
    "camera",
    "eye",
    "target",
    "fov",
    "scene",
    "variant",
    "animation",
    "time",
    "exposure",
    "auto-exposure",
    "light-range",
    "fog",
    "fog-height",
];

/// The flags, and then what the scene at `path` takes from the one that is open.
pub fn carrying_over(world: &World, flags: Adjust, path: &Path, purpose: Purpose) -> Adjust {
    match purpose {
        Purpose::Another if !is_scene_file(path) && !is_built_in(path) => {
            // What the user has changed in the window goes on to the next model.
            let mut changes = world.settings.changes_from(&flags(world.stage.scene.origins.settings.clone()));
            changes.retain(|(key, _)| !OF_ONE_SCENE.contains(&key.as_str()));
            Arc::new(move |own| {
                let mut settings = flags(own);
                for (key, value) in &changes {
                    _ = settings.set(key, &value.typed());
                }
                settings
            })
        }
        Purpose::Again => {
            let Settings { scene, variant, environment, .. } = world.settings.clone();
            // Edited lights were set to suit the exposure.
            let metered = (!world.editor.edits().is_empty()).then(|| world.stage.metered_exposure());
            Arc::new(move |own| {
                let own = flags(own);
                Settings {
                    scene: scene.clone(),
                    variant: variant.clone(),
                    environment: environment.clone(),
                    auto_exposure: own.auto_exposure.or(metered),
                    ..own
                }
            })
        }
        // A model that has been saved in a scene file has taken these flags there.
        Purpose::Rewritten { .. } if is_scene_file(path) => {
            Arc::new(move |own| Settings { scene: None, variant: None, animation: None, ..flags(own) })
        }
        _ => flags,
    }
}

fn stage(gpu: &Gpu, scene: Scene, settings: Settings) -> Result<(Stage, Settings)> {
    let stage = Stage::open(gpu, scene, &settings)?;
    // A camera that does not exist fails the load, and not the first frame.
    stage.camera(&settings)?;
    gpu.check()?;
    Ok((stage, settings))
}
