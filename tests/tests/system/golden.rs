//! The golden logs. `tests/released/README.md` says how they were made.

use std::collections::BTreeSet;
use std::fs;

use intercut_net::{LogReader, Replay, Verdict};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Change, Record};
use intercut_tests::in_workspace;

/// The name of an enum's variant.
fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

/// An order is a count of units, their ids, and the number of its command. A number over 250 takes more bytes.
fn command_of(mut order: &[u8]) -> &'static str {
    let mut number = || {
        let lead = *order.split_off_first().unwrap();
        order
            .split_off(
                ..match lead {
                    251 => 2,
                    252 => 4,
                    _ => 0,
                },
            )
            .unwrap();
        lead
    };
    (0..number()).for_each(|_| _ = number());
    ["Move", "Attack", "Patrol", "Stop"][usize::from(number())]
}

#[test]
fn they_verify_in_this_build_and_cover_every_order_trigger_and_end_reason() {
    let (mut seen, mut logs) = (BTreeSet::new(), 0);
    let paths = fs::read_dir(in_workspace("tests/released/0.1/logs")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension() == Some("iclog".as_ref())) {
        let mut replay = Replay::<Skirmish>::new(LogReader::new(fs::File::open(&path).unwrap()).unwrap()).unwrap();
        let report = loop {
            if let Some(report) = replay.step().unwrap() {
                break report;
            }
            let sim = replay.simulation();
            for record in replay.turn() {
                seen.insert(format!("record {}", variant(record)));
                seen.extend(if let Record::Order { bytes, .. } = record {
                    Some(format!("order {}", command_of(bytes)))
                } else {
                    None
                });
            }
            for trigger in sim.setup().triggers.iter().filter(|trigger| sim.marks().contains(&trigger.label)) {
                seen.insert(format!("when {}", variant(&trigger.when)));
                seen.extend(trigger.actions.iter().map(|action| format!("do {}", variant(action))));
            }
            let ends = sim
                .ledger()
                .changes()
                .iter()
                .filter_map(|it| if let Change::Ended(end) = it { Some(end) } else { None });
            seen.extend(ends.map(|end| format!("end {}", end.reason().name())));
            seen.extend(sim.game().units().iter().find_map(|unit| unit.altitude()).map(|_| "a jump".into()));
        };
        assert_eq!(report.verdict(), &Verdict::Ok, "{}", path.display());
        seen.extend((report.compared().get() <= report.tick().get()).then(|| "a base".into()));
        logs += 1;
    }
    let kinds = [
        ("a", "base jump"),
        ("do", "Give Order Play Spawn Stop Win"),
        ("end", "played_out replaced skipped stopped"),
        ("order", "Attack Move Patrol Stop"),
        ("record", "LastTick Left Order Returned Skip"),
        ("when", "Dies Enters SceneEnded Time"),
    ];
    let wanted = kinds.into_iter().flat_map(|(kind, all)| all.split(' ').map(move |one| format!("{kind} {one}")));
    assert_eq!((seen, logs), (wanted.collect(), 5));
}

#[test]
fn those_of_the_story_rules_verify_and_cover_every_command_and_change() {
    let mut seen = BTreeSet::new();
    for name in ["diary", "saga", "toll"] {
        let file = fs::File::open(in_workspace(&format!("tests/released/0.2/logs/{name}.iclog"))).unwrap();
        let mut replay = Replay::<Skirmish>::new(LogReader::new(file).unwrap()).unwrap();
        let report = loop {
            if let Some(report) = replay.step().unwrap() {
                break report;
            }
            for record in replay.turn() {
                if let Record::Viewer { command, .. } = record {
                    seen.insert(variant(&command.action()));
                }
            }
            for change in replay.simulation().ledger().changes() {
                seen.insert(if let Change::Ended(end) = change { end.reason().name().into() } else { variant(change) });
            }
        };
        assert_eq!(report.verdict(), &Verdict::Ok, "{name}");
    }
    let wanted = "Answered Beat Queued Reached Skip Skipped Started Vote Voted answered expired played_out";
    assert_eq!(wanted.split(' ').filter(|one| !seen.contains(*one)).collect::<Vec<_>>(), [""; 0]);
}
