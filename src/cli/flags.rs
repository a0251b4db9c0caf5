//! A flag for each setting, and `--set KEY=VALUE`.

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::scene::settings::Settings;

/// A key and a value that [`Settings::set`] has accepted, as they were typed.
#[derive(Clone)]
pub struct Assignment {
    pub key: String,
    pub value: String,
}

impl Assignment {
    fn checked(key: &str, value: &str) -> anyhow::Result<Self> {
        Settings::default().set(key, value)?;
        Ok(Self { key: key.to_owned(), value: value.to_owned() })
    }

    fn parse(pair: &str) -> anyhow::Result<Self> {
        let (key, value) = pair.split_once('=').context("expected KEY=VALUE")?;
        Self::checked(key, value)
    }
}

/// The settings that a command line gives.
#[derive(Clone)]
pub struct SettingFlags {
    /// Applied in this order, so a later one wins.
    assignments: Vec<Assignment>,
}

impl SettingFlags {
    /// Each is `KEY=VALUE`.
    pub fn of_pairs<'a>(pairs: impl Iterator<Item = &'a str>) -> anyhow::Result<Self> {
        let assignments = pairs.map(Assignment::parse).collect::<anyhow::Result<Vec<_>>>()?;
        Ok(Self { assignments })
    }

    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    pub fn gives(&self, key: &str) -> bool {
        self.assignments.iter().any(|assignment| assignment.key.trim() == key)
    }

    /// Lays the flags over these settings.
    pub fn over(&self, mut settings: Settings) -> Settings {
        // The scene's own viewpoint would win over the flag.
        if self.gives("camera") && (settings.eye.is_some() || settings.target.is_some()) {
            settings.eye = None;
            settings.target = None;
            settings.fov = None;
        }
        for Assignment { key, value } in &self.assignments {
            settings.set(key, value).expect("checked when it was parsed");
        }
        settings
    }
}

impl clap::Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let flags = Settings::KEYS.iter().map(|key| {
            Arg::new(key.name())
                .long(key.name())
                .value_name(key.placeholder)
                .help(key.help)
                .allow_hyphen_values(key.placeholder == "X,Y,Z")
                .allow_negative_numbers(true)
                .value_parser(|value: &str| Assignment::checked(&key.name(), value))
        });
        let set = Arg::new("set")
            .long("set")
            .value_name("KEY=VALUE")
            .help("Any of the settings above, by its name")
            .action(ArgAction::Append)
            .value_parser(Assignment::parse);
        command.args(flags.chain([set]).map(|flag| flag.help_heading("Settings"))).args_override_self(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let ids = Settings::KEYS.iter().map(|key| key.name()).chain(["set".to_owned()]);
        let mut assignments = Vec::new();
        for id in ids {
            if let Some(given) = matches.get_many::<Assignment>(&id) {
                assignments.extend(given.cloned());
            }
        }
        Ok(Self { assignments })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.assignments.extend(Self::from_arg_matches(matches)?.assignments);
        Ok(())
    }
}
