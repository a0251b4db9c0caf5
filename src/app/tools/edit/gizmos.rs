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
    for (corner, axis) in
        (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))).filter(|(corner, axis)| corner & axis == 0)
    {
        screen.line(corners[corner], corners[corner | axis], Stroke::new(1.0, theme::TEXT));
    }
    let size = (bounds.max - bounds.min).to_array().map(|side| rounded(side.into()));
    caption(&screen.painter, screen.painter.clip_rect(), Align2::RIGHT_TOP, format!("{} m", size.join(" × ")));
}

pub fn handles(ui: &Ui, screen: &Screen, world: &mut World) {
    let Some(node) = world.selected else { return };
    let (scene, pose) = (&world.stage.scene, &world.stage.pose);
    if scene.origins.derived.contains(&node)
        || world.editor.address(scene, Thing::Node(node)).is_none()
        || node >= pose.node_count()
    {
        return;
    }
    let (place, root) = (pose.world_from_node(node), Affine3A::IDENTITY);
    let parent_from_world =
        scene.nodes[node].parent.map_or(root, |parent| pose.world_from_node(parent)).matrix3.inverse();
    let origin = Vec3::from(place.translation);
    let (Some(centre), true) = (screen.point(origin), parent_from_world.is_finite()) else { return };
    let (scale, mut moved, mut aim) = (screen.scale_at(origin), Vec3::ZERO, None);
    for (name, axis, color) in AXES {
        let tip = screen.point(origin + axis * AXIS_LENGTH * scale).filter(|tip| tip.distance(centre) > 14.0);
        if let Some(tip) = tip {
            screen.painter.line_segment([centre, tip], (2.0, color));
            let along = handle(ui, screen, name, tip, color).dot(tip - centre) / tip.distance_sq(centre);
            moved += axis * AXIS_LENGTH * scale * along;
        }
    }
    if lights::at(scene, node).is_some_and(|light| scene.lights[light].emitter.kind != LightKind::Point) {
        let tip = origin - Vec3::from(place.z_axis).normalize_or_zero() * AIM_LENGTH * scale;
        if let Some(at) = screen.point(tip).filter(|at| at.distance(centre) > 14.0) {
            screen.painter.line_segment([centre, at], (1.5, theme::TEXT));
            let drag = handle(ui, screen, "Aim", at, theme::TEXT);
            aim = (drag != egui::Vec2::ZERO).then(|| tip + screen.across(tip, drag) - origin);
        }
    }
    moved += screen.across(origin, handle(ui, screen, "Move", centre, theme::SELECTION));

    if moved != Vec3::ZERO {
        // To a tenth of a point on the screen or finer, so that the file gets a short number.
        let digits =
            10f64.powf((-f64::from((parent_from_world * Vec3::X * scale).length()).log10()).ceil().max(0.0) + 1.0);
        let position = ((scene.nodes[node].transform.parts().0 + (parent_from_world * moved).as_dvec3()) * digits)
            .round()
            / digits;
        world.edit(Thing::Node(node), vec![(Property::Position, Value::Numbers(position.to_array().into()))]);
    } else if let Some(angles) = aim.and_then(|aim| angles_of(facing(parent_from_world * aim)).to_value()) {
        world.edit(Thing::Node(node), vec![(Property::Rotation, angles)]);
    }
}

/// Returns how far it was dragged in this frame.
fn handle(ui: &Ui, screen: &Screen, name: &str, at: Pos2, color: Color32) -> egui::Vec2 {
    let response =
        ui.interact(Rect::from_center_size(at, egui::Vec2::splat(18.0)), egui::Id::unique(name), Sense::drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    screen.painter.circle(
        at,
        if response.hovered() || response.dragged() { 7.0 } else { 5.5 },
        color,
        (1.5, theme::WELL),
    );
    response.on_hover_and_drag_cursor(CursorIcon::Move).drag_delta()
}
