//! The caps on connections, in all and from each address. Only an address that has been proved is charged.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use intercut_net::relay::TokenBucket;
use intercut_net::{Refusal, RefusalKind};

use crate::{Config, lock};

/// So many connections past the caps, in all and from one address, are taken just to tell them why.
const EXPLAINED_IN_ALL: usize = 64;
const EXPLAINED_PER_ADDRESS: usize = 4;
/// With so many unproven handshakes in all, or so many connections of any kind from one address, a newcomer must prove
/// its address before it costs anything.
const UNPROVEN_IN_ALL: usize = 256;
const UNCHALLENGED_PER_ADDRESS: usize = 4;

pub(crate) struct ConnectionLimiter {
    epoch: Instant,
    max_connections: usize,
    max_per_address: usize,
    fresh: TokenBucket,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    all: Count,
    by_address: HashMap<IpAddr, (Count, TokenBucket)>,
    /// Addresses with no connection are forgotten once there are this many.
    sweep_at: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Count {
    unproven: usize,
    admitted: usize,
    /// Those that are being told why they are not admitted.
    explained: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Unproven,
    Admitted,
    Explained,
}

impl Count {
    fn of(&mut self, standing: Standing) -> &mut usize {
        match standing {
            Standing::Unproven => &mut self.unproven,
            Standing::Admitted => &mut self.admitted,
            Standing::Explained => &mut self.explained,
        }
    }
}

/// Why a handshake is not worth finishing.
pub(crate) enum Denial {
    /// It may come again with proof of its address.
    Unproven,
    TooMany,
}

/// A connection's place in the counts.
pub(crate) struct Pass {
    limiter: Arc<ConnectionLimiter>,
    address: IpAddr,
    standing: Standing,
    pub(crate) refusal: Option<Refusal>,
}

impl ConnectionLimiter {
    pub(crate) fn new(config: &Config) -> Self {
        let burst = config.max_per_address.try_into().unwrap_or(u32::MAX);
        Self {
            epoch: Instant::now(),
            max_connections: config.max_connections,
            max_per_address: config.max_per_address,
            fresh: TokenBucket::new(
                Duration::from_secs(1) / config.connects_per_second,
                burst.max(config.connects_per_second),
            ),
            counts: Mutex::default(),
        }
    }

    pub(crate) fn connections(&self) -> usize {
        lock(&self.counts).all.admitted
    }

    pub(crate) fn pass(self: &Arc<Self>, address: IpAddr, is_proven: bool) -> Result<Pass, Denial> {
        let address = match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let (now, counts) = (self.epoch.elapsed(), &mut *lock(&self.counts));
        if counts.by_address.len() >= counts.sweep_at {
            counts.by_address.retain(|_, (count, rate)| *count != Count::default() || !rate.is_full(now));
            counts.sweep_at = 2 * counts.by_address.len() + 64;
        }
        let (own, rate) = counts.by_address.entry(address).or_insert((Count::default(), self.fresh));
        let is_well_known = own.unproven + own.admitted + own.explained >= UNCHALLENGED_PER_ADDRESS;
        let is_full = counts.all.unproven >= UNPROVEN_IN_ALL || counts.all.admitted >= self.max_connections;
        let why = match is_proven {
            // The rate is tried on a copy, which costs the address nothing.
            false if is_well_known || is_full || !rate.clone().spend(now, 1) => return Err(Denial::Unproven),
            false => None,
            true if !rate.spend(now, 1) => return Err(Denial::TooMany),
            true if counts.all.admitted >= self.max_connections => {
                Some(format!("the relay is at its cap of {} connections", self.max_connections))
            }
            true if own.admitted >= self.max_per_address => {
                Some(format!("this address is at the relay's cap of {} connections", self.max_per_address))
            }
            true => None,
        };
        let standing = match why {
            Some(_) if counts.all.explained >= EXPLAINED_IN_ALL || own.explained >= EXPLAINED_PER_ADDRESS => {
                return Err(Denial::TooMany);
            }
            Some(_) => Standing::Explained,
            None if is_proven => Standing::Admitted,
            None => Standing::Unproven,
        };
        *own.of(standing) += 1;
        *counts.all.of(standing) += 1;
        Ok(Pass {
            limiter: self.clone(),
            address,
            standing,
            refusal: why.map(|why| Refusal::new(RefusalKind::Busy, why)),
        })
    }
}

impl Pass {
    /// The handshake is done, which proves the address.
    pub(crate) fn prove(self) -> Result<Self, Denial> {
        if self.standing == Standing::Unproven { self.limiter.pass(self.address, true) } else { Ok(self) }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let Counts { all, by_address, .. } = &mut *lock(&self.limiter.counts);
        *all.of(self.standing) -= 1;
        if let Some((own, _)) = by_address.get_mut(&self.address) {
            *own.of(self.standing) -= 1;
        }
    }
}
