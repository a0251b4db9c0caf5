//! How each path turns the opaque objects into radiance.

pub mod deferred;
pub mod forward;
