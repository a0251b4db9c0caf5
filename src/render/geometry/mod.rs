//! Objects on the GPU: their buffers and materials, which of them to draw, and the drawing.

mod buffers;
mod coarse;
mod decals;
mod deform;
mod draw_list;
pub mod images;
mod late_steps;
mod materials;
mod mesh_pass;
mod object_tree;
mod occlusion;
mod state;
mod variant;
mod visibility;

pub use buffers::GeometryBuffers;
pub use decals::decal_levels;
pub use deform::Deformer;
pub use draw_list::{Addition, Draw, DrawKind, DrawList, instance_rows};
pub use late_steps::{Extent, GlassLayers, LateStep, MOST_GLASS_LAYERS};
pub use materials::Materials;
pub use mesh_pass::{Glass, MeshPass, draw_meshes};
pub use object_tree::{Group, ObjectTree};
