// Classic forward: one pixel light a pass. The base pass also has the environment, emission and the other lights.

#import lib::counters::color_or_counters
#import lib::frame::{Light, light_at, view}
#import lib::lit_object::{Coverage, facing_side, lit_color, seen_surface}
#import lib::lobes::{Lobes, prepare_shading}
#import lib::math::max_component
#import lib::mesh::{Fragment, Vertex, position_of, relative_position}
#import lib::object_lights::{lights_of_instance, vertex_irradiance}
#import lib::shading::{add_light, finish_lobes}
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex, @builtin(instance_index) instance: u32) -> Fragment {
    var fragment = transform_vertex(vertex);
    let own = lights_of_instance(instance);
#if BASE_PASS == true
    let position = relative_position(vertex.position, vertex.object);
    let normal = fragment.normal.xyz * facing_side(fragment, position);
    fragment.irradiance = vertex_irradiance(own, view.world_eye + position, normal);
#endif
    let light = light_at(own.pixel_light);
    fragment.light_position = vec4f(light.world_position, light.inverse_range_squared);
    fragment.light_color = vec4f(light.intensity * own.pixel_light_share, light.cone_offset);
    fragment.light_cone = vec4f(light.cone_axis, light.is_local);
    fragment.light_place = own.pixel_light;
    return fragment;
}

@fragment
fn light_fragment(fragment: Fragment, coverage: Coverage) -> @location(0) vec4f {
    let light = Light(
        fragment.light_position.xyz,
        fragment.light_position.w,
        fragment.light_color.rgb,
        fragment.light_color.a,
        fragment.light_cone.xyz,
        fragment.light_cone.w,
    );
    let seen = seen_surface(fragment, coverage);
    let shading = prepare_shading(seen.surface, position_of(fragment), fragment.pixel.xy);

    var lobes: Lobes;
#if BASE_PASS == true
    lobes.diffuse = fragment.irradiance;
#endif
    if max_component(light.intensity) > 0.0 {
        add_light(&lobes, shading, light, fragment.light_place);
    }
    let finished = finish_lobes(lobes, shading, seen.surface, #{BASE_PASS});
    let color = lit_color(seen, finished, fragment, #{BASE_PASS}, #{BASE_PASS});
    // With no coverage, premultiplied blending only adds.
    return color_or_counters(vec4f(color.rgb, select(0.0, color.a, #{BASE_PASS})), lobes.counts, 1.0);
}
