//! latelight: a deferred-shading glTF renderer that shows what each rendering path costs.
//!
//! This loads a scene and returns its pixels. A `.gltf`, `.glb` or scene file can take the place of `demo`.
//!
//! ```
//! use latelight::{export::Picture, gpu::Gpu, import, render::Stage};
//!
//! let (scene, mut settings) = import::open("demo".as_ref())?;
//! settings.size = [160, 90].into();
//! let gpu = Gpu::headless()?;
//! let stage = Stage::open(&gpu, scene, &settings)?;
//! let picture = Picture::draw(&gpu, &stage, stage.camera(&settings)?, &settings)?;
//! assert_eq!(picture.pixels.len(), 160 * 90);
//! # anyhow::Ok(())
//! ```
//!
//! That is the library's interface, with the plain data in [`scene`]. Each call fails with an [`Error`], whose
//! [kind](ErrorKind) can be matched on.

/// Re-exports items to the rest of the crate, and with the `internals` feature to the tests.
macro_rules! internal {
    ($($items:tt)*) => {
        #[cfg(feature = "internals")]
        pub use {$($items)*};
        #[cfg(not(feature = "internals"))]
        pub(crate) use {$($items)*};
    };
}

#[cfg(feature = "internals")]
pub mod analysis;
#[cfg(not(feature = "internals"))]
mod analysis;
#[cfg(feature = "internals")]
pub mod app;
#[cfg(not(feature = "internals"))]
mod app;
mod cli;
mod error;
pub mod export;
pub mod gpu;
pub mod import;
pub mod render;
pub mod scene;

#[doc(hidden)]
pub use cli::main;
pub use error::{Error, ErrorKind};
