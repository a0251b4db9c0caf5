//! Notices when one of the open scene's files is saved.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, SystemTime},
};

/// Asking, unlike the systems' notices, also works over a network and with editors that save by renaming.
const POLL: Duration = Duration::from_millis(200);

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
        let look = move || {
            files
                .iter()
                .map(|file| file.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok())
                .collect::<Vec<_>>()
        };
        let (has_changed, opened) = (Arc::new(AtomicBool::new(false)), look());
        let is_stale = opened.iter().flatten().any(|(_, saved)| (since..SystemTime::now()).contains(saved));
        let flag = Arc::downgrade(&has_changed);
        std::thread::spawn(move || {
            let mut before = opened.clone();
            while flag.strong_count() > 0 {
                std::thread::sleep(POLL);
                if std::mem::replace(&mut before, look()) == before && (is_stale || before != opened) {
                    flag.upgrade().inspect(|flag| flag.store(true, Ordering::Release));
                    return context.request_repaint();
                }
            }
        });
        Self { has_changed }
    }

    pub fn has_changed(&self) -> bool {
        self.has_changed.load(Ordering::Acquire)
    }
}
