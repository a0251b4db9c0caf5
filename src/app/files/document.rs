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
    /// The model or scene file that was opened. Each save is its text with all the edits, so saving leaves the scene
    /// and its history as they are.
    pub(super) source: PathBuf,
    /// All the files that the source names.
    pub(super) files: Vec<PathBuf>,
    /// `None` for a model or an example that has not been saved.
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
        let text = if is_built_in(&source) { None } else { origins.text.clone() };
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
        match &self.scene_file {
            Some(file) => file.path.clone(),
            None => unused_path(self.source.parent().unwrap_or(Path::new("")), &self.stem(), "toml"),
        }
    }

    /// Whether something else has changed the scene file.
    pub fn was_rewritten(&self) -> bool {
        let Some(file) = &self.scene_file else { return false };
        let Ok(bytes) = std::fs::read(&file.path) else { return false };
        !scene_text(&bytes).is_ok_and(|text| text == file.text)
    }

    /// The editor for `later`, which is this document's scene file as something else has changed it.
    pub fn unsaved_edits_for(&self, world: &World, later: &Self) -> Editor {
        let [before, after] = [self, later].map(|document| document.scene_file.as_ref().map_or("", |file| &file.text));
        world.editor.only_unsaved(&world.stage.scene, addresses_after_change(before, after))
    }

    /// The folder that holds all of its files, if that is more than its models' own.
    pub fn root(&self) -> Option<PathBuf> {
        let files: Vec<_> = self.files.iter().filter_map(|file| file.canonicalize().ok()).collect();
        let models = files.iter().filter(|file| has_extension(file, MODEL_EXTENSIONS));
        let model_folders: Vec<_> = models.filter_map(|model| model.parent()).collect();
        let is_outside =
            |file: &PathBuf| !is_scene_file(file) && !model_folders.iter().all(|folder| file.starts_with(folder));
        if !files.iter().any(is_outside) {
            return None;
        }
        files[0].ancestors().find(|folder| files.iter().all(|file| file.starts_with(folder))).map(Path::to_owned)
    }

    /// The picture's settings, for use with [`Self::path`].
    pub fn settings_for_file(&self, world: &World) -> Settings {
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

        let scene = &world.stage.scene;
        let origins = &scene.origins;
        let edits = world.editor.to_save();
        let base = if origins.text.is_some() { origins.settings.clone() } else { Settings::default() };
        // The window's size, a debug view and a running clock are no part of the scene.
        let mut settings = Settings {
            size: base.size,
            view: base.view,
            ..with_camera_of_scene_file(world, world.settings_of_picture())
        };
        if world.playback.playing {
            settings.time = base.time;
        }
        let camera = settings.camera.as_ref().and_then(|name| find(scene, name).ok());
        let camera_path = match camera {
            Some(camera) if scene.cameras[camera].path.is_some() => Some((camera, settings.path)),
            _ => None,
        };
        let changes = settings.changes_from(&base);
        let saving = Saving {
            source: &self.source,
            text: origins.text.as_deref(),
            edits: &edits,
            settings: &changes,
            camera_path,
            destination: &destination,
        };
        let text = saving.text()?;
        write_whole(&destination, text.as_bytes())?;
        world.editor.note_saved();
        self.settings = Settings { scene: None, variant: None, animation: None, ..settings };
        self.scene_file = Some(SceneFile { path: destination, text: scene_text(text.as_bytes())? });
        Ok(())
    }
}

/// A scene file numbers a model's cameras in their order.
fn with_camera_of_scene_file(world: &World, mut settings: Settings) -> Settings {
    let scene = &world.stage.scene;
    let is_bare_model = scene.origins.text.is_none();
    if is_bare_model
        && let Some(name) = &settings.camera
        && name.parse::<usize>().is_ok()
        && let Ok(index) = find(scene, name)
    {
        settings.camera = Some(index.to_string());
    }
    settings
}
