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
    pub source: Arc<str>,
    /// The same, validated, with an empty function for each helper.
    pub module: Arc<naga::Module>,
    /// The names of those that it calls.
    pub helpers: Arc<[String]>,
    /// Which of a surface shader's two functions are run.
    pub moves_vertices: bool,
    pub edits_surface: bool,
    pub reads_tangents: bool,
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
    /// The functions of the user's that the renderer calls.
    pub const MOVE_VERTEX: &str = "move_vertex";
    pub const EDIT_SURFACE: &str = "edit_surface";
    pub const PROCESS: &str = "process";

    pub fn reads_backdrop(&self) -> bool {
        self.calls("backdrop_at") || self.calls("gap_behind")
    }

    pub fn reads_time(&self) -> bool {
        self.calls("time")
    }

    fn calls(&self, helper: &str) -> bool {
        self.helpers.iter().any(|name| name == helper)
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
