//! Seeking in logs, verifying them on several cores, diffing them, and resuming them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use intercut_client::{World, load_map};
use intercut_net::relay::{Output, Terms};
use intercut_net::{
    Diff, Invites, Link, LogReader, MatchSetup, Options, Replay, Tape, Verdict, Verifier, diff, verify,
};
use intercut_present::{GameStage, Pose, Presenter, View};
use intercut_sim::EndReason::Skipped;
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Game, Rng, Simulation, Skips, StateHash, Tick};
use intercut_tests::network::{Network, UP, address};
use intercut_tests::process::{intercut, relay, words};
use intercut_tests::theatre::{Cue, Theatre};
use intercut_tests::{A, B, assert_says, fuzz, in_workspace};
use serde_json::json;

use crate::matches::{FIRST, assert_agree, setup};
use crate::outages::relay_log;
use crate::returning::{long, returner, with_returner};

fn golden(name: &str) -> PathBuf {
    in_workspace(&format!("tests/released/0.1/logs/{name}.iclog"))
}

fn open(path: &Path) -> LogReader {
    LogReader::new(fs::File::open(path).unwrap()).unwrap()
}

fn played<G: Game>(log: LogReader) -> Vec<StateHash> {
    let mut replay = Replay::<G>::new(log).unwrap();
    std::iter::from_fn(|| replay.step().unwrap().is_none().then(|| replay.simulation().hash())).collect()
}

/// A copy of a log with its records changed, and sound checksums.
fn rewritten(from: &Path, to: PathBuf, change: impl FnOnce(&mut Vec<(u8, Vec<u8>)>)) -> PathBuf {
    let mut records =
        fuzz::records_of(&fs::read(from).unwrap()).map(|(tag, payload)| (tag, payload.to_vec())).collect();
    change(&mut records);
    fs::write(&to, fuzz::log_of(records.iter().map(|(tag, payload)| (*tag, &payload[..])))).map(|()| to).unwrap()
}

#[test]
fn seeking_to_any_tick_gives_the_hash_of_playing_there_with_keyframes_or_without() {
    let folder = tempfile::tempdir().unwrap();
    let bare = rewritten(&golden("waygate"), folder.path().join("bare"), |records| records.retain(|it| it.0 != 0x84));
    for (path, seeks) in [(golden("waygate"), 700), (bare, 100), (golden("melee"), 30)] {
        let (hashes, mut tape, mut rng) =
            (played::<Skirmish>(open(&path)), Tape::<Skirmish>::open(&path).unwrap(), Rng::new(1));
        assert_eq!(tape.ticks(), Some(Tick::ZERO..=Tick::new(hashes.len() as u32 - 1)));
        let edges = [400, 399, 200, 199, 198, 0, u32::MAX, 1].into_iter();
        for tick in edges.chain((0..seeks).map(|_| rng.below(hashes.len() as u32))) {
            tape.seek(Tick::new(tick)).unwrap();
            assert_eq!(tape.simulation().hash(), hashes[(tick as usize).min(hashes.len() - 1)], "tick {tick}");
        }
    }
}

#[test]
fn a_seek_gives_the_frame_of_playing_there_for_shots_without_memory() {
    for (name, ticks) in [("circuit", 0..400), ("endings", 0..320)] {
        let (scenes, mut tape) =
            (load_map(name).unwrap().scenes().clone(), Tape::<Skirmish>::open(golden(name)).unwrap());
        let (mut world, mut presenter) = (World::new(tape.simulation()), Presenter::new(scenes));
        let mut show = |sim: &Simulation<Skirmish>, has_leapt: bool| {
            world.capture(sim);
            has_leapt.then(|| presenter.forget());
            let view = View::new(A, Pose::default(), [1280, 720]).with_fraction(0.4);
            let frame = presenter.frame(sim.ledger(), &Skips::new(), &world, &view);
            let pose = Some(frame.pose()).filter(|_| frame.framing() == Some("path"));
            // Without `pass_over`, a presenter cannot know of bars that are still in from the scene before.
            let is_opening = frame.time().is_some_and(|it| it.as_millis() < 350);
            (
                pose,
                (name == "circuit" || !is_opening).then(|| frame.bars()),
                frame.is_locked(),
                frame.line().map(|line| line.text().to_owned()),
            )
        };
        let film: Vec<_> =
            ticks.clone().map(|_| tape.step().map(|_| show(tape.simulation(), false)).unwrap()).collect();
        assert!(film.iter().filter(|frame| frame.0.is_some()).count() > 100);
        for tick in ticks.rev().step_by(7) {
            tape.seek(Tick::new(tick)).unwrap();
            assert_eq!(show(tape.simulation(), true), film[tick as usize], "{name} on {tick}");
        }
    }
}

#[test]
fn a_log_with_a_repair_a_gap_or_a_cut_seeks_as_the_match_went() {
    let folder = tempfile::tempdir().unwrap();
    let fault = [(190, Cue::OnlyOn(2, Box::new(Cue::Count)))];
    let mut network = with_returner(long(3, &fault).with_last_tick(Tick::new(2400)), folder.path());
    network.peers[2].weather.delay = std::time::Duration::from_millis(400);
    network.run_to(2, 450);
    network.crash(2);
    network.run_to(0, 2050);
    network.revive(2, returner(folder.path()));
    assert_agree(&mut network, &[0, 1]);
    let (hashes, path) = (played::<Theatre>(network.log()), folder.path().join("own.iclog"));
    let mut tape = Tape::<Theatre>::open(&path).unwrap();
    for (asked, got) in [(2300, 2300), (205, 205), (190, 190), (191, 191), (450, 450), (1000, 2000), (9999, 2400)] {
        tape.seek(Tick::new(asked)).unwrap();
        assert_eq!((tape.simulation().tick().get(), tape.simulation().hash()), (got, hashes[got as usize]));
    }
    tape.seek(Tick::ZERO).unwrap();
    assert_eq!(std::iter::from_fn(|| tape.step().unwrap().then_some(())).count(), 450 + 401);

    let bytes = fs::read(golden("waygate")).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 2000]).unwrap();
    let (mut tape, report) = (Tape::<Skirmish>::open(&path).unwrap(), verify::<Skirmish>(open(&path)).unwrap());
    tape.seek(Tick::new(9999)).unwrap();
    assert_eq!((tape.end(), tape.simulation().hash()), (None, report.hash()));
}

#[test]
fn split_across_cores_a_log_gets_the_report_of_one_run_and_no_keyframe_is_trusted() {
    let (folder, source) = (tempfile::tempdir().unwrap(), golden("melee"));
    let nth = |records: &[(u8, Vec<u8>)], tag, number| {
        (0..records.len()).filter(|at| records[*at].0 == tag).nth(number).unwrap()
    };
    let changed = |name: &str, change: &dyn Fn(&mut Vec<_>)| rewritten(&source, folder.path().join(name), change);
    let logs = [
        (source.clone(), "Ok", 1500),
        (changed("cut", &|records| records.truncate(nth(records, 2, 777))), "Unfinished", 776),
        (
            changed("two hashes", &|it| {
                [60, 21].map(|n| nth(it, 0x81, n)).into_iter().for_each(|at| *it[at].1.last_mut().unwrap() ^= 1)
            }),
            "Diverged",
            439,
        ),
        (
            changed("hashes missing", &|records| _ = records.remove(nth(records, 0x81, 29))),
            "Damaged(\"hashes are missing",
            599,
        ),
        // A sound state of this match, from another tick, under the right tick and chain.
        (
            changed("keyframe", &|it| {
                let (from, to) = (nth(it, 0x84, 1), nth(it, 0x84, 3));
                it[to].1 = [&it[to].1[..34], &it[from].1[34..]].concat();
            }),
            "Damaged(\"a keyframe is not the state",
            799,
        ),
    ];
    for (path, verdict, tick) in logs {
        let (alone, most) = (verify::<Skirmish>(open(&path)).unwrap(), AtomicU64::new(0));
        assert!(format!("{:?}", alone.verdict()).starts_with(verdict) && alone.tick().get() == tick, "{alone:?}");
        let verifier =
            Verifier::new().with_threads(3).with_progress(|done, of| _ = most.fetch_max(done * 100 / of, Relaxed));
        assert_eq!(verifier.run::<Skirmish>(&path).unwrap(), alone);
        assert!(verdict != "Ok" || most.load(Relaxed) == 99);
    }
}

#[test]
fn split_across_cores_a_log_names_who_was_right_though_it_told_of_the_desync_early() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(long(3, &[(450, Cue::OnlyOn(2, Box::new(Cue::Count)))]), folder.path());
    network.run_out();
    // A client that is far behind hears of a desync before it has written the keyframes that lead there.
    let path = rewritten(&folder.path().join("own.iclog"), folder.path().join("behind.iclog"), |records| {
        let desync = records.remove(records.iter().position(|record| record.0 == 0x82).unwrap());
        records.insert(records.iter().position(|record| record.0 == 0x84).unwrap(), desync);
    });
    let report = Verifier::new().with_threads(3).run::<Theatre>(&path).unwrap();
    assert_eq!((report.tick().get(), report.agrees_with()), (450, Some([A, B].into_iter().collect())));
}

/// Plays a match in which the second player's unit 3 loses two hit points before tick 200, and nobody else's does. The
/// change is made in a keyframe of their log, which they then return from.
fn disputed_match(folder: &Path) {
    let map = load_map(in_workspace("tests/maps/melee.toml")).unwrap();
    let options =
        |name: &str| Options::new().with_name(name).with_state(folder).with_log(folder.join(format!("{name}.iclog")));
    let mut network = Network::<Skirmish>::new(Terms::new().with_lobby_timeout(std::time::Duration::from_secs(1)), 1);
    network.add(Link::host::<Skirmish>(&address(), map.setup().clone(), options("a")).unwrap());
    let join =
        |network: &Network<Skirmish>| Link::join::<Skirmish>(&network.invite(Invites::play), options("b")).unwrap();
    network.add(join(&network));
    network.run_to(1, 199);
    network.session(0).request_pause().unwrap();
    network.run_for(1.0);
    let mut state = network.session(1).simulation().snapshot().to_vec();
    let unit = &network.session(1).game().units()[3];
    let place = [unit.at().x, unit.at().z].map(|part| (part.to_bits() as i32).to_le_bytes()).concat();
    // Its heading and then its hit points follow its place.
    let at = state.windows(8).position(|bytes| bytes == place).unwrap() + 10;
    state[at] -= 2;
    network.crash(1);
    let log = folder.join("b.iclog");
    rewritten(&log, log.clone(), |records| {
        let keyframe = &mut records.iter_mut().find(|record| record.0 == 0x84).unwrap().1;
        // One LZ4 block of nothing but literals.
        let varint = |number: usize| [number as u8 | 0x80, (number >> 7) as u8];
        let more = state.len() - 15;
        let block = [&[0xf0][..], &vec![255; more / 255], &[(more % 255) as u8], &state].concat();
        *keyframe = [&keyframe[..34], &varint(state.len()), &varint(block.len()), &block].concat();
    });
    network.revive(1, join(&network));
    network.run_until(|network| network.peers[1].is_live());
    network.session(0).request_resume().unwrap();
    network.run_out();
    fs::write(folder.join("relay.iclog"), network.relay.disk.bytes()).unwrap();
}

#[test]
fn diff_names_one_changed_hit_point_and_verify_names_who_was_right() {
    let folder = tempfile::tempdir().unwrap();
    disputed_match(folder.path());
    let run = |line: &str, code| intercut(folder.path(), words(line)).ends_with(code);
    assert_eq!(run("diff a.iclog b.iclog", 1).out, "The logs first differ on tick 200:\nroster.units[3].hp: 200, 198");
    let expected = [
        json!({ "event": "differs", "tick": 200, "fields_tick": 200 }),
        json!({ "event": "field", "path": "roster.units[3].hp", "values": ["198", "200"] }),
    ];
    assert_eq!(run("diff b.iclog relay.iclog --json", 1).json(), expected);
    assert_eq!(run("diff a.iclog relay.iclog --json", 0).json(), [json!({ "event": "same", "from": 0, "tick": 200 })]);
    for verified in run("verify relay.iclog a.iclog --json", 1).json() {
        assert_eq!(
            [&verified["result"], &verified["tick"], &verified["agrees_with"]],
            [&json!("diverged"), &json!(200), &json!(["Red"])]
        );
    }
    assert_says(
        run("host relay.iclog --relay 127.0.0.1:9 --headless", 1).err,
        &["cannot be resumed", "agrees with Red"],
    );
}

#[test]
fn diff_works_for_any_game_and_falls_back_on_a_later_state() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(setup(2, &[(150, Cue::OnlyOn(1, Box::new(Cue::Count)))]), folder.path());
    // The news of the desync is slow, so that a keyframe falls before it.
    network.peers[1].tamper[UP] =
        Some(Box::new(|output| if let Output::Datagram(_) = output { Output::Datagram(vec![0; 6]) } else { output }));
    network.run_to(1, 220);
    network.peers[1].tamper[UP] = None;
    network.run_out();
    let (own, relays) = (folder.path().join("own.iclog"), folder.path().join("relay.iclog"));
    fs::write(&relays, network.relay.disk.bytes()).unwrap();
    assert_eq!(verify::<Theatre>(open(&own)).unwrap().agrees_with(), Some(A.into()));
    let Diff::Differ { tick, fields_tick, fields, .. } = diff::<Theatre>(&relays, &own).unwrap() else { panic!() };
    assert_eq!(
        (tick.get(), fields_tick, fields[0].to_string(), fields.len()),
        (150, Some(tick), "count: 0, 1".into(), 1)
    );

    let unknown = |records: &mut Vec<(u8, Vec<u8>)>| records.retain(|record| ![0x85, 3].contains(&record.0));
    let (without_state, sound) = (rewritten(&own, folder.path().join("x"), unknown), folder.path().join("y"));
    let mut steady = Network::<Theatre>::full(setup(2, &[(150, Cue::OnlyOn(9, Box::new(Cue::Count)))]));
    steady.run_out();
    fs::write(&sound, steady.relay.disk.bytes()).unwrap();
    let Diff::Differ { tick, fields, .. } = diff::<Theatre>(&sound, &own).unwrap() else { panic!() };
    assert_eq!((tick.get(), fields[0].to_string().as_str()), (0, "(setup)[1][1].OnlyOn[0]: 9, 1"));
    let replayed = rewritten(&without_state, sound, |records| records.retain(|record| record.0 != 0x84));
    let honest = rewritten(&replayed, folder.path().join("z"), |records| {
        let hashes = played::<Theatre>(open(&replayed)).into_iter().flat_map(|hash| hash.to_bits().to_le_bytes());
        records.retain(|record| record.0 != 0x81);
        records.push((0x81, [0].into_iter().chain(hashes).collect()));
    });
    let found = [&without_state, &replayed].map(|log| match diff::<Theatre>(&honest, log).unwrap() {
        Diff::Differ { tick, fields_tick, fields, .. } => (tick.get(), fields_tick.map(Tick::get), fields.len()),
        same => panic!("{same:?}"),
    });
    assert_eq!(found, [(150, Some(199), 1), (150, None, 0)]);
}

#[test]
fn a_saved_game_goes_on_as_if_nobody_had_left() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    network.run_to(0, 120);
    network.session(0).skip(FIRST);
    network.run_to(0, 150);
    network.session(1).leave().unwrap();
    network.run_to(0, 160);
    assert_eq!(network.session(0).game().ends, [(151, Skipped)]);
    network.session(0).order(&vec![9]).unwrap();
    network.session(0).leave().unwrap();
    network.run_out();
    fs::write(folder.path().join("saved"), network.relay.disk.bytes()).unwrap();
    let saved: MatchSetup = Tape::<Theatre>::open(folder.path().join("saved")).unwrap().saved_game().unwrap();
    assert_eq!(saved.first_tick().get(), 162);

    let mut resumed = with_returner(saved, folder.path());
    resumed.run_to(0, 209);
    resumed.kill_relay();
    resumed.restart_relay();
    resumed.run_to(1, 219);
    resumed.session(1).skip(FIRST);
    resumed.run_out();
    assert_eq!(
        (&resumed.session(0).game().ends.clone()[..], resumed.session(0).game().orders.len()),
        (&[(220, Skipped)][..], 1)
    );
    let report = resumed.verify();
    assert_eq!(
        (report.verdict(), report.compared().get(), &report),
        (&Verdict::Ok, 239, &crate::returning::own_report(folder.path()))
    );
}

#[cfg(unix)]
#[test]
fn a_match_saved_in_mid_scene_resumes_through_host_and_ends_that_scene_on_the_other_players_skip() {
    let folder = tempfile::tempdir().unwrap();
    let map =
        "format = 1\nname = 'Long'\nsize = [8, 8]\nplayers = [{ name = 'Red', team = 1 }, { name = 'Blue', team = 1 }]
        triggers = [{ when = { time = 0.5 }, do = [{ play = 'long' }] }]\nscenes.long.length = 3000";
    fs::write(folder.path().join("map.toml"), map).unwrap();
    let (_relay, address) = relay(folder.path(), &[]);
    let start = |source: &str, host_flags: &str, guest_flags: &str| {
        let mut host =
            intercut(folder.path(), words(&format!("host {source} --relay {address} --headless --json {host_flags}")));
        let join = format!("join {} --headless --json {guest_flags}", host.text_of("invite", "play"));
        [host, intercut(folder.path(), words(&join))]
    };
    let [mut host, guest] = start("map.toml", "--skip-after 5 --log own.iclog", "");
    let skipped_on = host.event("skip")["tick"].as_u64().unwrap();
    // The watcher leaves first, which in the match itself ends the scene.
    guest.signal("INT");
    assert_eq!(host.text_of("scene_ended", "reason"), "skipped");
    host.signal("INT");
    [host, guest].into_iter().for_each(|player| _ = player.ends_with(3));

    for log in [relay_log(folder.path()), "own.iclog".into()] {
        let before = fs::read(folder.path().join("own.iclog")).unwrap();
        let [host, guest] =
            start(&log, "--speed 10 --ticks 600 --log again.iclog", "--skip-after 300").map(|it| it.ends_with(0));
        assert!(host.event("started")["tick"].as_u64().unwrap() > skipped_on);
        assert_eq!(
            (host.events(&["scene_entered"]).len(), &guest.event("scene_entered")["scene"]),
            (0, &json!("long"))
        );
        let (skip, ended) = (host.event("skip"), host.event("scene_ended"));
        assert_eq!(
            [&skip["player"], &ended["reason"], &ended["tick"]],
            [&json!("Blue"), &json!("skipped"), &skip["tick"]]
        );
        assert_eq!(fs::read(folder.path().join("own.iclog")).unwrap(), before);
        intercut(folder.path(), words("verify again.iclog")).ends_with(0);
        let over =
            intercut(folder.path(), words(&format!("host again.iclog --relay {address} --headless"))).ends_with(2);
        assert_says(over.err, &["ended on tick 600"]);
        fs::remove_file(folder.path().join("again.iclog")).unwrap();
    }
}

#[test]
fn every_command_that_reads_a_log_has_a_message_for_each_bad_one_and_changes_none() {
    let (folder, log) = (tempfile::tempdir().unwrap(), fs::read(golden("endings")).unwrap());
    let mut other = Network::<Theatre>::full(setup(1, &[]));
    other.run_to(0, 5);
    let mut lie = [&log[..10], &[1, 0xff, 0xff, 0xff, 0xff, 0x0f]].concat();
    lie.push(
        lie[10..].iter().fold(0xff_u8, |crc, byte| (0..8).fold(crc ^ byte, |crc, _| (crc << 1) ^ ((crc >> 7) * 7))),
    );
    let files = [
        (Vec::new(), 2, "empty"),
        (b"\x89PNG\r\n\x1a\n....".to_vec(), 2, "not an Intercut log"),
        (other.relay.disk.bytes(), 2, "\"theatre\""),
        ([&log[..8], &[3, 0], &log[10..]].concat(), 2, "version 3"),
        ([&log[..8], &[2, 0], &log[10..]].concat(), 1, "not one of format version 2"),
        (lie, 1, "claims 4294967295 bytes"),
    ];
    fs::write(folder.path().join("good.iclog"), &log).unwrap();
    let commands =
        ["verify", "inspect", "watch", "diff good.iclog", "render --out x.png", "host --relay 127.0.0.1:9 --headless"];
    for (bytes, code, words_of_it) in files {
        fs::write(folder.path().join("bad.iclog"), &bytes).unwrap();
        for command in commands {
            let ended = intercut(folder.path(), words(&format!("{command} bad.iclog"))).ends_with(code);
            assert_says(ended.out + ended.err.as_str(), &["bad.iclog", words_of_it]);
        }
        assert_eq!(fs::read(folder.path().join("bad.iclog")).unwrap(), bytes);
    }
}

#[test]
fn many_logs_are_reported_in_their_order_and_an_edited_map_must_play_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["melee", "late", "endings", "waygate"].map(|name| golden(name).display().to_string());
    let verified = intercut(
        folder.path(),
        ["verify", "--json", "--jobs", "3"].into_iter().chain(names.iter().map(String::as_str)),
    );
    assert!(verified.ends_with(0).json().iter().map(|event| event["file"].as_str().unwrap()).eq(&names));

    let map = fs::read_to_string(in_workspace("client/maps/endings.toml")).unwrap();
    for (from, to, cause) in
        [("[18, 16]", "[19, 16]", "(setup).squads[1].at.x: 19, 18"), ("length = 2\n", "length = 3\n", "`first`")]
    {
        fs::write(folder.path().join("map.toml"), map.replacen(from, to, 1)).unwrap();
        assert_says(intercut(folder.path(), ["watch", &names[2], "--map", "map.toml"]).ends_with(2).err, &[cause]);
    }
    assert_says(intercut(folder.path(), ["watch", &names[2], "--as", "Blu"]).ends_with(2).err, &["`Blue`"]);
    assert_says(intercut(folder.path(), ["watch", &names[2]]).ends_with(2).err, &["no display", "intercut render"]);
}
