//! Objects on the GPU: their buffers and materials, which of them to draw, and the drawing.

mod buffers;
mod draw_list;
mod materials;
mod mesh_pass;

pub use buffers::GeometryBuffers;
pub use draw_list::{Addition, Draw, DrawList};
pub use materials::Materials;
pub use mesh_pass::{MeshPass, draw_meshes};
