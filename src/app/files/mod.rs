//! Which scene is open: opening, reloading and saving, none of which may lose an edit unasked.

mod dialog;
mod document;
mod library;
mod loading;
mod question;
mod watcher;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use super::{job::Job, notices::Notices, world::World};
use crate::{
    analysis::figures::counted,
    export::unused_path,
    gpu::Gpu,
    import::{Access, PANORAMA_EXTENSIONS, has_extension},
    render::{EnvironmentMaps, Stage},
    scene::settings::{Environment, Settings},
};
use dialog::Dialog;
pub use document::Document;
pub use library::Library;
use loading::{Loading, Purpose, carrying_over};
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
    loading: Option<Loading>,
    /// Cancelled, but perhaps still using the device.
    abandoned: Vec<Loading>,
    panorama: Option<Job<EnvironmentMaps>>,
    dialog: Option<Dialog>,
    /// What to start watching, and from when.
    to_watch: Option<(Vec<PathBuf>, SystemTime)>,
    watcher: Option<Watcher>,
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
        let (open, notices, question, has_quit, loading, abandoned) = Default::default();
        let (panorama, dialog, to_watch, watcher) = Default::default();
        Self {
            gpu,
            library,
            open,
            notices,
            question,
            has_quit,
            loading,
            abandoned,
            panorama,
            dialog,
            to_watch,
            watcher,
        }
    }

    /// What was dropped or chosen. A picture becomes the environment, and the rest become the library.
    pub fn take(&mut self, paths: Vec<PathBuf>) {
        let (panoramas, scenes): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|it| has_extension(it, PANORAMA_EXTENSIONS));
        if let Some((file, gpu)) = panoramas.into_iter().next().zip(Some(self.gpu.clone())) {
            self.panorama = Some(Job::start(move || EnvironmentMaps::load(&gpu, &Environment::File(file))));
        }
        if !scenes.is_empty() {
            let first = self.library.give(scenes);
            self.notices.or_complain(first).into_iter().for_each(|first| self.ask(Intent::Open(first)));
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
        self.dialog.get_or_insert_with(|| Dialog::open(&self.library.place));
    }

    pub fn choose_destination(&mut self) {
        if let Some(open) = &self.open {
            self.dialog.get_or_insert_with(|| Dialog::save(&open.document.destination()));
        }
    }

    /// With no destination, where the document belongs. Returns whether it worked.
    pub fn save(&mut self, destination: Option<PathBuf>) -> bool {
        let Some(Open { world, document, .. }) = &mut self.open else { return false };
        let saved = document.save(world, destination.unwrap_or_else(|| document.destination()));
        if self.notices.or_complain(saved).is_none() {
            return false;
        }
        self.notices.tell(format!("Saved {}", document.path().display()));
        self.watch(Vec::new(), SystemTime::now());
        true
    }

    /// For when the window cannot go on. Returns the new file that holds the unsaved edits.
    pub fn rescue_edits(&mut self) -> Option<PathBuf> {
        let document = &self.open.as_ref().filter(|open| open.world.editor.has_unsaved())?.document;
        let (stem, beside) = (format!("{}-rescued", document.stem()), document.destination());
        let files = [beside.parent()?, &std::env::temp_dir()].map(|folder| unused_path(folder, &stem, "toml"));
        files.into_iter().find(|file| self.save(Some(file.clone())))
    }

    /// Reads the open scene again, with its edits, onto this device.
    pub fn move_to(&mut self, gpu: Arc<Gpu>, reloads: bool) {
        self.cancel();
        self.gpu = gpu;
        if reloads && self.open.is_some() {
            self.load_again();
        }
    }

    fn load(&mut self, path: PathBuf, purpose: Purpose) {
        self.cancel_scene();
        let (flags, world) = (self.library.adjust.clone(), self.open.as_ref().map(|open| &open.world));
        let adjust = world.map_or(flags.clone(), |world| carrying_over(world, flags, &path, purpose));
        let kept = world.filter(|_| purpose == Purpose::Again);
        let access = Access::attended().with_text(kept.and_then(|world| world.stage.scene.origins.text.as_deref()));
        let forfeit = world.map_or(Vec::new(), |world| world.editor.edits().to_vec());
        self.loading = Some(Loading { forfeit, ..Loading::start(self.gpu.clone(), path, purpose, access, adjust) });
        self.watcher = None;
    }

    fn load_again(&mut self) {
        match &self.open {
            Some(open) => self.load(open.document.source.clone(), Purpose::Again),
            None => self.open_first(),
        }
    }

    fn cancel_scene(&mut self) {
        self.abandoned.extend(self.loading.take().inspect(|loading| loading.access.cancel()));
    }

    pub fn cancel(&mut self) {
        self.cancel_scene();
        self.panorama = None;
        self.forget_choices();
        self.watch(Vec::new(), SystemTime::now());
    }

    /// Stops what is loading or, if nothing is, clears the messages.
    pub fn dismiss(&mut self) {
        if self.progress().is_some() {
            self.cancel();
        } else {
            (self.notices.problem, self.notices.fault) = (None, None);
        }
    }

    /// A scene or a variant that has not been read is not the one on show.
    fn forget_choices(&mut self) {
        if let Some(Open { world, read_with, .. }) = &mut self.open {
            (world.settings.scene, world.settings.variant) = (read_with.scene.clone(), read_with.variant.clone());
        }
    }

    fn watch(&mut self, mut more: Vec<PathBuf>, since: SystemTime) {
        if let Some(Open { document, .. }) = &self.open {
            more.extend(document.files.iter().cloned().chain([document.path().to_owned()]));
        }
        (self.watcher, self.to_watch) = (None, Some((more, since)));
    }

    /// What is being read, and how much of it is done, if that is known.
    pub fn progress(&self) -> Option<(String, Option<f32>)> {
        let scene = self.loading.as_ref().map(|it| (name_of(&it.path), Some(it.progress())));
        scene.or(self.panorama.as_ref().map(|_| ("the environment".to_owned(), None)))
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.panorama.is_some() || self.dialog.is_some() || !self.abandoned.is_empty()
    }

    /// Takes up whatever has finished or changed since the last frame.
    pub fn update(&mut self, context: &egui::Context) -> Option<Arrival> {
        self.abandoned.retain(|loading| !loading.job.is_finished());
        if let Some(Dialog { is_for_saving, chosen }) = self.dialog.take_if(|it| it.chosen.is_finished()) {
            match chosen.outcome().unwrap_or_default() {
                chosen if is_for_saving => chosen.into_iter().for_each(|file| _ = self.save(Some(as_scene_file(file)))),
                chosen => self.take(chosen),
            }
        }
        if let Some(Open { world, .. }) = self.open.as_mut().filter(|_| self.loading.is_none())
            && let Some(job) = self.panorama.take_if(|job| job.is_finished())
            && let Some(maps) = self.notices.or_complain(job.outcome())
        {
            world.settings.environment = maps.source.clone();
            world.stage.set_environment(maps);
        }
        if self.loading.is_none() && self.question.is_none() {
            self.reload_if_stale();
        }
        let arrival = self.take_loaded();
        if let Some((files, since)) = self.to_watch.take() {
            self.watcher = Some(Watcher::new(files, since, context.clone()));
        }
        arrival
    }

    fn reload_if_stale(&mut self) {
        let choices = |it: &Settings| (it.scene.clone(), it.variant.clone());
        let has_new_choice = self.open.as_ref().is_some_and(|it| choices(&it.world.settings) != choices(&it.read_with));
        let was_saved = self.watcher.take_if(|watcher| watcher.has_changed()).is_some();
        if was_saved && self.open.as_ref().is_some_and(|open| open.document.was_rewritten()) {
            self.ask(Intent::TakeRewritten);
        } else if was_saved || has_new_choice {
            self.load_again();
        }
    }

    fn take_loaded(&mut self) -> Option<Arrival> {
        let loading = self.loading.as_ref().filter(|it| it.job.is_finished() && self.question.is_none())?;
        let loses_edits = matches!(loading.purpose, Purpose::Another | Purpose::Rewritten { keeps_edits: false });
        let editor = self.open.as_ref().map(|open| &open.world.editor);
        if loses_edits && editor.is_some_and(|it| it.has_unsaved() && it.edits() != loading.forfeit) {
            self.question = Some(Intent::FinishLoading);
            return None;
        }
        let Loading { path, purpose, access, began, job, .. } = self.loading.take()?;
        let outcome = job.outcome();
        let arrival = self
            .notices
            .or_complain(outcome)
            .map(|(stage, own)| self.install(path, purpose, access.files(), stage, own));
        self.forget_choices();
        self.watch(access.files(), began);
        arrival
    }

    /// Shows a scene that is already on the GPU.
    pub fn adopt(&mut self, path: PathBuf, stage: Stage, settings: Settings) {
        self.install(path, Purpose::Another, Vec::new(), stage, settings);
    }

    fn install(
        &mut self,
        path: PathBuf,
        purpose: Purpose,
        files: Vec<PathBuf>,
        stage: Stage,
        own: Settings,
    ) -> Arrival {
        self.notices.problem = None;
        let fresh = Document::new(path, &stage.scene.origins, files);
        let Some(Open { world, document, read_with }) = self.open.as_mut().filter(|_| purpose != Purpose::Another)
        else {
            self.open = Some(Open { read_with: own.clone(), world: World::new(stage, own), document: fresh });
            return Arrival::Another;
        };
        if let Purpose::Rewritten { keeps_edits } = purpose {
            (world.editor, *document) =
                (if keeps_edits { world.editor.only_unsaved() } else { Default::default() }, fresh);
        } else {
            document.files = fresh.files;
        }
        let is_other_scene = std::mem::replace(read_with, own.clone()).scene != own.scene;
        world.renew(stage, own);
        world.free_camera.take_if(|_| is_other_scene);
        let misfits = world.editor.edits().len() - world.editor.fitting(&world.stage.scene).len();
        if misfits > 0 {
            let edits = counted(misfits as u64, "edit");
            self.notices.problem =
                Some(format!("The scene no longer has what {edits} changed; saving leaves that out."));
        }
        Arrival::TheSame
    }
}

/// A driver may crash if the process ends while a thread is in it.
impl Drop for Files {
    fn drop(&mut self) {
        self.cancel_scene();
        self.abandoned.drain(..).for_each(|loading| _ = loading.job.outcome());
        self.panorama.take().map(Job::outcome);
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
