//! What the window remembers from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{export::write_whole, import::is_built_in};

const MOST_RECENT: usize = 12;

/// A key that is missing has its default, and one that is unknown is passed over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Preferences {
    version: u32,
    /// In points, as are the panels' sizes.
    pub window_size: [u32; 2],
    pub maximized: bool,
    pub zoom: f32,
    pub panel_width: f32,
    pub tree_height: f32,
    pub shows_timings: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    #[serde(skip)]
    file: Option<PathBuf>,
}

impl Default for Preferences {
    /// These are saved nowhere.
    fn default() -> Self {
        Self {
            version: 1,
            window_size: [1280, 720],
            maximized: false,
            zoom: 1.0,
            panel_width: 292.0,
            tree_height: 230.0,
            shows_timings: true,
            recent: Vec::new(),
            file: None,
        }
    }
}

impl Preferences {
    pub fn of_user() -> Self {
        dirs::config_dir().map(|folder| Self::in_file(folder.join("latelight/preferences.toml"))).unwrap_or_default()
    }

    /// A damaged file counts as none.
    pub fn in_file(file: PathBuf) -> Self {
        let read: Option<Self> = std::fs::read_to_string(&file).ok().and_then(|text| toml::from_str(&text).ok());
        let is_sensible = |it: &Self| {
            let sizes = [it.window_size[0] as f32, it.window_size[1] as f32, it.panel_width, it.tree_height];
            sizes.iter().all(|size| (1.0..=16_384.0).contains(size)) && (0.2..=5.0).contains(&it.zoom)
        };
        Self { file: Some(file), ..read.filter(is_sensible).unwrap_or_default() }
    }

    /// Nothing depends on it, so a failure is let pass.
    pub fn save(&self) {
        if let (Some(file), Ok(text)) = (&self.file, toml::to_string_pretty(self)) {
            _ = write_whole(file, text.as_bytes());
        }
    }

    pub fn remember(&mut self, scene: &Path) {
        let Some(scene) = std::path::absolute(scene).ok().filter(|it| !is_built_in(scene) && it.to_str().is_some())
        else {
            return;
        };
        self.recent.retain(|earlier| *earlier != scene);
        self.recent.insert(0, scene);
        self.recent.truncate(MOST_RECENT);
    }
}
