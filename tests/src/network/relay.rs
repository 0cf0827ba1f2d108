//! One relay's machine.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use intercut_net::relay::{ClientId, Greeting, Hosting, Recovery, Role, Sequencer, Terms};
use intercut_net::{LogReader, Refusal};

use super::{Disk, keys};

/// The first relay, or the spare.
pub struct Relay {
    /// Its side of the match, once it has that and while it is up.
    pub sequencer: Option<Sequencer>,
    /// Its log.
    pub disk: Disk,
    /// Whether it is a relay of someone's own making, which gives the sequencer only something to write to.
    pub is_plain: bool,
    pub(super) is_up: bool,
    role: Role,
    terms: Terms,
}

impl Relay {
    pub(super) fn new(role: Role, terms: Terms) -> Self {
        Self { sequencer: None, disk: Disk::default(), is_plain: false, is_up: true, role, terms }
    }

    /// Its log, to read.
    pub fn log(&self) -> LogReader {
        LogReader::new(io::Cursor::new(self.disk.bytes())).unwrap()
    }

    /// What it is to the match, while it is up.
    pub fn role(&self) -> Option<Role> {
        self.sequencer.as_ref().map(Sequencer::role)
    }

    /// Whether it has nothing more to do.
    pub fn is_done(&self) -> bool {
        self.sequencer.as_ref().is_none_or(Sequencer::is_over)
    }

    pub(super) fn restart(&mut self, now: Duration) {
        let (disk, terms) = (self.disk.clone(), &self.terms);
        let found = if self.is_plain {
            Recovery::read(self.log()).unwrap()
        } else {
            Recovery::of_file(Arc::new(disk.clone())).unwrap()
        };
        disk.cut(found.sound_length() as usize);
        self.sequencer = Some(match self.is_plain {
            true => Sequencer::resume(now, found, keys(), terms, disk),
            false => Sequencer::resume_in_file(now, found, keys(), terms, Arc::new(disk), self.role),
        });
        self.is_up = true;
    }

    pub(super) fn make(&mut self, now: Duration, hosting: &Hosting) -> Result<&mut Sequencer, Refusal> {
        let made = match self.is_plain {
            true => Sequencer::new(now, hosting.setup(), keys(), &self.terms, self.disk.clone()),
            false => Sequencer::in_file(now, hosting.setup(), keys(), &self.terms, Arc::new(self.disk.clone())),
        };
        Ok(self.sequencer.insert(made?))
    }

    pub(super) fn admit(&mut self, now: Duration, greeting: Greeting) -> Result<ClientId, Refusal> {
        if let (Greeting::Mirror(mirroring), None) = (&greeting, &self.sequencer)
            && let Some((_, setup)) = mirroring.new_match()
        {
            self.sequencer =
                Some(Sequencer::standing_by(now, setup, keys(), &self.terms, Arc::new(self.disk.clone()))?);
        }
        let sequencer = self.sequencer.as_mut().ok_or_else(Refusal::wrong_invite)?;
        match greeting {
            Greeting::Host(hosting) => sequencer.admit_host(now, hosting),
            Greeting::Join(arrival) => sequencer.admit(now, arrival),
            Greeting::Mirror(mirroring) => sequencer.admit_mirror(now, mirroring),
            _ => unreachable!("there is no other greeting"),
        }
    }
}
