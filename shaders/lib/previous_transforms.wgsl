// Group 2 of motion.wgsl.

// By instance: the rows of its earlier transform, with the present eye as the origin.
@group(2) @binding(0) var<storage> previous_transforms: array<mat3x4f>;
