//! `inspect`.

use intercut_net::{Replay, Verdict};
use intercut_sim::{Record, Tick};
use serde_json::json;

use crate::flags::Inspect;
use crate::game::{GameAdapter, SentScenes};
use crate::log_file;
use crate::output::{Exit, Outcome};
use crate::output::{Report, count, names};

pub(crate) fn run<K: GameAdapter>(arguments: &Inspect) -> Outcome {
    let unreadable = |error| log_file::unreadable(&arguments.log, &error);
    let log = log_file::open(&arguments.log).map_err(unreadable)?;
    let id = log.match_id();
    let scenario = log.setup().scenario().clone();
    let report = Report::new(arguments.json);
    let mut replay = Replay::<K::Game>::new(log).map_err(unreadable)?;
    let title = SentScenes::of::<K>(replay.setup(), replay.simulation()).title;
    report.text(&format!("{title}: match {id} of {}", scenario.game()));
    report.text(&format!(
        "Players: {}. Computers: {}.",
        names(&scenario, scenario.humans()),
        names(&scenario, scenario.players() - scenario.humans())
    ));
    report.text("");

    let mut orders = vec![0; scenario.seats().len()];
    let found = loop {
        if let Some(found) = replay.step().map_err(|error| unreadable(error.into()))? {
            break found;
        }
        let sim = replay.simulation();
        let events = report.events(&scenario, sim.tick());
        if arguments.json && sim.tick() == Tick::ZERO {
            for seat in scenario.humans().iter() {
                report.say(json!({ "event": "started", "player": scenario.seat_name(seat), "tick": 0 }), "");
            }
        }
        events.changes(sim.ledger());
        for record in replay.turn() {
            if let Record::Order { player, .. } = record
                && let Some(given) = orders.get_mut(player.index())
            {
                *given += 1;
            }
        }
    };
    let events = report.events(&scenario, replay.simulation().tick());
    for desync in replay.desyncs() {
        events.desync(desync);
    }
    if *found.verdict() == Verdict::Ok {
        events.finished(replay.simulation(), &K::result(&scenario, replay.simulation()));
    }

    report.text("");
    for seat in scenario.humans().iter() {
        let alias = Some(replay.player_name(seat)).filter(|name| !name.is_empty()).map(|name| format!(" ({name})"));
        report.text(&format!(
            "{}{} gave {}.",
            scenario.seat_name(seat),
            alias.unwrap_or_default(),
            count(orders[seat.index()], "order")
        ));
    }
    let (exit, result, text) = crate::log_file::describe(&found, &scenario);
    if exit != Exit::Success {
        report.notice(&format!("the log is {result}. {text}."));
    }
    Ok(exit)
}
