//! The files under shaders/ into one WGSL source. Three directives say what `override` constants cannot:
//!
//! - A line `#import lib/brdf` brings that file in, once. WGSL does not care about the order.
//! - A line that ends in `#if SWITCH` is left out unless that switch is set. `#if !SWITCH` is the opposite.
//! - `#fields Fragment` stands for that struct's fields, and `#values Fragment it` for those of `it`, because
//!   a vertex shader's result cannot nest.

use include_dir::{Dir, include_dir};
use wgpu::naga;

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// Values for a shader's `override` constants and `#if` lines. One that is left out is 0.
pub type Switches = Vec<(&'static str, u32)>;

pub fn value_of(switches: &Switches, name: &str) -> u32 {
    switches.iter().rfind(|switch| switch.0 == name).map_or(0, |switch| switch.1)
}

/// `plug` is a user's code, for `#import plug`. It goes last, so its lines are the source's last.
pub fn compose(name: &str, switches: &Switches, plug: Option<&str>) -> String {
    let mut source = String::new();
    append(name, switches, &mut Vec::new(), &mut source);
    let fields = |name: &str| {
        let body = source.split_once(&format!("struct {name} {{")).and_then(|(_, rest)| rest.split('}').next());
        body.unwrap_or_else(|| panic!("there is no struct {name}"))
    };
    let splice = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["#fields", name] => fields(name).to_owned(),
        ["#values", name, value] => {
            let names = fields(name).lines().filter_map(|field| field.split_once(':')?.0.rsplit(' ').next());
            names.map(|field| format!("{value}.{field},")).collect()
        }
        _ => line.to_owned(),
    };
    source.lines().map(splice).chain(plug.map(str::to_owned)).collect::<Vec<_>>().join("\n")
}

fn append<'a>(name: &'a str, switches: &Switches, seen: &mut Vec<&'a str>, source: &mut String) {
    if seen.contains(&name) || name == "plug" {
        return;
    }
    seen.push(name);
    let file = SOURCES.get_file(format!("{name}.wgsl")).and_then(|file| file.contents_utf8());
    let lines = file.unwrap_or_else(|| panic!("there is no shader {name}")).lines();
    for line in lines.filter(|line| !line.trim_start().starts_with("//")) {
        let (code, condition) = line.split_once(" #if ").map_or((line, None), |(code, switch)| (code, Some(switch)));
        match code.strip_prefix("#import ") {
            _ if condition.is_some_and(|switch| {
                (value_of(switches, switch.trim_start_matches('!')) == 0) != switch.starts_with('!')
            }) => {}
            Some(import) => append(import, switches, seen, source),
            None => source.extend([code, "\n"]),
        }
    }
}

pub fn parse(source: &str) -> naga::Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

/// Checks a user's code within one of our shaders. The error holds a line of `plug`, if it has one.
pub fn check_plug(name: &str, switches: &Switches, plug: &str) -> Result<(), (Option<usize>, String)> {
    let source = compose(name, switches, Some(plug));
    let line = |span: naga::Span| {
        Some(
            plug.as_bytes()
                .get(..span.to_range()?.start.checked_sub(source.len() - plug.len())?)?
                .split(|&it| it == b'\n')
                .count(),
        )
    };
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| (error.labels().find_map(|(span, _)| line(span)), error.message().to_owned()))?;
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
    validator.validate(&module).map(drop).map_err(|error| {
        (
            error.spans().filter_map(|&(span, _)| line(span)).last(),
            format!("{:#}", anyhow::Error::new(error.into_inner())),
        )
    })
}
