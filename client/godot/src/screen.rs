//! One screen: its scenes, its ledger and its presenter.

use std::time::Duration;

use godot::prelude::*;
use intercut_present::{
    Axes, Comfort, Cue, OwnedFrame, Placement, Pose, Presenter, Roster, SceneReader, Scenes, Subject, View,
};
use intercut_sim::{Ledger, PlayError, PlayOptions, PlayerId, PlayerSet, SceneRule, Skips, TICKS_PER_SECOND, Ticks};

use crate::convert::{self, field, message};
use crate::frame;
use crate::scenery::Scenery;

#[derive(GodotClass)]
#[class(base = RefCounted)]
pub(crate) struct IntercutScreen {
    pub(crate) scenes: Scenes,
    /// What the ledger plays in a match: the host's, whatever this screen shows.
    pub(crate) match_rules: Option<Vec<SceneRule>>,
    pub(crate) ledger: Ledger,
    /// How many of this tick's changes have been taken.
    pub(crate) changes_taken: usize,
    /// Whether a frame has been made on the ledger's tick.
    pub(crate) has_seen_tick: bool,
    pub(crate) seat: Option<PlayerId>,
    pub(crate) seat_names: Vec<String>,
    pub(crate) skips: Skips,
    pub(crate) kept: OwnedFrame,
    presenter: Presenter,
    language: String,
    hand_back: Duration,
    comfort: Comfort,
    roster: Roster,
    scenery: Scenery,
    own: Pose,
    window: [u32; 2],
}

#[godot_api]
impl IRefCounted for IntercutScreen {
    fn init(_: Base<RefCounted>) -> Self {
        Self {
            scenes: Scenes::default(),
            match_rules: None,
            ledger: ledger_for_one(),
            changes_taken: 0,
            has_seen_tick: true,
            seat: Some(PlayerId::FIRST),
            seat_names: Vec::new(),
            skips: Skips::new(),
            kept: OwnedFrame::new(),
            presenter: Presenter::new(Scenes::default()),
            language: String::new(),
            hand_back: Duration::ZERO,
            comfort: Comfort::new(),
            roster: Roster::new(),
            scenery: Scenery::default(),
            own: Pose::default(),
            window: [1920, 1080],
        }
    }
}

fn ledger_for_one() -> Ledger {
    Ledger::new(PlayerId::FIRST.into()).with_newest_rules(0)
}

#[godot_api]
impl IntercutScreen {
    /// After an error, the scenes that it had stay.
    #[func]
    fn open(&mut self, path: String) -> GString {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let source = convert::open(&path).map_err(|error| format!("cannot read {path}: {error}"));
        let reader = SceneReader::new().with_files(|name| convert::open(&format!("{folder}{name}")));
        let scenes = source.and_then(|source| reader.parse(&source).map_err(|findings| findings.to_string()));
        message(scenes.map(|scenes| {
            self.scenes = scenes;
            self.remake();
        }))
    }

    #[func]
    fn configure(&mut self, tile: f32, language: String, hand_back_seconds: f32) {
        self.scenery.axes = Axes::GODOT.with_tile(tile);
        let hand_back = Duration::try_from_secs_f32(hand_back_seconds).unwrap_or_default();
        if (&language, hand_back) != (&self.language, self.hand_back) {
            self.language = language;
            self.hand_back = hand_back;
            self.remake();
        }
    }

    #[func]
    fn set_scenery(&mut self, ground: Callable, cast: Callable, actor_size: Callable) {
        self.scenery = Scenery { axes: self.scenery.axes, ground, cast, actor_size };
    }

    #[func]
    fn set_comfort(&mut self, key: String, value: f32) -> bool {
        self.comfort.with_key(&key, value).map(|comfort| self.comfort = comfort).is_some()
    }

    /// Every name that the scenes use.
    #[func]
    fn names(&self) -> PackedStringArray {
        self.scenes.iter().flat_map(|scene| scene.subjects()).map(GString::from).collect()
    }

    #[func]
    fn seat_names(&self) -> PackedStringArray {
        self.seat_names.iter().map(GString::from).collect()
    }

    /// Goes back to a game that is played alone, with nothing playing.
    #[func]
    fn leave_match(&mut self) {
        self.match_rules = None;
        self.ledger = ledger_for_one();
        self.changes_taken = 0;
        self.seat = Some(PlayerId::FIRST);
        self.seat_names.clear();
        self.skips = Skips::new();
        self.kept = OwnedFrame::new();
        self.remake();
    }

    #[func]
    fn tick_alone(&mut self) {
        self.ledger.begin_tick();
        self.changes_taken = 0;
        for command in self.kept.frame().commands() {
            self.ledger.command(PlayerId::FIRST, command);
        }
        self.ledger.end_records();
    }

    #[func]
    fn play(&mut self, scene: String, options: VarDictionary) -> GString {
        let rule = match &self.match_rules {
            Some(rules) => rules.iter().find(|rule| rule.id() == scene),
            None => self.scenes.get(&scene).map(|scene| scene.rule()),
        };
        message(play_options(&options).and_then(|(audience, options)| {
            let rule = rule.ok_or(PlayError::UnknownScene(scene));
            rule.and_then(|rule| self.ledger.play_with(rule, audience, &options)).map(drop).map_err(|it| it.to_string())
        }))
    }

    #[func]
    fn stop(&mut self, scene: String) {
        self.ledger.stop(&scene);
    }

    /// The next signal to emit, or an empty list. A handler may play a scene, which adds more.
    #[func]
    fn take_change(&mut self) -> VarArray {
        while let Some(change) = self.ledger.changes().get(self.changes_taken) {
            self.changes_taken += 1;
            if let Some(signal) = convert::change(change) {
                return signal;
            }
        }
        VarArray::new()
    }

    #[func]
    fn begin_frame(&mut self, fraction: f32, own: Transform3D, fov_degrees: f32, window: Vector2i) {
        self.roster.begin_frame(self.ledger.tick(), fraction);
        self.window = [window.x, window.y].map(|side| side.max(0).cast_unsigned());
        let placement = Placement::new(own.origin.to_array(), convert::rotation(&own), fov_degrees);
        self.own = self.scenery.axes.import_pose(&placement, self.window);
    }

    /// `size` is its height and its radius.
    #[func]
    fn add_subject(&mut self, name: String, id: i64, transform: Transform3D, size: Vector2) {
        let axes = &self.scenery.axes;
        if transform.is_finite() {
            let subject = Subject::new(id.cast_unsigned(), axes.import_point(transform.origin.to_array()))
                .with_heading(axes.import_heading(convert::rotation(&transform)))
                .with_size(size.x / axes.tile(), size.y / axes.tile());
            self.roster.add(&name, subject);
        }
    }

    /// Lets the cameras see a tick that will get no frame.
    #[func]
    fn catch_up(&mut self) {
        self.catch_up_with(&self.ledger.clone());
    }

    /// Until the game is live, its ticks are the past, and the frame is blank.
    #[func]
    fn frame(&mut self, fraction: f32, speed: f32, is_live: bool) -> VarDictionary {
        self.has_seen_tick = true;
        if is_live {
            let view = self.view().with_fraction(fraction).with_speed(speed);
            let stage = self.roster.stage(self.ledger.tick(), &self.scenery);
            self.kept.keep(&self.presenter.frame(&self.ledger, &self.skips, &stage, &view));
        } else {
            self.presenter.forget();
            self.kept = OwnedFrame::new();
        }
        let frame = self.kept.frame();
        let is_gliding_back = is_live && frame.scene().is_none() && frame.pose() != self.own;
        frame::describe(&frame, &self.scenery.axes, frame.framing().is_some() || is_gliding_back)
    }

    #[func]
    fn skip(&mut self) {
        if let Some(playing) = self.kept.frame().skippable() {
            self.skips.insert(playing);
        }
    }

    #[func]
    fn next_line(&mut self) {
        self.presenter.next_line();
    }

    #[func]
    fn vote(&mut self, option: String) -> bool {
        self.presenter.vote(&option)
    }

    #[func]
    fn end_pan(&mut self) {
        self.presenter.end_pan();
    }

    /// A built-in sound, as 16-bit stereo at 48 kHz.
    #[func]
    fn cue_samples(name: String) -> PackedByteArray {
        let cue = [Cue::Horn, Cue::Drum, Cue::Chime].into_iter().filter(|cue| cue.name() == name);
        let samples = cue.flat_map(|cue| (0..cue.sample_count()).flat_map(move |index| cue.sample(index)));
        samples.flat_map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes()).collect::<Vec<_>>().into()
    }
}

impl IntercutScreen {
    pub(crate) fn remake(&mut self) {
        let scenes = self.scenes.translated(&self.language).unwrap_or_else(|| self.scenes.clone());
        self.presenter = Presenter::new(scenes).with_hand_back(self.hand_back).with_seat_names(&self.seat_names);
    }

    pub(crate) fn catch_up_with(&mut self, ledger: &Ledger) {
        let view = self.view();
        self.presenter.catch_up(ledger, &self.skips, &self.roster.stage(ledger.tick(), &self.scenery), &view);
    }

    fn view(&self) -> View {
        View::new(self.seat, self.own, self.window).with_comfort(self.comfort)
    }
}

fn play_options(given: &VarDictionary) -> Result<(PlayerSet, PlayOptions), String> {
    const KEYS: [&str; 6] = ["seats", "queue", "priority", "expires", "cast", "values"];
    if let Some(key) = given.keys_shared().find(|key| !KEYS.contains(&key.to_string().as_str())) {
        return Err(format!("there is no option `{key}`. The options are {}", KEYS.join(", ")));
    }
    let mut options = PlayOptions::new()
        .with_queue(field(given, "queue")?.unwrap_or(false))
        .with_priority(field(given, "priority")?.unwrap_or(0));
    if let Some(seconds) = field::<f64>(given, "expires")? {
        options = options.with_expiry(Ticks::new((seconds * f64::from(TICKS_PER_SECOND)).ceil() as u32));
    }
    let numbers = |key: &str| -> Result<Vec<(String, i64)>, String> {
        let table = field::<AnyDictionary>(given, key)?;
        let entry = |(name, number): (Variant, Variant)| {
            Ok((
                name.to_string(),
                number.try_to().map_err(|_| format!("`{name}` must be a whole number, not {number}"))?,
            ))
        };
        table.map_or(Ok(Vec::new()), |table| table.iter_shared().map(entry).collect())
    };
    for (role, id) in numbers("cast")? {
        options = options.with_cast(role, id.cast_unsigned());
    }
    for (name, value) in numbers("values")? {
        options = options.with_value(name, value);
    }
    let Some(seats) = field::<AnyArray>(given, "seats")? else { return Ok((PlayerSet::ALL, options)) };
    let player = |seat: Variant| {
        let index = seat.try_to::<u32>().ok();
        index.and_then(|index| PlayerId::new(index as usize)).ok_or_else(|| format!("there is no seat {seat}"))
    };
    Ok((seats.iter_shared().map(player).collect::<Result<_, _>>()?, options))
}
