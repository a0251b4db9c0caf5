//! Forward over every light and every object, with no culling to go wrong.

use super::{
    forward_plus,
    row::{LightSearch, Path},
};

pub const PATH: Path = Path {
    summary: "Evaluates every light at every pixel: slow, and the measure of the others",
    lights: LightSearch::All,
    culls_objects: false,
    color: [130, 134, 144],
    steps_down_to: None,
    ..forward_plus::PATH
};
