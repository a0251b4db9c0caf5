//! What the window remembers from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Table;

use crate::{export::write_whole, import::is_built_in};

const MOST_RECENT: usize = 12;

/// A key that is missing has its default, and one that is unknown stays in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Preferences {
    /// Of the file's format.
    version: u32,
    /// In points, as are the panels' sizes.
    pub window_size: [u32; 2],
    pub maximized: bool,
    /// The scale of the interface.
    pub zoom: f32,
    pub panel_width: f32,
    pub tree_height: f32,
    pub shows_timings: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    #[serde(skip)]
    file: Option<PathBuf>,
    /// These values as they were when the window opened.
    #[serde(skip)]
    as_read: Table,
    /// The scenes that this window has opened, in order.
    #[serde(skip)]
    opened: Vec<PathBuf>,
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
            as_read: Table::new(),
            opened: Vec::new(),
        }
    }
}

impl Preferences {
    pub fn of_user() -> Self {
        dirs::config_dir().map(|folder| Self::in_file(folder.join("latelight/preferences.toml"))).unwrap_or_default()
    }

    /// Each key that is damaged counts as missing.
    pub fn in_file(file: PathBuf) -> Self {
        let read = Self::of_table(&read_table(&file));
        Self { file: Some(file), as_read: Table::try_from(&read).unwrap_or_default(), ..read }
    }

    fn of_table(table: &Table) -> Self {
        let mut usable = table.clone();
        // Each key is tried on its own, so that a bad one does not take the others with it.
        usable.retain(|key, value| {
            let alone = Table::from_iter([(key.to_owned(), value.clone())]);
            alone.try_into().is_ok_and(|preferences: Self| preferences.is_sensible())
        });
        usable.try_into().unwrap_or_default()
    }

    fn is_sensible(&self) -> bool {
        let sizes = [self.window_size[0] as f32, self.window_size[1] as f32, self.panel_width, self.tree_height];
        sizes.iter().all(|size| (1.0..=16_384.0).contains(size)) && (0.2..=5.0).contains(&self.zoom)
    }

    /// Nothing depends on it, so a failure is let pass.
    pub fn save(&self) {
        if let Some(file) = &self.file {
            _ = self.merge_into(file);
        }
    }

    /// Writes only what this window has changed. The rest may be another window's, or a later version's.
    fn merge_into(&self, file: &Path) -> anyhow::Result<()> {
        std::fs::create_dir_all(file.parent().unwrap_or(file))?;
        // The lock makes windows take turns: they all close at once when the user logs out.
        let lock_file = std::fs::File::create(file.with_extension("lock"))?;
        lock_file.lock()?;

        let mut table = read_table(file);
        let mut merged = Self { recent: Self::of_table(&table).recent, ..self.clone() };
        for scene in &self.opened {
            merged.remember(scene);
        }
        for (key, value) in Table::try_from(merged)? {
            let is_changed =
                if key == "recent" { !self.opened.is_empty() } else { self.as_read.get(&key) != Some(&value) };
            if is_changed || !table.contains_key(&key) {
                table.insert(key, value);
            }
        }
        write_whole(file, toml::to_string_pretty(&table)?.as_bytes())
    }

    /// Puts a scene at the head of the recent ones.
    pub fn remember(&mut self, scene: &Path) {
        let Ok(absolute) = std::path::absolute(scene) else { return };
        // TOML cannot hold a path that is not valid UTF-8.
        if is_built_in(scene) || absolute.to_str().is_none() {
            return;
        }
        let scene = absolute;
        self.recent.retain(|earlier| *earlier != scene);
        self.recent.insert(0, scene.clone());
        self.recent.truncate(MOST_RECENT);
        self.opened.retain(|earlier| *earlier != scene);
        self.opened.push(scene);
    }
}

fn read_table(file: &Path) -> Table {
    std::fs::read_to_string(file).ok().and_then(|text| text.parse().ok()).unwrap_or_default()
}
