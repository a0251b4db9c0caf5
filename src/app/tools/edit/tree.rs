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
    /// Nodes and their depths. `None` if they must be listed again.
    rows: Option<Vec<(usize, usize)>>,
    /// The selection that the tree has been scrolled to, and the edit that the rows were listed after.
    seen: (Option<usize>, usize),
}

#[derive(Default)]
struct Entry {
    children: Vec<usize>,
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
        let (selected, shining) = std::mem::replace(&mut self.seen, (world.selected, scene.shining_lights().count()));
        let newly_selected = world.selected.filter(|_| selected != world.selected);
        let ancestors =
            std::iter::successors(newly_selected.and_then(|it| scene.nodes[it].parent), |&it| scene.nodes[it].parent);
        if ancestors.filter(|&node| self.unfolded.insert(node)).count() > 0 || is_searching || shining != self.seen.1 {
            self.rows = None;
        }
        let rows = self.rows.take().unwrap_or_else(|| self.list(scene));

        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        let (mut area, height) = (egui::ScrollArea::vertical().auto_shrink(false), ui.spacing().interact_size.y + 1.0);
        if let Some(place) = newly_selected.and_then(|node| rows.iter().position(|row| row.0 == node)) {
            area = area.vertical_scroll_offset((place as f32 * height - ui.available_height() / 2.0).max(0.0));
        } else if is_searching {
            area = area.vertical_scroll_offset(0.0);
        }
        if rows.is_empty() {
            ui.weak("Nothing has that name.");
        }
        let unfolded = self.unfolded.len();
        area.show_rows(ui, height, rows.len(), |ui, shown| {
            rows[shown]
                .iter()
                .for_each(|&(node, depth)| _ = ui.horizontal(|ui| self.row(ui, world, node, depth, height)));
        });
        self.rows = Some(rows).filter(|_| unfolded == self.unfolded.len());
    }

    fn index(&mut self, scene: &Scene) {
        (self.entries, self.roots, self.rows) =
            (scene.nodes.iter().map(|_| Entry::default()).collect(), Vec::new(), None);
        for (index, node) in scene.nodes.iter().enumerate() {
            node.parent.map_or(&mut self.roots, |parent| &mut self.entries[parent].children).push(index);
        }
        scene.objects.iter().enumerate().rev().for_each(|(index, it)| self.entries[it.node].object = Some(index));
        scene.lights.iter().enumerate().for_each(|(index, it)| self.entries[it.node].light = Some(index));
        // A lone root says nothing by itself.
        let mut level = &self.roots;
        while let [only] = level[..] {
            self.unfolded.insert(only);
            level = &self.entries[only].children;
        }
    }

    fn name(&self, scene: &Scene, node: usize) -> String {
        let Entry { object, light, .. } = self.entries[node];
        object
            .map(|it| scene.object_name(it))
            .or(light.map(|it| scene.light_name(it)))
            .unwrap_or_else(|| scene.node_name(node))
    }

    /// Without the nodes that held only a light that has been removed.
    fn list(&self, scene: &Scene) -> Vec<(usize, usize)> {
        let is_left = |&(node, _): &(usize, usize)| {
            let Entry { children, object, light } = &self.entries[node];
            !children.is_empty() || object.is_some() || light.is_none_or(|light| !scene.lights[light].is_removed)
        };
        let wanted = self.search.trim().to_lowercase();
        if !wanted.is_empty() {
            let is_wanted = |name: &str| name.to_lowercase().contains(&wanted);
            let materials: Vec<_> = scene.materials.iter().map(|material| is_wanted(&material.name)).collect();
            let mut is_found: Vec<_> = (0..scene.nodes.len()).map(|node| is_wanted(&self.name(scene, node))).collect();
            scene.objects.iter().for_each(|object| is_found[object.node] |= materials[object.material]);
            return (0..is_found.len()).filter(|&node| is_found[node]).map(|node| (node, 0)).filter(is_left).collect();
        }
        let (mut rows, mut waiting) = (Vec::new(), self.roots.iter().rev().map(|&root| (root, 0)).collect::<Vec<_>>());
        while let Some((node, depth)) = waiting.pop() {
            rows.extend(Some((node, depth)).filter(is_left));
            if self.unfolded.contains(&node) {
                waiting.extend(self.entries[node].children.iter().rev().map(|&child| (child, depth + 1)));
            }
        }
        rows
    }

    fn row(&mut self, ui: &mut Ui, world: &mut World, node: usize, depth: usize, height: f32) {
        let (scene, entry) = (&world.stage.scene, &self.entries[node]);
        let mut name = self.name(scene, node);
        // A group with no name is known by what it holds.
        if let (true, None, Some(&first)) =
            (scene.nodes[node].name.is_empty(), entry.object.or(entry.light), entry.children.first())
        {
            name = format!("{name}: {}{}", self.name(scene, first), if entry.children.len() > 1 { "…" } else { "" });
        }
        ui.add_space(depth.min(DEEPEST_INDENT) as f32 * INDENT);
        let folds = !entry.children.is_empty() && self.search.trim().is_empty();
        let marker = ui.allocate_response(vec2(14.0, height), if folds { Sense::click() } else { Sense::hover() });
        if folds {
            marker.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Fold {name}")));
            if marker.clicked() && !self.unfolded.remove(&node) {
                self.unfolded.insert(node);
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
            (world.selected, self.seen.0) = (Some(node), Some(node));
        }
        if response.double_clicked() {
            world.focus(node);
        }
    }
}
