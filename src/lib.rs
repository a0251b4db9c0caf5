//! latelight: a deferred-shading glTF renderer that shows what each rendering path costs.
//!
//! Each module uses only those listed after it: [`cli`], [`app`], [`analysis`], [`render`], [`gpu`],
//! [`import`], [`scene`].

pub mod analysis;
pub mod app;
pub mod cli;
pub mod gpu;
pub mod import;
pub mod render;
pub mod scene;
