//! `render`: the output's name says what to make.

use std::error::Error;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use image::RgbImage;
use indicatif::ProgressIterator;
use tempfile::NamedTempFile;

use super::footage::Footage;
use super::storyboard;
use crate::LoadedMap;
use crate::assets::AssetFolder;
use crate::film::{Gif, OffscreenRenderer, Video};
use crate::flags::{FrameRate, Render};
use crate::game::GameAdapter;
use crate::game::scene_file;
use crate::log_file::is_log;
use crate::output::{Exit, Failure, Outcome};
use crate::output::{Report, count};
use crate::picture::MAX_SIDE;
use crate::sound::{RATE, Recorder};

/// A storyboard's frames in a row, the gap between them in pixels, and the most pixels that it may have.
const COLUMNS: u32 = 3;
const GAP: u32 = 8;
const MAX_STORYBOARD_PIXELS: u64 = 250_000_000;

enum Kind {
    Still(f64),
    Storyboard,
    Gif,
    /// What comes before the number, its width, and what comes after.
    Frames(String, usize, String),
    Video,
}

impl Kind {
    fn of(out: &Path, time: Option<f64>) -> Result<Self, Failure> {
        let extension = out.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let numbered = || {
            let (before, rest) = out.to_str()?.rsplit_once('%')?;
            let (width, after) = rest.split_once('d')?;
            Some(Self::Frames(
                before.into(),
                if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() },
                after.into(),
            ))
        };
        match extension.as_str() {
            "png" | "jpg" | "jpeg" => Ok(numbered().unwrap_or(time.map_or(Self::Storyboard, Self::Still))),
            "gif" => Ok(Self::Gif),
            "mp4" | "webm" | "mkv" | "mov" => Ok(Self::Video),
            _ => Err(Exit::BadInput.because("--out must end in .png, .jpg, .gif, .mp4, .webm, .mkv or .mov. For numbered frames, use a name like frame-%04d.png")),
        }
    }
}

struct Job<'a, K: GameAdapter> {
    footage: Footage<'a, K>,
    size: [u32; 2],
    offscreen: OffscreenRenderer,
    assets: AssetFolder,
    report: Report,
}

pub(crate) fn run<K: GameAdapter>(adapter: &K, arguments: &Render) -> Outcome {
    let path = &arguments.source;
    let kind = Kind::of(&arguments.out, arguments.timing.time)?;
    match (!is_log(path)).then(|| K::open(path)).transpose()? {
        None => film(adapter, None, kind, arguments),
        Some(source) if scene_file::is_one(&source) => {
            film(&K::StandIn::default(), Some(scene_file::staged::<K>(&source, path)?), kind, arguments)
        }
        Some(source) => {
            film(adapter, Some(adapter.read(&source, &mut |name| K::open_beside(path, name))?), kind, arguments)
        }
    }
}

/// Without a map, the source is a log.
fn film<K: GameAdapter>(adapter: &K, map: Option<LoadedMap>, kind: Kind, arguments: &Render) -> Outcome {
    let (out, report) = (&arguments.out, Report::new(false));
    let map = map.map(|map| map.in_language(&arguments.viewing.language, &report));
    let assets = AssetFolder::new(arguments.assets.as_deref(), arguments.viewing.language.name());
    let (footage, span) = Footage::open(adapter, arguments, map.as_ref(), &assets, &report)?;
    let is_small = matches!(kind, Kind::Storyboard | Kind::Gif);
    let size = arguments.size.map_or(if is_small { [640, 360] } else { [1280, 720] }, |size| size.0);
    let fps = arguments.fps.unwrap_or(FrameRate(if is_small { 20.0 } else { 30.0 }));
    let times: Vec<_> = arguments.timing.moments(&span, fps)?.into_iter().map(|moment| moment[1]).collect();
    let complaint = match kind {
        _ if size.iter().any(|side| !(1..=MAX_SIDE - 64).contains(side)) => {
            Some(format!("each side of --size must be from 1 to {}", MAX_SIDE - 64))
        }
        Kind::Still(_) if arguments.timing.until.is_some() || arguments.timing.curve.is_some() => {
            Some("a still has no --until or --curve".into())
        }
        Kind::Gif if fps.0 > 50.0 => Some("a GIF has at most 50 frames a second".into()),
        _ => None,
    };
    complaint.map_or(Ok(()), |complaint| Err(Exit::BadInput.because(complaint)))?;

    let offscreen = OffscreenRenderer::new(K::painter(), footage.scenario(), assets.clone())
        .map_err(|why| Exit::BadInput.because(why))?;
    let mut job = Job { footage, size, offscreen, assets, report };
    let unwritable = |error: Box<dyn Error>| Exit::BadInput.because(format!("cannot write {}: {error}", out.display()));
    out.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| unwritable(error.into()))?;
    let is_new = !out.exists();
    let made = job.make(kind, arguments, fps, &times);
    if made.is_err() && is_new {
        // Half a film would be taken for a whole one.
        _ = std::fs::remove_file(out);
    }
    let frames = made.map_err(unwritable)?;
    job.report.text(&format!("Wrote {}: {}.", out.display(), count(frames, "frame")));
    Ok(Exit::Success)
}

impl<K: GameAdapter> Job<'_, K> {
    /// Writes the file, and gives the number of frames in it.
    fn make(&mut self, kind: Kind, arguments: &Render, fps: FrameRate, times: &[f64]) -> Result<usize, Box<dyn Error>> {
        let out = &arguments.out;
        let moments = times.iter().map(|time| (*time, None));
        match kind {
            Kind::Still(time) => {
                return self.film([(time, None)].into_iter(), |image| Ok(image.save(out)?)).map(|()| 1);
            }
            Kind::Storyboard => return self.storyboard(out, times),
            Kind::Frames(before, width, after) => {
                let mut paths = (0..).map(|number: u32| PathBuf::from(format!("{before}{number:0width$}{after}")));
                self.film(moments, |image| Ok(image.save(paths.next().unwrap_or_default())?))?;
            }
            Kind::Gif => {
                let mut gif = Gif::create(out, self.size, fps.0)?;
                self.film(moments, |image| gif.add(&image))?;
                gif.finish()?;
            }
            Kind::Video => {
                let sound = self.sound(times, fps)?;
                let mut video = Video::create(out, self.size, fps.0, sound)?;
                self.report.text(&format!("Encoding with {}, in BT.709.", video.encoding));
                self.film(moments, |image| video.add(&image))?;
                video.finish()?;
            }
        }
        Ok(times.len())
    }

    fn film(
        &mut self,
        moments: impl ExactSizeIterator<Item = (f64, Option<String>)>,
        mut keep: impl FnMut(RgbImage) -> Result<(), Box<dyn Error>>,
    ) -> Result<(), Box<dyn Error>> {
        self.footage.rewind();
        let bar = super::progress_bar(moments.len() as u64, "{pos}/{len} frames");
        for (time, label) in moments.progress_with(bar.clone()) {
            let (frame, stage, _) = self.footage.frame(time, self.size)?;
            if let Some(notice) = frame.notice() {
                bar.suspend(|| self.report.notice(notice));
            }
            keep(self.offscreen.shoot(&frame, stage, label.as_deref())?)?;
        }
        Ok(())
    }

    fn storyboard(&mut self, out: &Path, times: &[f64]) -> Result<usize, Box<dyn Error>> {
        let shots = storyboard::panels(&mut self.footage, times, self.size)?;
        let total = shots.len() as u32;
        if u64::from(total) * u64::from(self.size[0]) * u64::from(self.size[1]) > MAX_STORYBOARD_PIXELS {
            return Err(format!(
                "{total} shots at this size are over the limit of 250 megapixels. Use a smaller --size, or --until"
            )
            .into());
        }
        let columns = if total == 4 { 2 } else { total.min(COLUMNS) };
        let (mut sheet, mut index) = (None, 0);
        self.film(shots.into_iter().map(|(time, label)| (time, Some(label))), |image| {
            let (across, down) = (image.width() + GAP, image.height() + GAP);
            let sheet = sheet.get_or_insert_with(|| {
                RgbImage::from_pixel(columns * across + GAP, total.div_ceil(columns) * down + GAP, [24; 3].into())
            });
            image::imageops::replace(
                sheet,
                &image,
                (index % columns * across + GAP).into(),
                (index / columns * down + GAP).into(),
            );
            index += 1;
            Ok(())
        })?;
        sheet.unwrap_or_default().save(out)?;
        Ok(total as usize)
    }

    /// The sound under these frames. A curve moves when each sound starts, and leaves its pitch alone.
    fn sound(&mut self, times: &[f64], fps: FrameRate) -> Result<NamedTempFile, Box<dyn Error>> {
        // A sound may have outlasted a scene from before the clip.
        let mut time = self.footage.lead_in(times[0]);
        while time < times[0] {
            self.footage.frame(time, self.size)?;
            time += 1.0;
        }
        let (mut recorder, file) = (Recorder::new(self.assets.clone()), NamedTempFile::new()?);
        let mut out = BufWriter::new(file.as_file());
        let samples_before = |frame: usize| (frame as f64 / fps.0 * f64::from(RATE)) as usize;
        for (index, time) in times.iter().enumerate() {
            let mut samples = vec![[0.0; 2]; samples_before(index + 1) - samples_before(index)];
            recorder.record(&self.footage.frame(*time, self.size)?.0, &mut samples);
            for sample in samples.as_flattened() {
                out.write_all(&sample.to_le_bytes())?;
            }
        }
        out.flush()?;
        drop(out);
        Ok(file)
    }
}
