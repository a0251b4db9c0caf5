//! How far one opening trusts its files, and how another thread follows it.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use anyhow::{Result, ensure};

use crate::scene::texture::{Image, Texels};

type ImageSink = Box<dyn Fn(&Image) -> Result<Texels> + Send + Sync>;

/// By default, URIs stay below their file's folder, and any fault is an error. Clones follow the same opening.
#[derive(Clone, Default)]
pub struct Access {
    /// Another folder below which URIs may lead.
    pub(super) root: Option<PathBuf>,
    /// Someone is watching, so the rules are those of [`Access::attended`].
    pub(super) is_attended: bool,
    /// In place of what the scene file now holds.
    pub(super) text: Option<Arc<str>>,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Progress {
    /// Each file that has been named so far.
    files: Mutex<Vec<PathBuf>>,
    /// Steps, each an image or a mesh to decode. It grows as models are read.
    expected: AtomicUsize,
    done: AtomicUsize,
    is_cancelled: AtomicBool,
    /// Set by [`Access::hand_images_to`].
    image_sink: OnceLock<ImageSink>,
}

impl Access {
    pub fn below(root: Option<PathBuf>) -> Self {
        Self { root, ..Self::default() }
    }

    /// URIs may climb out with `../`, and a texture that cannot be read becomes a placeholder.
    pub fn attended() -> Self {
        Self { is_attended: true, ..Self::default() }
    }

    /// A scene file is taken to hold this text.
    pub fn with_text(self, text: Option<&str>) -> Self {
        Self { text: text.map(Arc::from), ..self }
    }

    /// Each image that is decoded from now on gets its texels replaced by `take`, so that they never pile up in memory.
    pub fn hand_images_to(&self, take: impl Fn(&Image) -> Result<Texels> + Send + Sync + 'static) {
        _ = self.progress.image_sink.set(Box::new(take));
    }

    pub(super) fn hand_over(&self, image: Image) -> Result<Image> {
        let Some(take) = self.progress.image_sink.get() else { return Ok(image) };
        Ok(Image { texels: take(&image)?, ..image })
    }

    /// Each file that was named, even if the opening has failed.
    pub fn files(&self) -> Vec<PathBuf> {
        self.progress.files.lock().expect("no panic under the lock").clone()
    }

    /// The images and meshes that are decoded, and those that are known of.
    pub fn progress(&self) -> (usize, usize) {
        (self.progress.done.load(Relaxed), self.progress.expected.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }

    /// Fails if the opening has been cancelled.
    pub fn ensure_wanted(&self) -> Result<()> {
        ensure!(!self.progress.is_cancelled.load(Relaxed), "cancelled");
        Ok(())
    }

    /// Adds the path to [`Access::files`], and gives it back.
    pub(super) fn note(&self, path: PathBuf) -> PathBuf {
        self.progress.files.lock().expect("no panic under the lock").push(path.clone());
        path
    }

    pub(super) fn expect_steps(&self, steps: usize) {
        self.progress.expected.fetch_add(steps, Relaxed);
    }

    /// Does one of the expected steps, unless the opening has been cancelled.
    pub(super) fn step<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.ensure_wanted()?;
        let output = work()?;
        self.progress.done.fetch_add(1, Relaxed);
        Ok(output)
    }
}
