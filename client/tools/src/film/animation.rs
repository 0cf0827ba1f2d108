//! Animated GIFs that stay small: a palette lasts as long as it fits, and only what changes is stored.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use color_quant::NeuQuant;
use image::RgbImage;

/// The index of a pixel that stays as it was.
const UNCHANGED: u8 = 255;
/// A pixel that has drifted less than this, over its three channels, is left alone.
const TOLERANCE: u32 = 9;

pub(crate) struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    fps: f64,
    frames: u32,
    /// The palette, and how well it fitted the frame that it was made from.
    palette: Option<(NeuQuant, u32)>,
    /// The true colour that each pixel had when it was last stored.
    stored: Vec<[u8; 3]>,
}

fn difference(a: &[u8], b: &[u8]) -> u32 {
    a.iter().zip(b).take(3).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}

/// The mean error of a sample of pixels, in sixteenths.
fn misfit(palette: &NeuQuant, pixels: &[[u8; 3]]) -> u32 {
    let sample = pixels
        .iter()
        .step_by(97)
        .map(|pixel| palette.lookup(palette.index_of(&opaque(*pixel))).map_or(0, |found| difference(&found, pixel)));
    16 * sample.clone().sum::<u32>() / sample.count() as u32
}

impl Gif {
    pub(crate) fn create(path: &Path, [width, height]: [u32; 2], fps: f64) -> Result<Self, Box<dyn Error>> {
        let mut encoder = gif::Encoder::new(BufWriter::new(File::create(path)?), width as u16, height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, fps, frames: 0, palette: None, stored: Vec::new() })
    }

    pub(crate) fn add(&mut self, image: &RgbImage) -> Result<(), Box<dyn Error>> {
        let pixels: &[[u8; 3]] = image.as_chunks().0;
        self.palette.take_if(|(palette, fit)| misfit(palette, pixels) > *fit * 3 / 2 + 16);
        let (palette, _) = self.palette.get_or_insert_with(|| {
            let palette = NeuQuant::new(
                4,
                UNCHANGED.into(),
                pixels.iter().map(|pixel| opaque(*pixel)).collect::<Vec<_>>().as_flattened(),
            );
            let fit = misfit(&palette, pixels);
            (palette, fit)
        });
        let is_first = self.stored.is_empty();
        self.stored.resize(pixels.len(), [0; 3]);
        let indices = pixels.iter().zip(&mut self.stored).map(|(pixel, stored)| {
            if !is_first && difference(pixel, stored) < TOLERANCE {
                return UNCHANGED;
            }
            *stored = *pixel;
            palette.index_of(&opaque(*pixel)) as u8
        });
        let colours = [palette.color_map_rgb(), vec![0; 3]].concat();
        let mut frame = gif::Frame::from_palette_pixels(
            image.width() as u16,
            image.height() as u16,
            indices.collect::<Vec<_>>(),
            colours,
            Some(UNCHANGED),
        );
        // Delays are in hundredths of a second, and their rounding must not add up.
        let end_of = |frames: u32| (f64::from(frames) * 100.0 / self.fps).round();
        frame.delay = (end_of(self.frames + 1) - end_of(self.frames)) as u16;
        frame.dispose = gif::DisposalMethod::Keep;
        self.frames += 1;
        Ok(self.encoder.write_frame(&frame)?)
    }

    pub(crate) fn finish(self) -> Result<(), Box<dyn Error>> {
        Ok(self.encoder.into_inner()?.flush()?)
    }
}
