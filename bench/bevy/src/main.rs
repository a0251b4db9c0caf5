//! Bevy's side of the race: it times frames as `latelight bench` does, and prints the same JSON fields.

mod animation;
mod camera;
mod engine;
mod lights;
mod options;
mod scene;

use std::time::Instant;

use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use clap::Parser;
use serde_json::json;

use crate::{engine::Engine, options::Options};

/// Bevy is still compiling pipelines and enlarging its light grid after the first frame.
const UNTIMED_FRAMES: u32 = 6;
/// A screenshot reaches the disk some frames after it is asked for.
const SCREENSHOT_FRAMES: u32 = 3;

fn main() {
    let launch = Instant::now();
    let options = Options::parse();
    let mut engine = Engine::new(&options);
    let camera = scene::open(&mut engine, &options.scene);
    lights::configure(engine.world(), options.shadows);
    let target = camera::new_target(engine.world(), options.width, options.height);
    camera::configure(engine.world(), camera, target.clone(), &options);

    draw(&mut engine, 0);
    let first_frame_ms = milliseconds_since(launch);
    for _ in 0..UNTIMED_FRAMES {
        draw(&mut engine, 0);
    }
    let times = sorted_frame_times(&mut engine, options.frames);

    if let Some(file) = options.output {
        engine.world().spawn(Screenshot::image(target)).observe(save_to_disk(file));
        for _ in 0..SCREENSHOT_FRAMES {
            draw(&mut engine, options.frames);
        }
    }
    let (min, median) = (times[0], times[times.len() / 2]);
    let report = json!({ "first_frame_ms": first_frame_ms, "frame_ms": { "min": min, "median": median } });
    println!("{report}");
}

fn sorted_frame_times(engine: &mut Engine, frames: u32) -> Vec<f64> {
    let mut times = Vec::new();
    for frame in 1..=frames {
        let start = Instant::now();
        draw(engine, frame);
        times.push(milliseconds_since(start));
    }
    times.sort_by(f64::total_cmp);
    times
}

fn draw(engine: &mut Engine, frame: u32) {
    animation::seek(engine.world(), frame);
    engine.update();
    engine.wait_for_gpu();
}

fn milliseconds_since(start: Instant) -> f64 {
    1000.0 * start.elapsed().as_secs_f64()
}
