//! What the page and the package share: a link for `driver.ts` to put on a connection, and a seat in `seats.ts`.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use intercut_net::relay::Output;
use intercut_net::{Invite, Options, RelayAddress, SeatStore};
use wasm_bindgen::prelude::*;

/// The first byte of a message, as on the WebSocket.
const STREAM: u8 = 0;
const DATAGRAM: u8 = 1;
const FINISH: u8 = 2;

#[wasm_bindgen(raw_module = "../../link/clock.js")]
extern "C" {
    fn seconds() -> f64;
}

#[wasm_bindgen]
extern "C" {
    /// What takes a player back to their seat.
    #[wasm_bindgen(typescript_type = "{ readonly text: string; append(text: string): void; remove(): void }")]
    pub type Seat;
    #[wasm_bindgen(method, getter)]
    fn text(this: &Seat) -> String;
    #[wasm_bindgen(method, catch, js_name = append)]
    fn try_append(this: &Seat, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = remove)]
    fn forget(this: &Seat);
}

impl SeatStore for Seat {
    fn append(&self, text: &str) -> io::Result<()> {
        self.try_append(text).map_err(|_| io::Error::other("the browser's storage is full or switched off"))
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }

    fn remove(&self) {
        self.forget();
    }
}

/// The time on every link's clock.
pub fn now() -> Duration {
    Duration::from_secs_f64(seconds())
}

/// A player's choices.
pub fn options(name: &str, seat: Seat, spare: Option<&str>) -> Result<Options, JsError> {
    let text = seat.text();
    let options = Options::new().with_name(name).with_seat_store(Arc::new(seat), text);
    let spare = spare.map(str::parse).transpose().map_err(|error| JsError::new(&format!("the spare: {error}")))?;
    Ok(spare.into_iter().fold(options, Options::with_spare))
}

/// Makes a panic an exception that says what it was.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("Intercut has a bug: it {panic}"))));
}

/// An invite with nothing around it and no fingerprint, which a browser cannot check. It throws if the text is no invite.
#[wasm_bindgen(js_name = plainInvite)]
pub fn plain_invite(text: &str) -> Result<String, JsError> {
    let invite = text.parse::<Invite>()?.to_string();
    Ok(invite.split('#').next().unwrap_or_default().into())
}

/// A client's half of the protocol. Each message starts with its kind.
#[wasm_bindgen]
pub struct Link {
    link: intercut_net::Link,
    relay: RelayAddress,
}

impl Link {
    /// `relay` is the one that it was made for.
    pub fn new(link: intercut_net::Link, relay: &RelayAddress) -> Self {
        Self { link, relay: relay.clone() }
    }

    /// What gives the session.
    pub fn inner(&self) -> &intercut_net::Link {
        &self.link
    }
}

#[wasm_bindgen]
impl Link {
    /// Where the first relay answers HTTP.
    #[wasm_bindgen(getter)]
    pub fn relay(&self) -> String {
        self.relay.page()
    }

    /// The same, while that relay or the spare is to be dialled.
    pub fn wanted(&self, is_spare: bool) -> Option<String> {
        match is_spare {
            true => self.link.wants_spare(now()).map(|spare| spare.page()),
            false => self.link.wants_connection(now()).then(|| self.relay()),
        }
    }

    /// A new connection takes the old one's place.
    #[wasm_bindgen(js_name = handleConnected)]
    pub fn handle_connected(&self, is_spare: bool) {
        if is_spare { self.link.handle_spare_connected(now()) } else { self.link.handle_connected(now()) }
    }

    /// Takes a message from the relay.
    pub fn handle(&self, kind: u8, bytes: &[u8]) {
        match kind {
            STREAM => self.link.handle_stream(now(), bytes),
            DATAGRAM => self.link.handle_datagram(now(), bytes),
            _ => self.handle_closed("the other side ended it"),
        }
    }

    /// The connection has gone.
    #[wasm_bindgen(js_name = handleClosed)]
    pub fn handle_closed(&self, cause: &str) {
        self.link.handle_closed(now(), cause);
    }

    /// The next message to send.
    #[wasm_bindgen(js_name = pollOutput)]
    pub fn poll_output(&self) -> Option<Vec<u8>> {
        Some(match self.link.poll_output(now())? {
            Output::Stream(bytes) => [&[STREAM], &bytes[..]].concat(),
            Output::Datagram(bytes) => [&[DATAGRAM], &bytes[..]].concat(),
            _ => vec![FINISH],
        })
    }

    /// The seconds until there may be another. There are none once the link has closed.
    #[wasm_bindgen(js_name = pollTimeout)]
    pub fn poll_timeout(&self) -> Option<f64> {
        Some(self.link.poll_timeout()?.saturating_sub(now()).as_secs_f64())
    }
}
