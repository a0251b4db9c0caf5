//! Lights on the GPU, and finding the ones that reach each pixel.
//!
//! 1. [`tree`] puts a tree of spheres around the lights, once for all views.
//! 2. [`grid`] cuts a view into cells, and a compute pass lists each cell's lights from the tree.
//! 3. A pixel loops over its cell's list. If the list was full, it goes on through the tree itself,
//!    so there is no cap and no light is dropped.
//! 4. [`batches`] splits the frame when one pixel's loop might grow too long for a driver.
//!
//! The forward path chooses its lights for each object instead, by [`ranking`].

mod batches;
mod cookies;
mod environment;
mod grid;
mod harmonics;
mod lists;
mod per_object;
mod probes;
mod ranking;
mod records;
mod sky_samples;
mod tree;

pub use batches::batch_ranges;
pub use cookies::Cookies;
pub use environment::{EnvironmentMaps, reflectance_table};
pub use grid::LightGrids;
pub use lists::{LightBatch, cull};
pub use per_object::assign_to_objects;
pub use probes::{Probes, capture_faces};
pub use ranking::{RankedLight, Ranking};
pub use records::Lights;
pub use sky_samples::SkySampler;
