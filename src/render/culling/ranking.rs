//! Which lights an object gets per pixel, per vertex and as harmonics on the forward path.
//!
//! 1. The brightest directional light, and every important light, is per pixel.
//! 2. The strongest automatic lights fill what is left of the pixel light count.
//! 3. The four strongest of the others are per vertex, and the rest are harmonics.
//! 4. The last light of a group fades into the next group as its rival closes in, so that no swap shows.

use crate::{
    render::stage::{Stage, light_table::LightTable},
    scene::{
        bounds::Bounds,
        color::luminance,
        light::{Importance, LightKind, PlacedLight},
        settings::Settings,
    },
};

const VERTEX_LIGHTS: usize = 4;
/// A light this many times as strong as its rival has finished fading in.
const CLEAR_LEAD: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub struct RankedLight {
    /// Its number among the stage's lights.
    pub light: u32,
    /// Its place in the light tree.
    pub(super) place: u32,
    /// Roughly, the lux that it gives the object.
    estimated_lux: f32,
    /// Shares of its intensity. What they leave of 1 goes to the harmonics.
    pub pixel: f32,
    pub vertex: f32,
}

impl RankedLight {
    pub fn harmonics(&self) -> f32 {
        (1.0 - self.pixel - self.vertex).max(0.0)
    }
}

pub struct Ranking {
    /// The directional light that the base pass draws.
    pub main: Option<RankedLight>,
    /// Every other light that reaches the object: per pixel first, then per vertex.
    pub others: Vec<RankedLight>,
}

impl Ranking {
    pub fn of_object(stage: &Stage, object: usize, settings: &Settings) -> Self {
        Self::new(&stage.lights.table, &stage.pose.object_bounds()[object], settings.pixel_lights)
    }

    pub(super) fn new(lights: &LightTable, bounds: &Bounds, pixel_lights: Option<u32>) -> Self {
        let mut rest = lights_reaching(lights, bounds);
        let main = take_main_light(lights, &mut rest);
        let mut take = |importance| -> Vec<_> {
            rest.extract_if(.., |ranked| lights.get(ranked.light).importance == importance).collect()
        };
        let mut per_pixel = take(Importance::Important);
        let unimportant = take(Importance::NotImportant);
        for important in &mut per_pixel {
            important.pixel = 1.0;
        }

        let taken = per_pixel.len() + usize::from(main.is_some());
        let slots = pixel_lights.map_or(usize::MAX, |count| (count as usize).saturating_sub(taken));
        let winners = assign_slots(&mut rest, slots, |ranked| &mut ranked.pixel);
        per_pixel.extend(rest.drain(..winners));

        let rival = rest.first().map(|ranked| ranked.light);
        rest.extend(unimportant);
        assign_slots(&mut rest, VERTEX_LIGHTS, |ranked| &mut ranked.vertex);
        // What the fading light loses goes where its rival is, because they are about to change places.
        if let Some(fading) = per_pixel.last_mut()
            && let Some(rival) = rest.iter().find(|ranked| Some(ranked.light) == rival)
        {
            fading.vertex = (1.0 - fading.pixel) * rival.vertex;
        }
        per_pixel.extend(rest);
        Self { main, others: per_pixel }
    }
}

fn lights_reaching(lights: &LightTable, bounds: &Bounds) -> Vec<RankedLight> {
    let mut found = Vec::new();
    lights.tree.visit_touching(bounds, |place, sphere| {
        let light = lights.tree.order()[place as usize];
        // A light counts for less as the object nears the edge of its sphere, so that it leaves with no jump.
        let gap = bounds.distance_squared(sphere.truncate()) / (sphere.w * sphere.w);
        let estimated_lux = estimated_lux(lights.get(light), bounds) * (1.0 - gap).max(0.0);
        if estimated_lux > 0.0 {
            found.push(RankedLight { light, place, estimated_lux, pixel: 0.0, vertex: 0.0 });
        }
    });
    found
}

/// The brightest directional light that may be per pixel.
fn take_main_light(lights: &LightTable, found: &mut Vec<RankedLight>) -> Option<RankedLight> {
    let may_be_main = |&index: &usize| {
        let light = lights.get(found[index].light);
        light.emitter.kind == LightKind::Directional && light.importance != Importance::NotImportant
    };
    let main = (0..found.len()).filter(may_be_main).min_by_key(|&index| order(&found[index]))?;
    Some(RankedLight { pixel: 1.0, ..found.swap_remove(main) })
}

/// Strongest first, and the same order each frame for equals.
fn order(ranked: &RankedLight) -> (std::cmp::Reverse<u32>, u32) {
    (std::cmp::Reverse(ranked.estimated_lux.to_bits()), ranked.light)
}

/// Gives `places` lights a share, and moves them to the front, followed by their strongest rival. Returns how many.
fn assign_slots(lights: &mut [RankedLight], slots: usize, share: impl Fn(&mut RankedLight) -> &mut f32) -> usize {
    let winners = slots.min(lights.len());
    if winners < lights.len() {
        lights.select_nth_unstable_by_key(winners, order);
    }
    lights[..winners].sort_unstable_by_key(order);
    for winner in &mut lights[..winners] {
        *share(winner) = 1.0;
    }
    // The last winner has no share when it ties with its rival, and all of it at a clear lead or a tie with the one ahead.
    if let (Some(last), Some(rival)) = (winners.checked_sub(1), lights.get(winners).map(|rival| rival.estimated_lux)) {
        let ahead = last.checked_sub(1).map_or(f32::INFINITY, |ahead| lights[ahead].estimated_lux);
        let span = ahead.min(rival * CLEAR_LEAD) - rival;
        *share(&mut lights[last]) =
            if span > 0.0 { ((lights[last].estimated_lux - rival) / span).min(1.0) } else { 1.0 };
    }
    winners
}

/// Roughly the illuminance that a light gives an object. It changes smoothly, and is zero outside a spot's cone.
fn estimated_lux(light: &PlacedLight, bounds: &Bounds) -> f32 {
    let (offset, radius) = (bounds.centre() - light.position, bounds.radius());
    let falloff = 1.0 / (offset.length_squared() + radius * radius).max(f32::MIN_POSITIVE);
    luminance(light.emitter.intensity)
        * match light.emitter.kind {
            LightKind::Directional => 1.0,
            LightKind::Spot { outer, .. } if offset.length() > radius => {
                let nearest_angle = offset.angle_between(light.direction) - (radius / offset.length()).asin();
                // Next to the object the cone counts for less, so that a light can enter its bounds with no jump.
                let in_cone = (4.0 * (1.0 - nearest_angle / outer)).clamp(0.0, 1.0);
                falloff * in_cone.max(2.0 - offset.length() / radius)
            }
            _ => falloff,
        }
}
