//! A comparison as one web page that needs no other file. `maud` escapes every name.

mod plot;

use base64::{Engine, prelude::BASE64_STANDARD};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    advice::Topic,
    comparison::{Comparison, Side},
    figures::{count, counted, decibels, megabytes, milliseconds, rounded},
    verdict::RIGHT_DECIBELS,
};
use crate::{
    render::palette::{self, Color},
    scene::settings::Choice,
};

pub use plot::svg;

/// One side's two images, as PNG files.
pub struct SidePngs {
    pub picture: Vec<u8>,
    pub heat_map: Vec<u8>,
}

/// `pictures` is in the order of the comparison's sides.
pub fn page(comparison: &Comparison, pictures: &[SidePngs]) -> String {
    let Comparison { scene, adapter, size: [width, height], lights, frames, verdict, paths, .. } = comparison;
    // On a software adapter the first sentence is a warning, which goes above the title.
    let (warnings, verdict) = verdict.split_at(usize::from(comparison.software_adapter));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (scene) " - latelight comparison" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                @for warning in warnings { p.warning { (warning) } }
                h1 { (scene) }
                p.faint {
                    (width) "×" (height) ", " (counted((*lights).into(), "light")) ", "
                    (frames) " frames a path, on " (adapter)
                }
                div.verdict { @for sentence in verdict { p { (sentence) } } }
                h2 { "Pictures" }
                (wipe(paths))
                h2 { "Time" }
                (bars(paths))
                (table(paths))
                p.faint {
                    "PSNR and FLIP are measured against " (comparison.measured_against.name()) "; from " (RIGHT_DECIBELS)
                    " dB a picture counts as right. Bytes are estimates for targets and meshes."
                }
                @if let Some(curves) = &comparison.sweep {
                    h2 { "Sweep" }
                    p.faint { (curves.conditions) }
                    (svg(curves))
                    ul { @for finding in curves.findings() { li { (finding) } } }
                }
                h2 { "Differences" }
                (gallery(paths, pictures))
                @if !comparison.advice.is_empty() { h2 { "What to fix" } }
                div.cards { @for topic in &comparison.advice { (advice(topic)) } }
                script { (PreEscaped(include_str!("report.js"))) }
            }
        }
    };
    page.into_string()
}

fn css([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The script fills it with the gallery's pictures, so that the page holds each once.
fn wipe(sides: &[Side]) -> Markup {
    let chooser = |id: &str, chosen: usize| {
        html! {
            select id=(id) aria-label=(id) {
                @for (index, side) in sides.iter().enumerate() {
                    option selected[index == chosen] { (side.name) }
                }
            }
        }
    };
    html! {
        div.choosers { (chooser("left", 0)) (chooser("right", sides.len() - 1)) }
        div #wipe {
            img #right-picture alt="The right side's picture";
            img #left-picture alt="The left side's picture";
            input #split type="range" min="0" max="100" step="any" value="50" aria-label="Wipe";
        }
    }
}

fn gallery(sides: &[Side], pictures: &[SidePngs]) -> Markup {
    let uri = |png: &[u8]| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
    html! {
        div.cards {
            @for (side, pngs) in sides.iter().zip(pictures) {
                figure {
                    img.picture src=(uri(&pngs.picture)) alt=(side.name);
                    img src=(uri(&pngs.heat_map)) alt="FLIP error";
                    figcaption { b { (side.name) } " " (decibels(side.psnr_db)) ", FLIP " (format!("{:.3}", side.flip)) }
                }
            }
        }
    }
}

/// One colour of a side's bar: the CPU's time, or a pass's.
struct Segment {
    name: &'static str,
    ms: f64,
}

fn segments(side: &Side) -> Vec<Segment> {
    let mut segments = vec![Segment { name: "CPU", ms: side.frame.cpu_ms }];
    for pass in &side.frame.passes {
        if let Some(ms) = pass.gpu_ms {
            segments.push(Segment { name: pass.name, ms });
        }
    }
    segments
}

fn bars(sides: &[Side]) -> Markup {
    // Never zero, since the widths are divided by it.
    let mut longest_ms: f64 = 1e-9;
    for side in sides {
        let total_ms: f64 = segments(side).iter().map(|segment| segment.ms).sum();
        longest_ms = longest_ms.max(total_ms);
    }
    let background = |segment: &Segment| format!("background:{}", css(palette::of_pass(segment.name)));
    let width = |segment: &Segment| format!("width:{:.2}%", 100.0 * segment.ms / longest_ms);
    html! {
        div.bars {
            @for side in sides {
                b { (side.name) }
                div {
                    div.bar {
                        @for segment in segments(side) {
                            span title=(segment.name) style=(format!("{};{}", width(&segment), background(&segment))) {}
                        }
                    }
                    @for segment in segments(side) {
                        small { i style=(background(&segment)) {} (segment.name) " " (milliseconds(segment.ms)) }
                    }
                }
            }
        }
    }
}

type Figure = fn(&Side) -> String;

/// A heading, and each side's figure under it. The terminal shows these too.
pub const COLUMNS: [(&str, Figure); 11] = [
    ("median", |side| milliseconds(side.frame_ms.median)),
    ("min", |side| milliseconds(side.frame_ms.min)),
    ("p95", |side| milliseconds(side.frame_ms.p95)),
    ("PSNR", |side| decibels(side.psnr_db)),
    ("FLIP", |side| format!("{:.3}", side.flip)),
    ("draws", |side| count(side.frame.draws())),
    ("triangles", |side| count(side.frame.triangles())),
    ("lights/pixel", |side| rounded(side.lights_per_pixel.evaluated)),
    ("targets", |side| megabytes(side.target_bytes)),
    ("read", |side| megabytes(side.frame.bytes_read())),
    ("written", |side| megabytes(side.frame.bytes_written())),
];

fn table(sides: &[Side]) -> Markup {
    html! {
        div.scrolls { table {
            tr { th {} @for (heading, _) in COLUMNS { th { (heading) } } }
            @for side in sides { tr { th { (side.name) } @for (_, figure) in COLUMNS { td { (figure(side)) } } } }
        } }
    }
}

fn advice(topic: &Topic) -> Markup {
    html! {
        section {
            h3 { (topic.title) }
            p.faint { (topic.remedy) }
            ul {
                @for item in &topic.items { li { b { (item.name) } " " (item.finding) } }
                @if topic.more > 0 { li.faint { "and " (count(topic.more as u64)) " more" } }
            }
        }
    }
}
