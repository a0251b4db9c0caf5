//! The program under Vulkan's validation layers, whose messages wgpu logs.

use std::process::Command;

/// Returns what was logged.
fn log_of(arguments: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let finished = Command::new(env!("CARGO_BIN_EXE_latelight"))
        .args(arguments.split(' ').chain(["--backend", "vulkan", "--size", "64x48"]))
        .envs([("WGPU_VALIDATION", "1"), ("WGPU_DEBUG", "1"), ("RUST_LOG", "warn,wgpu_hal::vulkan::instance=debug")])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let log = format!("\n{}", String::from_utf8_lossy(&finished.stderr));
    assert!(finished.status.success(), "{arguments}: {log}");
    log
}

fn is_expected(message: &str) -> bool {
    let has = |words: &str| message.contains(words);
    // wgpu ends a pass with a store even of depth that is read-only, and so unchanged. See its issue 5231.
    let stores_sampled_depth =
        has("Hazard WRITE_AFTER_READ") && has("depth aspect during store") && has("prior_usage: SYNC_FRAGMENT_SHADER");
    // The full-screen passes share a vertex stage, and some have no use for its coordinates.
    let leaves_uv_unread = has("output location 0.0 which is not consumed");
    let names_objects_of_the_last = has("objects: (type:");
    stores_sampled_depth || leaves_uv_unread || names_objects_of_the_last
}

#[test]
fn frames_of_every_kind_pass_validation() {
    let mut commands = vec![
        "compare demo -o out --frames 8".to_owned(),
        "render demo -o a.png --samples 2 --aa msaa --bloom 0.1 --shadow-mask on".to_owned(),
        "bench demo --frames 3 --aa taa --transparency peeled --lights 5000".to_owned(),
    ];
    commands.extend(
        latelight::import::examples().skip(1).map(|name| format!("render {name} -o a.png --samples 2 --time 1")),
    );
    for command in commands {
        let log = log_of(&command);
        assert!(log.contains("VK_LAYER_KHRONOS_validation"), "the layers are not in use: {log}");
        for message in log.split("\n[").filter(|message| message.starts_with("ERROR") || message.starts_with("WARN")) {
            assert!(is_expected(message), "{command}: {message}");
        }
    }
}
