//! The one integration-test binary. These tests really draw, on whatever adapter there is.

mod assets;
mod command_line;
mod gbuffer;
mod import;
mod paths;
mod radiance;
mod recording;
mod support;
#[cfg(target_os = "linux")]
mod window;
