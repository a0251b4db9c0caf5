// Small things that many shaders need.

const PI: f32 = 3.14159265;

// Under half of the largest half float, so that emission plus light still fits in RT3.
const BRIGHTEST: f32 = 32000.0;

fn max_component(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn min_component(v: vec3f) -> f32 {
    return min(v.x, min(v.y, v.z));
}

// Zero stays zero, where `normalize` would give NaN.
fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

// The inverse transpose times the determinant. It turns normals, even those of a flattened object.
fn cofactors(m: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// IEC 61966-2-1.
fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color <= vec3f(0.0031308));
}

fn panorama_uv(direction: vec3f) -> vec2f {
    // atan2(0, 0) is undefined, and straight up is a direction that cameras do look in.
    let x = select(direction.x, 1e-20, direction.x == 0.0);
    return vec2f(0.5 + atan2(direction.z, x) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

fn rotated(quaternion: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}
