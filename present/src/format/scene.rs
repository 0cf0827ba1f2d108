//! A scene's own keys, and those at the top of a map that are about its scenes.

use intercut_sim::limits::MAX_SCENE_LENGTH;
use intercut_sim::{SceneRule, TICKS_PER_SECOND, Ticks};

use super::actors::{self, ACTORS};
use super::ask::{self, ASK, Question};
use super::cast::Cast;
use super::draft::Draft;
use super::key::{Key, Shape, words};
use super::own_view::{self, LEAVE_VIEW, RELEASE};
use super::parts::{PREVIEW, Parts, ROLES, VALUES};
use super::table::TableFormat;
use super::tracks::{READ_FIRST, TRACKS};
use crate::filming::shot::ShotList;
use crate::read::{Document, Finding, Place, Table};
use crate::scene::{Warning, Wording};
use crate::subject_names::SubjectNames;
use crate::time::{LONGEST, Seconds, seconds, shown, ticks};
use crate::{Bus, Line, Look, Scene, Sound, SoundSource};

/// How long a question stays open in a scene without a `length`.
pub const VOTING_TIME: Seconds = 30.0;
/// When a reader's cutscene runs out, and a reader's transmission.
const USUAL_LIMITS: [Seconds; 2] = [600.0, 60.0];

const MODES: &[(&str, bool)] = &[("cutscene", false), ("transmission", true)];
const PACES: &[(&str, bool)] = &[("timed", false), ("reader", true)];

pub const LENGTH: Key = Key::new("length", Shape::DURATION, "How long it lasts, in seconds.")
    .suggested()
    .or_else("up to its last line or beat, or 30 s after its question")
    .with_example(10.0);
const MODE: Key = Key::new(
    "mode",
    Shape::Word(|| words(MODES)),
    "A `transmission` is a message over live play. It waits its turn, and has no bars and no lock unless it asks for them.",
)
.or_word("cutscene")
.since_0_2();
const PACE: Key = Key::new(
    "pace",
    Shape::Word(|| words(PACES)),
    "With `reader`, each screen stops at the end of each line until its player goes on.",
)
.or_word("timed")
.since_0_2();
const LIMIT: Key = Key::new("limit", Shape::DURATION, "The seconds after which a reader's scene runs out.")
    .or_else("600, or 60 for a transmission")
    .with_example(USUAL_LIMITS[0])
    .since_0_2();
const SUMMARY: Key = Key::new("summary", Shape::Prose, "What is shown to whoever skips it.").since_0_2();
const LETTERBOX: Key = Key::new(
    "letterbox",
    Shape::Either(&[Shape::Number(0.25, 10.0), Shape::Flag]),
    "The picture's width over its height, or `false` for no bars. A window as wide as that has no bars.",
)
.or_number(2.39)
.with_presets(&[("1.85", "1.85"), ("2.39", "2.39"), ("2.76", "2.76"), ("no bars", "false")]);
const SKIPPABLE: Key = Key::new("skippable", Shape::Flag, "Whether a player may skip it.").or_flag(true);
const LOCK_INPUT: Key =
    Key::new("lock_input", Shape::Flag, "Whether orders, selection and the player's camera are locked.").or_flag(true);
const ALLOW: Key = Key::new(
    "allow",
    Shape::List(&Shape::Word(|| words(&Warning::NAMED)), 0, usize::MAX),
    "The warnings that `check` leaves out for this scene.",
);

pub(crate) const FILE: Key =
    Key::new("file", Shape::Text, "A file with the scene's keys at its top, found from the map's folder.").required();
pub const SCENE_IN_FILE: TableFormat = TableFormat::new("scene in a file", "a scene that is in a file", &[&[FILE]]);

pub(crate) const LANGUAGE: Key = Key::new("language", Shape::Text, "The language that the scenes are written in.");
pub(crate) const TRANSLATIONS: Key =
    Key::new("translations", Shape::Named(&Shape::Text), "For each other language, a `.po` file in the map's folder.");
/// The keys that the map of any game may have, beside `scenes`.
pub const MAP_KEYS: [Key; 2] = [LANGUAGE, TRANSLATIONS];

/// The keys of a scene that are not tracks.
pub fn scene_settings() -> Vec<Key> {
    vec![
        LENGTH, MODE, PACE, LIMIT, LETTERBOX, SKIPPABLE, LOCK_INPUT, RELEASE, LEAVE_VIEW, SUMMARY, ROLES, VALUES,
        PREVIEW, ACTORS, ASK, ALLOW,
    ]
}

/// Every key of a scene.
pub fn scene_keys() -> Vec<Key> {
    scene_settings().into_iter().chain(TRACKS.iter().map(|track| track.key)).collect()
}

/// A scene that could not be read at all. It stands in, so that what names it raises no more errors.
pub(crate) fn empty(id: String, place: Place) -> Scene {
    Scene::new(SceneRule::new(id, Ticks::new(TICKS_PER_SECOND)), place)
}

/// Reads a scene, and gives the scripts that it names. Errors go to `document`.
pub(crate) fn read(
    id: String,
    table: &Table<'_>,
    mut cast: Cast<'_>,
    document: &Document<'_>,
) -> (Scene, Vec<(String, Place)>) {
    let is_transmission = MODE.choice(table, MODES).unwrap_or(false);
    let parts = Parts::read(table, cast.known);
    let preview = parts.preview(table, &cast);
    cast.add_roles(&parts.roles);
    let troupe = actors::read(table, &mut cast);
    let mut draft = Draft::new(LENGTH.seconds(table).map(|(_, length)| length), cast, parts, troupe);
    let question = read_tracks(table, &mut draft);
    let release = own_view::release(table, &mut draft);
    let leave_view = own_view::leave_view(table, &mut draft);
    let Draft {
        end, cast, parts, shots, lines, beats, sounds, signals, slides, mut troupe, effects, mut errors, ..
    } = draft;
    if let Some(shot) = shots.iter().find(|shot| is_transmission && !shot.camera.keeps_own_angle()) {
        let message = "a transmission leaves the player their camera, so it takes no such shot. Its only kind is `pan`";
        errors.push(Finding::error("conflict", message, shot.place.clone()));
    }
    for error in errors {
        document.report(error);
    }
    // By now a conversation has given its lines their speakers.
    for line in lines.iter().filter(|line| line.look == Look::Dialogue) {
        for name in [line.speaker_id, line.listener_id].into_iter().flatten() {
            troupe.part(name).converses = true;
        }
    }

    let rule = SceneRule::new(id, ticks(end.unwrap_or(1.0)).min(MAX_SCENE_LENGTH))
        .with_skippable(SKIPPABLE.flag(table))
        .with_transmission(is_transmission)
        .with_reader_limit(reader_limit(table, is_transmission));
    let rule = beats.iter().fold(rule, |rule, beat| rule.with_beat(ticks(beat.at), &beat.name));
    let rule = parts.roles.spellings().iter().fold(rule, SceneRule::with_role);
    let rule = parts.values.spellings().iter().fold(rule, SceneRule::with_value);
    let asked_at = question.as_ref().and_then(|question| Some(question.at.as_ref()?.0));
    let (question_rule, ask) = question.map(|question| (question.rule, question.ask)).unzip();
    let rule = question_rule.into_iter().fold(rule, SceneRule::with_question);
    let (moments, spans) = signals.into_iter().partition(|signal| signal.until.is_none());
    let scene = Scene {
        letterbox: letterbox(table, is_transmission),
        locks_input: LOCK_INPUT.get(table).map_or(!is_transmission, |_| LOCK_INPUT.flag(table)),
        shot_list: ShotList { shots, pairs: cast.pairs, names: SubjectNames(cast.used.spellings().to_vec()) },
        release,
        leave_view,
        sounds: with_voices(sounds, &lines),
        lines,
        troupe,
        moments,
        spans,
        slides,
        beats,
        asked_at,
        ask,
        summary: SUMMARY.text(table).map(Wording::new),
        preview,
        effects,
        allowed: allowed(table),
        ..Scene::new(rule, table.place())
    };
    (scene, cast.scripts)
}

/// The sounds and the lines' voices, by time.
fn with_voices(mut sounds: Vec<Sound>, lines: &[Line]) -> Vec<Sound> {
    for line in lines {
        let Some(file) = line.voice.clone() else { continue };
        let voice = Sound::new(line.at, SoundSource::File(file), Bus::Voice, line.place.clone());
        sounds.push(Sound { conditions: line.conditions, ..voice });
    }
    sounds.sort_by(|a, b| a.at.total_cmp(&b.at));
    for (index, sound) in sounds.iter_mut().enumerate() {
        sound.index = index;
    }
    sounds
}

/// The lines, the beats and the question come first, since a scene without a `length` ends with them.
fn read_tracks(table: &Table<'_>, draft: &mut Draft<'_>) -> Option<Question> {
    let lists: Vec<_> = TRACKS.iter().map(|track| (track, track.key.list(table))).collect();
    draft.cast.adopt_spellings(&lists[0].1);
    let (first, rest): (Vec<_>, Vec<_>) =
        lists.iter().partition(|(track, _)| READ_FIRST.iter().any(|it| it.key.name == track.key.name));
    for (track, entries) in &first {
        (track.read)(entries, draft);
    }
    let question = ask::read(table, draft);
    let asked = question.as_ref().and_then(|question| question.at.as_ref());
    if LENGTH.get(table).is_none() {
        if question.is_none() && first.iter().all(|(_, entries)| entries.is_empty()) {
            table.require(LENGTH.name);
        } else if !draft.lines.is_empty() || !draft.beats.is_empty() || asked.is_some() {
            draft.end = implied_length(table, draft, asked.map(|at| at.0));
        }
    }
    if let Some(((at, place), end)) = asked.zip(draft.end).filter(|((at, _), end)| ticks(*at) >= ticks(*end)) {
        let (at, end) = (shown(*at), shown(end));
        let message = format!(
            "the question opens at {at}, and the scene ends at {end}, so nobody could vote. Give the scene more `length`, or none"
        );
        draft.errors.push(Finding::error("past-end", message, place.clone()));
    }
    for (track, entries) in rest.iter().rev() {
        (track.read)(entries, draft);
    }
    question
}

fn implied_length(table: &Table<'_>, draft: &Draft<'_>, asked_at: Option<Seconds>) -> Option<Seconds> {
    table.note_new_key();
    let ends = draft.beats.iter().map(|beat| beat.at).chain(asked_at.map(|at| at + VOTING_TIME));
    let end = ends.chain([draft.last_line_end()]).fold(seconds(Ticks::new(1)), f64::max);
    if end > LONGEST {
        table.error("limit", format!("this scene would last {}, over the limit of {}", shown(end), shown(LONGEST)));
    }
    (end <= LONGEST).then_some(end)
}

fn reader_limit(table: &Table<'_>, is_transmission: bool) -> Option<Ticks> {
    let limit = LIMIT.seconds(table);
    match (PACE.choice(table, PACES)?, limit) {
        (true, _) => return Some(ticks(limit.map_or(USUAL_LIMITS[usize::from(is_transmission)], |limit| limit.1))),
        (false, Some((value, _))) => {
            value.error("conflict", "only a reader's scene has a `limit`. Add pace = \"reader\"")
        }
        (false, None) => {}
    }
    None
}

fn letterbox(table: &Table<'_>, is_transmission: bool) -> Option<f32> {
    let usual = LETTERBOX.default_number();
    let aspect = match LETTERBOX.get(table) {
        Some(value) if value.is_flag() => value.flag().filter(|has_bars| *has_bars).map(|_| usual),
        Some(value) => LETTERBOX.number_of(value),
        None => (!is_transmission).then_some(usual),
    };
    aspect.map(|aspect| aspect as f32)
}

fn allowed(table: &Table<'_>) -> Vec<Warning> {
    let allowed: Vec<_> = ALLOW.list(table).iter().filter_map(|name| name.choice(&Warning::NAMED)).collect();
    if allowed.iter().any(|warning| warning.is_new()) {
        table.note_new_key();
    }
    allowed
}
