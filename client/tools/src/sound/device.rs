//! The way out to the speakers: PulseAudio's protocol on Linux, and cpal elsewhere.

use std::any::Any;
use std::error::Error;
use std::time::Duration;

/// About how much longer a sound takes to reach the ear than a picture takes to reach the eye.
pub(super) const LATENCY: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 20 } else { 0 });

/// It asks for sound until it is dropped.
pub(super) type Device = Box<dyn Any>;

/// Calls `fill` whenever the device wants more stereo frames, with their rate.
#[cfg(target_os = "linux")]
pub(super) fn open(mut fill: impl FnMut(&mut [[f32; 2]], u32) + Send + 'static) -> Result<Device, Box<dyn Error>> {
    use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
    use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
    use pulseaudio::{AsPlaybackSource, Client};

    const RATE: u32 = 48_000;
    const FRAME_BYTES: usize = 8;
    /// A skip is heard within this many frames: 50 ms.
    const BUFFERED: u32 = RATE * 50 / 1000;

    let socket = pulseaudio::socket_path_from_env().and_then(|path| std::os::unix::net::UnixStream::connect(path).ok());
    // A server that needs no cookie, as PipeWire does not, still wants one of the right length.
    let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok()).unwrap_or(vec![0; 256]);
    let client =
        Client::new_unix(c"Intercut", socket.ok_or("no PulseAudio or PipeWire server answers")?, Some(cookie))?;
    let parameters = PlaybackStreamParams {
        sample_spec: SampleSpec { format: SampleFormat::Float32Le, channels: 2, sample_rate: RATE },
        channel_map: ChannelMap::stereo(),
        buffer_attr: BufferAttr { target_length: BUFFERED * FRAME_BYTES as u32, ..Default::default() },
        flags: StreamFlags { adjust_latency: true, ..Default::default() },
        ..Default::default()
    };
    let mut frames = Vec::new();
    let source = move |bytes: &mut [u8]| {
        frames.resize(bytes.len() / FRAME_BYTES, [0.0; 2]);
        fill(&mut frames, RATE);
        for (bytes, sample) in bytes.as_chunks_mut().0.iter_mut().zip(frames.as_flattened()) {
            *bytes = sample.to_le_bytes();
        }
        frames.len() * FRAME_BYTES
    };
    let stream = pollster::block_on(client.create_playback_stream(parameters, source.as_playback_source()))?;
    Ok(Box::new((client, stream)))
}

/// Calls `fill` whenever the device wants more stereo frames, with their rate.
#[cfg(not(target_os = "linux"))]
pub(super) fn open(mut fill: impl FnMut(&mut [[f32; 2]], u32) + Send + 'static) -> Result<Device, Box<dyn Error>> {
    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

    let device = cpal::default_host().default_output_device().ok_or("there is no output device")?;
    let config: cpal::StreamConfig = device.default_output_config()?.into();
    let channels = usize::from(config.channels);
    let rate = config.sample_rate;
    let mut frames = Vec::new();
    let source = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
        frames.resize(samples.len() / channels, [0.0; 2]);
        fill(&mut frames, rate);
        samples.fill(0.0);
        for (out, frame) in samples.chunks_mut(channels).zip(&frames) {
            for (out, sample) in out.iter_mut().zip(frame) {
                *out = *sample;
            }
        }
    };
    // A stream that has failed stops asking, which is how its `Output` knows.
    let stream = device.build_output_stream(config, source, |_| {}, None)?;
    stream.play()?;
    Ok(Box::new(stream))
}
