//! Vorbis packets. symphonia 0.6 has a decoder for them, but it garbles channels that are not coupled, as in quad and 7.1.

use kira::Frame;
use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;

use super::decoding::Failure;
use super::downmix::Downmix;

const IDENT_HEADER_BYTES: usize = 30;

pub(super) struct Vorbis {
    ident: IdentHeader,
    setup: SetupHeader,
    overlap: PreviousWindowRight,
    downmix: Downmix,
}

impl Vorbis {
    /// `headers` are the identification header and then the setup header.
    pub(super) fn new(headers: &[u8]) -> Result<Self, Failure> {
        let (ident, setup) = headers.split_at_checked(IDENT_HEADER_BYTES).ok_or("its header is cut short")?;
        let ident = read_header_ident(ident)?;
        let setup = read_header_setup(setup, ident.audio_channels, (ident.blocksize_0, ident.blocksize_1))?;
        let downmix = Downmix::in_vorbis_order(ident.audio_channels.into());
        Ok(Self { ident, setup, overlap: PreviousWindowRight::new(), downmix })
    }

    pub(super) fn decode(&mut self, packet: &[u8]) -> Result<Vec<Frame>, Failure> {
        let decoded: InterleavedSamples<f32> =
            read_audio_packet_generic(&self.ident, &self.setup, packet, &mut self.overlap)?;
        Ok(self.downmix.apply(&decoded.samples))
    }
}
