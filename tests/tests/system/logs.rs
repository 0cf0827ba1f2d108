//! Logs that are cut, damaged, foreign or old.

use std::io::Cursor;

use intercut_net::{LogError, LogReader, Report, Verdict, verify};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Game, PlayingId, Tick};
use intercut_tests::assert_says;
use intercut_tests::network::Network;
use intercut_tests::theatre::Theatre;

use crate::matches::{assert_agree, setup};

fn check<G: Game>(bytes: &[u8]) -> Result<Report, LogError> {
    verify::<G>(LogReader::new(Cursor::new(bytes.to_vec()))?)
}

fn short_log() -> Vec<u8> {
    let mut network = Network::<Theatre>::full(setup(2, &[]).with_last_tick(Tick::new(130)));
    network.run_to(0, 110);
    network.session(0).skip(PlayingId::new(1));
    network.session(1).order(&vec![1; 200]).unwrap();
    assert_agree(&mut network, &[0, 1]);
    network.relay.disk.bytes()
}

/// The extent of each record after the header, in a log whose header is under 16 KiB.
fn records(log: &[u8]) -> Vec<std::ops::Range<usize>> {
    let extent = |at: usize| match *log.get(at + 1..at + 3)? {
        [low @ 0..0x80, _] => Some(at..at + 7 + usize::from(low)),
        [low, high] => Some(at..at + 8 + usize::from(low & 0x7f) + (usize::from(high) << 7)),
        _ => None,
    };
    std::iter::successors(extent(10), |last| extent(last.end)).skip(1).collect()
}

#[test]
fn a_log_cut_at_any_byte_is_good_up_to_its_last_whole_turn() {
    let log = short_log();
    let records = records(&log);
    for length in 0..log.len() {
        let whole_turns = records.iter().filter(|record| log[record.start] == 2 && record.end <= length).count() as u32;
        match check::<Theatre>(&log[..length]) {
            Ok(report) => assert_eq!(
                (report.verdict(), report.tick().get()),
                (&Verdict::Unfinished, whole_turns.saturating_sub(1))
            ),
            Err(error) => {
                assert!(length < records[0].start && matches!(error, LogError::Empty | LogError::CutHeader), "{error}")
            }
        }
    }
}

#[test]
fn a_log_with_any_byte_flipped_is_damaged_at_that_place() {
    let log = short_log();
    let records = records(&log);
    for (at, flip) in (0..log.len()).flat_map(|at| [(at, 0x01), (at, 0x80), (at, 0xff)]) {
        let mut flipped = log.clone();
        flipped[at] ^= flip;
        match (check::<Theatre>(&flipped), records.iter().find(|record| record.contains(&at))) {
            (Ok(report), Some(record)) => {
                let good_turns =
                    records.iter().filter(|it| log[it.start] == 2 && it.end <= record.start).count() as u32;
                assert_eq!(report.tick().get(), good_turns.saturating_sub(1));
                match report.verdict() {
                    Verdict::Damaged(what) => assert_says(what, &[&format!("at byte {}", record.start)]),
                    // A length that grew by a byte passes its check one time in 256.
                    verdict => {
                        assert!(*verdict == Verdict::Unfinished && at == record.start + 1, "byte {at}: {verdict:?}")
                    }
                }
            }
            (found, record) => assert!(found.is_err() && record.is_none(), "byte {at}: {found:?}"),
        }
    }
}

#[test]
fn a_turn_that_is_dropped_or_repeated_breaks_the_chain() {
    let log = short_log();
    let turn = records(&log).into_iter().filter(|record| log[record.start] == 2).nth(30).unwrap();
    for edited in [[&log[..turn.start], &log[turn.end..]].concat(), [&log[..turn.end], &log[turn.start..]].concat()] {
        assert!(matches!(check::<Theatre>(&edited).unwrap().verdict(), Verdict::Damaged(_)));
    }
    let without_hashes: Vec<u8> = (0..log.len())
        .filter(|at| !records(&log[..]).iter().any(|it| log[it.start] == 0x81 && it.contains(at)))
        .map(|at| log[at])
        .collect();
    assert!(
        matches!(check::<Theatre>(&without_hashes).unwrap().verdict(), Verdict::Damaged(_)),
        "no pass without hashes"
    );
    assert!(matches!(check::<Theatre>(&[&log[..], b"x"].concat()).unwrap().verdict(), Verdict::Damaged(_)));
}

#[test]
fn other_files_each_get_their_own_message() {
    let log = short_log();
    assert_says(check::<Theatre>(b"").unwrap_err(), &["empty"]);
    assert_says(check::<Theatre>(b"format = 1\n").unwrap_err(), &["not an Intercut log"]);
    assert_says(check::<Theatre>(&[&log[..8], &[9, 0], &log[10..]].concat()).unwrap_err(), &["version 9"]);
    assert_says(check::<Skirmish>(&log).unwrap_err(), &["\"theatre\"", "\"skirmish\""]);
}

#[test]
fn a_length_that_lies_allocates_nothing() {
    let log = short_log();
    let header_end = records(&log)[0].start;
    let mut seen = Vec::new();
    // A turn of 4 GiB, and an annotation of 1 GiB, with every possible check byte.
    for (lead, check_byte) in [[2, 255, 255, 255, 255, 15], [0xf0, 128, 128, 128, 128, 4]]
        .into_iter()
        .flat_map(|it| (0..=255).map(move |byte| (it, byte)))
    {
        let lie = [&log[..header_end], &lead, &[check_byte], &[0; 100]].concat();
        let memory =
            allocation_counter::measure(|| seen.push(format!("{:?}", check::<Theatre>(&lie).unwrap().verdict())));
        assert!(memory.bytes_max < 100_000, "{memory:?}");
    }
    assert_says(seen.concat(), &["claims 4294967295 bytes, over the limit", "Unfinished"]);
}
