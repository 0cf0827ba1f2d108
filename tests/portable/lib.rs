//! Replays the golden logs, and lists every tick's hash. `run` compares the lists of four architectures.

use std::ffi::{CString, c_char};
use std::fmt::Write;
use std::io::Cursor;

use intercut_net::{LogReader, Replay};
use intercut_sim::skirmish::Skirmish;

#[allow(dead_code)]
#[path = "../src/fuzz.rs"]
mod fuzz;

macro_rules! golden {
    ($release:literal: $($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../released/", $release, "/logs/", $name, ".iclog")).to_vec())),*]
    };
}

/// A line for each tick, and one with each log's verdict.
pub fn hashes() -> String {
    let logs = golden!("0.1": "circuit", "endings", "late", "melee", "waygate");
    // The control has one hash changed, that of tick 1.
    let mut records: Vec<_> = fuzz::records_of(&logs[1].1).map(|(tag, payload)| (tag, payload.to_vec())).collect();
    records.iter_mut().find(|record| record.0 == 0x81).unwrap().1[9] ^= 1;
    let control = ("control", fuzz::log_of(records.iter().map(|(tag, payload)| (*tag, &payload[..]))));

    let mut list = String::new();
    for (name, bytes) in logs.into_iter().chain(golden!("0.2": "diary", "saga", "toll")).chain([control]) {
        let mut replay = Replay::<Skirmish>::new(LogReader::new(Cursor::new(bytes)).unwrap()).unwrap();
        let report = loop {
            match replay.step().unwrap() {
                Some(report) => break report,
                None => writeln!(list, "{name} {} {}", replay.simulation().tick(), replay.simulation().hash()).unwrap(),
            }
        };
        writeln!(list, "{name}: {:?} on tick {}, with {} hashes equal", report.verdict(), report.tick(), report.compared()).unwrap();
    }
    list
}

/// The same for WebAssembly, which has no standard output. An export must keep its name, which is what is unsafe.
#[unsafe(no_mangle)]
pub extern "C" fn hashes_as_c_string() -> *mut c_char {
    CString::new(hashes()).unwrap().into_raw()
}
