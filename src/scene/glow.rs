//! How much of a material is bright with no light on it, which tells a bulb or a sky from a wall.

use super::{
    material::{Factor, Material, Model, Slot},
    texture::Image,
};

/// Some exporters write a trace of emission into every material.
const FAINT: f32 = 0.02;
/// Less is a stand-in for ambient light.
const BRIGHT: f32 = 0.5;
/// As sRGB: the mean of an emission texture that is lit in most places, and not only at some windows.
const MOSTLY_LIT: f32 = 0.35;

/// In rising order of how much of the surface glows.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Glow {
    None,
    InPlaces,
    AllOver,
    /// Bright, and with no texture.
    Plain,
}

impl Glow {
    pub fn of(material: &Material, images: &[Image]) -> Self {
        let is_unlit = material.model == Model::Unlit;
        let is_animated =
            material.animated.iter().any(|factor| matches!(factor, Factor::Emission | Factor::EmissionStrength));
        let emission = material.emission.max_element() * material.emission_strength;
        let pattern = if is_unlit { None } else { material.texture(Slot::Emission) };
        // A night sky is mostly black, but reflects nothing either.
        let reflects = material.base_color.truncate().max_element() > FAINT;
        if !is_unlit && emission < FAINT {
            if is_animated { Self::InPlaces } else { Self::None }
        } else if reflects && pattern.is_some_and(|texture| images[texture.image].brightness < MOSTLY_LIT) {
            Self::InPlaces
        } else if pattern.is_none() && material.texture(Slot::BaseColor).is_none() && (is_unlit || emission >= BRIGHT) {
            Self::Plain
        } else {
            Self::AllOver
        }
    }
}
