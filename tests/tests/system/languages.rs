//! Translations.

use std::fs;

use intercut_client::{LoadedMap, load_map};
use intercut_present::Scenes;
use intercut_present::read::Source;
use intercut_tests::process::{intercut, relay, words};
use intercut_tests::{assert_says, in_workspace};
use tempfile::TempDir;

const GERMAN: [(&str, &str); 4] = [
    ("Hilde", "Hildegard"),
    ("Bring your axe.", "Hol deine größte Axt und komm mit mir."),
    ("Then tell me who left those tracks in the pass.", "Und die Spuren?"),
    ("A horn sounds", "Ein Horn"),
];

/// The demo's map, with a German translation made as a translator would.
fn translated() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let map = fs::read_to_string(in_workspace("client/maps/waygate.toml")).unwrap();
    fs::write(folder.path().join("map.toml"), format!("language = 'en'\ntranslations = {{ de = 'de.po' }}\n{map}"))
        .unwrap();
    intercut(folder.path(), words("export map.toml --out de.po --lang de")).ends_with(0);
    let po = fs::read_to_string(folder.path().join("de.po")).unwrap();
    let notes = "#. Orm to Hilde, in scene meeting. It shows for 3.8 s: 64 characters at most\n#. It follows: The gate";
    assert_says(&po, &["Language: de", notes, "#: map.toml:", "msgctxt \"meeting/Orm\"", "msgctxt \"speaker\""]);
    let fill =
        |po: String, (from, to)| po.replace(&format!("{from:?}\nmsgstr \"\""), &format!("{from:?}\nmsgstr {to:?}"));
    fs::write(folder.path().join("de.po"), GERMAN.into_iter().fold(po, fill).replace('\n', "\r\n")).unwrap();
    folder
}

#[test]
fn two_players_in_two_languages_get_equal_hashes_and_equal_cuts() {
    let (folder, elsewhere) = (translated(), tempfile::tempdir().unwrap());
    let (_relay, address) = relay(folder.path(), &[]);
    let line = format!("host map.toml --relay {address} --headless --json --speed 20 --lang en --log host.iclog");
    let mut host = intercut(folder.path(), words(&line));
    let line = format!("join {} --headless --lang de_AT.UTF-8 --log guest.iclog", host.text_of("invite", "play"));
    let guest = intercut(elsewhere.path(), words(&line)).ends_with(0).out;
    let hash = host.ends_with(0).event("finished")["hash"].as_str().unwrap().to_owned();
    assert_says(guest, &["Hildegard: \"The gate has been cold", "Orm: \"Und die Spuren?\"", "[Ein Horn]", &hash]);

    // The short line is long in German and the long one short, which would change the framings if they could.
    let film = |language| {
        intercut(folder.path(), words(&format!("track map.toml --scene meeting --lang {language}"))).ends_with(0)
    };
    let [mut english, mut german] = ["en", "de"].map(|language| film(language).json());
    assert_eq!(
        (&english[500]["line"]["speaker"], &german[500]["line"]["speaker"]),
        (&"Hilde".into(), &"Hildegard".into())
    );
    english.iter_mut().chain(&mut german).for_each(|frame| frame["line"] = frame["line"].is_null().into());
    assert_eq!(english, german);
    assert_says(film("fr").err, &["no text in `fr`, only in en, de"]);

    let both =
        intercut(folder.path(), words("demo map.toml --headless --speed 20 --ticks 200 --skip-after 500 --lang en,de"));
    assert_says(both.ends_with(0).out, &["Then tell me", "Und die Spuren?"]);
    intercut(folder.path(), words("export map.toml --scene meeting --lang de --out de.vtt")).ends_with(0);
    assert_says(fs::read_to_string(folder.path().join("de.vtt")).unwrap(), &["<v Hildegard>Hol deine"]);
}

#[test]
fn check_lists_what_is_missing_or_too_long_and_a_new_export_keeps_the_work() {
    let folder = translated();
    let (po, map) = (folder.path().join("de.po"), folder.path().join("map.toml"));
    let edit =
        |path, from: &str, to: &str| fs::write(path, fs::read_to_string(path).unwrap().replace(from, to)).unwrap();
    edit(&po, "mit mir.", "mit mir, bevor es dunkel wird.");
    edit(&po, "msgctxt \"meeting/Orm\"", "# ask the author\n#, fuzzy\nmsgctxt \"meeting/Orm\"");
    let findings = intercut(folder.path(), words("check map.toml --json")).ends_with(0).json();
    let codes: Vec<_> = findings.iter().map(|it| format!("{} {}", it["file"], it["code"]).replace('"', "")).collect();
    assert_eq!(codes, [vec!["de.po reading-speed"], vec!["map.toml untranslated"; 6]].concat());
    assert_says(&findings[0]["message"], &["Shorten it to 42 characters"]);

    edit(&map, "Bring your axe.", "Come.");
    intercut(folder.path(), words("export map.toml --out de.po")).ends_with(0);
    let merged = fs::read_to_string(&po).unwrap();
    assert_says(
        &merged,
        &["# ask the author", "#, fuzzy", "Und die Spuren?", "msgid \"Come.\"", "#~ msgstr \"Hol deine"],
    );
    intercut(folder.path(), words("export map.toml --scene spoils --out de.po")).ends_with(0);
    assert_eq!(fs::read_to_string(&po).unwrap(), merged);
    edit(&map, "Come.", "Bring your axe.");
    intercut(folder.path(), words("export map.toml --out de.po")).ends_with(0);
    let german = load_map(&map).unwrap().scenes().translated("DE").unwrap();
    assert!(german.get("meeting").unwrap().lines()[2].text().starts_with("Hol deine"));
}

#[test]
fn text_survives_a_trip_through_a_po_file() {
    let lines: String = crate::writing::AWKWARD
        .iter()
        .zip(0..)
        .map(|(text, at)| format!("{{ at = {at}, text = {text:?} }},"))
        .collect();
    let text = format!("translations.xx = 'xx.po'\nscenes.s = {{ length = 9, lines = [{lines}] }}");
    let read = |po: String| {
        let reader = intercut_present::SceneReader::new().with_files(move |name| Ok(Source::new(name, &po)));
        reader.parse(&Source::new("map", &text))
    };
    let template = read(String::new()).unwrap().to_po(|_| true, None, None).unwrap();
    let fill = |entry: &str| match entry.split_once("\nmsgid ").and_then(|it| it.1.split_once("\nmsgstr")) {
        Some((source, _)) => format!("{}\n{source}\n\"!\"\n\n", entry.trim_end()),
        None => format!("{entry}\n\n"),
    };
    let scenes: Scenes = read(template.split("\n\n").map(fill).collect()).unwrap().translated("xx").unwrap();
    let texts: Vec<_> = scenes.get("s").unwrap().lines().iter().map(|line| line.text()).collect();
    assert_eq!(texts, crate::writing::AWKWARD.map(|text| format!("{text}!")));

    for (po, line, says) in [
        ("msgid \"a\"\nmsgstr \"say \"b\"\"", 2, "is written \\\""),
        ("msgid \"a\"\nmsgstr “b”", 2, "straight quotes"),
        ("msgid \"a\"\nmsgstr \"c:\\dir\"", 2, "`\\d` is not an escape"),
        ("msgid \"a\"\nmsgstr \"b", 2, "no closing quote"),
        ("msgid \"a\"\n\nmsgid \"b\"\nmsgstr \"\"", 3, "no `msgstr`"),
        ("msgid \"a\"\nmsgstr \"b\"\nmsgid \"a\"\nmsgstr \"c\"", 4, "already"),
        ("\"", 1, "quote"),
    ] {
        let errors = read(po.into()).unwrap_err();
        let error = errors.iter().next().unwrap();
        assert_eq!((error.file(), error.line()), ("xx.po", line), "{po}");
        assert_says(error.message(), &[says]);
    }
    let outside = LoadedMap::parse(&crate::skirmish::map_text("translations.de = '../secret.po'"));
    assert_says(outside.unwrap_err(), &["inside the map's folder"]);
}
