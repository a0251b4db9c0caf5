fn main() -> std::process::ExitCode {
    // With no desktop session, Mesa's layer for choosing the desktop's GPU prints errors that mean nothing.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT"].iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    latelight::gpu::hush_panics_over_faults();
    latelight::cli::main()
}
