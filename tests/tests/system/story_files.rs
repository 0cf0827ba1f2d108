//! A story's keys in files: their errors, what `check` says of them, and their translation.

use std::fs;

use intercut_client::{LoadedMap, World};
use intercut_present::{GameStage, Scenes, Stage, Subjects};
use intercut_sim::Simulation;
use intercut_sim::skirmish::Skirmish;
use intercut_tests::process::{intercut, words};
use intercut_tests::{assert_says, in_workspace};
use serde_json::json;
use tempfile::tempdir;

use crate::map_files::assert_errors;
use crate::skirmish::map_text;

const ASK: &str =
    "ask = { text = 'Which?', options = [{ id = 'pay', text = 'A' }, { id = 'fight', text = 'B' }], default = 'pay' }";

#[test]
fn a_name_that_means_nothing_is_an_error_with_its_place() {
    let scene = format!(
        "[scenes.s]\nroles = ['scout']\nvalues = ['gold']\nbeats = [{{ at = 1, name = 'horn' }}]\n{ASK}\nlines = [{{ id = 'first', text = 'Hi' }}]"
    );
    let units = "units = [{ name = 'Hilde', kind = 'dwarf', owner = 'Red', at = [9, 9] }]";
    let edited = |from: &str, to: &str| format!("{units}\n{}", scene.replace(from, to));
    let trigger =
        |when: &str, action: &str| format!("{units}\ntriggers = [{{ when = {{ {when} }}, do = [{action}] }}]\n{scene}");
    let cases = [
        (trigger("time = 1", "{ play = 's', cast = { scuot = 'Hilde' } }"), "6:65 unknown-name"),
        (trigger("time = 1", "{ play = 's', cast = { scout = 'Hlide' } }"), "`Hilde`?"),
        (trigger("time = 1", "{ play = 's', values = { glod = 1 } }"), "`gold`?"),
        (trigger("time = 1", "{ play = 's', values = { gold = 1.5 } }"), "6:74"),
        (trigger("time = 1", "{ play = 's', expires = 3 }"), "Add queue = true"),
        (trigger("beat = 'hron'", ""), "6:31 unknown-name"),
        (trigger("answered = 's', option = 'fihgt'", ""), "`fight`?"),
        (trigger("scene_ended = 's', reason = 'skipped'", ""), "6:52 conflict"),
        (edited("default = 'pay'", "default = 'flee'"), "10:106 unknown-name"),
        (edited("ask = {", "length = 4\nask = { at = 4,"), "11:14 past-end"),
        (edited("text = 'A'", "text = 'A', if = 'gold'"), "the default must always be offered"),
        (edited("'fight'", "'Pay'"), "duplicate"),
        (edited(", { id = 'fight', text = 'B' }", ""), "limit"),
        (edited("'scout'", "'hilde'"), "7:10 duplicate"),
        (edited("'Hi'", "'Hi', fill = ['silver']"), "11:47 unknown-name"),
        (edited("'Hi'", "'Hi', unless = 'glod'"), "`gold`?"),
        (edited("'Hi'", "'Hi', plural = 'His'"), "`plural` and `count` go together"),
        (edited("'Hi'", "'Hi', title = 'Day'"), "only a page has a `title`"),
        (edited("at = 1", "at = 'frist'"), "`first`?"),
    ];
    assert_errors(&cases.each_ref().map(|(body, expected)| (body.as_str(), *expected)));
}

#[test]
fn times_that_are_left_out_come_from_the_source_text_in_whole_milliseconds() {
    let lines = "lines = [{ text = 'A line of twenty-five ch.' }, { id = 'b', text = 'Go' }]";
    let scenes = Scenes::parse(&format!(
        "[scenes.s]\n{lines}\nbeats = [{{ at = 'b', name = 'x' }}]\n[scenes.q]\n{lines}\n{ASK}"
    ))
    .unwrap();
    let (plain, asking) = (scenes.get("s").unwrap(), scenes.get("q").unwrap().rule());
    assert_eq!(
        plain.lines().iter().map(|line| (line.until().as_secs_f64() * 1e6).round()).collect::<Vec<_>>(),
        [1_786_000.0, 2_986_000.0]
    );
    assert_eq!((plain.rule().beats()[0].at().get(), plain.rule().length().get()), (36, 60));
    assert_eq!((asking.question().unwrap().at().get(), asking.length().get()), (60, 660));
}

/// The reference game, as one that cannot say what it hears.
struct Reticent(World);

impl Stage for Reticent {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        self.0.subjects(name, out);
    }
}

impl GameStage for Reticent {
    type Game = Skirmish;

    fn new(sim: &Simulation<Skirmish>) -> Self {
        Self(World::new(sim))
    }
}

fn warnings<S: GameStage>(triggers: &str, scene: &str) -> Vec<String> {
    let body = format!(
        "units = [{{ name = 'Hilde', kind = 'dwarf', owner = 'Red', at = [9, 9] }}]
        triggers = [{triggers}]
        [scenes.s]
        {scene}"
    );
    let map = LoadedMap::parse(&map_text(&body)).unwrap_or_else(|error| panic!("{error}"));
    let findings = intercut_present::check::<S>(map.setup().scenario(), map.scenes()).unwrap();
    findings.iter().map(|finding| finding.code().into()).collect()
}

const PLAY: &str = "{ when = { time = 1 }, do = [{ play = 's' }] }";

#[test]
fn check_warns_of_what_nothing_hears_or_casts_in_any_game() {
    let give = |when: &str, gold: u32| format!("{{ when = {{ {when} }}, do = [{{ give = 'Red', gold = {gold} }}] }}");
    let answers = [give("answered = 's', option = 'pay'", 1), give("answered = 's', option = 'fight'", 2)];
    let radio = "length = 2\nmode = 'transmission'\n[scenes.long]\nlength = 9";
    let behind = |expires: u32| {
        format!("{{ when = {{ time = 1 }}, do = [{{ play = 'long' }}, {{ play = 's', expires = {expires} }}] }}")
    };
    let cases = [
        (
            "unheard-beat",
            "beats = [{ at = 1, name = 'horn' }]",
            PLAY.into(),
            format!("{PLAY}, {}", give("beat = 'horn'", 1)),
        ),
        ("unheard-option", ASK, PLAY.into(), format!("{PLAY}, {}", answers.join(","))),
        (
            "uncast-role",
            "length = 1\nroles = ['scout']",
            PLAY.into(),
            PLAY.replace("'s'", "'s', cast = { scout = 'Hilde' }"),
        ),
        ("always-expires", radio, behind(5), behind(10)),
    ];
    for (code, scene, raises, misses) in cases {
        for check in [warnings::<World>, warnings::<Reticent>] {
            let raised = check(&raises, scene);
            assert!(!raised.is_empty() && raised.iter().all(|it| it == code), "{code}: {raised:?}");
            assert_eq!(check(&misses, scene), [""; 0], "{code}");
            assert_eq!(check(&raises, &format!("allow = ['{code}']\n{scene}")), [""; 0]);
        }
    }
    assert_eq!(warnings::<World>(&format!("{PLAY}, {}", answers[0]), ASK), ["unheard-option"]);
}

#[test]
fn check_tries_each_answer_and_finds_a_skip_trap_behind_one() {
    let triggers = |reason: &str| {
        format!(
            "{PLAY}, {{ when = {{ answered = 's', option = 'pay' }}, do = [] }},
            {{ when = {{ answered = 's', option = 'fight' }}, do = [{{ play = 'after' }}] }},
            {{ when = {{ scene_ended = 'after'{reason} }}, do = [{{ win = 1 }}] }}"
        )
    };
    let scenes = format!("{ASK}\n[scenes.after]\nlength = 2");
    for check in [warnings::<World>, warnings::<Reticent>] {
        assert_eq!(check(&triggers(", reason = 'played_out'"), &scenes), ["skip-trap"]);
        assert_eq!(check(&triggers(""), &scenes), [""; 0]);
    }
}

#[test]
fn track_follows_an_answer_and_shows_the_question_and_the_preview() {
    let folder = tempdir().unwrap();
    let toll = fs::read_to_string(in_workspace("client/maps/toll.toml")).unwrap();
    let unplayed = "[scenes.spare]\nroles = ['who']\nvalues = ['n']\npreview = { who = 'Orm', n = 3 }\nlines = [{ text = '{who} has {n}.', fill = ['who', 'n'] }]";
    fs::write(folder.path().join("map.toml"), toll + unplayed).unwrap();
    let track = |flags: &str| intercut(folder.path(), words(&format!("track map.toml --fps 1 {flags}")));
    let parley = track("--scene parley").ends_with(0).json();
    let options = json!([{ "id": "pay", "text": "Pay 50 gold." }, { "id": "fight", "text": "Draw steel." }]);
    assert_eq!(
        (&parley[10]["question"], &parley[11]["question"]),
        (&json!(null), &json!({ "text": "Pay the toll?", "options": options }))
    );
    let paid = track("--scene paid --answer pay").ends_with(0).json();
    assert!(paid[0]["subjects"]["Hilde"][0]["at"][0].as_f64() > Some(35.0));
    assert_eq!(track("--scene spare").ends_with(0).json()[0]["line"]["text"], "Orm has 3.");
    assert_says(track("--scene paid --answer pya").ends_with(2).err, &["pya", "pay"]);
}

#[test]
fn every_new_text_is_translated_and_a_language_has_its_own_plurals() {
    let folder = tempdir().unwrap();
    let map = |coins: i64| {
        map_text(&format!(
            "translations = {{ pl = 'pl.po' }}
            triggers = [{{ when = {{ time = 0 }}, do = [{{ play = 's', values = {{ n = {coins} }} }}] }}]
            [scenes.s]
            values = ['n']
            summary = 'Short.'
            lines = [{{ text = '{{n}} coin', plural = '{{n}} coins', count = 'n', fill = ['n'] }}, {{ look = 'page', title = 'Day', text = 'Snow' }}]
            {ASK}"
        ))
    };
    let run = |line: &str| intercut(folder.path(), words(line)).ends_with(0);
    fs::write(folder.path().join("map.toml"), map(1)).unwrap();
    run("export map.toml --out pl.po --lang pl");
    let (path, forms) = (
        folder.path().join("pl.po"),
        "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);",
    );
    let blank = fs::read_to_string(&path).unwrap();
    assert_says(&blank, &["msgid_plural \"{n} coins\"", "Plural-Forms"]);
    let is_replaced = |row: &&str| row.starts_with("msgstr[") || row.contains("Plural-Forms");
    let mut po: String = blank.lines().filter(|row| !is_replaced(row)).map(|row| format!("{row}\n")).collect();
    po = po.replace("\"Language: pl\\n\"\n", &format!("\"Language: pl\\n\"\n\"Plural-Forms: {forms}\\n\"\n"));
    po = po
        .replace("coins\"\n", "coins\"\nmsgstr[0] \"{n} moneta\"\nmsgstr[1] \"{n} monety\"\nmsgstr[2] \"{n} monet\"\n");
    for (from, to) in
        [("Short.", "Krótko."), ("Day", "Dzień"), ("Snow", "Śnieg"), ("Which?", "Co?"), ("A", "Płać"), ("B", "Walcz")]
    {
        po = po.replace(&format!("msgid {from:?}\nmsgstr \"\""), &format!("msgid {from:?}\nmsgstr {to:?}"));
    }
    fs::write(&path, &po).unwrap();
    run("export map.toml --out pl.po --lang pl");
    assert!(!run("check map.toml").out.contains("untranslated"));

    for (coins, text) in [(1, "1 moneta"), (22, "22 monety"), (12, "12 monet")] {
        fs::write(folder.path().join("map.toml"), map(coins)).unwrap();
        assert_eq!(run("track map.toml --lang pl --until 0.1").json()[0]["line"]["text"], text);
    }
    let played = run("demo map.toml --headless --speed 20 --ticks 60 --skip-after 40 --lang pl").out;
    assert_says(played, &["Dzień ~ Śnieg", "Krótko.", "Co?  [pay] Płać  [fight] Walcz"]);

    fs::write(&path, po.replace("\"{n} mon", "\"{ile} mon")).unwrap();
    assert_says(run("check map.toml").out, &["pl.po:", "lacks `{n}`"]);
    fs::write(&path, po.replace("n==1 ?", "n==1 ? ?")).unwrap();
    assert_says(intercut(folder.path(), words("check map.toml")).ends_with(1).out, &["pl.po:", "Plural-Forms"]);
}
