//! A program as a user of 0.2 wrote it.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use intercut_net::{MatchSetup, Notice, Options, Session, Speed, Status, Verdict, Verifier};
use intercut_present::{
    Bus, GameStage, LineLog, OwnedFrame, Portrait, Pose, Presenter, Scenes, Stage, Subject, Subjects, View,
};
use intercut_server::{Config, Outcome, Relay};
use intercut_sim::{
    Change, EndReason, Event, Game, Ledger, PlayOptions, PlayerId, PlayerSet, Record, Scenario, Seat, SetupError,
    Simulation, Skips, Start, Step, Tick, ViewerAction, ViewerCommand,
};
use intercut_tools::Tools;
use serde::{Deserialize, Serialize};

const SCENES: &str = r#"
[scenes.bargain]
pace = "reader"
roles = ["trader"]
values = ["price"]
summary = "A pedlar names a price."
actors = [{ name = "Mule", kind = "mule", at = [5, 2] }]
acts = [{ at = 0, who = "Mule", walk = [[9, 2]], until = 2 }]
shots = [{ at = 0, kind = "conversation", between = ["trader", "Buyer"], style = "drama" }]
lines = [
  { speaker = "trader", text = "{trader} asks {price} for the mule.", fill = ["trader", "price"] },
  { id = "spit", speaker = "Buyer", text = "Does it bite?", gesture = "point" },
]
beats = [{ at = "spit", name = "handshake" }]
signals = [{ at = "spit", name = "bray", on = "Mule" }]
sounds = [{ at = 0, cue = "drum", bus = "music", loop = true }]
ask = { text = "Buy it?", options = [{ id = "buy", text = "Yes." }, { id = "leave", text = "No." }], default = "leave" }
"#;

#[derive(Default, Serialize, Deserialize)]
struct Market {
    beats: Vec<String>,
    answer: Option<String>,
}

impl Game for Market {
    const NAME: &'static str = "market";
    const RULES: u32 = 1;
    type Setup = i64;
    type Order = ();
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self::default())
    }

    fn step(&mut self, _: &mut (), cx: &mut Step<'_, Self>) {
        if cx.tick() == Tick::ZERO {
            let options = PlayOptions::new().with_queue(true).with_cast("trader", 7).with_value("price", *cx.setup());
            cx.play_with("bargain", PlayerSet::ALL, &options).unwrap();
        }
        while let Some(event) = cx.next_event() {
            match event {
                Event::Beat(beat) => self.beats.push(beat.name().into()),
                Event::Answered(answer) => {
                    self.answer = Some(answer.option().into());
                    cx.finish_after_scenes().unwrap();
                }
                _ => {}
            }
        }
    }
}

struct Square;

impl Stage for Square {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        if name == "Buyer" {
            out.push(Subject::new(1, [0.0; 3]));
        }
    }

    fn subject(&self, id: u64) -> Option<Subject> {
        (id == 7).then(|| Subject::new(7, [3.0, 0.0, 0.0]).with_head(0.9, 0.2))
    }

    fn label(&self, id: u64) -> Option<&str> {
        (id == 7).then_some("The pedlar")
    }
}

impl GameStage for Square {
    type Game = Market;

    fn new(_: &Simulation<Market>) -> Self {
        Self
    }
}

/// Reads as fast as it can and buys. It gives the lines and the signals that it saw.
fn play(session: &mut Session<Market>) -> Result<(Vec<String>, Vec<String>), Box<dyn Error>> {
    let mut presenter = Presenter::new(Scenes::from_files(session.setup().files())?).with_seat_names(["Red"]);
    let (mut kept, mut log, mut signals, clock) = (OwnedFrame::new(), LineLog::new(), Vec::new(), Instant::now());
    while session.status() != Status::Finished {
        session.step(clock.elapsed())?;
        let view = View::new(session.seat(), Pose::default(), [1920, 1080]).with_speed(session.clock_rate());
        kept.keep(&presenter.frame(session.ledger(), session.skips(), &Square, &view));
        let frame = kept.frame();
        log.follow(&frame);
        signals.extend(frame.signals().iter().map(|signal| signal.name().to_owned()));
        frame.commands().for_each(|command| session.command(command));
        if frame.line().is_some() {
            assert!(matches!(frame.portrait(), Some(Portrait::Camera(_))) && frame.focus().is_some());
            assert!(frame.audio().iter().any(|sound| sound.bus() == Bus::Music && sound.loops()));
            assert!(frame.performances().any(|it| it.name() == "Mule" && it.is_actor()));
        }
        match frame.question() {
            Some(question) => assert!(question.options().len() == 2 && presenter.vote("buy")),
            None => presenter.next_line(),
        }
        assert!(!matches!(session.poll_notice(), Some(Notice::Desync(_))));
        session.wait(Duration::from_millis(10));
    }
    Ok((log.entries().iter().map(|line| line.text().to_owned()).collect(), signals))
}

pub(crate) fn main(folder: &Path) -> Result<(), Box<dyn Error>> {
    let scenes = Scenes::parse(SCENES)?;
    let scenario = Scenario::new::<Market>(&30)?.with_seed(7).with_seat(Seat::human("Red")).with_scenes(scenes.rules());

    // The same turns give the same hash in every release.
    let mut sim = Simulation::<Market>::start(&scenario)?;
    sim.step(&[]);
    let commands =
        [ViewerAction::Skip, ViewerAction::Vote(0)].map(|it| ViewerCommand::new(&sim.ledger().playings()[0], it));
    sim.step(&commands.map(|command| Record::viewer(PlayerId::FIRST, command)));
    assert!(sim.is_finished() && sim.game().beats == ["handshake"] && sim.game().answer.as_deref() == Some("buy"));
    assert_eq!(sim.hash().to_string(), "9cab929e1e47a9ac");

    // A match with a spare, and the same with no relay at all.
    let config = || Config::new().with_listen(([127, 0, 0, 1], 0).into()).with_threads(2);
    let (relay, spare) = (Relay::start(config())?, Relay::start(config())?);
    let setup = MatchSetup::new(scenario).with_files(scenes.files()).with_speed(Speed::from_percent(400).unwrap());
    let (made, log) = (relay.create_match_with_spare(&setup, spare.address(), "")?, folder.join("red.iclog"));
    let invite = made.seat_invite(PlayerId::FIRST).unwrap();
    let mut online = Session::<Market>::connect(&invite, Options::new().with_log(&log))?;
    for session in [&mut online, &mut Session::alone(setup, Options::new())?] {
        let (lines, signals) = play(session)?;
        assert_eq!(lines[..2], ["The pedlar asks 30 for the mule.", "Does it bite?"]);
        assert!(signals == ["bray"] && session.game().answer.as_deref() == Some("buy"));
    }
    assert!(matches!(made.wait(Duration::from_secs(60)), Outcome::Ended(_)));
    assert_eq!(Verifier::new().run::<Market>(&log)?.verdict(), &Verdict::Ok);

    // The ledger by itself.
    let mut ledger = Ledger::new(PlayerId::FIRST.into()).with_newest_rules(7);
    ledger.begin_tick();
    ledger.end_records();
    ledger.play_with(
        scenes.get("bargain").unwrap().rule(),
        PlayerSet::ALL,
        &PlayOptions::new().with_cast("trader", 7),
    )?;
    let (mut presenter, mut skips) = (Presenter::new(scenes), Skips::new());
    skips.insert(ledger.playings()[0].id());
    let view = View::new(PlayerId::FIRST, Pose::default(), [800, 600]).with_auto_advance(true);
    assert_eq!(presenter.frame(&ledger, &skips, &Square, &view).summary(), Some("A pedlar names a price."));
    assert!(presenter.vote("leave"));
    let commands: Vec<_> = presenter.frame(&ledger, &skips, &Square, &view).commands().collect();
    ledger.begin_tick();
    for command in commands {
        ledger.command(PlayerId::FIRST, command);
    }
    ledger.end_records();
    assert!(ledger.changes().iter().any(|it| matches!(it, Change::Ended(end) if end.reason() == EndReason::Answered)));

    // The tools, without the reference game.
    let tools = Tools::<Square>::new(|_| Ok(Scenario::new::<Market>(&30)?.with_seat(Seat::human("Red"))));
    std::fs::write(folder.join("market.toml"), SCENES)?;
    assert_eq!(tools.load_map(folder.join("market.toml"))?.scenes().iter().len(), 1);
    assert_eq!(tools.run_with(["verify".as_ref(), log.as_os_str()]), std::process::ExitCode::SUCCESS);
    Ok(())
}
