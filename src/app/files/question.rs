//! What would lose unsaved edits waits for the user's word.

use std::{path::PathBuf, time::SystemTime};

use super::{Files, Purpose};

#[derive(Clone, PartialEq)]
pub enum Intent {
    Open(PathBuf),
    /// As it was last saved.
    Reload,
    /// Something else has changed the scene file.
    TakeRewritten,
    /// The edits were made while another scene was loading.
    FinishLoading,
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    /// By saving them or, over a rewritten file, by making them again.
    Keep,
    Discard,
    Cancel,
}

impl Files {
    /// Goes ahead at once if there are no unsaved edits.
    pub fn ask(&mut self, intent: Intent) {
        if intent == Intent::Reload && self.is_on_lost_device {
            self.load_again();
        } else if self.open.as_ref().is_some_and(|open| open.world.editor.has_unsaved()) {
            self.question = Some(intent);
        } else {
            self.proceed(intent, false);
        }
    }

    pub fn answer(&mut self, answer: Answer) {
        let Some(intent) = self.question.take() else { return };
        let keeps_edits = answer == Answer::Keep;
        let goes_ahead = match answer {
            Answer::Cancel => false,
            Answer::Discard => true,
            Answer::Keep if intent == Intent::TakeRewritten => true,
            Answer::Keep => self.save(None),
        };
        if goes_ahead {
            self.proceed(intent, keeps_edits);
        } else if intent == Intent::FinishLoading {
            self.cancel();
        } else if self.watcher.is_none() {
            // A watcher tells of one change only, and this one has been turned down.
            self.watch(Vec::new(), SystemTime::now());
        }
    }

    fn proceed(&mut self, intent: Intent, keeps_edits: bool) {
        match (intent, &self.open) {
            (Intent::Quit, _) => self.has_quit = true,
            (Intent::Open(path), _) => {
                self.library.place.clone_from(&path);
                self.load(path, Purpose::Another);
            }
            (_, None) => self.open_first(),
            (Intent::Reload, Some(open)) => {
                self.load(open.document.path().to_owned(), Purpose::Rewritten { keeps_edits: false })
            }
            (Intent::TakeRewritten, Some(open)) => {
                self.load(open.document.path().to_owned(), Purpose::Rewritten { keeps_edits })
            }
            (Intent::FinishLoading, Some(open)) => {
                if let Some(loading) = &mut self.loading {
                    loading.edits_to_discard = open.world.editor.edits().to_vec();
                }
            }
        }
    }
}
