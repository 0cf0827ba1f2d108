//! A bad link on loopback: a UDP proxy with delay, jitter and seeded loss, which can pass TCP on too.

use std::collections::{BTreeMap, HashMap};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use intercut_sim::Rng;

use crate::network::{DOWN, UP, Weather};

/// How often its threads look whether it has been dropped.
const WAKE: Duration = Duration::from_millis(100);

/// A packet, its way, and the socket and address that it goes out by.
type Packet = (Vec<u8>, usize, Arc<UdpSocket>, SocketAddr);

/// It stops when it is dropped.
pub struct Proxy {
    /// What clients dial.
    pub address: SocketAddr,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    weather: Mutex<Weather>,
    /// For each client, the socket that the relay sees it by.
    mappings: Mutex<HashMap<SocketAddr, Arc<UdpSocket>>>,
    bytes: [AtomicU64; 2],
    has_stopped: AtomicBool,
}

fn socket() -> Arc<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(WAKE)).unwrap();
    Arc::new(socket)
}

fn listen(socket: Arc<UdpSocket>, shared: Arc<Shared>, mut take: impl FnMut(Vec<u8>, SocketAddr) + Send + 'static) {
    thread::spawn(move || {
        let mut buffer = [0; 2048];
        while !shared.has_stopped.load(Relaxed) {
            socket.recv_from(&mut buffer).into_iter().for_each(|(length, from)| take(buffer[..length].to_vec(), from));
        }
    });
}

impl Proxy {
    /// A proxy for a relay on loopback. It follows the weather's delay, jitter, loss and partition.
    pub fn start(relay: SocketAddr, weather: Weather, seed: u64) -> Self {
        assert!(relay.ip().is_loopback());
        let (front, shared) = (socket(), Arc::new(Shared { weather: Mutex::new(weather), ..Shared::default() }));
        let ((queue, queued), proxy) =
            (mpsc::channel::<Packet>(), Self { address: front.local_addr().unwrap(), shared });
        let shared = proxy.shared.clone();
        listen(front.clone(), shared.clone(), move |bytes, client| {
            let mut mappings = shared.mappings.lock().unwrap();
            let back = mappings.entry(client).or_insert_with(|| {
                let (back, queue, front) = (socket(), queue.clone(), front.clone());
                listen(back.clone(), shared.clone(), move |bytes, _| {
                    _ = queue.send((bytes, DOWN, front.clone(), client))
                });
                back
            });
            let _ = queue.send((bytes, UP, back.clone(), relay));
        });
        let shared = proxy.shared.clone();
        thread::spawn(move || delay(&queued, &shared, Rng::new(seed)));
        proxy
    }

    /// One whose port also passes TCP on to the relay, whatever the weather.
    pub fn with_tcp(relay: SocketAddr, weather: Weather) -> Self {
        let (proxy, listener) = loop {
            let proxy = Self::start(relay, weather, 1);
            if let Ok(listener) = TcpListener::bind(proxy.address) {
                break (proxy, listener);
            }
        };
        let shared = proxy.shared.clone();
        listener.set_nonblocking(true).unwrap();
        thread::spawn(move || {
            while !shared.has_stopped.load(Relaxed) {
                let Ok((client, _)) = listener.accept() else {
                    thread::sleep(Duration::from_millis(2));
                    continue;
                };
                client.set_nonblocking(false).unwrap();
                let Ok(relay) = TcpStream::connect(relay) else { continue };
                for (mut from, mut to) in [(client.try_clone().unwrap(), relay.try_clone().unwrap()), (relay, client)] {
                    to.set_nodelay(true).unwrap();
                    thread::spawn(move || (std::io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
                }
            }
        });
        proxy
    }

    /// An address or an invite of the relay, made to go through the proxy.
    pub fn route(&self, text: &str) -> String {
        let (before, after) = text.split_once("127.0.0.1:").unwrap();
        format!("{before}{}{}", self.address, after.trim_start_matches(|digit: char| digit.is_ascii_digit()))
    }

    /// Cuts the link, or mends it.
    pub fn set_cut_off(&self, is_cut_off: bool) {
        self.shared.weather.lock().unwrap().is_cut_off = is_cut_off;
    }

    /// Gives every client a new address as the relay sees it, as a NAT may.
    pub fn rebind(&self) {
        self.shared.mappings.lock().unwrap().clear();
    }

    /// The UDP payload that it has been given so far, up and down.
    pub fn bytes(&self) -> [u64; 2] {
        self.shared.bytes.each_ref().map(|bytes| bytes.load(Relaxed))
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.shared.has_stopped.store(true, Relaxed);
    }
}

fn delay(queued: &mpsc::Receiver<Packet>, shared: &Shared, mut rng: Rng) {
    let mut held = BTreeMap::<(Instant, u64), Packet>::new();
    for number in (0..).take_while(|_| !shared.has_stopped.load(Relaxed)) {
        let wait = held.first_key_value().map_or(WAKE, |((due, _), _)| due.saturating_duration_since(Instant::now()));
        if let Ok(packet) = queued.recv_timeout(wait) {
            let weather = *shared.weather.lock().unwrap();
            shared.bytes[packet.1].fetch_add(packet.0.len() as u64, Relaxed);
            if !weather.is_cut_off && !rng.chance(weather.loss, 100) {
                held.insert((Instant::now() + weather.transit(&mut rng), number), packet);
            }
        }
        while let Some(due) = held.first_entry().filter(|entry| entry.key().0 <= Instant::now()) {
            let (bytes, _, socket, to) = due.remove();
            let _ = socket.send_to(&bytes, to);
        }
    }
}
