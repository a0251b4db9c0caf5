//! Finished pictures of any size, and the files that hold them.

mod file;
mod layers;
mod picture;
mod sequence;
mod tiles;

pub use file::{UniqueNames, ensure_writable, real_path, unused_path, write_whole};
pub use layers::Layers;
pub use picture::{Picture, png};
pub use sequence::Sequence;
pub use tiles::ensure_drawable;
