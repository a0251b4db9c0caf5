use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::{print, printable};
use crate::{
    import,
    scene::{Scene, light::LightKind, pose::Pose},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .gltf or .glb file, or `demo`
    scene: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    nodes: usize,
    objects: usize,
    triangles: usize,
    materials: usize,
    textures: usize,
    texture_bytes: usize,
    lights: Lights,
    bounds: [[f32; 3]; 2],
    cameras: Vec<Camera<'a>>,
    animations: Vec<Animation<'a>>,
    fallback: Vec<Fallback<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Lights {
    directional: usize,
    point: usize,
    spot: usize,
}

#[derive(Serialize)]
struct Camera<'a> {
    index: usize,
    name: &'a str,
}

#[derive(Serialize)]
struct Animation<'a> {
    name: &'a str,
    seconds: f32,
}

/// A material that the G-buffer cannot hold.
#[derive(Serialize)]
struct Fallback<'a> {
    material: usize,
    name: &'a str,
    reason: &'static str,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (scene, _) = import::open(&arguments.scene)?;
    let report = Report::new(&scene);
    print(&if arguments.json { serde_json::to_string_pretty(&report)? } else { report.text() })
}

impl<'a> Report<'a> {
    fn new(scene: &'a Scene) -> Self {
        let bounds = Pose::at_rest(scene).bounds();
        let lights =
            |is_kind: fn(LightKind) -> bool| scene.lights.iter().filter(|light| is_kind(light.emitter.kind)).count();
        let materials = scene.materials.iter().enumerate();
        Self {
            nodes: scene.nodes.len(),
            objects: scene.objects.len(),
            triangles: scene.triangle_count(),
            materials: scene.materials.len(),
            textures: scene.images.len(),
            texture_bytes: scene
                .images
                .iter()
                .flat_map(|image| &image.levels)
                .map(|level| size_of_val(&level.texels[..]))
                .sum(),
            lights: Lights {
                directional: lights(|kind| kind == LightKind::Directional),
                point: lights(|kind| kind == LightKind::Point),
                spot: lights(|kind| matches!(kind, LightKind::Spot { .. })),
            },
            bounds: [bounds.min.into(), bounds.max.into()],
            cameras: scene.cameras.iter().map(|camera| Camera { index: camera.index, name: &camera.name }).collect(),
            animations: scene
                .animations
                .iter()
                .map(|it| Animation { name: &it.name, seconds: it.duration() })
                .collect(),
            fallback: materials
                .filter_map(|(material, it)| Some(Fallback { material, name: &it.name, reason: it.fallback_reason()? }))
                .collect(),
            warnings: &scene.warnings,
        }
    }

    fn text(&self) -> String {
        let Lights { directional, point, spot } = self.lights;
        let mut rows = vec![
            ("nodes", self.nodes.to_string()),
            ("objects", self.objects.to_string()),
            ("triangles", self.triangles.to_string()),
            ("materials", self.materials.to_string()),
            ("textures", format!("{} ({:.1} MB with mipmaps)", self.textures, self.texture_bytes as f64 / 1e6)),
            ("lights", format!("{directional} directional, {point} point, {spot} spot")),
            ("bounds", format!("{:?} to {:?}", self.bounds[0], self.bounds[1])),
        ];
        rows.extend(self.cameras.iter().map(|it| ("camera", format!("{} {:?}", it.index, it.name))));
        rows.extend(self.animations.iter().map(|it| ("animation", format!("{:?}, {} s", it.name, it.seconds))));
        rows.extend(
            self.fallback
                .iter()
                .map(|it| ("fallback", format!("material {} {:?}: {}", it.material, it.name, it.reason))),
        );
        rows.extend(self.warnings.iter().map(|warning| ("warning", printable(warning))));
        rows.iter().map(|(label, value)| format!("{label:11}{value}")).collect::<Vec<_>>().join("\n")
    }
}
