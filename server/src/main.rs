//! `intercut-relay`: runs a relay until it is interrupted.

use std::error::Error;
use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use clap::Parser;
use intercut_server::{Config, Relay};
use tracing_subscriber::EnvFilter;

/// Seals the turns of Intercut matches, compares the players' hashes, and keeps a log of each match.
#[derive(Parser)]
#[command(name = "intercut-relay", version)]
struct Arguments {
    /// The UDP address to listen on. Port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7420")]
    listen: SocketAddr,
    /// The folder for the certificate and the matches' logs
    #[arg(long, value_name = "DIR", default_value = "intercut-data")]
    data: PathBuf,
    /// How long a lobby waits for every human seat before its match starts without some
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    lobby_timeout: u32,
    /// Print one JSON object per line
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("warn,intercut=info"));
    let colour = std::io::stderr().is_terminal();
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).with_ansi(colour).init();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let (interrupt, interrupted) = mpsc::channel();
    ctrlc::set_handler(move || _ = interrupt.send(()))?;
    let lobby_timeout = Duration::from_secs(arguments.lobby_timeout.into());
    let relay = Relay::start(
        Config::new().with_listen(arguments.listen).with_data(&arguments.data).with_lobby_timeout(lobby_timeout),
    )?;
    let (address, data) = (relay.address().to_string(), arguments.data.display());
    let announcement = if arguments.json {
        serde_json::json!({ "event": "listening", "address": address }).to_string()
    } else {
        format!(
            "Listening on {address}\nLogs go to {data}. Make a match with:\n  intercut host demo --relay '{address}'"
        )
    };
    writeln!(std::io::stdout(), "{announcement}")?;
    interrupted.recv()?;
    relay.shut_down();
    Ok(())
}
