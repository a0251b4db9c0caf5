//! A flag for each setting, and `--set KEY=VALUE`.

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::scene::settings::Settings;

/// Keys and values that [`Settings::set`] has accepted.
#[derive(Clone)]
pub struct SettingFlags(Vec<(String, String)>);

impl SettingFlags {
    /// Each is `KEY=VALUE`.
    pub fn of_pairs<'a>(pairs: impl Iterator<Item = &'a str>) -> anyhow::Result<Self> {
        pairs.map(checked_pair).collect::<Result<_, _>>().map(Self)
    }

    pub fn pairs(&self) -> &[(String, String)] {
        &self.0
    }

    pub fn gives(&self, key: &str) -> bool {
        self.0.iter().any(|pair| pair.0.trim() == key)
    }

    pub fn over(&self, mut settings: Settings) -> Settings {
        // The scene's own viewpoint would win over the flag.
        if self.gives("camera") && (settings.eye.is_some() || settings.target.is_some()) {
            (settings.eye, settings.target, settings.fov) = (None, None, None);
        }
        for (key, value) in &self.0 {
            settings.set(key, value).expect("checked when it was parsed");
        }
        settings
    }
}

fn checked(key: &str, value: &str) -> anyhow::Result<(String, String)> {
    Settings::default().set(key, value).map(|()| (key.to_owned(), value.to_owned()))
}

fn checked_pair(pair: &str) -> anyhow::Result<(String, String)> {
    let (key, value) = pair.split_once('=').context("expected KEY=VALUE")?;
    checked(key, value)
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
                .value_parser(|value: &str| checked(&key.name(), value))
        });
        let set = Arg::new("set")
            .long("set")
            .value_name("KEY=VALUE")
            .help("Any of the settings above, by its name")
            .action(ArgAction::Append)
            .value_parser(checked_pair);
        command.args(flags.chain([set]).map(|flag| flag.help_heading("Settings"))).args_override_self(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let ids = Settings::KEYS.iter().map(|key| key.name()).chain(["set".to_owned()]);
        Ok(Self(ids.filter_map(|id| matches.get_many(&id)).flatten().cloned().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| self.0.extend(flags.0))
    }
}
