//! Checks users' shaders when a scene opens, so that an error names their line and no pipeline fails later.

use std::collections::HashSet;

use anyhow::{Result, anyhow, ensure};

use crate::{
    gpu::{Switches, check_plug},
    scene::{Scene, shader::UserShader},
};

/// Between them they hold every name that a surface shader could clash with.
const SURFACE_HOSTS: [&str; 8] =
    ["input_view", "forward", "vertex_lit", "gbuffer", "identify", "motion", "list_fragments", "unlit_share"];
const EVERYTHING: [&str; 9] = [
    "LISTED",
    "HAS_NORMALS",
    "HAS_TANGENTS",
    "HAS_UVS_0",
    "USER_SHADER",
    "DETAILS",
    "SKY_SAMPLES",
    "LAYERED",
    "LIGHTING_MODEL",
];

pub fn check(scene: &Scene) -> Result<()> {
    let mut checked = HashSet::new();
    for shader in scene.materials.iter().filter_map(|it| it.shader.as_deref()).filter(|it| checked.insert(&it.name)) {
        let (moves, edits) = (shader.defines("move_vertex"), shader.defines("edit_surface"));
        ensure!(moves || edits, "{} has neither move_vertex nor edit_surface", shader.name);
        let switches = EVERYTHING
            .map(|name| (name, 1))
            .into_iter()
            .chain([("USER_MOVES", moves.into()), ("USER_EDITS", edits.into())])
            .collect();
        SURFACE_HOSTS.iter().try_for_each(|host| check_in(host, &switches, shader))?;
    }
    for shader in scene.effects.iter().map(|effect| &effect.shader) {
        ensure!(shader.defines("process"), "{} has no function named process", shader.name);
        ensure!(shader.textures.is_empty(), "{} is a full-screen pass, which cannot have textures", shader.name);
        check_in("effect", &vec![("USER_SHADER", 1)], shader)?;
    }
    Ok(())
}

fn check_in(host: &str, switches: &Switches, shader: &UserShader) -> Result<()> {
    check_plug(host, switches, &shader.code).map_err(|(line, message)| {
        anyhow!(
            "{}{}: {}",
            shader.name,
            line.map_or(String::new(), |line| format!(":{line}")),
            message.replace(UserShader::PREFIX, "")
        )
    })
}
