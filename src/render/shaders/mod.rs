//! The files under `shaders/`, and what they share with Rust.

pub mod shared;
pub mod switches;

use include_dir::{Dir, include_dir};

use crate::gpu::{Library, Shader};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");
static LIBRARY: Library = Library::new(&FILES, shared::wgsl);

/// `shaders/FILE.wgsl`, whose switches are the fields of an `S`.
pub const fn shader<S>(file: &'static str) -> Shader<S> {
    LIBRARY.shader(file)
}
