//! A stage that tests set by hand, and a screen that shows one scene on it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::read::Source;
use intercut_present::{
    Camera, Comfort, Frame, Heading, Hit, Pose, Presenter, Probe, SceneReader, Stage, Subject, Subjects, View,
};
use intercut_sim::{Ledger, Skips};

use crate::A;

/// From 9:16 to 32:9.
pub const WINDOWS: [[u32; 2]; 5] = [[1080, 1920], [1440, 1080], [1920, 1080], [2520, 1080], [5120, 1440]];

/// Someone who walks in a straight line.
#[derive(Clone, Debug)]
pub struct Actor {
    /// What scenes call them.
    pub name: String,
    /// Where they start.
    pub at: Vec2,
    /// In tiles a second.
    pub velocity: Vec2,
    /// Their height.
    pub height: f32,
    /// Whether they count as off the ground.
    pub airborne: bool,
    /// Whether they have died, and are no longer on the stage.
    pub is_gone: bool,
}

/// An actor 1.4 high, who stands still.
pub fn actor(name: &str, at: Vec2) -> Actor {
    Actor { name: name.into(), at, velocity: Vec2::ZERO, height: 1.4, airborne: false, is_gone: false }
}

/// Sloping ground with actors and round props on it.
#[derive(Clone, Debug, Default)]
pub struct Lot {
    /// Each one's id is their index.
    pub actors: Vec<Actor>,
    /// The rise for each tile east and south.
    pub slope: Vec2,
    /// A straight cliff: a place on it, the direction in which the ground is higher, and by how much.
    pub cliff: Option<(Vec2, Vec2, f32)>,
    /// Each a place, a radius and a height.
    pub props: Vec<(Vec2, f32, f32)>,
    /// Whether it answers every probe for the present, as a game may.
    pub ignores_the_future: bool,
    /// The last tick.
    pub tick: u32,
}

impl Lot {
    /// Level ground with only these on it.
    pub fn of(actors: impl IntoIterator<Item = Actor>) -> Self {
        Self { actors: actors.into_iter().collect(), ..Self::default() }
    }

    /// An actor's feet, `fraction` of the way through the last tick.
    pub fn feet(&self, actor: usize, fraction: f32) -> Vec3 {
        let at = self.actors[actor].at + self.actors[actor].velocity * (self.tick as f32 + fraction - 1.0) / 20.0;
        Vec3::new(at.x, self.ground(at.into()), at.y)
    }

    /// Makes the last tick take an actor from one place to another.
    pub fn step(&mut self, actor: usize, from: Vec2, to: Vec2) {
        (self.actors[actor].velocity, self.actors[actor].at) =
            ((to - from) * 20.0, to - (to - from) * self.tick as f32);
    }

    /// An actor's eyes.
    pub fn eyes(&self, actor: usize, fraction: f32) -> Vec3 {
        self.feet(actor, fraction) + Vec3::Y * 0.87 * self.actors[actor].height
    }

    /// Whether a prop or the ground is between two points. It walks the line, and shares no code with `cast`.
    pub fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        let steps = (from.distance(to) * 10.0) as u32 + 1;
        let reach = from.distance(to) / 2.0 + 2.0;
        let near: Vec<_> = self.props.iter().filter(|prop| prop.0.distance(from.midpoint(to).xz()) < reach).collect();
        (0..=steps).map(|step| from.lerp(to, step as f32 / steps as f32)).any(|at| {
            let is_inside = |(middle, radius, height): &&(Vec2, f32, f32)| {
                at.xz().distance(*middle) < *radius && at.y < self.ground((*middle).into()) + height
            };
            at.y < self.ground(at.xz().into()) || near.iter().any(is_inside)
        })
    }

    /// Whether the body of anyone but `spared` is between two points, which may be the same.
    pub fn has_figure_between(&self, [from, to]: [Vec3; 2], spared: Option<usize>, fraction: f32) -> bool {
        let others = (0..self.actors.len()).filter(|index| Some(*index) != spared && !self.actors[*index].is_gone);
        others.into_iter().any(|index| {
            let (feet, way) = (self.feet(index, fraction), to - from);
            let share = ((feet - from).xz().dot(way.xz()) / way.xz().length_squared().max(1e-9)).clamp(0.0, 1.0);
            let nearest = from + way * share - feet;
            nearest.xz().length() < 0.3 && (0.0..self.actors[index].height).contains(&nearest.y)
        })
    }

    /// Gives an actor another velocity from this tick on.
    pub fn turn(&mut self, actor: usize, velocity: Vec2) {
        let from = self.feet(actor, 0.0).xz();
        self.step(actor, from, from + velocity / 20.0);
    }
}

impl Stage for Lot {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        for (id, _) in (0..).zip(&self.actors).filter(|(_, actor)| actor.name == name && !actor.is_gone) {
            out.push(self.subject(id).unwrap());
        }
    }

    fn subject(&self, id: u64) -> Option<Subject> {
        let index = usize::try_from(id).ok()?;
        let actor = self.actors.get(index)?;
        let (feet, moved) = (self.feet(index, 1.0), self.feet(index, 1.0) - self.feet(index, 0.0));
        let subject =
            Subject::new(id, feet.into()).with_airborne(actor.airborne).with_heading(Heading::of(moved.into()));
        Some(subject.with_motion(moved.into(), 0.0).with_size(actor.height, 0.3))
    }

    fn label(&self, id: u64) -> Option<&str> {
        Some(&self.actors.get(id as usize)?.name)
    }

    fn ground(&self, at: [f32; 2]) -> f32 {
        let step = |(place, way, height): (Vec2, Vec2, f32)| {
            height * ((Vec2::from(at) - place).dot(way) / 0.4).clamp(0.0, 1.0)
        };
        self.slope.dot(at.into()) + self.cliff.map_or(0.0, step)
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let (from, way) = (Vec3::from(probe.from()), Vec3::from(probe.to()) - Vec3::from(probe.from()));
        let figures =
            (0..self.actors.len()).filter(|index| probe.stops_at(*index as u64) && !self.actors[*index].is_gone);
        let fraction = 1.0 + if self.ignores_the_future { 0.0 } else { 20.0 * probe.seconds_ahead() };
        let figures = figures.map(|index| (self.feet(index, fraction).xz(), 0.3, self.actors[index].height));
        let hits = self.props.iter().copied().chain(figures).filter_map(|(middle, radius, height)| {
            let (along, length) = (way.xz().normalize_or(Vec2::X), way.xz().length().max(1e-6));
            let half_chord = ((radius + probe.radius()).powi(2) - along.perp_dot(middle - from.xz()).powi(2)).sqrt();
            let [enters, leaves] =
                [-half_chord, half_chord].map(|half| (along.dot(middle - from.xz()) + half) / length);
            let lowest = (from.y + way.y * enters.max(0.0)).min(from.y + way.y * leaves.min(1.0));
            (enters < 1.0 && leaves > 0.0 && lowest < self.ground(middle.into()) + height + probe.radius())
                .then_some(enters.max(0.0) * way.length())
        });
        hits.reduce(f32::min).map(Hit::at)
    }
}

/// One scene, playing on a lot.
pub struct Shoot {
    /// The stage.
    pub lot: Lot,
    /// The window's size.
    pub window: [u32; 2],
    /// What happens on each tick after the first.
    pub plot: Box<dyn FnMut(&mut Lot)>,
    /// The screen's presenter.
    pub presenter: Presenter,
    /// The viewer's settings.
    pub comfort: Comfort,
    ledger: Ledger,
}

impl Shoot {
    /// `keys` are those of the scene. It has no bars, so its picture is the window. A script starts out empty.
    #[track_caller]
    pub fn new(lot: Lot, keys: &str, window: [u32; 2]) -> Self {
        let reader = SceneReader::new().with_files(|name| Ok(Source::new(name, "fn choose(action) {}")));
        let scenes = reader
            .parse(&Source::new("scenes", &format!("[scenes.s]\nletterbox = false\n{keys}")))
            .unwrap_or_else(|errors| panic!("{errors}"));
        let mut ledger = Ledger::new(A.into());
        ledger.begin_tick();
        ledger.play(scenes.get("s").unwrap().rule(), A.into()).unwrap();
        Self { lot, window, ledger, comfort: Comfort::new(), plot: Box::new(|_| {}), presenter: Presenter::new(scenes) }
    }

    /// The frame with this number at this rate, and the lot. Ticks that it passes over are not seen.
    pub fn frame(&mut self, number: u32, fps: u32) -> (Frame<'_>, &Lot) {
        while self.lot.tick < number * 20 / fps {
            self.lot.tick += 1;
            (self.plot)(&mut self.lot);
            self.ledger.begin_tick();
        }
        let view = View::new(A, Pose::default(), self.window).with_fraction((number * 20 % fps) as f32 / fps as f32);
        (self.presenter.frame(&self.ledger, &Skips::new(), &self.lot, &view.with_comfort(self.comfort)), &self.lot)
    }
}

/// Where a camera shows a point, from -1 to 1 rightward and upward. One behind it is infinitely far out.
pub fn on_screen(camera: &Camera, window: [u32; 2], point: Vec3) -> Vec2 {
    let size = Vec2::new(window[0] as f32, window[1] as f32);
    camera
        .project(point.into())
        .map_or(Vec2::INFINITY, |pixel| (Vec2::from(pixel) / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0))
}

/// The keys of a scene in which so many actors walk for a minute, with a line, a span and music.
pub fn procession(actors: usize) -> String {
    let each = |entry: &dyn Fn(usize) -> String| (0..actors).map(entry).collect::<String>();
    format!(
        "actors = [{}]\nacts = [{}]
        shots = [{{ at = 0, kind = 'chase', subject = 'a0' }}]
        lines = [{{ at = 0, hold = 60, speaker = 'a0', to = 'a1', text = 'Keep up', voice = 'up.ogg', gesture = 'point' }}]
        signals = [{{ at = 0, until = 60, name = 'mark', on = 'a0' }}, {{ at = 1, name = 'ping' }}]
        sounds = [{{ at = 0, cue = 'drum', bus = 'music', loop = true }}]",
        each(&|index| format!("{{ name = 'a{index}', kind = 'archer', at = [0, {index}] }},")),
        each(&|index| format!("{{ at = 0, who = 'a{index}', walk = [[30, {index}], [40, 0], [60, {index}]], until = 60 }},")),
    )
}
