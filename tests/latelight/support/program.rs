//! Running the built program.

use std::{path::Path, process::Command};

pub struct Outcome {
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

/// The program with no display, in `folder`. Arguments are split at spaces.
pub fn latelight(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_latelight"));
    command.current_dir(folder).args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn outcome(command: &mut Command) -> Outcome {
    let finished = command.output().unwrap();
    let [output, errors] = [finished.stdout, finished.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: finished.status.code(), output, errors }
}

pub fn run(folder: &Path, arguments: &str) -> Outcome {
    outcome(&mut latelight(folder, arguments))
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.errors);
        self
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.succeeded().output).unwrap()
    }

    /// Status 1, and one line that holds `cause`.
    #[track_caller]
    pub fn assert_fails_with(&self, cause: &str) {
        assert_eq!((self.status, self.errors.lines().count(), &*self.output), (Some(1), 1, ""), "{}", self.errors);
        assert!(self.errors.contains(cause), "{:?} does not say {cause:?}", self.errors);
    }
}
