use intercut_bevy::net::{MatchSetup, Notice, Options, Session, Status};
use intercut_bevy::present::Scenes;
use intercut_bevy::sim::{Event, Game, PlayerSet, Scenario, Seat, SetupError, Start, Step};
use intercut_bevy::{IntercutPlugin, Match, MatchNotice, MatchPlugin};
use serde::{Deserialize, Serialize};

use crate::*;

#[derive(Serialize, Deserialize)]
struct Answer(String);

impl Game for Answer {
    const NAME: &'static str = "answer";
    const RULES: u32 = 1;
    type Setup = ();
    type Order = ();
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self(String::new()))
    }

    fn step(&mut self, (): &mut (), cx: &mut Step<'_, Self>) {
        if cx.tick().get() == 3 {
            cx.play("toll", PlayerSet::ALL).unwrap();
        }
        while let Some(event) = cx.next_event() {
            if let Event::Answered(answer) = event {
                self.0 = answer.option().into();
                cx.finish();
            }
        }
    }
}

#[test]
fn a_session_brings_its_scenes_pauses_and_hears_the_vote_and_can_be_left_and_replaced() {
    let mut app = bare_app(Path::new("."));
    app.add_plugins((IntercutPlugin::default(), MatchPlugin::<Answer>::default()));
    let mut app = ready(app);
    app.add_systems(Last, |mut notices: MessageReader<MatchNotice>, mut heard: ResMut<Heard>| {
        heard.extend(notices.read().map(|it| Notice::name(it.as_ref().unwrap()).to_owned()));
    });
    let enter = |app: &mut App| {
        let scenes = Scenes::parse(SCENES).unwrap();
        let scenario = Scenario::new::<Answer>(&()).unwrap().with_seat(Seat::human("Red")).with_scenes(scenes.rules());
        let session = Session::<Answer>::alone(MatchSetup::new(scenario).with_files(scenes.files()), Options::new());
        app.insert_resource(Match(session.unwrap()));
        run_to(app, 1.0);
    };
    enter(&mut app);
    app.world_mut().resource_mut::<Match<Answer>>().request_pause().unwrap();
    run_until(&mut app, |app| frame(app).audio()[0].rate() == 0.0);
    cutscenes(&mut app).skip();
    app.world_mut().remove_resource::<Match<Answer>>();
    app.update();
    assert!(frame(&app).question().is_none() && !frame(&app).is_locked());

    // The skip of the last match's first playing is not one of this match's.
    enter(&mut app);
    cutscenes(&mut app).skip();
    app.update();
    assert!(cutscenes(&mut app).vote("pay"));
    run_until(&mut app, |app| app.world().resource::<Match<Answer>>().status() == Status::Finished);
    assert_eq!(app.world().resource::<Match<Answer>>().game().0, "pay");
    assert_eq!(**app.world().resource::<Heard>(), ["first", "paused", "first"]);
}
