use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::{drawing::RootFlag, terminal::print};
use crate::{
    import,
    scene::{Scene, light::LightKind, pose::Pose},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  latelight info model.glb\n  latelight info model.glb --json")]
pub struct Arguments {
    /// A scene file, a model (.gltf, .glb, .vrm or .zip), or `demo`
    scene: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    root: RootFlag,
}

#[derive(Serialize)]
struct Report<'a> {
    nodes: usize,
    objects: usize,
    triangles: usize,
    materials: usize,
    textures: usize,
    /// With mipmaps.
    texture_bytes: usize,
    lights: Lights,
    /// The least and the greatest corner at rest, in world space.
    bounds: [[f64; 3]; 2],
    cameras: Vec<Camera<'a>>,
    animations: Vec<Animation<'a>>,
    scenes: &'a [String],
    variants: &'a [String],
    extensions: &'a [String],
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
    reason: String,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (scene, _) = import::open_with(&arguments.scene, &arguments.root.access(), &|settings| settings)?;
    let report = Report::new(&scene);
    print(&if arguments.json { serde_json::to_string_pretty(&report)? } else { report.text() })
}

impl<'a> Report<'a> {
    fn new(scene: &'a Scene) -> Self {
        let bounds = Pose::at_rest(scene).bounds();
        let count_lights =
            |is_kind: fn(LightKind) -> bool| scene.shining_lights().filter(|light| is_kind(light.emitter.kind)).count();
        let mut fallback = Vec::new();
        for (index, material) in scene.materials.iter().enumerate() {
            if let Some(reason) = material.fallback_reason() {
                fallback.push(Fallback { material: index, name: &material.name, reason });
            }
        }
        Self {
            nodes: scene.nodes.len(),
            objects: scene.objects.len(),
            triangles: scene.triangle_count(),
            materials: scene.materials.len(),
            textures: scene.images.len(),
            texture_bytes: scene.images.iter().map(|image| image.bytes()).sum(),
            lights: Lights {
                directional: count_lights(|kind| kind == LightKind::Directional),
                point: count_lights(|kind| kind == LightKind::Point),
                spot: count_lights(|kind| matches!(kind, LightKind::Spot { .. })),
            },
            bounds: [bounds.min, bounds.max].map(|corner| (scene.origin + corner.as_dvec3()).into()),
            cameras: scene.cameras.iter().map(|camera| Camera { index: camera.index, name: &camera.name }).collect(),
            animations: scene
                .animations
                .iter()
                .map(|animation| Animation { name: &animation.name, seconds: animation.duration() })
                .collect(),
            fallback,
            scenes: &scene.file_scenes,
            variants: &scene.variants,
            extensions: &scene.extensions,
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
            ("bounds", self.bounds.map(|[x, y, z]| format!("{x:.4},{y:.4},{z:.4}")).join(" to ")),
        ];
        for Camera { index, name } in &self.cameras {
            rows.push(("camera", format!("{index} {name:?}")));
        }
        for Animation { name, seconds } in &self.animations {
            rows.push(("animation", format!("{name:?}, {seconds} s")));
        }
        for Fallback { material, name, reason } in &self.fallback {
            rows.push(("fallback", format!("material {material} {name:?}: {reason}")));
        }
        if self.scenes.len() > 1 {
            for (index, name) in self.scenes.iter().enumerate() {
                rows.push(("scene", format!("{index} {name:?}")));
            }
        }
        for (index, name) in self.variants.iter().enumerate() {
            rows.push(("variant", format!("{index} {name:?}")));
        }
        for name in self.extensions {
            rows.push(("extension", name.clone()));
        }
        for warning in self.warnings {
            rows.push(("warning", warning.clone()));
        }
        rows.iter().map(|(label, value)| format!("{label:11}{value}")).collect::<Vec<_>>().join("\n")
    }
}
