//! Which relay a client dials, and by what, as its link asks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinSet;

use super::dialer::{Connection, Dialer};
use crate::limits::SPARE_DIAL_SILENCE;
use crate::{Link, Notice, RelayAddress, SessionError};

/// Each attempt has its own backoff, so a fresh one finds a relay that is just back the soonest.
const REDIAL_EVERY: Duration = Duration::from_millis(700);
/// On a WebSocket, UDP is tried again after the first of these, and then twice as long each time, up to the second.
const UDP_RETRIES: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(120)];

type Attempts = JoinSet<Result<Connection, SessionError>>;

struct Route {
    dialer: Arc<Dialer>,
    attempts: Attempts,
    next_attempt: Duration,
}

impl Route {
    fn new(relay: RelayAddress) -> Self {
        Self { dialer: Dialer::new(relay), attempts: Attempts::new(), next_attempt: Duration::ZERO }
    }

    fn dial_while(&mut self, is_wanted: bool, now: Duration, is_udp_blocked: bool) {
        if !is_wanted {
            self.attempts = Attempts::new();
        } else if now >= self.next_attempt {
            self.next_attempt = now + REDIAL_EVERY;
            match is_udp_blocked {
                true => self.attempts.spawn(self.dialer.clone().race(Some(Duration::ZERO))),
                false => self.attempts.spawn(self.dialer.clone().dial()),
            };
        }
    }
}

pub(super) struct Routes {
    link: Link,
    epoch: Instant,
    first: Route,
    spare: Option<Route>,
    /// What the last connection was to, and by.
    is_at_spare: bool,
    is_on_websocket: bool,
    udp_attempts: Attempts,
    next_udp_attempt: Duration,
    udp_backoff: Duration,
}

impl Routes {
    pub(super) fn new(link: Link, relay: RelayAddress, epoch: Instant) -> Self {
        Self {
            link,
            epoch,
            first: Route::new(relay),
            spare: None,
            is_at_spare: false,
            is_on_websocket: false,
            udp_attempts: Attempts::new(),
            next_udp_attempt: Duration::ZERO,
            udp_backoff: UDP_RETRIES[0],
        }
    }

    /// Tries the relay once, and a little later any spare. If neither answers, the error is about the first.
    pub(super) async fn first_connection(&mut self) -> Result<Connection, SessionError> {
        let (has_first, spare) = self.link.first_choices();
        self.spare = spare.map(Route::new);
        let by_first = self.first.dialer.clone().dial();
        let (is_spare, connection) = match self.spare.as_ref().map(|spare| spare.dialer.clone().dial()) {
            None => (false, by_first.await?),
            Some(by_spare) if !has_first => (true, by_spare.await?),
            Some(by_spare) => {
                let (mut by_first, mut by_spare) = (Box::pin(by_first), Box::pin(by_spare));
                let later = async {
                    tokio::time::sleep(SPARE_DIAL_SILENCE).await;
                    by_spare.as_mut().await
                };
                tokio::select! {
                    first = &mut by_first => match first {
                        Ok(connection) => (false, connection),
                        Err(error) => (true, by_spare.await.map_err(|_| error)?),
                    },
                    spare = later => match spare {
                        Ok(connection) => (true, connection),
                        Err(_) => (false, by_first.await?),
                    },
                }
            }
        };
        // The link has its greeting ready for the first relay.
        if is_spare {
            self.link.handle_spare_connected(self.epoch.elapsed());
        }
        self.note(is_spare, &connection);
        Ok(connection)
    }

    pub(super) fn dial_as_wanted(&mut self) {
        let now = self.epoch.elapsed();
        self.first.dial_while(self.link.wants_connection(now), now, self.is_on_websocket);
        let wanted = self.link.wants_spare(now);
        if let Some(address) =
            wanted.as_ref().filter(|it| self.spare.as_ref().is_none_or(|old| old.dialer.relay() != *it))
        {
            self.spare = Some(Route::new(address.clone()));
        }
        if let Some(spare) = &mut self.spare {
            spare.dial_while(wanted.is_some(), now, self.is_on_websocket);
        }
        if self.is_on_websocket && now >= self.next_udp_attempt && self.link.is_settled() {
            self.udp_backoff = (2 * self.udp_backoff).min(UDP_RETRIES[1]);
            self.next_udp_attempt = now + self.udp_backoff;
            let route = self.spare.as_ref().filter(|_| self.is_at_spare).unwrap_or(&self.first);
            self.udp_attempts.spawn(route.dialer.clone().race(None));
        }
    }

    /// The next connection that the link has taken in place of its old one. Nothing is lost if the future is dropped.
    pub(super) async fn next_connection(&mut self) -> Connection {
        loop {
            let by_spare = async { self.spare.as_mut()?.attempts.join_next().await };
            let (is_spare, is_retry_of_udp, attempt) = tokio::select! {
                Some(Ok(attempt)) = self.first.attempts.join_next() => (false, false, attempt),
                Some(Ok(attempt)) = by_spare => (true, false, attempt),
                Some(Ok(attempt)) = self.udp_attempts.join_next() => (self.is_at_spare, true, attempt),
                else => std::future::pending().await,
            };
            let now = self.epoch.elapsed();
            let is_wanted = match (is_retry_of_udp, is_spare) {
                (true, _) => self.link.is_settled(),
                (false, true) => self.link.wants_spare(now).is_some(),
                (false, false) => self.link.wants_connection(now),
            };
            match attempt {
                Ok(connection) if is_wanted => {
                    if is_spare {
                        self.link.handle_spare_connected(now)
                    } else {
                        self.link.handle_connected(now)
                    }
                    self.note(is_spare, &connection);
                    return connection;
                }
                Err(SessionError::Unreachable { .. }) | Ok(_) => {}
                Err(error) if is_wanted && !is_retry_of_udp => self.link.distrust(now, is_spare, error),
                Err(_) => {}
            }
        }
    }

    fn note(&mut self, is_spare: bool, connection: &Connection) {
        let is_websocket = connection.endpoint.is_none();
        if is_websocket && !self.is_on_websocket {
            self.link.notify(Notice::WebSocket);
            self.next_udp_attempt = self.epoch.elapsed() + self.udp_backoff;
        }
        self.is_at_spare = is_spare;
        self.is_on_websocket = is_websocket;
        self.udp_attempts = Attempts::new();
    }
}
