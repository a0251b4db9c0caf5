//! The one integration-test binary. These tests really draw, on whatever adapter there is.

mod animation;
mod assets;
mod broken;
mod command_line;
mod compare;
mod editing;
mod effects;
mod export;
mod forward;
mod gbuffer;
mod import;
mod input_views;
mod inspection;
mod layout;
mod lights;
mod materials;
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
#[cfg(target_os = "linux")]
mod window;
