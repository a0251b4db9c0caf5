//! The values that a scene file gives a shader's parameters.

use anyhow::Result;
use glam::Vec3;

use super::table::Table;
use crate::scene::shader::UserShader;

pub fn set_parameters(table: &Table, shader: &mut UserShader) -> Result<()> {
    for (name, value) in table.named("parameters")? {
        let index = value.find("parameter", name, shader.parameters.iter().map(|it| it.name.as_str()))?;
        let parameter = &mut shader.parameters[index];
        parameter.value =
            if parameter.range.is_some() { Vec3::splat(value.number()?) } else { value.tint()? }.extend(1.0);
    }
    Ok(())
}
