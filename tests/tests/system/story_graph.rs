//! The story as a graph, in a file and in the editor.

use std::fs;

use intercut_tests::assert_says;
use intercut_tests::process::{intercut, words};

use crate::editor::{built_in, editing};

fn deaf() -> String {
    built_in("toll").replace("answered = \"parley\", option = \"pay\"", "answered = \"parley\", option = \"fight\"")
}

#[test]
fn the_graph_joins_triggers_scenes_beats_and_answers_and_carries_the_findings() {
    let folder = tempfile::tempdir().unwrap();
    let text = deaf().replace("when = { time = 1 }", "name = 'say \"a\\b\"'\nwhen = { time = 1 }");
    fs::write(folder.path().join("map.toml"), text).unwrap();
    intercut(folder.path(), words("export map.toml --out story.dot")).ends_with(0);
    let dot = fs::read_to_string(folder.path().join("story.dot")).unwrap();
    let label = |id: &str| {
        dot.split(&format!("\n  {id} [label=\""))
            .nth(1)
            .unwrap()
            .split("\", shape")
            .next()
            .unwrap()
            .split("\\n")
            .next()
            .unwrap()
    };
    let edges = dot.lines().filter_map(|row| row.trim().split_once(" [")?.0.split_once(" -> "));
    let edges: Vec<_> = edges.map(|(from, to)| format!("{} > {}", label(from), label(to))).collect();
    for edge in [
        r#"say \"a\\b\": at 1 s > briefing"#,
        "briefing > scene briefing ends",
        "a unit enters road > purse",
        "parley > guards_come",
        "guards_come > at the beat guards_come",
        "parley > pay",
        "fight > parley is answered fight",
        "parley is answered fight > paid",
    ] {
        assert!(edges.iter().any(|it| it == edge), "{edge} in {edges:#?}");
    }
    assert_eq!(edges.len(), 13);
    assert_says(dot, &[r"pay\nanswer\nunheard-option", r"give Goblins, win 1"]);
}

#[test]
fn the_editor_shows_the_same_and_a_finding_is_mended_from_there() {
    let (mut author, _, _folder) = editing(deaf());
    author.click("Story");
    let [trigger, scene, answer] = ["a unit enters approach", "parley", "pay, with unheard-option"]
        .map(|it| author.rect(&format!("In the story: {it}")));
    assert!(trigger.right() < scene.left() && scene.right() < answer.left());
    author.click("In the story: pay, with unheard-option");
    author.click("New trigger for pay");
    author.choose("New action", "win");
    author.wait();
    assert!(!author.sees("unheard-option") && author.sees("In the story: parley is answered pay"));
    assert_says(author.save(), &["when = { answered = \"parley\", option = \"pay\" }\ndo = [{ win = 1 }]"]);
    author.click("In the story: fallen");
    author.wait();
    assert!(author.sees("Shown: fallen"));
}
