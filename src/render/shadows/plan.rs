//! Which lights get shadows, and which maps at what size.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::map::{Map, cube_faces};
use crate::{
    render::{screens::SubView, surroundings::Detail, view::Frame},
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
/// A map this small costs little, and a coarser one lets light round the corners of a room.
const LEAST_SUN_SIDE: f32 = 1024.0;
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
    pub fn new(frame: &Frame, sub_views: &[SubView]) -> Self {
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

        let (shadowed, census) = choose_lights(frame, sub_views);
        for (rank, (light, shadow)) in shadowed.into_iter().enumerate() {
            let placed = stage.light(light);
            let aim = if placed.emitter.kind == LightKind::Point { Quat::IDENTITY } else { facing(placed.direction) };
            let detail = details.entry(light).or_insert(Detail { light_from_world: aim.inverse(), ..Detail::plain() });
            let is_masked = frame.settings.shadow_mask && rank == 0 && placed.emitter.kind == LightKind::Directional;
            (detail.shadow, detail.first_map, detail.is_masked) = (shadow, plan.maps.len() as u32, is_masked.into());
            plan.add_light(frame, sub_views, light, placed, detail.light_from_world);
            detail.map_count = plan.maps.len() as u32 - detail.first_map;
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
            map.is_sky = true;
            self.add((None, index), Some(map), (frame.target.size().min_element() as f32 * 1.5).min(1024.0));
        }
    }

    fn add_light(&mut self, frame: &Frame, sub_views: &[SubView], light: u32, placed: &PlacedLight, turn: Quat) {
        let reach = reach(frame, placed);
        let pixels = frame.target.size().max_element() as f32;
        let side = (2.0 * pixels * screen_share(frame, placed)).min(1024.0);
        match placed.emitter.kind {
            LightKind::Directional => {
                let (cascades, side) = (&frame.cascades.spheres, (pixels * 3.0).clamp(LEAST_SUN_SIDE, 2048.0));
                let beyond =
                    spheres_for_sub_views(frame, sub_views).into_iter().map(|sphere| (sphere, side.min(1024.0)));
                for (index, (sphere, side)) in (0..).zip(cascades.iter().map(|&sphere| (sphere, side)).chain(beyond)) {
                    self.add((Some(light), index), Some(Map::orthographic(turn, sphere, frame.cascades.scene)), side);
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
                for (index, face) in (0..).zip(cube_faces()) {
                    let map = Map::perspective(face * turn, placed.position, 1.0, reach);
                    let is_lit = index != 1 || kind == LightKind::Point;
                    self.add(
                        (Some(light), index),
                        Some(map).filter(|map| is_lit && map.bounds().is_some_and(|it| is_seen(frame, sub_views, &it))),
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

fn is_seen(frame: &Frame, sub_views: &[SubView], bounds: &Bounds) -> bool {
    frame.uncropped.sees(bounds) || sub_views.iter().any(|view| view.projection.sees(bounds))
}

/// Mirrors and monitors show what no cascade holds. These follow the cascades, up to the whole scene.
fn spheres_for_sub_views(frame: &Frame, sub_views: &[SubView]) -> Vec<(Vec3, f32)> {
    /// Of the scene's radius. In a level, what is behind the camera needs finer maps than one over all of it.
    const SHARES: [f32; 2] = [1.0 / 64.0, 1.0 / 8.0];
    let scene = frame.cascades.scene;
    let finest_cascade = frame.cascades.spheres.first().map_or(0.0, |sphere| sphere.1);
    let around_eye = SHARES.map(|share| (frame.uncropped.eye, share * scene.1));
    let spheres = around_eye.into_iter().filter(|sphere| sphere.1 > finest_cascade).chain([scene]);
    spheres.filter(|_| !sub_views.is_empty()).collect()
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

struct Candidate {
    light: u32,
    is_sun: bool,
    /// Roughly, how much of the picture's light is its own.
    visibility: f32,
    cost: u32,
}

/// The lights that get shadows, the main one first, and how much of its shadow each gets.
fn choose_lights(frame: &Frame, sub_views: &[SubView]) -> (Vec<(u32, f32)>, Census) {
    let is_wanted = frame.settings.shadows && !frame.cascades.spheres.is_empty();
    let mut candidates = Vec::new();
    for (light, moves) in is_wanted.then(|| frame.stage.casting_lights()).into_iter().flatten() {
        let placed = frame.stage.light(light);
        let (mut visibility, is_sun) =
            (luminance(placed.emitter.intensity), placed.emitter.kind == LightKind::Directional);
        if !is_sun {
            let reach = reach(frame, placed);
            let reaches_view = is_seen(frame, sub_views, &Bounds::around(placed.position, Vec3::splat(reach)));
            visibility *= if reaches_view { (screen_share(frame, placed) / reach).powi(2) } else { 0.0 };
        }
        if visibility > 0.0 {
            candidates.push(Candidate {
                light,
                is_sun,
                visibility,
                cost: if moves || is_sun { MOVING_COST } else { 1 },
            });
        }
    }
    candidates.sort_by(|a, b| b.is_sun.cmp(&a.is_sun).then(b.visibility.total_cmp(&a.visibility)));
    // The main light is outside the budget.
    if let Some(main) = candidates.first_mut().filter(|first| first.is_sun) {
        main.cost = 0;
    }

    let (mut admitted, mut spent) = (0, 0);
    while let Some(next) = candidates.get(admitted).filter(|next| spent + next.cost <= frame.settings.shadow_budget) {
        (admitted, spent) = (admitted + 1, spent + next.cost);
    }
    let mut shadowed = Vec::new();
    for candidate in &candidates[..admitted] {
        // A sun's rank does not change with the view, so its shadow needs no fading.
        let rival = candidates.get(admitted).filter(|_| !candidate.is_sun);
        let strength =
            rival.map_or(1.0, |it| ((candidate.visibility / it.visibility - 1.0) / (CLEAR_LEAD - 1.0)).min(1.0));
        if strength > 0.0 {
            shadowed.push((candidate.light, strength));
        }
    }
    let census = Census { shadowed: shadowed.len() as u32, left_out: (candidates.len() - shadowed.len()) as u32 };
    (shadowed, census)
}
