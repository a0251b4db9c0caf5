//! What the commands that draw with no display share.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;

use super::{adapters::AdapterFlags, flags::SettingFlags, output::Inputs, terminal::tell};
use crate::{
    gpu::Gpu,
    import::{self, Access},
    render::{Stage, image_uploader, step_down},
    scene::{Scene, settings::Settings},
};

/// For the commands that run with nobody watching.
#[derive(clap::Args)]
pub struct RootFlag {
    /// A folder below which a scene may name files, beside its own. It confines a scene file too
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl RootFlag {
    pub fn access(&self) -> Access {
        Access::below(self.root.clone())
    }
}

#[derive(clap::Args)]
pub struct Drawing {
    #[command(flatten)]
    pub root: RootFlag,
    #[command(flatten)]
    adapter: AdapterFlags,
    #[command(flatten)]
    pub flags: SettingFlags,
}

impl Drawing {
    pub fn gpu(&self) -> Result<Arc<Gpu>> {
        Gpu::chosen(&self.adapter.choice()).map(Arc::new)
    }

    /// A device that uploads each image as `opening` decodes it. That opening may already be under way.
    pub fn gpu_for(&self, opening: &Access) -> Result<Arc<Gpu>> {
        let gpu = self.gpu()?;
        opening.hand_images_to(image_uploader(&gpu));
        Ok(gpu)
    }

    /// Lays the flags over the scene's own settings.
    pub fn open(&self, path: &Path, access: &Access) -> Result<(Scene, Settings)> {
        import::open_with(path, access, &|own| self.flags.over(own))
    }

    /// Fails unless a command that draws this scene may write all of these files.
    pub fn allow_writing(&self, scene: &Path, outputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        Inputs::of([scene], &self.flags).allow_writing(outputs)
    }

    /// Opens a scene while the adapter is being found, and uploads it.
    pub fn stage(&self, path: &Path, default_time: Option<f32>) -> Result<(Arc<Gpu>, Stage, Settings)> {
        let access = self.root.access();
        let (opened, gpu) = rayon::join(|| self.open(path, &access), || self.gpu_for(&access));
        let (scene, settings) = opened?;
        let gpu = gpu?;
        let settings = Settings { time: settings.time.or(default_time), ..settings };
        let stage = Stage::open(&gpu, scene, &settings)?;
        warn(path, &stage.scene);
        Ok((gpu, stage, settings))
    }
}

pub fn warn(path: &Path, scene: &Scene) {
    for warning in &scene.warnings {
        tell(&format!("{}: {warning}", path.display()));
    }
}

/// The settings as the adapter can run them. Says so if they differ.
pub fn runnable(gpu: &Gpu, wanted: &Settings) -> Settings {
    let (settings, notice) = step_down(gpu, wanted);
    if let Some(notice) = notice {
        tell(&notice);
    }
    settings
}
