//! Which scene is open: opening, reloading and saving, none of which may lose an edit unasked.

mod dialog;
mod document;
mod library;
mod loading;
mod question;
mod reload;
mod watcher;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use super::{job::Job, notices::Notices, world::World};
use crate::{
    export::unused_path,
    gpu::Gpu,
    import::{PANORAMA_EXTENSIONS, has_extension},
    render::EnvironmentMaps,
    scene::settings::{Environment, Settings},
};
use dialog::Dialog;
pub use document::Document;
pub use library::Library;
use loading::{Loading, Purpose};
pub use question::{Answer, Intent};
use watcher::Watcher;

pub struct Open {
    pub world: World,
    pub document: Document,
    /// The settings that it was read with, of which the scene and the variant choose what is read.
    read_with: Settings,
}

pub struct Files {
    gpu: Arc<Gpu>,
    pub library: Library,
    pub open: Option<Open>,
    pub notices: Notices,
    /// What waits for the user's word on the unsaved edits.
    pub question: Option<Intent>,
    pub has_quit: bool,
    /// The open scene is on a device that is gone.
    is_on_lost_device: bool,
    loading: Option<Loading>,
    /// Cancelled, but perhaps still using the device.
    abandoned: Vec<Loading>,
    /// An environment that is being read.
    panorama: Option<Job<EnvironmentMaps>>,
    dialog: Option<Dialog>,
    /// Becomes the watcher in [`Self::update`], which has the context that a watcher wakes.
    to_watch: Option<WatchRequest>,
    watcher: Option<Watcher>,
}

struct WatchRequest {
    files: Vec<PathBuf>,
    /// A file that was saved after this already counts as changed.
    since: SystemTime,
}

/// What has taken the place of the scene that was open.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Another,
    TheSame,
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Files {
    pub fn new(gpu: Arc<Gpu>, library: Library) -> Self {
        Self {
            gpu,
            library,
            open: None,
            notices: Notices::default(),
            question: None,
            has_quit: false,
            is_on_lost_device: false,
            loading: None,
            abandoned: Vec::new(),
            panorama: None,
            dialog: None,
            to_watch: None,
            watcher: None,
        }
    }

    /// What was dropped or chosen. A picture becomes the environment, and the rest become the library.
    pub fn take(&mut self, paths: Vec<PathBuf>) {
        let (panoramas, scenes): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| has_extension(path, PANORAMA_EXTENSIONS));
        if let Some(file) = panoramas.into_iter().next() {
            let gpu = self.gpu.clone();
            self.panorama = Some(Job::start(move || EnvironmentMaps::load(&gpu, &Environment::File(file))));
        }
        if !scenes.is_empty() {
            let first = self.library.give(scenes);
            if let Some(first) = self.notices.ok_or_report(first) {
                self.ask(Intent::Open(first));
            }
        }
    }

    pub fn open_first(&mut self) {
        self.ask(Intent::Open(self.library.place.clone()));
    }

    pub fn step(&mut self, step: isize) {
        match self.library.neighbour(step) {
            Some(scene) => self.ask(Intent::Open(scene)),
            None => self.notices.tell("The folder has no other model.".to_owned()),
        }
    }

    pub fn choose_file(&mut self) {
        if self.dialog.is_none() {
            self.dialog = Some(Dialog::open(&self.library.place));
        }
    }

    pub fn choose_destination(&mut self) {
        if self.dialog.is_none()
            && let Some(open) = &self.open
        {
            self.dialog = Some(Dialog::save(&open.document.destination()));
        }
    }

    /// With no destination, where the document belongs. Returns whether it worked.
    pub fn save(&mut self, destination: Option<PathBuf>) -> bool {
        let Some(Open { world, document, .. }) = &mut self.open else { return false };
        let saved = document.save(world, destination.unwrap_or_else(|| document.destination()));
        if self.notices.ok_or_report(saved).is_none() {
            return false;
        }
        self.notices.tell(format!("Saved {}", document.path().display()));
        self.watch(Vec::new(), SystemTime::now());
        true
    }

    /// For when the window cannot go on. Returns the new file that holds the unsaved edits.
    pub fn rescue_edits(&mut self) -> Option<PathBuf> {
        let Open { world, document, .. } = self.open.as_ref()?;
        if !world.editor.has_unsaved() {
            return None;
        }
        let stem = format!("{}-rescued", document.stem());
        let usual_file = document.destination();
        // The scene's own folder may be read-only.
        for folder in [usual_file.parent()?.to_owned(), std::env::temp_dir()] {
            let file = unused_path(&folder, &stem, "toml");
            if self.save(Some(file.clone())) {
                return Some(file);
            }
        }
        None
    }

    /// Stops what is loading or, if nothing is, clears the messages.
    pub fn dismiss(&mut self) {
        if self.progress().is_some() && !self.is_on_lost_device {
            self.cancel();
        } else {
            self.notices.problem = None;
            self.notices.fault = None;
        }
    }

    /// What is being read, and how much of it is done, if that is known.
    pub fn progress(&self) -> Option<(String, Option<f32>)> {
        if let Some(loading) = &self.loading {
            return Some((name_of(&loading.path), Some(loading.progress())));
        }
        self.panorama.is_some().then(|| ("the environment".to_owned(), None))
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.panorama.is_some() || self.dialog.is_some() || !self.abandoned.is_empty()
    }

    /// Takes up whatever has finished or changed since the last frame.
    pub fn update(&mut self, context: &egui::Context) -> Option<Arrival> {
        self.abandoned.retain(|loading| !loading.job.is_finished());
        if let Some(dialog) = self.dialog.take_if(|dialog| dialog.chosen.is_finished()) {
            let chosen = dialog.chosen.outcome().unwrap_or_default();
            if dialog.is_for_saving {
                for file in chosen {
                    self.save(Some(as_scene_file(file)));
                }
            } else {
                self.take(chosen);
            }
        }
        // A panorama that was dropped with a model waits for that model.
        if self.loading.is_none()
            && let Some(Open { world, .. }) = &mut self.open
            && let Some(job) = self.panorama.take_if(|job| job.is_finished())
            && let Some(maps) = self.notices.ok_or_report(job.outcome())
        {
            world.settings.environment = maps.source.clone();
            world.stage.set_environment(maps);
        }
        if self.loading.is_none() && self.question.is_none() {
            self.reload_if_stale();
        }
        let arrival = self.take_loaded();
        if let Some(WatchRequest { files, since }) = self.to_watch.take() {
            self.watcher = Some(Watcher::new(files, since, context.clone()));
        }
        arrival
    }
}

/// A name that was typed with no ending gets one, and then must not take another file's place unasked.
fn as_scene_file(file: PathBuf) -> PathBuf {
    if has_extension(&file, &["toml"]) {
        file
    } else {
        unused_path(file.parent().unwrap_or(&file), &name_of(&file), "toml")
    }
}
