//! What the window has to tell the user.

use std::time::{Duration, Instant};

const NEWS_LASTS: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Notices {
    /// Why the last thing asked for could not be done. It stays until it is dismissed or a scene opens.
    pub problem: Option<String>,
    /// What went wrong with the device. It stays until it is dismissed.
    pub fault: Option<String>,
    news: Option<(String, Instant)>,
}

impl Notices {
    pub fn tell(&mut self, news: String) {
        self.news = Some((news, Instant::now()));
    }

    pub fn or_complain<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result.inspect_err(|error| self.problem = Some(format!("{error:#}"))).ok()
    }

    /// With how much longer it shows.
    pub fn news(&self) -> Option<(&str, Duration)> {
        self.news.as_ref().and_then(|(news, since)| Some((news.as_str(), NEWS_LASTS.checked_sub(since.elapsed())?)))
    }
}
