//! A match through Intercut's relay, or alone with a log.

use std::marker::PhantomData;

use bevy::prelude::*;
use intercut_net::{MatchId, Notice, Session, SessionError, Status};
use intercut_present::SceneReader;
use intercut_sim::Game;

use crate::cutscenes::Presenting;
use crate::ledger::OwnClock;
use crate::{Cutscenes, IntercutSystems, SceneChange, SceneLedger, Script};

/// The most ticks on one frame, so that a player who is far behind still gets frames.
const TICKS_PER_FRAME: usize = 40;

/// Steps the [`Match`] of `G` whenever there is one, in place of the plugin's own clock, and sends this player's skips
/// and votes. Until a [`Script`] has loaded, the scenes are those that the host sent.
pub struct MatchPlugin<G>(PhantomData<fn() -> G>);

/// This player's session. Insert it to play, and remove it to leave.
#[derive(Resource, Deref, DerefMut)]
pub struct Match<G: Game<Cache: Sync, Order: Sync> + Sync>(pub Session<G>);

/// News from the match. An error is its last.
#[derive(Message, Clone, Debug, Deref)]
pub struct MatchNotice(pub Result<Notice, SessionError>);

impl<G> Default for MatchPlugin<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: Game<Cache: Sync, Order: Sync> + Sync> Plugin for MatchPlugin<G> {
    fn build(&self, app: &mut App) {
        let follow = (enter::<G>, step::<G>).chain().run_if(resource_exists::<Match<G>>);
        let left = leave.run_if(resource_removed::<Match<G>>);
        app.add_message::<MatchNotice>()
            .add_systems(PreUpdate, (left, follow).chain().in_set(IntercutSystems::Step))
            .add_systems(PostUpdate, send::<G>.after(IntercutSystems::Present).run_if(resource_exists::<Match<G>>));
    }

    fn finish(&self, app: &mut App) {
        app.world_mut().remove_resource::<OwnClock>();
    }
}

/// The match that this screen is showing, and whether its failure has been told.
#[derive(Resource)]
struct Entered {
    id: MatchId,
    has_failed: bool,
}

fn enter<G: Game<Cache: Sync, Order: Sync> + Sync>(
    mut commands: Commands,
    (session, entered, script): (Res<Match<G>>, Option<Res<Entered>>, Option<Res<Script>>),
    mut presenting: Presenting,
    mut ledger: ResMut<SceneLedger>,
) {
    // A mission that is played alone has the same id each time that it starts over.
    let starts_over = session.status() == Status::Lobby && ledger.0 != *session.ledger();
    if !starts_over && entered.is_some_and(|entered| entered.id == session.match_id()) {
        return;
    }
    commands.insert_resource(Entered { id: session.match_id(), has_failed: false });
    ledger.0.clone_from(session.ledger());
    presenting.viewing.seat_names = session.setup().scenario().seats().iter().map(|seat| seat.name().into()).collect();
    presenting.cutscenes.forget();
    presenting.cutscenes.skips.clone_from(session.skips());
    if script.is_none() || presenting.cutscenes.scenes().is_none() {
        let (scenes, errors) = SceneReader::new().read_sent(session.setup().files());
        if !errors.is_empty() {
            warn!("the host's scenes may not show as written:\n{errors}");
        }
        presenting.cutscenes.set_scenes(scenes);
    }
}

fn leave(mut commands: Commands, mut ledger: ResMut<SceneLedger>, mut cutscenes: ResMut<Cutscenes>) {
    commands.remove_resource::<Entered>();
    *ledger = SceneLedger::default();
    cutscenes.forget();
}

fn step<G: Game<Cache: Sync, Order: Sync> + Sync>(
    time: Res<Time<Real>>,
    (mut session, mut entered): (ResMut<Match<G>>, ResMut<Entered>),
    mut presenting: Presenting,
    mut ledger: ResMut<SceneLedger>,
    (mut changes, mut notices): (MessageWriter<SceneChange>, MessageWriter<MatchNotice>),
) {
    for count in 0..TICKS_PER_FRAME {
        match session.step(time.elapsed()) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) => {
                if !std::mem::replace(&mut entered.has_failed, true) {
                    notices.write(MatchNotice(Err(error)));
                }
                break;
            }
        }
        // Another tick has come, so the one before it gets no frame.
        if count > 0 && presenting.viewing.is_live {
            presenting.catch_up(&ledger);
        }
        ledger.0.clone_from(session.ledger());
        changes.write_batch(ledger.changes().iter().cloned().map(SceneChange));
    }
    notices.write_batch(std::iter::from_fn(|| session.poll_notice()).map(|notice| MatchNotice(Ok(notice))));
    let viewing = &mut presenting.viewing;
    viewing.seat = session.seat();
    viewing.fraction = session.fraction();
    viewing.speed = session.clock_rate();
    // A match that has failed must not leave the screen locked in a scene.
    viewing.is_live = session.is_live() && !entered.has_failed;
}

fn send<G: Game<Cache: Sync, Order: Sync> + Sync>(mut session: ResMut<Match<G>>, cutscenes: Res<Cutscenes>) {
    for command in cutscenes.frame().commands() {
        session.command(command);
    }
}
