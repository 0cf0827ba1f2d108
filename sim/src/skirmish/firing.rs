//! Runs a story's triggers. They hear what happens one thing at a time, and each time in file order.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::combat::Kill;
use super::deaths::Deaths;
use super::script::Cause;
use super::story::{Amount, FIRST_PROP_ID, Performer, Play, StoryAction, StoryTrigger, StoryWhen};
use super::story_state::{Pending, StoryState};
use super::{Land, MAX_UNITS, Order, Skirmish, UnitId, When};
use crate::{Event, PlayOptions, Step, Ticks};

/// How often triggers may set each other off on one tick. What is over waits for the next.
const MAX_KNOCK_ON_FIRINGS: usize = 10_000;
/// Firings that wait. There is room for one for each unit, and any more are dropped.
const MAX_PENDING: usize = MAX_UNITS;

/// Something that triggers can hear.
enum News {
    /// A beat, an answer or an end.
    Scene(Event<Order>),
    /// The time, who has entered which trigger's region, and who fell in battle.
    World(Vec<(usize, UnitId)>, Deaths),
    Killed(Deaths),
}

/// How a piece of news came about on this tick.
#[derive(Clone, Default)]
struct Lineage {
    /// The triggers whose actions led to it.
    triggers: Vec<u32>,
    /// Whether it goes back to a beat or an answer that a replacement brought.
    is_queued: bool,
}

struct Round<'r, 'a> {
    game: &'r mut Skirmish,
    land: &'r Land,
    cx: &'r mut Step<'a, Skirmish>,
    news: VecDeque<(News, Lineage)>,
    knock_on_firings: usize,
}

impl Skirmish {
    pub(super) fn story(&mut self) -> &mut StoryState {
        self.end.story.get_or_insert_default()
    }

    /// A tick's triggers: first those that have waited for it, then what the ledger brought, then what happened in the
    /// world, and then whatever their own actions cause.
    pub(super) fn run_story(
        &mut self,
        land: &Land,
        cx: &mut Step<'_, Self>,
        events: Vec<Event<Order>>,
        kills: Vec<Kill>,
    ) {
        let now = cx.tick();
        let arrivals = self.story_arrivals(land);
        self.story().removed_now.clear();
        let deaths = self.bury(kills, &land.script);
        let due: Vec<Pending> = self.story().pending.extract_if(.., |pending| pending.due <= now).collect();
        let mut round = Round::new(self, land, cx, events);
        round.news.push_back((News::World(arrivals, deaths), Lineage::default()));
        for pending in due {
            round.fire(pending.trigger, pending.cause, Vec::new());
        }
        round.hear_all();

        if round.game.end.outcome.is_none() && !land.script.has_win {
            round.game.end.outcome = round.game.roster.last_team_standing(round.cx.setup());
        }
        if round.game.end.outcome.is_some() {
            round.cx.finish_after_scenes().expect("a story has engine rules 2");
            round.gather(&Lineage::default());
            round.hear_all();
        }
        let ledger = cx.ledger();
        let story = self.story();
        story.frozen.retain(|id| ledger.playings().iter().chain(ledger.waiting()).any(|playing| playing.id() == *id));
        story.forget_the_unmourned(ledger);
    }

    /// Lets the triggers hear the ends of the scenes that the end of the match stopped.
    pub(super) fn close_story(&mut self, land: &Land, cx: &mut Step<'_, Self>, events: Vec<Event<Order>>) {
        Round::new(self, land, cx, events).hear_all();
    }

    fn story_arrivals(&mut self, land: &Land) -> Vec<(usize, UnitId)> {
        let Some(first_new) = self.take_newcomers(&land.grid) else { return Vec::new() };
        let triggers = land.script.story.triggers.iter().enumerate();
        let arrivals = triggers.filter_map(|(index, trigger)| match &trigger.when {
            StoryWhen::Basic(when @ When::Enters { .. }) if self.is_armed(index as u32, trigger) => {
                Some((index, self.arrival(when, first_new, &land.grid)?))
            }
            _ => None,
        });
        arrivals.collect()
    }

    fn is_armed(&self, index: u32, trigger: &StoryTrigger) -> bool {
        let has_fired = self.end.story.as_ref().is_some_and(|story| story.fired.contains(&index));
        trigger.repeat || matches!(trigger.when, StoryWhen::Dies { each: true, .. }) || !has_fired
    }
}

impl<'r, 'a> Round<'r, 'a> {
    fn new(game: &'r mut Skirmish, land: &'r Land, cx: &'r mut Step<'a, Skirmish>, events: Vec<Event<Order>>) -> Self {
        let news = events.into_iter().map(|event| (News::Scene(event), Lineage::default())).collect();
        Self { game, land, cx, news, knock_on_firings: 0 }
    }

    fn hear_all(&mut self) {
        while let Some((news, lineage)) = self.news.pop_front() {
            for (index, trigger) in (0..).zip(&self.land.script.story.triggers) {
                for mut cause in self.causes(index, trigger, &news) {
                    if self.game.is_armed(index, trigger) {
                        cause.is_queued |= lineage.is_queued;
                        self.set_off(index, trigger, cause, &lineage);
                    }
                }
            }
        }
    }

    /// Each way in which a piece of news sets a trigger off.
    fn causes(&self, index: u32, trigger: &StoryTrigger, news: &News) -> Vec<Cause> {
        let now = self.cx.tick();
        let brought = |is_queued: bool| Cause { is_queued, ..Cause::default() };
        let natural: Vec<Cause> = match (&trigger.when, news) {
            (StoryWhen::Basic(When::Dies(name)), News::World(_, deaths) | News::Killed(deaths)) => {
                deaths.of(*name, false).collect()
            }
            (StoryWhen::Dies { name, each, .. }, News::World(_, deaths) | News::Killed(deaths)) => {
                deaths.of(*name, *each).collect()
            }
            (StoryWhen::Basic(when), News::World(arrivals, _)) => {
                Vec::from_iter(when.in_the_world(index as usize, now, arrivals))
            }
            (StoryWhen::Basic(when), News::Scene(Event::SceneEnded(ending))) => {
                Vec::from_iter(when.at_the_end_of(ending))
            }
            (StoryWhen::Beat { name, scene }, News::Scene(Event::Beat(beat))) => {
                let is_it = beat.name() == name && scene.as_ref().is_none_or(|scene| scene == beat.scene());
                Vec::from_iter(is_it.then(|| brought(beat.replaced_by().is_some())))
            }
            (StoryWhen::Answered { scene, option }, News::Scene(Event::Answered(answer))) => {
                let is_it = answer.scene() == scene && option.as_ref().is_none_or(|option| option == answer.option());
                Vec::from_iter(is_it.then(|| brought(answer.replaced_by().is_some())))
            }
            _ => Vec::new(),
        };
        if !natural.is_empty() || trigger.forced_on != Some(now) || !matches!(news, News::World(..)) {
            return natural;
        }
        alloc::vec![match &trigger.when {
            StoryWhen::Basic(when) => self.game.forced_cause(when),
            StoryWhen::Dies { name, .. } => Cause { unit: self.game.bearer_of(*name), ..Cause::default() },
            StoryWhen::Beat { .. } | StoryWhen::Answered { .. } => Cause::default(),
        }]
    }

    fn set_off(&mut self, index: u32, trigger: &StoryTrigger, cause: Cause, lineage: &Lineage) {
        self.game.story().fired.insert(index);
        self.knock_on_firings += usize::from(!lineage.triggers.is_empty());
        // A ring of triggers would otherwise never let the tick end.
        let is_over_limit = !lineage.triggers.is_empty() && self.knock_on_firings > MAX_KNOCK_ON_FIRINGS;
        let must_wait = lineage.triggers.contains(&index) || is_over_limit;
        let wait = trigger.after.max(Ticks::new(must_wait.into()));
        if wait == Ticks::ZERO {
            return self.fire(index, cause, lineage.triggers.clone());
        }
        self.give_names(trigger, &cause);
        let (due, pending) = (self.cx.tick() + wait, &mut self.game.story().pending);
        if pending.len() < MAX_PENDING {
            pending.push(Pending { due, trigger: index, cause });
        }
    }

    fn fire(&mut self, index: u32, cause: Cause, mut triggers: Vec<u32>) {
        let script = &self.land.script;
        let Some(trigger) = script.story.triggers.get(index as usize) else { return };
        if trigger.after > Ticks::ZERO && self.game.end.outcome.is_some() {
            return;
        }
        self.cx.mark(trigger.label.as_str());
        // A firing that has waited names its units again, since another may have taken the names meanwhile.
        self.give_names(trigger, &cause);
        triggers.push(index);
        let lineage = Lineage { triggers, is_queued: cause.is_queued };
        for action in &trigger.actions {
            match action {
                StoryAction::Basic(action) => self.game.act(action, &cause, self.land, self.cx),
                StoryAction::Play(play) => self.play(play, &cause),
                StoryAction::Kill(name) => {
                    self.news.push_back((News::Killed(self.game.kill(*name, script)), lineage.clone()))
                }
                StoryAction::Remove(name) => self.game.remove(*name, script),
            }
            self.gather(&lineage);
        }
    }

    fn give_names(&mut self, trigger: &StoryTrigger, cause: &Cause) {
        for (name, unit) in trigger.when.names_given().into_iter().zip([cause.unit, cause.killer]) {
            if let Some(name) = name {
                self.game.give_name(name, unit);
            }
        }
    }

    fn gather(&mut self, lineage: &Lineage) {
        let events = self.game.take_events(self.land, self.cx);
        self.news.extend(events.into_iter().map(|event| (News::Scene(event), lineage.clone())));
    }

    fn play(&mut self, play: &Play, cause: &Cause) {
        let mut options = PlayOptions::new().with_queue(play.queue).with_priority(play.priority);
        if let Some(wait) = play.expires {
            options = options.with_expiry(wait);
        }
        for (role, performer) in &play.cast {
            let subject = match *performer {
                Performer::Unit(name) => self.game.bearer_of(name).map(|unit| unit.0.into()),
                Performer::Prop(index) => Some(FIRST_PROP_ID + u64::from(index)),
            };
            if let Some(subject) = subject {
                options = options.with_cast(role, subject);
            }
        }
        for (name, amount) in &play.values {
            let value = match *amount {
                Amount::Number(number) => number,
                Amount::GoldOf(player) => self.game.gold(player).into(),
                Amount::CountOf(name) => self.game.named(name).count() as i64,
            };
            options = options.with_value(name, value);
        }
        let playing = self.game.play(&play.scene, play.audience, play.protect, options, cause, self.cx);
        self.game.story().frozen.extend(playing.filter(|_| play.freeze));
    }
}
