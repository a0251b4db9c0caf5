//! The one integration-test binary. These tests really draw, on whatever adapter there is.

mod animation;
mod assets;
mod broken;
mod command_line;
mod compare;
mod effects;
mod forward;
mod gbuffer;
mod import;
mod inspection;
mod lights;
mod materials;
mod paths;
mod radiance;
mod recording;
mod scene_files;
mod shadows;
mod support;
mod tools;
#[cfg(target_os = "linux")]
mod window;
