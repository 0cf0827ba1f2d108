//! A program as a user of 0.1 wrote it.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use intercut_client::{LoadedMap, Tools, World, load_map};
use intercut_net::{Diff, LogReader, MatchSetup, Notice, Options, Replay, Session, Speed, Status, Tape, Verdict, Verifier};
use intercut_present::read::{Names, Source};
use intercut_present::{
    Comfort, Dial, FollowCamera, GameStage, Heading, Hit, InputClass, Outline, Pose, Presenter, Probe, Rehearsal,
    SceneReader, Scenes, SkipKey, Stage, Steering, Subject, Subjects, Switch, View, float,
};
use intercut_server::{Config, Outcome, Relay, Terms};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{
    EndReason, Event, Fx, FxVec2, Game, Ledger, PlayerId, PlayerSet, Record, Scenario, Seat, SetupError, Simulation,
    Skips, Start, Step, Tick, Ticks, encode_order,
};
use serde::{Deserialize, Serialize};

const SCENES: &str = r#"
[scenes.toast]
length = 3600
shots = [{ at = 0, kind = "conversation", between = ["Host", "Guest"] }]
lines = [{ at = 0, hold = 3000, speaker = "Host", text = "To absent friends, and to the road home." }]
"#;

#[derive(Serialize, Deserialize)]
struct Feast {
    guest: FxVec2,
    luck: u32,
    ended: Option<EndReason>,
}

impl Game for Feast {
    const NAME: &'static str = "feast";
    const RULES: u32 = 1;
    type Setup = i32;
    type Order = i32;
    type Cache = ();

    fn start(cx: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self { guest: FxVec2::new(Fx::from_int(*cx.setup()), Fx::ZERO), luck: cx.rng().below(1000), ended: None })
    }

    fn step(&mut self, _: &mut (), cx: &mut Step<'_, Self>) {
        if cx.tick() == Tick::ZERO {
            cx.play("toast", PlayerSet::ALL).unwrap();
        }
        while let Some(event) = cx.next_event() {
            match event {
                Event::Order { order, .. } => self.guest.x += Fx::ratio(order, 2),
                Event::SceneEnded(ending) => self.ended = Some(ending.reason()),
                _ => {}
            }
        }
        if self.ended.is_some() && self.guest.x >= Fx::from_int(4) {
            cx.mark("home");
            cx.finish();
        }
    }
}

struct Hall(f32);

impl Stage for Hall {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        match name {
            "Host" => out.push(Subject::new(0, [0.0; 3]).with_heading(Heading::from_degrees(90.0)).with_size(1.7, 0.3)),
            "Guest" => out.push(Subject::new(1, [self.0, 0.0, 0.0]).with_motion([0.0; 3], 0.0).with_airborne(false)),
            _ => {}
        }
    }

    fn ground(&self, _: [f32; 2]) -> f32 {
        0.0
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        (probe.to()[1] > 50.0).then(|| Hit::at(1.0))
    }

    fn outline(&self, out: &mut Outline) {
        out.cylinder([0.0; 3], 0.3, 1.7, [200, 80, 60]);
    }
}

impl GameStage for Hall {
    type Game = Feast;

    fn new(sim: &Simulation<Feast>) -> Self {
        Self(float(sim.game().guest.x))
    }
}

pub(crate) fn main(folder: &Path) -> Result<(), Box<dyn Error>> {
    let cast: Names = ["Host", "Guest"].into_iter().collect();
    let scenes = SceneReader::new().with_cast(cast).parse(&Source::new("feast.toml", SCENES))?;
    let scenario = Scenario::new::<Feast>(&3)?.with_seed(7).with_seat(Seat::human("Red")).with_scenes(scenes.rules());

    // The same turns give the same hash in every release.
    let mut sim = Simulation::<Feast>::start(&scenario)?;
    sim.step(&[]);
    let playing = sim.ledger().playings()[0].id();
    sim.step(&[Record::skip(PlayerId::FIRST, playing), Record::order(PlayerId::FIRST, encode_order::<Feast>(&2)?)]);
    assert!(sim.is_finished() && sim.game().ended == Some(EndReason::Skipped));
    assert_eq!(sim.hash().to_string(), "3e619bc8ccb07739");
    intercut_net::audit::<Feast>(&scenario, Ticks::new(20), |_| Vec::new())?;

    // A matchmaker's match.
    let config = Config::new().with_listen(([127, 0, 0, 1], 0).into()).with_data(folder.join("relay"));
    let relay = Relay::start(config.with_terms(Terms::new().with_lobby_timeout(Duration::from_secs(60))))?;
    let setup = MatchSetup::new(scenario.clone()).with_files(scenes.files()).with_speed(Speed::from_percent(400).unwrap());
    let (made, log) = (relay.create_match(&setup)?, folder.join("red.iclog"));
    let invite = made.seat_invite(PlayerId::FIRST).unwrap().to_string().parse()?;
    let mut session = Session::<Feast>::connect(&invite, Options::new().with_name("Red").with_log(&log))?;
    let mut presenter = Presenter::new(Scenes::from_files(session.setup().files())?).with_hand_back(Duration::ZERO);
    let (mut hall, mut key, clock) = (Hall::new(session.simulation()), SkipKey::new(), Instant::now());
    while session.status() != Status::Finished {
        session.update(clock.elapsed(), |sim| hall.capture(sim))?;
        let view = View::new(session.seat(), Pose::default(), [1920, 1080]).with_fraction(session.fraction());
        let frame = presenter.frame(session.ledger(), session.skips(), &hall, &view);
        if let Some(playing) = key.update(frame.line().is_some(), &frame) {
            assert!(!frame.allows(InputClass::Orders) && frame.picture().rect() == [0, 138, 1920, 804]);
            assert!(frame.camera().project([0.0, 1.5, 0.0]).is_some());
            session.order(&2)?;
            session.skip(playing);
        }
        assert!(!matches!(session.poll_notice(), Some(Notice::Desync(_))));
        session.wait(Duration::from_millis(10));
    }
    assert!(matches!(made.wait(Duration::from_secs(60)), Outcome::Ended(_)));
    let (hash, relays) = (session.simulation().hash(), relay.log_path(session.match_id()).unwrap());
    relay.shut_down();

    // Its logs.
    let report = Verifier::new().with_threads(2).run::<Feast>(&log)?;
    assert_eq!((report.verdict(), report.hash()), (&Verdict::Ok, hash));
    assert!(matches!(intercut_net::diff::<Feast>(&log, &relays)?, Diff::Same(Some(_))));
    let mut replay = Replay::<Feast>::new(LogReader::new(std::fs::File::open(&relays)?)?)?;
    while replay.step()?.is_none() {}
    let mut tape = Tape::<Feast>::open(&log)?;
    tape.seek(Tick::ZERO)?;
    assert_eq!((replay.simulation().hash(), tape.simulation().ledger().playings().len()), (hash, 1));

    // The ledger and cameras by themselves.
    let mut ledger = Ledger::new(PlayerId::FIRST.into());
    ledger.begin_tick();
    ledger.end_records();
    ledger.play(scenes.get("toast").unwrap().rule(), PlayerSet::ALL)?;
    let comfort = Comfort::new().with_dial(Dial::Shake, 0.0).with_switch(Switch::ReducedMotion, true);
    let view = View::new(PlayerId::FIRST, Pose::default(), [800, 600]).with_comfort(comfort);
    assert_eq!(Presenter::new(scenes).frame(&ledger, &Skips::new(), &hall, &view).framing(), Some("two_shot"));
    let hero = Subject::new(0, [0.0; 3]);
    let pose = FollowCamera::new().update(Duration::from_millis(16), &hero, Steering::new(), &hall, 1.5);
    assert!(pose.eye()[1] > 0.0);

    // The reference game, and the tools.
    let map: LoadedMap = load_map("demo")?;
    assert!(!Simulation::<Skirmish>::start(map.setup().scenario())?.game().units().is_empty());
    let mut rehearsal = Rehearsal::<World>::new(map.setup().scenario(), map.scenes().get("meeting").unwrap())?;
    assert!(rehearsal.frame(1.0, [1280, 720]).0.line().is_some());
    assert!(intercut_present::check::<World>(map.setup().scenario(), map.scenes())?.is_empty());
    let tools = Tools::<Hall>::new(|_| Ok(Scenario::new::<Feast>(&3)?.with_seat(Seat::human("Red")))).with_name("feast");
    std::fs::write(folder.join("feast.toml"), SCENES)?;
    assert_eq!(tools.load_map(folder.join("feast.toml"))?.scenes().iter().len(), 1);
    assert_eq!(tools.run_with(["verify".as_ref(), log.as_os_str()]), std::process::ExitCode::SUCCESS);
    Ok(())
}
