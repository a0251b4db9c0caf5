//! Draws a [`View`] of a [`Stage`]. `frame.rs` is the frame, top to bottom.

mod exposure;
mod frame;
mod geometry;
pub mod inspect;
mod lights;
pub mod palette;
mod passes;
mod paths;
mod projection;
mod stage;
mod support;
pub mod tally;
mod target;
mod view;

pub use frame::draw;
pub use geometry::DrawList;
pub use lights::{RankedLight, Ranking};
pub use stage::{Moment, Stage};
pub use support::step_down;
pub use target::{GBuffer, THUMBNAIL_VIEWS, ViewTarget, with_longer_side};
pub use view::View;
