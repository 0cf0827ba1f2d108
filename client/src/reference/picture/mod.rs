//! How the reference game looks: its models, and what is drawn of them on one frame.

mod acting;
mod characters;
mod clips;
mod effects;
mod ground;
mod idling;
mod models;
mod painter;
mod scenery;
mod wardrobe;

use glam::Vec3;
use intercut_present::{Frame, Heading, Performance, Subject};
use intercut_sim::skirmish::{Map, UnitId};
use intercut_sim::{PlayerId, Scenario};
use intercut_tools::picture::{Drawing, Gpu, Instance, Renderer, Rgb, TEAM_COLOURS};

use self::acting::Motion;
use self::characters::Puppet;
use self::models::Model;
pub(crate) use self::painter::Painter;
use self::scenery::Scenery;
pub(crate) use self::wardrobe::dressing;
use super::moments::Moments;
use super::world::{Figure, World, floats, kind_named, model_scale};

/// Something this far outside the view can still throw a shadow into it.
const SHADOW_REACH: f32 = 3.0;

/// A renderer that has the game's models, and this map's land.
pub(crate) fn renderer(gpu: Gpu, map: &Map) -> Renderer {
    Renderer::new::<Model>(gpu, ground::of_map(map))
}

/// What is the same on every frame of a match.
pub(crate) struct Setting {
    scenery: Scenery,
    colours: Vec<Rgb>,
}

impl Setting {
    pub(crate) fn new(scenario: &Scenario, map: &Map) -> Self {
        let named = |seat: &intercut_sim::Seat| {
            TEAM_COLOURS.iter().find(|(name, _)| name.eq_ignore_ascii_case(seat.name())).map(|it| it.1)
        };
        let taken: Vec<_> = scenario.seats().iter().map(named).collect();
        let mut spare = TEAM_COLOURS.iter().map(|it| it.1).filter(|colour| !taken.contains(&Some(*colour)));
        Self {
            scenery: Scenery::new(map),
            colours: taken.iter().filter_map(|colour| colour.or_else(|| spare.next())).collect(),
        }
    }

    pub(crate) fn colour(&self, player: PlayerId) -> Rgb {
        self.colours.get(player.index()).copied().unwrap_or_default()
    }
}

/// The world on one frame. It is kept from frame to frame, so that its lists are reused.
pub(crate) struct WorldDrawing {
    pub(crate) drawing: Drawing,
    /// The ids of those whom a scene hides or has a double for, in order.
    hidden: Vec<u64>,
    /// The world's seconds within the hour, which is as much as a float holds finely enough.
    clock: f32,
}

impl WorldDrawing {
    pub(crate) fn new() -> Self {
        Self { drawing: Drawing::new::<Model>(), hidden: Vec::new(), clock: 0.0 }
    }

    /// Starts afresh with the world as `frame` shows it.
    pub(crate) fn prepare(&mut self, set: &Setting, world: &World, frame: &Frame<'_>, moments: &Moments) {
        let fraction = frame.fraction();
        self.drawing.begin(frame);
        self.clock = (world.seconds(fraction) % 3600.0) as f32;
        let looks = world.looks();
        for standing in
            set.scenery.standing.iter().filter(|it| it.prop.is_none_or(|prop| !looks.props.contains_key(&prop)))
        {
            self.drawing.add(standing.model, standing.instance, standing.radius);
        }
        for (prop, look) in looks.props.iter().filter_map(|(index, look)| Some((world.land().props.get(*index)?, look)))
        {
            let (feet, scale) = (set.scenery.on_ground(floats(prop.at)), model_scale(prop));
            if let Some(id) =
                look.character.filter(|_| self.drawing.sees(feet, scale * (look.height + look.radius) + SHADOW_REACH))
            {
                let instance = Instance::new(feet, prop.heading.into()).scaled(Vec3::splat(scale)).dyed([200; 3]);
                Puppet::of(id, looks).draw_prop(&mut self.drawing, instance, self.clock);
            }
        }
        for (model, instance) in set.scenery.grass(self.drawing.eye) {
            self.drawing.add(model, instance, 0.3);
        }

        self.add_figures(set, world, frame);
        for span in frame.spans().iter().filter(|span| span.name() == "mark") {
            self.mark(span, frame, world);
        }
        for (effect, progress) in moments.effects(world.seconds(fraction)) {
            self.effect(effect, progress);
        }
        for (at, way) in world.arrows(fraction) {
            let mut instance = Instance::new(at, Heading::of(way.into()));
            instance.scale_and_pitch[3] = -way.normalize_or_zero().y.asin();
            self.drawing.add(Model::Arrow, instance, 1.0);
        }
    }

    fn add_figures(&mut self, set: &Setting, world: &World, frame: &Frame<'_>) {
        let id_of = |performance: &Performance<'_>| performance.subject().id();
        let (actors, mut parts): (Vec<_>, Vec<_>) = frame.performances().partition(Performance::is_actor);
        parts.sort_by_key(id_of);
        let part_of =
            |figure: &Figure| parts.binary_search_by_key(&figure.id.0.into(), id_of).ok().map(|it| &parts[it]);

        self.hidden.clear();
        for span in frame.spans().iter().filter(|span| span.name() == "hide") {
            self.hidden.extend(effects::subjects_of(span, frame, world).as_slice().iter().map(Subject::id));
        }
        for actor in &actors {
            if let Some(figure) = figure_of(actor, world).filter(|_| !self.hidden.contains(&id_of(actor))) {
                self.add_figure(&figure, Some(actor), set, world, frame);
            }
        }
        self.hidden.extend(actors.iter().map(id_of));
        self.hidden.sort_unstable();
        for figure in world.figures() {
            if !self.hides(figure.id) {
                self.add_figure(figure, part_of(figure), set, world, frame);
            }
        }
        for (figure, seconds, sunk) in world.fallen(frame.fraction()) {
            if !self.hides(figure.id) {
                let instance = acting::fallen(figure, part_of(figure), seconds, sunk);
                let instance = instance.dyed(set.colour(figure.owner));
                match figure.look.character {
                    Some(id) if self.drawing.sees(figure.feet, reach(figure)) => {
                        Puppet::of(id, world.looks()).draw_fallen(&mut self.drawing, figure, instance, seconds, sunk);
                    }
                    Some(_) => {}
                    None => self.drawing.add(acting::model(figure), instance, SHADOW_REACH),
                }
            }
        }
    }

    fn add_figure(
        &mut self,
        figure: &Figure,
        part: Option<&Performance<'_>>,
        set: &Setting,
        world: &World,
        frame: &Frame<'_>,
    ) {
        // A camera inside a figure is looking through its eyes, or has been pressed against it by a wall.
        let from_feet = self.drawing.eye - figure.feet_at(frame.fraction());
        let holds_the_eye = from_feet.with_y(0.0).length() < 0.42 && from_feet.y < figure.height() + 0.1;
        if !self.drawing.sees(figure.feet, reach(figure)) || holds_the_eye {
            return;
        }
        let motion = Motion::of(figure, frame.fraction(), self.clock);
        let instance = acting::pose(figure, part, motion).dyed(set.colour(figure.owner));
        match figure.look.character {
            Some(id) => Puppet::of(id, world.looks()).draw(&mut self.drawing, figure, part, instance, motion),
            None => self.drawing.push(acting::model(figure), instance),
        }
    }

    /// Whether the scene on this frame leaves a unit out of the picture.
    pub(crate) fn hides(&self, unit: UnitId) -> bool {
        self.hidden.binary_search(&unit.0.into()).is_ok()
    }

    /// How many units, living or fallen, it holds.
    #[cfg(feature = "test-hooks")]
    pub(crate) fn figures(&self) -> usize {
        Model::FIGURES.iter().map(|model| self.drawing.count(*model)).sum()
    }

    /// Adds a ring on the ground, round a selected unit or where an order points.
    pub(crate) fn ring(&mut self, at: Vec3, radius: f32, colour: Rgb) {
        self.drawing.add(
            Model::Ring,
            Instance::new(at, Heading::default()).scaled(Vec3::new(radius, 0.6, radius)).dyed(colour),
            radius,
        );
    }
}

/// How far from its feet a figure or its shadow can show.
fn reach(figure: &Figure) -> f32 {
    SHADOW_REACH.max(1.7 * figure.height())
}

/// A double looks like its unit. Any other actor wears the colours of the first unit of its kind.
fn figure_of(actor: &Performance<'_>, world: &World) -> Option<Figure> {
    let (id, kind) = (actor.subject().id(), actor.kind().and_then(kind_named));
    let modelled = actor.model().and_then(|model| world.looks().actors.get(model).copied());
    let look = modelled.or(kind.map(|kind| world.looks().of_kind(kind)));
    let mut units = world.figures().iter().chain(world.fallen(0.0).map(|fallen| fallen.0));
    if let Some(unit) = units.clone().find(|unit| actor.is_double() && u64::from(unit.id.0) == id) {
        return Some(Figure::of_actor(
            actor,
            unit.id,
            (kind.unwrap_or(unit.kind), look.unwrap_or(unit.look)),
            unit.owner,
        ));
    }
    let owner = units.find(|unit| Some(unit.kind) == kind).map_or(PlayerId::FIRST, |unit| unit.owner);
    Some(Figure::of_actor(actor, UnitId(id as u32 % 1000), (kind?, look?), owner))
}
