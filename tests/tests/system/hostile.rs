//! Bytes from a peer that means harm, or is simply broken.

use std::time::Duration;

use intercut_net::relay::{Greeter, Output};
use intercut_net::{Invites, Link, Options, RefusalKind};
use intercut_sim::skirmish::{Command, Order, Skirmish, UnitId};
use intercut_sim::{Change, Fx, FxVec2, Record, Rng, Scenario, Simulation, Tick, encode_order};
use intercut_tests::network::{DOWN, Network, UP};
use intercut_tests::theatre::Theatre;
use intercut_tests::{A, assert_says, in_workspace};

use crate::matches::{assert_agree, refusal, setup, ticks_of};
use crate::returning::{returner, with_returner};
use crate::scene_rules::run_to;

/// Far more than any of these small inputs needs, and far less than a length that was believed.
const MEMORY: u64 = 48 << 20;

pub(crate) fn mutated(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let at = rng.below(bytes.len() as u32) as usize;
    match rng.below(6) {
        0 => bytes.truncate(at),
        1 => _ = bytes.splice(at..at, [0xff; 9]),
        2 => bytes.iter_mut().skip(at).take(8).for_each(|byte| *byte = 0xff),
        3 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << rng.below(8)),
        _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte = rng.next_u64() as u8),
    }
    bytes
}

pub(crate) fn mutated_output(output: &Output, rng: &mut Rng) -> Output {
    match output {
        Output::Stream(bytes) => Output::Stream(mutated(bytes, rng)),
        Output::Datagram(bytes) => Output::Datagram(mutated(bytes, rng)),
        other => other.clone(),
    }
}

#[track_caller]
pub(crate) fn within_memory(run: impl FnOnce()) {
    let memory = allocation_counter::measure(run);
    assert!(memory.bytes_max < MEMORY, "{memory:?}");
}

/// What a host sent and was sent in a short, honest match.
fn honest_traffic() -> [Vec<Output>; 2] {
    let mut network = Network::<Theatre>::full(setup(2, &[]).with_last_tick(Tick::new(20)));
    network.session(0).order(&vec![3; 2000]).unwrap();
    network.session(0).order(&vec![4]).unwrap();
    assert_agree(&mut network, &[0, 1]);
    network.peers.remove(0).traffic
}

#[test]
fn each_kind_of_misbehaviour_costs_only_its_sender() {
    let frame = |body: &[u8]| Output::Stream([&(body.len() as u32).to_le_bytes(), body].concat());
    let flood = |first: u8| frame(&[&[5, first, 1, 0, 0xe0, 0xd4, 0x03][..], &[0; 60_000]].concat());
    let attacks = [
        (vec![Output::Stream(vec![0xff; 4])], "over the limit"),
        (vec![frame(&[99])], "unknown kind"),
        (vec![frame(&[3])], "end too soon"),
        (vec![frame(&[1, 0, 0, 0, 0, 0])], "out of place"),
        (vec![frame(&[&[11, 0xf5, 0x03][..], &[b'x'; 501]].concat())], "500 bytes"),
        (vec![Output::Datagram(vec![0; 6]); 7000], "packets a second"),
        (vec![frame(&[7, 0]); 4000], "packets a second"),
        (vec![Output::Datagram(vec![])], "end too soon"),
        (vec![Output::Datagram(vec![0, 0xff, 0x7f, 0, 0, 0, 0])], "not sealed"),
        (vec![Output::Datagram(vec![0, 0, 0, 1, 0x11, 1, 0, 0])], "neither an order nor a skip"),
        (vec![frame(&[&[5, 0, 1, 0, 0x81, 0x80, 0x04][..], &[0; 65_537]].concat())], "64 KiB"),
        ((0..14).map(flood).collect(), "512 KiB"),
    ];
    for (outputs, words) in attacks {
        let mut network = Network::<Theatre>::full(setup(2, &[]));
        network.run_to(0, 20);
        outputs.into_iter().for_each(|output| network.inject(1, output));
        assert_agree(&mut network, &[0]);
        assert_eq!((refusal(&network.peers[1]).kind(), network.peers[0].stalls), (RefusalKind::Misbehaved, 0));
        assert_says(refusal(&network.peers[1]), &[words]);
    }
}

#[test]
fn mutated_traffic_from_one_player_never_spoils_the_match_for_the_majority() {
    let ([up, _], mut rng) = (honest_traffic(), Rng::new(1));
    for _ in 0..400 {
        let mut network = Network::<Theatre>::full(setup(3, &[]).with_last_tick(Tick::new(30)));
        network.run_to(0, rng.below(25));
        (0..3).for_each(|_| network.inject(2, mutated_output(&up[rng.below(up.len() as u32) as usize], &mut rng)));
        within_memory(|| assert_agree(&mut network, &[0, 1]));
    }
}

#[test]
fn a_client_that_acknowledges_nothing_holds_a_bounded_backlog() {
    let mut network = Network::<Theatre>::full(setup(1, &[]));
    let deaf = network.join(Invites::spectate);
    network.peers[deaf].weather.is_cut_off = true;
    network.run_until(|network| {
        let _ = network.session(0).order(&vec![0; 8 << 10]);
        network.inject(deaf, Output::Datagram(vec![0; 6]));
        network.peers[0].is_done()
    });
    let streamed = network.peers[deaf].traffic[1]
        .iter()
        .map(|output| if let Output::Stream(bytes) = output { bytes.len() } else { 0 });
    assert!(network.relay.disk.bytes().len() > 550 << 10 && streamed.sum::<usize>() < 330 << 10);
}

#[test]
fn a_false_finish_on_an_agreed_tick_does_not_hold_up_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(setup(2, &[]).with_last_tick(Tick::new(900)), folder.path());
    network.run_to(1, 50);
    network.crash(1);
    network.run_to(0, 300);
    let mut has_lied = false;
    network.peers[1].tamper[UP] = Some(Box::new(move |output| match output {
        Output::Datagram(_) if has_lied => Output::Datagram(vec![0; 6]),
        Output::Datagram(mut bytes) => {
            // The flag follows the stamp and four numbers, and the hashes follow it.
            let flag = (1..bytes.len()).filter(|at| bytes[*at] < 0x80).nth(3).unwrap() + 1;
            has_lied = bytes.len() > flag + 1;
            bytes[flag] = has_lied.into();
            Output::Datagram(bytes)
        }
        other => other,
    }));
    network.revive(1, returner(folder.path()));
    assert_agree(&mut network, &[0]);
    // The crash. Its hashes never come near the agreed ones, so it never counts as back.
    assert!(matches!(ticks_of(&network.peers[0], |change| matches!(change, Change::Left(_)))[..], [..120]));
}

#[test]
fn a_spectator_that_never_reads_the_setup_does_not_keep_its_place() {
    let large = setup(1, &[]).with_files([("large.toml", &*"#".repeat(1 << 20))]).with_last_tick(Tick::new(2600));
    let mut network = Network::<Theatre>::full(large);
    let link = Link::join::<Theatre>(&network.invite(Invites::spectate), Options::new()).unwrap();
    let withhold_receipts = |output| match output {
        Output::Stream(bytes) if bytes[4] == 7 => Output::Stream(Vec::new()),
        other => other,
    };
    let idler = network.enter(link, |peer| peer.tamper[UP] = Some(Box::new(withhold_receipts)));
    let is_dismissed = |network: &Network<Theatre>| network.peers[idler].traffic[DOWN].contains(&Output::Finish);
    network.run_for(119.0);
    assert!(!is_dismissed(&network));
    network.run_for(2.0);
    assert!(is_dismissed(&network));
    assert_agree(&mut network, &[0]);
}

#[test]
fn a_mutated_greeting_never_panics_the_relay() {
    let ([up, _], mut rng) = (honest_traffic(), Rng::new(2));
    let Output::Stream(greeting) = &up[0] else { panic!("a client opens its stream first") };
    let mut refused = 0;
    within_memory(|| {
        refused = (0..20_000).filter(|_| Greeter::new().handle_stream(&mutated(greeting, &mut rng)).is_err()).count()
    });
    assert!(refused > 5000);
}

#[test]
fn another_protocol_version_is_explained_to_the_client() {
    let refusal = Greeter::new().handle_stream(b"ICUT\x03\x00").err().unwrap();
    let link = Link::host::<Theatre>(&"relay.test".parse().unwrap(), setup(1, &[]), Options::new()).unwrap();
    link.handle_stream(Duration::ZERO, &refusal.to_stream_bytes());
    assert_says(
        link.poll_session::<Theatre>().err().unwrap(),
        &["protocol versions 1 to 2", "version 3", "update the relay"],
    );
}

#[test]
fn mutated_traffic_from_a_relay_never_panics_a_client() {
    let ([_, down], mut rng) = (honest_traffic(), Rng::new(3));
    let mut failures = 0;
    for _ in 0..5000 {
        let link = Link::host::<Theatre>(&"relay.test".parse().unwrap(), setup(2, &[]), Options::new()).unwrap();
        let (victim, mut session) = (rng.below(down.len() as u32) as usize, None);
        let mut feed = |(index, output): (usize, &Output)| {
            let now = Duration::from_millis(50) * index as u32;
            match if index == victim { mutated_output(output, &mut rng) } else { output.clone() } {
                Output::Stream(bytes) => link.handle_stream(now, &bytes),
                Output::Datagram(bytes) => link.handle_datagram(now, &bytes),
                _ => link.handle_closed(now, "done"),
            }
            while link.poll_output(now).is_some() {}
            session = session.take().or(link.poll_session::<Theatre>()?);
            session.as_mut().map_or(Ok(()), |session| session.update(now, |_| {}))
        };
        within_memory(|| failures += usize::from(down.iter().enumerate().try_for_each(&mut feed).is_err()));
    }
    assert!(failures > 1000, "{failures}");
}

fn melee() -> Scenario {
    intercut_client::load_map(in_workspace("tests/maps/melee.toml")).unwrap().setup().scenario().clone()
}

#[test]
fn a_mutated_map_is_refused_or_plays() {
    let mut rng = Rng::new(4);
    let mut played = 0;
    for original in [melee(), intercut_client::load_map("demo").unwrap().setup().scenario().clone()] {
        for _ in 0..1500 {
            let scenario = Scenario::from_encoded(original.game().clone(), mutated(original.encoded_setup(), &mut rng));
            let scenario = original.seats().iter().cloned().fold(scenario, Scenario::with_seat);
            let scenario = original.scenes().iter().cloned().fold(scenario, Scenario::with_scene);
            within_memory(|| {
                played +=
                    Simulation::<Skirmish>::start(&scenario).map(|mut sim| run_to(&mut sim, 3, &[])).iter().count()
            });
        }
    }
    assert!((300..2900).contains(&played), "{played}");
}

#[test]
fn a_mutated_snapshot_or_a_wild_order_is_refused_or_plays() {
    let mut rng = Rng::new(5);
    let mut sim = Simulation::<Skirmish>::start(&melee()).unwrap();
    let everyone: Vec<_> = (0..80).map(UnitId).collect();
    let order = |command| encode_order::<Skirmish>(&Order { units: everyone.clone(), command }).unwrap();
    let wild = FxVec2::new(Fx::MIN, Fx::MAX);
    let orders = [
        Command::Move(wild),
        Command::Patrol(vec![]),
        Command::Patrol(vec![wild; 65]),
        Command::Patrol(vec![wild, -wild]),
    ]
    .map(order);
    let mut records: Vec<_> = orders.iter().map(|bytes| (1, Record::order(A, bytes.clone()))).collect();
    records.extend(
        melee()
            .humans()
            .iter()
            .skip(1)
            .map(|seat| (1, Record::order(seat, order(Command::Attack(FxVec2::from_ints(24, 30)))))),
    );
    run_to(&mut sim, 120, &records);
    let (snapshot, mut restored) = (sim.snapshot().to_vec(), 0);
    for _ in 0..3000 {
        within_memory(|| {
            restored += usize::from(sim.restore(&mutated(&snapshot, &mut rng)).is_ok());
            sim.step(&[Record::order(A, mutated(&orders[3], &mut rng))]);
            (0..17).for_each(|_| sim.step(&[]));
        });
    }
    assert!((300..2900).contains(&restored), "{restored}");
}
