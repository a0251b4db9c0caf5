//! What costs the most in a view, from a small picture of which object each pixel shows.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::figures::{counted, percent, rounded};
use crate::{
    gpu::Gpu,
    render::{Stage, View, ViewTarget, inspect::identify, with_longer_side},
    scene::{camera::Camera, light::LightKind, settings::Settings},
};

const SIDE: u32 = 160;
const ITEMS: usize = 6;
/// Past this many lights found, the pixels sampled so far stand for the rest.
const MOST_VISITS: u64 = 20_000_000;
/// A white surface under this exposed illuminance shows as about 3 of 255.
const FAINT: f32 = 0.003;

#[derive(Serialize)]
pub struct Topic {
    pub title: &'static str,
    pub remedy: &'static str,
    /// The costliest first.
    pub items: Vec<Item>,
    /// How many more there are.
    pub more: usize,
}

#[derive(Serialize)]
pub struct Item {
    pub name: String,
    pub finding: String,
    #[serde(skip)]
    pub node: Option<usize>,
}

/// Shares of the picture.
#[derive(Default)]
struct Survey {
    of_light: BTreeMap<u32, f64>,
    /// What each object covers, and that times the lights there.
    of_object: BTreeMap<usize, (f64, f64)>,
}

/// The topics that have something to report.
pub fn advise(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Vec<Topic>> {
    let survey = Survey::take(gpu, stage, camera, settings)?;
    let pixels = settings.size.as_dvec2().element_product();
    let exposure = stage.exposure(settings);
    let topics = [
        survey.lights(stage),
        lights_with_no_range(stage, exposure),
        survey.shaded_objects(stage),
        survey.dense_meshes(stage, pixels),
        survey.fallback_materials(stage),
    ];
    Ok(topics.into_iter().filter(|topic| !topic.items.is_empty()).collect())
}

fn topic<T>(
    title: &'static str,
    remedy: &'static str,
    costs: impl IntoIterator<Item = (f64, T)>,
    item: impl Fn(f64, T) -> Item,
) -> Topic {
    let mut costs: Vec<_> = costs.into_iter().collect();
    costs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let more = costs.len().saturating_sub(ITEMS);
    Topic { title, remedy, items: costs.into_iter().take(ITEMS).map(|(cost, it)| item(cost, it)).collect(), more }
}

fn light_item(stage: &Stage, light: u32, finding: String) -> Item {
    Item {
        name: stage.light_name(light),
        finding,
        node: stage.own_light(light).map(|own| stage.scene.lights[own].node),
    }
}

fn object_item(stage: &Stage, object: usize, finding: String) -> Item {
    let (name, object) = (stage.scene.object_name(object), stage.scene.objects[object]);
    let name = format!("{name} in {}", stage.scene.material_name(object.material));
    Item { name, finding, node: Some(object.node) }
}

impl Survey {
    fn take(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Self> {
        let target = &mut ViewTarget::new(gpu, with_longer_side(settings.size, SIDE))?;
        let [opaque, blended] = identify(gpu, stage, View { camera, settings, target })?;
        let mut pixels: Vec<_> = opaque.into_iter().zip(blended).collect();
        fastrand::Rng::with_seed(0).shuffle(&mut pixels);
        let (mut survey, mut sampled, mut visits) = (Self::default(), 0.0, 0);
        let mut reached = vec![0u32; stage.light_count() as usize];
        for (opaque, blended) in pixels {
            for sighting in opaque.into_iter().chain(blended) {
                let (covered, lit) = survey.of_object.entry(sighting.object).or_default();
                *covered += 1.0;
                stage.visit_lights_reaching(sighting.position, |light| {
                    reached[light as usize] += 1;
                    (*lit, visits) = (*lit + 1.0, visits + 1);
                });
            }
            sampled += 1.0;
            if visits > MOST_VISITS {
                break;
            }
        }
        survey
            .of_object
            .values_mut()
            .for_each(|(covered, lit)| (*covered, *lit) = (*covered / sampled, *lit / sampled));
        survey.of_light =
            (0..).zip(reached).filter(|it| it.1 > 0).map(|(light, n)| (light, f64::from(n) / sampled)).collect();
        Ok(survey)
    }

    fn lights(&self, stage: &Stage) -> Topic {
        let remedy = "A light costs in proportion to the pixels that it reaches. Shorten its range or narrow its cone.";
        topic(
            "Costliest lights",
            remedy,
            self.of_light.iter().map(|(&light, &share)| (share, light)),
            |share, light| light_item(stage, light, format!("reaches {} of the picture", percent(share.min(1.0)))),
        )
    }

    fn shaded_objects(&self, stage: &Stage) -> Topic {
        let remedy = "These take the most lighting: large on screen, under many lights.";
        let costs = self.of_object.iter().map(|(&object, &(covered, lit))| (lit, (object, covered)));
        topic("Costliest objects to light", remedy, costs.filter(|it| it.0 > 0.0), |lit, (object, covered)| {
            object_item(
                stage,
                object,
                format!("{} of the picture, {} lights a pixel", percent(covered), rounded(lit / covered)),
            )
        })
    }

    fn dense_meshes(&self, stage: &Stage, pixels: f64) -> Topic {
        let mut meshes = BTreeMap::new();
        for (&object, &(covered, _)) in &self.of_object {
            let (_, copies, area) = meshes.entry(stage.scene.objects[object].geometry).or_insert((object, 0, 0.0));
            (*copies, *area) = (*copies + 1, *area + covered * pixels);
        }
        let costs = meshes
            .into_iter()
            .map(|(geometry, it)| ((stage.scene.geometries[geometry].triangle_count() * it.1) as f64, it));
        let remedy = "Triangles of only a few pixels add cost and no detail. Simplify such a mesh.";
        topic("Costliest meshes", remedy, costs, |triangles, (object, copies, area)| {
            let [all, copies] =
                [(triangles as u64, "triangle"), (copies as u64, "object")].map(|(n, noun)| counted(n, noun));
            object_item(stage, object, format!("{all} in {copies}, {} pixels each", rounded(area / triangles.max(1.0))))
        })
    }

    fn fallback_materials(&self, stage: &Stage) -> Topic {
        let mut materials = BTreeMap::new();
        for (&object, &(covered, _)) in &self.of_object {
            let object = stage.scene.objects[object];
            if let Some(reason) = stage.scene.materials[object.material].fallback_reason() {
                materials.entry(object.material).or_insert((0.0, (object, reason))).0 += covered;
            }
        }
        let remedy =
            "The G-buffer cannot hold these, so they are lit forward. A cut-out is cheaper as a mask than blended.";
        topic("Fallback materials", remedy, materials.into_values(), |covered, (object, reason)| Item {
            name: stage.scene.material_name(object.material),
            finding: format!("{} of the picture: {reason}", percent(covered)),
            node: Some(object.node),
        })
    }
}

fn lights_with_no_range(stage: &Stage, exposure: f32) -> Topic {
    let emitters = (0..stage.light_count()).map(|light| (stage.light(light).emitter, light));
    let unbounded = emitters.filter(|(emitter, _)| emitter.range.is_none() && emitter.kind != LightKind::Directional);
    let reaches =
        unbounded.map(|(emitter, light)| (f64::from(emitter.intensity.max_element() * exposure / FAINT).sqrt(), light));
    topic(
        "Lights with no range",
        "Every pixel evaluates these, however far away. Give each a range.",
        reaches,
        |reach, light| light_item(stage, light, format!("too faint to see beyond {} m", rounded(reach))),
    )
}
