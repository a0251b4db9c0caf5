//! Draws a [`View`] of a [`Stage`]. `frame.rs` is the frame, top to bottom.

mod converge;
mod exposure;
mod frame;
mod geometry;
pub mod inspect;
mod lights;
pub mod palette;
mod passes;
mod paths;
mod projection;
mod screens;
mod shadows;
mod spatial_order;
mod stage;
mod support;
mod surroundings;
pub mod tally;
mod target;
mod uniform;
mod user_shaders;
mod view;

pub use converge::{draw_still, samples_to_converge};
pub use exposure::has_light_to_meter;
pub use frame::{draw, refine};
pub use geometry::{DrawList, images::image_uploader};
pub use lights::{EnvironmentMaps, RankedLight, Ranking, capture_faces};
pub use projection::Projection;
pub use shadows::Census;
pub use stage::{Moment, Stage};
pub use support::step_down;
pub use target::{GBuffer, THUMBNAIL_VIEWS, ViewTarget, with_longer_side};
pub use view::View;
