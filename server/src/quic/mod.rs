//! The relay's end of QUIC. The settings that both ends share are in `intercut_net::quic`.

mod connection;
mod driver;
mod listener;
mod web_transport;

pub(crate) use connection::{Receiver, Sender};
pub(crate) use listener::{Handshake, Listener};
