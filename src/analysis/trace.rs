//! Timed frames in the Trace Event Format, which Perfetto and chrome://tracing open.

use serde_json::{Value, json};

use super::headless::TimedFrame;

const CPU: u32 = 1;
const GPU: u32 = 2;

/// The frames are laid end to end, and each one's passes one after another from its submission.
pub fn trace(frames: &[TimedFrame], adapter: &str) -> Value {
    let name = |track, name| json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": track, "args": {"name": name}});
    let span = |track, name: &str, start_ms: f64, ms: f64, details| json!({"ph": "X", "name": name, "pid": 1, "tid": track, "ts": start_ms * 1e3, "dur": ms * 1e3, "args": details});
    let (mut events, mut start) = (vec![name(CPU, "CPU"), name(GPU, adapter)], 0.0);
    for (number, TimedFrame { record, frame_ms, .. }) in (1..).zip(frames) {
        events.push(span(CPU, "frame", start, *frame_ms, json!({"number": number})));
        events.push(span(CPU, "animate, cull and record", start, record.cpu_ms, json!({})));
        let mut end = start + record.cpu_ms;
        for (pass, ms) in record.passes.iter().filter_map(|pass| Some((pass, pass.gpu_ms?))) {
            events.push(span(GPU, pass.name, end, ms, json!(pass)));
            end += ms;
        }
        start = end.max(start + frame_ms);
    }
    json!({"traceEvents": events, "displayTimeUnit": "ms"})
}
