//! Runs a map's triggers.

use alloc::vec::Vec;

use super::grid::Grid;
use super::{Action, Land, Map, Name, Outcome, Region, Skirmish, Trigger, UnitId, When, orders};
use crate::{Ending, Fx, PlayerSet, PlayingId, Step, Tick};

/// What has happened on this tick that could set a trigger off.
#[derive(Default)]
pub(super) struct Cues {
    pub(super) endings: Vec<Ending>,
    /// A trigger's index, and the first unit to enter its region. Sorted.
    pub(super) arrivals: Vec<(usize, UnitId)>,
    /// The names that have lost their last unit. Sorted.
    pub(super) deaths: Vec<Name>,
}

/// What a trigger's actions need to know of the event that set it off.
#[derive(Default)]
struct Cause {
    unit: Option<UnitId>,
    replaced_by: Option<PlayingId>,
}

impl Skirmish {
    /// Who has entered a region since the last tick. Call it after units move and before any is removed.
    pub(super) fn arrivals(&mut self, map: &Map, grid: &Grid) -> Vec<(usize, UnitId)> {
        let first_new = self.roster.take_first_new();
        let armed = map.triggers.iter().enumerate().filter(|(index, trigger)| trigger.repeat || !self.fired[*index]);
        let arrival = |(index, trigger): (usize, &Trigger)| {
            let When::Enters { region, owners, .. } = &trigger.when else { return None };
            let inside = grid.within(region.grown(Fx::ONE));
            let entered = inside.filter(|&unit| {
                let (was_at, unit) = (grid.start_of(unit).wide(), &self.roster.units[unit]);
                let is_news = unit.id >= first_new || !region.contains(was_at);
                owners.contains(unit.owner) && region.contains(unit.at()) && is_news
            });
            entered.min().map(|unit| (index, self.roster.units[unit].id))
        };
        armed.filter_map(arrival).collect()
    }

    /// Fires triggers in file order, and goes round again while their actions end scenes.
    pub(super) fn run_triggers(&mut self, land: &Land, cx: &mut Step<'_, Self>, mut cues: Cues) {
        let map = cx.setup();
        // How many of the endings each trigger has looked at.
        let mut seen = alloc::vec![0; map.triggers.len()];
        loop {
            let endings_before = cues.endings.len();
            for (index, trigger) in map.triggers.iter().enumerate() {
                if self.fired[index] && !trigger.repeat {
                    continue;
                }
                let endings = &cues.endings[core::mem::replace(&mut seen[index], cues.endings.len())..];
                let cause = self.cause(index, trigger, cx.tick(), endings, &cues);
                let Some(cause) = cause.filter(|_| self.fired_now.insert(index as u32)) else { continue };
                self.fired[index] = true;
                cx.mark(trigger.label.as_str());
                if let (When::Enters { call_it: Some(name), .. }, Some(unit)) = (&trigger.when, cause.unit) {
                    self.roster.rename(*name, unit);
                }
                for action in &trigger.actions {
                    self.act(action, &cause, land, cx);
                }
                self.take_events(land, cx, &mut cues.endings);
            }
            if cues.endings.len() == endings_before {
                return;
            }
        }
    }

    fn cause(&self, index: usize, trigger: &Trigger, now: Tick, endings: &[Ending], cues: &Cues) -> Option<Cause> {
        let natural = match &trigger.when {
            When::Time(wait) => {
                let (now, wait) = (now.get(), wait.get());
                (now >= wait && now % wait.max(1) == 0).then(Cause::default)
            }
            When::Enters { .. } => {
                let found = cues.arrivals.binary_search_by_key(&index, |arrival| arrival.0).ok();
                found.map(|found| Cause { unit: Some(cues.arrivals[found].1), replaced_by: None })
            }
            When::Dies(name) => cues.deaths.binary_search(name).is_ok().then(Cause::default),
            When::SceneEnded { scene, reason } => endings
                .iter()
                .find(|ending| ending.scene() == scene && reason.is_none_or(|reason| reason == ending.reason()))
                .map(|ending| Cause { unit: None, replaced_by: ending.replaced_by() }),
        };
        natural.or_else(|| {
            (trigger.forced_on == Some(now)).then(|| match &trigger.when {
                When::Enters { region, owners, .. } => Cause { unit: self.nearest(region, *owners), replaced_by: None },
                _ => Cause::default(),
            })
        })
    }

    fn nearest(&self, region: &Region, owners: PlayerSet) -> Option<UnitId> {
        let middle = (region.from + region.to) * Fx::HALF;
        let theirs = self.units().iter().filter(|unit| owners.contains(unit.owner));
        theirs.min_by_key(|unit| (unit.at() - middle).length_squared()).map(|unit| unit.id)
    }

    fn act(&mut self, action: &Action, cause: &Cause, land: &Land, cx: &mut Step<'_, Self>) {
        match action {
            Action::Spawn(squad) => self.roster.spawn(squad, &land.tiles),
            Action::Order(name, command) => {
                let group: Vec<usize> = self.roster.indices_of(*name).collect();
                orders::command(&mut self.roster.units, &group, command, &land.tiles);
            }
            Action::Give(player, gold) => self.gold[player.index()] = self.gold[player.index()].saturating_add(*gold),
            Action::Play { scene, audience, protect } => {
                let replacer = cause.replaced_by.and_then(|playing| cx.ledger().playing(playing));
                let audience = (*audience & cx.humans()) - replacer.map_or(PlayerSet::EMPTY, |it| it.audience());
                // Past the limit of playings a `play` does nothing, as a spawn does past that of units.
                if let (Ok(playing), true) = (cx.play(scene, audience), *protect) {
                    self.protected.push((playing, audience));
                }
            }
            Action::Stop(scene) => cx.stop(scene),
            Action::Win(team) => _ = self.outcome.get_or_insert(Outcome::Won(*team)),
        }
    }
}
