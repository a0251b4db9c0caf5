// A Surface into RT0-RT3 and back.

#import lib::surface::{MIN_ROUGHNESS, Surface, f90_of}

struct GBuffer {
    @location(0) diffuse_occlusion: vec4f,
    @location(1) specular_gloss: vec4f,
    @location(2) normal_flags: vec4f,
    @location(3) emission_coverage: vec4f,
}

// The bits of RT2's alpha.
const WEAKENED_FLAG = 1u;
const RECEIVES_SHADOWS_FLAG = 2u;

fn pack_surface(surface: Surface) -> GBuffer {
    return GBuffer(
        vec4f(surface.diffuse, surface.occlusion),
        vec4f(surface.f0_, 1.0 - surface.roughness),
        vec4f(
            pack_normal(surface.normal),
            f32(select(0u, WEAKENED_FLAG, surface.f90_ < 1.0) | select(
                0u,
                RECEIVES_SHADOWS_FLAG,
                surface.receives_shadows,
            )) / 3.0,
        ),
        vec4f(surface.emission, 1.0),
    );
}

fn unpack_surface(texels: GBuffer) -> Surface {
    let flags = u32(texels.normal_flags.a * 3.0 + 0.5);
    return Surface(
        texels.diffuse_occlusion.rgb,
        texels.specular_gloss.rgb,
        f90_of(texels.specular_gloss.rgb, (flags & WEAKENED_FLAG) != 0u),
        max(1.0 - texels.specular_gloss.a, MIN_ROUGHNESS),
        texels.diffuse_occlusion.a,
        unpack_normal(texels.normal_flags.rgb),
        texels.emission_coverage.rgb,
        (flags & RECEIVES_SHADOWS_FLAG) != 0u,
        1.0,
    );
}

// An odd number of codes, so that the axes are exact.
const NORMAL_STEPS: f32 = 16383.0;

// Octahedral (Cigolle et al. 2014), 15 bits an axis: the high ten in red and green, the low fives in blue.
fn pack_normal(normal: vec3f) -> vec3f {
    let on_octahedron = normal.xy / max(dot(abs(normal), vec3f(1.0)), 1e-9);
    let square = select(on_octahedron, fold_octahedron(on_octahedron), normal.z < 0.0);
    let code = vec2u(square * NORMAL_STEPS + NORMAL_STEPS + 0.5);
    return vec3f(vec3u(code >> vec2u(5u), ((code.x & 31u) << 5u) | (code.y & 31u))) / 1023.0;
}

fn unpack_normal(texel: vec3f) -> vec3f {
    let bits = vec3u(texel * 1023.0 + 0.5);
    let code = (bits.xy << vec2u(5u)) | vec2u(bits.z >> 5u, bits.z & 31u);
    let square = (vec2f(code) - NORMAL_STEPS) / NORMAL_STEPS;
    let z = 1.0 - abs(square.x) - abs(square.y);
    return normalize(vec3f(select(square, fold_octahedron(square), z < 0.0), z));
}

fn fold_octahedron(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point >= vec2f(0.0));
}
