//! Two apps under `bevy_ggrs`, whose inputs take six frames to cross.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use bevy_ggrs::ggrs::{DesyncDetection, GgrsEvent, Message, NonBlockingSocket, PlayerType, SessionBuilder};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LoadWorld, LocalInputs, LocalPlayers, RollbackFrameCount, Session};
use intercut_bevy::present::Scenes;
use intercut_bevy::sim::{Change, Ledger, PlayerId, PlayerSet, ViewerCommand};
use intercut_bevy::{IntercutPlugin, SceneLedger, Viewing};

use crate::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Input {
    /// It changes often, so that predictions are often wrong.
    noise: i32,
    commands: [Option<ViewerCommand>; 2],
}

type Config = GgrsConfig<Input, usize>;
type Wire = Arc<Mutex<[VecDeque<Vec<Message>>; 2]>>;

struct Socket(usize, Wire);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, to: &usize) {
        self.1.lock().unwrap()[*to].back_mut().unwrap().push(message.clone());
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        self.1.lock().unwrap()[self.0][0].drain(..).map(|message| (1 - self.0, message)).collect()
    }
}

#[derive(Resource, Clone, Default, Hash)]
struct Answer(Option<String>);

#[derive(Resource, Default)]
struct Rollbacks(u32);

fn read_input(
    mut commands: Commands,
    players: Res<LocalPlayers>,
    cutscenes: Res<Cutscenes>,
    count: Res<RollbackFrameCount>,
) {
    let mut given = cutscenes.frame().commands();
    let input = Input { noise: count.0 / 5, commands: [given.next(), given.next()] };
    commands.insert_resource(LocalInputs::<Config>(players.0.iter().map(|player| (*player, input)).collect()));
}

/// The game runs at 60 frames a second, so the ledger's tick is every third.
fn step(
    mut ledger: ResMut<SceneLedger>,
    mut viewing: ResMut<Viewing>,
    mut answer: ResMut<Answer>,
    inputs: Res<PlayerInputs<Config>>,
    count: Res<RollbackFrameCount>,
    cutscenes: Res<Cutscenes>,
) {
    viewing.fraction = (count.0 % 3) as f32 / 3.0;
    if count.0 % 3 != 0 {
        return;
    }
    ledger.begin_tick();
    for (player, (input, _)) in PlayerSet::ALL.iter().zip(inputs.iter()) {
        for command in input.commands.into_iter().flatten() {
            ledger.command(player, command);
        }
    }
    ledger.end_records();
    if ledger.tick().get() == 5 {
        ledger.play(cutscenes.scenes().unwrap().get("toll").unwrap().rule(), PlayerSet::ALL).unwrap();
    }
    for change in ledger.changes() {
        if let Change::Answered(given) = change {
            answer.0 = Some(given.option().into());
        }
    }
}

fn peer(seat: usize, wire: &Wire) -> App {
    let session = SessionBuilder::<Config>::new()
        .with_max_prediction_window(12)
        .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
        .with_disconnect_timeout(Duration::from_secs(600))
        .add_player(PlayerType::Local, seat)
        .and_then(|builder| builder.add_player(PlayerType::Remote(1 - seat), 1 - seat))
        .and_then(|builder| builder.start_p2p_session(Socket(seat, wire.clone())));
    let mut app = bare_app(Path::new("."));
    app.add_plugins((GgrsPlugin::<Config>::default(), IntercutPlugin::default().with_own_netcode()))
        .insert_resource(Session::P2P(session.unwrap()))
        .insert_resource(SceneLedger(Ledger::new(PlayerSet::from_bits(3)).with_newest_rules(0)))
        .init_resource::<Answer>()
        .init_resource::<Rollbacks>()
        .rollback_resource_with_clone::<SceneLedger>()
        .checksum_resource_with_hash::<SceneLedger>()
        .rollback_resource_with_clone::<Answer>()
        .add_systems(ReadInputs, read_input)
        .add_systems(GgrsSchedule, step)
        .add_systems(LoadWorld, |mut rollbacks: ResMut<Rollbacks>| rollbacks.0 += 1);
    app.world_mut().resource_mut::<Viewing>().seat = PlayerId::new(seat);
    cutscenes(&mut app).set_scenes(Scenes::parse(SCENES).unwrap());
    ready(app)
}

#[test]
fn under_rollback_one_skips_one_watches_each_signal_comes_once_and_the_ledgers_agree() {
    let wire: Wire = Arc::new(Mutex::new([0, 1].map(|_| vec![Vec::new(); 7].into())));
    let mut peers = [0, 1].map(|seat| peer(seat, &wire));
    let mut watched = Vec::new();
    while peers.iter().any(|app| app.world().resource::<RollbackFrameCount>().0 < 420) {
        for queue in wire.lock().unwrap().iter_mut() {
            queue.rotate_left(1);
        }
        for app in &mut peers {
            app.update();
            cutscenes(app).vote("pay");
            let Session::P2P(session) = &mut *app.world_mut().resource_mut::<Session<Config>>() else { panic!() };
            assert!(!session.events().any(|event| matches!(event, GgrsEvent::DesyncDetected { .. })));
        }
        if frame(&peers[0]).time().is_some_and(|time| time.as_secs() == 1) {
            cutscenes(&mut peers[0]).skip();
        }
        watched.extend(frame(&peers[1]).time());
    }
    assert!(watched.len() > 230 && watched.is_sorted());
    for (app, heard) in peers.iter().zip([&["first"][..], &["first", "second"]]) {
        assert_eq!(**app.world().resource::<Heard>(), heard);
        assert_eq!(app.world().resource::<Answer>().0.as_deref(), Some("pay"));
        assert!(app.world().resource::<Rollbacks>().0 > 50 && !frame(app).is_locked());
    }
}
