//! `host` and `join`.

use std::sync::Arc;

use intercut_net::{Invite, MatchSetup, Options, RelayAddress, Session};
use intercut_sim::skirmish::Skirmish;

use super::flags::{Host, Join, Terms};
use crate::play::habits::Habits;
use crate::play::player::{Player, Voice};
use crate::play::{display, headless};
use crate::reference::Reference;
use intercut_tools::game::GameAdapter;
use intercut_tools::log_file::is_log;
use intercut_tools::output::{Exit, Failure, Outcome};
use intercut_tools::output::{Report, count};

impl Terms {
    pub(crate) fn apply(&self, setup: MatchSetup) -> MatchSetup {
        let setup = setup.with_speed(self.speed);
        match self.ticks {
            Some(tick) => setup.with_last_tick(tick),
            None => setup.without_last_tick(),
        }
    }
}

pub(crate) fn host(arguments: &Host) -> Outcome {
    let setup = if is_log(&arguments.map) {
        super::saved::setup(&arguments.map)?
    } else {
        Reference.load(&arguments.map)?.setup().clone()
    };
    arguments.habits.answers.in_scenario(setup.scenario())?;
    require_window(&arguments.habits)?;
    let mut options = options(&arguments.habits, arguments.spare.as_ref());
    options = options.with_host_key(arguments.host_key.clone().unwrap_or_default());
    if let Some(key) = &arguments.spare_key {
        options = options.with_spare_key(key);
    }
    play(Session::host(&arguments.relay, arguments.terms.apply(setup), options)?, &arguments.habits, Some(arguments))
}

pub(crate) fn join(arguments: &Join) -> Outcome {
    // An invite holds a key, so an error never repeats it.
    let invite: Invite =
        arguments.invite.parse().map_err(|error| Exit::BadInput.because(format!("this is not an invite: {error}")))?;
    require_window(&arguments.habits)?;
    play(Session::connect(&invite, options(&arguments.habits, arguments.spare.as_ref()))?, &arguments.habits, None)
}

fn options(habits: &Habits, spare: Option<&RelayAddress>) -> Options {
    let mut options = habits.options();
    if let Some(folder) = crate::play::folders::state() {
        options = options.with_state(folder);
    }
    if let Some(spare) = spare {
        options = options.with_spare(spare.clone());
    }
    options
}

fn play(session: Session<Skirmish>, habits: &Habits, host: Option<&Host>) -> Outcome {
    let report = Arc::new(Report::new(habits.json));
    if let Some(invites) = session.invites() {
        report.invites(invites, host.and_then(|host| host.spare.as_ref()));
    }
    let seats = count(session.setup().scenario().humans().len(), "player");
    report.text(&format!("You are in match {}, which is for {seats}.", session.match_id()));
    let mut players = [Player::new(session, habits, report.clone(), Voice::Everything)];
    if let Some(host) = host {
        players[0].watch_scripts(&host.map);
    }
    if habits.headless {
        return headless::play(&mut players[0], || false);
    }
    display::play(&mut players, habits, &report).map_err(no_window)?
}

/// It is asked before the relay is dialled, so that a missing window costs no seat.
fn require_window(habits: &Habits) -> Result<(), Failure> {
    if habits.headless { Ok(()) } else { display::probe().map_err(no_window) }
}

fn no_window(why: String) -> Failure {
    Exit::BadInput.because(format!("{why}. To play without a window, add --headless"))
}
