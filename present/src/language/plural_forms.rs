//! The `Plural-Forms` line of a PO file's header.

use super::po::Entry;
use super::tidy;
use crate::read::Finding;
use crate::scene::PluralRule;

const FIELD: &str = "Plural-Forms:";
/// What gettext's own templates have, for a translator's tool to fill in.
const UNKNOWN: &str = "nplurals=INTEGER; plural=EXPRESSION;";

/// Each rule, and the languages that have it.
const RULES: &[(&str, &str)] = &[
    ("nplurals=1; plural=0;", "id ja ko ms th vi zh"),
    ("nplurals=2; plural=(n != 1);", "bg ca da de el en eo es et fi he hu it nb nl nn no pt sv tr"),
    ("nplurals=2; plural=(n > 1);", "fr pt-br"),
    ("nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);", "cs sk"),
    ("nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);", "pl"),
    (
        "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);",
        "be bs hr ru sr uk",
    ),
    ("nplurals=3; plural=(n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2);", "ro"),
    ("nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);", "ar"),
];

fn field<'a>(header: &'a Entry, name: &str) -> Option<&'a str> {
    header.forms.first()?.lines().find_map(|line| line.trim().strip_prefix(name))
}

/// A file's rule. Each finished plural must have as many forms as that says.
pub(super) fn of_file(entries: &[Entry], errors: &mut Vec<Finding>) -> PluralRule {
    let header = entries.iter().find(|entry| entry.is_header());
    let rule = header.and_then(|header| field(header, FIELD)).map_or(Some(PluralRule::default()), PluralRule::parse);
    for entry in entries.iter().filter(|entry| entry.plural.is_some() && entry.is_finished()) {
        let Some(rule) = &rule else {
            let message = "the header's `Plural-Forms` is not a rule, so no form can be chosen. \
                           One looks like this: nplurals=2; plural=(n != 1);";
            errors.extend(
                header.and_then(|it| it.place.clone()).map(|place| Finding::error("bad-value", message, place)),
            );
            break;
        };
        if let Some(place) = entry.place.clone().filter(|_| entry.forms.len() != rule.forms) {
            let message = format!(
                "this entry has {} forms, and the header's `Plural-Forms` asks for {}",
                entry.forms.len(),
                rule.forms
            );
            errors.push(Finding::error("bad-value", message, place));
        }
    }
    rule.unwrap_or_default()
}

/// Gives a header the rule of its language, unless it has one, and says how many forms a plural takes.
pub(super) fn declare(header: &mut Entry) -> usize {
    if field(header, FIELD).is_none() {
        let language = tidy(field(header, "Language:").unwrap_or_default());
        let rule_of = |language: &str| RULES.iter().find(|rule| rule.1.split(' ').any(|it| it == language));
        let rule = rule_of(&language).or_else(|| rule_of(language.split('-').next()?)).map_or(UNKNOWN, |rule| rule.0);
        let text = header.forms.concat();
        header.forms = vec![format!("{}\n{FIELD} {rule}\n", text.trim_end()).trim_start().into()];
    }
    field(header, FIELD).and_then(PluralRule::parse).unwrap_or_default().forms
}
