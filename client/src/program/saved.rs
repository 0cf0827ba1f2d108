//! An unfinished log, as a saved game.

use std::path::Path;

use intercut_net::{MatchSetup, Tape, Verdict, Verifier};
use intercut_sim::skirmish::Skirmish;

use intercut_tools::commands::verify;
use intercut_tools::log_file;
use intercut_tools::output::{Exit, Failure};

/// The setup of a match that goes on where the log stops. The log is verified first, and only read.
pub(super) fn setup(path: &Path) -> Result<MatchSetup, Failure> {
    let unreadable = |error| log_file::unreadable(path, &error);
    let (scenario, found) = verify::check::<Skirmish>(path, &Verifier::new()).map_err(unreadable)?;
    let cannot = |exit: Exit, why: &str| exit.because(format!("{} cannot be resumed: {why}", path.display()));
    let mut tape = Tape::<Skirmish>::open(path).map_err(unreadable)?;
    let setup = match found.verdict() {
        Verdict::Ok | Verdict::Unfinished => tape.saved_game().map_err(unreadable)?,
        _ => return Err(cannot(Exit::Fault, &log_file::describe(&found, &scenario).2)),
    };
    if tape.simulation().is_finished() {
        return Err(cannot(Exit::BadInput, &format!("its match ended on tick {}. Try `intercut watch`", found.tick())));
    }
    Ok(setup)
}
