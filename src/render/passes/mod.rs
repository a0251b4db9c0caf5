//! Passes that the paths share.

pub mod accumulate;
pub mod backdrop;
pub mod blending;
pub mod bloom;
pub mod effects;
pub mod fallback;
pub mod gbuffer_view;
pub mod glass;
pub mod input_view;
pub mod resolve;
pub mod screen_terms;
pub mod shade_view;
pub mod sky;
pub mod taa;
pub mod tonemap;
pub mod unlit;
