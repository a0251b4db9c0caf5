//! Which path to choose, in plain words.

use super::{
    contest::Contender,
    figures::{counted, decibels, milliseconds},
    timing::{is_tie, median},
};
use crate::scene::settings::RenderPath;

/// From here up, a difference shows only in a heat map.
pub const RIGHT_DECIBELS: f64 = 40.0;

pub struct Standing {
    pub contender: Contender,
    pub times: Vec<f64>,
    pub psnr: f64,
    pub flip: f64,
}

impl Standing {
    fn ms(&self) -> f64 {
        median(self.times.iter().copied()).unwrap_or(0.0)
    }

    pub fn ties_among<'a>(&'a self, all: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        all.iter().filter(move |&other| !std::ptr::eq(self, other) && is_tie(&self.times, &other.times))
    }

    fn loss(&self) -> String {
        let settings = &self.contender.settings;
        let cause = match (settings.path, settings.pixel_lights) {
            (RenderPath::Forward, Some(most)) => {
                format!("loses the highlights and detail of all but {} on each object", counted(most.into(), "light"))
            }
            (RenderPath::VertexLit, _) => {
                "loses normal maps, shadows and all light that falls between vertices".to_owned()
            }
            _ => "gives another picture".to_owned(),
        };
        format!("{cause} ({}, FLIP {:.3})", decibels(self.psnr), self.flip)
    }
}

/// The fastest path that gives the right picture and by how much, then each other path that does not.
pub fn verdict(standings: &[Standing]) -> Vec<String> {
    let mut sorted: Vec<_> = standings.iter().collect();
    sorted.sort_by(|a, b| a.ms().total_cmp(&b.ms()));
    let (right, wrong): (Vec<&Standing>, Vec<&Standing>) = sorted.into_iter().partition(|it| it.psnr >= RIGHT_DECIBELS);
    let Some((best, others)) = right.split_first() else {
        let losses =
            wrong.iter().map(|it| format!("{} takes {} and {}.", it.contender.name, milliseconds(it.ms()), it.loss()));
        return ["None of these paths gives the right picture.".to_owned()].into_iter().chain(losses).collect();
    };

    let (name, time) = (&best.contender.name, milliseconds(best.ms()));
    let (tied, beaten): (Vec<&Standing>, Vec<&Standing>) = others.iter().partition(|it| is_tie(&best.times, &it.times));
    let tied: Vec<_> = tied.iter().map(|it| it.contender.name.as_str()).collect();
    let margin = beaten
        .first()
        .map_or(String::new(), |next| format!(", {:.2}× as fast as {}", next.ms() / best.ms(), next.contender.name));
    let winner = match (others.is_empty(), tied.is_empty()) {
        (true, _) => format!("Only {name} gives the right picture, in {time}."),
        (_, true) => format!("{name} is the fastest path that gives the right picture: {time}{margin}."),
        _ => format!("It is a tie: {name} and {} give the right picture in about {time}{margin}.", tied.join(" and ")),
    };
    let rest = wrong.iter().map(|it| {
        let (other, loss) = (&it.contender.name, it.loss());
        if it.ms() < best.ms() && !is_tie(&best.times, &it.times) {
            format!("{other} is {:.2}× as fast as {name}, but {loss}.", best.ms() / it.ms())
        } else {
            format!("{other} is no faster, and {loss}.")
        }
    });
    [winner].into_iter().chain(rest).collect()
}

#[test]
fn a_fast_wrong_picture_does_not_win() {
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
