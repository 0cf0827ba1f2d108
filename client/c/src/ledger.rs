//! The shared record of scenes.

use std::ffi::c_char;

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{Change, Ledger, PlayError, PlayOptions, PlayerId, PlayerSet, Ticks};

use crate::boundary::{Texts, Versioned, bad, copy_out, create, fill, item, list, read_or_zero, text, texts};
use crate::commands;
use crate::error::{IntercutResult, Result, guard};
use crate::handles::Handle;
use crate::scenes::IntercutScenes;

/// Every seat, as a set of bits. Seat 0 is the lowest bit.
pub const INTERCUT_EVERYONE: u32 = 0xffff;
/// Where a seat is expected, this is nobody, or a spectator.
pub const INTERCUT_NO_SEAT: i32 = -1;

/// Which scenes are playing, and for whom. It is part of the game's state, and the same on every machine.
pub struct IntercutLedger;

impl Handle for IntercutLedger {
    type Object = Book;
    const NAME: &'static str = "ledger";
}

pub(crate) struct Book {
    pub(crate) ledger: Ledger,
    texts: Texts,
}

impl From<Ledger> for Book {
    fn from(ledger: Ledger) -> Self {
        Self { ledger, texts: Texts::default() }
    }
}

pub(crate) fn with_ledger<T>(handle: *const IntercutLedger, work: impl FnOnce(&mut Ledger) -> Result<T>) -> Result<T> {
    IntercutLedger::with(handle, |book| work(&mut book.ledger))
}

pub(crate) fn player(seat: i32) -> Result<PlayerId> {
    let player = usize::try_from(seat).ok().and_then(PlayerId::new);
    player.ok_or_else(|| bad(format!("there is no seat {seat}: they run from 0 to {}", MAX_PLAYERS - 1)))
}

pub(crate) fn seat_of(player: Option<PlayerId>) -> i32 {
    player.map_or(INTERCUT_NO_SEAT, |player| player.index() as i32)
}

/// How to play a scene. All zeros is the plain way.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutPlayOptions {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// Whether a cutscene waits its turn, where it would have replaced another.
    pub is_queued: u8,
    /// Among those that wait, a higher one goes ahead.
    pub priority: i32,
    /// How long it may wait for its start. With 0, there is no limit.
    pub expiry_ticks: u32,
    /// The length of the next two.
    pub role_count: u32,
    /// Names of the scene's roles.
    pub roles: *const *const c_char,
    /// The id of the subject who takes each.
    pub cast: *const u64,
    /// The length of the next two.
    pub value_count: u32,
    /// Names of the scene's values.
    pub value_names: *const *const c_char,
    /// The number for each.
    pub values: *const i64,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutPlayOptions {}

/// How a ledger stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutLedgerState {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// The tick that it is on.
    pub tick: u32,
    /// The hash of what `intercut_ledger_save` gives.
    pub hash: u64,
    /// The seats that are connected, as bits.
    pub connected: u32,
    /// How many things have happened on this tick.
    pub change_count: u32,
    /// Whether nothing is playing or waiting.
    pub is_idle: u8,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutLedgerState {}

/// What a change is. Pass over any kind that you do not know.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum IntercutChangeKind {
    /// A scene started.
    Started = 1,
    /// It began to wait its turn.
    Queued = 2,
    /// A seat skipped it.
    Skipped = 3,
    /// The beat with this name came.
    Beat = 4,
    /// A seat voted for the option with this name.
    Voted = 5,
    /// Its question was decided, for the option with this name.
    Answered = 6,
    /// It ended. The name is the reason, such as `played_out` or `skipped`.
    Ended = 7,
    /// A seat's connection went.
    Left = 8,
    /// It came back.
    Returned = 9,
}

/// Something that the ledger recorded on this tick. Its texts last until the next change is asked for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutChange {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// An `IntercutChangeKind`.
    pub kind: u32,
    /// The number of the playing, or 0.
    pub playing: u32,
    /// Whose doing it was, or `INTERCUT_NO_SEAT`.
    pub seat: i32,
    /// The id of the scene. It is empty for a skip, a vote and a connection.
    pub scene: *const c_char,
    /// What its kind says, or empty.
    pub name: *const c_char,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutChange {}

/// Makes a ledger before tick 0, for these seats as bits. Lotteries draw from the seed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_new(seats: u32, seed: u64, out: *mut *mut IntercutLedger) -> IntercutResult {
    guard(|| create(out, || Ok(Ledger::new(PlayerSet::from_bits(seats as u16)).with_newest_rules(seed).into())))
}

/// With your own netcode, call this twenty times a second. Then give it the turn's commands and connections, in the same
/// order on every machine, and call `intercut_ledger_end_records`. A stream does all that by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_begin_tick(ledger: *mut IntercutLedger) -> IntercutResult {
    guard(|| {
        with_ledger(ledger, |ledger| {
            ledger.begin_tick();
            Ok(())
        })
    })
}

/// Records the `commands` of a seat's frame. A repeat does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_commands(
    ledger: *mut IntercutLedger,
    seat: i32,
    commands: *const u8,
) -> IntercutResult {
    guard(|| {
        with_ledger(ledger, |ledger| {
            let player = player(seat)?;
            for command in commands::decode(commands)? {
                ledger.command(player, command);
            }
            Ok(())
        })
    })
}

/// Records that a seat's connection went or came back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_set_connected(
    ledger: *mut IntercutLedger,
    seat: i32,
    is_connected: u8,
) -> IntercutResult {
    guard(|| {
        with_ledger(ledger, |ledger| {
            if is_connected == 0 {
                ledger.leave(player(seat)?);
            } else {
                ledger.rejoin(player(seat)?);
            }
            Ok(())
        })
    })
}

/// Brings what the turn caused. After it, the game's step may play and stop scenes, and reads the changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_end_records(ledger: *mut IntercutLedger) -> IntercutResult {
    guard(|| {
        with_ledger(ledger, |ledger| {
            ledger.end_records();
            Ok(())
        })
    })
}

/// Plays a scene for these seats as bits. Call it in the game's step, on the same tick everywhere. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_play(
    ledger: *mut IntercutLedger,
    scenes: *const IntercutScenes,
    scene: *const c_char,
    audience: u32,
    options: *const IntercutPlayOptions,
) -> IntercutResult {
    guard(|| {
        let (id, options) = (text(scene, "scene")?, play_options(&read_or_zero(options, "options")?)?);
        let played = IntercutScenes::with(scenes, |script| {
            let rule =
                script.rules.iter().find(|rule| rule.id() == id).ok_or_else(|| PlayError::UnknownScene(id.into()));
            with_ledger(ledger, |ledger| {
                Ok(rule.and_then(|rule| ledger.play_with(rule, PlayerSet::from_bits(audience as u16), &options)))
            })
        })?;
        played.map(drop).map_err(|error| IntercutResult::Refused.because(error))
    })
}

unsafe fn play_options(given: &IntercutPlayOptions) -> Result<PlayOptions> {
    let mut options = PlayOptions::new().with_queue(given.is_queued != 0).with_priority(given.priority);
    if given.expiry_ticks > 0 {
        options = options.with_expiry(Ticks::new(given.expiry_ticks));
    }
    let (roles, values) = (given.role_count as usize, given.value_count as usize);
    for (role, subject) in texts(given.roles, roles, "roles")?.into_iter().zip(list(given.cast, roles, "cast")?) {
        options = options.with_cast(role, *subject);
    }
    for (name, value) in
        texts(given.value_names, values, "value_names")?.into_iter().zip(list(given.values, values, "values")?)
    {
        options = options.with_value(name, *value);
    }
    Ok(options)
}

/// Ends every playing of a scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_stop(ledger: *mut IntercutLedger, scene: *const c_char) -> IntercutResult {
    guard(|| with_ledger(ledger, |ledger| text(scene, "scene").map(|id| ledger.stop(id))))
}

/// Says how it stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_state(
    ledger: *mut IntercutLedger,
    out: *mut IntercutLedgerState,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            with_ledger(ledger, |ledger| {
                Ok(IntercutLedgerState {
                    size: 0,
                    tick: ledger.tick().get(),
                    hash: ledger.state_hash().to_bits(),
                    connected: ledger.connected().to_bits().into(),
                    change_count: ledger.changes().len() as u32,
                    is_idle: ledger.is_idle().into(),
                })
            })
        })
    })
}

/// Gives one of this tick's changes. What a scene leads to must hang on these, since they come whoever watched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_change(
    ledger: *mut IntercutLedger,
    index: u32,
    out: *mut IntercutChange,
) -> IntercutResult {
    guard(|| fill(out, || IntercutLedger::with(ledger, |book| book.change(index))))
}

impl Book {
    fn change(&mut self, index: u32) -> Result<IntercutChange> {
        use IntercutChangeKind as Kind;
        let (kind, playing, seat, scene, name) = match item(self.ledger.changes().iter(), index, "change")? {
            Change::Started(it) => (Kind::Started, Some(it.id()), None, it.scene().id(), ""),
            Change::Queued(it) => (Kind::Queued, Some(it.id()), None, it.scene().id(), ""),
            Change::Skipped { playing, player, .. } => (Kind::Skipped, Some(*playing), Some(*player), "", ""),
            Change::Beat(it) => (Kind::Beat, Some(it.playing()), None, it.scene(), it.name()),
            Change::Voted { playing, player, option, .. } => {
                (Kind::Voted, Some(*playing), Some(*player), "", option.as_str())
            }
            Change::Answered(it) => (Kind::Answered, Some(it.playing()), None, it.scene(), it.option()),
            Change::Ended(it) => (Kind::Ended, Some(it.playing().id()), None, it.scene(), it.reason().name()),
            Change::Left(player) => (Kind::Left, None, Some(*player), "", ""),
            Change::Returned(player) => (Kind::Returned, None, Some(*player), "", ""),
            _ => return Ok(IntercutChange::zeroed()),
        };
        self.texts.clear();
        Ok(IntercutChange {
            size: 0,
            kind: kind as u32,
            playing: playing.map_or(0, |playing| playing.get()),
            seat: seat_of(seat),
            scene: self.texts.add(scene),
            name: self.texts.add(name),
        })
    }
}

/// Saves it as bytes that are the same on every machine. With a null buffer, it gives only their length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_save(
    ledger: *mut IntercutLedger,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> IntercutResult {
    guard(|| with_ledger(ledger, |ledger| copy_out(&ledger.save(), buffer, capacity, length)))
}

/// Goes to a saved state, as for a rollback. After a failure it is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_ledger_load(
    ledger: *mut IntercutLedger,
    bytes: *const u8,
    length: usize,
) -> IntercutResult {
    guard(|| {
        with_ledger(ledger, |ledger| {
            let unreadable = |error| IntercutResult::BadData.because(format!("that is no saved ledger: {error}"));
            *ledger = Ledger::load(list(bytes, length, "bytes")?).map_err(unreadable)?;
            Ok(())
        })
    })
}
