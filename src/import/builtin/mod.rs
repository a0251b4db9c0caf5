//! Content that latelight generates.

mod demo;
mod masonry;
mod skies;

pub use demo::demo;
pub use skies::{dusk, studio};
