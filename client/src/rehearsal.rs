//! Reaches a scene with no players, and steps the world under it.

use intercut_present::read::Names;
use intercut_present::{Frame, Pose, Presenter, Scene, View};
use intercut_sim::skirmish::{Action, Map, Skirmish, When};
use intercut_sim::{Change, Ledger, PlayerId, Scenario, SetupError, Simulation, Skips, TICKS_PER_SECOND, Tick};

use crate::LoadedMap;
use crate::cli::FrameRate;
use crate::exit::{Exit, Failure};
use crate::world::{World, overview};

/// How long a map is played in the hope that a scene starts: ten minutes.
const PATIENCE: Tick = Tick::new(600 * TICKS_PER_SECOND);

/// A scene on a screen of its own, at its whole length, whatever would end it sooner in a match.
pub(crate) struct Rehearsal {
    sim: Simulation<Skirmish>,
    world: World,
    ledger: Ledger,
    presenter: Presenter,
    own: Pose,
}

/// The scene that `--scene` names, in any case. A map's only scene needs no naming.
pub(crate) fn choose<'a>(map: &'a LoadedMap, id: Option<&str>) -> Result<&'a Scene, Failure> {
    let ids: Names = map.scenes().iter().map(Scene::id).collect();
    let index = id.map_or((ids.spellings().len() == 1).then_some(0), |id| ids.find(id));
    index.and_then(|index| map.scenes().iter().nth(index)).ok_or_else(|| {
        Exit::BadInput.because(match id {
            Some(id) => format!("the map has no scene named `{id}`. {}", ids.advice(id)),
            None => format!("name a scene with --scene. {}", ids.advice("")),
        })
    })
}

/// The time of each of a scene's frames: its number over the frame rate.
pub(crate) fn frame_times(scene: &Scene, fps: FrameRate) -> impl ExactSizeIterator<Item = f64> + use<> {
    let frames = (scene.length().as_secs_f64() * fps.0 - 1e-6).ceil() as u32;
    (0..frames).map(move |frame| f64::from(frame) / fps.0)
}

impl Rehearsal {
    pub(crate) fn new(map: &LoadedMap, scene: &Scene) -> Result<Self, SetupError> {
        let (scenario, start) = plan(map, scene.id())?;
        let mut sim = Simulation::start(&scenario)?;
        while sim.next_tick() < start {
            sim.step(&[]);
        }
        let mut world = World::new(&sim);
        sim.step(&[]);
        world.capture(&sim);
        let mut ledger = Ledger::new(PlayerId::FIRST.into());
        ledger.begin_tick();
        ledger.play(scene.rule(), PlayerId::FIRST.into()).map_err(SetupError::new)?;
        let own = overview(&sim, scenario.humans().iter().next());
        Ok(Self { sim, world, ledger, presenter: Presenter::new(map.scenes().clone()), own })
    }

    /// The frame so many seconds into the scene, how far it is between ticks, and the world. Time only goes forward.
    pub(crate) fn frame(&mut self, seconds: f64, window: [u32; 2]) -> (Frame<'_>, f32, &World) {
        // A frame that falls on a tick must not be rounded into the one before.
        let ticks = seconds * f64::from(TICKS_PER_SECOND) + 1e-9;
        while f64::from(self.ledger.next_tick().get()) <= ticks {
            self.sim.step(&[]);
            self.world.capture(&self.sim);
            self.ledger.begin_tick();
        }
        let fraction = ticks.fract() as f32;
        let view = View::new(PlayerId::FIRST, self.own, window).with_fraction(fraction);
        (self.presenter.frame(&self.ledger, &Skips::new(), &self.world, &view), fraction, &self.world)
    }
}

/// A scenario in which the scene starts, and the tick on which it does. Where playing without orders never
/// starts it, its trigger is fired, after those that bring on what it needs. One that nothing plays is shown on tick 0.
fn plan(map: &LoadedMap, scene: &str) -> Result<(Scenario, Tick), SetupError> {
    let original = map.setup().scenario();
    let natural = Run::of(original, scene)?;
    if let Some(start) = natural.start {
        return Ok((original.clone(), start));
    }
    let mut forced = map.map().clone();
    let chain = needed_triggers(map, scene, &natural);
    for (index, tick) in chain.into_iter().zip(natural.settled.get()..) {
        forced.triggers[index].forced_on = Some(Tick::new(tick));
    }
    // A rehearsal goes on whoever wins.
    forced.triggers.iter_mut().for_each(|trigger| trigger.actions.retain(|action| !matches!(action, Action::Win(_))));
    let scenario = Scenario::new::<Skirmish>(&forced)?.with_seed(original.seed());
    let scenario = original.seats().iter().cloned().fold(scenario, Scenario::with_seat);
    let scenario = original.scenes().iter().cloned().fold(scenario, Scenario::with_scene);
    let start = Run::of(&scenario, scene)?.start;
    Ok((scenario, start.unwrap_or(Tick::ZERO)))
}

/// What playing a map without orders shows.
struct Run {
    start: Option<Tick>,
    /// The last tick on which a trigger fired for the first time.
    settled: Tick,
    fired: Names,
}

impl Run {
    fn of(scenario: &Scenario, scene: &str) -> Result<Self, SetupError> {
        let mut sim = Simulation::<Skirmish>::start(scenario)?;
        let mut run = Self { start: None, settled: Tick::ZERO, fired: Names::new() };
        let is_played = sim.setup().triggers.iter().any(|trigger| plays(&trigger.actions, scene));
        while is_played && run.start.is_none() && !sim.is_finished() && sim.next_tick() <= PATIENCE {
            sim.step(&[]);
            if sim
                .ledger()
                .changes()
                .iter()
                .any(|change| matches!(change, Change::Started(it) if it.scene().id() == scene))
            {
                run.start = Some(sim.tick());
            }
            for mark in sim.marks() {
                let known = run.fired.spellings().len();
                if run.fired.insert(mark) == known {
                    run.settled = sim.tick();
                }
            }
        }
        Ok(run)
    }
}

fn plays(actions: &[Action], scene: &str) -> bool {
    actions.iter().any(|action| matches!(action, Action::Play { scene: played, .. } if played == scene))
}

/// The unfired triggers that bring on the scene's subjects, and then the one that plays it.
fn needed_triggers(map: &LoadedMap, scene: &str, natural: &Run) -> Vec<usize> {
    let Map { triggers, names, .. } = map.map();
    let Some(own) = triggers.iter().position(|trigger| plays(&trigger.actions, scene)) else { return Vec::new() };
    let subjects: Names = map.scenes().get(scene).into_iter().flat_map(Scene::subjects).collect();
    let brings_on_a_subject = |index: &usize| {
        let trigger = &triggers[*index];
        let called = if let When::Enters { call_it, .. } = trigger.when { call_it } else { None };
        let spawned = trigger
            .actions
            .iter()
            .filter_map(|action| if let Action::Spawn(squad) = action { squad.name } else { None });
        natural.fired.find(&trigger.label).is_none()
            && spawned.chain(called).any(|name| subjects.find(&names[name.0 as usize]).is_some())
    };
    (0..triggers.len()).filter(|index| *index != own).filter(brings_on_a_subject).chain([own]).collect()
}
