//! `demo`: a relay and every player in one process, over real QUIC on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use intercut_net::Session;
use intercut_server::{Config, Relay, Terms};
use intercut_sim::Ticks;
use intercut_sim::skirmish::Skirmish;

use super::flags::Demo;
use crate::play::habits::Habits;
use crate::play::player::{Player, Voice};
use crate::play::{display, headless};
use crate::reference::Reference;
use intercut_tools::commands::verify;
use intercut_tools::game::GameAdapter;
use intercut_tools::output::{Exit, Outcome};
use intercut_tools::output::{Report, count, names};

/// When the first player skips, where nobody is at a keyboard and someone else is there to watch.
const SKIP_AFTER: Ticks = Ticks::new(40);

pub(crate) fn run(arguments: &Demo) -> Outcome {
    let map = Reference.load(&arguments.map)?;
    let scenario = map.setup().scenario();
    arguments.habits.answers.in_scenario(scenario)?;
    let report = Arc::new(Report::new(arguments.habits.json));
    let folder = tempfile::tempdir()?;
    let config = Config::new().with_listen(([127, 0, 0, 1], 0).into()).with_data(folder.path());
    let relay = Relay::start(config.with_terms(Terms::new().with_pause_budget(Duration::MAX)));
    let relay = relay.map_err(|error| Exit::Fault.because(error))?;

    let others = scenario.humans().len() - 1;
    let habits = &arguments.habits;
    let host = Session::host(relay.address(), arguments.terms.apply(map.setup().clone()), habits.options())?;
    let (id, invites) = (host.match_id(), host.invites().cloned());
    let mut players = vec![Player::new(host, habits, report.clone(), Voice::Everything)];
    for (invites, number) in invites.iter().cycle().zip(1..=others as u64) {
        let bot = habits.bot.map(|seed| seed.wrapping_add(number));
        let language = habits.language.of_player(number as usize);
        let watcher = Habits { bot, language, ..Habits::default() };
        players.push(Player::new(
            Session::connect(invites.play(), watcher.options())?,
            &watcher,
            report.clone(),
            Voice::OwnLines,
        ));
    }

    for player in players.iter_mut() {
        player.watch_scripts(&arguments.map);
    }
    let seats = count(players.len(), "player");
    let port = relay.address().port();
    report.text(&format!("{}: {seats} and a relay, over QUIC on 127.0.0.1:{port}.", map.name()));
    let windowed =
        (!habits.headless).then(|| display::probe().and_then(|()| display::play(&mut players, habits, &report)));
    let exit = match windowed {
        Some(Ok(outcome)) => outcome?,
        no_window => {
            if let Some(why) = no_window.and_then(Result::err) {
                report.notice(&format!("{why}. The demo runs headless."));
            }
            let skip_after = habits.skip_after.or((others > 0).then_some(SKIP_AFTER));
            players[0].skip_after(skip_after);
            if let Some((skipper, ticks)) = scenario.humans().iter().next().zip(skip_after) {
                let name = scenario.seat_name(skipper);
                let watchers = names(scenario, scenario.humans() - skipper.into());
                report.text(&format!("{name} skips each scene after {ticks} ticks. Watching to the end: {watchers}."));
            }
            report.text("");
            play_headless(&mut players)?
        }
    };
    let hashes: Vec<_> = players.into_iter().map(|player| player.session.simulation().hash()).collect();

    report.text("");
    if exit == Exit::Success {
        let hashes: Vec<_> = scenario
            .humans()
            .iter()
            .zip(&hashes)
            .map(|(seat, hash)| format!("{} {hash}", scenario.seat_name(seat)))
            .collect();
        report.text(&format!("The relay compared the players' hashes on every tick. The last: {}.", hashes.join(", ")));
    }
    let log = relay.log_path(id).unwrap_or_default();
    relay.shut_down();
    Ok(exit.max(verify::one::<Skirmish>(&log, "The relay's log", &report)?))
}

/// Gives each player a thread. When one stops early, all do.
fn play_headless(players: &mut [Player]) -> Outcome {
    let one_has_quit = AtomicBool::new(false);
    let play = |player: &mut Player| {
        let outcome = headless::play(player, || one_has_quit.load(Ordering::Relaxed));
        one_has_quit.fetch_or(!matches!(outcome, Ok(Exit::Success)), Ordering::Relaxed);
        outcome
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = players.iter_mut().map(|player| scope.spawn(|| play(player))).collect();
        let mut outcomes =
            threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        outcomes.try_fold(Exit::Success, |gravest, outcome| Ok(gravest.max(outcome?)))
    })
}
