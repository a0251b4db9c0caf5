//! Which lights get shadows, and which maps at what size.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::map::{Map, cube_faces};
use crate::{
    render::{surroundings::Detail, view::Frame},
    scene::{
        bounds::Bounds,
        color::luminance,
        light::{Light, LightKind, PlacedLight},
        node::{facing, orientation},
        settings::RenderPath,
    },
};

/// The directions of the sky in each frame of a still view.
const SKY_SAMPLES: u32 = 14;
/// A light whose maps are drawn in every frame takes this much of the budget.
const MOVING_COST: u32 = 16;
/// A light this much more visible than the first one left out has its whole shadow.
const CLEAR_LEAD: f32 = 1.25;
/// A wider spot light gets the faces of a cube.
const WIDEST_SPOT: f32 = 0.9;
pub const SMALLEST_SIDE: u32 = 32;

/// Of the lights in view that cast shadows.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub struct Census {
    pub shadowed: u32,
    /// Past the budget.
    pub left_out: u32,
}

/// A light, or for the sky none, and which of its maps.
pub type MapKey = (Option<u32>, u32);

#[derive(Default)]
pub struct Plan {
    pub details: Vec<Detail>,
    /// Lights, and their places among the details.
    pub lights: Vec<(u32, u32)>,
    /// `None` for a face of a cube that nothing in view needs.
    pub maps: Vec<Option<(MapKey, Map)>>,
    pub census: Census,
    /// For each map, the side that it would like.
    ideal_sides: Vec<f32>,
}

impl Plan {
    pub fn new(frame: &Frame) -> Self {
        let (stage, mut plan) = (frame.stage, Self { details: vec![Detail::plain()], ..Self::default() });
        if frame.samples_sky() {
            plan.add_sky(frame);
        }
        let own = (0..).map_while(|light| Some((light, &stage.pose.values.lights[stage.own_light(light)?])));
        let detail = |(light, own): (u32, &Light)| {
            Some((light, stage.cookies.detail(own, || orientation(&stage.pose.world_from_node(own.node)))?))
        };
        let mut details: BTreeMap<_, _> =
            own.filter(|_| frame.settings.path != RenderPath::VertexLit).filter_map(detail).collect();

        let (shadowed, census) = choose_lights(frame);
        for (rank, (light, shadow)) in shadowed.into_iter().enumerate() {
            let placed = stage.light(light);
            let aim = if placed.emitter.kind == LightKind::Point { Quat::IDENTITY } else { facing(placed.direction) };
            let detail = details.entry(light).or_insert(Detail { light_from_world: aim.inverse(), ..Detail::plain() });
            let is_masked = frame.settings.shadow_mask && rank == 0 && placed.emitter.kind == LightKind::Directional;
            (detail.shadow, detail.first_map, detail.is_masked) = (shadow, plan.maps.len() as u32, is_masked.into());
            plan.add_light(frame, light, placed, detail);
        }
        plan.lights = details.keys().copied().zip(plan.details.len() as u32..).collect();
        plan.details.extend(details.into_values());
        plan.census = census;
        plan.fit_sides(frame);
        plan
    }

    fn add(&mut self, key: MapKey, map: Option<Map>, ideal_side: f32) {
        self.maps.push(map.map(|map| (key, map)));
        self.ideal_sides.push(ideal_side);
    }

    fn add_sky(&mut self, frame: &Frame) {
        let (settings, scene) = (&frame.settings, frame.cascades.scene);
        let turn = Quat::from_rotation_y(settings.environment_rotation.to_radians());
        for index in 0..SKY_SAMPLES {
            // Each frame's are spread over the whole sky, and so are all the frames' together.
            let offset = (frame.sample as f32 + index as f32 * 0.618 * settings.samples as f32).floor()
                % settings.samples as f32;
            let (direction, weight) = frame
                .stage
                .environment
                .sky
                .sample((index as f32 + (offset + 0.5) / settings.samples as f32) / SKY_SAMPLES as f32);
            let light_from_world = facing(turn * -direction).inverse();
            let color = weight * settings.environment_intensity / SKY_SAMPLES as f32;
            self.details.push(Detail { light_from_world, color, first_map: index, ..Detail::plain() });
            let mut map = Map::orthographic(light_from_world, (scene.0, scene.1 * 0.95), scene);
            map.is_two_sided = true;
            self.add((None, index), Some(map), (frame.target.size().min_element() as f32 * 1.5).min(1024.0));
        }
    }

    fn add_light(&mut self, frame: &Frame, light: u32, placed: &PlacedLight, detail: &mut Detail) {
        let (projection, turn, reach) = (&frame.uncropped, detail.light_from_world, reach(frame, placed));
        let pixels = frame.target.size().max_element() as f32;
        let side = (2.0 * pixels * screen_share(frame, placed)).min(1024.0);
        match placed.emitter.kind {
            LightKind::Directional => {
                for (index, &sphere) in (0..).zip(&frame.cascades.spheres) {
                    self.add(
                        (Some(light), index),
                        Some(Map::orthographic(turn, sphere, frame.cascades.scene)),
                        (pixels * 3.0).min(2048.0),
                    );
                }
            }
            LightKind::Spot { outer, .. } if outer < WIDEST_SPOT => {
                self.add(
                    (Some(light), 0),
                    Some(Map::perspective(turn, placed.position, outer.tan().max(1e-3), reach)),
                    side,
                );
            }
            kind => {
                detail.is_cube = 1;
                for (index, face) in (0..).zip(cube_faces()) {
                    let map = Map::perspective(face * turn, placed.position, 1.0, reach);
                    let is_lit = index != 1 || kind == LightKind::Point;
                    self.add(
                        (Some(light), index),
                        Some(map).filter(|map| is_lit && map.bounds().is_some_and(|it| projection.sees(&it))),
                        side,
                    );
                }
            }
        }
    }

    /// Shrinks all the maps alike until they fit the atlas.
    fn fit_sides(&mut self, frame: &Frame) {
        let room = u64::from(largest_atlas(frame)).pow(2);
        for step in 0..64 {
            let maps = self
                .maps
                .iter_mut()
                .zip(&self.ideal_sides)
                .filter_map(|(map, side)| Some((&mut map.as_mut()?.1, side)));
            let texels = maps.map(|(map, ideal)| {
                map.side = (1 << ((ideal * (-0.25 * step as f32).exp2()) as u32).max(SMALLEST_SIDE).ilog2())
                    .min(largest_atlas(frame));
                u64::from(map.side).pow(2)
            });
            if texels.sum::<u64>() <= room {
                return;
            }
        }
        self.maps.fill(None);
    }
}

pub fn largest_atlas(frame: &Frame) -> u32 {
    let wanted = if frame.target.size().max_element() > 1600 { 8192 } else { 4096 };
    wanted.min(1 << frame.gpu.device.limits().max_texture_dimension_2d.ilog2())
}

/// How far a local light's maps must see.
fn reach(frame: &Frame, light: &PlacedLight) -> f32 {
    let (centre, radius) = frame.cascades.scene;
    light.emitter.range.unwrap_or(f32::MAX).min(super::cascades::rounded_up(centre.distance(light.position) + radius))
}

/// Roughly, the share of the picture's width that a local light reaches. Turning the camera does not change it.
fn screen_share(frame: &Frame, light: &PlacedLight) -> f32 {
    let distance = if frame.uncropped.orthographic { 1.0 } else { light.position.distance(frame.uncropped.eye) };
    (reach(frame, light) / (distance * frame.uncropped.half_extent.max_element())).min(1.5)
}

/// The lights that get shadows, the main one first, and how much of its shadow each gets.
fn choose_lights(frame: &Frame) -> (Vec<(u32, f32)>, Census) {
    let stage = frame.stage;
    let candidate = |(light, moves): (u32, bool)| {
        let placed = stage.light(light);
        let (brightness, is_sun) = (luminance(placed.emitter.intensity), placed.emitter.kind == LightKind::Directional);
        let local = || {
            let reach = reach(frame, placed);
            frame
                .uncropped
                .sees(&Bounds::around(placed.position, Vec3::splat(reach)))
                .then(|| brightness * (screen_share(frame, placed) / reach).powi(2))
        };
        let visibility = if is_sun { Some(brightness) } else { local() }.filter(|&it| it > 0.0)?;
        Some((is_sun, visibility, light, if moves || is_sun { MOVING_COST } else { 1 }))
    };
    let is_wanted = frame.settings.shadows && !frame.cascades.spheres.is_empty();
    let mut candidates: Vec<_> =
        is_wanted.then(|| stage.casting_lights()).into_iter().flatten().filter_map(candidate).collect();
    candidates.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));

    // The main light is outside the budget.
    let costs = candidates.iter().enumerate().map(|(rank, it)| if rank == 0 && it.0 { 0 } else { it.3 });
    let admitted = costs
        .scan(0, |spent, cost| Some(std::mem::replace(spent, *spent + cost) + cost))
        .take_while(|&spent| spent <= frame.settings.shadow_budget)
        .count();
    let rival = candidates.get(admitted);
    // A sun's rank does not change with the view, so its shadow needs no fading.
    let strength = |it: &(bool, f32, u32, u32)| {
        rival.filter(|_| !it.0).map_or(1.0, |rival| ((it.1 / rival.1 - 1.0) / (CLEAR_LEAD - 1.0)).min(1.0))
    };
    let shadowed: Vec<_> =
        candidates[..admitted].iter().map(|it| (it.2, strength(it))).filter(|it| it.1 > 0.0).collect();
    let census = Census { shadowed: shadowed.len() as u32, left_out: (candidates.len() - shadowed.len()) as u32 };
    (shadowed, census)
}
