//! The numbers that Rust and WGSL both need. A shader gets one with `#import shared::NAME`.

use std::fmt::Write;

use crate::{
    gpu::TABLE_WIDTH,
    scene::{
        material::{Factor, Material, Slot},
        settings::Choice,
        shader::MOST_PARAMETERS,
        texture::Wrap,
    },
};

macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        fn declare_constants(wgsl: &mut String) {
            $(declare(wgsl, stringify!($name), stringify!($type), $name);)*
        }
    };
}

shared! {
    /// The lights that a cell of the light grid lists.
    CELL_SLOTS: u32 = 60;
    CULLING_WORKGROUP_SIDE: u32 = 8;
    /// An object's harmonics on the forward path: a matrix for each of red, green and blue.
    HARMONIC_TEXELS: u32 = 12;

    /// The blended fragments that a sample keeps in order.
    LISTED_FRAGMENTS: u32 = 8;
    /// Of a listed fragment's key. The rest hold its depth.
    LIST_ALPHA_BITS: u32 = 10;

    /// The share of a cascade's far distance over which it dithers into the next.
    CASCADE_BLEND: f32 = 0.15;
    MOST_PROBES: u32 = 8;
    REFLECTANCE_TABLE_SIDE: u32 = 32;
    /// Of the picture: how far a bumpy mirror looks aside.
    MIRROR_BUMP_REACH: f32 = 0.1;
    /// The colours of a counting view's legend.
    LEGEND_STOPS: u32 = 16;

    /// Position, normal, tangent, colour, and all the coordinate sets side by side.
    STREAM_COUNT: u32 = 5;
    POSITION_STREAM: u32 = 0;
    NORMAL_STREAM: u32 = 1;
    TANGENT_STREAM: u32 = 2;
    DEFORM_WORKGROUP_SIZE: u32 = 256;

    /// The slots of glTF's own material, which come before those of its extensions.
    CORE_SLOTS: u32 = Slot::Emission as u32 + 1;
    /// The textures of a material that have bindings of their own.
    BOUND_MAPS: u32 = 5;
    /// The bits of a [`MapCode`], above the lowest, which says that there is a texture.
    MAP_TRANSFORMED_BIT: u32 = 2;
    MAP_UV_SET_SHIFT: u32 = 2;
    MAP_SLOT_SHIFT: u32 = 5;
    MAP_BINDING_SHIFT: u32 = 10;
    WRAP_REPEAT: f32 = wrap_code(Wrap::Repeat);
    WRAP_MIRROR: f32 = wrap_code(Wrap::Mirror);
}

pub const fn wrap_code(wrap: Wrap) -> f32 {
    wrap as u8 as f32
}

/// How one of a material's slots is read, packed into a switch for lib/maps.wgsl.
pub struct MapCode {
    pub slot: Slot,
    /// From [`BOUND_MAPS`] on, it counts the layers of the overflow array.
    pub binding: u32,
    pub uv_set: u32,
    pub is_transformed: bool,
}

impl MapCode {
    pub fn packed(self) -> u32 {
        let transformed = if self.is_transformed { MAP_TRANSFORMED_BIT } else { 0 };
        let uv_set = self.uv_set.min((1 << (MAP_SLOT_SHIFT - MAP_UV_SET_SHIFT)) - 1);
        1 | transformed
            | uv_set << MAP_UV_SET_SHIFT
            | (self.slot as u32) << MAP_SLOT_SHIFT
            | self.binding << MAP_BINDING_SHIFT
    }
}

fn declare(wgsl: &mut String, name: &str, ty: &str, value: impl std::fmt::Debug) {
    _ = writeln!(wgsl, "const {name}: {ty} = {value:?};");
}

/// The module `shared`.
pub(super) fn wgsl() -> String {
    let mut wgsl = String::new();
    declare_constants(&mut wgsl);
    declare(&mut wgsl, "TABLE_WIDTH", "u32", TABLE_WIDTH);
    declare(&mut wgsl, "MOST_PARAMETERS", "u32", MOST_PARAMETERS);

    // `MaterialRow` in stage/materials.rs, with a field for each factor.
    _ = writeln!(wgsl, "struct Material {{ uv_transforms: array<mat2x4f, {}>,", Slot::ALL.len());
    wgsl += "reflection_placement: vec4f, parameters: array<vec4f, MOST_PARAMETERS>,\n";
    let material = Material::default();
    for &factor in Factor::ALL {
        let ty = match material.factor(factor).len() {
            1 => "f32".to_owned(),
            components => format!("vec{components}f"),
        };
        _ = writeln!(wgsl, "{}: {ty},", factor.name());
    }
    wgsl + "}"
}
