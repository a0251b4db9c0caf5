//! Edits into scene files: what is written is what is read, and the rest of the text stays.

use std::path::Path;

use fastrand::Rng;
use latelight::{
    import::{self, write::Saving},
    scene::{
        Scene,
        edits::{Edit, Patcher},
        light::LightType,
        material::Factor,
        origins::Address,
        property::{Property, Thing},
        settings::{Choice, Settings},
        value::Value,
    },
};

use crate::support::gltf::{File, png, write};

const BY_HAND: &str = r#"# A room.
version = 1 # for now

cameras = [{ position = [0, 1, 5], target = [0, 0, 0] }] # inline

[settings]
# Dim.
environment = "skies/grey.png"
bloom = 0.1    # a little

[materials.glass]
base-color = [1, 1, 1, 0.5] # see-through
textures.normal = 'skies\grey.png'

[[shapes]]  # The floor.
shape = "plane"
material = "glass"

[[models]]
file = "squares.glb"
materials.Paint = { roughness = 0.5 } # worn

[[lights]]
type = "spot"
position = [1, 2, 3] # high up
# At the middle.
target = [0, 0, 0] # roughly
# The end.
"#;

fn properties() -> Vec<Property> {
    use Property::*;
    let plain = [Visible, Position, Rotation, Scale, Removed, Color, Intensity, Range, InnerAngle, OuterAngle, Size];
    let factors = latelight::scene::material::Factor::ALL.iter().map(|&factor| Factor(factor));
    let parameters = ["strength", "speed", "radius", "tint"].map(|name| Parameter(name.to_owned()));
    plain.into_iter().chain([Importance, Shadows, Alpha, DoubleSided]).chain(factors).chain(parameters).collect()
}

fn things(scene: &Scene) -> Vec<Thing> {
    let kinds = [
        (Thing::Node as fn(usize) -> Thing, scene.nodes.len()),
        (Thing::Light, scene.lights.len()),
        (Thing::Material, scene.materials.len()),
        (Thing::Effect, scene.effects.len()),
    ];
    kinds.into_iter().flat_map(|(kind, count)| (0..count).map(kind)).collect()
}

fn random_edits(scene: &Scene, random: &mut Rng) -> Vec<Edit> {
    let (things, properties) = (things(scene), properties());
    let edit = |_| {
        let (thing, property) = (*random.choice(&things)?, random.choice(&properties)?.clone());
        let is_derived = matches!(thing, Thing::Node(node) if scene.origins.derived.contains(&node));
        let value = match (property.get(scene, thing).filter(|_| !is_derived)?, &property) {
            (_, Property::Importance) => Value::text("important"),
            (_, Property::Alpha) => Value::text("mask"),
            (Value::Flag(flag), _) => Value::Flag(!flag),
            (old, _) => {
                Value::Numbers((0..old.numbers().len().max(1)).map(|_| f64::from(random.u8(1..64)) / 64.0).collect())
            }
        };
        Some(Edit { address: scene.address_of(thing)?, property, value })
    };
    let mut edits: Vec<Edit> = Vec::new();
    for edit in (0..600).filter_map(edit) {
        edits.retain(|it| (&it.address, &it.property) != (&edit.address, &edit.property));
        edits.push(edit);
    }
    edits
}

fn saved(source: &Path, scene: &Scene, edits: &[Edit], settings: &[(String, Value)], destination: &Path) -> String {
    let text = Saving { source, text: scene.origins.text.as_deref(), edits, settings, camera_path: None, destination }
        .text()
        .unwrap();
    std::fs::write(destination, &text).unwrap();
    text
}

fn room(folder: &Path, text: &str) -> std::path::PathBuf {
    std::fs::create_dir_all(folder.join("skies")).unwrap();
    write(folder, "skies/grey.png", &png(2, &[[128; 4]; 2]));
    write(folder, "squares.glb", &File::lit_squares(&["Twin", "Twin", "", "a \"b\".c"]).binary());
    write(folder, "room.toml", text.as_bytes())
}

#[test]
fn any_edits_to_any_scene_file_are_read_back_from_another_folder() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let examples = import::examples().skip(1).map(Into::into);
    for (seed, source) in (0..).zip(examples.chain([room(folder.path(), BY_HAND)])) {
        let (mut scene, _) = import::open(&source).unwrap();
        let (edits, destination) =
            (random_edits(&scene, &mut Rng::with_seed(seed)), elsewhere.path().join("copy.toml"));
        assert!(edits.len() > 20);
        let text = saved(&source, &scene, &edits, &[], &destination);
        Patcher::default().apply(&mut scene, &edits);
        let (reopened, settings) = import::open(&destination).unwrap_or_else(|error| panic!("{error:#}\n{text}"));
        import::environment(&settings.environment).unwrap();
        for Edit { address, .. } in &edits {
            for (thing, property) in scene
                .things_at(address)
                .into_iter()
                .flat_map(|it| properties().into_iter().map(move |property| (it, property)))
            {
                let [ours, theirs] = [&scene, &reopened].map(|scene| property.get(scene, thing));
                let numbers = ours.iter().zip(&theirs).flat_map(|(a, b)| a.numbers().iter().zip(b.numbers()));
                let is_near = numbers.clone().count() > 0 && numbers.into_iter().all(|(a, b)| (a - b).abs() < 1e-3);
                assert!(ours == theirs || is_near, "{source:?} {address:?} {property:?}: {ours:?} became {theirs:?}");
            }
        }
    }
}

#[test]
fn a_hand_written_file_keeps_its_comments_and_line_ends() {
    for text in [BY_HAND.to_owned(), BY_HAND.replace('\n', "\r\n")] {
        let folder = tempfile::tempdir().unwrap();
        let file = room(folder.path(), &text);
        let (scene, _) = import::open(&file).unwrap();
        assert_eq!(saved(&file, &scene, &[], &[], &file), text);

        let numbers = |numbers: &[f64]| Value::Numbers(numbers.into());
        let new = Address::NewLight(LightType::Point, "Fill".to_owned());
        let edits = [
            (Address::Entry("lights", 0), Property::Position, numbers(&[1.0, 4.0, 3.0])),
            (Address::Entry("lights", 0), Property::Rotation, numbers(&[-45.0, 0.0, 0.0])),
            (Address::Material("glass".to_owned()), Property::Factor(Factor::BaseColor), numbers(&[0.25, 0.5, 1.0])),
            (scene.address_of(Thing::Material(1)).unwrap(), Property::Factor(Factor::Roughness), numbers(&[0.75])),
            (new.clone(), Property::Removed, Value::Flag(false)),
            (new, Property::Intensity, numbers(&[2.0])),
        ];
        let edits = edits.map(|(address, property, value)| Edit { address, property, value });
        let written = saved(&file, &scene, &edits, &[("bloom".to_owned(), numbers(&[0.2]))], &file);
        let due = BY_HAND
            .replace("0.1    #", "0.2    #")
            .replace("[1, 1, 1, 0.5]", "[0.25, 0.5, 1, 0.5]")
            .replace("roughness = 0.5", "roughness = 0.75")
            .replace("[1, 2, 3]", "[1, 4, 3]")
            .replace(
                "target = [0, 0, 0] # roughly\n",
                "rotation = [-45, 0, 0] # roughly\n\n[[lights]]\nname = \"Fill\"\ntype = \"point\"\nintensity = 2\n",
            );
        assert_eq!(written, if text.contains('\r') { due.replace('\n', "\r\n") } else { due });
    }
}

#[test]
fn every_setting_is_read_back_as_it_is_written() {
    let mut changed = Settings::default();
    let flags = "path=forward prepass=on pixel-lights=unlimited size=3x4 camera=Side eye=-1,0.1,1e9 target=0,0,0 fov=30.5 \
                 time=0.1 lights=9 environment=a.hdr background=0a0b0c shadows=off fog-color=010203 exposure=1e-7 view=uv";
    flags
        .split_whitespace()
        .filter_map(|flag| flag.split_once('='))
        .for_each(|(key, text)| changed.set(key, text).unwrap());
    let unchanged = Settings { camera: changed.camera.clone(), time: changed.time, ..Settings::default() };
    for (wanted, mut base) in [(changed.clone(), Settings::default()), (unchanged, changed)] {
        wanted.changes_from(&base.clone()).iter().for_each(|(key, value)| base.set(key, &value.typed()).unwrap());
        assert_eq!(base, wanted);
    }
}
