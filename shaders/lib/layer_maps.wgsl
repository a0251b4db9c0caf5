// The textures of the features in lib/layers.
#import lib/maps

override SHEEN_COLOR_MAP: u32;
override DIFFUSE_TRANSMISSION_COLOR_MAP: u32;
override CLEARCOAT_MAP: u32;
override CLEARCOAT_ROUGHNESS_MAP: u32;
override CLEARCOAT_NORMAL_MAP: u32;
override SHEEN_ROUGHNESS_MAP: u32;
override ANISOTROPY_MAP: u32;
override IRIDESCENCE_MAP: u32;
override IRIDESCENCE_THICKNESS_MAP: u32;
override THICKNESS_MAP: u32;
override DIFFUSE_TRANSMISSION_MAP: u32;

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
    return LayerTexels(1.0, 1.0, vec4f(0.5, 0.5, 1.0, 1.0), vec4f(1.0), vec3f(1.0, 0.5, 1.0), 1.0, 1.0, 1.0, 1.0, vec4f(1.0));
}

fn layer_texels(fragment: Fragment) -> LayerTexels {
    var texels = no_layer_texels();
    texels.clearcoat = read_extra_map(CLEARCOAT_MAP, fragment).r; #if CLEARCOAT_MAP
    texels.clearcoat_roughness = read_extra_map(CLEARCOAT_ROUGHNESS_MAP, fragment).g; #if CLEARCOAT_ROUGHNESS_MAP
    texels.clearcoat_normal = read_extra_map(CLEARCOAT_NORMAL_MAP, fragment); #if CLEARCOAT_NORMAL_MAP
    texels.sheen = vec4f(read_extra_map(SHEEN_COLOR_MAP, fragment).rgb, 1.0); #if SHEEN_COLOR_MAP
    texels.sheen.a = read_extra_map(SHEEN_ROUGHNESS_MAP, fragment).a; #if SHEEN_ROUGHNESS_MAP
    texels.anisotropy = read_extra_map(ANISOTROPY_MAP, fragment).rgb; #if ANISOTROPY_MAP
    texels.iridescence = read_extra_map(IRIDESCENCE_MAP, fragment).r; #if IRIDESCENCE_MAP
    texels.film_thickness = read_extra_map(IRIDESCENCE_THICKNESS_MAP, fragment).g; #if IRIDESCENCE_THICKNESS_MAP
    texels.transmission = read_extra_map(TRANSMISSION_MAP, fragment).r; #if TRANSMISSION_MAP
    texels.thickness = read_extra_map(THICKNESS_MAP, fragment).g; #if THICKNESS_MAP
    texels.diffuse_transmission = vec4f(read_extra_map(DIFFUSE_TRANSMISSION_COLOR_MAP, fragment).rgb, 1.0); #if DIFFUSE_TRANSMISSION_COLOR_MAP
    texels.diffuse_transmission.a = read_extra_map(DIFFUSE_TRANSMISSION_MAP, fragment).a; #if DIFFUSE_TRANSMISSION_MAP
    return texels;
}

fn film_nanometres(texels: LayerTexels) -> f32 {
    return mix(material.iridescence_thinnest, material.iridescence_thickest, texels.film_thickness);
}
