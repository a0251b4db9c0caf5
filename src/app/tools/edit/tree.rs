//! The scene's nodes, as a tree or as what a search finds. Only the rows in sight cost anything in a frame.

use std::collections::HashSet;

use egui::{Button, RichText, Sense, TextEdit, Ui, vec2};

use crate::{
    analysis::figures::count,
    app::{theme, world::World},
    scene::Scene,
};

const INDENT: f32 = 12.0;
const DEEPEST_INDENT: usize = 10;

#[derive(Default)]
pub struct Tree {
    search: String,
    /// One for each node.
    entries: Vec<Entry>,
    roots: Vec<usize>,
    unfolded: HashSet<usize>,
    /// `None` if they must be listed again.
    rows: Option<Vec<Row>>,
    /// The selection that the tree has been scrolled to.
    seen_selection: Option<usize>,
    /// How many lights shone in the last frame. Removing one may take its row away.
    seen_light_count: usize,
}

#[derive(Clone, Copy)]
struct Row {
    node: usize,
    /// 0 for a root, and for all that a search finds.
    depth: usize,
}

#[derive(Default)]
struct Entry {
    children: Vec<usize>,
    /// The node's first.
    object: Option<usize>,
    light: Option<usize>,
}

impl Tree {
    pub fn forget_scene(&mut self) {
        *self = Self { search: std::mem::take(&mut self.search), ..Self::default() };
    }

    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        let scene = &world.stage.scene;
        if self.entries.len() != scene.nodes.len() {
            self.index(scene);
        }
        let hint = format!("Search {} nodes", count(scene.nodes.len() as u64));
        let field = ui.add(TextEdit::singleline(&mut self.search).hint_text(hint).desired_width(f32::INFINITY));
        let is_searching =
            field.accessible_name("Search").on_hover_text("Finds nodes by their names or their materials'").changed();
        let newly_selected = if world.selected == self.seen_selection { None } else { world.selected };
        self.seen_selection = world.selected;
        if let Some(node) = newly_selected {
            self.unfold_ancestors(scene, node);
        }
        let light_count = scene.shining_lights().count();
        if is_searching || light_count != self.seen_light_count {
            self.seen_light_count = light_count;
            self.rows = None;
        }
        let rows = self.rows.take().unwrap_or_else(|| self.list(scene));

        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        let height = ui.spacing().interact_size.y + 1.0;
        if let Some(place) = newly_selected.and_then(|node| rows.iter().position(|row| row.node == node)) {
            area = area.vertical_scroll_offset((place as f32 * height - ui.available_height() / 2.0).max(0.0));
        } else if is_searching {
            area = area.vertical_scroll_offset(0.0);
        }
        if rows.is_empty() {
            ui.weak("Nothing has that name.");
        }
        let unfolded = self.unfolded.len();
        area.show_rows(ui, height, rows.len(), |ui, shown| {
            for &row in &rows[shown] {
                ui.horizontal(|ui| self.row(ui, world, row, height));
            }
        });
        // A click that folds or unfolds a node makes them stale.
        if unfolded == self.unfolded.len() {
            self.rows = Some(rows);
        }
    }

    fn unfold_ancestors(&mut self, scene: &Scene, mut node: usize) {
        while let Some(parent) = scene.nodes[node].parent {
            if self.unfolded.insert(parent) {
                self.rows = None;
            }
            node = parent;
        }
    }

    fn index(&mut self, scene: &Scene) {
        self.entries = scene.nodes.iter().map(|_| Entry::default()).collect();
        self.roots.clear();
        self.rows = None;
        for (index, node) in scene.nodes.iter().enumerate() {
            match node.parent {
                Some(parent) => self.entries[parent].children.push(index),
                None => self.roots.push(index),
            }
        }
        for (index, object) in scene.objects.iter().enumerate().rev() {
            self.entries[object.node].object = Some(index);
        }
        for (index, light) in scene.lights.iter().enumerate() {
            self.entries[light.node].light = Some(index);
        }
        // A lone root says nothing by itself.
        let mut level = &self.roots;
        while let [only] = level[..] {
            self.unfolded.insert(only);
            level = &self.entries[only].children;
        }
    }

    fn name(&self, scene: &Scene, node: usize) -> String {
        match self.entries[node] {
            Entry { object: Some(object), .. } => scene.object_name(object),
            Entry { light: Some(light), .. } => scene.light_name(light),
            _ => scene.node_name(node),
        }
    }

    /// Without the nodes that held only a light that has been removed.
    fn list(&self, scene: &Scene) -> Vec<Row> {
        let wanted = self.search.trim().to_lowercase();
        let mut rows = if wanted.is_empty() { self.unfolded_rows() } else { self.found_rows(scene, &wanted) };
        rows.retain(|row| {
            let Entry { children, object, light } = &self.entries[row.node];
            !children.is_empty() || object.is_some() || light.is_none_or(|light| !scene.lights[light].is_removed)
        });
        rows
    }

    /// Depth first.
    fn unfolded_rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut stack: Vec<_> = self.roots.iter().rev().map(|&node| Row { node, depth: 0 }).collect();
        while let Some(row) = stack.pop() {
            rows.push(row);
            if self.unfolded.contains(&row.node) {
                let children = self.entries[row.node].children.iter().rev();
                stack.extend(children.map(|&node| Row { node, depth: row.depth + 1 }));
            }
        }
        rows
    }

    /// The nodes that have `wanted`, which is in lower case, in their names or their materials'.
    fn found_rows(&self, scene: &Scene, wanted: &str) -> Vec<Row> {
        let is_wanted = |name: &str| name.to_lowercase().contains(wanted);
        let is_material_found: Vec<_> = scene.materials.iter().map(|material| is_wanted(&material.name)).collect();
        let mut is_found: Vec<_> = (0..scene.nodes.len()).map(|node| is_wanted(&self.name(scene, node))).collect();
        for object in &scene.objects {
            is_found[object.node] |= is_material_found[object.material];
        }
        (0..is_found.len()).filter(|&node| is_found[node]).map(|node| Row { node, depth: 0 }).collect()
    }

    fn row(&mut self, ui: &mut Ui, world: &mut World, Row { node, depth }: Row, height: f32) {
        let scene = &world.stage.scene;
        let entry = &self.entries[node];
        let mut name = self.name(scene, node);
        // A group with no name is known by what it holds.
        if scene.nodes[node].name.is_empty()
            && entry.object.is_none()
            && entry.light.is_none()
            && let Some(&first) = entry.children.first()
        {
            name = format!("{name}: {}{}", self.name(scene, first), if entry.children.len() > 1 { "…" } else { "" });
        }
        ui.add_space(depth.min(DEEPEST_INDENT) as f32 * INDENT);
        let folds = !entry.children.is_empty() && self.search.trim().is_empty();
        let marker = ui.allocate_response(vec2(14.0, height), if folds { Sense::click() } else { Sense::hover() });
        if folds {
            marker.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Fold {name}")));
            if marker.clicked() {
                let was_unfolded = self.unfolded.remove(&node);
                if !was_unfolded {
                    self.unfolded.insert(node);
                }
            }
            let arrow =
                marker.clone().with_new_rect(egui::Rect::from_center_size(marker.rect.center(), vec2(11.0, 11.0)));
            egui::collapsing_header::paint_default_icon(ui, f32::from(self.unfolded.contains(&node)), &arrow);
        } else if entry.light.is_some() {
            ui.painter().circle_filled(marker.rect.center(), 3.0, theme::WARNING);
        }
        let is_shown = node >= world.stage.pose.node_count() || world.stage.pose.is_shown(node);
        let text = if is_shown { RichText::new(name) } else { RichText::new(name).strikethrough() };
        let button = Button::selectable(world.selected == Some(node), (text, egui::Atom::grow())).truncate();
        let response = ui.add(button.min_size(vec2(ui.available_width(), height)));
        if response.clicked() {
            world.selected = Some(node);
            // Its row is in sight, so the tree must not scroll to it.
            self.seen_selection = Some(node);
        }
        if response.double_clicked() {
            world.focus(node);
        }
    }
}
