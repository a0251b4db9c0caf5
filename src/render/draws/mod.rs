//! From a view to draw calls.
//!
//! 1. [`visibility`] finds the objects in the frustum that [`occlusion`] does not hide.
//! 2. [`sorting`] puts them in queues, and gathers them into the instanced draws of a [`list`].
//! 3. A pass says how it draws objects with a [`mesh_pass`], and [`objects`] draws them, each with its [`variant`].

pub mod list;
pub mod mesh_pass;
pub mod objects;
mod occlusion;
pub mod sorting;
mod state;
pub mod transparent_steps;
mod variant;
mod visibility;
