//! A user's WGSL: a surface shader, or a full-screen pass.

use std::{ops::RangeInclusive, sync::Arc};

use glam::Vec4;

use super::{settings::choice, texture::Encoding};

pub const MOST_PARAMETERS: usize = 16;

#[derive(Clone)]
pub struct UserShader {
    /// Its file, for messages.
    pub name: String,
    /// Plain WGSL, line for line with the file.
    pub code: Arc<str>,
    pub parameters: Vec<Parameter>,
    /// For the material's three user slots.
    pub textures: Vec<(String, Encoding)>,
    /// How far it may move a vertex, in the object's own units.
    pub margin: f32,
    /// The material that named it. Outlines, X-rays and mirrors hold copies, which share its parameters.
    pub material: Option<usize>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub value: Vec4,
    /// `None` for a colour.
    pub range: Option<RangeInclusive<f32>>,
}

impl UserShader {
    /// Its own functions' names start with this, so that they cannot clash with the renderer's.
    pub const PREFIX: &str = "user_";

    pub fn defines(&self, function: &str) -> bool {
        let mut words = self.code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| word.strip_prefix(Self::PREFIX) == Some(function))
    }

    pub fn reads_backdrop(&self) -> bool {
        ["backdrop_at", "gap_behind"].iter().any(|function| self.code.contains(function))
    }

    pub fn reads_tangents(&self) -> bool {
        ["bumped", ".tangents"].iter().any(|name| self.code.contains(name))
    }

    pub fn values(&self) -> [Vec4; MOST_PARAMETERS] {
        std::array::from_fn(|index| self.parameters.get(index).map_or(Vec4::ZERO, |parameter| parameter.value))
    }
}

#[derive(Clone)]
pub struct Effect {
    pub shader: UserShader,
    pub stage: EffectStage,
}

choice!(EffectStage {
    AfterOpaque = "after-opaque",
    BeforeTonemap = "before-tonemap",
});
