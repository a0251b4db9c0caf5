//! Finished pictures of any size, and the files that hold them.

mod file;
mod layers;
mod picture;
mod sequence;
mod tiles;

pub use picture::Picture;

internal! {
    file::{UniqueNames, ensure_writable, real_path, unused_path, write_whole},
    layers::Layers,
    picture::png,
    sequence::Sequence,
    tiles::ensure_drawable,
}
