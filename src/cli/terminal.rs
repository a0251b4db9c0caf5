//! Text for the terminal.

use std::{io::Write, sync::LazyLock, time::Duration};

use anyhow::Result;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::scene::names::printable;

/// Every progress bar, so that a message can be printed clear of them.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// One line on standard error. Names from files cannot smuggle in terminal codes.
pub fn tell(message: &str) {
    let _ = BARS.suspend(|| writeln!(std::io::stderr(), "latelight: {}", printable(message)));
}

/// A reader that stops early, as `head` does, is no failure.
pub fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The first column is aligned left, and the others right.
pub fn table(rows: &[Vec<String>]) -> String {
    let column_width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for row in rows {
        let mut line = String::new();
        for (column, text) in row.iter().enumerate() {
            let width = column_width(column);
            let cell = if column == 0 { format!("{text:<width$}") } else { format!("  {text:>width$}") };
            line.push_str(&cell);
        }
        lines.push(line);
    }
    lines.join("\n")
}

/// Takes a share from 0 to 1. It shows only on a terminal, and goes when dropped.
pub fn progress_bar(label: &'static str) -> impl Fn(f32) {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}").expect("a valid template");
    let bar =
        BARS.add(ProgressBar::new(STEPS).with_style(style).with_message(label).with_finish(ProgressFinish::AndClear));
    bar.enable_steady_tick(Duration::from_secs(1));
    move |share| bar.set_position((share * STEPS as f32) as u64)
}
