// A glTF material turns a Fragment into a Surface.
#import lib/layers #if LAYERED
#import lib/maps
#import lib/surface

override BASE_COLOR_MAP: u32;
override METALLIC_ROUGHNESS_MAP: u32;
override NORMAL_MAP: u32;
override OCCLUSION_MAP: u32;
override EMISSION_MAP: u32;
override SPECULAR_COLOR_MAP: u32;
override SPECULAR_MAP: u32;
override LIGHT_MAP: u32;

override MASKED: bool;
override DOUBLE_SIDED: bool;
override SPECULAR_GLOSSINESS: bool;
override UNLIT: bool;
override LAYERED: bool;
override RECEIVES_SHADOWS: bool;

struct Texels {
    base_color: vec4f,
    metallic_roughness: vec4f,
    occlusion: vec4f,
    specular_color: vec4f,
    specular: vec4f,
}

fn base_color(fragment: Fragment) -> vec4f {
    return material.base_color * vertex_color(fragment) * read_map(base_color_map, base_color_sampler, BASE_COLOR_MAP, fragment);
}

// Call it last: on some drivers a discarded pixel spoils its neighbours' derivatives.
fn apply_mask(alpha: f32) {
    if MASKED && alpha < material.alpha_cutoff {
        discard;
    }
}

// Discards the fragment if it is masked out.
fn material_surface(fragment: Fragment, front_facing: bool) -> Surface {
    var texels = Texels(
        base_color(fragment),
        read_map(metallic_roughness_map, metallic_roughness_sampler, METALLIC_ROUGHNESS_MAP, fragment),
        read_map(occlusion_map, occlusion_sampler, OCCLUSION_MAP, fragment),
        vec4f(1.0),
        vec4f(1.0),
    );
    texels.specular_color = read_extra_map(SPECULAR_COLOR_MAP, fragment); #if SPECULAR_COLOR_MAP
    texels.specular = read_extra_map(SPECULAR_MAP, fragment); #if SPECULAR_MAP
    let side = select(1.0, -1.0, DOUBLE_SIDED && !front_facing);
    let bump = read_map(normal_map, normal_sampler, NORMAL_MAP, fragment);
    var surface = surface_of_texels(texels, mapped_normal(fragment, NORMAL_MAP, bump, material.normal_scale) * side);
    surface.roughness = antialiased_roughness(surface.roughness, unit(fragment.normal.xyz));
    let glow = read_map(emission_map, emission_sampler, EMISSION_MAP, fragment).rgb;
    surface.emission += exposed(material.emission * material.emission_strength * glow);
    surface.emission += exposed(surface.diffuse * material.light_map_strength * read_extra_map(LIGHT_MAP, fragment).rgb); #if LIGHT_MAP
    surface = with_layers(surface, texels, layer_texels(fragment), fragment, side); #if LAYERED
    apply_mask(surface.alpha);
    return surface;
}

// What lighting at a vertex needs of the material.
fn vertex_surface(vertex: Fragment, side: f32) -> Surface {
    let texels = Texels(
        material.base_color * vertex_color(vertex) * read_blurred_map(base_color_map, base_color_sampler, BASE_COLOR_MAP, vertex),
        read_blurred_map(metallic_roughness_map, metallic_roughness_sampler, METALLIC_ROUGHNESS_MAP, vertex),
        read_blurred_map(occlusion_map, occlusion_sampler, OCCLUSION_MAP, vertex),
        vec4f(1.0),
        vec4f(1.0),
    );
    var surface = surface_of_texels(texels, vertex.normal.xyz * side);
    surface.roughness = max(surface.roughness, MIN_ROUGHNESS);
    surface = with_layers(surface, texels, no_layer_texels(), vertex, side); #if LAYERED
    return surface;
}

fn surface_of_texels(texels: Texels, normal: vec3f) -> Surface {
    let color = texels.base_color.rgb;
    if UNLIT {
        return Surface(vec3f(0.0), vec3f(0.0), 0.0, 1.0, 1.0, normal, color * view.unlit_scale, false, texels.base_color.a);
    }
    var metallic = material.metallic * texels.metallic_roughness.b;
    var roughness = material.roughness * texels.metallic_roughness.g;
    var strength = material.specular * texels.specular.a;
    var of_ior = f0_of_ior(material.ior);
    if SPECULAR_GLOSSINESS {
        metallic = 0.0;
        roughness = 1.0 - material.glossiness * texels.specular_color.a;
        strength = 1.0;
        of_ior = 1.0;
    }
    let dielectric = saturate(of_ior * material.specular_color * texels.specular_color.rgb) * strength;
    let f0 = mix(dielectric, color, metallic);
    // Lighting takes at most DIELECTRIC_F0 from the diffuse lobe, so what a stronger reflection takes goes here.
    let left = min((1.0 - max3(dielectric)) / (1.0 - DIELECTRIC_F0), 1.0);
    return Surface(
        color * ((1.0 - metallic) * left),
        f0,
        select(f90_of(f0, strength < 1.0), mix(strength, 1.0, metallic), LAYERED),
        roughness,
        mix(1.0, texels.occlusion.r, material.occlusion_strength),
        normal,
        vec3f(0.0),
        RECEIVES_SHADOWS,
        texels.base_color.a,
    );
}

fn f0_of_ior(ior: f32) -> f32 {
    return (ior - 1.0) * (ior - 1.0) / ((ior + 1.0) * (ior + 1.0));
}

fn mapped_normal(fragment: Fragment, map: u32, texel: vec4f, scale: f32) -> vec3f {
    return unit(select(tangent_frame(fragment) * ((texel.xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0)), fragment.normal.xyz, map == 0u));
}

// Widens the lobe by the spread of normals within the pixel (Tokuyoshi and Kaplanyan 2019, with their constants).
fn antialiased_roughness(roughness: f32, normal: vec3f) -> f32 {
    const PIXEL_VARIANCE = 1.0 / (2.0 * PI);
    const MOST_WIDENING = 0.18;
    let across = dpdx(normal);
    let down = dpdy(normal);
    let widening = min(PIXEL_VARIANCE * select(1.0, 0.25, SUPERSAMPLED) * (dot(across, across) + dot(down, down)), MOST_WIDENING);
    let alpha = roughness * roughness;
    return clamp(sqrt(sqrt(alpha * alpha + widening)), MIN_ROUGHNESS, 1.0);
}
