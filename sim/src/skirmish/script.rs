//! What triggers hear and do under any rules, and the order in which they fire under rules 1.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::{Action, Land, Map, Name, Order, Outcome, Skirmish, Trigger, UnitId, When, orders};
use crate::{Ending, Event, Fx, PlayOptions, PlayerSet, PlayingId, Step, Tick};

/// What has happened on this tick that could set a trigger off.
#[derive(Default)]
pub(super) struct Cues {
    pub(super) events: Vec<Event<Order>>,
    /// A trigger's index, and the first unit to enter its region. Sorted.
    pub(super) arrivals: Vec<(usize, UnitId)>,
    /// The names that have lost their last unit. Sorted.
    pub(super) deaths: Vec<Name>,
}

/// What a trigger's actions need to know of the event that set it off.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cause {
    /// Who came, or fell.
    pub(super) unit: Option<UnitId>,
    pub(super) killer: Option<UnitId>,
    /// The playing that took the viewers of the one that ended.
    pub(super) replaced_by: Option<PlayingId>,
    /// Whether the scenes that it plays must wait their turn.
    pub(super) is_queued: bool,
}

impl When {
    /// Whether the time or an arrival sets off the trigger with this index.
    pub(super) fn in_the_world(&self, index: usize, now: Tick, arrivals: &[(usize, UnitId)]) -> Option<Cause> {
        match self {
            When::Time(wait) => {
                let (now, wait) = (now.get(), wait.get());
                (now >= wait && now % wait.max(1) == 0).then(Cause::default)
            }
            When::Enters { .. } => {
                let found = arrivals.binary_search_by_key(&index, |arrival| arrival.0).ok();
                found.map(|found| Cause { unit: Some(arrivals[found].1), ..Cause::default() })
            }
            When::Dies(_) | When::SceneEnded { .. } => None,
        }
    }

    pub(super) fn at_the_end_of(&self, ending: &Ending) -> Option<Cause> {
        let When::SceneEnded { scene, reason } = self else { return None };
        let is_it = ending.scene() == scene && reason.is_none_or(|reason| reason == ending.reason());
        is_it.then(|| Cause { replaced_by: ending.replaced_by(), ..Cause::default() })
    }
}

impl Skirmish {
    /// Who has entered a region since the last tick. Call it after units move and before any is removed.
    pub(super) fn arrivals(&mut self, map: &Map, grid: &Grid) -> Vec<(usize, UnitId)> {
        let Some(first_new) = self.take_newcomers(grid) else { return Vec::new() };
        let armed = map.triggers.iter().enumerate().filter(|(index, trigger)| trigger.repeat || !self.fired[*index]);
        armed.filter_map(|(index, trigger)| Some((index, self.arrival(&trigger.when, first_new, grid)?))).collect()
    }

    /// The first id that triggers have not seen, unless no unit is new or has moved. None can then have arrived anywhere.
    pub(super) fn take_newcomers(&mut self, grid: &Grid) -> Option<UnitId> {
        let first_new = self.roster.take_first_new();
        let mut units = self.roster.units.iter().enumerate().rev();
        units.any(|(index, unit)| unit.id >= first_new || grid.start_of(index) != unit.at).then_some(first_new)
    }

    /// The first unit that has walked into the region, or is new and in it.
    pub(super) fn arrival(&self, when: &When, first_new: UnitId, grid: &Grid) -> Option<UnitId> {
        let When::Enters { region, owners, .. } = when else { return None };
        let inside = grid.within(region.grown(Fx::ONE));
        let entered = inside.filter(|&unit| {
            let was_at = grid.start_of(unit).wide();
            let unit = &self.roster.units[unit];
            let is_news = unit.id >= first_new || !region.contains(was_at);
            owners.contains(unit.owner) && region.contains(unit.at()) && is_news
        });
        entered.min().map(|unit| self.roster.units[unit].id)
    }

    /// Fires triggers in file order, each at most once a tick, and goes round again while their actions end scenes.
    pub(super) fn run_triggers(&mut self, land: &Land, cx: &mut Step<'_, Self>, mut cues: Cues) {
        let map = cx.setup();
        // How many of the events each trigger has looked at.
        let mut seen = alloc::vec![0; map.triggers.len()];
        loop {
            let events_before = cues.events.len();
            for (index, trigger) in map.triggers.iter().enumerate() {
                if self.fired[index] && !trigger.repeat {
                    continue;
                }
                let events = &cues.events[core::mem::replace(&mut seen[index], cues.events.len())..];
                let cause = self.cause(index, trigger, cx.tick(), events, &cues);
                let Some(cause) = cause.filter(|_| self.fired_now.insert(index as u32)) else { continue };
                self.fired[index] = true;
                cx.mark(trigger.label.as_str());
                if let (When::Enters { call_it: Some(name), .. }, Some(unit)) = (&trigger.when, cause.unit) {
                    self.roster.rename(*name, unit);
                }
                for action in &trigger.actions {
                    self.act(action, &cause, land, cx);
                }
                cues.events.extend(self.take_events(land, cx));
            }
            if cues.events.len() == events_before {
                return;
            }
        }
    }

    fn cause(&self, index: usize, trigger: &Trigger, now: Tick, events: &[Event<Order>], cues: &Cues) -> Option<Cause> {
        let ended = |event: &Event<Order>| match event {
            Event::SceneEnded(ending) => trigger.when.at_the_end_of(ending),
            _ => None,
        };
        let natural = match &trigger.when {
            When::Dies(name) => cues.deaths.binary_search(name).is_ok().then(Cause::default),
            When::SceneEnded { .. } => events.iter().find_map(ended),
            When::Time(_) | When::Enters { .. } => trigger.when.in_the_world(index, now, &cues.arrivals),
        };
        natural.or_else(|| (trigger.forced_on == Some(now)).then(|| self.forced_cause(&trigger.when)))
    }

    /// In a rehearsal, the nearest unit that could have entered a region stands in for the one that would have.
    pub(super) fn forced_cause(&self, when: &When) -> Cause {
        let When::Enters { region, owners, .. } = when else { return Cause::default() };
        let middle = (region.from + region.to) * Fx::HALF;
        let theirs = self.units().iter().filter(|unit| owners.contains(unit.owner));
        let nearest = theirs.min_by_key(|unit| (unit.at() - middle).length_squared());
        Cause { unit: nearest.map(|unit| unit.id), ..Cause::default() }
    }

    pub(super) fn act(&mut self, action: &Action, cause: &Cause, land: &Land, cx: &mut Step<'_, Self>) {
        match action {
            Action::Spawn(squad) => self.roster.spawn(squad, &land.tiles),
            Action::Order(name, command) => {
                let group: Vec<usize> = self.roster.indices_of(*name).collect();
                orders::command(&mut self.roster.units, &group, command, &land.tiles);
            }
            Action::Give(player, gold) => self.gold[player.index()] = self.gold[player.index()].saturating_add(*gold),
            Action::Play { scene, audience, protect } => {
                _ = self.play(scene, *audience, *protect, PlayOptions::new(), cause, cx)
            }
            Action::Stop(scene) => cx.stop(scene),
            Action::Win(team) => _ = self.end.outcome.get_or_insert(Outcome::Won(*team)),
        }
    }

    pub(super) fn play(
        &mut self,
        scene: &str,
        audience: PlayerSet,
        protect: bool,
        mut options: PlayOptions,
        cause: &Cause,
        cx: &mut Step<'_, Self>,
    ) -> Option<PlayingId> {
        options.is_queued |= cause.is_queued;
        // A scene that follows a replaced one leaves the replacer its viewers. One that waits takes nobody's.
        let waits = options.is_queued || cx.fixed.scenes.get(scene).is_some_and(|scene| scene.is_transmission());
        let replacer = cause.replaced_by.filter(|_| !waits).and_then(|playing| cx.ledger().playing(playing));
        let audience = (audience & cx.humans()) - replacer.map_or(PlayerSet::EMPTY, |it| it.audience());
        // Past the limit of playings a `play` does nothing, as a spawn does past that of units.
        let playing = cx.play_with(scene, audience, &options).ok()?;
        self.protected.extend(protect.then_some((playing, audience)));
        Some(playing)
    }
}
