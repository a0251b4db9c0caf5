//! Links a user's module into one of ours, in naga's IR, so that no name of theirs can clash with one of ours.
//!
//! Our shader has empty *hooks*, which the user's functions of the same names replace. The user's module has empty
//! *helpers*, which ours replace. naga_oil's [`DerivedModule`] resolves a call to the first function that it was
//! given under that name, so the real ones only have to go in first.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use naga::{Module, Span, TypeInner};
use naga_oil::derive::DerivedModule;

use super::library::{ShaderVariant, imported_name};

/// Starts the names of the structs that a user's module shares with ours.
const SHARED_STRUCT: &str = "latelight_";
/// Starts the names of the user's own functions, and none of ours.
const USERS_FUNCTION: &str = "latelight_user_";

#[derive(Clone)]
pub struct UserCode {
    /// It has been validated.
    pub module: Arc<Module>,
    /// Modules of one source share their pipelines.
    pub source: Arc<str>,
    /// The names of the module's functions that are helpers, and are called.
    pub helpers: Arc<[String]>,
    /// Our file that defines those.
    pub helper_file: &'static str,
    /// Our file that has the hooks.
    pub hook_file: &'static str,
    /// Those of them that the user defines.
    pub hooks: Vec<&'static str>,
}

impl UserCode {
    pub(super) fn link_into(&self, shader: &ShaderVariant, host: &Module) -> Module {
        let helpers = shader.of_file(self.helper_file).compose();
        let mut user = Module::clone(&self.module);
        let hook_name = |hook: &str| {
            if self.hook_file == shader.file { hook.to_owned() } else { imported_name(self.hook_file, hook) }
        };
        let hook_names: Vec<_> = self.hooks.iter().map(|hook| hook_name(hook)).collect();
        for (_, function) in user.functions.iter_mut() {
            let Some(name) = function.name.as_mut().filter(|name| !self.helpers.contains(name)) else { continue };
            *name =
                if self.hooks.contains(&name.as_str()) { hook_name(name) } else { format!("{USERS_FUNCTION}{name}") };
        }
        adopt_shared_structs(&mut user, [host, &helpers]);

        let mut linked = DerivedModule::default();
        import_functions(&mut linked, &helpers, &self.helpers);
        import_functions(&mut linked, &user, &hook_names);
        linked.set_shader_source(host, 0);
        linked.into_module_with_entrypoints()
    }
}

/// With all that they use.
fn import_functions<'a>(linked: &mut DerivedModule<'a>, source: &'a Module, names: &[String]) {
    linked.set_shader_source(source, 0);
    for (_, function) in source.functions.iter() {
        if function.name.as_ref().is_some_and(|name| names.contains(name)) {
            linked.import_function_if_new(function, Span::UNDEFINED);
        }
    }
}

/// Two structs are one type to naga only if they and their members have the same names.
fn adopt_shared_structs(user: &mut Module, our_modules: [&Module; 2]) {
    let types: Vec<_> = user.types.iter().map(|(handle, ty)| (handle, ty.clone())).collect();
    for (handle, mut ty) in types {
        let Some(name) = ty.name.as_deref().and_then(|name| name.strip_prefix(SHARED_STRUCT)) else { continue };
        let Some(ours) = our_modules.iter().find_map(|module| imported_struct(module, name)) else { continue };
        if let (TypeInner::Struct { members, .. }, TypeInner::Struct { members: our_members, .. }) =
            (&mut ty.inner, &ours.inner)
        {
            for (member, our_member) in members.iter_mut().zip(our_members) {
                member.name.clone_from(&our_member.name);
            }
        }
        ty.name.clone_from(&ours.name);
        user.types.replace(handle, ty);
    }
}

fn imported_struct<'a>(module: &'a Module, name: &str) -> Option<&'a naga::Type> {
    // All imported names go on alike, up to that of their file.
    let marked = imported_name("", name);
    let marked = marked.strip_suffix('X').unwrap_or(&marked);
    module.types.iter().map(|(_, ty)| ty).find(|ty| ty.name.as_ref().is_some_and(|name| name.starts_with(marked)))
}

impl PartialEq for UserCode {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.hooks == other.hooks
    }
}

impl Eq for UserCode {}

impl Hash for UserCode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.source, &self.hooks).hash(state);
    }
}
