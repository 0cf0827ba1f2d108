//! `host` and `join`.

use std::sync::Arc;

use intercut_net::{Invite, MatchSetup, Options, Session};
use intercut_sim::skirmish::Skirmish;

use crate::cli::{Host, Join, Playing, Terms};
use crate::exit::{Exit, Failure, Outcome};
use crate::log_file::is_log;
use crate::player::{Player, Voice};
use crate::report::{Report, count};
use crate::{display, headless, load_map};

impl Terms {
    pub(crate) fn apply(&self, setup: MatchSetup) -> MatchSetup {
        self.ticks.into_iter().fold(setup.without_last_tick().with_speed(self.speed), MatchSetup::with_last_tick)
    }
}

pub(crate) fn host(arguments: &Host) -> Outcome {
    let setup = match is_log(&arguments.map) {
        true => super::saved::setup(&arguments.map)?,
        false => load_map(&arguments.map)?.setup().clone(),
    };
    require_window(&arguments.playing)?;
    let options = arguments.host_key.iter().fold(returnable(&arguments.playing), Options::with_host_key);
    play(
        Session::host(&arguments.relay, arguments.terms.apply(setup), options)?,
        &arguments.playing,
        Some(&arguments.map),
    )
}

pub(crate) fn join(arguments: &Join) -> Outcome {
    // An invite holds a key, so an error never repeats it.
    let invite: Invite =
        arguments.invite.parse().map_err(|error| Exit::BadInput.because(format!("this is not an invite: {error}")))?;
    require_window(&arguments.playing)?;
    play(Session::connect(&invite, returnable(&arguments.playing))?, &arguments.playing, None)
}

fn returnable(playing: &Playing) -> Options {
    crate::folders::state().into_iter().fold(playing.options(), Options::with_state)
}

fn play(session: Session<Skirmish>, playing: &Playing, map: Option<&std::path::Path>) -> Outcome {
    let report = Arc::new(Report::new(playing.json));
    session.invites().inspect(|invites| report.invites(invites));
    let seats = count(session.setup().scenario().humans().len(), "player");
    report.text(&format!("You are in match {}, which is for {seats}.", session.match_id()));
    let mut players = [Player::new(session, playing, report.clone(), Voice::Everything)];
    map.inspect(|map| players[0].watch_scripts(map));
    if playing.headless {
        return headless::play(&mut players[0], || false);
    }
    display::play(&mut players, playing, &report).map_err(no_window)?
}

/// It is asked before the relay is dialled, so that a missing window costs no seat.
fn require_window(playing: &Playing) -> Result<(), Failure> {
    if playing.headless { Ok(()) } else { display::probe().map_err(no_window) }
}

fn no_window(why: String) -> Failure {
    Exit::BadInput.because(format!("{why}. To play without a window, add --headless"))
}
