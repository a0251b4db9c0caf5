// Group 1 of every pass that draws objects: a material's factors and textures.

#import shared::Material

@group(1) @binding(0) var<uniform> material: Material;
// Its distinct textures, in the order of their slots. A mirror's or a monitor's picture takes the last.
@group(1) @binding(1) var first_map: texture_2d<f32>;
@group(1) @binding(2) var first_sampler: sampler;
@group(1) @binding(3) var second_map: texture_2d<f32>;
@group(1) @binding(4) var second_sampler: sampler;
@group(1) @binding(5) var third_map: texture_2d<f32>;
@group(1) @binding(6) var third_sampler: sampler;
@group(1) @binding(7) var fourth_map: texture_2d<f32>;
@group(1) @binding(8) var fourth_sampler: sampler;
@group(1) @binding(9) var fifth_map: texture_2d<f32>;
@group(1) @binding(10) var fifth_sampler: sampler;
// Any more are copied into the layers of an array.
@group(1) @binding(11) var overflow_maps: texture_2d_array<f32>;
@group(1) @binding(12) var overflow_sampler: sampler;
