//! The variants of a shader. A variant is a struct, whose fields reach the WGSL as naga_oil's shader defs:
//! `has_normals` is `#{HAS_NORMALS}` there, or `#if HAS_NORMALS == true`. A name that no field gives is an error.

use std::collections::HashMap;

use naga_oil::compose::ShaderDefValue;

/// A struct that [`switches!`] declares, or a pair of them.
pub trait Switches {
    fn define(&self, defs: &mut ShaderDefs);
}

/// The type of one of its fields.
pub trait Switch {
    fn define(&self, field: &'static str, defs: &mut ShaderDefs);
}

/// Declares a struct of [`Switches`]. The structs after `..` are parts of it, whose fields keep their own names.
macro_rules! switches {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
        $(.. $($part:ident: $part_type:ty,)*)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        $visibility struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
            $($(pub $part: $part_type,)*)?
        }

        impl $crate::gpu::Switches for $name {
            fn define(&self, defs: &mut $crate::gpu::ShaderDefs) {
                $($crate::gpu::Switch::define(&self.$field, stringify!($field), defs);)*
                $($($crate::gpu::Switches::define(&self.$part, defs);)*)?
            }
        }
    };
}
pub(crate) use switches;

/// The fields of any variant, as the key of its pipeline.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ShaderDefs(Vec<Def>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Def {
    field: &'static str,
    /// Empty unless the field gives several defs, such as one for each choice of an enum.
    part: &'static str,
    value: ShaderDefValue,
}

impl Def {
    fn name(&self) -> String {
        let words = if self.part.is_empty() { self.field.to_owned() } else { format!("{}_{}", self.field, self.part) };
        words.to_uppercase().replace(['-', ' '], "_")
    }
}

impl ShaderDefs {
    /// Defines `FIELD_PART`.
    pub fn add_flag(&mut self, field: &'static str, part: &'static str, is_on: bool) {
        self.0.push(Def { field, part, value: ShaderDefValue::Bool(is_on) });
    }

    pub fn add_number(&mut self, field: &'static str, part: &'static str, number: u32) {
        self.0.push(Def { field, part, value: ShaderDefValue::UInt(number) });
    }

    /// Those that are neither false nor 0, as the WGSL spells them.
    pub fn names_of_those_set(&self) -> Vec<String> {
        let is_set = |def: &&Def| !matches!(def.value, ShaderDefValue::Bool(false) | ShaderDefValue::UInt(0));
        self.0.iter().filter(is_set).map(Def::name).collect()
    }

    pub(super) fn by_name(&self) -> HashMap<String, ShaderDefValue> {
        self.0.iter().map(|def| (def.name(), def.value)).collect()
    }
}

impl Switch for bool {
    fn define(&self, field: &'static str, defs: &mut ShaderDefs) {
        defs.add_flag(field, "", *self);
    }
}

impl Switch for u32 {
    fn define(&self, field: &'static str, defs: &mut ShaderDefs) {
        defs.add_number(field, "", *self);
    }
}

impl Switches for () {
    fn define(&self, _: &mut ShaderDefs) {}
}

impl<A: Switches, B: Switches> Switches for (A, B) {
    fn define(&self, defs: &mut ShaderDefs) {
        let (first, second) = self;
        first.define(defs);
        second.define(defs);
    }
}
