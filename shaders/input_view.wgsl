// One thing that a mesh or a material gives, before any lighting. A factor is shown times its texture.
#import lib/layer_maps
#import lib/material
#import lib/shown

override UV_SETS: u32;

// Red is u and green is v. A chequer of eighths shows stretching, and blue marks what lies outside 0 to 1.
fn shown_uv(uv: vec2f) -> vec4f {
    let cell = vec2i(floor(uv * 8.0));
    let shade = select(1.0, 0.8, ((cell.x + cell.y) & 1) == 1);
    return shown(vec3f(uv, 0.0), vec3f(fract(uv), select(0.0, 0.6, any(uv != saturate(uv)))) * shade + 0.1 * (1.0 - shade));
}

// Blue in front and red behind.
fn shown_face(fragment: Fragment, front_facing: bool) -> vec4f {
    let position = position_at(fragment.pixel.xy, distance_at(fragment.pixel.z));
    let shade = 0.45 + 0.55 * abs(dot(unit(cross(unit(dpdx(position)), unit(dpdy(position)))), direction_to_eye(position)));
    return shown(vec3f(f32(front_facing)), select(vec3f(0.95, 0.25, 0.2), vec3f(0.35, 0.5, 0.95), front_facing) * shade);
}

@fragment
fn show_input(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let texels = material_texels(fragment);
    let layer = layer_texels(fragment);
    let axes = tangent_frame(fragment);
    let bump = read_map(normal_map, normal_sampler, NORMAL_MAP, fragment).rgb;
    var pixel = vec4f(0.0);
    pixel = shown_face(fragment, front_facing); #if FACES_VIEW
    pixel = shown_direction(unit(axes[2])); #if MESH_NORMAL_VIEW
    pixel = shown_direction(unit(axes[0])); #if TANGENT_VIEW
    pixel = shown_direction(unit(axes[1])); #if BITANGENT_VIEW
    pixel = shown_uv(uv_of(fragment, 0u)); #if UV_VIEW
    pixel = shown_uv(uv_of(fragment, 1u) * f32(UV_SETS > 1u)); #if SECOND_UV_VIEW
    pixel = shown_color(vertex_color(fragment).rgb); #if VERTEX_COLOR_VIEW
    pixel = shown_color(texels.base_color.rgb); #if BASE_COLOR_VIEW
    pixel = shown_number(texels.base_color.a); #if ALPHA_VIEW
    pixel = shown_number(metallic_of(texels)); #if METALLIC_VIEW
    pixel = shown_number(roughness_of(texels)); #if ROUGHNESS_VIEW
    pixel = shown_direction(select(bump * 2.0 - 1.0, vec3f(0.0, 0.0, 1.0), NORMAL_MAP == 0u)); #if NORMAL_MAP_VIEW
    pixel = shown_number(material.specular * texels.specular.a); #if SPECULAR_STRENGTH_VIEW
    pixel = shown_color(material.specular_color * texels.specular_color.rgb); #if SPECULAR_COLOR_VIEW
    pixel = shown_number(material.clearcoat * layer.clearcoat); #if CLEARCOAT_VIEW
    pixel = shown_number(material.clearcoat_roughness * layer.clearcoat_roughness); #if CLEARCOAT_ROUGHNESS_VIEW
    pixel = shown_direction(layer.clearcoat_normal.rgb * 2.0 - 1.0); #if CLEARCOAT_NORMAL_VIEW
    pixel = shown_color(material.sheen_color * layer.sheen.rgb); #if SHEEN_COLOR_VIEW
    pixel = shown_number(material.sheen_roughness * layer.sheen.a); #if SHEEN_ROUGHNESS_VIEW
    pixel = shown_number(material.anisotropy * layer.anisotropy.z); #if ANISOTROPY_VIEW
    pixel = shown_number(material.iridescence * layer.iridescence); #if IRIDESCENCE_VIEW
    pixel = shown(vec3f(film_nanometres(layer)), vec3f(film_nanometres(layer) / 1200.0)); #if IRIDESCENCE_THICKNESS_VIEW
    pixel = shown_number(material.transmission * layer.transmission); #if TRANSMISSION_VIEW
    pixel = shown(vec3f(material.thickness * layer.thickness), vec3f(sign(material.thickness) * layer.thickness)); #if THICKNESS_VIEW
    pixel = shown_number(material.diffuse_transmission * layer.diffuse_transmission.a); #if DIFFUSE_TRANSMISSION_VIEW
    pixel = shown_color(material.diffuse_transmission_color * layer.diffuse_transmission.rgb); #if DIFFUSE_TRANSMISSION_COLOR_VIEW
    _ = masked_alpha(fragment); #if !ALPHA_VIEW
    return pixel;
}
