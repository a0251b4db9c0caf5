//! Scene files: TOML that places models and shapes, and says what glTF cannot. See docs/scene-files.md.

mod files;
mod material;
mod shader;
mod table;
mod things;

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};
use glam::Vec3;

use super::{Access, DEMO, builtin, gltf, read_file};
use crate::scene::{
    Object, Probe, Scene,
    animation::Animation,
    bounds::Bounds,
    light::Light,
    material::Material,
    settings::{Environment, Settings},
    shader::{Effect, EffectStage},
};
use files::{EXAMPLES, Files};
use table::{Table, Value};

const VERSION: f32 = 1.0;
/// In front of a built-in scene's name.
const EXAMPLE: &str = "example:";

/// What to open for each built-in scene.
pub fn examples() -> impl Iterator<Item = String> {
    EXAMPLES.files().filter_map(|file| Some(format!("{EXAMPLE}{}", file.path().to_str()?.strip_suffix(".toml")?)))
}

pub fn is_scene_file(path: &Path) -> bool {
    path.to_string_lossy().starts_with(EXAMPLE) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

pub fn import(path: &Path, access: &Access) -> Result<(Scene, Settings)> {
    let (bytes, folder) = match path.to_string_lossy().strip_prefix(EXAMPLE) {
        Some(name) => {
            let known = || format!("the examples are {}", examples().collect::<Vec<_>>().join(", "));
            (EXAMPLES.get_file(format!("{name}.toml")).with_context(known)?.contents().to_vec(), None)
        }
        None => (read_file(path)?, path.parent()),
    };
    let text = with_forward_slashes(&text_of(&bytes));
    let mut reader = Reader {
        scene: Scene::default(),
        files: Files::new(folder, access),
        companions: Vec::new(),
        materials: Vec::new(),
    };
    let settings = Value::new(&text, &table::parse_document(&text)?).table(|root| reader.read(root))?;
    material::finish(&mut reader.scene, reader.companions);
    reader.scene.animations.retain(|animation| !animation.channels.is_empty());
    Ok((reader.scene, settings))
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
}

/// In "maps\tile.png" a backslash is no escape. Text that ends in a file's extension is taken for a path.
fn with_forward_slashes(text: &str) -> String {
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
        root.each("cameras", |it| things::camera(it, &mut self.scene))?;
        let mut settings =
            Settings { camera: self.scene.cameras.first().map(|_| "0".to_owned()), ..Settings::default() };
        root.read("settings", |it| it.table(|it| self.settings(it, &mut settings)))?;
        for (name, value) in root.named("materials")? {
            let index = self.scene.add_material(Material::plain(Vec3::splat(0.8), 0.0, 0.5).named(name));
            self.materials.push(index);
            value.table(|it| material::read(it, index, &mut self.files, &mut self.scene, &mut self.companions))?;
        }
        root.each("models", |it| self.model(it))?;
        let mut geometries = HashMap::new();
        root.each("shapes", |it| self.shape(it, &mut geometries))?;
        root.each("lights", |it| {
            let light = things::light(it, things::new_light(it)?, &mut self.files, &mut self.scene)?;
            let nodes = things::place(it, &mut self.scene, true)?;
            self.scene.lights.extend(nodes.into_iter().map(|node| Light { node, ..light.clone() }));
            Ok(())
        })?;
        root.each("probes", |it| {
            let bounds = Bounds::of_points([it.need("min")?.vector()?, it.need("max")?.vector()?]);
            self.scene
                .probes
                .push(Probe { position: it.read("position", Value::vector)?.unwrap_or(bounds.centre()), bounds });
            Ok(())
        })?;
        root.each("passes", |it| {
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
                *path = value.blame(self.files.path(&path.to_string_lossy()))?;
            }
        }
        Ok(())
    }

    fn material_named(&self, value: Value) -> Result<usize> {
        let names = self.materials.iter().map(|&index| self.scene.materials[index].name.as_str());
        Ok(self.materials[value.find("material", value.text()?, names)?])
    }

    fn shape(&mut self, table: &Table, geometries: &mut HashMap<(things::Shape, u32), usize>) -> Result<()> {
        let key =
            (table.need("shape")?.choice()?, table.read("segments", |it| it.within(1.0, 512.0))?.unwrap_or(1.0) as u32);
        let geometry = *geometries.entry(key).or_insert_with(|| self.scene.add_geometry(key.0.geometry(key.1)));
        let material = table.read("material", |it| self.material_named(it))?;
        let material = material.unwrap_or_else(|| self.scene.add_material(Material::plain(Vec3::splat(0.8), 0.0, 0.5)));
        let mut object = Object::new(0, geometry, material);
        things::object(table, &mut object)?;
        let nodes = things::place(table, &mut self.scene, true)?;
        self.scene.objects.extend(nodes.into_iter().map(|node| Object { node, ..object }));
        Ok(())
    }

    fn model(&mut self, table: &Table) -> Result<()> {
        let (file, mut settings) = (table.need("file")?, Settings::default());
        for key in ["scene", "variant", "animation"] {
            table.read(key, |it| settings.set(key, &it.as_typed("")?))?;
        }
        let open = |name: &str| {
            gltf::import(&self.files.path(name)?, self.files.access, &settings)
                .with_context(|| format!("cannot open {name}"))
        };
        let model = if file.text()? == DEMO { builtin::demo().0 } else { file.blame(open(file.text()?))? };
        let animation = file.blame(model.animation(&settings))?;
        let (parent, scene) = (things::place(table, &mut self.scene, false)?[0], &mut self.scene);
        let (first_material, first_object, first_light) =
            (scene.materials.len(), scene.objects.len(), scene.lights.len());
        let channels = scene.append(model, parent, animation);
        scene.animations[0].channels.extend(channels);

        let scene = &self.scene;
        let names = [
            (
                "materials",
                "material",
                first_material,
                (first_material..scene.materials.len()).map(|it| scene.material_name(it)).collect::<Vec<_>>(),
            ),
            (
                "objects",
                "object",
                first_object,
                (first_object..scene.objects.len()).map(|it| scene.object_name(it)).collect(),
            ),
            (
                "lights",
                "light",
                first_light,
                (first_light..scene.lights.len()).map(|it| scene.light_name(it)).collect(),
            ),
        ];
        for (key, kind, first, names) in names {
            for (name, value) in table.named(key)? {
                value.find(kind, name, names.iter().map(String::as_str))?;
                for (index, _) in (first..).zip(&names).filter(|(_, it)| *it == name) {
                    value.table(|it| self.change(kind, index, it))?;
                }
            }
        }
        Ok(())
    }

    /// Overrides one of a model's materials, objects or lights.
    fn change(&mut self, kind: &str, index: usize, table: &Table) -> Result<()> {
        let node = match kind {
            "material" => return material::read(table, index, &mut self.files, &mut self.scene, &mut self.companions),
            "object" => {
                let mut object = self.scene.objects[index];
                things::object(table, &mut object)?;
                table.set("material", &mut object.material, |it| self.material_named(it))?;
                self.scene.objects[index] = object;
                object.node
            }
            _ => {
                self.scene.lights[index] =
                    things::light(table, self.scene.lights[index].clone(), &mut self.files, &mut self.scene)?;
                self.scene.lights[index].node
            }
        };
        let node = &mut self.scene.nodes[node];
        node.transform = things::transform(table, node.transform)?;
        table.set("visible", &mut node.visible, Value::flag)
    }
}
