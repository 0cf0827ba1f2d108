//! The keys that each kind of entry takes, as the inspector offers them. `docs/scenes.md` is the reference.

/// Whose names a key takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    Cast,
    /// The cast, or any other.
    Speakers,
    Units,
    Players,
    Regions,
    Scenes,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Its usual value, and its range.
    Number(f64, f64, f64),
    Flag(bool),
    Word(&'static [&'static str]),
    /// What it is when left out, and each choice's label and TOML.
    Choice(&'static str, &'static [(&'static str, &'static str)]),
    Name(Among),
    Names(Among),
    Text,
    Prose,
    Point,
    Points,
    /// A list of tables.
    Entries,
    Toml,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) key: &'static str,
    pub(super) shape: Shape,
    pub(super) is_needed: bool,
    pub(super) hint: &'static str,
}

const fn may(key: &'static str, shape: Shape, hint: &'static str) -> Field {
    Field { key, shape, is_needed: false, hint }
}

const fn must(key: &'static str, shape: Shape, hint: &'static str) -> Field {
    Field { key, shape, is_needed: true, hint }
}

use Shape::{Choice, Entries, Flag, Name, Names, Number, Point, Points, Prose, Text, Toml, Word};

const FRAMINGS: &[&str] = &["wide", "two_shot", "over_shoulder", "single", "close_up", "point_of_view"];
const RIGS: &[&str] =
    &["chase", "low_wide", "orbit", "flyby", "overhead", "look_at", "rail", "weighted", "priority", "follow"];
const SHOTS: &[&str] = &[
    "path",
    "conversation",
    "wide",
    "two_shot",
    "over_shoulder",
    "single",
    "close_up",
    "point_of_view",
    "group",
    "chase",
    "low_wide",
    "orbit",
    "flyby",
    "overhead",
    "look_at",
    "rail",
    "weighted",
    "priority",
    "follow",
    "zones",
    "director",
];

const AT: Field = must("at", Number(0.0, 0.0, 3600.0), "Seconds from the start");
const SUBJECT: Field = must("subject", Name(Among::Cast), "Who is filmed");
const SIDE: Field = may(
    "side",
    Choice("the clearer side", &[("first on the left", "1"), ("first on the right", "-1")]),
    "The side of the line",
);
const TIME: Field =
    may("time", Word(&["linear", "hold", "ramp", "stutter", "reverse"]), "A curve for the shot's own clock");
const BEARING: Field =
    may("bearing", Number(0.0, -3600.0, 3600.0), "Where the camera starts, in degrees round the subject");
const RANGE: Field = may("range", Number(14.0, 0.5, 1000.0), "How far away others still count");
const KEYS: Field = may("keys", Entries, "Changes to the numbers above");

const fn fov(usual: f64) -> Field {
    may("fov", Number(usual, 1.0, 150.0), "The picture's vertical angle, in degrees")
}

pub(super) fn scene() -> Vec<Field> {
    let bars = &[("1.85", "1.85"), ("2.39", "2.39"), ("2.76", "2.76"), ("no bars", "false")];
    vec![
        must("length", Number(10.0, 0.05, 3600.0), "In seconds"),
        may("letterbox", Choice("2.39", bars), "The picture's width over its height"),
        may("skippable", Flag(true), "Whether a player may skip it"),
        may("lock_input", Flag(true), "Whether orders and the player's camera are locked"),
        may("allow", Toml, "Warnings to leave out, as in [\"jump-cut\"]"),
    ]
}

/// For an entry of the list named `list`. `kind` is its own, or for a key, that of its shot or zone.
pub(super) fn entry(list: &str, kind: &str) -> Vec<Field> {
    match list {
        "shots" => {
            let blend = may("blend", Number(0.0, 0.0, 3600.0), "Seconds to move into it, in place of a cut");
            let shake = may("shake", Number(0.0, 0.0, 10.0), "In degrees");
            [vec![AT, must("kind", Word(SHOTS), "The kind of shot")], shot(kind), vec![blend, shake]].concat()
        }
        "zones" => {
            let place = vec![
                may("region", Name(Among::Regions), "Where this camera takes over. The first zone has none"),
                may("from", Toml, "In place of a region, a corner: [x, z]"),
                may("to", Toml, "The opposite corner"),
                may("toward", Name(Among::Cast), "A name or a point to lean toward"),
                may("lean", Number(0.3, 0.0, 1.0), "The share of the way to lean"),
            ];
            [vec![must("kind", Word(RIGS), "The kind of camera")], place, rig(kind)].concat()
        }
        "keys" if kind == "path" => vec![
            Field { hint: "Seconds from the shot's start", ..AT },
            must("eye", Point, "Where the camera is"),
            must("target", Point, "What it looks at"),
            fov(45.0),
            may("roll", Number(0.0, -3600.0, 3600.0), "In degrees"),
        ],
        "keys" if kind == "rail" => [vec![must("along", Number(0.0, 0.0, 1.0), "From 0 to 1")], numbers(kind)].concat(),
        "keys" => [vec![AT], numbers(kind)].concat(),
        "lines" => vec![
            must("text", Prose, "Plain text"),
            AT,
            may("hold", Number(2.0, 0.05, 3600.0), "Seconds on the screen. Without it, the reading time"),
            may("speaker", Name(Among::Speakers), "Who speaks. It need not be a unit"),
            may("to", Name(Among::Cast), "Who listens"),
            may("look", Word(&["dialogue", "title", "caption"]), "How it is drawn"),
            may("framing", Word(FRAMINGS), "In a conversation, the shot for this line"),
            may("voice", Text, "A sound file in the assets folder"),
            may("id", Text, "Your own label"),
        ],
        "sounds" => vec![
            AT,
            may("cue", Word(&["horn", "drum", "chime"]), "A built-in sound"),
            may("file", Text, "Or a sound file in the assets folder"),
            may("volume", Number(1.0, 0.0, 2.0), "1 plays it as it is"),
            may("caption", Text, "Words for those who cannot hear it"),
            may("outlast", Flag(false), "Whether it plays on after the scene"),
        ],
        _ => vec![
            AT,
            must("kind", Word(&["in", "out"]), "A fade out covers the picture until the next fade in"),
            may("length", Number(1.0, 0.05, 3600.0), "In seconds"),
            may("colour", Text, "black, white or #rrggbb"),
        ],
    }
}

fn shot(kind: &str) -> Vec<Field> {
    let between = must("between", Names(Among::Cast), "Who faces whom");
    let followed = [TIME, may("snap", Flag(false), "Whether the camera starts at rest in its place")];
    match kind {
        "path" => {
            let period = may("period", Number(10.0, 0.05, 3600.0), "Seconds after which it loops");
            vec![Field { is_needed: true, hint: "Poses that the camera passes through", ..KEYS }, period, TIME]
        }
        "conversation" => vec![between, SIDE, may("smooth", Flag(false), "Whether to swing in place of cutting")],
        "group" => vec![
            must("subjects", Names(Among::Cast), "Who is held in the picture"),
            may("size", Number(0.8, 0.05, 1.0), "The share of the picture to fill"),
            may("side", Choice("the clearer side", &[("usual", "1"), ("far side", "-1")]), "Where the camera stands"),
            fov(32.0),
        ],
        "director" => vec![
            SUBJECT,
            may("landmarks", Names(Among::Cast), "What it may cut to"),
            may("script", Text, "A .rhai file beside the map"),
        ],
        "zones" => {
            let margin = may("margin", Number(4.0, 0.1, 100.0), "Tiles over which zones blend");
            [vec![SUBJECT, must("zones", Entries, "The first is for everywhere else"), margin], followed.into()]
                .concat()
        }
        _ if FRAMINGS.contains(&kind) => {
            let subject = Field { is_needed: kind != "two_shot", ..SUBJECT };
            let between = Field { is_needed: !["wide", "single", "close_up"].contains(&kind), ..between };
            let rise = may("rise", Number(0.0, -30.0, 60.0), "Degrees higher");
            [subject, between, SIDE, fov(35.0)].into_iter().chain((kind != "point_of_view").then_some(rise)).collect()
        }
        _ => [vec![SUBJECT], rig(kind), followed.into()].concat(),
    }
}

fn rig(kind: &str) -> Vec<Field> {
    let own = match kind {
        "follow" => return vec![may("view", Word(&["behind", "eyes"]), "From where")],
        "rail" => vec![
            must("points", Points, "The points that shape the rail"),
            may(
                "degree",
                Choice("up to 3", &[("1", "1"), ("2", "2"), ("3", "3")]),
                "1 is straight from point to point",
            ),
            may("weights", Toml, "One for each point, as in [1, 2, 1]"),
            may("knots", Toml, "The knot vector"),
            may("drive", Toml, "Another curve that the subject is measured on: { points = [...] }"),
        ],
        "orbit" => vec![may("rate", Number(40.0, -720.0, 720.0), "Degrees a second"), BEARING],
        "look_at" => vec![must("anchor", Name(Among::Cast), "A name or a point to keep in view")],
        "weighted" => vec![
            must("subjects", Names(Among::Cast), "Who else pulls the picture"),
            may("weights", Toml, "One for each, from 0 to 1, as in [0.5]"),
            BEARING,
            RANGE,
        ],
        "priority" => vec![
            must("levels", Names(Among::Cast), "Who else to hold, the most important first"),
            may("max_distance", Number(14.0, 0.1, 1000.0), "How far the camera may pull back"),
            BEARING,
            RANGE,
        ],
        _ => Vec::new(),
    };
    [own, numbers(kind), vec![KEYS]].concat()
}

fn numbers(kind: &str) -> Vec<Field> {
    let [distance, height, lens] = match kind {
        "chase" => [7.0, 2.2, 62.0],
        "low_wide" => [9.0, 0.7, 48.0],
        "orbit" => [8.0, 3.0, 55.0],
        "flyby" => [10.0, 1.6, 45.0],
        "overhead" => [14.0, 16.0, 50.0],
        "look_at" => [11.0, 3.0, 42.0],
        "rail" => [0.0, 0.0, 45.0],
        _ => [7.0, 4.0, 45.0],
    };
    let reach = match kind {
        "rail" => may("boom", Number(0.0, -5.0, 0.95), "The share of the way to the subject"),
        _ => may("distance", Number(distance, 0.1, 1000.0), "In tiles"),
    };
    vec![reach, may("height", Number(height, -100.0, 1000.0), "In tiles"), fov(lens)]
}

/// For a trigger's `when`, by its first key.
pub(super) fn when(kind: &str) -> Vec<Field> {
    let reasons = &["played_out", "skipped", "replaced", "stopped"];
    match kind {
        "time" => vec![must("time", Number(1.0, 0.0, 86_400.0), "Seconds into the match")],
        "enters" => vec![
            must("enters", Name(Among::Regions), "The region"),
            may("owner", Name(Among::Players), "Only this player's units"),
            may("team", Toml, "Only this team's units"),
            may("as", Text, "A name for the unit that came"),
        ],
        "dies" => vec![must("dies", Name(Among::Units), "A unit, or the last of a group")],
        _ => vec![
            must("scene_ended", Name(Among::Scenes), "The scene"),
            may("reason", Word(reasons), "Leave it out, so that a skip changes nothing"),
        ],
    }
}

pub(super) fn play() -> Vec<Field> {
    vec![
        may("audience", Names(Among::Players), "Who sees it. Without any, everyone"),
        may("protect", Flag(false), "Whether the audience's units are safe meanwhile"),
    ]
}

pub(super) fn region() -> Vec<Field> {
    vec![must("from", Point, "A corner of the region"), must("to", Point, "The opposite corner")]
}
