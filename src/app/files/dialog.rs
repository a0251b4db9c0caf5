//! The system's dialogs for choosing files. The window goes on while one is open.

use std::path::{Path, PathBuf};

use rfd::AsyncFileDialog;

use crate::{
    app::job::Job,
    import::{ARCHIVE_EXTENSION, MODEL_EXTENSIONS, PANORAMA_EXTENSIONS},
};

pub struct Dialog {
    pub is_for_saving: bool,
    /// Empty if the user has cancelled.
    pub chosen: Job<Vec<PathBuf>>,
}

fn beside(file: &Path) -> AsyncFileDialog {
    let file = std::path::absolute(file).unwrap_or_default();
    AsyncFileDialog::new().set_directory(file.parent().unwrap_or(&file))
}

impl Dialog {
    pub fn open(near: &Path) -> Self {
        let scene_extensions = [MODEL_EXTENSIONS, &[ARCHIVE_EXTENSION, "toml"]].concat();
        let answer = beside(near)
            .add_filter("Models and scene files", &scene_extensions)
            .add_filter("Panoramas", PANORAMA_EXTENSIONS)
            .pick_files();
        let chosen = Job::start(move || {
            let files = pollster::block_on(answer).unwrap_or_default();
            Ok(files.into_iter().map(Into::into).collect())
        });
        Self { is_for_saving: false, chosen }
    }

    pub fn save(suggestion: &Path) -> Self {
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let answer = beside(suggestion).add_filter("Scene files", &["toml"]).set_file_name(name).save_file();
        Self {
            is_for_saving: true,
            chosen: Job::start(move || Ok(pollster::block_on(answer).into_iter().map(Into::into).collect())),
        }
    }
}
