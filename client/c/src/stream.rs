//! Entering a match, and all of it that is outside its turns.

use std::ffi::c_char;
use std::fs::File;

use intercut_net::{
    Due, Invite, LogError, LogReader, MatchSetup, Options, OrderError, RelayAddress, SessionError, Speed, Status,
    TurnLog, TurnStream,
};
use intercut_present::SceneReader;
use intercut_sim::{GameId, NEWEST_ENGINE_RULES, Scenario, Seat, Tick};

use crate::boundary::{
    Texts, Versioned, bad, create, fill, item, list, optional_text, read, read_or_zero, text, texts,
};
use crate::error::{Error, IntercutResult, Result, guard};
use crate::handles::Handle;
use crate::ledger::{player, seat_of};
use crate::scenes::{IntercutScenes, Script};

/// The turns of one match: through a relay, alone, or from a log.
pub struct IntercutStream;

impl Handle for IntercutStream {
    type Object = Feed;
    const NAME: &'static str = "stream";
}

pub(crate) struct Feed {
    pub(crate) source: Source,
    /// What the last poll gave.
    pub(crate) due: Option<Due>,
    /// Whether that was a turn which has yet to be ended.
    pub(crate) is_in_turn: bool,
    /// Names and invites, which last as long as the stream, and the last notice.
    texts: Texts,
    notice: Texts,
}

pub(crate) enum Source {
    Live(Box<TurnStream>),
    Log(Box<TurnLog>),
}

impl Source {
    fn setup(&self) -> &MatchSetup {
        match self {
            Self::Live(live) => live.setup(),
            Self::Log(log) => log.setup(),
        }
    }

    fn live(&self) -> Option<&TurnStream> {
        if let Self::Live(live) = self { Some(live) } else { None }
    }
}

impl From<Source> for Feed {
    fn from(source: Source) -> Self {
        Self { source, due: None, is_in_turn: false, texts: Texts::default(), notice: Texts::default() }
    }
}

impl From<SessionError> for Error {
    fn from(error: SessionError) -> Self {
        let is_misuse = matches!(error, SessionError::Misuse(_));
        if is_misuse { bad(error) } else { IntercutResult::MatchFailed.because(error) }
    }
}

impl From<OrderError> for Error {
    fn from(error: OrderError) -> Self {
        IntercutResult::Refused.because(error)
    }
}

pub(crate) fn with_live(stream: *mut IntercutStream, work: impl FnOnce(&mut TurnStream) -> Result) -> Result {
    IntercutStream::with(stream, |feed| match &mut feed.source {
        Source::Live(live) => work(live),
        Source::Log(_) => Err(IntercutResult::Refused.because("a replay has no relay to send to")),
    })
}

/// What a host decides, and every player is sent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutMatch {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// Tells your game's matches from others'.
    pub game: *const c_char,
    /// Raise it whenever the game's behaviour or its snapshots change.
    pub rules: u32,
    /// For the game's random numbers, and for lotteries.
    pub seed: u64,
    /// From 1 to 16. The match starts when all are taken.
    pub seat_count: u32,
    /// The name of each.
    pub seat_names: *const *const c_char,
    /// It may be null.
    pub scenes: *const IntercutScenes,
    /// Anything that the game starts from, such as its map.
    pub setup: *const u8,
    /// Its length.
    pub setup_length: usize,
    /// The tick after which it ends, whatever the game does. With 0, there is none.
    pub last_tick: u32,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutMatch {}

/// A player's own choices. Any text may be null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutPlayer {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// What others see.
    pub name: *const c_char,
    /// A new file, for their log of the match.
    pub log: *const c_char,
    /// A folder, with which the same invite and name return to the seat after a crash.
    pub state: *const c_char,
    /// What a relay may need before it makes a match.
    pub host_key: *const c_char,
    /// A second relay's address. For a host, the match goes on there if the first is lost. It is shown the same key.
    pub spare: *const c_char,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutPlayer {}

/// Where a stream stands.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum IntercutStatus {
    /// The relay is waiting for players.
    Lobby = 0,
    /// Turns come as they fall due.
    Playing = 1,
    /// The next turn is overdue.
    Stalled = 2,
    /// The match stands still.
    Paused = 3,
    /// The relay is being dialled again.
    Reconnecting = 4,
    /// The game is well behind, and runs as fast as it can.
    CatchingUp = 5,
    /// The game has finished here, and the others' hashes are awaited.
    Confirming = 6,
    /// Everyone agrees on the end, or a replay has run out.
    Finished = 7,
    /// A poll has failed.
    Closed = 8,
}

/// How a stream stands. What it points at lasts as long as the stream.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutStreamState {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// An `IntercutStatus`.
    pub status: u32,
    /// This player's, or `INTERCUT_NO_SEAT`.
    pub seat: i32,
    /// For the view. Draw the game that far from the tick before to the last one.
    pub fraction: f32,
    /// For the view.
    pub speed: f32,
    /// Whether the game has caught up. Until it has, its ticks are the past, so take no frames for them.
    pub is_live: u8,
    /// What the players compare: the hash of the game and the ledger after the last turn.
    pub hash: u64,
    /// What others join with. Only a host has it.
    pub invite: *const c_char,
    /// The same for those who only watch.
    pub spectator_invite: *const c_char,
    /// As the host gave it.
    pub seed: u64,
    /// As the host gave it.
    pub seat_count: u32,
    /// As the host gave it.
    pub setup: *const u8,
    /// Its length.
    pub setup_length: usize,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutStreamState {}

/// One seat. Its texts last as long as the stream.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutSeat {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// As the host gave it.
    pub name: *const c_char,
    /// The name of whoever holds it, or null if nobody does.
    pub player: *const c_char,
    /// Whether they are there.
    pub is_connected: u8,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutSeat {}

/// Something to tell the player. Its texts last until the next is asked for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutNotice {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// Such as `chat`, `paused`, `reconnecting` or `desync`. It is null when there is nothing to tell.
    pub kind: *const c_char,
    /// It in English. Show it as plain text.
    pub text: *const c_char,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutNotice {}

/// Makes a match on a relay, and takes its first seat. It blocks until the relay has answered. With a null `relay`, the match
/// is for this player alone, and needs no network. `player` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_host(
    relay: *const c_char,
    terms: *const IntercutMatch,
    player: *const IntercutPlayer,
    out: *mut *mut IntercutStream,
) -> IntercutResult {
    guard(|| {
        create(out, || {
            let (setup, options) = (match_setup(&read(terms, "terms")?)?, options(player)?);
            let live = match optional_text(relay, "relay")? {
                Some(relay) => TurnStream::host(&relay.parse::<RelayAddress>().map_err(bad)?, setup, options)?,
                None => TurnStream::alone(setup, options)?,
            };
            Ok(Source::Live(Box::new(live)).into())
        })
    })
}

/// Enters a match of this game and these rules, or returns to it. It blocks until the setup has come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_join(
    invite: *const c_char,
    game: *const c_char,
    rules: u32,
    player: *const IntercutPlayer,
    out: *mut *mut IntercutStream,
) -> IntercutResult {
    guard(|| {
        create(out, || {
            let invite: Invite = text(invite, "invite")?.parse().map_err(bad)?;
            let live = TurnStream::connect(&invite, text(game, "game")?, rules, options(player)?)?;
            Ok(Source::Live(Box::new(live)).into())
        })
    })
}

/// Opens a log. Its turns are always due, and a poll fails at the first hash that is not the game's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_replay(
    path: *const c_char,
    game: *const c_char,
    rules: u32,
    out: *mut *mut IntercutStream,
) -> IntercutResult {
    guard(|| {
        create(out, || {
            let (path, game) = (text(path, "path")?, text(game, "game")?);
            let log = File::open(path)
                .map_err(LogError::from)
                .and_then(LogReader::new)
                .and_then(|log| TurnLog::new(log, game, rules));
            let log = log.map_err(|error| IntercutResult::BadData.because(format!("cannot read {path}: {error}")))?;
            Ok(Source::Log(Box::new(log)).into())
        })
    })
}

unsafe fn match_setup(terms: &IntercutMatch) -> Result<MatchSetup> {
    let game = GameId::new(text(terms.game, "game")?, terms.rules, NEWEST_ENGINE_RULES);
    let bytes = list(terms.setup, terms.setup_length, "setup")?;
    let mut scenario = Scenario::from_encoded(game, bytes.into()).with_seed(terms.seed);
    for name in texts(terms.seat_names, terms.seat_count as usize, "seat_names")? {
        scenario = scenario.with_seat(Seat::human(name));
    }
    let setup = if terms.scenes.is_null() {
        MatchSetup::new(scenario)
    } else {
        IntercutScenes::with(terms.scenes, |script| {
            Ok(MatchSetup::new(scenario.with_scenes(script.rules.clone())).with_files(script.scenes.files()))
        })?
    };
    Ok(if terms.last_tick == 0 { setup } else { setup.with_last_tick(Tick::new(terms.last_tick)) })
}

unsafe fn options(player: *const IntercutPlayer) -> Result<Options> {
    let player = read_or_zero(player, "player")?;
    let mut options = Options::new()
        .with_name(optional_text(player.name, "name")?.unwrap_or_default())
        .with_host_key(optional_text(player.host_key, "host_key")?.unwrap_or_default());
    if let Some(log) = optional_text(player.log, "log")? {
        options = options.with_log(log);
    }
    if let Some(state) = optional_text(player.state, "state")? {
        options = options.with_state(state);
    }
    if let Some(spare) = optional_text(player.spare, "spare")? {
        options = options.with_spare(spare.parse::<RelayAddress>().map_err(bad)?);
    }
    Ok(options)
}

/// Gives the scenes that the host sent, as a new handle. A fault in them spoils only the show, so it is no error here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_scenes(
    stream: *mut IntercutStream,
    out: *mut *mut IntercutScenes,
) -> IntercutResult {
    guard(|| {
        create(out, || {
            IntercutStream::with(stream, |feed| {
                let setup = feed.source.setup();
                Ok(Script {
                    scenes: SceneReader::new().read_sent(setup.files()).0,
                    rules: setup.scenario().scenes().into(),
                })
            })
        })
    })
}

/// Says how it stood at its last poll.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_state(
    stream: *mut IntercutStream,
    out: *mut IntercutStreamState,
) -> IntercutResult {
    guard(|| fill(out, || IntercutStream::with(stream, |feed| Ok(feed.state()))))
}

impl Feed {
    fn state(&mut self) -> IntercutStreamState {
        let (live, scenario) = (self.source.live(), self.source.setup().scenario());
        let (status, hash) = match &self.source {
            Source::Live(live) => (live.status(), live.hash()),
            Source::Log(log) => (if log.verdict().is_some() { Status::Finished } else { Status::Playing }, log.hash()),
        };
        let status = match status {
            Status::Lobby => IntercutStatus::Lobby,
            Status::Stalled => IntercutStatus::Stalled,
            Status::Paused => IntercutStatus::Paused,
            Status::Reconnecting => IntercutStatus::Reconnecting,
            Status::CatchingUp => IntercutStatus::CatchingUp,
            Status::Confirming => IntercutStatus::Confirming,
            Status::Finished => IntercutStatus::Finished,
            Status::Closed => IntercutStatus::Closed,
            _ => IntercutStatus::Playing,
        };
        let invites = live.and_then(TurnStream::invites);
        IntercutStreamState {
            size: 0,
            status: status as u32,
            seat: seat_of(live.and_then(TurnStream::seat)),
            fraction: live.map_or(0.0, TurnStream::fraction),
            speed: live.map_or(1.0, TurnStream::clock_rate),
            is_live: live.is_none_or(TurnStream::is_live).into(),
            hash: hash.to_bits(),
            invite: self.texts.add_optional(invites.map(|it| it.play().to_string()).as_deref()),
            spectator_invite: self.texts.add_optional(invites.map(|it| it.spectate().to_string()).as_deref()),
            seed: scenario.seed(),
            seat_count: scenario.seats().len() as u32,
            setup: scenario.encoded_setup().as_ptr(),
            setup_length: scenario.encoded_setup().len(),
        }
    }
}

/// Says who is in a seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_seat(
    stream: *mut IntercutStream,
    seat: i32,
    out: *mut IntercutSeat,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            IntercutStream::with(stream, |Feed { source, texts, .. }| {
                let player = player(seat)?;
                let name = item(source.setup().scenario().seats().iter(), player.index() as u32, "seat")?.name();
                let occupant = source.live().and_then(|live| live.occupants().iter().find(|it| it.seat() == player));
                Ok(IntercutSeat {
                    size: 0,
                    name: texts.add(name),
                    player: texts.add_optional(occupant.map(|it| it.name())),
                    is_connected: occupant.is_some_and(|it| it.is_connected()).into(),
                })
            })
        })
    })
}

/// Takes the next notice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_notice(
    stream: *mut IntercutStream,
    out: *mut IntercutNotice,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            IntercutStream::with(stream, |Feed { source, notice: texts, .. }| {
                let Source::Live(live) = source else { return Ok(IntercutNotice::zeroed()) };
                let Some(notice) = live.poll_notice() else { return Ok(IntercutNotice::zeroed()) };
                texts.clear();
                let text = texts.add(&notice.describe(live.setup().scenario()));
                Ok(IntercutNotice { size: 0, kind: texts.add(notice.name()), text })
            })
        })
    })
}

/// Asks to pause the match out of this player's budget, or ends anyone's pause. The answer comes as a notice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_set_paused(stream: *mut IntercutStream, is_paused: u8) -> IntercutResult {
    guard(|| with_live(stream, |live| Ok(if is_paused == 0 { live.request_resume() } else { live.request_pause() }?)))
}

/// Asks for another speed, where 100 is the usual one. Only the first connected seat may.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_set_speed(stream: *mut IntercutStream, percent: u16) -> IntercutResult {
    guard(|| {
        let speed =
            Speed::from_percent(percent).ok_or_else(|| bad(format!("a match cannot run at {percent} percent")))?;
        with_live(stream, |live| Ok(live.request_speed(speed)?))
    })
}

/// Writes to everyone who is connected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_chat(stream: *mut IntercutStream, message: *const c_char) -> IntercutResult {
    guard(|| with_live(stream, |live| Ok(live.chat(text(message, "message")?)?)))
}
