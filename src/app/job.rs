//! Work on another thread, which the window looks in on.

use std::{thread::JoinHandle, time::Duration};

use anyhow::{Result, anyhow};

pub const POLL: Duration = Duration::from_millis(30);

pub struct Job<T>(JoinHandle<Result<T>>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(std::thread::spawn(work))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits, if it is not finished.
    pub fn outcome(self) -> Result<T> {
        self.0.join().unwrap_or_else(|_| Err(anyhow!("an internal error stopped the work")))
    }
}
