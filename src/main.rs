fn main() -> std::process::ExitCode {
    latelight::cli::main()
}
