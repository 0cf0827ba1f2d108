//! Two heroes meet a toll-keeper, vote, and walk through his gate. The arrow keys move.
//!
//! `gate` plays alone. `gate host ADDRESS` prints an invite for `gate join INVITE`.

use std::f32::consts::PI;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use intercut_bevy::net::{MatchSetup, Options, Session, Status};
use intercut_bevy::present::{InputClass, Scenes};
use intercut_bevy::sim::{Event, Game, PlayerSet, Scenario, Seat, SetupError, Start, Step};
use intercut_bevy::{Actor, CutsceneCamera, IntercutPlugin, Match, MatchNotice, MatchPlugin, allows};
use serde::{Deserialize, Serialize};

/// Places are in centimetres, since floats differ between machines. North is -Z.
const GATE: i32 = -300;
const TOLL: i32 = 120;
const PACE: i32 = 20;

#[derive(Serialize, Deserialize)]
struct Road {
    heroes: [Hero; 2],
    is_open: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Hero {
    at: [i32; 2],
    was: [i32; 2],
    way: [i8; 2],
}

impl Game for Road {
    const NAME: &'static str = "gate-bevy";
    const RULES: u32 = 1;
    type Setup = ();
    type Order = [i8; 2];
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self { heroes: [[-80, 200], [140, 300]].map(|at| Hero { at, was: at, way: [0; 2] }), is_open: false })
    }

    fn step(&mut self, (): &mut (), cx: &mut Step<'_, Self>) {
        if cx.tick().get() == 40 {
            self.is_open = cx.play("toll", PlayerSet::ALL).is_err();
        }
        while let Some(event) = cx.next_event() {
            match event {
                Event::Order { player, order, .. } => self.heroes[player.index() % 2].way = order.map(i8::signum),
                Event::Answered(_) => self.is_open = true,
                _ => {}
            }
        }
        let furthest = if self.is_open { 3 * GATE } else { TOLL };
        for hero in &mut self.heroes {
            let [x, z] = [0, 1].map(|axis| hero.at[axis] + PACE * i32::from(hero.way[axis]));
            hero.was = hero.at;
            hero.at = [x.clamp(-180, 180), z.clamp(furthest, 600)];
        }
        if cx.ledger().connected().iter().all(|seat| self.heroes[seat.index() % 2].at[1] < 2 * GATE) {
            cx.finish();
        }
    }
}

#[derive(Component)]
enum Piece {
    Hero(usize),
    Gate,
}

fn main() -> Result<AppExit> {
    let scenes = Scenes::parse(include_str!("../assets/gate.toml"))?;
    let scenario = Scenario::new::<Road>(&())?.with_seat(Seat::human("Red")).with_seat(Seat::human("Blue"));
    let setup = MatchSetup::new(scenario.with_scenes(scenes.rules())).with_files(scenes.files());
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let session = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["host", address] => Session::<Road>::host(&address.parse()?, setup, Options::new())?,
        ["join", invite] => Session::connect(&invite.parse()?, Options::new())?,
        _ => Session::alone(setup, Options::new())?,
    };
    if let Some(invites) = session.invites() {
        println!("invite {}", invites.play());
    }
    let window = Window { title: "Intercut in Bevy".into(), resolution: (960, 540).into(), ..default() };
    Ok(App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((IntercutPlugin::new("gate.toml"), MatchPlugin::<Road>::default()))
        .insert_resource(Match(session))
        .insert_resource(ClearColor(Color::srgb(0.55, 0.72, 0.88)))
        .add_systems(Startup, build_the_road)
        .add_systems(Update, (steer.run_if(allows(InputClass::Orders)), place, dress_actors, end))
        .run())
}

/// A body, a head and a nose, which points forward.
fn body(figure: &mut EntityCommands<'_>, colour: Color, server: &AssetServer) {
    let skin = Color::srgb(0.9, 0.72, 0.58);
    let parts: [(Mesh, _, _); 3] = [
        (Capsule3d::new(0.28, 0.8).into(), [0.0, 0.68, 0.0], colour),
        (Sphere::new(0.22).mesh().uv(16, 10), [0.0, 1.56, 0.0], skin),
        (Cuboid::new(0.07, 0.09, 0.12).into(), [0.0, 1.54, -0.23], skin),
    ];
    for (mesh, place, colour) in parts {
        figure.with_child(shape(mesh, place, colour, server));
    }
}

fn shape(mesh: impl Into<Mesh>, place: [f32; 3], colour: Color, server: &AssetServer) -> impl Bundle {
    let material = server.add(StandardMaterial { perceptual_roughness: 1.0, ..colour.into() });
    (Mesh3d(server.add(mesh.into())), MeshMaterial3d(material), Transform::from_translation(place.into()))
}

fn build_the_road(mut commands: Commands, server: Res<AssetServer>) {
    let view = Transform::from_xyz(0.0, 7.0, 11.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() });
    commands.spawn((Camera3d::default(), CutsceneCamera, view, Tonemapping::None, Msaa::Off));
    let sun = DirectionalLight { illuminance: 2000.0, ..default() };
    commands.spawn((sun, Transform::from_xyz(3.0, 6.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn(shape(Cuboid::new(200.0, 0.2, 200.0), [0.0, -0.1, 0.0], Color::srgb(0.35, 0.55, 0.3), &server));
    for side in [-12.0, 12.0] {
        commands.spawn(shape(Cuboid::new(19.6, 3.0, 0.8), [side, 1.5, -3.0], Color::srgb(0.6, 0.6, 0.62), &server));
    }
    commands.spawn((
        Piece::Gate,
        shape(Cuboid::new(4.4, 2.6, 0.2), [0.0, 1.3, -3.0], Color::srgb(0.45, 0.3, 0.15), &server),
    ));
    for (index, (name, colour)) in
        [("Hilde", Color::srgb(0.8, 0.25, 0.2)), ("Orm", Color::srgb(0.2, 0.4, 0.8))].into_iter().enumerate()
    {
        body(
            &mut commands.spawn((Name::new(name), Piece::Hero(index), Transform::default(), Visibility::default())),
            colour,
            &server,
        );
    }
    let facing_south = Transform::from_xyz(0.0, 0.0, -1.0).with_rotation(Quat::from_rotation_y(PI));
    body(
        &mut commands.spawn((Name::new("Grask"), facing_south, Visibility::default())),
        Color::srgb(0.3, 0.45, 0.15),
        &server,
    );
}

fn dress_actors(mut commands: Commands, actors: Query<Entity, Added<Actor>>, server: Res<AssetServer>) {
    for actor in &actors {
        body(&mut commands.entity(actor), Color::srgb(0.5, 0.35, 0.55), &server);
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut session: ResMut<Match<Road>>, mut sent: Local<[i8; 2]>) {
    let axis = |less, more| i8::from(keys.pressed(more)) - i8::from(keys.pressed(less));
    let way = [axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowUp, KeyCode::ArrowDown)];
    if way != *sent && session.order(&way).is_ok() {
        *sent = way;
    }
}

fn place(session: Res<Match<Road>>, mut pieces: Query<(&Piece, &mut Transform)>) {
    let road = session.game();
    for (piece, mut transform) in &mut pieces {
        match piece {
            Piece::Gate => transform.translation.y = if road.is_open { 4.0 } else { 1.3 },
            Piece::Hero(index) => {
                let [was, at] = [road.heroes[*index].was, road.heroes[*index].at]
                    .map(|[x, z]| Vec3::new(x as f32, 0.0, z as f32) / 100.0);
                transform.translation = was.lerp(at, session.fraction());
                if at != was {
                    transform.look_to(at - was, Vec3::Y);
                }
            }
        }
    }
}

fn end(session: Res<Match<Road>>, mut notices: MessageReader<MatchNotice>, mut exit: MessageWriter<AppExit>) {
    if let Some(error) = notices.read().find_map(|notice| notice.as_ref().err()) {
        eprintln!("{error}");
        exit.write(AppExit::error());
    } else if session.status() == Status::Finished {
        println!("finished with the hash {}", session.simulation().hash());
        exit.write(AppExit::Success);
    }
}
