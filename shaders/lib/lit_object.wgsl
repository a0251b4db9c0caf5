// What the forward paths share.
#import lib/material
#import lib/shading
#import lib/tally

override BLENDED: bool;

// A vertex cannot know which side of its triangles will show, so it takes the side that faces the eye.
fn facing_side(vertex: Fragment, position: vec3f) -> f32 {
    return select(1.0, -1.0, DOUBLE_SIDED && dot(vertex.normal.xyz, direction_to_eye(position)) < 0.0);
}

// Premultiplied by coverage. Emission is added once in all, and what lies behind once for each batch of lights.
fn lit_color(surface: Surface, lobes: Lobes, fragment: Fragment, adds_emission: bool, adds_backdrop: bool) -> vec4f {
    var radiance = reflected(lobes, surface) + select(vec3f(0.0), surface.emission, adds_emission);
    radiance = layered_radiance(radiance, surface, lobes.layers, fragment.pixel, adds_emission, adds_backdrop); #if LAYERED
    radiance = fogged(radiance, position_at(fragment.pixel.xy, distance_at(fragment.pixel.z)), adds_emission); #if FOG
    return vec4f(radiance, 1.0) * select(1.0, surface.alpha, BLENDED);
}
