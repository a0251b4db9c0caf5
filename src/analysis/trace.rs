//! Timed frames in the Trace Event Format, which Perfetto and chrome://tracing open.

use serde_json::{Value, json};

use super::timed_frame::TimedFrame;

// The format knows only threads, so each track is one.
const CPU_TRACK: u32 = 1;
const GPU_TRACK: u32 = 2;

/// The frames are laid end to end, and each one's passes one after another from its submission.
pub fn trace(frames: &[TimedFrame], adapter: &str) -> Value {
    let mut events = vec![track_name(CPU_TRACK, "CPU"), track_name(GPU_TRACK, adapter)];
    let mut frame_start_ms: f64 = 0.0;
    for (index, TimedFrame { record, frame_ms, .. }) in frames.iter().enumerate() {
        events.push(span(CPU_TRACK, "frame", frame_start_ms, *frame_ms, json!({"number": index + 1})));
        events.push(span(CPU_TRACK, "animate, cull and record", frame_start_ms, record.cpu_ms, json!({})));
        let mut pass_start_ms = frame_start_ms + record.cpu_ms;
        for pass in &record.passes {
            let Some(gpu_ms) = pass.gpu_ms else { continue };
            events.push(span(GPU_TRACK, pass.name, pass_start_ms, gpu_ms, json!(pass)));
            pass_start_ms += gpu_ms;
        }
        frame_start_ms = pass_start_ms.max(frame_start_ms + frame_ms);
    }
    json!({"traceEvents": events, "displayTimeUnit": "ms"})
}

/// A metadata event.
fn track_name(track: u32, name: &str) -> Value {
    json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": track, "args": {"name": name}})
}

/// A complete event. The format counts in microseconds.
fn span(track: u32, name: &str, start_ms: f64, duration_ms: f64, details: Value) -> Value {
    json!({
        "ph": "X",
        "name": name,
        "pid": 1,
        "tid": track,
        "ts": start_ms * 1e3,
        "dur": duration_ms * 1e3,
        "args": details
    })
}
