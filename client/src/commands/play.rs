//! `host` and `join`.

use std::sync::Arc;

use intercut_net::{Invite, MatchSetup, Session};
use intercut_sim::skirmish::Skirmish;

use crate::cli::{Host, Join, Playing, Terms};
use crate::exit::{Exit, Outcome};
use crate::player::{Player, Voice};
use crate::report::{Report, count};
use crate::{LoadedMap, headless, load_map};

impl Terms {
    pub(crate) fn setup(&self, map: &LoadedMap) -> MatchSetup {
        self.ticks.into_iter().fold(map.setup().clone().with_speed(self.speed), MatchSetup::with_last_tick)
    }
}

pub(crate) fn host(arguments: &Host) -> Outcome {
    let map = load_map(&arguments.map)?;
    play(Session::host(&arguments.relay, arguments.terms.setup(&map), arguments.playing.options())?, &arguments.playing)
}

pub(crate) fn join(arguments: &Join) -> Outcome {
    // An invite holds a key, so an error never repeats it.
    let invite: Invite =
        arguments.invite.parse().map_err(|error| Exit::BadInput.because(format!("this is not an invite: {error}")))?;
    play(Session::connect(&invite, arguments.playing.options())?, &arguments.playing)
}

fn play(session: Session<Skirmish>, playing: &Playing) -> Outcome {
    let report = Arc::new(Report::new(playing.json));
    session.invites().inspect(|invites| report.invites(invites));
    let seats = count(session.setup().scenario().humans().len(), "player");
    report.text(&format!("You are in match {}, which starts when it has {seats}.", session.match_id()));
    headless::play(&mut Player::new(session, playing, report, Voice::Everything), || false)
}
