//! Which lights an object gets per pixel, per vertex and as harmonics on the forward path.
//!
//! 1. The brightest directional light, and every important light, is per pixel.
//! 2. The strongest automatic lights fill what is left of the pixel light count.
//! 3. The four strongest of the others are per vertex, and the rest are harmonics.
//! 4. The last light of a group fades into the next group as its rival closes in, so that no swap shows.

use super::Lights;
use crate::scene::{
    bounds::Bounds,
    color::luminance,
    light::{Importance, LightKind, PlacedLight},
};

const VERTEX_LIGHTS: usize = 4;
/// A light this many times as strong as its rival has finished fading in.
const CLEAR_LEAD: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub struct RankedLight {
    /// Its number among the stage's lights.
    pub light: u32,
    pub(super) place: u32,
    effect: f32,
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
    pub(crate) fn new(lights: &Lights, bounds: &Bounds, pixel_lights: Option<u32>) -> Self {
        let mut found = Vec::new();
        lights.tree.visit_touching(bounds, |place, sphere| {
            let light = lights.tree.order()[place as usize];
            let gap = bounds.distance_squared(sphere.truncate()) / (sphere.w * sphere.w);
            let effect = effect(lights.get(light), bounds) * (1.0 - gap).max(0.0);
            if effect > 0.0 {
                found.push(RankedLight { light, place, effect, pixel: 0.0, vertex: 0.0 });
            }
        });
        let of = |ranked: &RankedLight| lights.get(ranked.light);
        let is_sun =
            |it: &PlacedLight| it.emitter.kind == LightKind::Directional && it.importance != Importance::NotImportant;
        let main =
            (0..found.len()).filter(|&index| is_sun(of(&found[index]))).min_by_key(|&index| order(&found[index]));
        let main = main.map(|index| RankedLight { pixel: 1.0, ..found.swap_remove(index) });

        let mut take = |importance| found.extract_if(.., |it| of(it).importance == importance).collect::<Vec<_>>();
        let (mut pixel, cheap) = (take(Importance::Important), take(Importance::NotImportant));
        pixel.iter_mut().for_each(|it| it.pixel = 1.0);
        let taken = pixel.len() + usize::from(main.is_some());
        let places = pixel_lights.map_or(usize::MAX, |count| (count as usize).saturating_sub(taken));
        let winners = award(&mut found, places, |it| &mut it.pixel);
        pixel.extend(found.drain(..winners));

        let rival = found.first().map(|it| it.light);
        found.extend(cheap);
        award(&mut found, VERTEX_LIGHTS, |it| &mut it.vertex);
        // What the fading light loses goes where its rival is, because they are about to change places.
        if let (Some(fading), Some(rival)) = (pixel.last_mut(), found.iter().find(|it| Some(it.light) == rival)) {
            fading.vertex = (1.0 - fading.pixel) * rival.vertex;
        }
        pixel.extend(found);
        Self { main, others: pixel }
    }
}

/// Strongest first, and the same order each frame for equals.
fn order(ranked: &RankedLight) -> (u32, u32) {
    (!ranked.effect.to_bits(), ranked.light)
}

/// Gives `places` lights a share, and moves them to the front, followed by their strongest rival. Returns how many.
fn award(lights: &mut [RankedLight], places: usize, share: impl Fn(&mut RankedLight) -> &mut f32) -> usize {
    let winners = places.min(lights.len());
    if winners < lights.len() {
        lights.select_nth_unstable_by_key(winners, order);
    }
    lights[..winners].sort_unstable_by_key(order);
    lights[..winners].iter_mut().for_each(|winner| *share(winner) = 1.0);
    if let (Some(last), Some(rival)) = (winners.checked_sub(1), lights.get(winners).map(|it| it.effect)) {
        let ahead = last.checked_sub(1).map_or(f32::INFINITY, |ahead| lights[ahead].effect);
        let span = ahead.min(rival * CLEAR_LEAD) - rival;
        *share(&mut lights[last]) = if span > 0.0 { ((lights[last].effect - rival) / span).min(1.0) } else { 1.0 };
    }
    winners
}

/// Roughly the illuminance that a light gives an object. It changes smoothly, and is zero outside a spot's cone.
fn effect(light: &PlacedLight, bounds: &Bounds) -> f32 {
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
