//! `diff`.

use intercut_net::{Diff, Tape};
use intercut_sim::Game;
use serde_json::json;

use crate::flags;
use crate::log_file::unreadable;
use crate::output::{Exit, Outcome};
use crate::output::{Report, count};

/// People are shown this many fields, unless they ask for all.
const SHOWN: usize = 50;

pub(crate) fn run<G: Game>(arguments: &flags::Diff) -> Outcome {
    let (report, mut is_damaged) = (Report::new(arguments.json), false);
    for path in [&arguments.first, &arguments.second] {
        let tape = Tape::<G>::open(path).map_err(|error| unreadable(path, &error))?;
        if let Some(damage) = tape.damage() {
            report.notice(&format!("{} is read only up to where {damage}", path.display()));
            is_damaged = true;
        }
    }
    let found =
        intercut_net::diff::<G>(&arguments.first, &arguments.second).map_err(|error| Exit::Fault.because(error))?;
    let Diff::Differ { tick, fields_tick, fields, .. } = found else {
        let Diff::Same(Some(ticks)) = found else {
            return Err(Exit::BadInput.because("the logs have no hashed tick in common"));
        };
        let (first, last) = (ticks.start().get(), ticks.end().get());
        report.say(
            json!({ "event": "same", "from": first, "tick": last }),
            &format!("The logs agree from tick {first} to {last}."),
        );
        return Ok(if is_damaged { Exit::Fault } else { Exit::Success });
    };
    let text = match fields_tick {
        None => ". Neither holds a state from then on that shows how.".into(),
        Some(_) if fields.is_empty() => ", in their seats, scenes or seed.".into(),
        Some(later) if later != tick => format!(". The first state that both hold is of tick {later}:"),
        Some(_) => ":".into(),
    };
    let event = json!({ "event": "differs", "tick": tick.get(), "fields_tick": fields_tick.map(|tick| tick.get()) });
    report.say(event, &format!("The logs first differ on tick {tick}{text}"));
    let shown = if arguments.json || arguments.all { fields.len() } else { SHOWN };
    for field in fields.iter().take(shown) {
        report.say(json!({ "event": "field", "path": field.path(), "values": field.values() }), &field.to_string());
    }
    if fields.len() > shown {
        report.text(&format!("And {}, which --all shows.", count(fields.len() - shown, "more field")));
    }
    Ok(Exit::Fault)
}
