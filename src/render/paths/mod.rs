//! The rendering paths. Each is a row of data, in a file of its own. The frame, the inspector, the verdict and the
//! debugger read its row, and none of them knows a path by name.

mod deferred;
mod forward;
mod forward_plus;
mod reference;
mod row;
pub mod support;
mod table;
mod vertex_lit;

pub use row::{Color, FirstPass, LightSearch, Path, ShadedIn, ShadingPass};
pub use table::{ORACLE, QUICK_ORACLE, rival_of, row_of};
