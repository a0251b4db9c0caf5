//! Which path to choose, in plain words.

use super::{
    contest::Contender,
    figures::{decibels, milliseconds},
    timing::{is_tie, median},
};
use crate::render::paths::row_of;

/// From here up, a difference shows only in a heat map.
pub const RIGHT_DECIBELS: f64 = 40.0;

/// How one contender did.
pub struct Standing {
    pub contender: Contender,
    /// Of each frame, in milliseconds.
    pub times: Vec<f64>,
    /// In dB, against the right picture.
    pub psnr: f64,
    /// The mean FLIP error against the right picture, from 0 to 1.
    pub flip: f64,
}

impl Standing {
    fn median_ms(&self) -> f64 {
        median(self.times.iter().copied()).unwrap_or(0.0)
    }

    pub fn ties_among<'a>(&'a self, all: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        all.iter().filter(move |&other| !std::ptr::eq(self, other) && is_tie(&self.times, &other.times))
    }

    /// What is wrong with its picture, as the end of a sentence.
    fn loss(&self) -> String {
        let settings = &self.contender.settings;
        let cause = (row_of(settings.path).loses)(settings)
            .map_or("gives another picture".to_owned(), |lost| format!("loses {lost}"));
        format!("{cause} ({}, FLIP {:.3})", decibels(self.psnr), self.flip)
    }
}

/// The fastest path that gives the right picture and by how much, then each other path that does not.
pub fn verdict(standings: &[Standing]) -> Vec<String> {
    let mut fastest_first: Vec<&Standing> = standings.iter().collect();
    fastest_first.sort_by(|a, b| a.median_ms().total_cmp(&b.median_ms()));
    let (right, wrong): (Vec<&Standing>, Vec<&Standing>) =
        fastest_first.into_iter().partition(|standing| standing.psnr >= RIGHT_DECIBELS);

    let Some((best, runners_up)) = right.split_first() else {
        let mut sentences = vec!["None of these paths gives the right picture.".to_owned()];
        for standing in wrong {
            let time = milliseconds(standing.median_ms());
            sentences.push(format!("{} takes {time} and {}.", standing.contender.name, standing.loss()));
        }
        return sentences;
    };
    let mut sentences = vec![describe_winner(best, runners_up)];
    for standing in wrong {
        sentences.push(describe_wrong_picture(standing, best));
    }
    sentences
}

/// `runners_up` give the right picture too, and come fastest first.
fn describe_winner(best: &Standing, runners_up: &[&Standing]) -> String {
    let name = &best.contender.name;
    let time = milliseconds(best.median_ms());
    if runners_up.is_empty() {
        return format!("Only {name} gives the right picture, in {time}.");
    }
    let (tied, beaten): (Vec<&Standing>, Vec<&Standing>) =
        runners_up.iter().copied().partition(|other| is_tie(&best.times, &other.times));
    let margin = match beaten.first() {
        Some(next) => format!(", {:.2}× as fast as {}", next.median_ms() / best.median_ms(), next.contender.name),
        None => String::new(),
    };
    if tied.is_empty() {
        return format!("{name} is the fastest path that gives the right picture: {time}{margin}.");
    }
    let tied_names: Vec<&str> = tied.iter().map(|other| other.contender.name.as_str()).collect();
    format!("It is a tie: {name} and {} give the right picture in about {time}{margin}.", tied_names.join(" and "))
}

fn describe_wrong_picture(wrong: &Standing, best: &Standing) -> String {
    let name = &wrong.contender.name;
    let loss = wrong.loss();
    if wrong.median_ms() < best.median_ms() && !is_tie(&best.times, &wrong.times) {
        let speedup = best.median_ms() / wrong.median_ms();
        format!("{name} is {speedup:.2}× as fast as {}, but {loss}.", best.contender.name)
    } else {
        format!("{name} is no faster, and {loss}.")
    }
}

#[test]
fn a_fast_wrong_picture_does_not_win() {
    use crate::scene::settings::RenderPath;
    let standing = |path, ms: f64, psnr| Standing {
        contender: Contender::named_after_its_path(crate::scene::settings::Settings { path, ..Default::default() }),
        times: vec![ms; 10],
        psnr,
        flip: 0.1,
    };
    let said = verdict(&[
        standing(RenderPath::ForwardPlus, 15.0, f64::INFINITY),
        standing(RenderPath::Deferred, 10.0, 50.0),
        standing(RenderPath::VertexLit, 5.0, 20.0),
        standing(RenderPath::Forward, 30.0, 25.0),
    ]);
    assert_eq!(
        said[0],
        "deferred is the fastest path that gives the right picture: 10.00 ms, 1.50× as fast as forward-plus."
    );
    assert!(said[1].starts_with("vertex-lit is 2.00× as fast as deferred, but loses normal maps"));
    assert!(said[2].starts_with("forward is no faster"));
    assert!(verdict(&[standing(RenderPath::VertexLit, 5.0, 20.0)])[0].starts_with("None"));
}
