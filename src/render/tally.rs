//! The views of cost. The frame runs as usual, but its passes add up counts in RT3: see lib/tally.wgsl.

use glam::{Vec3, Vec4};
use wgpu::{BlendComponent, BlendFactor, BlendState};

use super::{
    palette::{Color, PASSES, SHADING_PASSES},
    view::Frame,
};
use crate::{
    gpu::{Program, Recorder, Texture},
    scene::settings::ViewMode,
};

const STOPS: usize = 16;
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

pub struct Stop {
    pub label: String,
    pub color: Color,
    value: u32,
}

/// What the colours of a view stand for. Empty unless it is a tally.
pub fn legend(view: ViewMode) -> Vec<Stop> {
    let heat = |value: fn(u32) -> u32| {
        (0..).map(value).zip(HEAT).map(|(value, color)| Stop { label: value.to_string(), color, value })
    };
    match view {
        ViewMode::Lights => heat(|step| (1 << step) / 2).collect(),
        ViewMode::Overdraw => heat(|step| step).collect(),
        ViewMode::Passes => (1..)
            .zip(&PASSES[..SHADING_PASSES])
            .map(|(value, &(name, color))| Stop { label: name.to_owned(), color, value })
            .collect(),
        _ => Vec::new(),
    }
}

/// Sets the TALLY switch of a program that writes RT3.
pub(super) fn if_wanted(view: ViewMode, pass: &str, mut program: Program) -> Program {
    let number = PASSES.iter().position(|&(name, _)| name == pass).filter(|_| view.is_tally());
    program.switches.push(("TALLY", number.map_or(0, |index| index as u32 + 1)));
    if number.is_some() {
        let color = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
        program.blend = Some(BlendState { color, alpha: BlendComponent::REPLACE });
    }
    program
}

pub(super) fn show(recorder: &mut Recorder, frame: &Frame, tally: &Texture) {
    let legend = legend(frame.settings.view);
    let stops: [Vec4; STOPS] = std::array::from_fn(|index| {
        let Stop { color, value, .. } = &legend[index.min(legend.len() - 1)];
        (Vec3::from(color.map(f32::from)) / 255.0).extend(*value as f32)
    });
    let channel = match frame.settings.view {
        ViewMode::Lights => 0,
        ViewMode::Overdraw => 1,
        _ => 3,
    };
    let inputs = frame.gpu.bind("tally_view", &[("tally", tally), ("legend", &frame.gpu.uniform(&stops))]);
    let program = Program::full_screen("tally_view", "show_tally", vec![("CHANNEL", channel)]);
    recorder.fill("view", frame.target.picture(), program, &[&frame.group, &inputs]);
}
