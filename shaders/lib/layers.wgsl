// The material features that RT0-RT3 cannot hold, by the formulas of their KHR_materials extensions.

#import lib::ambient::{SkyVisibility, ambient_reflection, ambient_towards}
#import lib::base_material::{Texels, mapped_normal, material_ior, metallic_of}
#import lib::brdf::{MIN_N_DOT_V, sheen_lobe}
#import lib::frame::{direction_to_eye, distance_at, exposed, position_at}
#import lib::iridescence::filmed_reflectance
#import lib::layer_maps::{LayerTexels, film_nanometres}
#import lib::lobes::{LayerLobes, ShadingPoint, dfg_terms, finite, microfacets, passing_share, prepare_shading}
#import lib::material_bindings::material
#import lib::math::{BRIGHTEST, PI, max_component, unit}
#import lib::mesh::{Fragment, tangent_frame}
#import lib::refraction::refracted
#import lib::surface::{DIELECTRIC_REFLECTANCE, MIN_ROUGHNESS, Surface}

struct Layers {
    coat: f32,
    coat_roughness: f32,
    coat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    anisotropy: f32,
    // The direction in which the surface is rougher.
    grain: vec3f,
    // The colours of the light that passes straight through, and of that which scatters through.
    clear_color: vec3f,
    scattered_color: vec3f,
    clear_roughness: f32,
    thickness: f32,
}

// The fragment's. The lighting loop is shared with plain surfaces, and does not hand this on.
var<private> layers: Layers;

// Sets `layers`, and returns what they leave of the base surface.
fn with_layers(base: Surface, base_texels: Texels, texels: LayerTexels, fragment: Fragment, side: f32) -> Surface {
    var surface = base;
    layers.coat = material.clearcoat * texels.clearcoat;
    layers.coat_roughness = max(material.clearcoat_roughness * texels.clearcoat_roughness, MIN_ROUGHNESS);
    layers.coat_normal = mapped_normal(
        fragment,
        #{MAP_CLEARCOAT_NORMAL},
        texels.clearcoat_normal,
        material.clearcoat_normal_scale,
    ) * side;
    layers.sheen_color = material.sheen_color * texels.sheen.rgb;
    layers.sheen_roughness = material.sheen_roughness * texels.sheen.a;

    let turn = vec2f(cos(material.anisotropy_rotation), sin(material.anisotropy_rotation));
    let grain = tangent_frame(fragment) * vec3f(
        mat2x2f(turn, vec2f(-turn.y, turn.x)) * (texels.anisotropy.xy * 2.0 - 1.0),
        0.0,
    );
    layers.grain = unit(grain - base.normal * dot(grain, base.normal));
    layers.anisotropy = material.anisotropy * texels.anisotropy.z * dot(layers.grain, layers.grain);

    if #{LAYER_IRIDESCENCE} {
        let thickness = film_nanometres(texels);
        let to_eye = direction_to_eye(position_at(fragment.pixel.xy, 1.0));
        let filmed = filmed_reflectance(
            base.f0_,
            material.iridescence_ior,
            thickness,
            saturate(dot(base.normal, to_eye)),
        );
        surface.f0_ = mix(base.f0_, filmed, material.iridescence * texels.iridescence * f32(thickness > 0.0));
        surface.diffuse *= saturate((1.0 - max_component(surface.f0_)) / max(1.0 - max_component(base.f0_), 1e-3));
    }

    layers.thickness = material.thickness * texels.thickness * fragment.normal.w;
    let unabsorbed = pow(
        max(material.attenuation_color, vec3f(1e-9)),
        vec3f(layers.thickness / material.attenuation_distance),
    );
    let clear = material.transmission * texels.transmission;
    let scattered = material.diffuse_transmission * texels.diffuse_transmission.a * (1.0 - clear);
    let dielectric = 1.0 - metallic_of(base_texels);
    layers.clear_color = surface.diffuse * clear * unabsorbed;
    layers.scattered_color = material.diffuse_transmission_color * texels.diffuse_transmission.rgb * unabsorbed
        * (scattered * dielectric);
    // Light bends at a rough surface only as far as the two sides differ.
    layers.clear_roughness = max(base.roughness * sqrt(saturate(2.0 * material_ior() - 2.0)), MIN_ROUGHNESS);
    surface.diffuse *= 1.0 - clear - scattered;
    return surface;
}

// GGX with a roughness along the grain and another across it (Burley 2012, Heitz 2014).
fn anisotropic_microfacets(shading: ShadingPoint, to_light: vec3f) -> f32 {
    let axes = mat3x3f(layers.grain, cross(shading.normal, layers.grain), shading.normal);
    let across = sqrt(shading.alpha_squared);
    let alpha = vec3f(mix(across, 1.0, layers.anisotropy * layers.anisotropy), across, 1.0);
    let halfway = unit(to_light + shading.to_eye) * axes / alpha;
    let spread = max(dot(halfway, halfway), 1e-9);
    let light = to_light * axes;
    let masking = saturate(light.z) * length(shading.to_eye * axes * alpha) + shading.n_dot_v * length(light * alpha);
    return 0.5 / (PI * alpha.x * alpha.y * spread * spread * max(masking, 1e-9));
}

// Bent so that one look at the environment is smeared along the grain (McAuley 2015).
fn anisotropic_normal(shading: ShadingPoint, roughness: f32) -> vec3f {
    let groove = cross(shading.normal, layers.grain);
    let kept = 1.0 - layers.anisotropy * (1.0 - roughness);
    return unit(mix(unit(cross(cross(groove, shading.to_eye), groove)), shading.normal, kept * kept * kept * kept));
}

fn coat_n_dot_v(to_eye: vec3f) -> f32 {
    return clamp(dot(layers.coat_normal, to_eye), MIN_N_DOT_V, 1.0);
}

fn coat_albedo(to_eye: vec3f) -> f32 {
    return dot(vec2f(DIELECTRIC_REFLECTANCE, 1.0), dfg_terms(coat_n_dot_v(to_eye), layers.coat_roughness).xy);
}

fn with_light(before: LayerLobes, shading: ShadingPoint, to_light: vec3f, illuminance: vec3f) -> LayerLobes {
    var lobes = before;
    let n_dot_l = dot(shading.normal, to_light);
    if #{LAYER_CLEARCOAT} {
        let facets = microfacets(
            layers.coat_normal,
            shading.to_eye,
            to_light,
            pow(layers.coat_roughness, 4.0),
            coat_n_dot_v(shading.to_eye),
        );
        lobes.coat += illuminance * (saturate(dot(layers.coat_normal, to_light)) * facets.lobe * mix(
            DIELECTRIC_REFLECTANCE,
            1.0,
            facets.fresnel_weight,
        ));
    }
    if #{LAYER_SHEEN} {
        let n_dot_h = dot(shading.normal, unit(to_light + shading.to_eye));
        lobes.sheen += illuminance * (saturate(n_dot_l) * sheen_lobe(
            layers.sheen_roughness,
            shading.n_dot_v,
            saturate(n_dot_l),
            n_dot_h,
        ));
    }
    if #{LAYER_DIFFUSE_TRANSMISSION} {
        lobes.behind += illuminance * (saturate(-n_dot_l) / PI);
    }
    if #{LAYER_TRANSMISSION} {
        let mirrored = reflect(to_light, shading.normal);
        let facets = microfacets(
            shading.normal,
            shading.to_eye,
            mirrored,
            pow(layers.clear_roughness, 4.0),
            shading.n_dot_v,
        );
        lobes.through += illuminance * (saturate(-n_dot_l) * facets.lobe);
    }
    return lobes;
}

fn with_environment(before: LayerLobes, shading: ShadingPoint, visible: SkyVisibility) -> LayerLobes {
    var lobes = before;
    if #{LAYER_CLEARCOAT} {
        lobes.coat += ambient_reflection(
            shading.world_position,
            layers.coat_normal,
            shading.to_eye,
            layers.coat_roughness,
        ) * visible.specular * coat_albedo(shading.to_eye);
    }
    if #{LAYER_SHEEN} {
        lobes.sheen += ambient_towards(shading.world_position, shading.normal, 1.0) * visible.diffuse
            * dfg_terms(shading.n_dot_v, layers.sheen_roughness).z;
    }
    if #{LAYER_DIFFUSE_TRANSMISSION} {
        lobes.behind += ambient_towards(shading.world_position, -shading.normal, 1.0);
    }
    return lobes;
}

// From the inside out: what comes through, then the sheen over that, then the coat over all.
fn layered_radiance(
    base: vec3f,
    surface: Surface,
    lobes: LayerLobes,
    pixel: vec4f,
    is_first: bool,
    adds_backdrop: bool,
) -> vec3f {
    let position = position_at(pixel.xy, distance_at(pixel.z));
    let shading = prepare_shading(surface, position, pixel.xy);
    var through = exposed(finite(lobes.through));
    if #{LAYER_TRANSMISSION} && adds_backdrop {
        through += refracted(position, shading, layers.clear_roughness, layers.thickness, is_first);
    }
    let passing = passing_share(surface, dfg_terms(shading.n_dot_v, surface.roughness).xy);
    var radiance = base + (layers.clear_color * through + exposed(layers.scattered_color * finite(lobes.behind)))
        * passing;
    if #{LAYER_SHEEN} {
        radiance *= 1.0 - max_component(layers.sheen_color) * dfg_terms(shading.n_dot_v, layers.sheen_roughness).z;
        radiance += exposed(layers.sheen_color * finite(lobes.sheen));
    }
    if #{LAYER_CLEARCOAT} {
        radiance = radiance * (1.0 - layers.coat * coat_albedo(shading.to_eye))
            + exposed(layers.coat * finite(lobes.coat));
    }
    return min(radiance, vec3f(BRIGHTEST));
}
