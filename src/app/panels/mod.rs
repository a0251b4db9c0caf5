//! Parts of the interface that several tools use.

pub mod dialogs;
pub mod header;
pub mod inspector;
pub mod overlay;
pub mod parameters;
pub mod probe;
pub mod properties;
mod property_help;
pub mod status;
pub mod widgets;
