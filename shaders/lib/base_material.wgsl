// A material's factors times its textures, and the plain surface that they give.

#import lib::brdf::f0_of_ior
#import lib::frame::view
#import lib::maps::{read_map, unfiltered_alpha}
#import lib::material_bindings::material
#import lib::math::{max_component, unit}
#import lib::mesh::{Fragment, tangent_frame, vertex_color}
#import lib::surface::{DIELECTRIC_REFLECTANCE, Surface, f90_of}

struct Texels {
    base_color: vec4f,
    metallic_roughness: vec4f,
    occlusion: vec4f,
    specular_color: vec4f,
    specular: vec4f,
}

fn base_color_at(fragment: Fragment) -> vec4f {
    var texel = read_map(#{MAP_BASE_COLOR}, fragment);
#if MASK_TEXTURE == true
    texel.a = unfiltered_alpha(fragment, texel.a);
#endif
    return material.base_color * vertex_color(fragment) * texel;
}

fn material_texels(fragment: Fragment) -> Texels {
    var texels = Texels(
        base_color_at(fragment),
        read_map(#{MAP_METALLIC_ROUGHNESS}, fragment),
        read_map(#{MAP_OCCLUSION}, fragment),
        vec4f(1.0),
        vec4f(1.0),
    );
#if MAP_SPECULAR_COLOR != 0
    texels.specular_color = read_map(#{MAP_SPECULAR_COLOR}, fragment);
#endif
#if MAP_SPECULAR != 0
    texels.specular = read_map(#{MAP_SPECULAR}, fragment);
#endif
    return texels;
}

fn metallic_of(texels: Texels) -> f32 {
    return select(material.metallic * texels.metallic_roughness.b, 0.0, #{LAMBERT} || #{MODEL_SPECULAR_GLOSSINESS});
}

fn roughness_of(texels: Texels) -> f32 {
#if MODEL_SPECULAR_GLOSSINESS == true
    return 1.0 - material.glossiness * texels.specular_color.a;
#else
    return material.roughness * texels.metallic_roughness.g;
#endif
}

// The share of each colour that passes straight through, for the passes that do not light.
fn clear_share(fragment: Fragment) -> vec3f {
    let metallic = material.metallic * read_map(#{MAP_METALLIC_ROUGHNESS}, fragment).b;
    var transmission = material.transmission * (1.0 - metallic);
#if MAP_TRANSMISSION != 0
    transmission *= read_map(#{MAP_TRANSMISSION}, fragment).r;
#endif
    return base_color_at(fragment).rgb * transmission;
}

fn unlit_surface(color: vec4f, normal: vec3f) -> Surface {
    return Surface(vec3f(0.0), vec3f(0.0), 0.0, 1.0, 1.0, normal, color.rgb * view.unlit_scale, false, color.a);
}

fn surface_of_texels(texels: Texels, normal: vec3f) -> Surface {
    let color = texels.base_color.rgb;
    if #{UNLIT} {
        return unlit_surface(texels.base_color, normal);
    }
    let metallic = metallic_of(texels);
    var strength = select(material.specular * texels.specular.a, 0.0, #{LAMBERT});
    var of_ior = f0_of_ior(material_ior());
    if #{MODEL_SPECULAR_GLOSSINESS} {
        strength = 1.0;
        of_ior = 1.0;
    }
    let dielectric = saturate(of_ior * material.specular_color * texels.specular_color.rgb) * strength;
    let f0_ = mix(dielectric, color, metallic);
    // Lighting takes at most DIELECTRIC_REFLECTANCE from the diffuse lobe, so what a stronger reflection takes goes
    // here.
    let left = min((1.0 - max_component(dielectric)) / (1.0 - DIELECTRIC_REFLECTANCE), 1.0);
    return Surface(
        color * ((1.0 - metallic) * left),
        f0_,
        select(f90_of(f0_, strength < 1.0), mix(strength, 1.0, metallic), #{LAYERED}),
        roughness_of(texels),
        mix(1.0, texels.occlusion.r, material.occlusion_strength),
        normal,
        vec3f(0.0),
        #{RECEIVES_SHADOWS},
        texels.base_color.a,
    );
}

// KHR_materials_ior gives 0 the meaning of an infinite index.
fn material_ior() -> f32 {
    return select(material.ior, 1e9, material.ior == 0.0);
}

fn mapped_normal(fragment: Fragment, map: u32, texel: vec4f, scale: f32) -> vec3f {
    let in_tangent_space = (texel.xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0);
    return unit(select(tangent_frame(fragment) * in_tangent_space, fragment.normal.xyz, map == 0u));
}
