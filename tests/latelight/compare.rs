//! `latelight compare`.

use serde_json::json;

use crate::support::{
    GPU,
    gltf::{File, write},
    program::run,
};

#[test]
fn a_path_ties_with_itself_and_gives_the_same_picture() {
    let folder = tempfile::tempdir().unwrap();
    let report =
        run(folder.path(), "compare demo -o out --size 64x36 --paths forward-plus,forward-plus --frames 8 --json")
            .json();
    assert_eq!(report["paths"][0]["ties_with"], json!(["forward-plus-2"]));
    assert_eq!([&report["paths"][1]["psnr_db"], &report["paths"][1]["flip"]], [&json!(null), &json!(0.0)]);
    assert!(report["verdict"].to_string().contains("It is a tie"));

    run(folder.path(), "render demo -o out/alone.png --size 64x36 --path forward-plus --samples 1").succeeded();
    let pictures = ["forward-plus", "forward-plus-2", "alone"]
        .map(|name| image::open(folder.path().join(format!("out/{name}.png"))).unwrap().into_rgb8());
    assert!(pictures[0] == pictures[1] && pictures[0] == pictures[2]);
}

#[test]
fn the_report_is_whole_and_names_stay_text() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "<script>alert(1)</script>");
    write(folder.path(), "a&b.glb", &File::square().with("/nodes/0/name", name.into()).binary());
    let flags = "--size 32x32 --lights 40 --paths deferred,vertex-lit,forward:pixel-lights=1 --sweep";
    let printed = run(folder.path(), &format!("compare a&b.glb -o out {flags}")).succeeded().output;
    assert_eq!(printed.starts_with("This adapter is a software renderer"), GPU.is_software());
    assert!(printed.contains("Only deferred gives the right picture") && printed.contains("PSNR"), "{printed}");

    let read = |name: &str| std::fs::read(folder.path().join("out").join(name)).unwrap();
    let page = String::from_utf8(read("report.html")).unwrap();
    assert!(page.contains("&lt;script&gt;alert(1)") && !page.contains(name) && page.contains("a&amp;b.glb"));
    assert!(page.contains("<svg") && page.split("src=\"").skip(1).all(|rest| rest.starts_with("data:")));
    for picture in ["deferred.png", "vertex-lit.flip.png", "forward_pixel-lights=1.png"] {
        assert_eq!(image::load_from_memory(&read(picture)).unwrap().width(), 32);
    }
    let figures: serde_json::Value = serde_json::from_slice(&read("comparison.json")).unwrap();
    assert_eq!(figures["sweep"]["steps"][7]["value"], 16384.0);
}

#[test]
fn the_sides_cannot_differ_in_what_they_share() {
    let finished = run(&std::env::temp_dir(), "compare demo -o out --paths deferred,forward:lights=9");
    assert!(finished.status == Some(2) && finished.errors.contains("share"), "{}", finished.errors);
}
