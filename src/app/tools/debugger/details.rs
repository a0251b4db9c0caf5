//! One draw: its object, its state and its lights.

use egui::Ui;

use super::steps::title;
use crate::{
    analysis::figures::{count, counted, percent},
    app::{
        panels::widgets::{hint, row, scrolling, section},
        world::World,
    },
    gpu::{Program, Step},
    render::{
        RankedLight, Ranking,
        paths::{self, LightSearch},
    },
};

const LIGHTS_NAMED: usize = 12;

type Share = fn(&RankedLight) -> f32;

pub fn show(ui: &mut Ui, step: &Step, world: &World, instance: &mut usize) {
    let (scene, objects) = (&world.stage.scene, &step.objects);
    *instance = (*instance).min(objects.len().saturating_sub(1));
    let object = objects.get(*instance).copied();
    ui.spacing_mut().item_spacing = egui::vec2(20.0, 1.0);
    ui.columns_const(|[left, middle, right]| {
        section(left, step.pass);
        row(left, "Draws", title(step, scene));
        row(left, "Triangles", count(step.triangles));
        if let Some(object) = object.map(|object| scene.objects[object]) {
            if objects.len() > 1 {
                left.horizontal(|ui| {
                    ui.weak("Instance");
                    ui.add(egui::DragValue::new(instance).range(0..=objects.len() - 1));
                });
            }
            row(left, "Object", scene.object_name(objects[*instance]));
            row(left, "Material", scene.material_name(object.material));
            if let Some(reason) = scene.materials[object.material].fallback_reason() {
                left.label(format!("The G-buffer cannot hold {reason}."));
            }
        }
        if let Some(pipeline) = &step.pipeline {
            state(middle, &pipeline.program);
        }
        if let Some(object) = object {
            section(right, "Lights");
            if let Some(light) = step.added_light {
                row(right, "This pass adds", world.stage.light_name(light));
            }
            scrolling(right, |ui| lights(ui, world, object));
        }
    });
}

fn state(ui: &mut Ui, program: &Program) {
    section(ui, "State");
    row(ui, "Shader", format!("{}.wgsl", program.shader.file));
    row(ui, "Culls", program.primitive.cull_mode.map_or("nothing".to_owned(), |face| format!("{face:?}")));
    row(ui, "Front", format!("{:?}", program.primitive.front_face));
    row(ui, "Depth test", format!("{:?}", program.depth_test));
    row(ui, "Depth write", if program.depth_write { "on" } else { "off" });
    row(
        ui,
        "Blend",
        program
            .blend
            .map_or("off".to_owned(), |blend| format!("{:?}, {:?}", blend.color.src_factor, blend.color.dst_factor)),
    );
    hint(ui, program.shader.defs.names_of_those_set().join(", ").to_lowercase());
}

fn lights(ui: &mut Ui, world: &World, object: usize) {
    let ranking = Ranking::of_object(&world.stage, object, &world.settings);
    let all = || ranking.main.iter().chain(&ranking.others);
    let path = paths::row_of(world.settings.path);
    let groups: &[(&str, Share)] = if path.lights == LightSearch::PerObject {
        &[
            ("Per pixel", |light| light.pixel),
            ("Per vertex", |light| light.vertex),
            ("As harmonics", RankedLight::harmonics),
        ]
    } else if path.is_per_pixel() {
        &[("Per pixel", |_| 1.0)]
    } else {
        &[("Per vertex", |_| 1.0)]
    };
    for (group, share) in groups {
        let members: Vec<_> = all().filter(|light| share(light) > 0.0).collect();
        let name = |light: &&RankedLight| {
            let part = if share(light) < 1.0 { format!(" ({})", percent(share(light).into())) } else { String::new() };
            world.stage.light_name(light.light) + &part
        };
        let more = (members.len() > LIGHTS_NAMED).then(|| "…".to_owned());
        ui.label(format!("{group}: {}", counted(members.len() as u64, "light")));
        hint(ui, members.iter().take(LIGHTS_NAMED).map(name).chain(more).collect::<Vec<_>>().join(", "));
    }
}
