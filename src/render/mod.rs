//! Draws a [`View`] of a [`Stage`]. `frame.rs` is the frame, top to bottom.
//!
//! A module imports only from those that are declared after it here.

mod open;

mod exposure;

mod capture;

mod still;

#[cfg(feature = "internals")]
pub mod inspect;
#[cfg(not(feature = "internals"))]
pub(crate) mod inspect;

mod frame;

mod target;

mod passes;

mod shadows;

mod sub_views;

mod culling;

mod draws;

pub(crate) mod counters;

#[cfg(feature = "internals")]
pub mod palette;
#[cfg(not(feature = "internals"))]
pub(crate) mod palette;

mod lighting_inputs;

mod view;

pub(crate) mod paths;

mod stage;

mod projection;

mod blit;

mod shaders;

pub use stage::Stage;

internal! {
    capture::capture_faces,
    culling::ranking::{RankedLight, Ranking},
    exposure::has_light_to_meter,
    frame::{draw, refine},
    passes::gbuffer_view::THUMBNAIL_VIEWS,
    paths::support::step_down,
    projection::Projection,
    shadows::ShadowCounts,
    stage::{Moment, environment::EnvironmentMaps, images::image_uploader},
    still::{draw_still, samples_to_converge},
    target::{View, ViewTarget, with_longer_side},
}
