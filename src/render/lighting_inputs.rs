//! What the passes that light read, besides the surface and the lights' own records: group 3, of
//! lib/lighting_inputs.wgsl.

use anyhow::Result;
use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Vec3;
use wgpu::BufferUsages;

use super::{
    paths::Path,
    shaders::{shader, shared::MOST_PROBES, switches::LightingSwitches},
    stage::{light_features::LightFeatures, probes::ProbeRecord},
    view::Frame,
};
use crate::gpu::{BindGroup, Buffer, Recorder, Shader, Texture, Uniform};

pub const LIGHTING_INPUTS: Shader = shader("lib/lighting_inputs");

/// All that a pass needs to light a surface.
#[derive(Clone)]
pub struct Lighting {
    /// Group 2: where it finds its lights.
    pub lights: BindGroup,
    pub inputs: LightingInputs,
}

/// The shadow pass makes it, and later passes hand on a copy with what they add.
#[derive(Clone)]
pub struct LightingInputs {
    pub switches: LightingSwitches,
    /// The record of the light whose shadow is in the mask, or 0.
    pub shadow_mask_record: u32,
    features_of_light: Buffer,
    feature_table: Texture,
    constants: Uniform,
    atlas: Option<Texture>,
    screen_terms: Option<Texture>,
    backdrop: Option<Texture>,
    lists: Option<FragmentLists>,
}

/// A frame's records of its lights' features.
pub struct FeatureList {
    /// One that changes nothing, then the sky's samples, and then those of the lights.
    pub records: Vec<LightFeatures>,
    /// The number of the light that each of the last records is for.
    pub lights: Vec<u32>,
}

/// See lib/fragment_lists.wgsl.
#[derive(Clone)]
pub struct FragmentLists {
    pub layout: Uniform,
    pub lists: Buffer,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LightingConstants {
    probes: [ProbeRecord; MOST_PROBES as usize],
    cascade_ends: Vec3,
    probe_count: u32,
}

impl LightingInputs {
    /// A record's `first_map` counts in `shadow_maps`.
    pub fn new<MapRecord: Pod>(
        recorder: &mut Recorder,
        frame: &Frame,
        features: &FeatureList,
        shadow_maps: &[MapRecord],
        atlas: Option<Texture>,
        cascade_ends: Vec3,
    ) -> Result<Self> {
        let stage = frame.stage;
        let FeatureList { records, lights } = features;
        let first_of_a_light = records.len() - lights.len();
        let mut of_place = Vec::new();
        if !lights.is_empty() {
            let mut of_light = vec![0; stage.light_count() as usize];
            for (record, &light) in (first_of_a_light as u32..).zip(lights) {
                of_light[light as usize] = record;
            }
            of_place.extend(stage.lights.table.tree.order().iter().map(|&light| of_light[light as usize]));
        }

        // The maps follow the records in one table.
        let maps_before = (size_of_val(&records[..]) / size_of::<MapRecord>()) as u32;
        let placed: Vec<_> = records
            .iter()
            .map(|record| LightFeatures { first_map: record.first_map + maps_before, ..*record })
            .collect();

        let probes = stage.lights.probes.as_ref().map_or(&[][..], |probes| &probes.records);
        let mut constants = LightingConstants { cascade_ends, probe_count: probes.len() as u32, ..Zeroable::zeroed() };
        constants.probes[..probes.len()].copy_from_slice(probes);

        Ok(Self {
            switches: LightingSwitches {
                has_environment: stage.has_ambient_light(),
                probes: !stage.scene.probes.is_empty(),
                sky_samples: first_of_a_light as u32 - 1,
                light_features: !lights.is_empty(),
                shadows: records.iter().any(|record| record.shadow_strength > 0.0),
                cookies: records.iter().any(|record| record.cookie >= 0 || record.falloff >= 0),
                area_lights: records.iter().any(|record| record.half_size.x > 0.0),
                ..Default::default()
            },
            shadow_mask_record: records.iter().position(|record| record.uses_shadow_mask != 0).unwrap_or(0) as u32,
            features_of_light: recorder.upload("the lights' features", BufferUsages::STORAGE, &of_place)?,
            feature_table: recorder.upload_table("the shadow maps", &[cast_slice(&placed), cast_slice(shadow_maps)])?,
            constants: recorder.uniform(&constants),
            atlas,
            screen_terms: None,
            backdrop: None,
            lists: None,
        })
    }

    /// For a mirror's or a monitor's view, which reads the shadow maps of the view that it is in.
    pub fn for_sub_view(&self, path: &Path) -> Self {
        let LightingSwitches { has_environment, probes, .. } = self.switches;
        let switches = if path.is_per_pixel() {
            LightingSwitches { sub_view: self.atlas.is_some(), ..self.switches }
        } else {
            LightingSwitches { has_environment, probes, ..Default::default() }
        };
        Self { switches, shadow_mask_record: 0, ..self.clone() }
    }

    /// With the ambient occlusion and the shadow mask of the surfaces in the depth buffer.
    pub fn with_screen_terms(&self, screen_terms: Texture) -> Self {
        let switches = LightingSwitches {
            reads_screen_terms: true,
            reads_shadow_mask: self.shadow_mask_record > 0,
            ..self.switches
        };
        Self { switches, screen_terms: Some(screen_terms), ..self.clone() }
    }

    /// For surfaces that are not in the depth buffer. The opaque frame's `distances` take the screen terms' binding.
    pub fn for_transparent(&self, backdrop: Option<Texture>, distances: Option<Texture>) -> Self {
        let switches = LightingSwitches { reads_screen_terms: false, reads_shadow_mask: false, ..self.switches };
        Self { switches, screen_terms: distances, backdrop, ..self.clone() }
    }

    pub fn with_lists(&self, lists: FragmentLists) -> Self {
        Self { lists: Some(lists), ..self.clone() }
    }

    pub fn screen_terms(&self) -> Option<&Texture> {
        self.screen_terms.as_ref()
    }

    pub fn backdrop(&self) -> Option<&Texture> {
        self.backdrop.as_ref()
    }

    pub fn bind(&self, frame: &Frame) -> BindGroup {
        let (gpu, lights, none) = (frame.gpu, &frame.stage.lights, &frame.stage.resident.placeholders);
        gpu.bind(
            LIGHTING_INPUTS,
            &[
                ("features_of_light", &self.features_of_light),
                ("feature_table", &self.feature_table),
                ("shadow_atlas", self.atlas.as_ref().unwrap_or(&none.depth)),
                ("shadow_sampler", &gpu.comparing_sampler),
                ("cookies", lights.cookies.layers.as_ref().unwrap_or(&none.layers)),
                ("screen_terms", self.screen_terms.as_ref().unwrap_or(&none.flat)),
                ("backdrop", self.backdrop.as_ref().unwrap_or(&none.flat)),
                ("constants", &self.constants),
                ("probe_maps", lights.probes.as_ref().map_or(&none.cubes, |probes| &probes.maps)),
                ("lighting_sampler", &gpu.sampler),
                // With no lists nothing reads it, so any uniform will do.
                ("list_layout", self.lists.as_ref().map_or(&self.constants, |lists| &lists.layout)),
                ("fragment_lists", self.lists.as_ref().map_or(&none.storage, |lists| &lists.lists)),
            ],
        )
    }
}

#[test]
fn the_constants_match_the_shader() {
    crate::gpu::assert_layout!(
        LIGHTING_INPUTS,
        "LightingConstants",
        LightingConstants { probes, cascade_ends, probe_count }
    );
}
