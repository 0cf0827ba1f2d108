//! WAV and Ogg Vorbis files from the assets folder.

use std::error::Error;
use std::fs::File;
use std::path::Path;

use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::Clip;

/// All the sound files of a match, decoded: an hour at 48 kHz.
pub(super) const MAX_FRAMES: usize = 48_000 * 3600;

/// Decodes a file of up to `room` frames.
pub(super) fn load(assets: Option<&Path>, name: &str, room: usize) -> Result<Clip, Box<dyn Error>> {
    let folder = assets.ok_or("no --assets folder was given")?;
    let missing = |error| format!("cannot open it in {}: {error}", folder.display());
    let path = folder.join(name).canonicalize().map_err(missing)?;
    // The name comes from the host, so not even a link may lead it out of the folder.
    if !path.starts_with(folder.canonicalize()?) || !path.is_file() {
        return Err("it is not a file inside the --assets folder".into());
    }
    decode(File::open(path).map_err(missing)?, room)
        .map_err(|error| format!("it cannot be played as WAV or Ogg Vorbis: {error}").into())
}

fn decode(file: File, room: usize) -> Result<Clip, Box<dyn Error>> {
    let stream = MediaSourceStream::new(Box::new(file), Default::default());
    let mut format =
        symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default())?;
    let track = format.default_track(TrackType::Audio).ok_or("it has no sound")?;
    let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or("its codec is unknown")?;
    let (id, mut decoder) =
        (track.id, symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?);
    let (mut clip, mut samples) = (Clip { rate: 0, frames: Vec::new() }, Vec::<f32>::new());
    while let Some(packet) = format.next_packet()? {
        if packet.track_id != id {
            continue;
        }
        let decoded = decoder.decode(&packet)?;
        let channels = decoded.num_planes().max(1);
        clip.rate = decoded.spec().rate();
        decoded.copy_to_vec_interleaved(&mut samples);
        clip.frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[1.min(channels - 1)]]));
        if clip.frames.len() > room {
            return Err("with it, the match's sounds are over the limit of an hour".into());
        }
    }
    if clip.rate == 0 { Err("it has no sound".into()) } else { Ok(clip) }
}
