//! Starting a load, and putting what it brings in the place of the scene that is open.

use std::{path::PathBuf, sync::Arc, time::SystemTime};

use super::{
    Arrival, Document, Files, Intent, Open, WatchRequest,
    loading::{Loading, Purpose, carrying_over},
};
use crate::{
    analysis::figures::counted,
    app::{editor::Editor, world::World},
    gpu::Gpu,
    import::Access,
    render::Stage,
    scene::settings::Settings,
};

impl Files {
    /// Reads the open scene again, with its edits, onto this device. With none, it reads the one that was to come.
    pub fn move_to(&mut self, gpu: Arc<Gpu>, reloads: bool) {
        self.cancel();
        self.gpu = gpu;
        self.is_on_lost_device = self.open.is_some();
        if reloads {
            self.load_again();
        }
    }

    pub(super) fn load(&mut self, path: PathBuf, purpose: Purpose) {
        self.cancel_scene();
        let mut adjust = self.library.adjust.clone();
        let mut text = None;
        let mut edits_to_discard = Vec::new();
        if let Some(Open { world, .. }) = &self.open {
            adjust = carrying_over(world, adjust, &path, purpose);
            edits_to_discard = world.editor.edits().to_vec();
            // The edits apply to the scene file as it was opened, not as it has been saved since.
            if purpose == Purpose::Again {
                text = world.stage.scene.origins.text.as_deref();
            }
        }
        let access = Access::attended().with_text(text);
        self.loading =
            Some(Loading { edits_to_discard, ..Loading::start(self.gpu.clone(), path, purpose, access, adjust) });
        self.watcher = None;
    }

    pub(super) fn load_again(&mut self) {
        match &self.open {
            Some(open) => self.load(open.document.source.clone(), Purpose::Again),
            None => self.open_first(),
        }
    }

    fn cancel_scene(&mut self) {
        if let Some(loading) = self.loading.take() {
            loading.access.cancel();
            self.abandoned.push(loading);
        }
    }

    pub fn cancel(&mut self) {
        self.cancel_scene();
        self.panorama = None;
        self.forget_choices();
        self.watch(Vec::new(), SystemTime::now());
    }

    /// A scene or a variant that has not been read is not the one on show.
    fn forget_choices(&mut self) {
        if let Some(Open { world, read_with, .. }) = &mut self.open {
            world.settings.scene = read_with.scene.clone();
            world.settings.variant = read_with.variant.clone();
        }
    }

    /// Watches these files, and those of the open scene.
    pub(super) fn watch(&mut self, mut files: Vec<PathBuf>, since: SystemTime) {
        if let Some(Open { document, .. }) = &self.open {
            files.extend_from_slice(&document.files);
            files.push(document.path().to_owned());
        }
        self.watcher = None;
        self.to_watch = Some(WatchRequest { files, since });
    }

    pub(super) fn reload_if_stale(&mut self) {
        let has_new_choice = self.open.as_ref().is_some_and(|Open { world, read_with, .. }| {
            world.settings.scene != read_with.scene || world.settings.variant != read_with.variant
        });
        let was_saved = self.watcher.take_if(|watcher| watcher.has_changed()).is_some();
        if was_saved && self.open.as_ref().is_some_and(|open| open.document.was_rewritten()) {
            self.ask(Intent::TakeRewritten);
        } else if was_saved || has_new_choice {
            self.load_again();
        }
    }

    pub(super) fn take_loaded(&mut self) -> Option<Arrival> {
        let loading = self.loading.as_ref()?;
        if !loading.job.is_finished() || self.question.is_some() {
            return None;
        }
        let loses_edits = matches!(loading.purpose, Purpose::Another | Purpose::Rewritten { keeps_edits: false });
        let editor = self.open.as_ref().map(|open| &open.world.editor);
        if loses_edits
            && editor.is_some_and(|editor| editor.has_unsaved() && editor.edits() != loading.edits_to_discard)
        {
            self.question = Some(Intent::FinishLoading);
            return None;
        }
        let Loading { path, purpose, access, began, job, .. } = self.loading.take()?;
        let mut arrival = None;
        if let Some((stage, own)) = self.notices.ok_or_report(job.outcome()) {
            arrival = Some(self.install(path, purpose, access.files(), stage, own));
        }
        self.forget_choices();
        self.watch(access.files(), began);
        arrival
    }

    /// Shows a scene that is already on the GPU.
    #[cfg(feature = "internals")]
    pub fn adopt(&mut self, path: PathBuf, stage: Stage, settings: Settings) {
        self.install(path, Purpose::Another, Vec::new(), stage, settings);
    }

    /// Puts a scene that has been read in the place of the open one. `own` are the settings that it was read with.
    fn install(
        &mut self,
        path: PathBuf,
        purpose: Purpose,
        files: Vec<PathBuf>,
        stage: Stage,
        own: Settings,
    ) -> Arrival {
        self.notices.problem = None;
        self.is_on_lost_device = false;
        let fresh = Document::new(path, &stage.scene.origins, files);
        let Open { world, document, read_with } = match &mut self.open {
            Some(open) if purpose != Purpose::Another => open,
            _ => {
                self.open = Some(Open { read_with: own.clone(), world: World::new(stage, own), document: fresh });
                return Arrival::Another;
            }
        };
        if let Purpose::Rewritten { keeps_edits } = purpose {
            world.editor = if keeps_edits { document.unsaved_edits_for(world, &fresh) } else { Editor::default() };
            *document = fresh;
        } else {
            document.files = fresh.files;
        }
        let is_other_scene = read_with.scene != own.scene;
        *read_with = own.clone();
        world.renew(stage, own);
        if is_other_scene {
            world.free_camera = None;
        }
        let orphan_count = world.editor.orphan_count();
        if orphan_count > 0 {
            let edits = counted(orphan_count as u64, "edit");
            self.notices.problem = Some(format!("The scene no longer has what {edits} changed."));
        }
        Arrival::TheSame
    }
}

/// A driver may crash if the process ends while a thread is in it.
impl Drop for Files {
    fn drop(&mut self) {
        self.cancel_scene();
        for loading in self.abandoned.drain(..) {
            _ = loading.job.outcome();
        }
        if let Some(job) = self.panorama.take() {
            _ = job.outcome();
        }
    }
}
