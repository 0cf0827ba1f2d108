//! Re-times scenes to their recordings.

use intercut_present::format::{Extent, TRACKS};
use intercut_present::{Line, Scene, Scenes};
use toml_edit::Value;

use super::project::Project;
use crate::output::count;
use crate::text::{Node, ValuePath, number, quoted};
use crate::writing::recording;

/// A line shows this long after its recording ends.
const BREATH: f64 = 0.1;
/// Holds and shifts are whole numbers of these, so that times which fell on ticks still do.
const GRID: f64 = super::TICK;
/// A line is not shortened where that would take a shot below this.
const SHORTEST_SHOT: f64 = 1.0;
const EXTENSIONS: [&str; 5] = ["wav", "flac", "ogg", "opus", "mp3"];

#[derive(Default)]
pub(crate) struct Fitted {
    /// A sentence for each scene.
    pub(crate) summaries: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

fn rounded_up(time: f64) -> f64 {
    (time / GRID - 1e-6).ceil() * GRID
}

/// A line's start and end as they are, and the hold that its recordings call for.
struct Take {
    span: [f64; 2],
    hold: Option<f64>,
}

/// Pairs of an old time and its new one. Between two, time is stretched evenly.
struct Warp(Vec<[f64; 2]>);

impl Warp {
    /// Lines that exclude each other may overlap, and then stretch together. Pauses keep their length.
    fn of(takes: &[Take]) -> Self {
        let (mut knots, mut rest) = (vec![[0.0; 2]], takes);
        while let Some(first) = rest.first() {
            let [start, mut end] = first.span;
            let overlaps = |take: &&Take| {
                let overlaps = take.span[0] < end - 1e-6;
                end = if overlaps { end.max(take.span[1]) } else { end };
                overlaps
            };
            let (together, later) = rest.split_at(rest.iter().take_while(overlaps).count().max(1));
            let stretch = together.iter().map(|it| it.hold.map_or(1.0, |hold| hold / (it.span[1] - it.span[0])));
            let [old, new] = knots[knots.len() - 1];
            let shift = if start > old + 0.001 { rounded_up(new - old) } else { new - old };
            knots.extend([[start, start + shift], [end, start + shift + (end - start) * stretch.fold(0.0, f64::max)]]);
            rest = later;
        }
        let [old, new] = knots[knots.len() - 1];
        knots.push([old + 0.002, old + 0.002 + rounded_up(new - old)]);
        Self(knots)
    }

    fn at(&self, time: f64) -> f64 {
        let next = self.0.partition_point(|knot| knot[0] <= time);
        let [from, new] = self.0[next.saturating_sub(1)];
        let rate = self.0.get(next).map_or(1.0, |[to, new_to]| (new_to - new) / (to - from));
        ((new + (time - from) * rate) * 1000.0).round() / 1000.0
    }
}

impl Project {
    /// Gives each line of the picked scenes the time that its longest recording takes, and moves all else along. A line
    /// with no `voice` gets the one that the recording script asks for, if that is there. It is one step to undo, and
    /// with an error nothing has changed.
    pub(crate) fn fit(&mut self, picks: impl Fn(&Scene) -> bool) -> Result<Fitted, String> {
        self.catch_up();
        let map = self
            .map
            .clone()
            .filter(|_| self.is_sound())
            .ok_or("Fix the errors first: only a map that loads can be fitted")?;
        let scenes = map.scenes();
        let translations: Vec<_> = scenes.languages().filter_map(|language| scenes.translated(language)).collect();
        let (mut fitted, revision) = (Fitted::default(), self.documents.revision);
        self.documents.end_step();
        for (scene, id) in scenes.iter().zip(self.scene_ids()).filter(|(scene, _)| picks(scene)) {
            let (location, mut edits, mut takes) = (self.scene(&id), Vec::new(), Vec::new());
            for (index, (line, id)) in scene.lines().iter().zip(recording::ids(scene)).enumerate() {
                let found = || {
                    EXTENSIONS
                        .map(|it| format!("{}.{it}", recording::file_stem(scene, &id)))
                        .into_iter()
                        .find(|name| !self.recordings(scenes, name).is_empty())
                };
                let voice = line.voice().map(String::from).or_else(found);
                let longest = voice.as_ref().and_then(|voice| self.longest(scenes, voice, &mut fitted.warnings));
                let wordings =
                    translations.iter().filter_map(|it| it.get(scene.id())?.lines().get(index)).chain([line]);
                let reading = wordings.map(Line::least_hold).max().unwrap_or_default().as_secs_f64();
                let hold = longest.map(|longest| rounded_up(reading.max(longest + BREATH)));
                takes.push(Take { span: [line.at(), line.until()].map(|time| time.as_secs_f64()), hold });
                let is_new = |_: &String| line.voice().is_none() && hold.is_some();
                edits.extend(
                    voice.filter(is_new).map(|voice| (location.key("lines").item(index).key("voice"), quoted(&voice))),
                );
            }
            let voiced = takes.iter().filter(|take| take.hold.is_some()).count();
            if voiced > 0 {
                let (before, length) = (self.documents.revision, scene.length().as_secs_f64());
                let text = self.documents.at(&location);
                let warp = spare_the_shots(&text, &mut takes, length);
                edits.extend(retimed(&text, &location, &takes, &warp, scene));
                self.documents.set_all(edits);
                let change = if before == self.documents.revision {
                    "fits already".into()
                } else {
                    format!("goes from {length} s to {} s", warp.at(length))
                };
                fitted.summaries.push(format!(
                    "Scene {} has {}, and {change}.",
                    scene.id(),
                    count(voiced, "recorded line")
                ));
            }
        }
        self.catch_up();
        if !self.is_sound() || std::mem::take(&mut self.documents.has_refused) {
            let why =
                self.trouble.clone().or(self.findings.iter().next().map(|it| it.message().into())).unwrap_or_default();
            if self.documents.revision != revision {
                self.documents.go(true);
            }
            return Err(format!("Nothing is changed, since the fitted scene would not load: {why}"));
        }
        self.documents.end_step();
        if fitted.summaries.is_empty() {
            fitted.warnings.push(
                "no line has a recording in the --assets folder. `export --out lines.csv` lists the names to give them"
                    .into(),
            );
        }
        Ok(fitted)
    }

    /// The files that there are of a voice: at the top of the folder, and for each of the map's languages.
    pub(super) fn recordings(&self, scenes: &Scenes, voice: &str) -> Vec<String> {
        let dubbed = scenes.languages().map(|language| format!("{language}/{voice}"));
        dubbed.chain([voice.into()]).filter(|name| self.assets.has(name)).collect()
    }

    fn longest(&self, scenes: &Scenes, voice: &str, warnings: &mut Vec<String>) -> Option<f64> {
        let recordings = self.recordings(scenes, voice);
        warnings.extend(
            recordings
                .is_empty()
                .then(|| format!("`{voice}` is not in the --assets folder, so its line keeps its time")),
        );
        let lengths = recordings.iter().filter_map(|name| {
            let length = crate::sound::length_of(name, &self.assets);
            length.map_err(|why| warnings.push(format!("`{name}` is left out: {why}"))).ok()
        });
        lengths.max().map(|length| length.as_secs_f64())
    }
}

/// The warp, once no line is shortened at the cost of an author's shot.
fn spare_the_shots(scene: &Node, takes: &mut [Take], length: f64) -> Warp {
    let warp = Warp::of(takes);
    let cuts: Vec<_> = scene.get("shots").items().iter().map(Node::at).chain([length]).collect();
    for &[from, to] in
        cuts.array_windows().filter(|[from, to]| warp.at(*to) - warp.at(*from) < (to - from).min(SHORTEST_SHOT) - 0.002)
    {
        for take in takes.iter_mut().filter(|take| take.span[0] < to && from < take.span[1]) {
            take.hold = take.hold.map(|hold| hold.max(rounded_up(take.span[1] - take.span[0])));
        }
    }
    Warp::of(takes)
}

/// The rate at which an orbit that has been stretched goes no further round than its author saw it go.
fn slowed(orbit: &Node, stretch: f64) -> Option<f64> {
    let usual = || {
        let mut keys = TRACKS.iter().flat_map(|track| track.format().keys_of("orbit"));
        keys.find(|key| key.name == "rate").map(|key| key.default_number())
    };
    let rate = orbit.get("rate").number().or_else(usual).filter(|rate| *rate != 0.0 && stretch > 1.01)?;
    Some((rate / stretch * 100.0).round() / 100.0)
}

/// Each number of the text that must change. A time that names a line, or follows one, goes along by itself.
fn retimed(text: &Node, location: &ValuePath, takes: &[Take], warp: &Warp, scene: &Scene) -> Vec<(ValuePath, Value)> {
    let mut edits = Vec::new();
    let mut change = |table: &Node, location: &ValuePath, key: &str, new: &dyn Fn(f64) -> f64| {
        let new = table.get(key).number().map(|old| (old, new(old))).filter(|(old, new)| (old - new).abs() > 1e-4);
        edits.extend(new.map(|(_, new)| (location.key(key), number(new))));
    };
    let (warped, end) =
        (|time: f64| warp.at(time), warp.at(text.get("length").number().unwrap_or(scene.length().as_secs_f64())));
    change(text, location, "length", &warped);
    change(text, location, "release", &warped);
    change(text.get("ask"), &location.key("ask"), "at", &warped);
    for track in TRACKS {
        let entries = text.get(track.key.name).items();
        for (index, entry) in entries.iter().enumerate() {
            let (location, start) = (location.key(track.key.name).item(index), warp.at(entry.at()));
            change(entry, &location, "at", &warped);
            change(entry, &location, "until", &warped);
            // A blend and a fade keep their own length, if there is still room for that.
            let room = entries.get(index + 1).map_or(end, |next| warp.at(next.at())) - start;
            match track.extent {
                Extent::UntilNext => change(entry, &location, "blend", &|blend| blend.min(room)),
                Extent::Own { key, .. } if track.key.name != "lines" => {
                    change(entry, &location, key, &|own| own.min(room))
                }
                _ => {}
            }
            for (index, key) in entry.get("keys").items().iter().enumerate().filter(|_| !entry.get("period").exists()) {
                change(key, &location.key("keys").item(index), "at", &|at| warp.at(entry.at() + at) - start);
            }
        }
    }
    let shots = text.get("shots").items();
    for (index, shot) in shots.iter().enumerate().filter(|(_, shot)| shot.kind() == "orbit") {
        let until = shots.get(index + 1).map_or(scene.length().as_secs_f64(), Node::at);
        let rate = slowed(shot, (warp.at(until) - warp.at(shot.at())) / (until - shot.at()));
        edits.extend(rate.map(|rate| (location.key("shots").item(index).key("rate"), number(rate))));
    }
    for (index, (take, line)) in takes.iter().zip(text.get("lines").items()).enumerate() {
        let hold = take.hold.filter(|hold| line.get("hold").number().is_none_or(|old| (old - hold).abs() > 1e-4));
        edits.extend(hold.map(|hold| (location.key("lines").item(index).key("hold"), number(hold))));
    }
    let limit = scene.rule().reader_limit().map(|limit| f64::from(limit.get()) * super::TICK);
    if limit.is_some_and(|limit| limit < end) {
        edits.push((location.key("limit"), number((2.0 * end).ceil().min(3600.0))));
    }
    edits
}
