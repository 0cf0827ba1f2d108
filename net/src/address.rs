//! Where a relay is, and how it is recognised.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use data_encoding::HEXLOWER_PERMISSIVE as HEX;

use crate::bytes::{Malformed, Parsed, Put, Reader};

/// The port of a relay whose address names none.
pub const DEFAULT_PORT: u16 = 7420;

/// Text that is not an address or an invite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseAddressError(pub(crate) String);

/// The SHA-256 digest of a relay's certificate, shown as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub(crate) [u8; 32]);

/// `HOST:PORT#FINGERPRINT`. Without a fingerprint, the relay's certificate is checked against the system's roots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RelayAddress {
    host: String,
    port: u16,
    fingerprint: Option<Fingerprint>,
}

impl RelayAddress {
    /// The relay at a socket address, which must show this certificate.
    pub fn pinned(address: SocketAddr, fingerprint: Fingerprint) -> Self {
        Self { host: address.ip().to_string(), port: address.port(), fingerprint: Some(fingerprint) }
    }

    /// The same host and port, with this certificate, or with none pinned.
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: Option<Fingerprint>) -> Self {
        Self { fingerprint, ..self }
    }

    /// A name or an IP address.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The port, for both UDP and TCP.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The certificate that the relay must show.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.fingerprint
    }

    /// The address of the relay's page. Browsers trust plain HTTP on loopback, and nowhere else.
    pub fn page(&self) -> String {
        format!("{}://{}/", if self.is_loopback() { "http" } else { "https" }, self.place())
    }

    /// Whether its host is this machine, by number or as `localhost`.
    #[doc(hidden)]
    pub fn is_loopback(&self) -> bool {
        self.host.eq_ignore_ascii_case("localhost") || self.host.parse::<IpAddr>().is_ok_and(|it| it.is_loopback())
    }

    /// `HOST:PORT`.
    pub(crate) fn place(&self) -> String {
        let Self { host, port, .. } = self;
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    }

    pub(crate) fn put<'a>(out: &'a mut Vec<u8>, address: &Self) -> &'a mut Vec<u8> {
        out.run(address.to_string())
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        reader.text()?.parse().map_err(|_| Malformed("a relay's address is not one"))
    }
}

impl FromStr for RelayAddress {
    type Err = ParseAddressError;

    fn from_str(text: &str) -> Result<Self, ParseAddressError> {
        let (place, fingerprint) = match text.trim().split_once('#') {
            Some((place, fingerprint)) => (place, Some(Fingerprint(from_hex(fingerprint, "fingerprint")?))),
            None => (text.trim(), None),
        };
        let (host, port) = match place.rsplit_once(':').filter(|_| !place.ends_with(']')) {
            Some((host, port)) => {
                let number = port.parse().ok().filter(|port| *port != 0);
                (host, number.ok_or_else(|| ParseAddressError(format!("{port:?} is not a port from 1 to 65535")))?)
            }
            None => (place, DEFAULT_PORT),
        };
        let is_name =
            |host: &str| !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
        let host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
            Some(inner) => inner.parse::<std::net::Ipv6Addr>().is_ok().then_some(inner),
            None => is_name(host).then_some(host),
        };
        let example = "such as relay.example.org:7420, 192.0.2.1:7420 or [::1]:7420";
        let host = host.ok_or_else(|| ParseAddressError(format!("{place:?} is not an address, {example}")))?;
        Ok(Self { host: host.into(), port, fingerprint })
    }
}

impl fmt::Display for RelayAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place())?;
        self.fingerprint.map_or(Ok(()), |fingerprint| write!(f, "#{fingerprint}"))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&to_hex(&self.0))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) fn to_hex(bytes: &[u8]) -> String {
    HEX.encode(bytes)
}

pub(crate) fn from_hex<const N: usize>(text: &str, what: &str) -> Result<[u8; N], ParseAddressError> {
    let bytes = HEX.decode(text.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| ParseAddressError(format!("the {what} must be {} hex digits; was it copied whole?", 2 * N)))
}
