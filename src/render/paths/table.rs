use super::{deferred, forward, forward_plus, reference, row::Path, vertex_lit};
use crate::scene::settings::RenderPath;

/// Its picture is right by construction, and the others are judged against it.
pub const ORACLE: RenderPath = RenderPath::Reference;
/// It draws the same picture, in far less time.
pub const QUICK_ORACLE: RenderPath = RenderPath::ForwardPlus;

pub fn row_of(path: RenderPath) -> &'static Path {
    match path {
        RenderPath::Deferred => &deferred::PATH,
        RenderPath::ForwardPlus => &forward_plus::PATH,
        RenderPath::Forward => &forward::PATH,
        RenderPath::VertexLit => &vertex_lit::PATH,
        RenderPath::Reference => &reference::PATH,
    }
}

/// What a path is compared with by default.
pub fn rival_of(path: RenderPath) -> RenderPath {
    if path == RenderPath::Deferred { RenderPath::ForwardPlus } else { RenderPath::Deferred }
}
