// A glTF material turns a Fragment into a Surface.

#import lib::base_material::{Texels, base_color_at, mapped_normal, material_texels, surface_of_texels, unlit_surface}
#import lib::frame::{direction_to_eye, distance_at, exposed, frame_sampler, position_at, view}
#import lib::layer_maps::{layer_texels, no_layer_texels}
#import lib::layers::with_layers
#import lib::maps::{read_blurred_map, read_map}
#import lib::material_bindings::{fifth_map, material}
#import lib::math::{PI, max_component, unit}
#import lib::mesh::{Fragment, uv_of, vertex_color}
#import lib::surface::{MIN_ROUGHNESS, Surface}
#import lib::user_shader::with_user_edits
#import shared::MIRROR_BUMP_REACH

// Call it last: on some drivers a discarded pixel spoils its neighbours' derivatives.
fn apply_mask(alpha: f32, pixel: vec4f) {
    let position = position_at(pixel.xy, distance_at(pixel.z));
    let is_behind_mirror = #{CLIPPED} && dot(view.clip_plane, vec4f(position, 1.0)) < 0.0;
    if (#{MASKED} && alpha < material.alpha_cutoff) || is_behind_mirror {
        discard;
    }
}

// For the passes that need no more of the surface. Discards the fragment if it is masked out.
fn masked_alpha(fragment: Fragment) -> f32 {
    var alpha = base_color_at(fragment).a;
#if USER_EDITS == true
    alpha = material_surface(fragment, true).alpha;
#endif
    apply_mask(alpha, fragment.pixel);
    return alpha;
}

// The last texture holds the mirrored view, left for right. It takes the place of the specular lobe.
fn mirroring(given: Surface, fragment: Fragment, n_dot_v: f32) -> Surface {
    let placement = material.reflection_placement;
    // One that is too small to have been given a view reflects as any smooth surface does.
    let share = select(1.0, sign(placement.y), view.mirror_depth > 0u);
    let tilt = given.normal - unit(fragment.normal.xyz);
    let aside = MIRROR_BUMP_REACH * vec2f(dot(tilt, unit(view.half_right)), -dot(tilt, unit(view.half_up)));
    let screen = (fragment.pixel.xy - view.jitter + view.crop_shift) / view.size + aside;
    let seen = textureSampleLevel(fifth_map, frame_sampler, screen * placement.xy + placement.zw, 0.0)
        * sign(placement.y);
    let fresnel = mix(given.f0_, vec3f(given.f90_), pow(1.0 - n_dot_v, 5.0)) * share;
    var surface = given;
    surface.emission = (seen.rgb + view.background.rgb * (1.0 - seen.a)) * fresnel;
    surface.diffuse *= 1.0 - max_component(fresnel);
    surface.f0_ *= 1.0 - share;
    surface.f90_ *= 1.0 - share;
    return surface;
}

// Discards the fragment if it is masked out.
fn material_surface(fragment: Fragment, front_facing: bool) -> Surface {
    let texels = material_texels(fragment);
    let side = select(1.0, -1.0, #{DOUBLE_SIDED} && !front_facing);
    let bump = read_map(#{MAP_NORMAL}, fragment);
    var surface = surface_of_texels(texels, mapped_normal(fragment, #{MAP_NORMAL}, bump, material.normal_scale) * side);
    surface.roughness = antialiased_roughness(surface.roughness, unit(fragment.normal.xyz));
    let emission = material.emission * material.emission_strength;
#if MONITOR == true
    // Its picture is already exposed.
    surface.emission += emission * textureSampleLevel(fifth_map, frame_sampler, uv_of(fragment, 0u), 0.0).rgb;
#else if MIRROR == false
    surface.emission += exposed(emission * read_map(#{MAP_EMISSION}, fragment).rgb);
#endif
    let n_dot_v = clamp(dot(surface.normal, direction_to_eye(position_at(fragment.pixel.xy, 1.0))), 0.0, 0.9999);
#if MIRROR == true
    surface = mirroring(surface, fragment, n_dot_v);
#endif
#if RIM == true
    surface.emission += exposed(material.rim_color * pow(1.0 - n_dot_v, material.rim_power));
#endif
#if USER_EDITS == true
    surface = with_user_edits(surface, fragment, side);
#endif
#if MAP_LIGHT != 0
    surface.emission += exposed(surface.diffuse * material.light_map_strength * read_map(#{MAP_LIGHT}, fragment).rgb);
#endif
#if LAYERED == true
    surface = with_layers(surface, texels, layer_texels(fragment), fragment, side);
#endif
    let alpha = surface.alpha;
#if BORROWS_HOLES == true
    surface = unlit_surface(material.base_color, surface.normal);
#endif
    apply_mask(alpha, fragment.pixel);
    return surface;
}

// What lighting at a vertex needs of the material.
fn vertex_surface(vertex: Fragment, side: f32) -> Surface {
    let texels = Texels(
        material.base_color * vertex_color(vertex) * read_blurred_map(#{MAP_BASE_COLOR}, vertex),
        read_blurred_map(#{MAP_METALLIC_ROUGHNESS}, vertex),
        read_blurred_map(#{MAP_OCCLUSION}, vertex),
        vec4f(1.0),
        vec4f(1.0),
    );
    var surface = surface_of_texels(texels, vertex.normal.xyz * side);
    surface.roughness = max(surface.roughness, MIN_ROUGHNESS);
#if LAYERED == true
    surface = with_layers(surface, texels, no_layer_texels(), vertex, side);
#endif
    return surface;
}

// Widens the lobe by the spread of normals within the pixel (Tokuyoshi and Kaplanyan 2019, with their constants).
fn antialiased_roughness(roughness: f32, normal: vec3f) -> f32 {
    const PIXEL_VARIANCE = 1.0 / (2.0 * PI);
    const MOST_WIDENING = 0.18;
    let across = dpdx(normal);
    let down = dpdy(normal);
    let widening = min(
        PIXEL_VARIANCE * select(1.0, 0.25, #{SUPERSAMPLED}) * (dot(across, across) + dot(down, down)),
        MOST_WIDENING,
    );
    let alpha = roughness * roughness;
    return clamp(sqrt(sqrt(alpha * alpha + widening)), MIN_ROUGHNESS, 1.0);
}
