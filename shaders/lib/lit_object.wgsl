// What the forward paths share.
#import lib/material
#import lib/shading
#import lib/tally

override BLENDED: bool;

// A vertex cannot know which side of its triangles will show, so it takes the side that faces the eye.
fn vertex_normal(fragment: Fragment, position: vec3f) -> vec3f {
    return select(fragment.normal, -fragment.normal, DOUBLE_SIDED && dot(fragment.normal, direction_to_eye(position)) < 0.0);
}

// Premultiplied by coverage. Only the first pass over a surface adds its emission.
fn lit_color(surface: Surface, lobes: Lobes, alpha: f32, is_first: bool) -> vec4f {
    let radiance = reflected(lobes, surface) + select(vec3f(0.0), surface.emission, is_first);
    return vec4f(radiance, 1.0) * select(1.0, alpha, BLENDED);
}
