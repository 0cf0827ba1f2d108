//! `inspect`.

use intercut_net::{Replay, Verdict};
use intercut_sim::{Record, Tick};
use serde_json::json;

use super::verify;
use crate::cli::Inspect;
use crate::exit::{Exit, Outcome};
use crate::kit::{Kit, Script};
use crate::log_file;
use crate::report::{Report, count, names};

pub(crate) fn run<K: Kit>(arguments: &Inspect) -> Outcome {
    let unreadable = |error| log_file::unreadable(&arguments.log, &error);
    let log = log_file::open(&arguments.log).map_err(unreadable)?;
    let (id, scenario, report) = (log.match_id(), log.setup().scenario().clone(), Report::new(arguments.json));
    let mut replay = Replay::<K::Game>::new(log).map_err(unreadable)?;
    let title = Script::of::<K>(replay.setup(), replay.simulation()).title;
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
        let timeline = report.timeline(&scenario, sim.tick());
        if arguments.json && sim.tick() == Tick::ZERO {
            scenario.humans().iter().for_each(|seat| {
                report.say(json!({ "event": "started", "player": scenario.seat_name(seat), "tick": 0 }), "")
            });
        }
        timeline.changes(sim.ledger());
        for record in replay.turn() {
            if let Record::Order { player, .. } = record {
                orders.get_mut(player.index()).into_iter().for_each(|given| *given += 1);
            }
        }
    };
    let timeline = report.timeline(&scenario, replay.simulation().tick());
    replay.desyncs().iter().for_each(|desync| timeline.desync(desync));
    if *found.verdict() == Verdict::Ok {
        timeline.finished::<K>(replay.simulation());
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
    let (exit, result, text) = verify::describe(&found, &scenario);
    if exit != Exit::Success {
        report.notice(&format!("the log is {result}. {text}."));
    }
    Ok(exit)
}
