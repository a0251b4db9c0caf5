pub mod inspector;
pub mod overlay;
mod widgets;
