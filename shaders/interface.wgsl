// egui's triangles. Its colours are premultiplied, and blend as they are encoded.

@group(0) @binding(0) var<uniform> clip_per_point: vec2f;
@group(0) @binding(1) var glyphs: texture_2d<f32>;
@group(0) @binding(2) var glyph_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn place(@location(0) point: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f(point * clip_per_point + vec2f(-1.0, 1.0), 0.0, 1.0), uv, color);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    return corner.color * textureSampleLevel(glyphs, glyph_sampler, corner.uv, 0.0);
}
