//! Video, through ffmpeg.

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use image::RgbImage;
use tempfile::NamedTempFile;

struct Encoder {
    name: &'static str,
    /// Its flags for a picture that looks like the frames. `RATE` is a bit rate that suits their size.
    quality: &'static str,
    /// The extensions of the files that can hold it.
    fits: &'static str,
}

/// The best first, counting how widely each plays. Every ffmpeg has the last.
const ENCODERS: [Encoder; 8] = [
    Encoder { name: "libx264", quality: "-crf 18", fits: "mp4 mkv mov" },
    Encoder { name: "libopenh264", quality: "-b:v RATE", fits: "mp4 mkv mov" },
    Encoder { name: "libvpx-vp9", quality: "-crf 24 -b:v 0 -row-mt 1 -cpu-used 4", fits: "mp4 mkv webm" },
    Encoder { name: "libx265", quality: "-crf 20 -x265-params log-level=error", fits: "mp4 mkv mov" },
    Encoder { name: "libsvtav1", quality: "-crf 24", fits: "mp4 mkv webm" },
    Encoder { name: "libaom-av1", quality: "-crf 24 -b:v 0 -cpu-used 6", fits: "mp4 mkv webm" },
    Encoder { name: "libvpx", quality: "-crf 6 -b:v RATE", fits: "mkv webm" },
    Encoder { name: "mpeg4", quality: "-q:v 2", fits: "mp4 mkv mov" },
];
const BITS_A_PIXEL: f64 = 0.3;
/// Players want 4:2:0, which wants even sides, and guess at colours that are not tagged.
const PICTURE: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
    setparams=color_primaries=bt709:color_trc=bt709:colorspace=bt709:range=tv \
    -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";

pub(crate) struct Video {
    ffmpeg: Child,
    /// The encoder and its flags.
    pub(crate) encoding: String,
    _sound: NamedTempFile,
}

fn not_started(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => {
            "video needs ffmpeg, which is not installed. Install it, or render to a .gif or to frame-%04d.png".into()
        }
        _ => format!("ffmpeg does not start: {error}"),
    }
}

fn best_encoder(path: &Path) -> Result<&'static Encoder, String> {
    let listed = Command::new("ffmpeg").args(["-v", "error", "-encoders"]).output().map_err(not_started)?.stdout;
    let listed = String::from_utf8_lossy(&listed);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_there = |name: &str| listed.lines().any(|row| row.split_whitespace().nth(1) == Some(name));
    let best = ENCODERS.iter().find(|encoder| encoder.fits.contains(&extension) && is_there(encoder.name));
    best.ok_or(format!("this ffmpeg has no encoder for a .{extension} file. Install a fuller one, or render to a .mp4"))
}

impl Video {
    /// `samples` are stereo, as 32-bit floats at the mixer's rate.
    pub(crate) fn create(
        path: &Path,
        [width, height]: [u32; 2],
        fps: f64,
        samples: NamedTempFile,
    ) -> Result<Self, Box<dyn Error>> {
        let (encoder, rate) = (best_encoder(path)?, f64::from(width) * f64::from(height) * fps * BITS_A_PIXEL);
        let encoding = format!("{} {}", encoder.name, encoder.quality.replace("RATE", &format!("{rate:.0}")));
        let mut command = Command::new("ffmpeg");
        command.args(format!("-v error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -").split(' '));
        command.args(format!("-f f32le -ar {} -ac 2 -i", crate::sound::RATE).split(' ')).arg(samples.path());
        // An absolute path cannot be taken for a flag or a URL.
        command.args(format!("{PICTURE} -c:v {encoding}").split(' ')).arg(std::path::absolute(path)?);
        let ffmpeg = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().map_err(not_started)?;
        Ok(Self { ffmpeg, encoding, _sound: samples })
    }

    pub(crate) fn add(&mut self, image: &RgbImage) -> Result<(), Box<dyn Error>> {
        let input = self.ffmpeg.stdin.as_mut().ok_or("ffmpeg takes no input")?;
        input.write_all(image).map_err(|error| format!("ffmpeg stopped early: {error}").into())
    }

    pub(crate) fn finish(mut self) -> Result<(), Box<dyn Error>> {
        let status = self.ffmpeg.wait()?;
        if status.success() { Ok(()) } else { Err(format!("ffmpeg failed ({status})").into()) }
    }
}
