//! Video, through ffmpeg.

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use image::RgbImage;
use tempfile::NamedTempFile;

pub(crate) struct Video {
    ffmpeg: Child,
    _sound: NamedTempFile,
}

impl Video {
    /// `samples` are stereo, as 32-bit floats at the mixer's rate.
    pub(crate) fn create(
        path: &Path,
        [width, height]: [u32; 2],
        fps: f64,
        samples: NamedTempFile,
    ) -> Result<Self, Box<dyn Error>> {
        let mut command = Command::new("ffmpeg");
        command.args(format!("-v error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -").split(' '));
        command.args(format!("-f f32le -ar {} -ac 2 -i", crate::sound::RATE).split(' ')).arg(samples.path());
        // Players want 4:2:0, which wants even sides. An absolute path cannot be taken for a flag or a URL.
        command.args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"]).arg(std::path::absolute(path)?);
        let ffmpeg =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => {
                    "video needs ffmpeg, which is not installed. Install it, or render to a .gif or to frame-%04d.png"
                        .into()
                }
                _ => format!("ffmpeg does not start: {error}"),
            })?;
        Ok(Self { ffmpeg, _sound: samples })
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
