//! The views of cost. The frame runs as usual, but its passes add up counts in RT3: see lib/counters.wgsl.

use wgpu::{BlendComponent, BlendFactor, BlendState};

use super::palette::{Color, shading_passes};
use crate::scene::settings::ViewMode;

const HEAT: [Color; 9] = [
    [16, 16, 28],
    [40, 56, 150],
    [36, 130, 200],
    [40, 180, 150],
    [130, 200, 60],
    [240, 210, 50],
    [240, 130, 40],
    [215, 40, 50],
    [255, 235, 240],
];

/// The counts are summed, and the last pass's number stays.
pub(super) const COUNTING_BLEND: BlendState = BlendState {
    color: BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE },
    alpha: BlendComponent::REPLACE,
};

/// One entry of a legend.
pub struct Stop {
    pub label: String,
    pub color: Color,
    pub(super) value: u32,
}

/// What the colours of a view stand for. Empty unless it counts.
pub fn legend(view: ViewMode) -> Vec<Stop> {
    let heat = |value: fn(u32) -> u32| {
        (0..).map(value).zip(HEAT).map(|(value, color)| Stop { label: value.to_string(), color, value })
    };
    match view {
        ViewMode::Lights => heat(|step| (1 << step) / 2).collect(),
        ViewMode::Overdraw => heat(|step| step).collect(),
        ViewMode::Passes => (1..)
            .zip(shading_passes())
            .map(|(value, pass)| Stop { label: pass.name.to_owned(), color: pass.color, value })
            .collect(),
        _ => Vec::new(),
    }
}

/// For a pass that writes RT3: its number in the legend of passes, or 0 if the view does not count.
pub(super) fn counted_pass(view: ViewMode, name: &str) -> u32 {
    if !view.is_counting() {
        return 0;
    }
    // The G-buffer pass shades nothing, and the lighting pass overwrites its number.
    let passes = shading_passes();
    passes.iter().position(|pass| pass.name == name).unwrap_or(passes.len()) as u32 + 1
}
