//! The relay's own secrets: its certificate and its host key.

use std::path::Path;
use std::{fs, io};

use crate::certificate::Identity;
use crate::data::write_private;
use crate::{Config, RelayError};

const IDENTITY_FILE: &str = "identity.pem";
const HOST_KEY_FILE: &str = "host-key";
/// A client sends no longer one.
const LONGEST_HOST_KEY: usize = 128;

/// The operator's certificate, or else the kept one. Invites pin that, so a damaged one is never replaced unasked.
pub(crate) fn certificate(config: &Config) -> Result<Identity, RelayError> {
    if let Some([chain, key]) = &config.certificate {
        let read = |path: &Path| fs::read(path).map_err(|error| RelayError::Data(path.into(), error));
        let identity = Identity::from_pem(&read(chain)?, &read(key)?);
        return identity
            .map_err(|error| RelayError::Certificate(format!("{} and {}: {error}", chain.display(), key.display())));
    }
    let pem = kept(config, IDENTITY_FILE, || {
        let made = rcgen::generate_simple_self_signed(["intercut-relay".to_owned()]).map_err(io::Error::other)?;
        Ok([made.cert.pem(), made.signing_key.serialize_pem()].concat())
    })?;
    let path = config.data.clone().unwrap_or_default().join(IDENTITY_FILE);
    Identity::from_pem(pem.as_bytes(), pem.as_bytes()).map_err(|error| RelayError::Data(path, error))
}

/// The operator's key, or off loopback a kept one.
pub(crate) fn host_key(config: &Config) -> Result<Option<String>, RelayError> {
    let key = match &config.host_key {
        Some(key) => key.0.clone(),
        None if config.listen.ip().to_canonical().is_loopback() => return Ok(None),
        None => kept(config, HOST_KEY_FILE, || Ok(format!("{:032x}", u128::from_le_bytes(random()?))))?.trim().into(),
    };
    (1..=LONGEST_HOST_KEY).contains(&key.len()).then_some(Some(key)).ok_or(RelayError::HostKey)
}

pub(crate) fn random<const N: usize>() -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(io::Error::other)
}

/// The text of a private file in the data folder, which is made on first use.
fn kept(config: &Config, name: &str, make: impl FnOnce() -> io::Result<String>) -> Result<String, RelayError> {
    let Some(path) = config.data.as_ref().map(|folder| folder.join(name)) else { return Ok(make()?) };
    let text = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            make().and_then(|text| write_private(&path, text.as_bytes()).map(|()| text))
        }
        read => read,
    };
    text.map_err(|error| RelayError::Data(path, error))
}
