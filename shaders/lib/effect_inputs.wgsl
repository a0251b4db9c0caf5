// Group 2 of a user's full-screen pass.

#import shared::MOST_PARAMETERS

@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(1) var source_sampler: sampler;
@group(2) @binding(2) var<uniform> parameters: array<vec4f, MOST_PARAMETERS>;
