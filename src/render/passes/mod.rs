//! The passes. Each is a function that takes what it reads, and returns what it wrote.

pub mod accumulate;
pub mod backdrop;
pub mod blending;
pub mod bloom;
pub mod counter_view;
pub mod deferred;
pub mod effects;
pub mod fallback;
pub mod forward;
pub mod gbuffer_view;
pub mod glass;
pub mod input_view;
pub mod peeling;
pub mod scene_targets;
pub mod screen_terms;
pub mod shade_view;
pub mod sky;
pub mod taa;
pub mod tonemap;
pub mod unlit;
