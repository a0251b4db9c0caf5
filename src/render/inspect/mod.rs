//! Looking inside a frame. None of this runs unless it is asked for.

mod guides;
mod identify;
mod probe;
mod replay;
mod target_view;

pub use guides::Guides;
#[cfg(feature = "internals")]
pub use identify::Hits;
pub use identify::{identify, pick};
pub use probe::{PixelReadout, probe};
pub use replay::Replay;
pub use target_view::{Channels, Lookup, TargetName, show_target};
