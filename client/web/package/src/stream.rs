//! A match's turns. `stream.ts` is what a game sees of this.

use intercut_net::{Due, Invite, MatchSetup, Options, RelayAddress, Speed, Status, TurnStream};
use intercut_present::{SceneReader, command_bytes};
use intercut_sim::{GameId, NEWEST_ENGINE_RULES, PlayerId, Scenario, Tick};
use intercut_web_link::{Link, Seat, now, options};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::ledger::Ledger;
use crate::scenes::Scenes;
use crate::values::{Bytes, Result, export, import};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Terms {
    game: String,
    rules: Option<u32>,
    seed: Option<u64>,
    seats: Vec<String>,
    setup: Option<Vec<u8>>,
    last_tick: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Player {
    name: Option<String>,
    host_key: Option<String>,
    spare: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Next<'a> {
    Start,
    Restore { state: Bytes<'a> },
    Turn { orders: Vec<Order<'a>> },
}

#[derive(Serialize)]
struct Order<'a> {
    seat: usize,
    bytes: Bytes<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    seat: Option<usize>,
    seat_names: Vec<&'a str>,
    seed: String,
    setup: Bytes<'a>,
    invites: Option<Invites>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invites {
    play: String,
    spectate: String,
}

#[derive(Serialize)]
struct Notice {
    kind: &'static str,
    text: String,
}

/// What a host decides.
#[wasm_bindgen]
pub struct Setup(MatchSetup);

#[wasm_bindgen]
impl Setup {
    /// Reads a `Match`.
    #[wasm_bindgen(constructor)]
    pub fn new(terms: JsValue, scenes: &Scenes) -> Result<Setup> {
        let terms: Terms = import(terms, "the match")?;
        let game = GameId::new(terms.game, terms.rules.unwrap_or(1), NEWEST_ENGINE_RULES);
        let scenario = Scenario::from_encoded(game, terms.setup.unwrap_or_default()).with_seed(terms.seed.unwrap_or(0));
        let scenario = terms.seats.into_iter().map(intercut_sim::Seat::human).fold(scenario, Scenario::with_seat);
        let setup =
            MatchSetup::new(scenario.with_scenes(scenes.rules.iter().cloned())).with_files(scenes.scenes.files());
        Ok(Self(terms.last_tick.map(Tick::new).into_iter().fold(setup, MatchSetup::with_last_tick)))
    }
}

fn player_options(player: JsValue, seat: Seat) -> Result<Options> {
    let Player { name, host_key, spare } = import(player, "the player")?;
    Ok(options(&name.unwrap_or_default(), seat, spare.as_deref())?.with_host_key(host_key.unwrap_or_default()))
}

/// A link that will make a match.
#[wasm_bindgen]
pub fn host(relay: &str, setup: Setup, player: JsValue, seat: Seat) -> Result<Link> {
    let relay: RelayAddress = relay.parse()?;
    Ok(Link::new(intercut_net::Link::host_opaque(&relay, setup.0, player_options(player, seat)?)?, &relay))
}

/// A link that will enter one.
#[wasm_bindgen]
pub fn join(invite: &str, game: &str, rules: u32, player: JsValue, seat: Seat) -> Result<Link> {
    let invite: Invite = invite.parse()?;
    Ok(Link::new(intercut_net::Link::join_opaque(&invite, game, rules, player_options(player, seat)?)?, invite.relay()))
}

/// A stream that has been let in.
#[wasm_bindgen]
pub struct Turns(TurnStream);

#[allow(missing_docs, reason = "`stream.ts` documents each")]
#[wasm_bindgen]
impl Turns {
    pub fn of(link: &Link) -> Result<Option<Turns>> {
        Ok(link.inner().poll_stream()?.map(Self))
    }

    pub fn alone(setup: Setup) -> Result<Turns> {
        Ok(Self(TurnStream::alone(setup.0, Options::new())?))
    }

    pub fn entry(&self) -> Result<JsValue> {
        let scenario = self.0.setup().scenario();
        export(&Entry {
            seat: self.0.seat().map(PlayerId::index),
            seat_names: scenario.seats().iter().map(|seat| seat.name()).collect(),
            seed: scenario.seed().to_string(),
            setup: Bytes(scenario.encoded_setup()),
            invites: self
                .0
                .invites()
                .map(|it| Invites { play: it.play().to_string(), spectate: it.spectate().to_string() }),
        })
    }

    pub fn scenes(&self) -> Scenes {
        let setup = self.0.setup();
        Scenes { scenes: SceneReader::new().read_sent(setup.files()).0, rules: setup.scenario().scenes().into() }
    }

    pub fn poll(&mut self, ledger: &mut Ledger) -> Result<JsValue> {
        let due = self.0.poll(now(), &mut ledger.0)?;
        export(&match &due {
            Some(Due::Start) => Some(Next::Start),
            Some(Due::Restore(state)) => Some(Next::Restore { state: Bytes(state) }),
            Some(Due::Turn(orders)) => Some(Next::Turn {
                orders: orders
                    .iter()
                    .map(|(player, bytes)| Order { seat: player.index(), bytes: Bytes(bytes) })
                    .collect(),
            }),
            _ => None,
        })
    }

    #[wasm_bindgen(js_name = endTurn)]
    pub fn end_turn(&mut self, ledger: &mut Ledger, state: &[u8], is_last: bool) -> Result {
        if is_last {
            self.0.finish()?;
        }
        Ok(self.0.end_turn(&mut ledger.0, xxh3_64(state), Some(state))?)
    }

    pub fn send(&mut self, order: &[u8]) -> Result {
        Ok(self.0.order(order)?)
    }

    pub fn command(&mut self, ledger: &Ledger, commands: &[u8]) {
        for command in command_bytes::decode(commands) {
            self.0.command(&ledger.0, command);
        }
    }

    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&mut self, is_paused: bool) -> Result {
        Ok(if is_paused { self.0.request_pause() } else { self.0.request_resume() }?)
    }

    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, factor: f64) -> Result {
        Ok(self.0.request_speed(factor.to_string().parse::<Speed>()?)?)
    }

    pub fn chat(&mut self, text: &str) -> Result {
        Ok(self.0.chat(text)?)
    }

    pub fn notice(&mut self) -> Result<JsValue> {
        let notice = self.0.poll_notice();
        export(&notice.map(|notice| Notice { kind: notice.name(), text: notice.describe(self.0.setup().scenario()) }))
    }

    pub fn leave(&mut self) -> Result {
        Ok(self.0.leave()?)
    }

    #[wasm_bindgen(getter)]
    pub fn status(&self) -> String {
        match self.0.status() {
            Status::Lobby => "lobby",
            Status::Stalled => "stalled",
            Status::Paused => "paused",
            Status::Reconnecting => "reconnecting",
            Status::CatchingUp => "catchingUp",
            Status::Confirming => "confirming",
            Status::Finished => "finished",
            Status::Closed => "closed",
            _ => "playing",
        }
        .into()
    }

    #[wasm_bindgen(getter)]
    pub fn fraction(&self) -> f32 {
        self.0.fraction()
    }

    #[wasm_bindgen(getter)]
    pub fn speed(&self) -> f32 {
        self.0.clock_rate()
    }

    #[wasm_bindgen(getter, js_name = isLive)]
    pub fn is_live(&self) -> bool {
        self.0.is_live()
    }

    #[wasm_bindgen(getter)]
    pub fn hash(&self) -> String {
        self.0.hash().to_string()
    }
}
