//! What a parenthetical says of how a line is spoken.

/// Each gesture, and the forms of the verb that names it.
const GESTURES: [(&str, &[&str]); 8] = [
    ("point", &["point", "points", "pointing"]),
    ("nod", &["nod", "nods", "nodding"]),
    ("shake_head", &["shake", "shakes", "shaking"]),
    ("kneel", &["kneel", "kneels", "kneeling"]),
    ("cheer", &["cheer", "cheers", "cheering"]),
    ("shrug", &["shrug", "shrugs", "shrugging"]),
    ("strike", &["strike", "strikes", "striking"]),
    ("fall", &["fall", "falls", "falling"]),
];
const BEFORE_A_VERB: [&str; 7] = ["he", "she", "they", "with", "a", "then", "and"];
const ADVERBS: [(&str, &str); 3] = [("angrily", "angry"), ("sadly", "sad"), ("happily", "happy")];
/// These are about time or the page.
const NO_MOOD: [&str; 8] = ["beat", "a beat", "pause", "a pause", "more", "cont'd", "cont’d", "continuing"];
/// Anything longer is a stage direction.
const LONGEST_MOOD: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Manner {
    pub(crate) mood: Option<String>,
    pub(crate) gesture: Option<&'static str>,
}

impl Manner {
    /// From the words between its brackets. Each of its clauses may be a gesture or a mood.
    pub(super) fn of(parenthetical: &str) -> Self {
        let mut manner = Self::default();
        let text = parenthetical.to_lowercase().replace('_', " ").replace(" and ", ",");
        for clause in text.split([',', ';', '(', ')']) {
            let words: Vec<_> = clause.split_whitespace().map(|word| word.trim_end_matches(['.', '!'])).collect();
            let clause = words.join(" ");
            let verb = words.iter().find(|word| !BEFORE_A_VERB.contains(word));
            let named = GESTURES.iter().find(|gesture| verb.is_some_and(|verb| gesture.1.contains(verb)));
            let is_mood = !NO_MOOD.contains(&clause.as_str())
                && !clause.starts_with("to ")
                && (1..=LONGEST_MOOD).contains(&clause.chars().count());
            match named.filter(|gesture| gesture.0 != "shake_head" || words.contains(&"head")) {
                Some((gesture, _)) => manner.gesture = manner.gesture.or(Some(gesture)),
                None if is_mood && manner.mood.is_none() => {
                    manner.mood = Some(ADVERBS.iter().find(|it| it.0 == clause).map_or(clause, |it| it.1.into()));
                }
                None => {}
            }
        }
        manner
    }
}
