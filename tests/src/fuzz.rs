//! What fuzzers feed. Each target takes any bytes, and must neither panic nor take much memory or time.
//!
//! An input is a list of chunks: a kind byte, a length of two little-endian bytes, and that many bytes. So a fuzzer's
//! changes get past framing and checksums, to the decoders behind them.

use std::io;
use std::time::Duration;

use intercut_net::relay::{Greeter, Greeting, Output, Recovery, Sequencer, Terms};
use intercut_net::{Link, LogReader, MatchKeys, Options, Replay};
use intercut_sim::Game;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The chunks of an input.
pub fn chunks(mut input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let [kind, low, high] = *input.split_off(..3)?.first_chunk()?;
        Some((kind, input.split_off(..usize::from(u16::from_le_bytes([low, high])).min(input.len()))?))
    })
}

/// The input of these chunks.
pub fn input<'a>(chunks: impl IntoIterator<Item = (u8, &'a [u8])>) -> Vec<u8> {
    chunks
        .into_iter()
        .flat_map(|(kind, bytes)| [&[kind][..], &(bytes.len() as u16).to_le_bytes(), bytes].concat())
        .collect()
}

/// A chunk's kind on the wire. Bits 0 and 1 say what it is, 2 and 3 whose connection, and the rest how long after.
pub const MESSAGE: u8 = 0;
#[allow(missing_docs)]
pub const DATAGRAM: u8 = 1;
#[allow(missing_docs)]
pub const RECONNECT: u8 = 2;

fn framed(message: &[u8]) -> Vec<u8> {
    [&(message.len() as u32).to_le_bytes(), message].concat()
}

fn delay(kind: u8) -> Duration {
    Duration::from_millis(50) * u32::from(kind >> 4).pow(2)
}

/// Four connections to a relay. It gives how many bytes the relay sent.
pub fn relay(input: &[u8]) -> usize {
    let (mut sequencer, mut now, mut sent) = (None::<Sequencer>, Duration::from_secs(1), 0);
    let mut connections = [(); 4].map(|()| (None, None));
    for (kind, bytes) in chunks(input).take(3000) {
        now += delay(kind).min(Duration::from_secs(4));
        let (greeter, id) = &mut connections[usize::from(kind >> 2 & 3)];
        match (kind & 3, sequencer.as_mut().zip(*id)) {
            (MESSAGE, Some((sequencer, id))) => sequencer.handle_stream(now, id, &framed(bytes)),
            (DATAGRAM, Some((sequencer, id))) => sequencer.handle_datagram(now, id, bytes),
            (MESSAGE, None) => {
                let opening = if greeter.is_none() { &b"ICUT\x01\x00"[..] } else { &[] };
                *id = match greeter.get_or_insert_with(Greeter::new).handle_stream(&[opening, &framed(bytes)].concat())
                {
                    Ok(Some(Greeting::Host(host))) if sequencer.is_none() => {
                        let made = Sequencer::new(
                            now,
                            host.setup(),
                            MatchKeys::from_entropy([7; 32]),
                            &Terms::new(),
                            io::sink(),
                        );
                        sequencer.insert(made.unwrap()).admit_host(now, host).ok()
                    }
                    Ok(Some(Greeting::Join(arrival))) => sequencer.as_mut().and_then(|it| it.admit(now, arrival).ok()),
                    _ => None,
                };
            }
            (DATAGRAM, None) => {}
            (_, open) => {
                open.into_iter().for_each(|(sequencer, id)| sequencer.handle_closed(now, id));
                (*greeter, *id) = (None, None);
            }
        }
        let Some(sequencer) = &mut sequencer else { continue };
        sequencer.handle_timeout(now);
        assert!(sequencer.poll_timeout().is_none_or(|next| next > now), "the timer would spin");
        while let Some((_, output)) = sequencer.poll_output() {
            sent += if let Output::Stream(bytes) | Output::Datagram(bytes) = output { bytes.len() } else { 0 };
        }
    }
    sent
}

/// A relay, as a joiner hears it. It gives how many ticks ran.
pub fn client<G: Game>(input: &[u8]) -> usize {
    let invites = MatchKeys::from_entropy([7; 32]).invites(&"relay.test".parse().unwrap());
    let (link, mut session) = (Link::join::<G>(invites.play(), Options::new()).unwrap(), None);
    let (mut now, mut ticks) = (Duration::ZERO, 0);
    for (kind, bytes) in chunks(input).take(3000) {
        now += delay(kind);
        match kind & 3 {
            MESSAGE => link.handle_stream(now, &framed(bytes)),
            DATAGRAM => link.handle_datagram(now, bytes),
            RECONNECT => link.handle_connected(now),
            _ => link.handle_closed(now, "closed"),
        }
        session = session.or_else(|| link.poll_session::<G>().ok()?);
        session.iter_mut().for_each(|session| _ = session.update(now, |_| ticks += 1));
        while link.poll_output(now).is_some() {}
    }
    ticks
}

/// A log with one record for each chunk, whose kind is the tag. It follows `docs/log-format.md`, and shares no code with
/// the writer.
pub fn log_of<'a>(records: impl IntoIterator<Item = (u8, &'a [u8])>) -> Vec<u8> {
    let (mut log, mut chain) = (b"\x89ICLOG\r\n\x01\x00".to_vec(), [0; 32]);
    for (tag, payload) in records {
        let mut lead = vec![tag];
        let sevens = std::iter::successors(Some(payload.len()), |rest| Some(rest >> 7).filter(|rest| *rest > 0));
        lead.extend(sevens.map(|rest| rest as u8 & 0x7f | if rest > 0x7f { 0x80 } else { 0 }));
        let check =
            lead.iter().fold(0xff_u8, |crc, byte| (0..8).fold(crc ^ byte, |crc, _| (crc << 1) ^ ((crc >> 7) * 7)));
        let checksum = xxh3_64_with_seed(payload, u64::from_le_bytes(*chain.first_chunk().unwrap()) ^ u64::from(tag));
        log.extend([&lead[..], &[check], payload, &checksum.to_le_bytes()[..4]].concat());
        let after_tick = payload.iter().position(|byte| *byte < 0x80).map_or(&[][..], |last| &payload[last + 1..]);
        chain = match tag {
            1 | 2 => blake3::hash(&[&chain, payload].concat()).into(),
            4 => after_tick.first_chunk().copied().unwrap_or(chain),
            _ => chain,
        };
    }
    log
}

/// The tag and payload of each record of a sound log.
pub fn records_of(log: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let mut rest = &log[10..];
    std::iter::from_fn(move || {
        let tag = *rest.split_off_first()?;
        let digits = rest.split_off(..=rest.iter().position(|byte| *byte < 0x80)?)?;
        let length = digits.iter().rev().fold(0, |length, byte| length << 7 | usize::from(byte & 0x7f));
        Some((tag, &rest.split_off(..1 + length + 4)?[1..=length]))
    })
}

/// A log, as a replay and a restarted relay read it. It gives how many ticks ran.
pub fn log<G: Game>(input: &[u8]) -> usize {
    let open = || LogReader::new(io::Cursor::new(log_of(chunks(input))));
    if let Ok(log) = open() {
        let keys = MatchKeys::from_entropy([7; 32]);
        Sequencer::resume(Duration::ZERO, Recovery::read(log).unwrap(), keys, &Terms::new(), io::sink())
            .handle_timeout(Duration::from_secs(11));
    }
    let Ok(mut replay) = open().and_then(Replay::<G>::new) else { return 0 };
    std::iter::repeat_with(|| replay.step().unwrap()).take_while(Option::is_none).count()
}
