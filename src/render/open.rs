//! Opening a stage. Its exposure and its probes come from drawing it, so this is above the frame.

use anyhow::Result;

use super::{
    capture::capture_faces,
    exposure,
    stage::{
        Moment, Stage,
        environment::EnvironmentMaps,
        probes::{PROBE_SIDE, Probes},
    },
};
use crate::{
    error::Error,
    gpu::Gpu,
    scene::{Scene, settings::Settings},
};

impl Stage {
    /// Uploads the scene, poses it at the settings' time, and chooses the automatic exposure.
    pub fn open(gpu: &Gpu, scene: Scene, settings: &Settings) -> Result<Self, Error> {
        Ok(Self::open_under(gpu, scene, settings, EnvironmentMaps::load(gpu, &settings.environment)?)?)
    }

    /// With the settings' environment already loaded, as for each of many scenes.
    pub(crate) fn open_under(
        gpu: &Gpu,
        scene: Scene,
        settings: &Settings,
        environment: EnvironmentMaps,
    ) -> Result<Self> {
        let mut stage = Self::upload(gpu, scene, environment)?;
        stage.frame_times(settings, settings.time.as_slice())?;
        if let Some(known) = settings.auto_exposure {
            stage.metered_exposure = known;
        } else if settings.exposure.is_none() {
            // Unlit colours do not follow the automatic exposure. This makes them black while it is metered.
            stage.metered_exposure = f32::INFINITY;
            stage.metered_exposure = exposure::meter(gpu, &mut stage, settings)?;
        }
        stage.update(gpu, settings, Moment::at(settings.time))?;
        stage.refresh_probes(gpu, settings)?;
        Ok(stage)
    }

    /// Captures the scene as it stands, without the probes' own light.
    #[doc(hidden)]
    pub fn refresh_probes(&mut self, gpu: &Gpu, settings: &Settings) -> Result<()> {
        self.lights.probes = None;
        if !self.scene.probes.is_empty() {
            let capture = |position| capture_faces(gpu, self, position, PROBE_SIDE, settings);
            self.lights.probes = Some(Probes::new(gpu, &self.scene.probes, &self.lights.environment, capture)?);
            self.versions.revision += 1;
        }
        Ok(())
    }
}
