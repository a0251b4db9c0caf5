//! Names come from files, and end up in terminals, pages and commands.

use super::Scene;

/// With a space for each control character.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Scene {
    /// Whatever looks a thing up by name must make that name [`printable`] too.
    pub fn make_names_printable(&mut self) {
        let names = (self.nodes.iter_mut().map(|node| &mut node.name))
            .chain(self.geometries.iter_mut().map(|geometry| &mut geometry.name))
            .chain(self.materials.iter_mut().map(|material| &mut material.name))
            .chain(self.images.iter_mut().map(|image| &mut image.name))
            .chain(self.cameras.iter_mut().map(|camera| &mut camera.name))
            .chain(self.animations.iter_mut().map(|animation| &mut animation.name))
            .chain(&mut self.file_scenes)
            .chain(&mut self.variants)
            .chain(&mut self.extensions)
            .chain(&mut self.warnings);
        for name in names.filter(|name| name.contains(char::is_control)) {
            *name = printable(name);
        }
    }
}
