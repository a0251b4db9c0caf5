//! The one integration-test binary. These tests really draw, on whatever adapter there is.

mod animation;
mod assets;
mod broken;
mod colors;
mod command_line;
mod compare;
mod coplanar;
mod editing;
mod effects;
mod export;
mod forward;
mod framing;
mod gbuffer;
mod import;
mod input_views;
mod inspection;
mod layout;
mod leaks;
mod library;
mod lights;
mod masks;
mod materials;
mod mirrors;
mod mutations;
mod opening;
mod overwriting;
mod paths;
mod placing;
mod portability;
mod radiance;
mod real_files;
mod recording;
mod saving;
mod scene_files;
mod shadows;
mod support;
mod tools;
mod transparency;
mod user_shaders;
#[cfg(target_os = "linux")]
mod validation;
#[cfg(target_os = "linux")]
mod window;
