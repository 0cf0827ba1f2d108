//! What viewers' commands and their connections do to the ledger.

use super::{Change, Ledger};
use crate::{Decide, PlayerId, Playing, PlayingId, SceneKey, ViewerAction, ViewerCommand};

impl Ledger {
    /// Records a skip. One that is stale, repeated, from outside the audience or on an unskippable
    /// scene does nothing.
    pub fn skip(&mut self, player: PlayerId, playing: PlayingId) {
        self.act(player, playing, ViewerAction::Skip);
    }

    /// Records a viewer's command, if it [counts](Self::counts).
    pub fn command(&mut self, player: PlayerId, command: ViewerCommand) {
        if self.counts(player, command) {
            self.act(player, command.playing(), command.action());
        }
    }

    /// Whether a command would change anything now. It would not if it is stale, repeated or foreign, or is for another
    /// scene or for no option on offer. Under engine rules 1, only a skip can.
    ///
    /// A screen sends its commands until they no longer count, so one that a rollback has lost goes again.
    pub fn counts(&self, player: PlayerId, command: ViewerCommand) -> bool {
        self.shown(command.playing()).is_some_and(|playing| {
            command.scene() == SceneKey::of(playing.scene.id()) && playing.takes(player, command.action())
        })
    }

    /// Records a departure, and says whether the player was connected.
    pub fn leave(&mut self, player: PlayerId) -> bool {
        let was_here = self.connected.contains(player);
        if was_here {
            self.connected.remove(player);
            self.changes.push(Change::Left(player));
        }
        was_here
    }

    /// Records a return, and says whether the player was away.
    pub fn rejoin(&mut self, player: PlayerId) -> bool {
        let was_away = (self.humans - self.connected).contains(player);
        if was_away {
            self.connected.insert(player);
            self.changes.push(Change::Returned(player));
        }
        was_away
    }

    /// A playing that a screen may have shown: one that is active, or was interrupted and waits.
    fn shown(&self, id: PlayingId) -> Option<&Playing> {
        self.playing(id).or_else(|| self.waiting().iter().find(|playing| playing.id == id && playing.has_started()))
    }

    fn act(&mut self, player: PlayerId, id: PlayingId, action: ViewerAction) {
        if !self.shown(id).is_some_and(|playing| playing.takes(player, action)) {
            return;
        }
        let waiting = self.queue.iter_mut().flat_map(|queue| &mut queue.waiting);
        let Some(playing) = self.playings.iter_mut().chain(waiting).find(|playing| playing.id == id) else { return };
        match (action, &mut playing.progress) {
            (ViewerAction::Skip, _) => {
                playing.skipped.insert(player);
                self.changes.push(Change::Skipped { playing: id, player });
            }
            (ViewerAction::Vote(index), Some(progress)) => {
                progress.votes.retain(|vote| vote.0 != player);
                progress.votes.push((player, index));
                progress.votes.sort();
                let option = playing.option_id(index).into();
                self.changes.push(Change::Voted { playing: id, player, option });
            }
            (ViewerAction::Reached(stops), Some(progress)) => {
                progress.reached[player.index()] = stops;
                // Their screen is free, so from here on they count as having skipped.
                if usize::from(stops) == playing.scene.stops().count() {
                    progress.finished.insert(player);
                    playing.skipped.insert(player);
                }
            }
            (ViewerAction::Vote(_) | ViewerAction::Reached(_), None) => {}
        }
    }
}

impl Playing {
    fn takes(&self, player: PlayerId, action: ViewerAction) -> bool {
        match (action, &self.progress) {
            _ if !self.audience.contains(player) => false,
            (ViewerAction::Skip, _) => self.scene.skippable() && !self.skipped.contains(player),
            (ViewerAction::Vote(index), Some(progress)) => {
                let is_a_race = self.scene.question().is_some_and(|question| question.decide() == Decide::First);
                let is_in_time = !is_a_race || (progress.has_opened && progress.votes.is_empty());
                self.offers(index) && is_in_time && self.vote_of(player) != Some(index)
            }
            (ViewerAction::Reached(stops), Some(_)) => {
                let is_news = stops > self.reached(player) && !self.skipped.contains(player);
                self.scene.allows_next_line() && is_news && usize::from(stops) <= self.scene.stops().count()
            }
            (ViewerAction::Vote(_) | ViewerAction::Reached(_), None) => false,
        }
    }
}
