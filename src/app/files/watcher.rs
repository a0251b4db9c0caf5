//! Notices when one of the open scene's files is saved.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, SystemTime},
};

/// Polling, unlike the systems' notifications, also works over a network and with editors that save by renaming.
const POLL: Duration = Duration::from_millis(200);

/// What tells that a file has been saved.
#[derive(Clone, PartialEq)]
struct Stamp {
    bytes: u64,
    modified: SystemTime,
}

impl Stamp {
    /// `None` if the file is missing.
    fn of(file: &Path) -> Option<Self> {
        let metadata = file.metadata().ok()?;
        Some(Self { bytes: metadata.len(), modified: metadata.modified().ok()? })
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Option<Stamp>> {
    files.iter().map(|file| Stamp::of(file)).collect()
}

/// Its thread ends when it is dropped.
pub struct Watcher {
    has_changed: Arc<AtomicBool>,
}

impl Watcher {
    /// `context` is woken once the files have changed and then stayed as they are for a moment.
    /// One that was saved after `since`, while it was being read, counts as changed.
    pub fn new(mut files: Vec<PathBuf>, since: SystemTime, context: egui::Context) -> Self {
        files.sort();
        files.dedup();
        let at_start = stamps(&files);
        let is_stale = at_start.iter().flatten().any(|stamp| (since..SystemTime::now()).contains(&stamp.modified));
        let has_changed = Arc::new(AtomicBool::new(false));
        let flag = Arc::downgrade(&has_changed);
        std::thread::spawn(move || {
            let mut previous = at_start.clone();
            while flag.strong_count() > 0 {
                std::thread::sleep(POLL);
                let current = stamps(&files);
                let has_settled = current == previous;
                if has_settled && (is_stale || current != at_start) {
                    if let Some(flag) = flag.upgrade() {
                        flag.store(true, Ordering::Release);
                    }
                    context.request_repaint();
                    return;
                }
                previous = current;
            }
        });
        Self { has_changed }
    }

    pub fn has_changed(&self) -> bool {
        self.has_changed.load(Ordering::Acquire)
    }
}
