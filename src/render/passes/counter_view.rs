//! The counts in RT3, in the colours of their legend.

use glam::{Vec3, Vec4};

use crate::{
    gpu::{Program, Recorder, Shader, Texture, switches},
    render::{
        counters::legend,
        shaders::{shader, shared::LEGEND_STOPS},
        view::Frame,
    },
    scene::settings::ViewMode,
};

const COUNTER_VIEW: Shader<CounterSwitches> = shader("counter_view");

switches! {
    struct CounterSwitches {
        /// Of RT3, as lib/counters.wgsl fills it.
        channel: u32,
    }
}

pub fn show(recorder: &mut Recorder, frame: &Frame, counters: &Texture, picture: &Texture) {
    let legend = legend(frame.settings.view);
    let stops: [Vec4; LEGEND_STOPS as usize] = std::array::from_fn(|index| {
        let stop = &legend[index.min(legend.len() - 1)];
        (Vec3::from(stop.color.map(f32::from)) / 255.0).extend(stop.value as f32)
    });
    let channel = match frame.settings.view {
        ViewMode::Lights => 0,
        ViewMode::Overdraw => 1,
        _ => 3,
    };
    let inputs = frame.gpu.bind(COUNTER_VIEW, &[("counters", counters), ("legend", &recorder.uniform(&stops))]);
    let program = Program::full_screen(COUNTER_VIEW.variant(&CounterSwitches { channel }), "show_counters");
    recorder.fill("view", picture, program, &[&frame.group, &inputs]);
}
