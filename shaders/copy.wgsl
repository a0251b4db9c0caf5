// One texture into another of any size.

#import lib::full_screen::FullScreenInput

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;

@fragment
fn copy(screen: FullScreenInput) -> @location(0) vec4f {
    return textureSample(source, source_sampler, screen.uv);
}

// Into half the size. Four bilinear taps make a tent, which leaves no blocks when it is magnified again.
@fragment
fn halve(screen: FullScreenInput) -> @location(0) vec4f {
    let step = vec4f(0.75, 0.75, -0.75, -0.75) / vec2f(textureDimensions(source)).xyxy;
    let uv = screen.uv;
    return 0.25 * (tap(uv + step.xy) + tap(uv + step.zy) + tap(uv + step.xw) + tap(uv + step.zw));
}

fn tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, source_sampler, uv, 0.0);
}
