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

/// Past this many lights, only the nearest get a dot.
const MOST_DOTS: usize = 500;
/// In points.
const CLICKING_REACH: f32 = 8.0;

/// What stands for a light in the picture.
struct Dot {
    node: usize,
    /// From the camera.
    distance: f32,
    /// In the window, in points.
    at: Pos2,
    /// Linear RGB.
    color: Vec3,
}

/// The light on a node.
pub fn at(scene: &Scene, node: usize) -> Option<usize> {
    scene.lights.iter().position(|light| light.node == node && !light.is_removed)
}

/// Draws the dots and the selected light's reach. Returns the node of the light that is under the pointer.
pub fn show(screen: &Screen, world: &World, shows_all: bool, pointer: Option<Pos2>) -> Option<usize> {
    let pose = &world.stage.pose;
    let mut dots = Vec::new();
    for light in pose.values.lights.iter().filter(|light| !light.is_removed && pose.is_shown(light.node)) {
        if world.selected == Some(light.node) {
            draw_reach(screen, world, light);
        }
        if shows_all {
            let position = Vec3::from(pose.world_from_node(light.node).translation);
            let Some(at) = screen.point(position) else { continue };
            dots.push(Dot { node: light.node, distance: screen.distance(position), at, color: light.color });
        }
    }
    dots.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
    dots.truncate(MOST_DOTS);
    let pointed = pointer.and_then(|pointer| node_under(pointer, &dots));
    // Back to front.
    for dot in dots.iter().rev() {
        let fill = Color32::from(egui::Rgba::from_rgb(dot.color.x, dot.color.y, dot.color.z));
        let radius = if pointed == Some(dot.node) { 6.0 } else { 3.5 };
        screen.painter.circle(dot.at, radius, fill, (1.2, theme::WELL));
    }
    pointed
}

fn node_under(pointer: Pos2, dots: &[Dot]) -> Option<usize> {
    let gap = |dot: &Dot| dot.at.distance(pointer);
    let nearest = dots.iter().filter(|dot| gap(dot) < CLICKING_REACH).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    Some(nearest.node)
}

/// A point light's sphere, a directional light's rays, a spot light's cones or an area light's rectangle.
fn draw_reach(screen: &Screen, world: &World, light: &Light) {
    let stroke = Stroke::new(1.0, theme::SELECTION);
    let world_from_light = world.stage.pose.world_from_node(light.node);
    let centre = Vec3::from(world_from_light.translation);
    let rotation = orientation(&world_from_light);
    let ahead = rotation * Vec3::NEG_Z;
    let sides = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|side| rotation * side);
    let metres_per_point = screen.scale_at(centre).abs();
    match light.emitter.kind {
        LightKind::Point => {
            let Some(range) = light.emitter.range else { return };
            for axis in Vec3::AXES {
                screen.circle(centre, axis, range, stroke);
            }
        }
        LightKind::Directional => {
            let length = 90.0 * metres_per_point;
            for side in sides {
                let start = centre + side * length / 6.0;
                screen.line(start, start + ahead * length, stroke);
            }
        }
        LightKind::Spot { inner, outer } => {
            let length = light.emitter.range.unwrap_or(160.0 * metres_per_point);
            let faint = Stroke::new(1.0, theme::SELECTION.gamma_multiply(0.5));
            for (angle, stroke) in [(outer, stroke), (inner.min(outer), faint)] {
                screen.circle(centre + ahead * length * angle.cos(), ahead, length * angle.sin(), stroke);
            }
            for side in sides {
                screen.line(centre, centre + (ahead * outer.cos() + side * outer.sin()) * length, stroke);
            }
        }
        LightKind::Area { half_size } => {
            let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)];
            let corners = corners.map(|(x, y)| centre + rotation * vec3(x * half_size.x, y * half_size.y, 0.0));
            for edge in corners.windows(2) {
                screen.line(edge[0], edge[1], stroke);
            }
        }
    }
}

/// Adds a light and selects it. It is in view, aimed at what the camera orbits, and bright enough to show there.
pub fn add(world: &mut World, kind: LightType) {
    let Some(camera) = world.movable_camera() else { return };
    let scene = &world.stage.scene;
    let mut names = (1..).map(|number| format!("{} light {number}", kind.name()));
    let name = names.find(|name| scene.nodes.iter().all(|node| node.name != *name)).expect("the names never run out");

    // From the pivot: up, to the right and towards the camera.
    let corner = camera.camera(&world.stage.bounds).lens.half_extent(world.settings.aspect().min(1.0));
    let offset = camera.rotation() * (corner * 0.42).extend(0.4) * camera.pivot_offset().length();
    let distance = offset.length();
    // Rounded to about a thousandth of that distance, so that the file gets short numbers.
    let steps_per_metre = 10f64.powf((3.0 - f64::from(distance).log10().floor()).max(0.0));
    let position = scene.origin + (camera.pivot() + offset).as_dvec3();
    let position = (position * steps_per_metre).round() / steps_per_metre;
    let lux = 3.0 / world.stage.exposure(&world.settings);
    let intensity = if kind == LightType::Directional { lux } else { lux * distance * distance };

    let mut changes =
        vec![(Property::Removed, Value::Flag(false)), (Property::Position, Value::Numbers(position.to_array().into()))];
    if kind != LightType::Point {
        changes.push((Property::Rotation, three_digits(&angles_of(facing(-offset)).to_array())));
    }
    changes.push((Property::Intensity, three_digits(&[intensity.min(1e16)])));
    if kind != LightType::Directional {
        changes.push((Property::Range, three_digits(&[4.0 * distance])));
    }
    if kind == LightType::Area {
        changes.push((Property::Size, three_digits(&[distance / 3.0; 2])));
    }
    world.edit_at(Address::NewLight(kind, name), changes);
    world.selected = Some(world.stage.scene.nodes.len() - 1);
}

/// Each number, rounded to three significant digits.
fn three_digits(numbers: &[f32]) -> Value {
    Value::Numbers(numbers.iter().map(|number| format!("{number:.2e}").parse().expect("a number")).collect())
}
