// Four samples into one pixel. They are weighted as the tone map will show them, so that bright edges are smooth too.

#import lib::math::luminance

fn weighted_mean(samples: mat4x4f) -> vec4f {
    let weights = 1.0 / (1.0 + vec4f(
        luminance(samples[0].rgb),
        luminance(samples[1].rgb),
        luminance(samples[2].rgb),
        luminance(samples[3].rgb),
    ));
    let coverage = vec4f(samples[0].a, samples[1].a, samples[2].a, samples[3].a);
    let covered = dot(coverage, vec4f(0.25));
    return vec4f((samples * weights).rgb * select(0.25, covered / dot(weights, coverage), covered > 0.0), covered);
}
