//! What the relay's load is put on, each in a process of its own: the relay, a bare quinn loop, and raw UDP.
//!
//! The two floors send what the relay would, to each match's players together, and read what comes back.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use intercut_net::RelayAddress;
use intercut_server::{Config, Relay};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::game;
use crate::links::PERIOD;
use crate::load::{self, CONNECTIONS};

/// The relay's datagram has this much besides its orders, and each order this much.
const HEADER_BYTES: usize = 7;
const ORDER_BYTES: usize = 14;
/// A server whose benchmark has gone stops by itself after this long.
const LONGEST: Duration = Duration::from_secs(300);

/// `arguments` are the kind, the size of a match, a folder with a certificate, the relay's threads, and any spare's
/// address. It prints its port and then what each client needs, and stops when its input ends.
pub(crate) fn serve(arguments: &[String]) {
    let (kind, players, folder) = (arguments[0].as_str(), arguments[1].parse().unwrap(), Path::new(&arguments[2]));
    std::thread::spawn(|| {
        std::thread::sleep(LONGEST);
        std::process::exit(1)
    });
    std::thread::spawn(|| {
        std::io::stdin().lines().for_each(drop);
        std::process::exit(0)
    });
    match kind {
        "relay" => {
            relay(players, folder, arguments[3].parse().unwrap(), arguments.get(4).map(|it| it.parse().unwrap()))
        }
        "quinn" => load::runtime().block_on(bare(players, folder)),
        _ => load::runtime().block_on(raw(players)),
    }
}

fn relay(players: usize, folder: &Path, threads: usize, spare: Option<RelayAddress>) {
    let loopback = SocketAddr::from(([127, 0, 0, 1], 0));
    let config = Config::new().with_listen(loopback).with_metrics(loopback).with_data(folder.join("data"));
    let config = config.with_certificate(folder.join("cert.pem"), folder.join("key.pem"));
    let relay =
        Relay::start(config.with_threads(threads).with_max_per_address(CONNECTIONS).with_connect_rate(10_000)).unwrap();
    println!("{} {}", relay.address().port(), relay.metrics_address().unwrap());
    // Its memory is read between these two steps.
    std::thread::sleep(Duration::from_millis(300));
    for _ in 0..CONNECTIONS / players {
        let made = match &spare {
            Some(spare) => relay.create_match_with_spare(&game::setup(players), spare, ""),
            None => relay.create_match(&game::setup(players)),
        };
        println!("{}", made.unwrap().invites().play());
    }
    loop {
        std::thread::park();
    }
}

/// Calls `send` with each tick's datagram. A player orders on one tick in four.
async fn each_tick(players: usize, mut send: impl FnMut(&[u8])) {
    let mut clock = tokio::time::interval(PERIOD);
    for tick in 0u32.. {
        clock.tick().await;
        let orders = (0..players).filter(|player| (tick as usize + player).is_multiple_of(4)).count();
        let mut bytes = vec![0; HEADER_BYTES + orders * ORDER_BYTES];
        bytes[..4].copy_from_slice(&tick.to_le_bytes());
        send(&bytes);
    }
}

async fn bare(players: usize, folder: &Path) {
    let chain = vec![CertificateDer::from_pem_file(folder.join("cert.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(folder.join("key.pem")).unwrap();
    let mut tls = rustls::ServerConfig::builder_with_provider(load::crypto())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .unwrap();
    tls.alpn_protocols = vec![load::ALPN.into()];
    let tls = quinn::crypto::rustls::QuicServerConfig::try_from(tls).unwrap();
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(tls));
    config.transport_config(load::transport());
    let runtime = Arc::new(quinn::TokioRuntime);
    let endpoint = quinn::Endpoint::new(Default::default(), Some(config), load::socket(), runtime).unwrap();
    println!("{}", endpoint.local_addr().unwrap().port());
    let lobby = Arc::new(Mutex::new(Vec::new()));
    while let Some(incoming) = endpoint.accept().await {
        let lobby = lobby.clone();
        tokio::spawn(async move {
            let connection = incoming.await.unwrap();
            lobby.lock().unwrap().push(connection.clone());
            if lobby.lock().unwrap().len() == players {
                let group: Vec<quinn::Connection> = std::mem::take(&mut lobby.lock().unwrap());
                tokio::spawn(each_tick(players, move |bytes| {
                    group.iter().for_each(|connection| _ = connection.send_datagram(bytes.to_vec().into()));
                }));
            }
            while connection.read_datagram().await.is_ok() {}
        });
    }
}

/// Its packets are padded to the size that QUIC would make them.
async fn raw(players: usize) {
    let socket = Arc::new(tokio::net::UdpSocket::from_std(load::socket()).unwrap());
    println!("{}", socket.local_addr().unwrap().port());
    let (mut group, mut buffer) = (Vec::new(), [0; 2048]);
    while let Ok((length, from)) = socket.recv_from(&mut buffer).await {
        group.extend((length == 1).then_some(from));
        if group.len() == players {
            let (group, socket) = (std::mem::take(&mut group), socket.clone());
            tokio::spawn(each_tick(players, move |bytes| {
                let packet = [bytes, &[0; load::QUIC_BYTES]].concat();
                group.iter().for_each(|to| _ = socket.try_send_to(&packet, *to));
            }));
        }
    }
}
