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
use crate::scene::{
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
    let text = access.text.as_deref().map_or_else(|| scene_text(&bytes), |text| Ok(text.to_owned()))?;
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
        piece
            .rsplit_once('.')
            .is_some_and(|(_, end)| (2..=4).contains(&end.len()) && end.chars().all(|it| it.is_ascii_alphanumeric()))
    };
    text.split('"')
        .map(|piece| if is_path(piece) { piece.replace("\\\\", "/").replace('\\', "/") } else { piece.to_owned() })
        .collect::<Vec<_>>()
        .join("\"")
}

struct Reader<'a> {
    scene: Scene,
    files: Files<'a>,
    models: HashMap<model::Source, SharedModel>,
    companions: Vec<material::Companion>,
    /// The file's own.
    materials: Vec<usize>,
}

impl Reader<'_> {
    fn read(&mut self, root: &Table) -> Result<Settings> {
        let version = root.need("version")?;
        if version.number()? != VERSION {
            return Err(version.error(format!("this latelight reads scene files of version {VERSION}")));
        }
        self.scene.animations.push(Animation { name: "All".to_owned(), channels: Vec::new() });
        root.each("cameras", |it, address| {
            let node = place::add_nodes(it, address, &self.files.budget, 0, &mut self.scene)?[0];
            camera::add(it, node, &mut self.scene)
        })?;
        let mut settings =
            Settings { camera: self.scene.cameras.first().map(|_| "0".to_owned()), ..Settings::default() };
        root.read("settings", |it| it.table(|it| self.settings(it, &mut settings)))?;
        for (name, value) in root.named("materials")? {
            let index = self.scene.add_material(Material::plain(Vec3::splat(0.8), 0.0, 0.5).named(name));
            self.materials.push(index);
            self.scene.origins.own.push((Thing::Material(index), Address::Material(name.to_owned())));
            value.table(|it| material::read(it, index, &mut self.files, &mut self.scene, &mut self.companions))?;
        }
        root.each("models", |it, address| self.model(it, address))?;
        let mut geometries = HashMap::new();
        root.each("shapes", |it, address| self.shape(it, address, &mut geometries))?;
        root.each("lights", |it, address| {
            let light =
                light::read(it, it.need("type")?.choice::<LightType>()?.light(0), &mut self.files, &mut self.scene)?;
            for node in place::add_nodes(it, address, &self.files.budget, 0, &mut self.scene)? {
                self.scene.origins.own.push((Thing::Light(self.scene.lights.len()), address.clone()));
                self.scene.lights.push(Light { node, ..light.clone() });
            }
            Ok(())
        })?;
        root.each("probes", |it, _| {
            let bounds = Bounds::of_points([it.need("min")?.vector()?, it.need("max")?.vector()?]);
            self.scene
                .probes
                .push(Probe { position: it.read("position", Value::vector)?.unwrap_or(bounds.centre()), bounds });
            Ok(())
        })?;
        root.each("passes", |it, address| {
            self.scene.origins.own.push((Thing::Effect(self.scene.effects.len()), address.clone()));
            let mut shader = self.files.shader(it.need("shader")?)?;
            shader::set_parameters(it, &mut shader)?;
            self.scene
                .effects
                .push(Effect { shader, stage: it.read("stage", Value::choice)?.unwrap_or(EffectStage::BeforeTonemap) });
            Ok(())
        })?;
        Ok(settings)
    }

    fn settings(&self, table: &Table, settings: &mut Settings) -> Result<()> {
        for name in Settings::KEYS.iter().map(|key| key.name()) {
            let Some(value) = table.get(&name) else { continue };
            value.blame(settings.set(&name, &value.as_typed(if name == "size" { "x" } else { "," })?))?;
            if let (Environment::File(path), "environment") = (&mut settings.environment, name.as_str()) {
                *path = value.blame(self.files.environment(&path.to_string_lossy()))?;
            }
        }
        Ok(())
    }

    fn material_named(&self, value: Value) -> Result<usize> {
        let names = self.materials.iter().map(|&index| self.scene.materials[index].name.as_str());
        Ok(self.materials[value.find("material", value.text()?, names)?])
    }

    fn shape(
        &mut self,
        table: &Table,
        address: &Address,
        geometries: &mut HashMap<(shape::Shape, u32), usize>,
    ) -> Result<()> {
        let shape: shape::Shape = table.need("shape")?.choice()?;
        let segments = table.read("segments", |it| it.within(1.0, 512.0))?.unwrap_or(1.0) as u32;
        let geometry = match geometries.entry((shape, segments)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let geometry = shape.geometry(segments);
                table.blame(self.files.budget.spend(geometry.bytes() as u64, 1))?;
                *new.insert(self.scene.add_geometry(geometry))
            }
        };
        let material = table.read("material", |it| self.material_named(it))?;
        let material = material.unwrap_or_else(|| self.scene.add_material(Material::plain(Vec3::splat(0.8), 0.0, 0.5)));
        let mut object = Object::new(0, geometry, material);
        shape::object(table, &mut object)?;
        let nodes = place::add_nodes(table, address, &self.files.budget, 0, &mut self.scene)?;
        self.scene.objects.extend(nodes.into_iter().map(|node| Object { node, ..object }));
        Ok(())
    }
}
