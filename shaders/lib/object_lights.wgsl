// Group 2 of the paths that rank each object's lights. src/render/culling/per_object.rs fills it.

#import lib::frame::{arrival, light_at}
#import lib::table::table_texel
#import shared::HARMONIC_TEXELS

// First a texel for each instance, and then the lights that are not per pixel: for each object the columns of
// three harmonic forms, and a texel for each vertex light with its share.
@group(2) @binding(0) var object_lights: texture_storage_2d<rgba32uint, read>;

struct InstanceLights {
    // Its place in the tree, and the share of its intensity that this draw adds.
    pixel_light: u32,
    pixel_light_share: f32,
    vertex_light_count: u32,
    // The texel where the harmonics start.
    harmonics: u32,
}

fn object_texel(index: u32) -> vec4u {
    return textureLoad(object_lights, table_texel(index));
}

fn lights_of_instance(instance: u32) -> InstanceLights {
    let texel = object_texel(instance);
    return InstanceLights(texel.x, bitcast<f32>(texel.y), texel.z, texel.w);
}

// A quadratic form of the normal and 1.
fn harmonic_irradiance(first: u32, normal: vec3f) -> f32 {
    let form = mat4x4f(
        bitcast<vec4f>(object_texel(first)),
        bitcast<vec4f>(object_texel(first + 1u)),
        bitcast<vec4f>(object_texel(first + 2u)),
        bitcast<vec4f>(object_texel(first + 3u)),
    );
    return max(dot(vec4f(normal, 1.0), form * vec4f(normal, 1.0)), 0.0);
}

// From the harmonics and the vertex lights.
fn vertex_irradiance(own: InstanceLights, world_position: vec3f, normal: vec3f) -> vec3f {
    var irradiance = vec3f(
        harmonic_irradiance(own.harmonics, normal),
        harmonic_irradiance(own.harmonics + 4u, normal),
        harmonic_irradiance(own.harmonics + 8u, normal),
    );
    for (var slot = 0u; slot < own.vertex_light_count; slot++) {
        let chosen = object_texel(own.harmonics + HARMONIC_TEXELS + slot);
        let light = light_at(chosen.x);
        let arriving = arrival(light, world_position);
        irradiance += light.intensity * (bitcast<f32>(chosen.y) * arriving.attenuation * saturate(dot(
            normal,
            arriving.to_light,
        )));
    }
    return irradiance;
}
