//! Each property's label, and a sentence on what it does.

use crate::scene::{material::Factor, property::Property};

pub fn describe(property: &Property) -> (String, &'static str) {
    let (label, help) = match property {
        Property::Visible => ("Visible", "Whether it shows, with all that is under it"),
        Property::Position => ("Position", "Where it stands in its parent, in metres"),
        Property::Rotation => ("Rotation", "Degrees about X, Y and Z, applied in the order Z, X, Y"),
        Property::Scale => ("Scale", "Its size along its own axes; a negative number mirrors it"),
        Property::Removed => ("Removed", "Whether it is left out of the scene"),
        Property::Color => ("Colour", "The colour of its light"),
        Property::Intensity => ("Intensity", "Its brightness in candela, or in lux for a directional light"),
        Property::Range => ("Range", "The distance at which it has faded to nothing; a short one costs less"),
        Property::InnerAngle => ("Inner cone", "The degrees from its axis within which it is at full strength"),
        Property::OuterAngle => ("Outer cone", "The degrees from its axis at which it has faded to nothing"),
        Property::Size => ("Size", "The rectangle's width and height, in metres"),
        Property::Importance => {
            ("Importance", "On the forward path an important light is always per pixel, and one that is not never is")
        }
        Property::Shadows => ("Shadows", "Whether it casts shadows"),
        Property::Opacity => ("Opacity", "The base colour's alpha, which a mask cuts by and blending mixes by"),
        Property::Alpha => ("Alpha", "Whether alpha is ignored, cuts holes, or blends with what is behind"),
        Property::DoubleSided => ("Two-sided", "Whether its back faces are drawn too"),
        Property::Parameter(name) => (name.as_str(), "A parameter of the shader"),
        Property::Factor(factor) => of_factor(*factor),
    };
    (label.to_owned(), help)
}

fn of_factor(factor: Factor) -> (&'static str, &'static str) {
    match factor {
        Factor::BaseColor => ("Base colour", "The diffuse colour, or a metal's reflectance; it multiplies the texture"),
        Factor::Metallic => ("Metallic", "From a non-metal at 0 to a bare metal at 1; it multiplies the texture"),
        Factor::Roughness => ("Roughness", "From a mirror at 0 to matt at 1; it multiplies the texture"),
        Factor::Glossiness => ("Glossiness", "One minus the roughness, in the specular-glossiness model"),
        Factor::Emission => ("Emission", "The colour that it gives off by itself"),
        Factor::EmissionStrength => ("Its strength", "A multiplier for the emission"),
        Factor::AlphaCutoff => ("Cutoff", "The alpha below which a mask cuts the surface away"),
        Factor::NormalScale => {
            ("Normal map", "How far the normal map tilts the surface; a negative number turns bumps to dents")
        }
        Factor::OcclusionStrength => ("Occlusion", "How much the occlusion texture darkens ambient light"),
        Factor::Specular => ("Specular", "The strength of a non-metal's reflection"),
        Factor::SpecularColor => ("Its colour", "The tint of a non-metal's reflection, head on"),
        Factor::Ior => ("IOR", "The index of refraction, which also sets how much a non-metal reflects"),
        Factor::Clearcoat => ("Clearcoat", "The strength of a varnish over the surface"),
        Factor::ClearcoatRoughness => ("Its roughness", "How matt the varnish is"),
        Factor::ClearcoatNormalScale => ("Its normals", "How far its own normal map tilts the varnish"),
        Factor::SheenColor => ("Sheen", "The colour of a cloth's glow at grazing angles"),
        Factor::SheenRoughness => ("Its roughness", "How far the sheen spreads from the edges"),
        Factor::Anisotropy => ("Anisotropy", "How far highlights stretch along the tangents, as on brushed metal"),
        Factor::AnisotropyRotation => ("Its rotation", "Turns that stretch away from the tangents, in radians"),
        Factor::Iridescence => ("Iridescence", "The strength of a thin film's rainbow colours"),
        Factor::IridescenceIor => ("Its IOR", "The film's index of refraction"),
        Factor::IridescenceThinnest => ("Thinnest", "The film's nanometres where its texture is black"),
        Factor::IridescenceThickest => ("Thickest", "The film's nanometres where its texture is white, or with none"),
        Factor::Transmission => ("Transmission", "The share of light that passes straight through, as through glass"),
        Factor::Thickness => ("Thickness", "How far light travels inside it, which bends and tints what is behind"),
        Factor::AttenuationColor => {
            ("Inner colour", "What white light becomes after one attenuation distance inside it")
        }
        Factor::AttenuationDistance => {
            ("Its distance", "The metres inside it after which white light has the inner colour")
        }
        Factor::Dispersion => ("Dispersion", "How far it parts the colours of the light that passes through"),
        Factor::DiffuseTransmission => ("Translucency", "The share of light that scatters through, as through a leaf"),
        Factor::DiffuseTransmissionColor => ("Its colour", "The tint of the light that scatters through"),
        Factor::RimColor => ("Rim", "A glow at grazing angles, which needs no light"),
        Factor::RimPower => ("Its power", "A higher power narrows the rim"),
        Factor::LightMapStrength => ("Light map", "A multiplier for the baked light"),
        Factor::ToonSteps => ("Toon steps", "The bands of light in the toon model"),
        Factor::Extrusion => ("Extrusion", "Pushes the surface out along its normals, in metres"),
        Factor::ExtrusionPixels => ("In pixels", "Pushes the surface out along its normals, in pixels"),
    }
}
