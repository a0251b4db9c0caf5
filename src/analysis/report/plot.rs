use glam::{Vec2, vec2};
use maud::{Markup, html};

use super::css;
use crate::analysis::{
    chart::{Anchor, FONT_SIZE, Mark, lay_out},
    sweep::Curves,
};

const SIZE: Vec2 = vec2(960.0, 400.0);

/// It stands as a file of its own too.
pub fn svg(curves: &Curves) -> Markup {
    let number = |value: f32| format!("{value:.1}");
    let list = |points: &[Vec2]| points.iter().map(|at| format!("{:.1},{:.1} ", at.x, at.y)).collect::<String>();
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {} {}", SIZE.x, SIZE.y)) font-family="sans-serif" font-size=(FONT_SIZE) {
            rect width="100%" height="100%" fill="#18191d" {}
            @for (mark, color) in lay_out(curves, SIZE) {
                @match mark {
                    Mark::Line { points, width } => polyline points=(list(&points)) fill="none" stroke=(css(color)) stroke-width=(width) {},
                    Mark::Dot { at } => circle cx=(number(at.x)) cy=(number(at.y)) r="3" fill=(css(color)) {},
                    Mark::Ring { at } => circle cx=(number(at.x)) cy=(number(at.y)) r="6" fill="none" stroke=(css(color)) {},
                    Mark::Text { at, anchor, text } => {
                        @let anchor = match anchor { Anchor::Start => "start", Anchor::Middle => "middle", Anchor::End => "end" };
                        text x=(number(at.x)) y=(number(at.y)) dominant-baseline="central" text-anchor=(anchor) fill=(css(color)) { (text) }
                    }
                }
            }
        }
    }
}
