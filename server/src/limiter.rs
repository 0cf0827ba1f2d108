//! The caps on connections, in all and from each address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::quic::Handshake;
use intercut_net::relay::TokenBucket;
use intercut_net::{Refusal, RefusalKind};

use crate::{Config, lock};

/// So many connections past the caps, in all and from one address, are taken just to tell them why.
const EXPLAINED: [usize; 2] = [64, 4];
/// With so many connections from one address, or so many arriving at once, a newcomer must prove its address. A forger
/// could otherwise use up someone else's share.
const PROOF_FROM: [usize; 2] = [4, 256];

pub(crate) struct ConnectionLimiter {
    epoch: Instant,
    caps: [usize; 2],
    fresh: TokenBucket,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    all: Count,
    by_address: HashMap<IpAddr, (Count, TokenBucket)>,
    /// Addresses with no connection are forgotten once there are this many.
    sweep_at: usize,
    arriving: usize,
}

/// Those that were let in, and those that are being told why not.
#[derive(Clone, Copy, Default)]
struct Count([usize; 2]);

/// A connection's place in the counts.
pub(crate) struct Pass {
    limiter: Arc<ConnectionLimiter>,
    address: IpAddr,
    pub(crate) refusal: Option<Refusal>,
    is_arriving: bool,
}

impl ConnectionLimiter {
    pub(crate) fn new(config: &Config) -> Self {
        let burst = config.max_per_address.try_into().unwrap_or(u32::MAX);
        Self {
            epoch: Instant::now(),
            caps: [config.max_connections, config.max_per_address],
            fresh: TokenBucket::new(
                Duration::from_secs(1) / config.connects_per_second,
                burst.max(config.connects_per_second),
            ),
            counts: Mutex::default(),
        }
    }

    pub(crate) fn connections(&self) -> usize {
        lock(&self.counts).all.0[0]
    }

    /// Gives the handshake back if it is worth finishing.
    pub(crate) fn pass(self: &Arc<Self>, handshake: Handshake) -> Option<(Handshake, Pass)> {
        let address = match handshake.address().ip().to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let (now, counts) = (self.epoch.elapsed(), &mut *lock(&self.counts));
        let known = counts.by_address.get(&address).map_or(0, |(count, _)| count.0[0] + count.0[1]);
        if !handshake.is_proven() && (known >= PROOF_FROM[0] || counts.arriving >= PROOF_FROM[1]) {
            handshake.challenge();
            return None;
        }
        if counts.by_address.len() >= counts.sweep_at {
            counts.by_address.retain(|_, (count, rate)| count.0 != [0; 2] || !rate.is_full(now));
            counts.sweep_at = 2 * counts.by_address.len() + 64;
        }
        let (own, rate) = counts.by_address.entry(address).or_insert((Count::default(), self.fresh));
        if !rate.spend(now, 1) {
            handshake.refuse();
            return None;
        }
        let why = match self.caps {
            [cap, _] if counts.all.0[0] >= cap => Some(format!("the relay is at its cap of {cap} connections")),
            [_, cap] if own.0[0] >= cap => Some(format!("this address is at the relay's cap of {cap} connections")),
            _ => None,
        };
        if why.is_some() && (counts.all.0[1] >= EXPLAINED[0] || own.0[1] >= EXPLAINED[1]) {
            handshake.refuse();
            return None;
        }
        for count in [&mut counts.all, own] {
            count.0[usize::from(why.is_some())] += 1;
        }
        counts.arriving += 1;
        let refusal = why.map(|why| Refusal::new(RefusalKind::Busy, why));
        Some((handshake, Pass { limiter: self.clone(), address, refusal, is_arriving: true }))
    }
}

impl Pass {
    /// The handshake is done.
    pub(crate) fn arrive(&mut self) {
        lock(&self.limiter.counts).arriving -= usize::from(std::mem::take(&mut self.is_arriving));
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.arrive();
        let Counts { all, by_address, .. } = &mut *lock(&self.limiter.counts);
        let counts = by_address.get_mut(&self.address).map(|own| &mut own.0).into_iter().chain([all]);
        for count in counts {
            count.0[usize::from(self.refusal.is_some())] -= 1;
        }
    }
}
