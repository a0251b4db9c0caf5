// A glTF material turns a Fragment into a Surface.
#import lib/layers #if LAYERED
#import lib/maps
#import lib/surface
#import lib/user_shader #if USER_SHADER

override BASE_COLOR_MAP: u32;
override METALLIC_ROUGHNESS_MAP: u32;
override NORMAL_MAP: u32;
override OCCLUSION_MAP: u32;
override EMISSION_MAP: u32;
override SPECULAR_COLOR_MAP: u32;
override SPECULAR_MAP: u32;
override LIGHT_MAP: u32;
override TRANSMISSION_MAP: u32;

override MASKED: bool;
override DOUBLE_SIDED: bool;
override SPECULAR_GLOSSINESS: bool;
override UNLIT: bool;
override LAMBERT: bool;
override CLIPPED: bool;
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
    var texel = read_map(base_color_map, base_color_sampler, BASE_COLOR_MAP, fragment);
    texel.a = unfiltered_alpha(base_color_map, BASE_COLOR_MAP, fragment, texel.a); #if MASK_TEXTURE
    return material.base_color * vertex_color(fragment) * texel;
}

// Call it last: on some drivers a discarded pixel spoils its neighbours' derivatives.
fn apply_mask(alpha: f32, pixel: vec4f) {
    let is_behind_mirror = CLIPPED && dot(view.clip_plane, vec4f(position_at(pixel.xy, distance_at(pixel.z)), 1.0)) < 0.0;
    if (MASKED && alpha < material.alpha_cutoff) || is_behind_mirror {
        discard;
    }
}

// For the passes that need no more of the surface. Discards the fragment if it is masked out.
fn masked_alpha(fragment: Fragment) -> f32 {
    var alpha = base_color(fragment).a;
    alpha = material_surface(fragment, true).alpha; #if USER_EDITS
    apply_mask(alpha, fragment.pixel);
    return alpha;
}

// The share of each colour that passes straight through, for the passes that do not light.
fn clear_share(fragment: Fragment) -> vec3f {
    let metallic = material.metallic * read_map(metallic_roughness_map, metallic_roughness_sampler, METALLIC_ROUGHNESS_MAP, fragment).b;
    var transmission = material.transmission * (1.0 - metallic);
    transmission *= read_extra_map(TRANSMISSION_MAP, fragment).r; #if TRANSMISSION_MAP
    return base_color(fragment).rgb * transmission;
}

// An outline's hull: pushed out along the normal, in the world's units and then in pixels.
fn extruded(position: vec3f, normal: vec3f) -> vec4f {
    let clip = view.clip_from_relative * vec4f(position + normal * material.extrusion, 1.0);
    let ahead = view.clip_from_relative * vec4f(normal, 0.0);
    let outwards = unit(vec3f((ahead.xy * clip.w - clip.xy * ahead.w) * view.size, 0.0)).xy;
    return clip + vec4f(outwards * material.extrusion_pixels * 2.0 / view.size * clip.w, 0.0, 0.0);
}

// The emission texture holds the mirrored view, left for right. It takes the place of the specular lobe.
fn mirroring(given: Surface, fragment: Fragment, n_dot_v: f32) -> Surface {
    let placement = material.reflection_placement;
    // One that is too small to have been given a view reflects as any smooth surface does.
    let share = select(1.0, sign(placement.y), view.mirror_depth > 0u);
    let tilt = given.normal - unit(fragment.normal.xyz);
    let screen = (fragment.pixel.xy - view.jitter + view.crop_shift) / view.size + 0.1 * vec2f(dot(tilt, unit(view.right)), -dot(tilt, unit(view.up)));
    let seen = textureSampleLevel(emission_map, frame_sampler, screen * placement.xy + placement.zw, 0.0) * sign(placement.y);
    let fresnel = mix(given.f0, vec3f(given.f90), pow(1.0 - n_dot_v, 5.0)) * share;
    var surface = given;
    surface.emission = (seen.rgb + view.background.rgb * (1.0 - seen.a)) * fresnel;
    surface.diffuse *= 1.0 - max3(fresnel);
    surface.f0 *= 1.0 - share;
    surface.f90 *= 1.0 - share;
    return surface;
}

fn material_texels(fragment: Fragment) -> Texels {
    var texels = Texels(
        base_color(fragment),
        read_map(metallic_roughness_map, metallic_roughness_sampler, METALLIC_ROUGHNESS_MAP, fragment),
        read_map(occlusion_map, occlusion_sampler, OCCLUSION_MAP, fragment),
        vec4f(1.0),
        vec4f(1.0),
    );
    texels.specular_color = read_extra_map(SPECULAR_COLOR_MAP, fragment); #if SPECULAR_COLOR_MAP
    texels.specular = read_extra_map(SPECULAR_MAP, fragment); #if SPECULAR_MAP
    return texels;
}

fn metallic_of(texels: Texels) -> f32 {
    return select(material.metallic * texels.metallic_roughness.b, 0.0, LAMBERT || SPECULAR_GLOSSINESS);
}

fn roughness_of(texels: Texels) -> f32 {
    return select(material.roughness * texels.metallic_roughness.g, 1.0 - material.glossiness * texels.specular_color.a, SPECULAR_GLOSSINESS);
}

// Discards the fragment if it is masked out.
fn material_surface(fragment: Fragment, front_facing: bool) -> Surface {
    let texels = material_texels(fragment);
    let side = select(1.0, -1.0, DOUBLE_SIDED && !front_facing);
    let bump = read_map(normal_map, normal_sampler, NORMAL_MAP, fragment);
    var surface = surface_of_texels(texels, mapped_normal(fragment, NORMAL_MAP, bump, material.normal_scale) * side);
    surface.roughness = antialiased_roughness(surface.roughness, unit(fragment.normal.xyz));
    let glow = read_map(emission_map, emission_sampler, EMISSION_MAP, fragment).rgb;
    surface.emission += exposed(material.emission * material.emission_strength * glow); #if !SCREEN
    surface.emission += material.emission * material.emission_strength * textureSampleLevel(emission_map, frame_sampler, uv_of(fragment, 0u), 0.0).rgb; #if MONITOR
    let n_dot_v = clamp(dot(surface.normal, direction_to_eye(position_at(fragment.pixel.xy, 1.0))), 0.0, 0.9999);
    surface = mirroring(surface, fragment, n_dot_v); #if MIRROR
    surface.emission += exposed(material.rim_color * pow(1.0 - n_dot_v, material.rim_power)); #if RIM
    surface = with_user_edits(surface, fragment, side); #if USER_EDITS
    surface.emission += exposed(surface.diffuse * material.light_map_strength * read_extra_map(LIGHT_MAP, fragment).rgb); #if LIGHT_MAP
    surface = with_layers(surface, texels, layer_texels(fragment), fragment, side); #if LAYERED
    let alpha = surface.alpha;
    surface = unlit_surface(material.base_color, surface.normal); #if BORROWS_HOLES
    apply_mask(alpha, fragment.pixel);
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

fn unlit_surface(color: vec4f, normal: vec3f) -> Surface {
    return Surface(vec3f(0.0), vec3f(0.0), 0.0, 1.0, 1.0, normal, color.rgb * view.unlit_scale, false, color.a);
}

fn surface_of_texels(texels: Texels, normal: vec3f) -> Surface {
    let color = texels.base_color.rgb;
    if UNLIT {
        return unlit_surface(texels.base_color, normal);
    }
    let metallic = metallic_of(texels);
    var strength = select(material.specular * texels.specular.a, 0.0, LAMBERT);
    var of_ior = f0_of_ior(material_ior());
    if SPECULAR_GLOSSINESS {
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
        roughness_of(texels),
        mix(1.0, texels.occlusion.r, material.occlusion_strength),
        normal,
        vec3f(0.0),
        RECEIVES_SHADOWS,
        texels.base_color.a,
    );
}

// KHR_materials_ior gives 0 the meaning of an infinite index.
fn material_ior() -> f32 {
    return select(material.ior, 1e9, material.ior == 0.0);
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
