//! A match's turns.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use godot::prelude::*;
use intercut_net::{Due, Invite, MatchSetup, Options, OrderError, RelayAddress, SessionError, Status, TurnStream};
use intercut_present::SceneReader;
use intercut_sim::{GameId, NEWEST_ENGINE_RULES, Scenario, Seat};
use xxhash_rust::xxh3::xxh3_64;

use crate::convert::{self, field, list, message, optional, table};
use crate::screen::IntercutScreen;

#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub(crate) struct IntercutStream {
    /// Dialling blocks, so it has a thread.
    dialling: Option<JoinHandle<Result<TurnStream, SessionError>>>,
    live: Option<TurnStream>,
}

#[godot_api]
impl IntercutStream {
    /// With no relay, the match is for this player alone.
    #[func]
    fn host(&mut self, relay: String, terms: VarDictionary, screen: Gd<IntercutScreen>) -> GString {
        message(setup(&terms, &screen.bind()).and_then(|setup| {
            let options = options(&terms)?;
            if relay.is_empty() {
                return self.dial(move || TurnStream::alone(setup, options));
            }
            let relay = relay.parse::<RelayAddress>().map_err(|error| error.to_string())?;
            self.dial(move || TurnStream::host(&relay, setup, options))
        }))
    }

    #[func]
    fn join(&mut self, invite: String, terms: VarDictionary) -> GString {
        message(invite.parse::<Invite>().map_err(|error| error.to_string()).and_then(|invite| {
            let (game, options) = (game(&terms)?, options(&terms)?);
            self.dial(move || TurnStream::connect(&invite, game.name(), game.rules(), options))
        }))
    }

    /// What is due, by its `kind`. It is empty if nothing is.
    #[func]
    fn poll(&mut self, mut screen: Gd<IntercutScreen>, now: f64) -> VarDictionary {
        let screen = &mut *screen.bind_mut();
        let due = match self.dialling.take_if(|thread| thread.is_finished()) {
            Some(thread) => match thread.join() {
                Ok(dialled) => dialled.map(|live| enter(self.live.insert(live), screen)).map_err(|it| it.to_string()),
                Err(_) => Err("Intercut has a bug: it panicked as it dialled".into()),
            },
            None => self.next_due(screen, now).map_err(|error| error.to_string()),
        };
        due.unwrap_or_else(|message| table([("kind", "failed".to_variant()), ("message", message.to_variant())]))
    }

    /// `state` is the whole game, which is hashed on every tick and kept now and then.
    #[func]
    fn end_turn(&mut self, mut screen: Gd<IntercutScreen>, state: PackedByteArray, is_last: bool) -> GString {
        let Some(live) = &mut self.live else { return GString::new() };
        let (state, finished) = (state.as_slice(), if is_last { live.finish() } else { Ok(()) });
        let ended = finished.and_then(|()| live.end_turn(&mut screen.bind_mut().ledger, xxh3_64(state), Some(state)));
        message(ended.map_err(|error| error.to_string()))
    }

    #[func]
    fn send_commands(&mut self, screen: Gd<IntercutScreen>) {
        let (Some(live), screen) = (&mut self.live, screen.bind()) else { return };
        for command in screen.kept.frame().commands() {
            live.command(&screen.ledger, command);
        }
    }

    #[func]
    fn send(&mut self, order: PackedByteArray) -> GString {
        self.ask(|live| live.order(order.as_slice()))
    }

    #[func]
    fn set_paused(&mut self, is_paused: bool) -> GString {
        self.ask(|live| if is_paused { live.request_pause() } else { live.request_resume() })
    }

    #[func]
    fn chat(&mut self, text: String) -> GString {
        self.ask(|live| live.chat(&text))
    }

    /// A kind and a text, or nothing.
    #[func]
    fn take_notice(&mut self) -> PackedStringArray {
        let notice = self.live.as_mut().and_then(|live| Some((live.poll_notice()?, live.setup().scenario())));
        let texts = notice.iter().flat_map(|(notice, scenario)| [notice.name().into(), notice.describe(scenario)]);
        texts.map(|text: String| GString::from(&text)).collect()
    }

    #[func]
    fn state(&self) -> VarDictionary {
        let Some(live) = &self.live else { return VarDictionary::new() };
        table([
            ("fraction", live.fraction().to_variant()),
            ("speed", live.clock_rate().to_variant()),
            ("is_live", live.is_live().to_variant()),
            ("is_finished", (live.status() == Status::Finished).to_variant()),
            ("hash", live.hash().to_string().to_variant()),
        ])
    }
}

impl IntercutStream {
    fn dial(&mut self, dial: impl FnOnce() -> Result<TurnStream, SessionError> + Send + 'static) -> Result<(), String> {
        self.dialling = Some(thread::Builder::new().spawn(dial).map_err(|error| error.to_string())?);
        Ok(())
    }

    fn ask(&mut self, request: impl FnOnce(&mut TurnStream) -> Result<(), OrderError>) -> GString {
        message(self.live.as_mut().map_or(Err(OrderError::Offline), request).map_err(|error| error.to_string()))
    }

    fn next_due(&mut self, screen: &mut IntercutScreen, now: f64) -> Result<VarDictionary, SessionError> {
        let Some(live) = &mut self.live else { return Ok(VarDictionary::new()) };
        let unseen = (live.is_live() && !screen.has_seen_tick).then(|| screen.ledger.clone());
        let due = live.poll(Duration::try_from_secs_f64(now).unwrap_or_default(), &mut screen.ledger)?;
        if let (Some(Due::Turn(_)), Some(unseen)) = (&due, unseen) {
            // Another tick has come, so the one before it gets no frame.
            screen.catch_up_with(&unseen);
        }
        screen.seat = live.seat();
        if due.is_some() {
            screen.changes_taken = 0;
            screen.has_seen_tick = false;
        }
        Ok(match due {
            Some(Due::Start) => table([("kind", "start".to_variant())]),
            Some(Due::Restore(state)) => {
                table([("kind", "restore".to_variant()), ("state", PackedByteArray::from(state).to_variant())])
            }
            Some(Due::Turn(orders)) => {
                let orders = orders.into_iter().map(|(player, bytes)| {
                    let seat = convert::seat(Some(player)).to_variant();
                    table([("seat", seat), ("bytes", PackedByteArray::from(bytes).to_variant())])
                });
                let tick = screen.ledger.tick().get().to_variant();
                table([("kind", "turn".to_variant()), ("tick", tick), ("orders", list(orders))])
            }
            _ => VarDictionary::new(),
        })
    }
}

/// A screen that has no scenes of its own shows the host's.
fn enter(live: &TurnStream, screen: &mut IntercutScreen) -> VarDictionary {
    let scenario = live.setup().scenario();
    if screen.scenes.iter().len() == 0 {
        screen.scenes = SceneReader::new().read_sent(live.setup().files()).0;
    }
    screen.match_rules = Some(scenario.scenes().into());
    screen.seat_names = scenario.seats().iter().map(|seat| seat.name().into()).collect();
    screen.skips = live.skips().clone();
    screen.remake();
    table([
        ("kind", "entered".to_variant()),
        ("seat", convert::seat(live.seat()).to_variant()),
        ("seed", scenario.seed().cast_signed().to_variant()),
        ("setup", PackedByteArray::from(scenario.encoded_setup()).to_variant()),
        ("invite", optional(live.invites().map(|it| it.play().to_string()))),
        ("spectator_invite", optional(live.invites().map(|it| it.spectate().to_string()))),
    ])
}

fn game(terms: &VarDictionary) -> Result<GameId, String> {
    let name: String = field(terms, "game")?.unwrap_or_default();
    Ok(GameId::new(name, field(terms, "rules")?.unwrap_or(1), NEWEST_ENGINE_RULES))
}

fn setup(terms: &VarDictionary, screen: &IntercutScreen) -> Result<MatchSetup, String> {
    let bytes: PackedByteArray = field(terms, "setup")?.unwrap_or_default();
    let seed: i64 = field(terms, "seed")?.unwrap_or(0);
    let mut scenario = Scenario::from_encoded(game(terms)?, bytes.to_vec()).with_seed(seed.cast_unsigned());
    for name in field::<PackedStringArray>(terms, "seats")?.unwrap_or_default().as_slice() {
        scenario = scenario.with_seat(Seat::human(name.to_string()));
    }
    Ok(MatchSetup::new(scenario.with_scenes(screen.scenes.rules())).with_files(screen.scenes.files()))
}

fn options(terms: &VarDictionary) -> Result<Options, String> {
    let text = |key| field::<String>(terms, key).map(Option::unwrap_or_default);
    let mut options = Options::new().with_name(text("name")?).with_host_key(text("host_key")?);
    let (log, state) = (text("log")?, text("state")?);
    if !log.is_empty() {
        options = options.with_log(log);
    }
    let spare = text("spare")?;
    if !spare.is_empty() {
        options = options.with_spare(spare.parse().map_err(|error| format!("the spare: {error}"))?);
    }
    Ok(if state.is_empty() { options } else { options.with_state(state) })
}
