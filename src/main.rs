fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    reuse_freed_memory();
    // With no desktop session, Mesa's layer for choosing the desktop's GPU prints errors that mean nothing.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT"].iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // Silent unless RUST_LOG asks, as in RUST_LOG=warn for wgpu's and the driver's warnings.
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    latelight::main()
}

/// Left alone, glibc hands back what an image or a software driver's frame has freed, and the next one faults it in
/// again. It reaches these limits by itself, but only by chance, so that equal frames' times differ by a fifth.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn reuse_freed_memory() {
    // SAFETY: it takes plain numbers, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}
