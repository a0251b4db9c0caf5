//! WGSL files, and naga_oil to make one module of a file and its imports.

use std::{
    hash::{Hash, Hasher},
    marker::PhantomData,
    sync::{LazyLock, Mutex},
};

use include_dir::Dir;
use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor, get_preprocessor_data};

use super::switches::{ShaderDefs, Switches};

/// What `#import shared::NAME` imports from.
const GENERATED_MODULE: &str = "shared";

pub struct Library {
    files: &'static Dir<'static>,
    /// Writes the WGSL of what Rust and the shaders share.
    generate: fn() -> String,
    /// It keeps the imports that it has compiled, for any device.
    composer: LazyLock<Mutex<Composer>>,
}

/// One of a library's files, whose variants are told apart by an `S`.
pub struct Shader<S = ()> {
    library: &'static Library,
    /// Without `.wgsl`.
    pub file: &'static str,
    switches: PhantomData<S>,
}

/// A file, with values for its switches.
#[derive(Clone)]
pub struct ShaderVariant {
    library: &'static Library,
    pub file: &'static str,
    pub defs: ShaderDefs,
}

impl Library {
    pub const fn new(files: &'static Dir<'static>, generate: fn() -> String) -> Self {
        let composer: LazyLock<Mutex<Composer>> = LazyLock::new(|| {
            // wgpu validates the finished module, against what the device can do.
            Mutex::new(Composer::non_validating().with_capabilities(naga::valid::Capabilities::all()))
        });
        Self { files, generate, composer }
    }

    pub const fn shader<S>(&'static self, file: &'static str) -> Shader<S> {
        Shader { library: self, file, switches: PhantomData }
    }

    fn source(&self, file: &str) -> &'static str {
        let found = self.files.get_file(format!("{file}.wgsl")).and_then(|found| found.contents_utf8());
        found.unwrap_or_else(|| panic!("there is no shader {file}"))
    }

    /// Depth first, since naga_oil must know a module before any that imports it.
    fn add_imports(&self, composer: &mut Composer, source: &str) {
        let (_, imports, _) = get_preprocessor_data(source);
        for name in imports.into_iter().map(|import| import.import) {
            if composer.contains_module(&name) {
                continue;
            }
            let file_path = &name.replace("::", "/");
            let source = &if name == GENERATED_MODULE { (self.generate)() } else { self.source(file_path).to_owned() };
            self.add_imports(composer, source);
            let descriptor =
                ComposableModuleDescriptor { source, file_path, as_name: Some(name), ..Default::default() };
            if let Err(error) = composer.add_composable_module(descriptor) {
                panic!("{}", error.emit_to_string(composer));
            }
        }
    }
}

impl<S> Clone for Shader<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Shader<S> {}

impl<S: Switches> Shader<S> {
    pub fn variant(self, switches: &S) -> ShaderVariant {
        let mut defs = ShaderDefs::default();
        switches.define(&mut defs);
        ShaderVariant { library: self.library, file: self.file, defs }
    }
}

impl ShaderVariant {
    /// The file's own items, and those of its imports that it uses. An error in our own shaders is a bug, and panics.
    pub fn compose(&self) -> naga::Module {
        let source = self.library.source(self.file);
        let mut composer = self.library.composer.lock().expect("no panic under the lock");
        self.library.add_imports(&mut composer, source);
        let shader_defs = self.defs.by_name();
        let descriptor = NagaModuleDescriptor { source, file_path: self.file, shader_defs, ..Default::default() };
        let composed = composer.make_naga_module(descriptor).map_err(|error| error.emit_to_string(&composer));
        drop(composer);
        composed.unwrap_or_else(|message| panic!("{message}"))
    }

    /// Another file of the library, with the same switches.
    pub(super) fn of_file(&self, file: &'static str) -> Self {
        Self { file, ..self.clone() }
    }

    /// Another file of the library, which has no switches.
    pub(super) fn of_plain_file(&self, file: &'static str) -> Self {
        self.library.shader(file).variant(&())
    }

    /// Where an item of the composed module comes from. naga_oil marks the names of those that it imports.
    pub fn file_declaring(&self, item: &str) -> &'static str {
        for imported in self.library.files.dirs().flat_map(Dir::files) {
            let file = imported.path().to_str().and_then(|path| path.strip_suffix(".wgsl")).expect("a shader's name");
            if item.ends_with(&imported_name(file, "")) {
                return file;
            }
        }
        self.file
    }
}

/// What an item of this file is called in a module that imports it.
pub(super) fn imported_name(file: &str, item: &str) -> String {
    Composer::decorated_name(Some(&file.replace('/', "::")), item)
}

impl PartialEq for ShaderVariant {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file && self.defs == other.defs
    }
}

impl Eq for ShaderVariant {}

impl Hash for ShaderVariant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file, &self.defs).hash(state);
    }
}
