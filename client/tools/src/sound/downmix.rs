//! Any layout of channels as stereo, with the weights of ITU-R BS.775. The low-frequency channel is left out.

use std::f32::consts::FRAC_1_SQRT_2;

use kira::Frame;
use symphonia::core::audio::{Channels, Position};

/// How much of each channel goes to the left and to the right.
pub(super) struct Downmix(Vec<Frame>);

impl Downmix {
    pub(super) fn of(channels: &Channels) -> Self {
        let positions = match channels {
            Channels::Positioned(positions) => Some(*positions),
            other => Position::from_wave_channel_count(other.count() as u32),
        };
        Self::of_positions(channels.count(), positions.into_iter().flat_map(|positions| positions.iter()))
    }

    /// Opus has its channels in that order too.
    pub(super) fn in_vorbis_order(count: usize) -> Self {
        let (left, centre, right) = (Position::FRONT_LEFT, Position::FRONT_CENTER, Position::FRONT_RIGHT);
        let (side_left, side_right, low) = (Position::SIDE_LEFT, Position::SIDE_RIGHT, Position::LFE1);
        let order: &[Position] = match count {
            2 => &[left, right],
            3 => &[left, centre, right],
            4 => &[left, right, side_left, side_right],
            5 => &[left, centre, right, side_left, side_right],
            6 => &[left, centre, right, side_left, side_right, low],
            7 => &[left, centre, right, side_left, side_right, Position::REAR_CENTER, low],
            8 => &[left, centre, right, side_left, side_right, Position::REAR_LEFT, Position::REAR_RIGHT, low],
            _ => &[],
        };
        Self::of_positions(count, order.iter().copied())
    }

    /// A channel with no known position goes to the middle.
    fn of_positions(count: usize, positions: impl Iterator<Item = Position>) -> Self {
        if count <= 1 {
            return Self(vec![Frame::from_mono(1.0)]);
        }
        Self(positions.chain(std::iter::repeat(Position::FRONT_CENTER)).take(count).map(weights).collect())
    }

    /// `samples` are interleaved.
    pub(super) fn apply(&self, samples: &[f32]) -> Vec<Frame> {
        let mix = |channels: &[f32]| {
            // One sample that is no number would silence all that it is mixed with.
            let finite = channels.iter().zip(&self.0).filter(|(sample, _)| sample.is_finite());
            finite.fold(Frame::ZERO, |sum, (sample, weights)| sum + *weights * *sample)
        };
        samples.chunks_exact(self.0.len()).map(mix).collect()
    }
}

fn weights(position: Position) -> Frame {
    let left = Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER | Position::TOP_FRONT_LEFT;
    let right = Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER | Position::TOP_FRONT_RIGHT;
    match position {
        Position::FRONT_LEFT => Frame::new(1.0, 0.0),
        Position::FRONT_RIGHT => Frame::new(0.0, 1.0),
        Position::LFE1 | Position::LFE2 => Frame::ZERO,
        _ if left.contains(position) => Frame::new(FRAC_1_SQRT_2, 0.0),
        _ if right.contains(position) => Frame::new(0.0, FRAC_1_SQRT_2),
        _ => Frame::from_mono(FRAC_1_SQRT_2),
    }
}
