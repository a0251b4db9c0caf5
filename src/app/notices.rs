//! What the window has to tell the user.

use std::time::{Duration, Instant};

const NEWS_LASTS: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Notices {
    /// Why the last thing asked for could not be done. It stays until it is dismissed or a scene opens.
    pub problem: Option<String>,
    /// What went wrong with the device. It stays until it is dismissed.
    pub fault: Option<String>,
    news: Option<News>,
}

/// A message that goes away by itself.
struct News {
    text: String,
    since: Instant,
}

impl Notices {
    pub fn tell(&mut self, text: String) {
        self.news = Some(News { text, since: Instant::now() });
    }

    /// Like [`Result::ok`], but the error is shown as the problem.
    pub fn ok_or_report<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.problem = Some(format!("{error:#}"));
                None
            }
        }
    }

    /// With how much longer it shows.
    pub fn news(&self) -> Option<(&str, Duration)> {
        let news = self.news.as_ref()?;
        let time_left = NEWS_LASTS.checked_sub(news.since.elapsed())?;
        Some((news.text.as_str(), time_left))
    }
}
