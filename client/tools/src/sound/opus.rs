//! Opus packets, which symphonia finds but cannot decode.

use kira::Frame;
use ruopus::MultistreamDecoder;
use ruopus::ogg::{ChannelMapping, OpusHead};

use super::decoding::Failure;
use super::downmix::Downmix;

pub(super) struct Opus {
    decoder: MultistreamDecoder,
    downmix: Downmix,
    gain: f32,
    /// The frames at its start that are only there to settle the decoder.
    pub(super) pre_skip: u64,
}

impl Opus {
    pub(super) fn new(header: &[u8]) -> Result<Self, Failure> {
        let head = OpusHead::parse(header)?;
        let channels = usize::from(head.channel_count);
        let decoder = match &head.channel_mapping {
            ChannelMapping::Family0 => MultistreamDecoder::with_rate(48_000, 1, channels - 1, &[0, 1][..channels]),
            ChannelMapping::Table { stream_count, coupled_count, mapping, .. } => {
                MultistreamDecoder::with_rate(48_000, (*stream_count).into(), (*coupled_count).into(), mapping)
            }
        };
        let gain = kira::Decibels(f32::from(head.output_gain_q8) / 256.0).as_amplitude();
        Ok(Self { decoder, downmix: Downmix::in_vorbis_order(channels), gain, pre_skip: head.pre_skip.into() })
    }

    pub(super) fn decode(&mut self, packet: &[u8]) -> Result<Vec<Frame>, Failure> {
        let frames = self.downmix.apply(&self.decoder.decode_packet(packet)?);
        Ok(frames.into_iter().map(|frame| frame * self.gain).collect())
    }
}
