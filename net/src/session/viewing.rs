//! A viewer's commands: each goes once, and again if it was sealed and the ledger does not show it.

use std::collections::VecDeque;

use intercut_sim::{Ledger, PlayerId, PlayingId, Record, ViewerAction, ViewerCommand};

use super::TurnStream;
use crate::turn::Command;

/// A rollback goes back a few seconds, in which nobody answers more questions than this.
const KEPT_VOTES: usize = 16;

#[derive(Default)]
pub(super) struct Viewing {
    /// Those that have been sent, and have not come back in a turn.
    on_their_way: Vec<ViewerCommand>,
    /// This player's last vote in each of the latest playings.
    votes: VecDeque<ViewerCommand>,
}

impl Viewing {
    /// Notes which of them a turn holds.
    pub(super) fn see(&mut self, turn: &[Record], seat: Option<PlayerId>) {
        for record in turn {
            let is_it = |sent: &ViewerCommand| match *record {
                Record::Skip { player, playing, .. } => Some(player) == seat && playing == sent.playing(),
                Record::Viewer { player, command, .. } => Some(player) == seat && command == *sent,
                _ => false,
            };
            if let Some(index) = self.on_their_way.iter().position(is_it) {
                self.on_their_way.remove(index);
            }
        }
    }

    /// The session has gone to another state, so those that were on their way may never be seen.
    pub(super) fn forget_what_was_sent(&mut self) {
        self.on_their_way.clear();
    }

    fn last_vote_on_its_way(&self, playing: PlayingId) -> Option<ViewerCommand> {
        let is_vote =
            |sent: &&ViewerCommand| sent.playing() == playing && matches!(sent.action(), ViewerAction::Vote(_));
        self.on_their_way.iter().rfind(is_vote).copied()
    }
}

impl TurnStream {
    pub(super) fn skip(&mut self, ledger: &Ledger, playing: PlayingId) {
        let Some(playing) = ledger.playing(playing).filter(|playing| playing.scene().skippable()) else {
            return;
        };
        let (id, skip) = (playing.id(), ViewerCommand::new(playing, ViewerAction::Skip));
        if self.skips.insert_scene(id, skip.scene()) {
            // Intercut 0.1 can take over the seat of a match that has its rules, and its file has no scenes.
            let scene = (ledger.engine_rules() > 1).then_some(skip.scene());
            self.files.note(|seat_file| seat_file.note_skip(id, scene));
        }
        self.send_unless_known(ledger, skip);
    }

    /// Sends a viewer's command, unless it is on its way or would change nothing. So a frame's commands can be given on
    /// every frame. A spectator's skip frees their screen, and their other commands do nothing.
    pub fn command(&mut self, ledger: &Ledger, command: ViewerCommand) {
        match command.action() {
            ViewerAction::Skip => self.skip(ledger, command.playing()),
            ViewerAction::Vote(_) => {
                if self.send_unless_known(ledger, command) {
                    let votes = &mut self.viewing.votes;
                    votes.retain(|vote| vote.playing() != command.playing());
                    votes.push_front(command);
                    votes.truncate(KEPT_VOTES);
                }
            }
            _ => _ = self.send_unless_known(ledger, command),
        }
    }

    /// Sends the skip and the vote that were made here and that the ledger lacks, after a crash or a rollback.
    pub(super) fn repeat_commands(&mut self, ledger: &Ledger) {
        self.skips.forget_unplayed(ledger);
        let Some(playing) = self.seat.and_then(|seat| ledger.playing_for(seat)) else { return };
        let skip = self.skips.covers(playing).then(|| ViewerCommand::new(playing, ViewerAction::Skip));
        let vote = self.viewing.votes.iter().find(|vote| vote.playing() == playing.id()).copied();
        for command in skip.into_iter().chain(vote) {
            self.send_unless_known(ledger, command);
        }
    }

    /// Says whether it was sent.
    fn send_unless_known(&mut self, ledger: &Ledger, command: ViewerCommand) -> bool {
        let Some(seat) = self.seat else { return false };
        let is_news = match (command.action(), self.viewing.last_vote_on_its_way(command.playing())) {
            // The ledger may show this very option, and be about to show another.
            (ViewerAction::Vote(_), Some(last)) => last != command,
            _ => ledger.counts(seat, command) && !self.viewing.on_their_way.contains(&command),
        };
        let has_rules_1 = ledger.engine_rules() == 1;
        let is_sent =
            is_news && self.send(if has_rules_1 { Command::Skip(command.playing()) } else { Command::Viewer(command) });
        self.viewing.on_their_way.extend(is_sent.then_some(command));
        is_sent
    }
}
