//! The rules of the source tree.

use std::collections::BTreeMap;

use latelight::scene::settings::{Choice, RenderPath};
use syn::{
    ItemFn, ItemUse, UseTree,
    visit::{self, Visit},
};
use walkdir::WalkDir;

const TOP_TO_BOTTOM: [&str; 9] = ["cli", "app", "analysis", "export", "render", "gpu", "import", "scene", "error"];
/// Pairs that know nothing of each other.
const STRANGERS: [(&str, &str); 2] = [("gpu", "import"), ("gpu", "scene")];

type Path = Vec<String>;

/// One file of `src/`.
struct Module {
    own_path: Path,
    /// Every path that it names outside its tests. Those within the crate are written from the crate's root.
    paths: Vec<Path>,
}

impl Module {
    fn add(&mut self, written: Path) {
        let mut path = Vec::new();
        for (index, segment) in written.into_iter().enumerate() {
            if index == 0 && ["self", "super"].contains(&segment.as_str()) {
                path.clone_from(&self.own_path);
            }
            match segment.as_str() {
                "crate" | "self" => {}
                "super" => _ = path.pop(),
                _ => path.push(segment),
            }
        }
        self.paths.push(path);
    }

    fn add_tree(&mut self, mut prefix: Path, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => {
                prefix.push(step.ident.to_string());
                self.add_tree(prefix, &step.tree);
            }
            UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
                prefix.push(ident.to_string());
                self.add(prefix);
            }
            UseTree::Glob(_) => self.add(prefix),
            UseTree::Group(group) => group.items.iter().for_each(|item| self.add_tree(prefix.clone(), item)),
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_item_fn(&mut self, function: &ItemFn) {
        if !function.attrs.iter().any(|attribute| attribute.path().is_ident("test")) {
            visit::visit_item_fn(self, function);
        }
    }

    /// `matches!` and `format!` hide their arguments from syn.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        for word in text.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)) {
            self.add(word.split("::").map(str::to_owned).collect());
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn modules() -> Vec<Module> {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    let mut modules = Vec::new();
    for file in WalkDir::new(root).into_iter().map(Result::unwrap) {
        if file.path().extension().is_some_and(|extension| extension == "rs") {
            let relative = file.path().strip_prefix(root).unwrap().with_extension("");
            let own_path = relative.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod");
            let mut module = Module { own_path: own_path.collect(), paths: Vec::new() };
            module.visit_file(&syn::parse_file(&std::fs::read_to_string(file.path()).unwrap()).unwrap());
            modules.push(module);
        }
    }
    modules
}

#[test]
fn folders_import_only_downward() {
    for module in modules() {
        let folder = module.own_path[0].as_str();
        let Some(rank) = TOP_TO_BOTTOM.iter().position(|&name| name == folder) else { continue };
        for path in module.paths.iter().filter(|path| path.len() > 1) {
            let named = path[0].as_str();
            let is_forbidden = TOP_TO_BOTTOM[..rank].contains(&named) || STRANGERS.contains(&(folder, named));
            assert!(!is_forbidden, "{:?} uses {path:?}", module.own_path);
        }
    }
}

/// Takes away what imports nothing that is left, until only circles and what leads into them remain.
fn circles(mut imports: BTreeMap<Path, Vec<Path>>) -> Vec<Path> {
    let is_leaf = |imports: &BTreeMap<Path, Vec<Path>>, module: &Path| {
        imports[module].iter().all(|other| other == module || !imports.contains_key(other))
    };
    while let Some(leaf) = imports.keys().find(|module| is_leaf(&imports, module)).cloned() {
        imports.remove(&leaf);
    }
    imports.into_keys().collect()
}

#[test]
fn render_has_no_import_circle_among_its_files_or_its_folders() {
    let modules: Vec<_> = modules().into_iter().filter(|module| module.own_path[0] == "render").collect();
    let file_of = |path: &Path| {
        let holders = modules.iter().map(|module| &module.own_path).filter(|own| path.starts_with(own));
        holders.max_by_key(|own| own.len()).cloned()
    };
    let folder_of = |path: &Path| path[..path.len().min(2)].to_vec();
    let (mut of_files, mut of_folders) = (BTreeMap::new(), BTreeMap::<Path, Vec<Path>>::new());
    for module in &modules {
        // A `mod.rs` names its children with no prefix too.
        let as_child = |path: &Path| file_of(&[&module.own_path[..], path].concat());
        let is_named = |path: &&Path| path.len() > 1;
        let files: Vec<_> =
            module.paths.iter().filter(is_named).filter_map(|path| file_of(path).or_else(|| as_child(path))).collect();
        of_folders.entry(folder_of(&module.own_path)).or_default().extend(files.iter().map(folder_of));
        of_files.insert(module.own_path.clone(), files);
    }
    assert!(of_files.len() > 50 && of_files.values().flatten().count() > 500);
    assert_eq!(circles(of_files), Vec::<Path>::new());
    assert_eq!(circles(of_folders), Vec::<Path>::new());
}

#[test]
fn render_has_no_ref_cell() {
    for module in modules().iter().filter(|module| module.own_path[0] == "render") {
        assert!(!module.paths.iter().flatten().any(|name| name == "RefCell"), "{:?}", module.own_path);
    }
}

#[test]
fn only_the_table_of_paths_and_the_default_settings_name_a_path() {
    let variants: Vec<_> = RenderPath::ALL.iter().map(|path| format!("{path:?}")).collect();
    for module in modules() {
        let own = module.own_path.join("/");
        let named = module.paths.iter().filter_map(|path| match &path[..] {
            [.., of, variant] if of == "RenderPath" && variants.contains(variant) => Some(variant.clone()),
            _ => None,
        });
        let named: Vec<_> = named.collect();
        match own.as_str() {
            "scene/settings" => assert_eq!(named, ["Deferred"]),
            _ => assert!(named.is_empty() || own.starts_with("render/paths"), "{own} names {named:?}"),
        }
    }
}
