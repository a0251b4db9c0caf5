//! A user's WGSL, parsed and checked by naga as the scene opens, so that an error names their line and no pipeline
//! fails later. docs/surface-shaders.md is its manual.
//!
//! It is parsed apart from our shaders, with only an *interface* after it: the documented structs, and an empty
//! function for each helper. What it defines and calls is then read from naga's IR.

mod calls;
mod directives;
mod messages;

use anyhow::{Result, anyhow, bail, ensure};
use naga::{
    Function, Handle, Module, Span,
    valid::{Capabilities, ModuleInfo, ShaderStages, ValidationFlags, Validator},
};

use crate::scene::shader::UserShader;

const COMMON_INTERFACE: &str = include_str!("common.wgsl");
/// Starts the interface's names that are not for users.
const INTERNAL: &str = "latelight_";

#[derive(Clone, Copy, PartialEq)]
pub enum ShaderKind {
    Surface,
    /// A full-screen pass.
    Effect,
}

/// `name` is the file's, for messages.
pub fn parse(name: &str, text: &str, kind: ShaderKind) -> Result<UserShader> {
    let expanded = directives::expand(name, text)?;
    ensure!(
        kind == ShaderKind::Surface || expanded.textures.is_empty(),
        "{name} is a full-screen pass, which cannot have textures"
    );
    let file = UserFile { name, source: &expanded.source };
    let module = file.parse(kind)?;
    file.refuse_resources(&module)?;
    let info = file.validate(&module)?;

    let hook = |hook: &str| file.find_hook(&module, hook);
    let (mut moves_vertices, mut edits_surface) = (false, false);
    match kind {
        ShaderKind::Effect => ensure!(hook(UserShader::PROCESS)?.is_some(), "{name} has no function named process"),
        ShaderKind::Surface => {
            edits_surface = hook(UserShader::EDIT_SURFACE)?.is_some();
            if let Some(move_vertex) = hook(UserShader::MOVE_VERTEX)? {
                moves_vertices = true;
                if !info[move_vertex].available_stages.contains(ShaderStages::VERTEX) {
                    let message = "move_vertex cannot take derivatives or discard; it reads a texture with NAME_level";
                    return Err(file.error_at([module.functions.get_span(move_vertex)], message));
                }
            }
            ensure!(moves_vertices || edits_surface, "{name} has neither move_vertex nor edit_surface");
        }
    }

    let usage = calls::usage(&module, &info, |function| file.holds(module.functions.get_span(function)));
    Ok(UserShader {
        name: name.to_owned(),
        source: expanded.source.into(),
        module: module.into(),
        helpers: usage.helpers.into_iter().collect(),
        moves_vertices,
        edits_surface,
        reads_tangents: usage.reads_tangents,
        parameters: expanded.parameters,
        textures: expanded.textures,
        margin: expanded.margin,
        material: None,
    })
}

/// The start of the text that naga is given. A span past its end is in the interface.
struct UserFile<'a> {
    name: &'a str,
    source: &'a str,
}

impl UserFile<'_> {
    fn parse(&self, kind: ShaderKind) -> Result<Module> {
        let own_interface =
            if kind == ShaderKind::Surface { include_str!("surface.wgsl") } else { include_str!("effect.wgsl") };
        // A checkout may have given the files Windows' line ends.
        let interface = format!("{COMMON_INTERFACE}\n{own_interface}").replace('\r', "");
        let mut items: Vec<&str> = interface.split_inclusive("\n\n").collect();
        loop {
            let error = match naga::front::wgsl::parse_str(&[self.source, &items.concat()].concat()) {
                Ok(module) => return Ok(module),
                Err(error) => error,
            };
            let spans: Vec<_> = error.labels().map(|(span, _)| span).collect();
            // The user's own item of a name takes the place of ours.
            let clash = spans.iter().find_map(|&span| self.item_at(&items, span));
            match clash {
                Some(item) if error.message().starts_with("redefinition") => _ = items.remove(item),
                // What is left open runs on into the interface, where naga first notices.
                Some(_) if !spans.iter().any(|&span| self.holds(span)) => {
                    bail!("{}:{}: the file ends before all is closed", self.name, self.source.lines().count())
                }
                _ => return Err(self.error_at(spans, error.message())),
            }
        }
    }

    fn item_at(&self, items: &[&str], span: Span) -> Option<usize> {
        let mut offset = span.to_range()?.start.checked_sub(self.source.len())?;
        for (index, item) in items.iter().enumerate() {
            if offset < item.len() {
                return Some(index);
            }
            offset -= item.len();
        }
        items.len().checked_sub(1)
    }

    fn refuse_resources(&self, module: &Module) -> Result<()> {
        let variables =
            module.global_variables.iter().filter(|(_, variable)| variable.space != naga::AddressSpace::Private);
        let mut spans: Vec<_> = variables.map(|(handle, _)| module.global_variables.get_span(handle)).collect();
        spans.extend(module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle)));
        if !spans.is_empty() {
            return Err(
                self.error_at(spans, "a shader cannot declare bindings or overrides; use #texture or #parameter")
            );
        }
        Ok(())
    }

    fn validate(&self, module: &Module) -> Result<ModuleInfo> {
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module).map_err(|error| {
            let fault = messages::explain(module, &error);
            self.error_at(fault.spans, &fault.message)
        })
    }

    /// The user's function of this name, if there is one. It must take and return what the manual says.
    fn find_hook(&self, module: &Module, name: &str) -> Result<Option<Handle<Function>>> {
        let find = |name: &str| module.functions.fetch_if(|function| function.name.as_deref() == Some(name));
        let Some(hook) = find(name) else { return Ok(None) };
        let due = &module.functions[find(&format!("{INTERNAL}{name}")).expect("a hook of the interface")];
        let types = |function: &Function| {
            let arguments: Vec<_> = function.arguments.iter().map(|argument| argument.ty).collect();
            (arguments, function.result.as_ref().map(|result| result.ty))
        };
        if types(&module.functions[hook]) != types(due) {
            let message = format!("it must be declared as `fn {name}{}`", messages::signature(module, due));
            return Err(self.error_at([module.functions.get_span(hook)], &message));
        }
        Ok(Some(hook))
    }

    fn holds(&self, span: Span) -> bool {
        span.to_range().is_some_and(|range| range.start < self.source.len())
    }

    /// At the first of the spans that is in this file.
    fn error_at(&self, spans: impl IntoIterator<Item = Span>, message: &str) -> anyhow::Error {
        let message = message.replace(INTERNAL, "");
        match spans.into_iter().find(|&span| self.holds(span)).and_then(|span| span.to_range()) {
            Some(range) => anyhow!("{}:{}: {message}", self.name, self.source[..range.start].split('\n').count()),
            None => anyhow!("{}: {message}", self.name),
        }
    }
}
