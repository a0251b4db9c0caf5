//! A camera's keys.

use anyhow::Result;

use super::table::{Table, Value};
use crate::scene::{
    Scene,
    camera::{DEFAULT_FOV_DEGREES, Lens, NodeCamera},
};

pub fn add(table: &Table, node: usize, scene: &mut Scene) -> Result<()> {
    let near = table.read("near", |value| value.within(1e-9, 1e9))?.unwrap_or(0.02);
    let far = table.read("far", |value| value.within(near * 1.01, 1e12))?;
    let fov = table.read("fov", |value| value.within(0.01, 179.0))?.unwrap_or(DEFAULT_FOV_DEGREES).to_radians();
    let lens = match table.read("orthographic-height", |value| value.within(1e-9, 1e9))? {
        Some(height) => {
            Lens::Orthographic { half_height: height / 2.0, near, far: far.unwrap_or(near + 100.0 * height) }
        }
        None => Lens::Perspective { fov, near, far: far.unwrap_or(f32::INFINITY) },
    };
    let name = scene.nodes[node].name.clone();
    let path = table.read("path", Value::choice)?;
    scene.cameras.push(NodeCamera { name, index: scene.cameras.len(), node, lens, width: None, path });
    Ok(())
}
