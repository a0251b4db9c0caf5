// The textures of the features in lib/layers.

#import lib::maps::read_map
#import lib::material_bindings::material
#import lib::mesh::Fragment

struct LayerTexels {
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec4f,
    sheen: vec4f,
    anisotropy: vec3f,
    iridescence: f32,
    film_thickness: f32,
    transmission: f32,
    thickness: f32,
    diffuse_transmission: vec4f,
}

fn no_layer_texels() -> LayerTexels {
    return LayerTexels(
        1.0,
        1.0,
        vec4f(0.5, 0.5, 1.0, 1.0),
        vec4f(1.0),
        vec3f(1.0, 0.5, 1.0),
        1.0,
        1.0,
        1.0,
        1.0,
        vec4f(1.0),
    );
}

fn layer_texels(fragment: Fragment) -> LayerTexels {
    var texels = no_layer_texels();
#if MAP_CLEARCOAT != 0
    texels.clearcoat = read_map(#{MAP_CLEARCOAT}, fragment).r;
#endif
#if MAP_CLEARCOAT_ROUGHNESS != 0
    texels.clearcoat_roughness = read_map(#{MAP_CLEARCOAT_ROUGHNESS}, fragment).g;
#endif
#if MAP_CLEARCOAT_NORMAL != 0
    texels.clearcoat_normal = read_map(#{MAP_CLEARCOAT_NORMAL}, fragment);
#endif
#if MAP_SHEEN_COLOR != 0
    texels.sheen = vec4f(read_map(#{MAP_SHEEN_COLOR}, fragment).rgb, 1.0);
#endif
#if MAP_SHEEN_ROUGHNESS != 0
    texels.sheen.a = read_map(#{MAP_SHEEN_ROUGHNESS}, fragment).a;
#endif
#if MAP_ANISOTROPY != 0
    texels.anisotropy = read_map(#{MAP_ANISOTROPY}, fragment).rgb;
#endif
#if MAP_IRIDESCENCE != 0
    texels.iridescence = read_map(#{MAP_IRIDESCENCE}, fragment).r;
#endif
#if MAP_IRIDESCENCE_THICKNESS != 0
    texels.film_thickness = read_map(#{MAP_IRIDESCENCE_THICKNESS}, fragment).g;
#endif
#if MAP_TRANSMISSION != 0
    texels.transmission = read_map(#{MAP_TRANSMISSION}, fragment).r;
#endif
#if MAP_THICKNESS != 0
    texels.thickness = read_map(#{MAP_THICKNESS}, fragment).g;
#endif
#if MAP_DIFFUSE_TRANSMISSION_COLOR != 0
    texels.diffuse_transmission = vec4f(read_map(#{MAP_DIFFUSE_TRANSMISSION_COLOR}, fragment).rgb, 1.0);
#endif
#if MAP_DIFFUSE_TRANSMISSION != 0
    texels.diffuse_transmission.a = read_map(#{MAP_DIFFUSE_TRANSMISSION}, fragment).a;
#endif
    return texels;
}

fn film_nanometres(texels: LayerTexels) -> f32 {
    return mix(material.iridescence_thinnest, material.iridescence_thickest, texels.film_thickness);
}
