//! Draws a [`View`] of a [`Stage`]. `frame.rs` is the frame, top to bottom.

mod exposure;
mod frame;
mod geometry;
mod lights;
mod passes;
mod paths;
mod projection;
mod stage;
mod target;
mod view;

pub use frame::draw;
pub use stage::{Moment, Stage};
pub use target::{GBuffer, THUMBNAIL_VIEWS, ViewTarget};
pub use view::View;
