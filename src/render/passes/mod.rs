//! Passes that the paths share.

pub mod accumulate;
pub mod backdrop;
pub mod fallback;
pub mod gbuffer_view;
pub mod sky;
pub mod tonemap;
