//! Players whose networks drop UDP.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::path::Path;
use std::sync::Arc;

use intercut_net::{Link, Notice, Options, Session, Speed};
use intercut_tests::assert_says;
use intercut_tests::network::Weather;
use intercut_tests::players::Playing;
use intercut_tests::process::{intercut, relay, relay_at, words};
use intercut_tests::proxy::Proxy;
use intercut_tests::theatre::Theatre;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tempfile::tempdir;

use crate::operating::{eventually, get, text, turned_away};
use crate::outages::{assert_one_end, host};
use crate::returning::long;

fn socket_of(address: &str) -> SocketAddr {
    address.split('#').next().unwrap().parse().unwrap()
}

fn without_udp(address: &str) -> Proxy {
    Proxy::with_tcp(socket_of(address), Weather { is_cut_off: true, ..Weather::default() })
}

#[test]
fn with_udp_dropped_a_player_joins_by_websocket_says_so_outlasts_a_restart_and_has_the_same_hashes() {
    let folder = tempdir().unwrap();
    let (first, address) = relay(folder.path(), &[]);
    let proxy = without_udp(&address);
    let (host, join) = host(folder.path(), &address, "--speed 5 --ticks 600");
    let mut guest = intercut(folder.path(), words(&format!("{} --bot 2 --log guest.iclog", proxy.route(&join))));
    guest.event("scene_started");
    drop(first);
    let _relay = relay_at(folder.path(), &address, &[]);
    let [_, guest] = assert_one_end(folder.path(), [host, guest], "guest.iclog");
    assert_eq!((guest.events(&["websocket"]).len(), guest.events(&["reconnected"]).len()), (1, 1));
}

#[test]
fn a_player_goes_back_to_udp_when_it_gets_through_and_follows_a_match_to_its_spare_without_it() {
    let folders = [tempdir().unwrap(), tempdir().unwrap()];
    let [(first, address), (_spare, spare)] = folders.each_ref().map(|folder| relay(folder.path(), &[]));
    let proxies = [without_udp(&address), without_udp(&spare)];
    let options = Options::new().with_spare(proxies[1].route(&spare).parse().unwrap());
    let setup = long(1, &[]).with_speed(Speed::from_percent(300).unwrap());
    let player =
        Playing::start(Session::host(&proxies[0].route(&address).parse().unwrap(), setup, options).unwrap(), 800);
    proxies[0].set_cut_off(false);
    // That is many times what a handshake takes.
    eventually(|| proxies[0].bytes()[1] > 10_000);
    drop(first);
    let notices = player.finish().notices;
    assert_eq!(notices.iter().filter(|notice| **notice == Notice::WebSocket).count(), 2, "{notices:?}");
    assert_eq!(notices.iter().filter(|notice| matches!(notice, Notice::Reconnecting(_) | Notice::Moved(_))).count(), 2);
}

#[test]
fn a_websocket_has_the_same_pinning_host_key_and_caps() {
    let folder = tempdir().unwrap();
    let (_relay, address) = relay(folder.path(), &words("--host-key open --max-per-address 2"));
    let proxy = without_udp(&address);
    let by_tcp = proxy.route(&address);
    let impostor = format!("{}#{}", proxy.address, "0".repeat(64));
    assert_says(turned_away(folder.path(), &impostor, "--host-key open"), &["By TCP: wrong fingerprint"]);
    assert_says(turned_away(folder.path(), &by_tcp, ""), &["needs a host key"]);
    let _hosts = [&by_tcp, &address].map(|address| host(folder.path(), address, "--host-key open"));
    assert_says(turned_away(folder.path(), &by_tcp, "--host-key open"), &["cap of 2 connections"]);
}

#[test]
fn a_relay_that_cannot_bind_tcp_says_so_and_serves_udp() {
    let folder = tempdir().unwrap();
    let mut free = std::iter::repeat_with(|| TcpListener::bind("127.0.0.1:0").unwrap());
    let taken = free.find(|tcp| UdpSocket::bind(tcp.local_addr().unwrap()).is_ok()).unwrap();
    let (relay, listening) = relay_at(folder.path(), &taken.local_addr().unwrap().to_string(), &[]);
    assert_says(text(&listening, "tcp_error"), &["in use"]);
    let (host, join) = host(folder.path(), text(&listening, "address"), "--ticks 5");
    assert_one_end(folder.path(), [intercut(folder.path(), words(&join)), host], "");
    relay.signal("INT");
    assert_says(relay.ends_with(0).err, &["only UDP is served"]);
}

type Tls = rustls::StreamOwned<rustls::ClientConnection, TcpStream>;

/// A WebSocket that follows `docs/protocol.md`, and shares no code with ours.
fn websocket(folder: &Path, address: &str) -> Tls {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(folder.join("relay/identity.pem")).unwrap()).unwrap();
    let config = rustls::ClientConfig::builder_with_provider(intercut_net::quic::crypto());
    let config =
        config.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth();
    let client = rustls::ClientConnection::new(Arc::new(config), "intercut-relay".try_into().unwrap()).unwrap();
    let mut tls = Tls::new(client, TcpStream::connect(socket_of(address)).unwrap());
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    write!(tls, "GET /intercut HTTP/1.1\r\nHost: relay\r\n{upgrade}\r\n\r\n").unwrap();
    let mut answer = Vec::new();
    while !answer.ends_with(b"\r\n\r\n") {
        answer.push(0);
        tls.read_exact(answer.last_chunk_mut::<1>().unwrap()).unwrap();
    }
    assert!(answer.starts_with(b"HTTP/1.1 101"));
    tls
}

/// A whole message, under a mask of zeros.
fn frame(opcode: u8, payload: &[u8]) -> Vec<u8> {
    let length = match u8::try_from(payload.len()) {
        Ok(short @ ..126) => vec![0x80 | short],
        _ => [&[0xfe][..], &(payload.len() as u16).to_be_bytes()].concat(),
    };
    [&[0x80 | opcode][..], &length, &[0; 4], payload].concat()
}

#[test]
fn a_websocket_client_that_is_silent_slow_or_sends_garbage_costs_only_itself() {
    let folder = tempdir().unwrap();
    let (_relay, listening) = relay_at(folder.path(), "127.0.0.1:0", &words("--metrics 127.0.0.1:0"));
    let address = text(&listening, "address");
    // A spectator who does not read soon has more waiting than any socket holds.
    let setup =
        long(1, &[]).with_speed(Speed::from_percent(300).unwrap()).with_files([("large", &*"x".repeat(8 << 20))]);
    let session = Session::<Theatre>::host(&address.parse().unwrap(), setup, Options::new()).unwrap();
    let link = Link::join::<Theatre>(session.invites().unwrap().spectate(), Options::new()).unwrap();
    let Some(intercut_net::relay::Output::Stream(greeting)) = link.poll_output(Default::default()) else { panic!() };
    let greeting = frame(2, &[&[0][..], &greeting].concat());
    let player = Playing::start(session, 800);

    let mut bare = [0; 2].map(|_| TcpStream::connect(socket_of(address)).unwrap());
    bare[1].write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    let receipts: Vec<u8> =
        (1..100).flat_map(|_| frame(2, &[0, 6, 0, 0, 0, 7, 0xff, 0xff, 0xff, 0xff, 0x7f])).collect();
    let kinds = [
        (vec![], ""),
        (frame(1, b"text"), ""),
        (frame(2, &[9, 9]), ""),
        (frame(2, &[0; 20_000]), ""),
        (vec![0xff; 100], ""),
        (frame(2, b"\0not a greeting"), "not an Intercut client"),
        (greeting.clone(), ""),
        ([&greeting[..], &receipts].concat(), ""),
        ([greeting, frame(9, &[]).repeat(20_000)].concat(), ""),
    ];
    let sockets = kinds.map(|(bytes, told)| {
        let mut socket = websocket(folder.path(), address);
        // The relay may hang up before the last of it.
        let _ = socket.write_all(&bytes).and_then(|()| socket.flush());
        (socket, told)
    });
    let connections = || {
        get(text(&listening, "metrics"), "/metrics")
            .lines()
            .find_map(|line| line.strip_prefix("intercut_connections ")?.parse::<u32>().ok())
    };
    eventually(|| connections().unwrap() <= 1);
    for (mut socket, told) in sockets {
        let mut heard = Vec::new();
        let _ = socket.read_to_end(&mut heard);
        assert!(String::from_utf8_lossy(&heard).contains(told) && heard.len() < 8 << 20);
    }
    assert_eq!(player.finish().notices, []);
}
