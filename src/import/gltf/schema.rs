//! The JSON. The `gltf` crate's types are used where they parse every legal file and have every extension.

use std::collections::BTreeMap;

use gltf::json::{self, mesh::Mode, validation::Checked};
use serde::Deserialize;
use serde_json::Value;

/// Names, such as POSITION, and their accessors.
pub type Attributes = BTreeMap<String, usize>;

/// Structs whose keys are in camel case and may all be missing. A string before a field is its key in the JSON.
macro_rules! objects {
    ($($name:ident { $($($key:literal)? $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "a JSON object")]
        pub struct $name {
            $($(#[serde(rename = $key)])? pub $field: $type,)*
        }
    )*};
}

objects! {
    Root {
        asset: Option<json::Asset>,
        scene: Option<usize>,
        accessors: Vec<json::Accessor>,
        animations: Vec<Animation>,
        buffers: Vec<Buffer>,
        buffer_views: Vec<BufferView>,
        cameras: Vec<json::Camera>,
        extensions: RootExtensions,
        extensions_required: Vec<String>,
        extensions_used: Vec<String>,
        images: Vec<json::Image>,
        materials: Vec<Value>,
        meshes: Vec<Mesh>,
        nodes: Vec<Node>,
        samplers: Vec<json::texture::Sampler>,
        scenes: Vec<Scene>,
        skins: Vec<Skin>,
        textures: Vec<Texture>,
    }
    RootExtensions {
        "KHR_lights_punctual" lights: Lights,
        "KHR_materials_variants" variants: Variants,
        "CESIUM_RTC" relative_to_centre: Option<Centre>,
        "VRM" vrm_0: Option<serde::de::IgnoredAny>,
    }
    Centre { center: [f64; 3], }
    Lights { lights: Vec<Light>, }
    Light {
        name: String,
        "type" kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32>, }
    Variants { variants: Vec<Named>, }
    Named { name: String, }
    Scene { name: String, nodes: Vec<usize>, }

    Node {
        name: String,
        children: Vec<usize>,
        matrix: Option<Box<[f64; 16]>>,
        translation: [f64; 3],
        rotation: [f32; 4],
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        camera: Option<usize>,
        skin: Option<usize>,
        weights: Vec<f32>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        "KHR_lights_punctual" light: Option<LightReference>,
        "KHR_node_visibility" visibility: Visibility,
        "EXT_mesh_gpu_instancing" instancing: Instancing,
    }
    LightReference { light: usize, }
    Visibility { visible: Option<bool>, }
    Instancing { attributes: Attributes, }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize>, }

    Mesh { name: String, primitives: Vec<Primitive>, weights: Vec<f32>, }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Checked<Mode>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        "KHR_draco_mesh_compression" draco: Option<Draco>,
        "KHR_materials_variants" variants: Mappings,
    }
    Draco { buffer_view: usize, attributes: Attributes, }
    Mappings { mappings: Vec<Mapping>, }
    Mapping { material: usize, variants: Vec<usize>, }

    Buffer { uri: Option<String>, byte_length: u64, }
    BufferView {
        buffer: usize,
        byte_offset: u64,
        byte_length: u64,
        byte_stride: usize,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        "KHR_meshopt_compression" khr_meshopt: Option<Meshopt>,
        "EXT_meshopt_compression" ext_meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: u64,
        byte_length: u64,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }

    Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions, }
    TextureExtensions {
        "KHR_texture_basisu" basisu: Source,
        "EXT_texture_webp" webp: Source,
    }
    Source { source: Option<usize>, }
    TextureReference { index: Option<usize>, tex_coord: usize, extensions: ReferenceExtensions, }
    ReferenceExtensions { "KHR_texture_transform" transform: Option<TextureTransform>, }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<usize>, }

    Animation { name: String, channels: Vec<Channel>, samplers: Vec<json::animation::Sampler>, }
    Channel { sampler: usize, target: Target, }
    Target { node: Option<usize>, path: String, extensions: TargetExtensions, }
    TargetExtensions { "KHR_animation_pointer" pointer: Pointer, }
    Pointer { pointer: String, }
}
