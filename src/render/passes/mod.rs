//! Passes that the paths share.

pub mod accumulate;
pub mod blended;
pub mod gbuffer_view;
pub mod sky;
pub mod tonemap;
