//! What costs the most in a view, from a small picture of which object each pixel shows.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::figures::{counted, percent, rounded};
use crate::{
    gpu::Gpu,
    render::{Stage, inspect::identify, with_longer_side},
    scene::{camera::Camera, light::LightKind, settings::Settings},
};

/// Of the small picture, in pixels.
const LONGER_SIDE: u32 = 160;
const ITEMS_PER_TOPIC: usize = 6;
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
    /// The node of the scene that it is about. An extra light has none.
    #[serde(skip)]
    pub node: Option<usize>,
}

/// What the small picture shows. A share is a count of pixels over the number sampled.
struct Survey {
    /// Those that reach some pixel.
    lights: Vec<LightCoverage>,
    /// Those that show, in the scene's order.
    objects: Vec<ObjectCoverage>,
}

#[derive(Clone, Copy)]
struct LightCoverage {
    light: u32,
    /// It may pass 1, since a pixel can hold both an opaque and a blended surface.
    share: f64,
}

#[derive(Clone, Copy)]
struct ObjectCoverage {
    object: usize,
    share: f64,
    /// `share` times the mean number of lights that reach those pixels.
    lighting_cost: f64,
}

/// One object's counts while the pixels are being sampled.
#[derive(Default)]
struct ObjectCounts {
    pixels: u64,
    /// Summed over those pixels.
    lights: u64,
}

/// The objects in view that share one geometry.
struct MeshUse {
    /// It lends the mesh its name.
    first_object: usize,
    objects: u64,
    /// Of all those objects together.
    triangles: u64,
    /// What they cover at the view's full size.
    pixels: f64,
}

/// A material in view that the G-buffer cannot hold.
struct FallbackUse {
    material: usize,
    /// Of the first object that has it.
    node: usize,
    reason: String,
    share: f64,
}

struct UnboundedLight {
    light: u32,
    /// In metres: where the inverse square law brings it down to [`FAINT`].
    visible_range: f64,
}

/// The topics that have something to report.
pub fn advise(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Vec<Topic>> {
    let survey = Survey::take(gpu, stage, camera, settings)?;
    let pixels = settings.size.as_dvec2().element_product();
    let exposure = stage.exposure(settings);
    let topics = [
        survey.costliest_lights(stage),
        lights_with_no_range(stage, exposure),
        survey.shaded_objects(stage),
        survey.dense_meshes(stage, pixels),
        survey.fallback_materials(stage),
    ];
    Ok(topics.into_iter().filter(|topic| !topic.items.is_empty()).collect())
}

/// Lists the few candidates that cost the most.
fn topic<T>(
    title: &'static str,
    remedy: &'static str,
    mut candidates: Vec<T>,
    cost: impl Fn(&T) -> f64,
    describe: impl Fn(&T) -> Item,
) -> Topic {
    candidates.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
    let items = candidates.iter().take(ITEMS_PER_TOPIC).map(describe).collect();
    Topic { title, remedy, items, more: candidates.len().saturating_sub(ITEMS_PER_TOPIC) }
}

fn light_item(stage: &Stage, light: u32, finding: String) -> Item {
    Item {
        name: stage.light_name(light),
        finding,
        node: stage.own_light(light).map(|own| stage.scene.lights[own].node),
    }
}

fn object_item(stage: &Stage, index: usize, finding: String) -> Item {
    let object = stage.scene.objects[index];
    let name = format!("{} in {}", stage.scene.object_name(index), stage.scene.material_name(object.material));
    Item { name, finding, node: Some(object.node) }
}

impl Survey {
    fn take(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Self> {
        let hits = identify(gpu, stage, camera, settings, with_longer_side(settings.size, LONGER_SIDE))?;
        let mut pixels: Vec<_> = hits.opaque.into_iter().zip(hits.transparent).collect();
        // In random order, so that stopping early still samples the whole picture evenly.
        fastrand::Rng::with_seed(0).shuffle(&mut pixels);

        let mut object_counts: BTreeMap<usize, ObjectCounts> = BTreeMap::new();
        let mut pixels_reached = vec![0u32; stage.light_count() as usize];
        let mut sampled: f64 = 0.0;
        let mut visits: u64 = 0;
        for (opaque, blended) in pixels {
            for surface in opaque.into_iter().chain(blended) {
                let counts = object_counts.entry(surface.object).or_default();
                counts.pixels += 1;
                stage.visit_lights_reaching(surface.position, |light| {
                    pixels_reached[light as usize] += 1;
                    counts.lights += 1;
                    visits += 1;
                });
            }
            sampled += 1.0;
            if visits > MOST_VISITS {
                break;
            }
        }

        let mut lights = Vec::new();
        for (light, &reached) in pixels_reached.iter().enumerate() {
            if reached > 0 {
                lights.push(LightCoverage { light: light as u32, share: f64::from(reached) / sampled });
            }
        }
        let objects = object_counts.into_iter().map(|(object, counts)| ObjectCoverage {
            object,
            share: counts.pixels as f64 / sampled,
            lighting_cost: counts.lights as f64 / sampled,
        });
        Ok(Self { lights, objects: objects.collect() })
    }

    fn costliest_lights(&self, stage: &Stage) -> Topic {
        let describe = |coverage: &LightCoverage| {
            light_item(stage, coverage.light, format!("reaches {} of the picture", percent(coverage.share.min(1.0))))
        };
        let remedy = "A light costs in proportion to the pixels that it reaches. Shorten its range or narrow its cone.";
        topic("Costliest lights", remedy, self.lights.clone(), |coverage| coverage.share, describe)
    }

    fn shaded_objects(&self, stage: &Stage) -> Topic {
        let lit: Vec<ObjectCoverage> =
            self.objects.iter().copied().filter(|coverage| coverage.lighting_cost > 0.0).collect();
        let describe = |coverage: &ObjectCoverage| {
            let lights = rounded(coverage.lighting_cost / coverage.share);
            let finding = format!("{} of the picture, {lights} lights a pixel", percent(coverage.share));
            object_item(stage, coverage.object, finding)
        };
        let remedy = "These take the most lighting: large on screen, under many lights.";
        topic("Costliest objects to light", remedy, lit, |coverage| coverage.lighting_cost, describe)
    }

    fn dense_meshes(&self, stage: &Stage, view_pixels: f64) -> Topic {
        let mut by_geometry: BTreeMap<usize, MeshUse> = BTreeMap::new();
        for coverage in &self.objects {
            let geometry = stage.scene.objects[coverage.object].geometry;
            let unused = MeshUse { first_object: coverage.object, objects: 0, triangles: 0, pixels: 0.0 };
            let mesh = by_geometry.entry(geometry).or_insert(unused);
            mesh.objects += 1;
            mesh.triangles += stage.scene.geometries[geometry].triangle_count() as u64;
            mesh.pixels += coverage.share * view_pixels;
        }
        let meshes: Vec<MeshUse> = by_geometry.into_values().collect();
        let describe = |mesh: &MeshUse| {
            let triangles = counted(mesh.triangles, "triangle");
            let objects = counted(mesh.objects, "object");
            let pixels_each = rounded(mesh.pixels / mesh.triangles.max(1) as f64);
            object_item(stage, mesh.first_object, format!("{triangles} in {objects}, {pixels_each} pixels each"))
        };
        let remedy = "Triangles of only a few pixels add cost and no detail. Simplify such a mesh.";
        topic("Costliest meshes", remedy, meshes, |mesh| mesh.triangles as f64, describe)
    }

    fn fallback_materials(&self, stage: &Stage) -> Topic {
        let mut by_material: BTreeMap<usize, FallbackUse> = BTreeMap::new();
        for coverage in &self.objects {
            let object = stage.scene.objects[coverage.object];
            if let Some(reason) = stage.scene.materials[object.material].fallback_reason() {
                let unused = FallbackUse { material: object.material, node: object.node, reason, share: 0.0 };
                by_material.entry(object.material).or_insert(unused).share += coverage.share;
            }
        }
        let fallbacks: Vec<FallbackUse> = by_material.into_values().collect();
        let describe = |fallback: &FallbackUse| Item {
            name: stage.scene.material_name(fallback.material),
            finding: format!("{} of the picture: {}", percent(fallback.share), fallback.reason),
            node: Some(fallback.node),
        };
        let remedy =
            "The G-buffer cannot hold these, so they are lit forward. A cut-out is cheaper as a mask than blended.";
        topic("Fallback materials", remedy, fallbacks, |fallback| fallback.share, describe)
    }
}

fn lights_with_no_range(stage: &Stage, exposure: f32) -> Topic {
    let mut lights: Vec<UnboundedLight> = Vec::new();
    for light in 0..stage.light_count() {
        let emitter = stage.light(light).emitter;
        if emitter.range.is_none() && emitter.kind != LightKind::Directional {
            let visible_range = f64::from(emitter.intensity.max_element() * exposure / FAINT).sqrt();
            lights.push(UnboundedLight { light, visible_range });
        }
    }
    let describe = |unbounded: &UnboundedLight| {
        light_item(stage, unbounded.light, format!("too faint to see beyond {} m", rounded(unbounded.visible_range)))
    };
    let remedy = "Every pixel evaluates these, however far away. Give each a range.";
    topic("Lights with no range", remedy, lights, |unbounded| unbounded.visible_range, describe)
}
