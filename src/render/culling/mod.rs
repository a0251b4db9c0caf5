//! Finding the lights that reach each pixel.
//!
//! 1. The stage keeps a tree of spheres around the lights, for all views.
//! 2. [`grid`] cuts a view into cells, and a compute pass lists each cell's lights from the tree.
//! 3. A pixel loops over its cell's list. If the list was full, it goes on through the tree itself,
//!    so there is no cap and no light is dropped.
//! 4. [`batches`] splits the frame when one pixel's loop might grow too long for a driver.
//!
//! A path may instead choose lights for each object: [`per_object`], by their [`ranking`].

mod batches;
mod grid;
mod harmonics;
pub mod lists;
pub mod per_object;
pub mod ranking;
