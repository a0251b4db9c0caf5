//! Where a material's numbers and textures are in its JSON. Animation pointers use the same tables.

use anyhow::{Result, bail};
use serde_json::Value;

use super::place::Place;
use crate::scene::material::{Alpha, Factor, Material, Model, Slot};

const SPECULAR_GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";

/// The JSON pointer of an object in a material, and what each key below it means.
type Group<T> = (&'static str, &'static [(&'static str, T)]);

/// Later entries win, so specular-glossiness comes after the model that it replaces.
const FACTORS: &[Group<Factor>] = &[
    (
        "",
        &[
            ("emissiveFactor", Factor::Emission),
            ("alphaCutoff", Factor::AlphaCutoff),
            ("normalTexture/scale", Factor::NormalScale),
            ("occlusionTexture/strength", Factor::OcclusionStrength),
        ],
    ),
    (
        "/pbrMetallicRoughness",
        &[
            ("baseColorFactor", Factor::BaseColor),
            ("metallicFactor", Factor::Metallic),
            ("roughnessFactor", Factor::Roughness),
        ],
    ),
    ("/extensions/KHR_materials_emissive_strength", &[("emissiveStrength", Factor::EmissionStrength)]),
    ("/extensions/KHR_materials_ior", &[("ior", Factor::Ior)]),
    (
        "/extensions/KHR_materials_specular",
        &[("specularFactor", Factor::Specular), ("specularColorFactor", Factor::SpecularColor)],
    ),
    (
        "/extensions/KHR_materials_clearcoat",
        &[
            ("clearcoatFactor", Factor::Clearcoat),
            ("clearcoatRoughnessFactor", Factor::ClearcoatRoughness),
            ("clearcoatNormalTexture/scale", Factor::ClearcoatNormalScale),
        ],
    ),
    (
        "/extensions/KHR_materials_sheen",
        &[("sheenColorFactor", Factor::SheenColor), ("sheenRoughnessFactor", Factor::SheenRoughness)],
    ),
    (
        "/extensions/KHR_materials_anisotropy",
        &[("anisotropyStrength", Factor::Anisotropy), ("anisotropyRotation", Factor::AnisotropyRotation)],
    ),
    (
        "/extensions/KHR_materials_iridescence",
        &[
            ("iridescenceFactor", Factor::Iridescence),
            ("iridescenceIor", Factor::IridescenceIor),
            ("iridescenceThicknessMinimum", Factor::IridescenceThinnest),
            ("iridescenceThicknessMaximum", Factor::IridescenceThickest),
        ],
    ),
    ("/extensions/KHR_materials_transmission", &[("transmissionFactor", Factor::Transmission)]),
    (
        "/extensions/KHR_materials_volume",
        &[
            ("thicknessFactor", Factor::Thickness),
            ("attenuationDistance", Factor::AttenuationDistance),
            ("attenuationColor", Factor::AttenuationColor),
        ],
    ),
    ("/extensions/KHR_materials_dispersion", &[("dispersion", Factor::Dispersion)]),
    (
        "/extensions/KHR_materials_diffuse_transmission",
        &[
            ("diffuseTransmissionFactor", Factor::DiffuseTransmission),
            ("diffuseTransmissionColorFactor", Factor::DiffuseTransmissionColor),
        ],
    ),
    (
        SPECULAR_GLOSSINESS,
        &[
            ("diffuseFactor", Factor::BaseColor),
            ("specularFactor", Factor::SpecularColor),
            ("glossinessFactor", Factor::Glossiness),
        ],
    ),
];

const TEXTURES: &[Group<Slot>] = &[
    (
        "",
        &[("normalTexture", Slot::Normal), ("occlusionTexture", Slot::Occlusion), ("emissiveTexture", Slot::Emission)],
    ),
    (
        "/pbrMetallicRoughness",
        &[("baseColorTexture", Slot::BaseColor), ("metallicRoughnessTexture", Slot::MetallicRoughness)],
    ),
    (
        "/extensions/KHR_materials_specular",
        &[("specularTexture", Slot::Specular), ("specularColorTexture", Slot::SpecularColor)],
    ),
    (
        "/extensions/KHR_materials_clearcoat",
        &[
            ("clearcoatTexture", Slot::Clearcoat),
            ("clearcoatRoughnessTexture", Slot::ClearcoatRoughness),
            ("clearcoatNormalTexture", Slot::ClearcoatNormal),
        ],
    ),
    (
        "/extensions/KHR_materials_sheen",
        &[("sheenColorTexture", Slot::SheenColor), ("sheenRoughnessTexture", Slot::SheenRoughness)],
    ),
    ("/extensions/KHR_materials_anisotropy", &[("anisotropyTexture", Slot::Anisotropy)]),
    (
        "/extensions/KHR_materials_iridescence",
        &[("iridescenceTexture", Slot::Iridescence), ("iridescenceThicknessTexture", Slot::IridescenceThickness)],
    ),
    ("/extensions/KHR_materials_transmission", &[("transmissionTexture", Slot::Transmission)]),
    ("/extensions/KHR_materials_volume", &[("thicknessTexture", Slot::Thickness)]),
    (
        "/extensions/KHR_materials_diffuse_transmission",
        &[
            ("diffuseTransmissionTexture", Slot::DiffuseTransmission),
            ("diffuseTransmissionColorTexture", Slot::DiffuseTransmissionColor),
        ],
    ),
    (SPECULAR_GLOSSINESS, &[("diffuseTexture", Slot::BaseColor), ("specularGlossinessTexture", Slot::SpecularColor)]),
];

pub fn factor_at(pointer: &str) -> Option<Factor> {
    entry_at(FACTORS, pointer)
}

pub fn slot_at(pointer: &str) -> Option<Slot> {
    entry_at(TEXTURES, pointer)
}

fn entry_at<T: Copy>(table: &[Group<T>], pointer: &str) -> Option<T> {
    for &(group, entries) in table {
        if let Some(rest) = pointer.strip_prefix(group)
            && let Some(wanted) = rest.strip_prefix('/')
            && let Some(&(_, meaning)) = entries.iter().find(|&&(key, _)| key == wanted)
        {
            return Some(meaning);
        }
    }
    None
}

/// An entry of a table that a material's JSON has.
pub struct Property<'a, T> {
    /// A [`Factor`] or a [`Slot`].
    pub meaning: T,
    pub value: &'a Value,
    /// For errors, as in `pbrMetallicRoughness.baseColorFactor`.
    pub place: String,
}

/// In the table's order.
fn properties<'a, T: Copy>(table: &[Group<T>], json: &'a Value) -> Vec<Property<'a, T>> {
    let mut found = Vec::new();
    for &(group, entries) in table {
        let is_replaced = group == "/pbrMetallicRoughness" && json.pointer(SPECULAR_GLOSSINESS).is_some();
        if is_replaced || json.pointer(group).is_none() {
            continue;
        }
        for &(key, meaning) in entries {
            let pointer = format!("{group}/{key}");
            if let Some(value) = json.pointer(&pointer)
                && !value.is_null()
            {
                found.push(Property { meaning, value, place: pointer[1..].replace('/', ".") });
            }
        }
    }
    found
}

pub fn texture_references(json: &Value) -> Vec<Property<'_, Slot>> {
    properties(TEXTURES, json)
}

/// All but its textures.
pub fn convert(json: &Value) -> Result<Material> {
    let has = |pointer| json.pointer(pointer).is_some();
    let mut material = Material {
        name: json["name"].as_str().unwrap_or_default().to_owned(),
        model: match (has("/extensions/KHR_materials_unlit"), has(SPECULAR_GLOSSINESS)) {
            (true, _) => Model::Unlit,
            (_, true) => Model::SpecularGlossiness,
            _ => Model::MetallicRoughness,
        },
        alpha: alpha(&json["alphaMode"]).at("alphaMode")?,
        double_sided: json["doubleSided"].as_bool().unwrap_or(false),
        ..Material::default()
    };
    for Property { meaning: factor, value, place } in properties(FACTORS, json) {
        let width = material.factor(factor).len();
        let numbers = read_numbers(value, width).at(place)?;
        material.set(factor, &numbers);
    }
    Ok(material)
}

/// A lone number counts as an array of one.
fn read_numbers(value: &Value, width: usize) -> Result<Vec<f32>> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let numbers: Option<Vec<f32>> = items.iter().map(|item| item.as_f64().map(|number| number as f32)).collect();
    match numbers {
        Some(numbers) if numbers.len() == width => Ok(numbers),
        _ if width == 1 => bail!("expected a number"),
        _ => bail!("expected {width} numbers"),
    }
}

fn alpha(mode: &Value) -> Result<Alpha> {
    Ok(match mode.as_str() {
        None | Some("OPAQUE") => Alpha::Opaque,
        Some("MASK") => Alpha::Mask,
        Some("BLEND") => Alpha::Blend,
        Some(other) => bail!("{other:?} is not OPAQUE, MASK or BLEND"),
    })
}
