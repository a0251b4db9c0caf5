//! Measuring frames and pictures.

pub mod difference;
pub mod headless;
pub mod timing;
