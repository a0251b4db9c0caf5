//! The lines of a user's shader that are not WGSL. Each becomes functions on the same line, so errors keep their lines.
//!
//! `#parameter NAME VALUE LOW HIGH`, `#color NAME R G B`, `#texture NAME`, `#data NAME` and `#margin DISTANCE`.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec3, Vec4};

use crate::scene::{
    material::Slot,
    shader::{MOST_PARAMETERS, Parameter},
    texture::Encoding,
};

/// See the fields of [`UserShader`](crate::scene::shader::UserShader).
#[derive(Default)]
pub struct Expanded {
    pub source: String,
    pub parameters: Vec<Parameter>,
    pub textures: Vec<(String, Encoding)>,
    pub margin: f32,
}

/// `name` is the file's, for messages.
pub fn expand(name: &str, text: &str) -> Result<Expanded> {
    let mut expanded = Expanded::default();
    for (number, line) in (1..).zip(text.lines()) {
        let code = match line.trim_start().strip_prefix('#') {
            Some(directive) => &expanded.declare(directive).with_context(|| format!("{name}:{number}"))?,
            None => line,
        };
        expanded.source.extend([code, "\n"]);
    }
    Ok(expanded)
}

impl Expanded {
    /// Returns the WGSL that takes its place.
    fn declare(&mut self, directive: &str) -> Result<String> {
        let without_comment = directive.split("//").next().unwrap_or_default();
        let words: Vec<_> = without_comment.split_whitespace().collect();
        let numbers: Vec<f32> =
            words.iter().filter_map(|word| word.parse().ok()).filter(|number: &f32| number.is_finite()).collect();
        match (&words[..], &numbers[..]) {
            (&["parameter", name, _, _, _], &[value, low, high]) if low < high => {
                let index = self.add_parameter(name, Vec4::splat(value), Some(low..=high))?;
                Ok(format!("fn {name}() -> f32 {{ return latelight_parameter({index}u).x; }}"))
            }
            (&["color", name, _, _, _], &[red, green, blue]) => {
                let index = self.add_parameter(name, Vec3::new(red, green, blue).extend(1.0), None)?;
                Ok(format!("fn {name}() -> vec3f {{ return latelight_parameter({index}u).rgb; }}"))
            }
            (&["texture", name], _) => self.add_texture(name, Encoding::Srgb),
            (&["data", name], _) => self.add_texture(name, Encoding::Linear),
            (["margin", _], &[margin]) => {
                self.margin = margin.abs();
                Ok(String::new())
            }
            _ => bail!(
                "expected #parameter NAME VALUE LOW HIGH, #color NAME R G B, #texture NAME, #data NAME or #margin DISTANCE"
            ),
        }
    }

    fn add_parameter(&mut self, name: &str, value: Vec4, range: Option<RangeInclusive<f32>>) -> Result<usize> {
        ensure!(self.parameters.len() < MOST_PARAMETERS, "a shader may have {MOST_PARAMETERS} parameters");
        self.parameters.push(Parameter { name: name.to_owned(), value, range });
        Ok(self.parameters.len() - 1)
    }

    fn add_texture(&mut self, name: &str, encoding: Encoding) -> Result<String> {
        let index = self.textures.len();
        ensure!(index < Slot::USER.len(), "a shader may have {} textures", Slot::USER.len());
        self.textures.push((name.to_owned(), encoding));
        Ok(format!(
            "fn {name}(uv: vec2f) -> vec4f {{ return latelight_texture({index}u, uv); }} \
             fn {name}_level(uv: vec2f, level: f32) -> vec4f {{ return latelight_texture_level({index}u, uv, level); }}"
        ))
    }
}
