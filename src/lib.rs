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
//! Each module uses only those listed after it: [`cli`], [`app`], [`analysis`], [`export`], [`render`], [`gpu`],
//! [`import`], [`scene`].

pub mod analysis;
pub mod app;
pub mod cli;
pub mod export;
pub mod gpu;
pub mod import;
pub mod render;
pub mod scene;
