fn main() -> std::process::ExitCode {
    cachelab::command_line()
}
