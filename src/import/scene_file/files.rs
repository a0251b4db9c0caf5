//! The files that a scene file names: on disk beside it, or among the built-in examples.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};

use super::{EXAMPLE, shader, table::Value};
use crate::{
    import::{Access, budget::Budget, image, read_file},
    scene::{
        Scene,
        shader::UserShader,
        texture::{Encoding, Image},
    },
};

pub static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

pub struct Files<'a> {
    /// `None` for a built-in scene.
    folder: Option<PathBuf>,
    pub access: &'a Access,
    images: HashMap<(String, Encoding), usize>,
}

impl<'a> Files<'a> {
    pub fn new(folder: Option<&Path>, access: &'a Access) -> Self {
        Self { folder: folder.map(Path::to_owned), access, images: HashMap::new() }
    }

    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        ensure!(!name.starts_with("//") && !name.contains("://"), "{name} is an address; latelight reads only files");
        Ok(self.access.note(self.folder.as_deref().unwrap_or(Path::new("")).join(name)))
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = match name.strip_prefix(EXAMPLE).or(self.folder.is_none().then_some(name)) {
            Some(name) => EXAMPLES.get_file(name).map(|file| file.contents().to_vec()).context("it is not built in"),
            None => read_file(&self.path(name)?),
        };
        bytes.with_context(|| format!("cannot read {name}"))
    }

    /// Adds it to the scene, once.
    pub fn image(&mut self, value: Value, encoding: Encoding, scene: &mut Scene) -> Result<usize> {
        let key = (value.text()?.to_owned(), encoding);
        if let Some(&image) = self.images.get(&key) {
            return Ok(image);
        }
        let (bytes, budget) = (value.blame(self.read(&key.0))?, Budget::default());
        budget.earn(bytes.len() as u64);
        let decoded = image::decode_texture(&bytes, encoding, None, &budget);
        let image = Image { name: key.0.clone(), ..value.blame(decoded.and_then(|it| self.access.hand_over(it)))? };
        Ok(*self.images.entry(key).or_insert(scene.add_image(image)))
    }

    /// A .wgsl file, or the name of a built-in one.
    pub fn shader(&self, value: Value) -> Result<UserShader> {
        let name = value.text()?;
        let bytes = if name.to_lowercase().ends_with(".wgsl") {
            value.blame(self.read(name))?
        } else {
            let built_in: Vec<_> = EXAMPLES.get_dir("shaders").into_iter().flat_map(Dir::files).collect();
            built_in[value.find(
                "built-in shader",
                name,
                built_in.iter().filter_map(|it| it.path().file_stem()?.to_str()),
            )?]
            .contents()
            .to_vec()
        };
        shader::expand(name, &super::text_of(&bytes))
    }
}
