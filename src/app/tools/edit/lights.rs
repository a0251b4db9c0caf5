//! Lights in the picture: a dot for each, the reach of the selected one, and new ones.

use egui::{Color32, Pos2, Stroke};
use glam::{Vec3, vec3};

use super::screen::Screen;
use crate::{
    app::{theme, world::World},
    scene::{
        Scene,
        light::{Light, LightKind, LightType},
        node::{angles_of, facing, orientation},
        origins::Address,
        property::Property,
        settings::Choice,
        value::Value,
    },
};

/// The nearest ones.
const MOST_DOTS: usize = 500;
/// In points.
const CLICKING_REACH: f32 = 8.0;

/// The light on a node.
pub fn at(scene: &Scene, node: usize) -> Option<usize> {
    scene.lights.iter().position(|light| light.node == node && !light.is_removed)
}

/// Returns the node of the light that is under the pointer.
pub fn show(screen: &Screen, world: &World, shows_all: bool, pointer: Option<Pos2>) -> Option<usize> {
    let pose = &world.stage.pose;
    let lights = pose.values.lights.iter().filter(|light| !light.is_removed && pose.is_shown(light.node));
    lights.clone().filter(|light| world.selected == Some(light.node)).for_each(|light| reach(screen, world, light));
    let dot = |light: &Light| {
        let position = pose.world_from_node(light.node).translation.into();
        Some((screen.distance(position), screen.point(position)?, light.node, light.color))
    };
    let mut dots: Vec<_> = lights.filter(|_| shows_all).filter_map(dot).collect();
    dots.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    dots.truncate(MOST_DOTS);
    let gaps = dots.iter().filter_map(|&(_, at, node, _)| Some((at.distance(pointer?), node)));
    let pointed = gaps.filter(|gap| gap.0 < CLICKING_REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|gap| gap.1);
    for &(_, at, node, color) in dots.iter().rev() {
        let fill = Color32::from(egui::Rgba::from_rgb(color.x, color.y, color.z));
        screen.painter.circle(at, if pointed == Some(node) { 6.0 } else { 3.5 }, fill, (1.2, theme::WELL));
    }
    pointed
}

fn reach(screen: &Screen, world: &World, light: &Light) {
    let (place, stroke) = (world.stage.pose.world_from_node(light.node), Stroke::new(1.0, theme::SELECTION));
    let (centre, turn) = (Vec3::from(place.translation), orientation(&place));
    let (ahead, sides) = (turn * Vec3::NEG_Z, [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|side| turn * side));
    let length = light.emitter.range.unwrap_or(160.0 * screen.scale_at(centre).abs());
    match light.emitter.kind {
        LightKind::Point => {
            light
                .emitter
                .range
                .into_iter()
                .for_each(|range| Vec3::AXES.into_iter().for_each(|axis| screen.circle(centre, axis, range, stroke)));
        }
        LightKind::Directional => {
            let length = 90.0 * screen.scale_at(centre).abs();
            sides
                .map(|side| centre + side * length / 6.0)
                .into_iter()
                .for_each(|start| screen.line(start, start + ahead * length, stroke));
        }
        LightKind::Spot { inner, outer } => {
            let faint = Stroke::new(1.0, theme::SELECTION.gamma_multiply(0.5));
            for (angle, stroke) in [(outer, stroke), (inner.min(outer), faint)] {
                screen.circle(centre + ahead * length * angle.cos(), ahead, length * angle.sin(), stroke);
            }
            sides.into_iter().for_each(|side| {
                screen.line(centre, centre + (ahead * outer.cos() + side * outer.sin()) * length, stroke)
            });
        }
        LightKind::Area { half_size } => {
            let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)];
            let corners = corners.map(|(x, y)| centre + turn * vec3(x * half_size.x, y * half_size.y, 0.0));
            corners.windows(2).for_each(|edge| screen.line(edge[0], edge[1], stroke));
        }
    }
}

/// In view, aimed at what the camera orbits, and bright enough to show there.
pub fn add(world: &mut World, kind: LightType) {
    let Some(camera) = world.loose_camera() else { return };
    let corner = camera.camera(&world.stage.bounds).lens.half_extent(world.settings.aspect().min(1.0));
    let (scene, offset) =
        (&world.stage.scene, camera.rotation() * (corner * 0.42).extend(0.4) * camera.reach().length());
    let mut names = (1..).map(|number| format!("{} light {number}", kind.name()));
    let name = names.find(|name| scene.nodes.iter().all(|node| node.name != *name)).expect("the names never run out");
    let short = |numbers: &[f32]| {
        Value::Numbers(numbers.iter().map(|it| format!("{it:.2e}").parse().expect("a number")).collect())
    };
    let (lux, distance) = (3.0 / world.stage.exposure(&world.settings), offset.length());
    let digits = 10f64.powf((3.0 - f64::from(distance).log10().floor()).max(0.0));
    let position = ((scene.origin + (camera.pivot() + offset).as_dvec3()) * digits).round() / digits;
    let changes = [
        Some((Property::Removed, Value::Flag(false))),
        Some((Property::Position, Value::Numbers(position.to_array().into()))),
        (kind != LightType::Point).then(|| (Property::Rotation, short(angles_of(facing(-offset)).as_ref()))),
        Some((
            Property::Intensity,
            short(&[if kind == LightType::Directional { lux } else { lux * distance * distance }.min(1e16)]),
        )),
        (kind != LightType::Directional).then(|| (Property::Range, short(&[4.0 * distance]))),
        (kind == LightType::Area).then(|| (Property::Size, short(&[distance / 3.0; 2]))),
    ];
    world.edit_at(Address::NewLight(kind, name), changes.into_iter().flatten().collect());
    world.selected = Some(world.stage.scene.nodes.len() - 1);
}
