//! The box of the bounds, and the handles that move and aim the selection.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Sense, Stroke, Ui};
use glam::{Affine3A, Vec3};

use super::{lights, screen::Screen};
use crate::{
    analysis::figures::rounded,
    app::{panels::widgets::caption, theme, world::World},
    scene::{
        bounds::Bounds,
        light::LightKind,
        node::{angles_of, facing},
        property::{Property, Thing},
        value::{ToValue, Value},
    },
};

/// In points.
const AXIS_LENGTH: f32 = 64.0;
const AIM_LENGTH: f32 = 110.0;
/// A handle that is fewer points than this from the centre would cover the one there, so it is left out.
const LEAST_GAP: f32 = 14.0;
const AXES: [(&str, Vec3, Color32); 3] = [
    ("Move along X", Vec3::X, Color32::from_rgb(232, 84, 90)),
    ("Move along Y", Vec3::Y, Color32::from_rgb(124, 200, 84)),
    ("Move along Z", Vec3::Z, Color32::from_rgb(84, 148, 240)),
];

pub fn bounds(screen: &Screen, bounds: Bounds) {
    if bounds.is_empty() {
        return;
    }
    let corners = bounds.corners();
    // A corner's index has a bit for each axis, and an edge joins two corners that differ in one bit.
    for (index, &corner) in corners.iter().enumerate() {
        for axis_bit in [1, 2, 4] {
            if index & axis_bit == 0 {
                screen.line(corner, corners[index | axis_bit], Stroke::new(1.0, theme::TEXT));
            }
        }
    }
    let size = (bounds.max - bounds.min).to_array().map(|side| rounded(side.into()));
    caption(&screen.painter, screen.painter.clip_rect(), Align2::RIGHT_TOP, format!("{} m", size.join(" × ")));
}

pub fn handles(ui: &Ui, screen: &Screen, world: &mut World) {
    let Some(node) = world.selected else { return };
    let scene = &world.stage.scene;
    let pose = &world.stage.pose;
    if scene.origins.derived.contains(&node)
        || world.editor.address(scene, Thing::Node(node)).is_none()
        || node >= pose.node_count()
    {
        return;
    }
    let world_from_node = pose.world_from_node(node);
    let world_from_parent = scene.nodes[node].parent.map_or(Affine3A::IDENTITY, |parent| pose.world_from_node(parent));
    let parent_from_world = world_from_parent.matrix3.inverse();
    // A parent with a scale of zero has no inverse.
    if !parent_from_world.is_finite() {
        return;
    }
    let origin = Vec3::from(world_from_node.translation);
    let Some(centre) = screen.point(origin) else { return };

    let mut moved = axis_handles(ui, screen, origin, centre);
    let has_direction =
        lights::at(scene, node).is_some_and(|light| scene.lights[light].emitter.kind != LightKind::Point);
    let forward = -Vec3::from(world_from_node.z_axis).normalize_or_zero();
    let aim = if has_direction { aim_handle(ui, screen, origin, centre, forward) } else { None };
    moved += screen.across(origin, handle(ui, screen, "Move", centre, theme::SELECTION));

    if moved != Vec3::ZERO {
        // To a tenth of a point on the screen or finer, so that the file gets a short number.
        let units_per_point = (parent_from_world * Vec3::X * screen.scale_at(origin)).length();
        let decimals = (-f64::from(units_per_point).log10()).ceil().max(0.0) + 1.0;
        let steps_per_unit = 10f64.powf(decimals);
        let (translation, _, _) = scene.nodes[node].transform.parts();
        let position = translation + (parent_from_world * moved).as_dvec3();
        let position = (position * steps_per_unit).round() / steps_per_unit;
        world.edit(Thing::Node(node), vec![(Property::Position, Value::Numbers(position.to_array().into()))]);
    } else if let Some(angles) = aim.and_then(|aim| angles_of(facing(parent_from_world * aim)).to_value()) {
        world.edit(Thing::Node(node), vec![(Property::Rotation, angles)]);
    }
}

/// Returns the move that they were dragged by, in world space. `centre` is where `origin` is in the window.
fn axis_handles(ui: &Ui, screen: &Screen, origin: Vec3, centre: Pos2) -> Vec3 {
    let metres_per_point = screen.scale_at(origin);
    let mut moved = Vec3::ZERO;
    for (name, axis, color) in AXES {
        let arm = axis * AXIS_LENGTH * metres_per_point;
        if let Some(tip) = screen.point(origin + arm)
            && tip.distance(centre) > LEAST_GAP
        {
            screen.painter.line_segment([centre, tip], (2.0, color));
            let drag = handle(ui, screen, name, tip, color);
            let share_of_arm = drag.dot(tip - centre) / tip.distance_sq(centre);
            moved += arm * share_of_arm;
        }
    }
    moved
}

/// Returns the new direction, in world space, if it was dragged.
fn aim_handle(ui: &Ui, screen: &Screen, origin: Vec3, centre: Pos2, forward: Vec3) -> Option<Vec3> {
    let tip = origin + forward * AIM_LENGTH * screen.scale_at(origin);
    let at = screen.point(tip).filter(|at| at.distance(centre) > LEAST_GAP)?;
    screen.painter.line_segment([centre, at], (1.5, theme::TEXT));
    let drag = handle(ui, screen, "Aim", at, theme::TEXT);
    (drag != egui::Vec2::ZERO).then(|| tip + screen.across(tip, drag) - origin)
}

/// Returns how far it was dragged in this frame.
fn handle(ui: &Ui, screen: &Screen, name: &str, at: Pos2, color: Color32) -> egui::Vec2 {
    let response =
        ui.interact(Rect::from_center_size(at, egui::Vec2::splat(18.0)), egui::Id::unique(name), Sense::drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    let radius = if response.hovered() || response.dragged() { 7.0 } else { 5.5 };
    screen.painter.circle(at, radius, color, (1.5, theme::WELL));
    response.on_hover_and_drag_cursor(CursorIcon::Move).drag_delta()
}
