// What shows through a transmissive surface: the backdrop, a blurred copy of what is behind it.

#import lib::ambient::ambient_towards
#import lib::base_material::material_ior
#import lib::frame::{exposed, view}
#import lib::lighting_inputs::{backdrop, lighting_sampler}
#import lib::lobes::ShadingPoint
#import lib::material_bindings::material

// Exposed. Only the first batch of lights adds what is not in the backdrop.
fn refracted(position: vec3f, shading: ShadingPoint, roughness: f32, thickness: f32, is_first: bool) -> vec3f {
    var color = refracted_by(material_ior(), position, shading, roughness, thickness, is_first);
    if #{LAYER_DISPERSION} {
        let spread = (material_ior() - 1.0) * 0.025 * material.dispersion;
        color.r = refracted_by(material_ior() - spread, position, shading, roughness, thickness, is_first).r;
        color.b = refracted_by(material_ior() + spread, position, shading, roughness, thickness, is_first).b;
    }
    return color;
}

fn refracted_by(
    ior: f32,
    position: vec3f,
    shading: ShadingPoint,
    roughness: f32,
    thickness: f32,
    is_first: bool,
) -> vec3f {
    let ray = refract(-shading.to_eye, shading.normal, 1.0 / max(ior, 1.0));
    let exit = view.clip_from_relative * vec4f(position + ray * thickness, 1.0);
    let uv = exit.xy / max(exit.w, 1e-20) * vec2f(0.5, -0.5) + 0.5;
    // The lobe's width as an angle, over a gap behind the surface that is taken as a third of its distance.
    let blur = roughness * roughness / (3.0 * mix(length(view.half_up), 0.4, view.orthographic));
    let level = log2(max(blur * view.size.y, 1.0));
    let step = (exp2(level) - 1.0) * 0.5 / view.size;
    var behind = vec4f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let corner = vec2f(vec2u(tap, tap >> 1u) & vec2u(1u)) * 2.0 - 1.0;
        behind += 0.25 * textureSampleLevel(backdrop, lighting_sampler, uv + corner * step, level);
    }
    // Where nothing was drawn there is the background colour, or with none the environment.
    let surroundings = exposed(ambient_towards(shading.world_position, -shading.to_eye, roughness));
    return behind.rgb + mix(surroundings, view.background.rgb, view.background.a) * ((1.0 - behind.a) * f32(is_first));
}
