//! `intercut-relay`: runs a relay until it is stopped or has drained.

mod diagnostics;
mod flags;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use clap::{CommandFactory, Parser};
use flags::Flags;
use intercut_server::Relay;
use serde_json::{Value, json};

/// A drain looks for a second signal this often.
const DRAIN_STEP: Duration = Duration::from_millis(100);

#[derive(PartialEq)]
enum Signal {
    Stop,
    #[cfg_attr(not(unix), allow(dead_code))]
    Drain,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let diagnostics = diagnostics::start();
    let outcome = run(&flags);
    diagnostics::finish(diagnostics);
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(flags: &Flags) -> Result<(), Box<dyn Error>> {
    if let Some(shell) = flags.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Flags::command(), "intercut-relay", &mut script);
        return Ok(io::stdout().write_all(&script)?);
    }
    let signals = signals()?;
    let relay = Relay::start(flags.config().with_dropped_diagnostics(diagnostics::dropped))?;
    let say = |event: Value, text: String| {
        _ = writeln!(io::stdout(), "{}", if flags.json { event.to_string() } else { text })
    };
    let (event, text) = announcement(&relay, flags);
    say(event, text);
    if signals.recv()? == Signal::Drain {
        let deadline = Instant::now() + flags.drain_timeout;
        let _ = relay.drain(Duration::ZERO);
        let matches = relay.matches();
        say(json!({ "event": "draining", "matches": matches }), format!("Draining. Matches left: {matches}"));
        while !relay.drain(DRAIN_STEP) && Instant::now() < deadline && signals.try_recv().is_err() {}
    }
    relay.shut_down();
    Ok(())
}

fn announcement(relay: &Relay, flags: &Flags) -> (Value, String) {
    let address = relay.address();
    let public = relay.public_address();
    let metrics = relay.metrics_address();
    // A key that the operator gave is never repeated.
    let made_key = relay.host_key().filter(|_| flags.host_key.is_none());
    let mut event = json!({ "event": "listening", "address": address.to_string() });
    let mut text = format!("Listening on {address}\nLogs go to {}\n", flags.data.display());
    if let Some(public) = &public {
        event["public_address"] = public.to_string().into();
        text += &format!(
            "Invites carry {public}\nForward UDP port {} there to port {} here, and the same for TCP\n",
            public.port(),
            address.port()
        );
    } else if !flags.listen.ip().is_loopback() {
        text += &format!(
            "Open UDP port {}, and the same for TCP. Invites carry the address that their host dials\n",
            address.port()
        );
    }
    if let Some(error) = relay.tcp_error() {
        event["tcp_error"] = error.into();
        text += &format!(
            "TCP port {} cannot be used ({error}), so players whose networks drop UDP cannot come\n",
            address.port()
        );
    }
    if flags.web.is_some() && relay.tcp_error().is_none() {
        let known = public.as_ref().or((!flags.listen.ip().is_unspecified()).then_some(address));
        let page = known.map_or(format!("https://HOST:{}/", address.port()), |address| address.page());
        text += &format!("The page is at {page}\n");
        event["page"] = known.map(|address| address.page()).into();
    }
    if let Some(metrics) = metrics {
        event["metrics"] = metrics.to_string().into();
        text += &format!("Metrics are at http://{metrics}/metrics\n");
    }
    if let Some(key) = made_key {
        event["host_key"] = (key).into();
    }
    let key = relay.host_key().map_or(String::new(), |_| format!(" --host-key {}", made_key.unwrap_or("KEY")));
    let dial = match (public, address.fingerprint()) {
        (None, Some(fingerprint)) if flags.listen.ip().is_unspecified() => {
            format!("HOST:{}#{fingerprint}", address.port())
        }
        (public, _) => public.as_ref().unwrap_or(address).to_string(),
    };
    (event, format!("{text}Make a match with:\n  intercut host demo --relay '{dial}'{key}"))
}

#[cfg(unix)]
fn signals() -> io::Result<mpsc::Receiver<Signal>> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let (sender, receiver) = mpsc::channel();
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let forward = move || {
        signals.forever().try_for_each(|it| sender.send(if it == SIGTERM { Signal::Drain } else { Signal::Stop }))
    };
    std::thread::Builder::new().spawn(forward).map(|_| receiver)
}

#[cfg(not(unix))]
fn signals() -> io::Result<mpsc::Receiver<Signal>> {
    let (sender, receiver) = mpsc::channel();
    ctrlc::set_handler(move || _ = sender.send(Signal::Stop)).map(|()| receiver).map_err(io::Error::other)
}
