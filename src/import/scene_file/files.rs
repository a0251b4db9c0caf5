//! The files that a scene file names: on disk beside it, or among the built-in examples.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};

use super::{EXAMPLE, table::Value};
use crate::{
    import::user_shader::{self, ShaderKind},
    import::{
        Access,
        budget::Budget,
        files_of_environment,
        image::{Role, decode_texture},
        locate::{Confinement, WIDEN_THE_ROOT, ignoring_case},
        read_file, text,
    },
    scene::{Scene, settings::Environment, shader::UserShader, texture::Image},
};

pub static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

pub struct Files<'a> {
    /// `None` for a built-in scene.
    folder: Option<PathBuf>,
    /// Only under `--root`.
    confinement: Option<Confinement>,
    pub access: &'a Access,
    /// For all that the scene file itself makes: images, shapes and copies. A model is read within its own.
    pub budget: Budget,
    /// The files whose bytes have been added to the budget.
    counted: HashSet<PathBuf>,
    /// The index in the scene of each image so far, by its file's name and its use.
    images: HashMap<(String, Role), usize>,
    /// The images of the lights' falloff curves, by their texels.
    pub curves: HashMap<Vec<[u8; 4]>, usize>,
}

impl<'a> Files<'a> {
    pub fn new(folder: Option<&Path>, access: &'a Access) -> Result<Self> {
        let confinement = match folder {
            Some(folder) if access.root.is_some() => Some(Confinement::new(folder, access)?),
            _ => None,
        };
        Ok(Self {
            folder: folder.map(Path::to_owned),
            confinement,
            access,
            budget: Budget::default(),
            counted: HashSet::new(),
            images: HashMap::new(),
            curves: HashMap::new(),
        })
    }

    /// Where a file that the scene file names is, if it may be read.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        ensure!(!name.starts_with("//") && !name.contains("://"), "{name} is an address; latelight reads only files");
        let path = self.access.note(ignoring_case(self.folder.as_deref().unwrap_or(Path::new("")), &name));
        self.admit(&path, &name)?;
        Ok(path)
    }

    /// A file, or a folder of faces, each of which may be a link.
    pub fn environment(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name)?;
        for face in files_of_environment(&Environment::File(path.clone())) {
            self.admit(&face, &face.to_string_lossy())?;
        }
        Ok(path)
    }

    fn admit(&self, path: &Path, name: &str) -> Result<()> {
        match &self.confinement {
            Some(confinement) => confinement.admit(path, name, WIDEN_THE_ROOT),
            None => Ok(()),
        }
    }

    /// Adds a file's bytes to the budget, once under all of its names.
    pub fn earn_from(&mut self, file: &Path) {
        if let (Ok(file), Ok(metadata)) = (file.canonicalize(), file.metadata())
            && self.counted.insert(file)
        {
            self.budget.earn(metadata.len());
        }
    }

    fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        // All that a built-in scene names is built in, with the prefix or without.
        let built_in_name = match name.strip_prefix(EXAMPLE) {
            None if self.folder.is_none() => Some(name),
            stripped => stripped,
        };
        let bytes = match built_in_name {
            Some(name) => EXAMPLES.get_file(name).map(|file| file.contents().to_vec()).context("it is not built in"),
            None => {
                let path = self.path(name)?;
                self.earn_from(&path);
                read_file(&path)
            }
        };
        bytes.with_context(|| format!("cannot read {name}"))
    }

    /// Adds it to the scene, once.
    pub fn image(&mut self, value: Value, role: Role, scene: &mut Scene) -> Result<usize> {
        let name = value.text()?.to_owned();
        if let Some(&image) = self.images.get(&(name.clone(), role)) {
            return Ok(image);
        }
        let decoded = decode_texture(&value.blame(self.read(&name))?, role, &self.budget);
        let decoded = value.blame(decoded)?;
        let image = value.blame(self.access.hand_over(decoded))?;
        let index = scene.add_image(Image { name: name.clone(), ..image });
        self.images.insert((name, role), index);
        Ok(index)
    }

    /// A .wgsl file, or the name of a built-in one.
    pub fn shader(&mut self, value: Value, kind: ShaderKind) -> Result<UserShader> {
        let name = value.text()?;
        let bytes = if name.to_lowercase().ends_with(".wgsl") {
            value.blame(self.read(name))?
        } else {
            let built_in: Vec<_> = EXAMPLES.get_dir("shaders").into_iter().flat_map(Dir::files).collect();
            let names = built_in.iter().filter_map(|file| file.path().file_stem()?.to_str());
            let index = value.find("built-in shader", name, names)?;
            built_in[index].contents().to_vec()
        };
        user_shader::parse(name, &text::decode(&bytes).with_context(|| name.to_owned())?, kind)
    }
}
