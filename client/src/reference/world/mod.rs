//! The reference game as cameras and the renderer see it: in floats, over the last two ticks.

pub(crate) mod cast;
mod figure;
mod forcing;
pub(crate) mod looks;
mod solids;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use intercut_present::read::Names;
use intercut_present::{Bearing, GameStage, Hit, Outline, Pose, Probe, Scene, ScenePart, Stage, Subject, Subjects};
use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::skirmish::story::{FIRST_PROP_ID, Remains};
use intercut_sim::skirmish::{Arrow, Map, Name, Prop, Skirmish, Terrain, UnitId};
use intercut_sim::{Fx, FxVec2, PlayerId, Scenario, Simulation, TICKS_PER_SECOND, Tick, Ticks};

pub(crate) use figure::Figure;
#[cfg(feature = "window")]
pub(crate) use figure::kind_named;
pub(crate) use intercut_present::float;
use looks::{Look, Looks};
use solids::{Solid, Solids};

/// A player counts as under attack for this long after a unit of theirs is hurt.
const ALARM: Ticks = Ticks::new(40);
/// How long the dead stay in the picture.
const LYING_IN_STATE: Ticks = Ticks::new(60);
/// The last so long of that, they sink. They do not start to while a scene plays, since it may be about them.
const SINKING: Ticks = Ticks::new(20);
/// No built-in figure reaches so many tiles from its feet.
const BUILT_IN_REACH: f32 = 2.0;

pub(crate) fn floats(place: FxVec2) -> Vec2 {
    Vec2::new(float(place.x), float(place.z))
}

pub(crate) fn fixed(place: Vec2) -> FxVec2 {
    let [x, z] = place.to_array().map(|part| Fx::from_bits((part * Fx::ONE.to_bits() as f32) as i64));
    FxVec2::new(x, z)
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
    /// The dead, when they died, and when they will be gone.
    fallen: Vec<(Figure, Tick, Tick)>,
    arrows: Vec<Arrow>,
    by_name: HashMap<String, Named>,
    last_hurt: [Option<Tick>; MAX_PLAYERS],
    /// The spelling of each name, and those that are one unit's own.
    names: Vec<String>,
    personal_names: BTreeSet<Name>,
    /// Those who are gone, and whom a name or a role still means.
    remains: BTreeMap<UnitId, Remains>,
    is_frozen: bool,
    looks: Arc<Looks>,
    /// Those of the looks that go by name, each with the index of its name.
    named_looks: Vec<(usize, Look)>,
    /// How far from its feet any figure reaches.
    reach: f32,
}

enum Named {
    /// A name in the game, its members' indices among the figures, and the last of them that died.
    Units(Name, Vec<usize>, Option<UnitId>),
    Props(Vec<Subject>),
}

impl GameStage for World {
    type Game = Skirmish;

    fn new(sim: &Simulation<Skirmish>) -> Self {
        let map: &Map = sim.setup();
        let terrain = Terrain::new(map);
        let mut by_name: HashMap<_, _> =
            map.names.iter().cloned().zip((0..).map(|name| Named::Units(Name(name), Vec::new(), None))).collect();
        for (prop, id) in map.props.iter().zip(FIRST_PROP_ID..) {
            if let Some(Named::Props(props)) =
                prop.name.clone().map(|name| by_name.entry(name).or_insert(Named::Props(Vec::new())))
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
            by_name,
            last_hurt: [None; MAX_PLAYERS],
            names: map.names.clone(),
            personal_names: if sim.ledger().engine_rules() > 1 {
                cast::story(sim).personal_names(map)
            } else {
                BTreeSet::new()
            },
            remains: BTreeMap::new(),
            is_frozen: false,
            looks: Arc::default(),
            named_looks: Vec::new(),
            reach: BUILT_IN_REACH,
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
        self.fallen.retain(|(.., gone)| follows_on && now < *gone);
        for (.., gone) in self.fallen.iter_mut().filter(|_| !sim.ledger().is_idle()) {
            if *gone == now + SINKING {
                *gone = gone.next();
            }
        }
        let died_now = |dead: &Figure| (*dead, now, now + LYING_IN_STATE);
        let already_fallen = self.fallen.len();
        let mut earlier = self.earlier.iter().filter(|_| follows_on).peekable();
        for unit in sim.game().units() {
            self.fallen.extend(std::iter::from_fn(|| earlier.next_if(|figure| figure.id < unit.id())).map(died_now));
            self.figures.push(Figure::of(
                unit,
                earlier.next_if(|figure| figure.id == unit.id()),
                &self.terrain,
                &self.looks,
            ));
        }
        self.fallen.extend(earlier.map(died_now));
        self.fallen.retain(|(figure, ..)| sim.game().just_removed().binary_search(&figure.id).is_err());
        self.remains = sim.game().remains().map(|(id, remains)| (id, *remains)).collect();
        self.is_frozen = sim.game().is_frozen(sim.ledger());
        let hurt = self.figures.iter().filter(|figure| figure.ticks_unhurt == 0);
        for it in hurt.chain(self.fallen[already_fallen..].iter().map(|dead| &dead.0)) {
            self.last_hurt[it.owner.index()] = Some(now);
        }
        self.arrows.clear();
        self.arrows.extend(sim.game().arrows());

        for named in self.by_name.values_mut() {
            let Named::Units(name, members, fallen) = named else { continue };
            *fallen = sim.game().last_fallen(*name);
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
        self.dress_the_named();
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

    fn uses(sim: &Simulation<Skirmish>, scene: &str, part: ScenePart<'_>) -> Option<bool> {
        cast::uses(&cast::story(sim), scene, part)
    }

    fn is_at_rest(sim: &Simulation<Skirmish>) -> bool {
        sim.game().is_calm() && !forcing::has_timers(&cast::story(sim), sim.tick())
    }
}

impl World {
    /// Gives it the models that a player has for its map.
    #[cfg(feature = "window")]
    pub(crate) fn dress(&mut self, looks: Arc<Looks>) {
        for figure in self.figures.iter_mut().chain(self.fallen.iter_mut().map(|fallen| &mut fallen.0)) {
            figure.look = looks.of_kind(figure.kind);
        }
        let of_units = looks.kinds.iter().map(|it| it.1).chain(looks.units.iter().map(|it| it.1));
        self.reach = of_units.map(|look| look.height.max(look.radius)).fold(BUILT_IN_REACH, f32::max);
        let names: Names = self.names.iter().collect();
        self.named_looks = looks.units.iter().filter_map(|(name, look)| Some((names.find(name)?, *look))).collect();
        self.looks = looks;
        self.dress_the_named();
    }

    fn dress_the_named(&mut self) {
        for (name, look) in &self.named_looks {
            let Some(Named::Units(_, members, _)) = self.by_name.get(&self.names[*name]) else { continue };
            for index in members {
                self.figures[*index].look = *look;
            }
        }
    }

    pub(crate) fn looks(&self) -> &Looks {
        &self.looks
    }

    fn look_of_remains(&self, remains: &Remains) -> Look {
        let name = remains.name.map(|name| name.0 as usize);
        self.named_looks.iter().find(|it| Some(it.0) == name).map_or(self.looks.of_kind(remains.kind), |it| it.1)
    }

    /// A prop with a model is as large as that, times its `size`.
    fn dressed_prop(&self, subject: Subject) -> Subject {
        let look = self.looks.props.get(&((subject.id() - FIRST_PROP_ID) as usize)).zip(self.prop(subject.id()));
        look.map_or(subject, |(look, prop)| {
            Look { height: look.height * model_scale(prop), radius: look.radius * model_scale(prop), ..*look }
                .size(subject)
        })
    }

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

    fn prop(&self, id: u64) -> Option<&Prop> {
        self.land.props.get(usize::try_from(id.checked_sub(FIRST_PROP_ID)?).ok()?)
    }

    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = &Figure> {
        let members = if let Some(Named::Units(_, members, _)) = self.by_name.get(name) { &members[..] } else { &[] };
        members.iter().map(|index| &self.figures[*index])
    }

    /// Those who have just died, how many seconds ago, and how far they have sunk, from 0 to 1.
    pub(crate) fn fallen(&self, fraction: f32) -> impl Iterator<Item = (&Figure, f32, f32)> + Clone {
        self.fallen.iter().map(move |(figure, died, gone)| {
            let (since, left) =
                ((self.tick() - *died).get() as f32 + fraction, (*gone - self.tick()).get() as f32 - fraction);
            (figure, since / TICKS_PER_SECOND as f32, (1.0 - left / SINKING.get() as f32).max(0.0))
        })
    }

    /// The match's time, so far through the last tick.
    pub(crate) fn seconds(&self, fraction: f32) -> f64 {
        (f64::from(self.tick().get()) + f64::from(fraction)) / f64::from(TICKS_PER_SECOND)
    }

    /// Where each arrow is on its arc, and which way it points.
    pub(crate) fn arrows(&self, fraction: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
        let fraction = if self.is_frozen { 1.0 } else { fraction };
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
        match self.by_name.get(name) {
            Some(Named::Units(_, members, Some(fallen))) if members.is_empty() => {
                if let Some(subject) = self.subject(fallen.0.into()) {
                    out.push(subject);
                }
            }
            Some(Named::Units(_, members, _)) => {
                for index in members.iter() {
                    out.push(self.figures[*index].subject());
                }
            }
            Some(Named::Props(props)) => {
                for prop in props.iter() {
                    out.push(self.dressed_prop(*prop));
                }
            }
            None => {}
        }
    }

    fn subject(&self, id: u64) -> Option<Subject> {
        let Ok(unit) = u32::try_from(id).map(UnitId) else {
            return Some(self.dressed_prop(prop_subject(self.prop(id)?, id, &self.terrain)));
        };
        let gone = || {
            self.remains
                .get(&unit)
                .map(|remains| figure::of_remains(unit, remains, self.look_of_remains(remains), &self.terrain))
        };
        self.figure(unit).map(Figure::subject).or_else(gone)
    }

    fn label(&self, id: u64) -> Option<&str> {
        let Ok(unit) = u32::try_from(id).map(UnitId) else { return self.prop(id)?.name.as_deref() };
        let name_of = |name: &Name| self.names.get(name.0 as usize).map(String::as_str);
        let (own, kind) = match self.figure(unit) {
            Some(figure) => {
                let mut names = self.personal_names.iter().filter_map(name_of);
                (names.find(|name| self.named(name).any(|it| it.id == unit)), figure.kind)
            }
            None => self.remains.get(&unit).map(|remains| (remains.name.as_ref().and_then(name_of), remains.kind))?,
        };
        Some(own.unwrap_or(cast::kind_label(kind)))
    }

    fn actor_of_kind(&self, kind: &str) -> Option<Subject> {
        figure::kind_named(kind).map(|kind| self.looks.of_kind(kind).size(Subject::new(0, [0.0; 3])))
    }

    fn actor_of_model(&self, model: &str) -> Option<Subject> {
        self.looks.actors.get(model).map(|look| look.size(Subject::new(0, [0.0; 3])))
    }

    fn stoop(&self, clip: &str) -> f32 {
        match clip {
            "kneel" => 0.22,
            "fall" => 0.6,
            _ => 0.0,
        }
    }

    fn ground(&self, at: [f32; 2]) -> f32 {
        float(self.terrain.ground(fixed(at.into())))
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let (from, to) = (Vec3::from(probe.from()), Vec3::from(probe.to()));
        let low = from.min(to) - self.reach - probe.radius();
        let high = from.max(to) + self.reach + probe.radius();
        let fraction = 1.0 + probe.seconds_ahead() * TICKS_PER_SECOND as f32;
        let figures = if probe.stops_at_figures() { &self.figures[..] } else { &[] };
        let figures = figures.iter().map(|figure| (figure, figure.feet_at(fraction))).filter(|(figure, feet)| {
            feet.cmpgt(low).all() && feet.cmplt(high).all() && probe.stops_at(figure.id.0.into())
        });
        // A look that starts inside a prop is from that prop's own eyes.
        let start = Probe::new(from.into(), from.into());
        let props = self.solids.near(probe).filter(|solid| from == to || solid.stops(&start).is_none());
        let stops = props
            .chain(figures.flat_map(|(figure, feet)| Solid::of_figure(figure, feet)))
            .filter_map(|solid| solid.stops(probe));
        stops.reduce(f32::min).map(|share| Hit::at(share * from.distance(to)))
    }

    fn outline(&self, out: &mut Outline) {
        for solid in self.land.props.iter().flat_map(|prop| Solid::of_prop(prop, &self.terrain)) {
            solid.outline(out);
        }
        for figure in &self.figures {
            out.figure(figure.subject(), [170; 3]);
        }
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

/// A model is made for a prop of the usual size.
pub(crate) fn model_scale(prop: &Prop) -> f32 {
    float(prop.size) / float(prop.kind.default_size())
}

fn prop_subject(prop: &Prop, id: u64, terrain: &Terrain) -> Subject {
    let height = prop.solids().map(|solid| solid.top).max().unwrap_or(prop.size);
    let radius = prop.solids().map(|solid| solid.half_width).max().unwrap_or(prop.size + prop.size);
    Subject::new(id, on_ground(prop.at, terrain).into())
        .with_heading(prop.heading.into())
        .with_size(float(height), float(radius))
}
