//! A session with no relay.

use std::fs::File;
use std::time::Duration;

use intercut_net::{LogReader, MatchSetup, Options, Session, Speed, Status, Verdict, verify};
use intercut_sim::EndReason;
use intercut_tests::theatre::{Cue, Theatre, play};

const FRAME: Duration = Duration::from_micros(16_667);

struct Player {
    session: Session<Theatre>,
    now: Duration,
}

impl Player {
    fn new(humans: usize, options: Options) -> Self {
        let setup = MatchSetup::new(Theatre::scenario(humans, &[(10, play("long")), (600, Cue::Finish)]));
        Self { session: Session::alone(setup, options).unwrap(), now: Duration::from_secs(1000) }
    }

    /// Gives the match's time in ticks.
    fn frames(&mut self, count: u32, each: Duration) -> f32 {
        for _ in 0..count {
            self.now += each;
            self.session.update(self.now, |_| {}).unwrap();
        }
        self.session.simulation().tick().get() as f32 + self.session.fraction()
    }
}

#[test]
fn one_player_orders_skips_and_finishes_with_a_log_that_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let (log, state) = (folder.path().join("alone.iclog"), folder.path().join("state"));
    // The second seat has nobody, and holds up neither the start nor the skip.
    let mut player = Player::new(2, Options::new().with_log(&log).with_state(&state));
    player.frames(60, FRAME);
    assert_eq!((player.session.status(), player.session.invites().is_none()), (Status::Playing, true));
    player.session.order(&vec![7]).unwrap();
    player.session.skip(player.session.ledger().playings()[0].id());
    player.frames(4, FRAME);
    let game = player.session.game();
    assert_eq!((game.orders.len(), game.ends[0].1), (1, EndReason::Skipped));

    player.frames(2000, FRAME);
    assert_eq!(player.session.status(), Status::Finished);
    let report = verify::<Theatre>(LogReader::new(File::open(log).unwrap()).unwrap()).unwrap();
    assert_eq!((report.verdict(), report.hash()), (&Verdict::Ok, player.session.simulation().hash()));
    assert!(!state.exists());
}

#[test]
fn its_clock_is_the_callers_at_any_frame_rate_and_a_hitch_costs_no_catching_up() {
    for frame in [3, 7, 16, 33, 130].map(Duration::from_millis) {
        let mut player = Player::new(1, Options::new());
        let mut last = player.frames(30, frame);
        for _ in 0..100 {
            let time = player.frames(1, frame);
            assert!((time - last - frame.as_secs_f32() * 20.0).abs() < 1e-3, "{last} to {time} in {frame:?}");
            last = time;
        }
        assert!((player.frames(1, Duration::from_secs(3600)) - last - 10.0).abs() < 1e-3);
        assert_eq!((player.session.status(), player.session.poll_notice()), (Status::Playing, None));
    }
}

#[test]
fn it_pauses_for_as_long_as_it_likes_and_changes_speed() {
    let mut player = Player::new(1, Options::new());
    player.frames(60, FRAME);
    player.session.request_pause().unwrap();
    let paused = player.frames(10, FRAME);
    assert_eq!(player.frames(2 * 3600, Duration::from_millis(500)), paused);
    assert_eq!(player.session.status(), Status::Paused);
    player.session.request_resume().unwrap();
    player.session.request_speed(Speed::from_percent(200).unwrap()).unwrap();
    let resumed = player.frames(10, FRAME);
    assert!((player.frames(60, FRAME) - resumed - 40.0).abs() < 0.1);
}
