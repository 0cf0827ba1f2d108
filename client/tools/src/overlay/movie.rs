//! A video's frames, from ffmpeg.

use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::time::Duration;

use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use image::DynamicImage;
use image::codecs::pnm::PnmDecoder;
use intercut_present::{EntryId, Slide};

const FPS: f64 = 30.0;
/// ffmpeg starts again at the right place rather than decode its way through so many frames.
const LEAP: u64 = 90;
/// Other kinds, such as playlists, can name files outside the assets folder.
const CONTAINERS: &str = "mov,matroska,avi,ogg,mpeg,mpegts,flv,asf,gif,apng,webp_pipe,bmp_pipe,tiff_pipe";

pub(super) struct Movie {
    path: PathBuf,
    id: Option<EntryId>,
    part: Part,
    ffmpeg: Child,
    complaints: std::fs::File,
    frames: Receiver<ColorImage>,
    /// The number of the next frame to come, from the video's start.
    next: u64,
    has_ended: bool,
    shown: Option<TextureHandle>,
}

/// Which of a video's frames ffmpeg is to give.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Onward,
    /// The offset has turned out to be past the end.
    LastFrame,
}

fn frame_at(offset: Duration) -> u64 {
    (offset.as_secs_f64() * FPS + 1e-6) as u64
}

impl Movie {
    pub(super) fn open(path: &Path, slide: &Slide<'_>) -> Result<Self, String> {
        Self::start(path, Some(slide.id()), frame_at(slide.offset()), Part::Onward)
    }

    pub(super) fn check(path: &Path) -> Result<(), String> {
        let mut movie = Self::start(path, None, 0, Part::Onward)?;
        if movie.frames.recv().is_ok() { Ok(()) } else { movie.end() }
    }

    fn start(path: &Path, id: Option<EntryId>, first: u64, part: Part) -> Result<Self, String> {
        let unstarted = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => {
                "it is no PNG or JPEG file, and video needs ffmpeg, which is not installed".into()
            }
            _ => format!("ffmpeg does not start: {error}"),
        };
        let complaints = tempfile::tempfile().map_err(unstarted)?;
        let fitted = "scale='min(1920,iw*sar)':'min(1920,iw*sar)/dar'";
        let seconds = (first as f64 / FPS).to_string();
        let (seek, retiming): (&[&str], _) = match part {
            Part::Onward => (&["-ss", &seconds], "null"),
            // It starts from the last keyframe, however early that is.
            Part::LastFrame => (&["-noaccurate_seek", "-sseof", "-0.1"], "setpts=PTS-STARTPTS"),
        };
        let mut ffmpeg = Command::new("ffmpeg")
            .args(["-nostdin", "-v", "error", "-protocol_whitelist", "file", "-format_whitelist", CONTAINERS])
            .args(seek)
            .args(["-max_pixels", "40000000", "-i"])
            .arg(path)
            .args([
                "-an",
                "-vf",
                &format!("{retiming},fps={FPS}:eof_action=pass,{fitted}"),
                "-pix_fmt",
                "rgb24",
                "-c:v",
                "ppm",
                "-f",
                "image2pipe",
                "-",
            ])
            .stdout(Stdio::piped())
            .stderr(complaints.try_clone().map_err(unstarted)?)
            .spawn()
            .map_err(unstarted)?;
        let mut output = BufReader::new(ffmpeg.stdout.take().expect("it was piped"));
        let (sender, frames) = sync_channel(4);
        std::thread::spawn(move || {
            // The output stops when ffmpeg does, and its status then says whether that was the video's end.
            let images = std::iter::from_fn(|| PnmDecoder::new(&mut output).and_then(DynamicImage::from_decoder).ok());
            let mut frames = images.map(|image| {
                let size = [image.width(), image.height()].map(|side| side as usize);
                ColorImage::from_rgb(size, image.as_bytes())
            });
            match part {
                Part::Onward => frames.try_for_each(|frame| sender.send(frame)),
                Part::LastFrame => frames.last().map_or(Ok(()), |frame| sender.send(frame)),
            }
        });
        Ok(Self { path: path.into(), id, part, ffmpeg, complaints, frames, next: first, has_ended: false, shown: None })
    }

    pub(super) fn can_show(&self, slide: &Slide<'_>, waits: bool) -> bool {
        let wanted = frame_at(slide.offset());
        // A clock may step back a little, which a window need not show.
        let slack = if waits { 1 } else { 8 };
        self.id == Some(slide.id()) && wanted + slack >= self.next && (self.has_ended || wanted < self.next + LEAP)
    }

    /// The frame at an offset, or the latest before it that has come. A video that has ended keeps its last.
    pub(super) fn frame(
        &mut self,
        context: &Context,
        offset: Duration,
        waits: bool,
    ) -> Result<Option<TextureHandle>, String> {
        let mut latest = None;
        while self.next <= frame_at(offset) && !self.has_ended {
            let frame = if waits { self.frames.recv().map_err(TryRecvError::from) } else { self.frames.try_recv() };
            match frame {
                Ok(frame) => {
                    latest = Some(frame);
                    self.next += 1;
                }
                Err(TryRecvError::Empty) => {
                    context.request_repaint();
                    break;
                }
                Err(TryRecvError::Disconnected) => {
                    self.end()?;
                    if latest.is_none() && self.shown.is_none() && self.part == Part::Onward {
                        *self = Self::start(&self.path, self.id, self.next, Part::LastFrame)?;
                    }
                }
            }
        }
        match (latest, &mut self.shown) {
            (Some(frame), Some(texture)) => texture.set(frame, TextureOptions::LINEAR),
            (Some(frame), none) => *none = Some(context.load_texture("video", frame, TextureOptions::LINEAR)),
            (None, _) => {}
        }
        Ok(self.shown.clone())
    }

    fn end(&mut self) -> Result<(), String> {
        self.has_ended = true;
        if self.ffmpeg.wait().is_ok_and(|status| status.success()) {
            return Ok(());
        }
        let mut words = Vec::new();
        let read = self.complaints.rewind().and_then(|()| self.complaints.read_to_end(&mut words));
        let words = read.map_or_else(|error| error.to_string(), |_| String::from_utf8_lossy(&words).into());
        let cause = words.lines().last().and_then(|line| line.rsplit(": ").next()).unwrap_or("it gives no reason");
        Err(format!("it is no PNG or JPEG file, and ffmpeg cannot play it as a video: {cause}"))
    }
}

impl Drop for Movie {
    fn drop(&mut self) {
        // It may have ended by itself.
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}
