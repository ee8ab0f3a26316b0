fn main() -> std::process::ExitCode {
    dsh_whatif::cli::main()
}
