//! `intercut`: plays, verifies and films matches of the reference game.

fn main() -> std::process::ExitCode {
    intercut_client::run()
}
