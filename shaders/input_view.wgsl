// One thing that a mesh or a material gives, before any lighting. A factor is shown times its texture.

#import lib::base_material::{material_texels, metallic_of, roughness_of}
#import lib::display::{display, display_color, display_direction, display_number}
#import lib::frame::direction_to_eye
#import lib::layer_maps::{film_nanometres, layer_texels}
#import lib::maps::read_map
#import lib::material::masked_alpha
#import lib::material_bindings::material
#import lib::math::unit
#import lib::mesh::{Fragment, Vertex, position_of, tangent_frame, uv_of, vertex_color}
#import lib::vertex::transform_vertex

// Red is u and green is v. A chequer of eighths shows stretching, and blue marks what lies outside 0 to 1.
fn display_uv(uv: vec2f) -> vec4f {
    let cell = vec2i(floor(uv * 8.0));
    let shade = select(1.0, 0.8, ((cell.x + cell.y) & 1) == 1);
    return display(
        vec3f(uv, 0.0),
        vec3f(fract(uv), select(0.0, 0.6, any(uv != saturate(uv)))) * shade + 0.1 * (1.0 - shade),
    );
}

// Blue in front and red behind.
fn display_face(fragment: Fragment, front_facing: bool) -> vec4f {
    let position = position_of(fragment);
    let shade = 0.45 + 0.55 * abs(dot(
        unit(cross(unit(dpdx(position)), unit(dpdy(position)))),
        direction_to_eye(position),
    ));
    return display(
        vec3f(f32(front_facing)),
        select(vec3f(0.95, 0.25, 0.2), vec3f(0.35, 0.5, 0.95), front_facing) * shade,
    );
}

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return transform_vertex(vertex);
}

@fragment
fn show_input(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let texels = material_texels(fragment);
    let layer = layer_texels(fragment);
    let axes = tangent_frame(fragment);
    let bump = read_map(#{MAP_NORMAL}, fragment).rgb;
    var pixel = vec4f(0.0);
#if VIEW_FACES == true
    pixel = display_face(fragment, front_facing);
#else if VIEW_MESH_NORMAL == true
    pixel = display_direction(unit(axes[2]));
#else if VIEW_TANGENT == true
    pixel = display_direction(unit(axes[0]));
#else if VIEW_BITANGENT == true
    pixel = display_direction(unit(axes[1]));
#else if VIEW_UV == true
    pixel = display_uv(uv_of(fragment, 0u));
#else if VIEW_SECOND_UV == true
    pixel = display_uv(uv_of(fragment, 1u) * f32(#{UV_SETS} > 1u));
#else if VIEW_VERTEX_COLOR == true
    pixel = display_color(vertex_color(fragment).rgb);
#else if VIEW_BASE_COLOR == true
    pixel = display_color(texels.base_color.rgb);
#else if VIEW_ALPHA == true
    pixel = display_number(texels.base_color.a);
#else if VIEW_METALLIC == true
    pixel = display_number(metallic_of(texels));
#else if VIEW_ROUGHNESS == true
    pixel = display_number(roughness_of(texels));
#else if VIEW_NORMAL_MAP == true
    pixel = display_direction(select(bump * 2.0 - 1.0, vec3f(0.0, 0.0, 1.0), #{MAP_NORMAL} == 0u));
#else if VIEW_SPECULAR_STRENGTH == true
    pixel = display_number(material.specular * texels.specular.a);
#else if VIEW_SPECULAR_COLOR == true
    pixel = display_color(material.specular_color * texels.specular_color.rgb);
#else if VIEW_CLEARCOAT == true
    pixel = display_number(material.clearcoat * layer.clearcoat);
#else if VIEW_CLEARCOAT_ROUGHNESS == true
    pixel = display_number(material.clearcoat_roughness * layer.clearcoat_roughness);
#else if VIEW_CLEARCOAT_NORMAL == true
    pixel = display_direction(layer.clearcoat_normal.rgb * 2.0 - 1.0);
#else if VIEW_SHEEN_COLOR == true
    pixel = display_color(material.sheen_color * layer.sheen.rgb);
#else if VIEW_SHEEN_ROUGHNESS == true
    pixel = display_number(material.sheen_roughness * layer.sheen.a);
#else if VIEW_ANISOTROPY == true
    pixel = display_number(material.anisotropy * layer.anisotropy.z);
#else if VIEW_IRIDESCENCE == true
    pixel = display_number(material.iridescence * layer.iridescence);
#else if VIEW_IRIDESCENCE_THICKNESS == true
    pixel = display(vec3f(film_nanometres(layer)), vec3f(film_nanometres(layer) / 1200.0));
#else if VIEW_TRANSMISSION == true
    pixel = display_number(material.transmission * layer.transmission);
#else if VIEW_THICKNESS == true
    pixel = display(vec3f(material.thickness * layer.thickness), vec3f(sign(material.thickness) * layer.thickness));
#else if VIEW_DIFFUSE_TRANSMISSION == true
    pixel = display_number(material.diffuse_transmission * layer.diffuse_transmission.a);
#else if VIEW_DIFFUSE_TRANSMISSION_COLOR == true
    pixel = display_color(material.diffuse_transmission_color * layer.diffuse_transmission.rgb);
#endif
#if VIEW_ALPHA == false
    _ = masked_alpha(fragment);
#endif
    return pixel;
}
