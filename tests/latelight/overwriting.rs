//! What a command may and may not do to the files that are already there.

use std::path::Path;

use serde_json::json;

use crate::support::{
    gltf::{File, png, write},
    program::run,
    samples::{QUARTERS, rigged, textured},
};

const QUICKLY: &str = "--size 8x8 --samples 1";

fn naming(uri: &str) -> File {
    textured().with("/images/0/uri", uri.into())
}

#[track_caller]
fn assert_spares(folder: &Path, texture: &str, command: &str) {
    let texels = png(2, &QUARTERS);
    let texture = write(folder, texture, &texels);
    let finished = run(folder, &format!("{command} {QUICKLY}"));
    assert!(std::fs::read(texture).unwrap() == texels, "{command} overwrote it");
    assert!(finished.status == Some(1) && finished.errors.contains("a file that a scene reads"), "{}", finished.errors);
}

#[test]
fn a_batch_spares_whatever_a_later_scene_names_even_if_that_scene_is_refused() {
    let first = "version = 1\n[[models]]\nfile = 'a.glb'\n";
    let whole = naming("a.png").embedded();
    let cut = String::from_utf8(whole).unwrap().replace("\"asset\"", "asset");
    let others = [
        ("b.toml", format!("{first}[[models]]\nfile = 'named.glb'").into_bytes()),
        ("b.toml", format!("{first}[[lights]]\ntype = 'spot'\ncookie = 'A.PNG'").into_bytes()),
        ("b.toml", format!("{first}misspelt = 1\n[settings]\nenvironment = 'a.png'").into_bytes()),
        ("b.toml", [b"# caf\xe9\n[oops\n", &b"materials.m.textures.normal = \".\\a.png\""[..]].concat()),
        ("b.glb", naming("a.png").with("/extensionsRequired", json!(["EXT_unheard_of"])).binary()),
        ("b.gltf", cut.into_bytes()),
    ];
    for (name, bytes) in others {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "a.glb", &File::square().binary());
        write(folder.path(), "named.glb", &naming("./%61.png").binary());
        write(folder.path(), name, &bytes);
        assert_spares(folder.path(), "a.png", &format!("render a.glb {name} -o ."));
    }
}

#[test]
fn a_sequence_is_refused_before_its_first_frame() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.glb", &rigged().binary());
    write(folder.path(), "b.glb", &naming("a-0002.png").binary());
    for length in ["--frames 3", "--fps 2"] {
        assert_spares(folder.path(), "a-0002.png", &format!("render a.glb b.glb -o . --sequence animation {length}"));
        assert!(!folder.path().join("a-0001.png").exists());
    }
}

#[test]
fn no_command_overwrites_what_it_reads_by_any_route() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.gltf", &naming("deferred.png").embedded());
    for face in ["px", "nx", "py", "ny", "pz", "nz"] {
        write(folder.path(), &format!("{face}.png"), &png(2, &QUARTERS));
    }
    // With so many frames, only a refusal beforehand ends.
    for command in [
        "bench a.gltf --frames 1000000 -o ./deferred.png",
        "bench a.gltf --frames 1000000 --trace deferred.png",
        "compare a.gltf --frames 10000 -o .",
        "render a.gltf -o new/../deferred.png",
    ] {
        assert_spares(folder.path(), "deferred.png", command);
    }
    assert_spares(folder.path(), "px.png", "render a.gltf --environment . -o px.png");
    assert_spares(folder.path(), "sky.exr", "probe a.gltf --environment sky.exr -o sky.exr");
}

#[test]
fn a_read_only_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let old = write(folder.path(), "a.png", b"old");
    let mut permissions = old.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&old, permissions).unwrap();
    run(folder.path(), &format!("render example:toon -o a.png {QUICKLY}")).assert_fails_with("read-only");
    assert_eq!(std::fs::read(old).unwrap(), b"old");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_into_and_a_dangling_link_is_followed() {
    use std::{
        io::Read,
        os::unix::fs::{FileTypeExt, OpenOptionsExt, PermissionsExt, symlink},
    };
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.glb", &File::square().binary());
    let render = |name: &str| run(folder.path(), &format!("render a.glb -o {name} {QUICKLY}"));
    let pipe = folder.path().join("pipe.png");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    render("pipe.png").assert_fails_with("nothing is reading");
    let mut reader = std::fs::File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&pipe).unwrap();
    render("pipe.png").succeeded();
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    assert!(image::load_from_memory(&bytes).is_ok() && pipe.metadata().unwrap().file_type().is_fifo());

    symlink("real.png", folder.path().join("link.png")).unwrap();
    render("link.png").succeeded();
    assert!(folder.path().join("link.png").is_symlink());
    assert_eq!(folder.path().join("real.png").metadata().unwrap().permissions().mode() & 0o111, 0);
}
