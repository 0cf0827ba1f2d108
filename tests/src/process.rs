//! The real programs, as processes.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::Value;

/// A process that prints nothing for this long has hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// The path of one of our binaries, such as `intercut` or `examples/lantern`. Cargo gives it only to that binary's own package, so they are built here.
pub fn binary(name: &str) -> PathBuf {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let folder = FOLDER.get_or_init(|| {
        let test = std::env::current_exe().unwrap();
        let folder = test.parent().and_then(Path::parent).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(crate::in_workspace("")).args(["build", "--quiet", "--workspace", "--bins", "--examples"]);
        cargo.args(folder.ends_with("release").then_some("--release"));
        // Build scripts watch the variables that Cargo sets for a test, and would run again.
        for (name, _) in
            std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            cargo.env_remove(name);
        }
        assert!(cargo.status().unwrap().success(), "the binaries did not build");
        folder.into()
    });
    folder.join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

/// One of our binaries, cut off from the display and the sound of whoever runs the tests.
pub fn command(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(binary(name));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("RUST_LOG");
    command
        .env_remove("INTERCUT_LANG")
        .env_remove("INTERCUT_HOST_KEY")
        .env_remove("INTERCUT_SPARE_KEY")
        .env_remove("AGONES_SDK_HTTP_PORT");
    command.env("PULSE_SERVER", "unix:/nonexistent").env("XDG_CONFIG_HOME", folder).env("XDG_STATE_HOME", folder);
    command
}

/// The arguments of a command line that has no quotes.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Starts `intercut` in a folder.
pub fn intercut<S: AsRef<OsStr>>(folder: &Path, arguments: impl IntoIterator<Item = S>) -> Process {
    Process::start(command("intercut", folder).args(arguments))
}

/// Starts `intercut-relay` on a free port, with its data in `folder/relay`, and gives its address.
pub fn relay(folder: &Path, arguments: &[&str]) -> (Process, String) {
    let (relay, listening) = relay_at(folder, "127.0.0.1:0", arguments);
    (relay, listening["address"].as_str().unwrap().into())
}

/// The same at an address, whose fingerprint does not matter. It gives the `listening` event.
pub fn relay_at(folder: &Path, address: &str, arguments: &[&str]) -> (Process, Value) {
    let usual = ["--listen", address.split('#').next().unwrap(), "--data", "relay", "--json"];
    let mut relay = Process::start(command("intercut-relay", folder).args(usual).args(arguments));
    let listening = relay.event("listening");
    (relay, listening)
}

/// A running process. Dropping it kills it.
pub struct Process {
    child: Child,
    lines: mpsc::Receiver<String>,
    seen: Vec<String>,
    errors: Option<JoinHandle<String>>,
}

/// What a process left behind.
#[derive(Debug)]
pub struct Ended {
    /// Its exit status, unless a signal ended it.
    pub code: Option<i32>,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

impl Process {
    /// Starts any command.
    pub fn start(command: &mut Command) -> Self {
        Self::start_with(command, Stdio::null())
    }

    /// The same with an input to [`enter`](Self::enter) lines on.
    pub fn start_with(command: &mut Command, input: Stdio) -> Self {
        let started = command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
        let (out, mut err) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(out).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let errors = std::thread::spawn(move || {
            let mut text = String::new();
            let _ = err.read_to_string(&mut text);
            text
        });
        Self { child, lines, seen: Vec::new(), errors: Some(errors) }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Waits for its next line.
    #[track_caller]
    pub fn line(&mut self) -> String {
        let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
            let _ = self.child.kill();
            panic!("no line came after {:#?}\n{}", self.seen, self.errors.take().unwrap().join().unwrap());
        };
        self.seen.push(line.clone());
        line
    }

    /// Waits for a line that holds this text.
    #[track_caller]
    pub fn line_with(&mut self, text: &str) -> String {
        loop {
            let line = self.line();
            if line.contains(text) {
                return line;
            }
        }
    }

    /// Types a line.
    pub fn enter(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Waits for its next JSON event of this name.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            let event: Value = serde_json::from_str(&self.line()).unwrap();
            if event["event"] == name {
                return event;
            }
        }
    }

    /// Waits for an event, and gives one of its texts.
    #[track_caller]
    pub fn text_of(&mut self, event: &str, field: &str) -> String {
        self.event(event)[field].as_str().unwrap().into()
    }

    /// Sends it a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status().unwrap().success());
    }

    /// Waits for it to end.
    #[track_caller]
    pub fn end(mut self) -> Ended {
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => self.seen.push(line),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("it hung after {:#?}", self.seen),
            }
        }
        let (code, err) = (self.child.wait().unwrap().code(), self.errors.take().unwrap().join().unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Ended { code, out: self.seen.join("\n"), err }
    }

    /// Waits for it to end with this exit status.
    #[track_caller]
    pub fn ends_with(self, code: i32) -> Ended {
        let ended = self.end();
        assert_eq!(ended.code, Some(code), "{}\n{}", ended.out, ended.err);
        ended
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Ended {
    /// Its output, which must be all JSON lines.
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"))).collect()
    }

    /// Its events of these names.
    pub fn events(&self, names: &[&str]) -> Vec<Value> {
        self.json().into_iter().filter(|event| names.iter().any(|name| event["event"] == *name)).collect()
    }

    /// Its only event of this name.
    #[track_caller]
    pub fn event(&self, name: &str) -> Value {
        let [event] = self.events(&[name]).try_into().unwrap_or_else(|_| panic!("not one {name} in:\n{}", self.out));
        event
    }
}
