//! Where a material's numbers and textures are in its JSON. Animation pointers use the same tables.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::place::Place;
use crate::scene::material::{Alpha, Factor, Material, Model, Slot};

const SPECULAR_GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";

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
    table.iter().find_map(|(group, entries)| {
        let key = pointer.strip_prefix(group)?.strip_prefix('/')?;
        entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    })
}

/// What the JSON has of a table: each entry's meaning, value and place.
fn present<'a, T: Copy>(table: &'a [Group<T>], json: &'a Value) -> impl Iterator<Item = (T, &'a Value, String)> {
    let is_replaced = |group: &str| group == "/pbrMetallicRoughness" && json.pointer(SPECULAR_GLOSSINESS).is_some();
    let groups = table.iter().filter(move |(group, _)| !is_replaced(group) && json.pointer(group).is_some());
    groups.flat_map(move |(group, entries)| {
        entries.iter().filter_map(move |&(key, meaning)| {
            let pointer = format!("{group}/{key}");
            Some((meaning, json.pointer(&pointer).filter(|value| !value.is_null())?, pointer[1..].replace('/', ".")))
        })
    })
}

pub fn texture_references(json: &Value) -> impl Iterator<Item = (Slot, &Value, String)> {
    present(TEXTURES, json)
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
    for (factor, value, place) in present(FACTORS, json) {
        let width = material.factor(factor).len();
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let numbers: Option<Vec<f32>> = items.iter().map(|item| item.as_f64().map(|number| number as f32)).collect();
        let expected = || if width == 1 { "expected a number".to_owned() } else { format!("expected {width} numbers") };
        material.set(factor, &numbers.filter(|numbers| numbers.len() == width).with_context(expected).at(place)?);
    }
    Ok(material)
}

fn alpha(mode: &Value) -> Result<Alpha> {
    Ok(match mode.as_str() {
        None | Some("OPAQUE") => Alpha::Opaque,
        Some("MASK") => Alpha::Mask,
        Some("BLEND") => Alpha::Blend,
        Some(other) => bail!("{other:?} is not OPAQUE, MASK or BLEND"),
    })
}
