//! Keeps sound going when its device goes, as when headphones are unplugged or the sound server restarts.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::RATE;
use super::device::{self, Device};

/// A device that has asked for nothing for this long is gone. Not every system says so.
const SILENCE: Duration = Duration::from_millis(500);
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Sound plays until this is dropped.
pub struct Output {
    _keeper_stops: mpsc::Sender<()>,
}

struct Source<F> {
    fill: F,
    /// When a device last asked, or was looked for.
    asked_at: Instant,
}

type Shared<F> = Arc<Mutex<Source<F>>>;

fn lock<F>(source: &Shared<F>) -> MutexGuard<'_, Source<F>> {
    source.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    /// Calls `fill` whenever the default device wants more stereo frames, with their rate.
    pub(super) fn open(fill: impl FnMut(&mut [[f32; 2]], u32) + Send + 'static) -> Result<Self, String> {
        let source = Arc::new(Mutex::new(Source { fill, asked_at: Instant::now() }));
        let ((stop, stopped), (opened, first)) = (mpsc::channel(), mpsc::channel());
        // On some systems a device must stay on the thread that opened it.
        let keep = move || {
            let mut device = attach(&source);
            let _ = opened.send(device.as_ref().map(drop).map_err(String::clone));
            let mut looked_at = Instant::now();
            while stopped.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                let elapsed = std::mem::replace(&mut looked_at, Instant::now()).elapsed();
                if device.is_err() {
                    // The sounds run on unheard, so that they are in their places when a device comes.
                    let mut unheard = vec![[0.0; 2]; (elapsed.min(SILENCE).as_secs_f32() * RATE as f32) as usize];
                    (lock(&source).fill)(&mut unheard, RATE);
                }
                if lock(&source).asked_at.elapsed() > SILENCE {
                    drop(device);
                    device = attach(&source);
                }
            }
        };
        std::thread::Builder::new().name("intercut-sound".into()).spawn(keep).map_err(|error| error.to_string())?;
        first.recv().map_err(|error| error.to_string())?.map(|()| Self { _keeper_stops: stop })
    }
}

fn attach<F: FnMut(&mut [[f32; 2]], u32) + Send + 'static>(source: &Shared<F>) -> Result<Device, String> {
    let shared = source.clone();
    let device = device::open(move |frames, rate| {
        let mut source = lock(&shared);
        source.asked_at = Instant::now();
        (source.fill)(frames, rate);
    });
    // A device that was asleep takes a while to ask for the first time.
    let grace = if device.is_ok() { 4 * SILENCE } else { Duration::ZERO };
    lock(source).asked_at = Instant::now() + grace;
    device.map_err(|error| error.to_string())
}
