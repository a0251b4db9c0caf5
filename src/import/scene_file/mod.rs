//! Scene files: TOML that places models and shapes, and says what glTF cannot. See docs/scene-files.md.

mod camera;
mod files;
mod light;
mod material;
mod model;
mod place;
mod shader;
mod shape;
mod table;
pub mod write;

use std::{
    collections::{HashMap, hash_map::Entry},
    path::Path,
};

use anyhow::{Context, Result};
use glam::Vec3;

use super::{Access, has_extension, read_file, text};
use crate::{
    import::user_shader::ShaderKind,
    scene::{
        Object, Probe, Scene,
        animation::Animation,
        bounds::Bounds,
        light::{Light, LightType},
        material::Material,
        merge::SharedModel,
        origins::Address,
        property::Thing,
        settings::{Environment, Settings},
        shader::{Effect, EffectStage},
    },
};
use files::{EXAMPLES, Files};
use table::{Table, Value};

const VERSION: f32 = 1.0;
/// A few lines can fairly ask for much, so the budget takes a scene file to be this much longer than it is.
const HEAD_START_BYTES: u64 = 10 << 10;
/// In front of a built-in scene's name.
pub const EXAMPLE: &str = "example:";

/// What to open for each built-in scene.
pub fn examples() -> impl Iterator<Item = String> {
    EXAMPLES.files().filter_map(|file| Some(format!("{EXAMPLE}{}", file.path().to_str()?.strip_suffix(".toml")?)))
}

pub fn is_scene_file(path: &Path) -> bool {
    path.to_string_lossy().starts_with(EXAMPLE) || has_extension(path, &["toml"])
}

pub fn import(path: &Path, access: &Access) -> Result<(Scene, Settings)> {
    let (bytes, folder) = match path.to_string_lossy().strip_prefix(EXAMPLE) {
        Some(name) => {
            let known = || format!("the examples are {}", examples().collect::<Vec<_>>().join(", "));
            (EXAMPLES.get_file(format!("{name}.toml")).with_context(known)?.contents().to_vec(), None)
        }
        None if access.text.is_some() => (Vec::new(), path.parent()),
        None => (read_file(path)?, path.parent()),
    };
    let text = match access.text.as_deref() {
        Some(text) => text.to_owned(),
        None => scene_text(&bytes)?,
    };
    let mut reader = Reader {
        scene: Scene::default(),
        files: Files::new(folder, access)?,
        models: HashMap::new(),
        companions: Vec::new(),
        materials: Vec::new(),
    };
    reader.files.budget.earn(text.len() as u64 + HEAD_START_BYTES);
    let settings = Value::new(&text, &table::parse_document(&text)?).table(|root| reader.read(root))?;
    material::finish(&mut reader.scene, reader.companions, &reader.files.budget)?;
    reader.scene.animations.retain(|animation| !animation.channels.is_empty());
    reader.scene.origins.text = Some(text);
    Ok((reader.scene, settings))
}

/// As [`Origins::text`](crate::scene::origins::Origins::text) has it.
pub fn scene_text(bytes: &[u8]) -> Result<String> {
    Ok(with_forward_slashes(&text::decode(bytes)?))
}

/// In "maps\tile.png" a backslash is no escape. Text that ends in a file's extension is taken for a path.
pub fn with_forward_slashes(text: &str) -> String {
    let is_path = |piece: &str| {
        let Some((_, extension)) = piece.rsplit_once('.') else { return false };
        (2..=4).contains(&extension.len()) && extension.chars().all(|letter| letter.is_ascii_alphanumeric())
    };
    let pieces: Vec<_> = text
        .split('"')
        .map(|piece| if is_path(piece) { piece.replace("\\\\", "/").replace('\\', "/") } else { piece.to_owned() })
        .collect();
    pieces.join("\"")
}

struct Reader<'a> {
    scene: Scene,
    files: Files<'a>,
    /// Each model that has been read, for further entries to share.
    models: HashMap<model::Source, SharedModel>,
    /// Outlines and X-rays, which are added once all objects are there.
    companions: Vec<material::Companion>,
    /// The indices of the materials that the file itself declares.
    materials: Vec<usize>,
}

impl Reader<'_> {
    fn read(&mut self, root: &Table) -> Result<Settings> {
        let version = root.need("version")?;
        if version.number()? != VERSION {
            return Err(version.error(format!("this latelight reads scene files of version {VERSION}")));
        }
        self.scene.animations.push(Animation { name: "All".to_owned(), channels: Vec::new() });

        // Each section comes after those that it can name: materials name cameras, and shapes name materials.
        root.each("cameras", |table, address| self.camera(table, address))?;
        let mut settings = Settings::default();
        if !self.scene.cameras.is_empty() {
            settings.camera = Some("0".to_owned());
        }
        if let Some(value) = root.get("settings") {
            value.table(|table| self.settings(table, &mut settings))?;
        }
        for (name, value) in root.named("materials")? {
            value.table(|table| self.material(table, name))?;
        }
        root.each("models", |table, address| self.model(table, address))?;
        let mut geometries = HashMap::new();
        root.each("shapes", |table, address| self.shape(table, address, &mut geometries))?;
        root.each("lights", |table, address| self.light(table, address))?;
        root.each("probes", |table, _| self.probe(table))?;
        root.each("passes", |table, address| self.effect(table, address))?;
        Ok(settings)
    }

    fn camera(&mut self, table: &Table, address: &Address) -> Result<()> {
        // A camera has no copies, so there is one node.
        let nodes = place::add_nodes(table, address, &self.files.budget, 0, &mut self.scene)?;
        camera::add(table, nodes[0], &mut self.scene)
    }

    fn material(&mut self, table: &Table, name: &str) -> Result<()> {
        let index = self.scene.add_material(default_material().named(name));
        self.materials.push(index);
        self.scene.origins.declare(Thing::Material(index), Address::Material(name.to_owned()));
        material::read(table, index, &mut self.files, &mut self.scene, &mut self.companions)
    }

    fn light(&mut self, table: &Table, address: &Address) -> Result<()> {
        let kind: LightType = table.need("type")?.choice()?;
        // Node 0 is a stand-in: each copy gets its own.
        let light = light::read(table, kind.light(0), &mut self.files, &mut self.scene)?;
        for node in place::add_nodes(table, address, &self.files.budget, 0, &mut self.scene)? {
            self.scene.origins.declare(Thing::Light(self.scene.lights.len()), address.clone());
            self.scene.lights.push(Light { node, ..light.clone() });
        }
        Ok(())
    }

    fn probe(&mut self, table: &Table) -> Result<()> {
        let bounds = Bounds::of_points([table.need("min")?.vector()?, table.need("max")?.vector()?]);
        let position = table.read("position", Value::vector)?.unwrap_or(bounds.centre());
        self.scene.probes.push(Probe { position, bounds });
        Ok(())
    }

    fn effect(&mut self, table: &Table, address: &Address) -> Result<()> {
        self.scene.origins.declare(Thing::Effect(self.scene.effects.len()), address.clone());
        let mut shader = self.files.shader(table.need("shader")?, ShaderKind::Effect)?;
        shader::set_parameters(table, &mut shader)?;
        let stage = table.read("stage", Value::choice)?.unwrap_or(EffectStage::BeforeTonemap);
        self.scene.effects.push(Effect { shader, stage });
        Ok(())
    }

    fn settings(&self, table: &Table, settings: &mut Settings) -> Result<()> {
        for name in Settings::KEYS.iter().map(|key| key.name()) {
            let Some(value) = table.get(&name) else { continue };
            let separator = if name == "size" { "x" } else { "," };
            value.blame(settings.set(&name, &value.as_typed(separator)?))?;
            // The file's name is relative to the scene file.
            if name == "environment"
                && let Environment::File(path) = &mut settings.environment
            {
                *path = value.blame(self.files.environment(&path.to_string_lossy()))?;
            }
        }
        Ok(())
    }

    fn material_named(&self, value: Value) -> Result<usize> {
        let names = self.materials.iter().map(|&index| self.scene.materials[index].name.as_str());
        Ok(self.materials[value.find("material", value.text()?, names)?])
    }

    /// `geometries` has the geometry of each shape and segment count so far, for further entries to share.
    fn shape(
        &mut self,
        table: &Table,
        address: &Address,
        geometries: &mut HashMap<(shape::Shape, u32), usize>,
    ) -> Result<()> {
        let shape: shape::Shape = table.need("shape")?.choice()?;
        let segments = table.read("segments", |value| value.within(1.0, 512.0))?.unwrap_or(1.0) as u32;
        let geometry = match geometries.entry((shape, segments)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let geometry = shape.geometry(segments);
                table.blame(self.files.budget.spend(geometry.bytes() as u64, 1))?;
                *new.insert(self.scene.add_geometry(geometry))
            }
        };
        let material = match table.get("material") {
            Some(name) => self.material_named(name)?,
            None => self.scene.add_material(default_material()),
        };
        // Node 0 is a stand-in: each copy gets its own.
        let mut object = Object::new(0, geometry, material);
        shape::object(table, &mut object)?;
        let nodes = place::add_nodes(table, address, &self.files.budget, 0, &mut self.scene)?;
        self.scene.objects.extend(nodes.into_iter().map(|node| Object { node, ..object }));
        Ok(())
    }
}

/// A light grey non-metal, for what the file says no more about.
fn default_material() -> Material {
    Material::plain(Vec3::splat(0.8), 0.0, 0.5)
}
