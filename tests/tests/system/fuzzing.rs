//! The fuzz targets, on honest traffic, on seeded changes to it, and on what fuzzers have found.

use std::fs;

use intercut_net::relay::{Output, Terms};
use intercut_net::{Invites, Speed};
use intercut_sim::Rng;
use intercut_tests::fuzz::{self, DATAGRAM, MESSAGE, RECONNECT};
use intercut_tests::in_workspace;
use intercut_tests::network::{DOWN, Network, UP};
use intercut_tests::theatre::{Cue, Theatre};

use crate::hostile::{mutated, within_memory};
use crate::matches::{assert_agree, setup};
use crate::returning::returner;

type Target = (&'static str, fn(&[u8]) -> usize);
const TARGETS: [Target; 3] =
    [("relay", fuzz::relay), ("client", fuzz::client::<Theatre>), ("log", fuzz::log::<Theatre>)];

/// The chunks of one output. A greeting, or a welcome after a refusal, starts a new connection.
fn chunks_of(output: &Output, whose: usize) -> Vec<(u8, Vec<u8>)> {
    let kind = |what: u8| what | (whose as u8) << 2;
    let (mut stream, mut chunks) = match output {
        Output::Datagram(bytes) => return vec![(kind(DATAGRAM), bytes.clone())],
        Output::Stream(bytes) if bytes.starts_with(b"ICUT") => (&bytes[6..], vec![(kind(RECONNECT), vec![])]),
        Output::Stream(bytes) => (&bytes[..], vec![]),
        _ => return vec![(kind(RECONNECT), vec![])],
    };
    while let Some(length) = stream.split_off(..4) {
        chunks.push((
            kind(MESSAGE),
            stream.split_off(..u32::from_le_bytes(length.try_into().unwrap()) as usize).unwrap().to_vec(),
        ));
    }
    chunks
}

/// For each target, inputs from a match with a desync, a repair, a pause, chat and a late spectator.
fn honest_inputs() -> [Vec<Vec<u8>>; 3] {
    let (folder, fault) = (tempfile::tempdir().unwrap(), [(20, Cue::OnlyOn(2, Box::new(Cue::Count)))]);
    let short = setup(3, &fault).with_last_tick(intercut_sim::Tick::new(230)).with_speed(Speed::FASTEST);
    let mut network = Network::<Theatre>::hosted(short, Terms::new());
    network.join(Invites::play);
    network.add(returner(folder.path()));
    let (mut up, mut taken) = (Vec::new(), [0; 4]);
    for step in 0..260 {
        match step {
            10 => network.session(0).order(&vec![3; 700]).unwrap(),
            12 => network.session(1).chat("hello").unwrap(),
            14 => network.session(0).request_pause().unwrap(),
            20 => network.session(1).request_resume().unwrap(),
            110 => _ = network.join(Invites::spectate),
            _ => network.step(),
        }
        for (whose, peer) in network.peers.iter().enumerate() {
            up.extend(peer.traffic[UP][taken[whose]..].iter().flat_map(|output| chunks_of(output, whose)));
            taken[whose] = peer.traffic[UP].len();
        }
        up.extend((step % 4 == 0).then_some((0x1d, vec![0; 6])));
    }
    assert_agree(&mut network, &[0, 1, 2]);
    let pack = |chunks: Vec<(u8, Vec<u8>)>| fuzz::input(chunks.iter().map(|(kind, bytes)| (*kind, &bytes[..])));
    let down = |peer: usize| pack(network.peers[peer].traffic[DOWN].iter().flat_map(|it| chunks_of(it, 4)).collect());
    let logs = [network.relay.disk.bytes(), fs::read(folder.path().join("own.iclog")).unwrap()];
    logs.iter().for_each(|log| assert_eq!(fuzz::log_of(fuzz::records_of(log)), *log, "the format is as documented"));
    [
        vec![pack(up)],
        vec![down(1), down(2), down(3)],
        logs.iter().map(|log| fuzz::input(fuzz::records_of(log))).collect(),
    ]
}

#[test]
fn no_change_to_a_message_or_a_record_panics_or_takes_much_memory() {
    let mut rng = Rng::new(6);
    for ((name, target), inputs) in TARGETS.into_iter().zip(honest_inputs()) {
        for found in fs::read_dir(in_workspace("tests/fuzz/found").join(name)).into_iter().flatten() {
            within_memory(|| _ = target(&fs::read(found.unwrap().path()).unwrap()));
        }
        // These are also where a coverage-guided fuzzer starts.
        let corpus = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("corpus").join(name);
        fs::create_dir_all(&corpus).unwrap();
        for (number, input) in inputs.iter().enumerate() {
            fs::write(corpus.join(number.to_string()), input).unwrap();
            let (honest, chunks, mut differed) = (target(input), fuzz::chunks(input).collect::<Vec<_>>(), 0);
            assert!(honest > 20, "{name} {number} gets only to {honest}");
            for _ in 0..400 {
                // Most chunks are plain turns or hashes, so one is chosen by its kind and first byte.
                let sort = |chunk: &(u8, &[u8])| (chunk.0, chunk.1.first().filter(|_| chunk.0 & 3 == MESSAGE).copied());
                let sorts: Vec<_> =
                    chunks.iter().map(sort).collect::<std::collections::BTreeSet<_>>().into_iter().collect();
                let wanted = sorts[rng.below(sorts.len() as u32) as usize];
                let alike: Vec<_> = (0..chunks.len()).filter(|at| sort(&chunks[*at]) == wanted).collect();
                let victim = alike[rng.below(alike.len() as u32) as usize];
                let (bytes, mut changed) = (mutated(chunks[victim].1, &mut rng), chunks.clone());
                changed[victim].1 = &bytes;
                within_memory(|| differed += usize::from(target(&fuzz::input(changed)) != honest));
            }
            assert!(differed > 40, "{name} {number}: {differed}");
        }
    }
}
