//! Which lights get shadows: the most visible, until `--shadow-budget` is spent.

use glam::Vec3;

use super::receivers::Receivers;
use crate::scene::{bounds::Bounds, color::luminance, light::LightKind};

/// A light whose maps are drawn in every frame takes this much of the budget.
const MOVING_COST: u32 = 16;
/// A light this much more visible than the first one left out has its whole shadow.
const CLEAR_LEAD: f32 = 1.25;

/// Of the lights in view that cast shadows.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub struct ShadowCounts {
    pub shadowed: u32,
    /// Past the budget.
    pub left_out: u32,
}

pub struct ShadowedLight {
    pub light: u32,
    /// How much of its shadow it gets. It fades in from 0 to 1 as the light passes its rival.
    pub strength: f32,
}

struct Candidate {
    light: u32,
    is_sun: bool,
    /// Roughly, how much of the picture's light is its own.
    visibility: f32,
    cost: u32,
}

/// The main light comes first.
pub fn choose_lights(receivers: &Receivers) -> (Vec<ShadowedLight>, ShadowCounts) {
    let settings = &receivers.frame.settings;
    if !settings.shadows || receivers.cascades.spheres.is_empty() {
        return Default::default();
    }
    let mut candidates = candidates(receivers);
    candidates.sort_by(|a, b| b.is_sun.cmp(&a.is_sun).then(b.visibility.total_cmp(&a.visibility)));
    // The main light is outside the budget.
    if let Some(main) = candidates.first_mut().filter(|first| first.is_sun) {
        main.cost = 0;
    }

    let (mut admitted, mut spent) = (0, 0);
    for candidate in &candidates {
        spent += candidate.cost;
        if spent > settings.shadow_budget {
            break;
        }
        admitted += 1;
    }
    let mut shadowed = Vec::new();
    for candidate in &candidates[..admitted] {
        let strength = match candidates.get(admitted) {
            // A sun's rank does not change with the view, so its shadow needs no fading.
            Some(rival) if !candidate.is_sun => {
                ((candidate.visibility / rival.visibility - 1.0) / (CLEAR_LEAD - 1.0)).min(1.0)
            }
            _ => 1.0,
        };
        if strength > 0.0 {
            shadowed.push(ShadowedLight { light: candidate.light, strength });
        }
    }
    let counts = ShadowCounts { shadowed: shadowed.len() as u32, left_out: (candidates.len() - shadowed.len()) as u32 };
    (shadowed, counts)
}

/// The lights that cast shadows and reach the view. The scattered lights cast none.
fn candidates(receivers: &Receivers) -> Vec<Candidate> {
    let stage = receivers.frame.stage;
    let mut candidates = Vec::new();
    for (light, own) in (0..stage.lights.own_count()).zip(&stage.scene.lights) {
        if own.casts_shadows {
            candidates.push(Candidate::new(receivers, light, stage.pose.moving.moves(own.node)));
        }
    }
    candidates.extend(stage.lights.sun().map(|sun| Candidate::new(receivers, sun, false)));
    candidates.retain(|candidate| candidate.visibility > 0.0);
    candidates
}

impl Candidate {
    fn new(receivers: &Receivers, light: u32, moves: bool) -> Self {
        let placed = receivers.frame.stage.light(light);
        let is_sun = placed.emitter.kind == LightKind::Directional;
        let mut visibility = luminance(placed.emitter.intensity);
        if !is_sun {
            let reach = receivers.reach(placed);
            let reaches_view = receivers.sees(&Bounds::around(placed.position, Vec3::splat(reach)));
            visibility *= if reaches_view { (receivers.screen_share(placed) / reach).powi(2) } else { 0.0 };
        }
        Self { light, is_sun, visibility, cost: if moves || is_sun { MOVING_COST } else { 1 } }
    }
}
