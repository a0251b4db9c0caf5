//! The open scene as files: what it was read from, and the scene file that it is saved in.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::{
    app::{editor::Editor, world::World},
    export::{unused_path, write_whole},
    import::{
        MODEL_EXTENSIONS, has_extension, is_built_in, is_scene_file, scene_text,
        write::{Saving, addresses_after_change},
    },
    scene::{camera::find, origins::Origins, settings::Settings},
};

pub struct Document {
    /// Each save is its text with all the edits, so saving leaves the scene and its history as they are.
    pub(super) source: PathBuf,
    /// All that it names.
    pub(super) files: Vec<PathBuf>,
    scene_file: Option<SceneFile>,
    /// Those of the file that [`Self::path`] names.
    settings: Settings,
}

struct SceneFile {
    path: PathBuf,
    /// As it was last read or written.
    text: String,
}

impl Document {
    pub fn new(source: PathBuf, origins: &Origins, files: Vec<PathBuf>) -> Self {
        let text = origins.text.clone().filter(|_| !is_built_in(&source));
        let scene_file = text.map(|text| SceneFile { path: source.clone(), text });
        Self { source, files, scene_file, settings: origins.settings.clone() }
    }

    /// What opens the scene as it was last saved.
    pub fn path(&self) -> &Path {
        self.scene_file.as_ref().map_or(&self.source, |file| &file.path)
    }

    pub fn settings_in_file(&self) -> &Settings {
        &self.settings
    }

    pub fn stem(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().replace(':', "-")
    }

    /// Where Save writes: the scene file, or else a new one beside the model.
    pub fn destination(&self) -> PathBuf {
        let new = || unused_path(self.source.parent().unwrap_or(Path::new("")), &self.stem(), "toml");
        self.scene_file.as_ref().map_or_else(new, |file| file.path.clone())
    }

    /// Whether something else has changed the scene file.
    pub fn was_rewritten(&self) -> bool {
        self.scene_file.as_ref().is_some_and(|file| {
            std::fs::read(&file.path).is_ok_and(|it| scene_text(&it).ok().as_ref() != Some(&file.text))
        })
    }

    /// The editor for `later`, which is this document's scene file as something else has changed it.
    pub fn unsaved_edits_for(&self, world: &World, later: &Self) -> Editor {
        let [before, after] = [self, later].map(|it| it.scene_file.as_ref().map_or("", |file| &file.text));
        world.editor.only_unsaved(&world.stage.scene, addresses_after_change(before, after))
    }

    /// The folder that holds all of its files, if that is more than its models' own.
    pub fn root(&self) -> Option<PathBuf> {
        let files: Vec<_> = self.files.iter().flat_map(|file| file.canonicalize()).collect();
        let folders: Vec<_> =
            files.iter().filter(|it| has_extension(it, MODEL_EXTENSIONS)).flat_map(|it| it.parent()).collect();
        let is_outside =
            |file: &&PathBuf| !is_scene_file(file) && !folders.iter().all(|folder| file.starts_with(folder));
        files.iter().find(is_outside)?;
        files[0].ancestors().find(|folder| files.iter().all(|file| file.starts_with(folder))).map(Path::to_owned)
    }

    /// The picture's settings, for use with [`Self::path`].
    pub fn as_its_file_counts(&self, world: &World) -> Settings {
        let settings = world.settings_of_picture();
        if self.scene_file.is_none() {
            return settings;
        }
        Settings { scene: None, variant: None, animation: None, ..with_camera_of_scene_file(world, settings) }
    }

    pub fn save(&mut self, world: &mut World, destination: PathBuf) -> Result<()> {
        let name = destination.display();
        ensure!(has_extension(&destination, &["toml"]), "cannot save {name}: a scene file's name ends in .toml");
        ensure!(destination != self.path() || !self.was_rewritten(), "{name} has been changed elsewhere; use Save as");

        let (origins, edits) = (&world.stage.scene.origins, world.editor.to_save());
        let base = if origins.text.is_some() { origins.settings.clone() } else { Settings::default() };
        let mut settings = Settings {
            size: base.size,
            view: base.view,
            ..with_camera_of_scene_file(world, world.settings_of_picture())
        };
        if world.playback.playing {
            settings.time = base.time;
        }
        let (scene, path) = (&world.stage.scene, settings.path);
        let camera = settings.camera.as_ref().and_then(|name| find(scene, name).ok());
        let camera_path = camera.filter(|&it| scene.cameras[it].path.is_some()).map(|camera| (camera, path));
        let (text, changes) = (origins.text.as_deref(), &settings.changes_from(&base));
        let text = Saving {
            source: &self.source,
            text,
            edits: &edits,
            settings: changes,
            camera_path,
            destination: &destination,
        }
        .text()?;
        write_whole(&destination, text.as_bytes())?;
        world.editor.note_saved();
        self.settings = Settings { scene: None, variant: None, animation: None, ..settings };
        self.scene_file = Some(SceneFile { path: destination, text: scene_text(text.as_bytes())? });
        Ok(())
    }
}

/// A scene file numbers a model's cameras in their order.
fn with_camera_of_scene_file(world: &World, settings: Settings) -> Settings {
    let scene = &world.stage.scene;
    let renumbered =
        settings.camera.as_ref().filter(|name| scene.origins.text.is_none() && name.parse::<usize>().is_ok());
    let camera = renumbered.and_then(|name| find(scene, name).ok()).map(|place| place.to_string());
    Settings { camera: camera.or(settings.camera), ..settings }
}
