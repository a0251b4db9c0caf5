//! Starting a load, and putting what it brings in the place of the scene that is open.

use std::{path::PathBuf, sync::Arc, time::SystemTime};

use super::{
    Arrival, Document, Files, Intent, Open,
    loading::{Loading, Purpose, carrying_over},
};
use crate::{
    analysis::figures::counted,
    app::{job::Job, world::World},
    gpu::Gpu,
    import::Access,
    render::Stage,
    scene::settings::Settings,
};

impl Files {
    /// Reads the open scene again, with its edits, onto this device. With none, it reads the one that was to come.
    pub fn move_to(&mut self, gpu: Arc<Gpu>, reloads: bool) {
        self.cancel();
        (self.gpu, self.is_stranded) = (gpu, self.open.is_some());
        if reloads {
            self.load_again();
        }
    }

    pub(super) fn load(&mut self, path: PathBuf, purpose: Purpose) {
        self.cancel_scene();
        let (flags, world) = (self.library.adjust.clone(), self.open.as_ref().map(|open| &open.world));
        let adjust = world.map_or(flags.clone(), |world| carrying_over(world, flags, &path, purpose));
        let kept = world.filter(|_| purpose == Purpose::Again);
        let access = Access::attended().with_text(kept.and_then(|world| world.stage.scene.origins.text.as_deref()));
        let forfeit = world.map_or(Vec::new(), |world| world.editor.edits().to_vec());
        self.loading = Some(Loading { forfeit, ..Loading::start(self.gpu.clone(), path, purpose, access, adjust) });
        self.watcher = None;
    }

    pub(super) fn load_again(&mut self) {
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

    /// A scene or a variant that has not been read is not the one on show.
    fn forget_choices(&mut self) {
        if let Some(Open { world, read_with, .. }) = &mut self.open {
            (world.settings.scene, world.settings.variant) = (read_with.scene.clone(), read_with.variant.clone());
        }
    }

    pub(super) fn watch(&mut self, mut more: Vec<PathBuf>, since: SystemTime) {
        if let Some(Open { document, .. }) = &self.open {
            more.extend(document.files.iter().cloned().chain([document.path().to_owned()]));
        }
        (self.watcher, self.to_watch) = (None, Some((more, since)));
    }

    pub(super) fn reload_if_stale(&mut self) {
        let choices = |it: &Settings| (it.scene.clone(), it.variant.clone());
        let has_new_choice = self.open.as_ref().is_some_and(|it| choices(&it.world.settings) != choices(&it.read_with));
        let was_saved = self.watcher.take_if(|watcher| watcher.has_changed()).is_some();
        if was_saved && self.open.as_ref().is_some_and(|open| open.document.was_rewritten()) {
            self.ask(Intent::TakeRewritten);
        } else if was_saved || has_new_choice {
            self.load_again();
        }
    }

    pub(super) fn take_loaded(&mut self) -> Option<Arrival> {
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
        (self.notices.problem, self.is_stranded) = (None, false);
        let fresh = Document::new(path, &stage.scene.origins, files);
        let Some(Open { world, document, read_with }) = self.open.as_mut().filter(|_| purpose != Purpose::Another)
        else {
            self.open = Some(Open { read_with: own.clone(), world: World::new(stage, own), document: fresh });
            return Arrival::Another;
        };
        if let Purpose::Rewritten { keeps_edits } = purpose {
            (world.editor, *document) =
                (if keeps_edits { document.unsaved_edits_for(world, &fresh) } else { Default::default() }, fresh);
        } else {
            document.files = fresh.files;
        }
        let is_other_scene = std::mem::replace(read_with, own.clone()).scene != own.scene;
        world.renew(stage, own);
        world.free_camera.take_if(|_| is_other_scene);
        let misfits = world.editor.misfits();
        if misfits > 0 {
            let edits = counted(misfits as u64, "edit");
            self.notices.problem = Some(format!("The scene no longer has what {edits} changed."));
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
