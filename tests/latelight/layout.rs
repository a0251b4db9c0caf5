//! The rule that a folder of `src/` imports only from those below it.

use walkdir::WalkDir;

const TOP_TO_BOTTOM: [&str; 8] = ["cli", "app", "analysis", "export", "render", "gpu", "import", "scene"];
/// Pairs that know nothing of each other.
const STRANGERS: [(&str, &str); 2] = [("gpu", "import"), ("gpu", "scene")];

#[test]
fn folders_import_only_downward() {
    for (rank, folder) in TOP_TO_BOTTOM.into_iter().enumerate() {
        let strangers = STRANGERS.iter().filter(|pair| pair.0 == folder).map(|pair| &pair.1);
        let forbidden: Vec<_> = TOP_TO_BOTTOM[..rank].iter().chain(strangers).collect();
        let files =
            WalkDir::new(format!("{}/src/{folder}", env!("CARGO_MANIFEST_DIR"))).into_iter().map(Result::unwrap);
        for file in files.filter(|file| file.path().extension().is_some_and(|it| it == "rs")) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            for named in text.split("crate::").skip(1).flat_map(first_names) {
                assert!(!forbidden.contains(&&named), "{} uses {named}", file.path().display());
            }
        }
    }
}

/// Of a path, or of each path in the braces that `text` starts with.
fn first_names(text: &str) -> Vec<&str> {
    let name =
        |from: usize| text[from..].trim_start().split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
    let (mut names, mut depth) = (vec![name(0)], 0);
    for (place, letter) in text.char_indices() {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        if depth == 0 {
            break;
        }
        names.extend((depth == 1 && matches!(letter, '{' | ',')).then(|| name(place + 1)));
    }
    names
}
