//! Parts of the interface that several tools use.

pub mod header;
pub mod inspector;
pub mod overlay;
pub mod parameters;
pub mod probe;
pub mod widgets;
