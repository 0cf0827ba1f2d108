//! What must hold after a match.

use intercut_net::{LogReader, Notice, Replay, Status, Verdict, verify};
use intercut_sim::{PlayerId, Record, StateHash};

use super::Run;
use super::story::Playings;
use crate::theatre::Theatre;

impl Run<'_> {
    /// Checks the log that has the match's end, and every machine against it. Unless `is_in_time`, faults went on to the
    /// end, so a machine may have missed that, and its last orders may have come too late.
    pub(super) fn check(&mut self, log: &[u8], is_in_time: impl Fn(usize) -> bool) {
        let log = || LogReader::new(std::io::Cursor::new(log.to_vec())).unwrap();
        let (mut replay, mut hashes) = (Replay::<Theatre>::new(log()).unwrap(), Vec::<StateHash>::new());
        let (mut applied, mut playings) = (vec![Vec::new(); self.humans], Playings::default());
        while replay.step().unwrap().is_none() {
            hashes.push(replay.simulation().hash());
            for record in replay.turn() {
                // An order's bytes are its length, in one byte or three, and then what was given.
                let Record::Order { player, bytes, .. } = record else { continue };
                let order = &bytes[if bytes[0] < 251 { 1 } else { 3 }..];
                applied[player.index()]
                    .push((usize::from(order[0]), u32::from_le_bytes(order[1..5].try_into().unwrap())));
            }
            playings.follow(replay.simulation().ledger(), &mut self.census);
        }
        let report = verify::<Theatre>(log()).unwrap();
        assert_eq!((report.verdict(), report.compared().get()), (&Verdict::Ok, self.last_tick + 1), "the relay's log");
        assert!(replay.desyncs().is_empty() && playings.have_all_ended(), "a playing never ended");

        for index in 0..self.machines.len() {
            let peer = &self.network.peers[index];
            if let Some(applied) = applied.get(index) {
                check_orders(applied, &self.machines[index].orders, is_in_time(index));
                *self.census.entry("orders").or_default() += applied.len() as u64;
            }
            if !is_in_time(index) && peer.session.as_ref().is_none_or(|it| it.status() != Status::Finished) {
                continue;
            }
            let session = peer.session.as_ref().unwrap_or_else(|| panic!("machine {index}: {:?}", peer.error));
            assert_eq!(session.status(), Status::Finished, "machine {index}: {:?}", peer.error);
            assert_eq!(session.simulation().hash(), report.hash());
            // Ticks that it ran and then lost to a rollback are run again, unless it leapt over them to a snapshot.
            let leapt_to = peer
                .notices
                .iter()
                .filter_map(|it| if let Notice::Restored(next) = it { Some(next.get()) } else { None });
            let since = leapt_to.max().unwrap_or(0) as usize;
            let differs = peer
                .hashes
                .iter()
                .zip(&hashes)
                .skip(since)
                .position(|(own, agreed)| own.is_some_and(|it| it != *agreed));
            assert_eq!(differs, None, "machine {index} differs");
            if let Some(log) = session.log_path() {
                let own = verify::<Theatre>(LogReader::new(std::fs::File::open(log).unwrap()).unwrap()).unwrap();
                assert_eq!((own.verdict(), own.hash()), (&Verdict::Ok, report.hash()), "machine {index}'s log");
            }
            for notice in &peer.notices {
                let kind = match notice {
                    Notice::Restored(_) => "restores",
                    Notice::Reconnected => "reconnections",
                    Notice::Unsaved(why) => panic!("{why}"),
                    _ => continue,
                };
                *self.census.entry(kind).or_default() += 1;
            }
            assert_eq!(session.seat().map(PlayerId::index), Some(index).filter(|index| *index < self.humans));
            assert!(!self.screen(index).0, "machine {index} is left locked");
        }
    }
}

/// Each process's orders are applied once and in order. One that crashed may have taken its last ones with it.
fn check_orders(applied: &[(usize, u32)], given: &[u32], is_in_time: bool) {
    let count = |process: usize| applied.iter().filter(|order| order.0 == process).count() as u32;
    let expected = (0..given.len()).flat_map(|process| {
        (0..if process + 1 == given.len() && is_in_time { given[process] } else { count(process) })
            .map(move |number| (process, number))
    });
    let wrong = expected
        .map(Some)
        .chain([None])
        .zip(applied.iter().copied().map(Some).chain([None]))
        .find(|pair| pair.0 != pair.1);
    assert!(wrong.is_none(), "an order is lost, repeated or out of place: {wrong:?}, as due and as applied");
}
