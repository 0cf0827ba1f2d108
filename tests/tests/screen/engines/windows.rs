use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use intercut_tests::process::{Process, intercut, words};
use intercut_tests::{assert_says, files_below, in_workspace};

use crate::desktop::tool;

fn built() -> PathBuf {
    in_workspace("target/windows/x86_64-pc-windows-gnu/debug").canonicalize().unwrap()
}

fn wine(program: &str, folder: &Path, line: &str) -> Process {
    let mut wine = Command::new("wine");
    wine.current_dir(folder)
        .env("WINEPREFIX", built().join("wine"))
        .env("WINEDEBUG", "-all")
        .env("WINEDLLOVERRIDES", "winmm=n")
        .env_remove("DISPLAY");
    Process::start(wine.arg(built().join(program).with_extension("exe")).args(words(line)))
}

const RELAY: &str = "--listen 127.0.0.1:0 --data relay --json";

#[test]
#[ignore = "needs tests/engines/run"]
fn a_windows_player_and_a_linux_one_finish_a_match_on_a_windows_relay() {
    let folder = tempfile::tempdir().unwrap();
    let mut relay = wine("intercut-relay", folder.path(), RELAY);
    let address = relay.text_of("listening", "address");
    let line =
        format!("host toll --relay {address} --speed 5 --skip-after 20 --answer pay --headless --json --log red.iclog");
    let mut host = wine("intercut", folder.path(), &line);
    let line = format!("join {} --answer pay --headless --json --log blue.iclog", host.text_of("invite", "play"));
    let guest = intercut(folder.path(), words(&line));
    let [host, guest] = [host, guest].map(|player| player.ends_with(0));
    assert_eq!(host.event("finished"), guest.event("finished"));
    wine("intercut", folder.path(), "verify red.iclog blue.iclog").ends_with(0);
    relay.signal("INT");
    for err in [host.err, relay.end().err] {
        assert_says(err, &["timers of 1 ms"]);
    }
}

#[test]
#[ignore = "needs tests/engines/run"]
fn on_windows_a_folder_has_one_relay_secrets_are_private_and_a_locked_log_can_be_read_and_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let mut relay = wine("intercut-relay", folder.path(), RELAY);
    let address = relay.text_of("listening", "address");
    assert_says(wine("intercut-relay", folder.path(), RELAY).end().err, &["another relay is using it"]);

    let mut host = intercut(folder.path(), words(&format!("host diary --relay {address} --headless --json")));
    let join = format!("join {} --headless --json --log blue.iclog", host.text_of("invite", "play"));
    let state = built()
        .join("wine/drive_c/users")
        .join(tool(&mut Command::new("whoami")).trim())
        .join("AppData/Local/intercut");
    _ = fs::remove_dir_all(&state);
    let mut guest = wine("intercut", folder.path(), &join);
    guest.event("scene_started");
    // Wine turns a file's list of access into its mode, and counts the user's group as the user.
    let is_secret =
        |path: &&Path| path.extension().is_some_and(|it| ["secret", "pem", "seat"].iter().any(|secret| it == *secret));
    let files = [folder.path().join("relay"), state].map(|it| files_below(&it)).concat();
    let modes: Vec<_> = files
        .iter()
        .map(|it| it.as_path())
        .filter(is_secret)
        .map(|it| it.metadata().unwrap().permissions().mode())
        .collect();
    assert!(modes.len() == 3 && modes.iter().all(|mode| mode & 0o607 == 0o600), "{modes:?}");

    // Wine lets anyone read what is locked, and Windows does not. So this looks at which bytes are.
    let log = folder.path().join("blue.iclog");
    let (locks, inode) = (fs::read_to_string("/proc/locks").unwrap(), format!(":{} ", log.metadata().unwrap().ino()));
    assert_says(locks.lines().find(|lock| lock.contains(&inode)).unwrap(), &[&format!("{0} {0}", 1u64 << 62)]);
    assert_says(wine("intercut", folder.path(), "verify blue.iclog").end().out, &["unfinished"]);

    drop(guest);
    let mut bytes = fs::read(&log).unwrap();
    let late = bytes.len() - 20;
    bytes[late] ^= 0x55;
    fs::write(&log, [bytes, vec![7; 4096]].concat()).unwrap();
    wine("intercut", folder.path(), &join).event("started");
    assert!(folder.path().join("blue.iclog.damaged-1").exists());
}
