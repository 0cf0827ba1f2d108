//! The reference game as cameras and the renderer see it: in floats, over the last two ticks.

mod figure;
mod forcing;
mod solids;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use intercut_present::read::Names;
use intercut_present::{Bearing, GameStage, Hit, Pose, Probe, Scene, Stage, Subject, Subjects};
use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::skirmish::{Arrow, Map, Name, Prop, Skirmish, Terrain, UnitId};
use intercut_sim::{Fx, FxVec2, PlayerId, Scenario, Simulation, Tick, Ticks};

pub(crate) use figure::Figure;
pub(crate) use intercut_present::float;
use solids::{Solid, Solids};

/// A player counts as under attack for this long after a unit of theirs is hurt.
const ALARM: Ticks = Ticks::new(40);
/// How long the dead stay in the picture.
const LYING_IN_STATE: Ticks = Ticks::new(60);
/// Props take their ids as subjects from here up, clear of every unit's.
const FIRST_PROP_ID: u64 = 1 << 32;

pub(crate) fn floats(place: FxVec2) -> Vec2 {
    Vec2::new(float(place.x), float(place.z))
}

pub(crate) fn fixed(place: Vec2) -> FxVec2 {
    let [x, z] = place.to_array().map(|part| Fx::from_bits((part * Fx::ONE.to_bits() as f32) as i64));
    FxVec2::new(x, z)
}

/// A stage, and how it is drawn.
#[derive(Clone, Copy)]
pub(crate) enum Sight<'a> {
    Models(&'a World),
    StandIns(&'a dyn Stage),
}

impl<'a> Sight<'a> {
    pub(crate) fn stage(self) -> &'a dyn Stage {
        match self {
            Self::Models(world) => world,
            Self::StandIns(stage) => stage,
        }
    }
}

/// The reference game's [`Stage`], for rehearsing and checking its scenes.
pub struct World {
    terrain: Terrain,
    solids: Solids,
    /// The map without its units and triggers.
    land: Arc<Map>,
    tick: Option<Tick>,
    /// The living units, by id, and the same for the tick before.
    figures: Vec<Figure>,
    earlier: Vec<Figure>,
    /// The dead, and when they died.
    fallen: Vec<(Figure, Tick)>,
    arrows: Vec<Arrow>,
    roles: HashMap<String, Role>,
    last_hurt: [Option<Tick>; MAX_PLAYERS],
}

enum Role {
    /// A name in the game, and its members' indices among the figures.
    Units(Name, Vec<usize>),
    Props(Vec<Subject>),
}

impl GameStage for World {
    type Game = Skirmish;

    fn new(sim: &Simulation<Skirmish>) -> Self {
        let map: &Map = sim.setup();
        let terrain = Terrain::new(map);
        let mut roles: HashMap<_, _> =
            map.names.iter().cloned().zip((0..).map(|name| Role::Units(Name(name), Vec::new()))).collect();
        for (prop, id) in map.props.iter().zip(FIRST_PROP_ID..) {
            if let Some(Role::Props(props)) =
                prop.name.clone().map(|name| roles.entry(name).or_insert(Role::Props(Vec::new())))
            {
                props.push(prop_subject(prop, id, &terrain));
            }
        }
        let solids = Solids::new(map, &terrain);
        let mut world = Self {
            solids,
            land: Arc::new(Map {
                size: map.size,
                hills: map.hills.clone(),
                props: map.props.clone(),
                ..Map::default()
            }),
            terrain,
            tick: None,
            figures: Vec::new(),
            earlier: Vec::new(),
            fallen: Vec::new(),
            arrows: Vec::new(),
            roles,
            last_hurt: [None; MAX_PLAYERS],
        };
        world.capture(sim);
        world
    }

    /// After a jump in time, everyone stands still for a tick.
    fn capture(&mut self, sim: &Simulation<Skirmish>) {
        let follows_on = self.tick == sim.next_tick().previous().and_then(Tick::previous);
        self.tick = sim.next_tick().previous();
        std::mem::swap(&mut self.figures, &mut self.earlier);
        self.figures.clear();
        let now = sim.tick();
        self.fallen.retain(|(_, died)| follows_on && now < *died + LYING_IN_STATE);
        let already_fallen = self.fallen.len();
        let mut earlier = self.earlier.iter().filter(|_| follows_on).peekable();
        for unit in sim.game().units() {
            self.fallen.extend(
                std::iter::from_fn(|| earlier.next_if(|figure| figure.id < unit.id())).map(|dead| (*dead, now)),
            );
            self.figures.push(Figure::of(unit, earlier.next_if(|figure| figure.id == unit.id()), &self.terrain));
        }
        self.fallen.extend(earlier.map(|dead| (*dead, now)));
        let hurt = self.figures.iter().filter(|figure| figure.ticks_unhurt == 0);
        hurt.chain(self.fallen[already_fallen..].iter().map(|dead| &dead.0))
            .for_each(|it| self.last_hurt[it.owner.index()] = Some(now));
        self.arrows.clear();
        self.arrows.extend(sim.game().arrows());

        for role in self.roles.values_mut() {
            let Role::Units(name, members) = role else { continue };
            members.clear();
            for unit in sim.game().named(*name) {
                // A group is mostly a run of neighbours.
                let next = members
                    .last()
                    .map(|last| last + 1)
                    .filter(|next| self.figures.get(*next).is_some_and(|it| it.id == unit.id()));
                members.extend(next.or_else(|| self.figures.binary_search_by_key(&unit.id(), |it| it.id).ok()));
            }
        }
    }

    fn names(map: &Map) -> Option<Names> {
        Some(map.names.iter().chain(map.props.iter().filter_map(|prop| prop.name.as_ref())).collect())
    }

    /// The RTS view that a player starts with: above their first unit, or else the middle of the map.
    fn own_view(sim: &Simulation<Skirmish>, seat: Option<PlayerId>) -> Pose {
        let middle = Vec2::from(sim.setup().size.map(f32::from)) / 2.0;
        let at =
            sim.game().units().iter().find(|unit| Some(unit.owner()) == seat).map_or(middle, |unit| floats(unit.at()));
        Pose::around([at.x, 0.0, at.y], Bearing::default(), 50.0, 22.0, 40.0)
    }

    fn force(scenario: &Scenario, map: &Map, scene: &Scene, marks: &BTreeMap<String, Tick>) -> Option<Scenario> {
        forcing::force(scenario, map, scene, marks)
    }
}

impl World {
    pub(crate) fn land(&self) -> &Arc<Map> {
        &self.land
    }

    pub(crate) fn tick(&self) -> Tick {
        self.tick.unwrap_or_default()
    }

    /// The living, by id.
    pub(crate) fn figures(&self) -> &[Figure] {
        &self.figures
    }

    pub(crate) fn figure(&self, id: UnitId) -> Option<&Figure> {
        self.figures.binary_search_by_key(&id, |figure| figure.id).ok().map(|index| &self.figures[index])
    }

    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = &Figure> {
        let members = if let Some(Role::Units(_, members)) = self.roles.get(name) { &members[..] } else { &[] };
        members.iter().map(|index| &self.figures[*index])
    }

    /// Those who have just died, and how long ago.
    pub(crate) fn fallen(&self) -> impl Iterator<Item = (&Figure, Ticks)> {
        self.fallen.iter().map(|(figure, died)| (figure, self.tick() - *died))
    }

    /// Where each arrow is on its arc, and which way it points.
    pub(crate) fn arrows(&self, fraction: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.arrows.iter().filter_map(move |arrow| {
            let from = on_ground(arrow.from, &self.terrain) + Vec3::Y * 1.2;
            let way = self.figure(arrow.target)?.feet_at(fraction) + Vec3::Y * 0.7 - from;
            let flown = ((self.tick() - arrow.shot).get() as f32 + fraction) / (arrow.lands - arrow.shot).get() as f32;
            let arc = Vec3::Y * way.length() * 0.4;
            Some((from + way * flown + arc * flown * (1.0 - flown), way + arc * (1.0 - 2.0 * flown)))
        })
    }
}

impl Stage for World {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        match self.roles.get(name) {
            Some(Role::Units(_, members)) => members.iter().for_each(|index| out.push(self.figures[*index].subject())),
            Some(Role::Props(props)) => props.iter().for_each(|prop| out.push(*prop)),
            None => {}
        }
    }

    fn ground(&self, at: [f32; 2]) -> f32 {
        float(self.terrain.ground(fixed(at.into())))
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let (from, to) = (Vec3::from(probe.from()), Vec3::from(probe.to()));
        // No figure reaches two tiles from its feet.
        let (low, high) = (from.min(to) - 2.0 - probe.radius(), from.max(to) + 2.0 + probe.radius());
        let is_near = |figure: &&Figure| figure.feet.cmpgt(low).all() && figure.feet.cmplt(high).all();
        let figures = if probe.stops_at_figures() { &self.figures[..] } else { &[] };
        let figures = figures.iter().filter(is_near).filter(|figure| probe.stops_at(figure.id.0.into()));
        // A look that starts inside a prop is from that prop's own eyes.
        let start = Probe::new(from.into(), from.into());
        let props = self.solids.near(probe).filter(|solid| from == to || solid.stops(&start).is_none());
        let stops = props.chain(figures.flat_map(Solid::of_figure)).filter_map(|solid| solid.stops(probe));
        stops.reduce(f32::min).map(|share| Hit::at(share * from.distance(to)))
    }

    fn bounds(&self) -> Option<[[f32; 2]; 2]> {
        Some([[0.0; 2], self.land.size.map(f32::from)])
    }

    fn is_under_attack(&self, player: PlayerId) -> bool {
        self.last_hurt[player.index()].zip(self.tick).is_some_and(|(hurt, now)| hurt <= now && now < hurt + ALARM)
    }
}

pub(crate) fn on_ground(at: FxVec2, terrain: &Terrain) -> Vec3 {
    Vec3::new(float(at.x), float(terrain.ground(at)), float(at.z))
}

fn prop_subject(prop: &Prop, id: u64, terrain: &Terrain) -> Subject {
    let height = prop.solids().map(|solid| solid.top).max().unwrap_or(prop.size);
    let radius = prop.solids().map(|solid| solid.half_width).max().unwrap_or(prop.size + prop.size);
    Subject::new(id, on_ground(prop.at, terrain).into())
        .with_heading(prop.heading.into())
        .with_size(float(height), float(radius))
}
