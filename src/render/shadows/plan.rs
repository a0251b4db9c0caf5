//! Which maps a frame has, and at what size.

use std::collections::BTreeMap;

use glam::Quat;

use super::{
    atlas::SMALLEST_SIDE,
    budget::{ShadowCounts, ShadowedLight, choose_lights},
    cascades::Sphere,
    map::{Map, cube_faces},
    receivers::Receivers,
};
use crate::{
    render::{lighting_inputs::FeatureList, stage::light_features::LightFeatures, view::Frame},
    scene::{
        light::LightKind,
        node::{facing, orientation},
    },
};

/// The directions of the sky in each frame of a still view.
const SKY_SAMPLES: u32 = 14;
/// The golden ratio's fraction, whose multiples spread most evenly.
const STAGGER: f32 = 0.618;
/// In radians: a wider spot light gets the faces of a cube.
const WIDEST_SPOT: f32 = 0.9;
/// A map this small costs little, and a coarser one lets light round the corners of a room.
const LEAST_SUN_SIDE: f32 = 1024.0;
const LARGEST_CASCADE_SIDE: f32 = 2048.0;
/// Of any other map.
const LARGEST_SIDE: f32 = 1024.0;

/// Names a map from one frame to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MapKey {
    /// `None` for the sky.
    light: Option<u32>,
    /// Its cascade, face or direction.
    index: u32,
}

#[derive(Clone, Copy)]
pub struct PlannedMap {
    pub key: MapKey,
    pub map: Map,
    /// In texels, if the atlas has room.
    ideal_side: f32,
}

pub struct Plan {
    pub features: FeatureList,
    /// `None` for a face of a cube that nothing in view needs.
    pub maps: Vec<Option<PlannedMap>>,
    pub counts: ShadowCounts,
    /// In texels.
    pub largest_atlas: u32,
}

impl Plan {
    pub fn new(receivers: &Receivers) -> Self {
        let frame = receivers.frame;
        let (shadowed, counts) = choose_lights(receivers);
        let features = FeatureList { records: vec![LightFeatures::none()], lights: Vec::new() };
        let mut plan = Self { features, maps: Vec::new(), counts, largest_atlas: largest_atlas(frame) };
        if frame.samples_sky() {
            plan.add_sky(receivers);
        }

        let mut by_light = features_without_shadows(frame);
        for (rank, ShadowedLight { light, strength }) in shadowed.into_iter().enumerate() {
            let placed = frame.stage.light(light);
            let aim = if placed.emitter.kind == LightKind::Point { Quat::IDENTITY } else { facing(placed.direction) };
            let features = by_light
                .entry(light)
                .or_insert(LightFeatures { light_from_world: aim.inverse(), ..LightFeatures::none() });
            let is_main_light = rank == 0 && placed.emitter.kind == LightKind::Directional;
            features.shadow_strength = strength;
            features.uses_shadow_mask = (frame.settings.shadow_mask && is_main_light).into();
            features.first_map = plan.maps.len() as u32;
            plan.add_light(receivers, light, features.light_from_world);
            features.map_count = plan.maps.len() as u32 - features.first_map;
        }
        for (light, features) in by_light {
            plan.features.lights.push(light);
            plan.features.records.push(features);
        }
        plan.fit_sides();
        plan
    }

    fn add_sky(&mut self, receivers: &Receivers) {
        let (frame, scene) = (receivers.frame, receivers.cascades.scene);
        let frames = frame.settings.samples as f32;
        let turn = Quat::from_rotation_y(frame.settings.environment_rotation.to_radians());
        let ideal_side = (frame.picture_size.min_element() as f32 * 1.5).min(LARGEST_SIDE);
        for index in 0..SKY_SAMPLES {
            // Each sample has a stratum of the sky, which the frames step through. The strata's steps are staggered.
            let offset = (frame.sample as f32 + index as f32 * STAGGER * frames).floor() % frames;
            let sample = frame
                .stage
                .lights
                .environment
                .sky
                .sample((index as f32 + (offset + 0.5) / frames) / SKY_SAMPLES as f32);
            let light_from_world = facing(turn * -sample.direction).inverse();
            let sky_weight = sample.weight * frame.settings.environment_intensity / SKY_SAMPLES as f32;
            self.features.records.push(LightFeatures {
                light_from_world,
                sky_weight,
                first_map: index,
                ..LightFeatures::none()
            });
            let mut map = Map::orthographic(light_from_world, Sphere { radius: scene.radius * 0.95, ..scene }, scene);
            map.is_sky = true;
            self.maps.push(Some(PlannedMap { key: MapKey { light: None, index }, map, ideal_side }));
        }
    }

    fn add_light(&mut self, receivers: &Receivers, light: u32, light_from_world: Quat) {
        let first = self.maps.len();
        let mut add = |map: Option<Map>, ideal_side: f32| {
            let key = MapKey { light: Some(light), index: (self.maps.len() - first) as u32 };
            self.maps.push(map.map(|map| PlannedMap { key, map, ideal_side }));
        };
        let placed = receivers.frame.stage.light(light);
        let pixels = receivers.frame.picture_size.max_element() as f32;
        let local_map =
            |turn: Quat, spread: f32| Map::perspective(turn, placed.position, spread, receivers.reach(placed));
        let local_side = (2.0 * pixels * receivers.screen_share(placed)).min(LARGEST_SIDE);
        match placed.emitter.kind {
            LightKind::Directional => {
                let map_around = |sphere| Some(Map::orthographic(light_from_world, sphere, receivers.cascades.scene));
                for &sphere in &receivers.cascades.spheres {
                    add(map_around(sphere), (pixels * 3.0).clamp(LEAST_SUN_SIDE, LARGEST_CASCADE_SIDE));
                }
                for sphere in receivers.spheres_for_sub_views() {
                    add(map_around(sphere), LARGEST_SIDE);
                }
            }
            LightKind::Spot { outer, .. } if outer < WIDEST_SPOT => {
                add(Some(local_map(light_from_world, outer.tan().max(1e-3))), local_side);
            }
            kind => {
                for (index, face) in cube_faces().into_iter().enumerate() {
                    let map = local_map(face * light_from_world, 1.0);
                    // Face 1 looks backwards, where only a point light shines.
                    let is_lit = index != 1 || kind == LightKind::Point;
                    let is_needed = is_lit && map.bounds().is_some_and(|bounds| receivers.sees(&bounds));
                    add(is_needed.then_some(map), local_side);
                }
            }
        }
    }

    /// Shrinks all the maps alike, by quarters of an octave, until their sides in powers of two fit the atlas.
    fn fit_sides(&mut self) {
        for step in 0..64 {
            let scale = (-0.25 * step as f32).exp2();
            let mut texels = 0;
            for PlannedMap { map, ideal_side, .. } in self.maps.iter_mut().flatten() {
                let side = ((*ideal_side * scale) as u32).max(SMALLEST_SIDE);
                map.side = (1 << side.ilog2()).min(self.largest_atlas);
                texels += u64::from(map.side).pow(2);
            }
            if texels <= u64::from(self.largest_atlas).pow(2) {
                return;
            }
        }
        self.maps.fill(None);
    }
}

/// Of the scene's own lights that have any.
fn features_without_shadows(frame: &Frame) -> BTreeMap<u32, LightFeatures> {
    let stage = frame.stage;
    let mut by_light = BTreeMap::new();
    if frame.path().is_per_pixel() {
        for (light, own) in (0..stage.lights.own_count()).zip(&stage.pose.values.lights) {
            if let Some(features) =
                stage.lights.cookies.features(own, || orientation(&stage.pose.world_from_node(own.node)))
            {
                by_light.insert(light, features);
            }
        }
    }
    by_light
}

fn largest_atlas(frame: &Frame) -> u32 {
    let wanted = if frame.picture_size.max_element() > 1600 { 8192 } else { 4096 };
    wanted.min(1 << frame.gpu.device.limits().max_texture_dimension_2d.ilog2())
}
