//! What takes a script's place in the npm package, of which Rhai would be a third. It says so, and the default rules direct.

use super::{Choice, Fault, Happening};
use crate::read::Source;

pub(crate) struct Script {
    pub(crate) name: String,
    pub(crate) fault: Option<Fault>,
}

impl Script {
    pub(crate) fn new(name: &str, source: &Source) -> Self {
        let message = "this build of Intercut runs no scripts. Build it with `client/web/build package_with_scripts`";
        Self { name: name.into(), fault: Some(Fault { message: message.into(), place: source.line(1) }) }
    }

    pub(crate) fn restart(&mut self) {}

    pub(crate) fn load(&mut self, _: &Source) {}

    pub(crate) fn choose(&mut self, _: &Happening) -> Option<Option<Choice>> {
        None
    }
}

pub(crate) fn unknown_fields(_: &Source) -> Vec<Fault> {
    Vec::new()
}
