//! What the relay does for browsers over HTTP. `client/web/tests` has the browsers themselves.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use intercut_net::{Invite, Tape};
use intercut_sim::Tick;
use intercut_sim::skirmish::Skirmish;
use intercut_tests::process::{Process, command, intercut, relay, relay_at, words};
use intercut_tests::{assert_says, in_workspace};
use tempfile::{TempDir, tempdir};

fn with_page() -> TempDir {
    let folder = tempdir().unwrap();
    fs::create_dir_all(folder.path().join("web/assets")).unwrap();
    let files = [
        ("web/index.html", "the page"),
        ("web/intercut.wasm", "the module"),
        ("web/intercut.wasm.gz", "the packed module"),
        ("web/assets/Grüße 1.ogg", "a voice"),
        ("web/.env", "SECRET"),
        ("outside.txt", "SECRET"),
        ("web-too.txt", "SECRET"),
    ];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// The whole answer, with its headers in small letters.
fn ask(address: &str, request: &str, headers: &[&str]) -> String {
    let place = address.split('#').next().unwrap();
    let host =
        if headers.iter().any(|it| it.starts_with("Host")) { String::new() } else { format!("Host: {place}\r\n") };
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let (mut stream, mut answer) = (TcpStream::connect(place).unwrap(), String::new());
    write!(stream, "{request} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn the_relay_serves_its_web_folder_and_nothing_outside_it() {
    let folder = with_page();
    let outside = folder.path().join("outside.txt");
    #[cfg(unix)]
    for (to, name) in [(&*outside, "web/link.txt"), (folder.path(), "web/up"), (&outside, "web/index.html.gz")] {
        std::os::unix::fs::symlink(to, folder.path().join(name)).unwrap();
    }
    let (_relay, address) = relay(folder.path(), &words("--web web"));
    let gzip = ["Accept-Encoding: gzip, br"];
    assert_says(ask(&address, "GET /?from=chat", &gzip), &["200 OK", "text/html", "nosniff", "\r\n\r\nthe page"]);
    assert_says(ask(&address, "GET /intercut.wasm", &[]), &["application/wasm", "\r\n\r\nthe module"]);
    assert_says(ask(&address, "GET /intercut.wasm", &gzip), &["content-encoding: gzip", "the packed module"]);
    assert_says(ask(&address, "GET /assets/Gr%C3%BC%C3%9Fe%201.ogg", &[]), &["a voice"]);
    assert_says(ask(&address, "PUT /index.html", &[]), &["405"]);

    let absolute = format!("/{}", outside.display());
    let paths = "/../outside.txt /assets/../../outside.txt /%2e%2e/outside.txt /..%2foutside.txt /..%5coutside.txt /../web-too.txt \
                 /link.txt /up/outside.txt /up/relay/identity.pem /.env /assets /assets/ /index.html%00 /%ff /nothing";
    for path in words(paths).into_iter().chain([&*absolute]) {
        assert_says(ask(&address, &format!("GET {path}"), &gzip), &["404", "There is no such file"]);
    }
}

#[test]
fn a_data_folder_or_a_private_key_inside_the_web_folder_is_not_served() {
    let folder = with_page();
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    fs::write(folder.path().join("web/chain.pem"), made.cert.pem()).unwrap();
    fs::write(folder.path().join("web/key.pem"), made.signing_key.serialize_pem()).unwrap();
    let (_relay, address) = relay(&folder.path().join("web"), &words("--web . --cert chain.pem --key key.pem"));
    for secret in ["relay/lock", "key.pem"] {
        assert!(folder.path().join("web").join(secret).exists());
        assert_says(ask(&address, &format!("GET /{secret}"), &[]), &["404"]);
    }
    assert_says(ask(&address, "GET /", &[]), &["the page"]);
}

#[test]
fn a_web_folder_that_is_missing_or_has_no_page_is_refused() {
    let folder = with_page();
    for (web, why) in
        [("nothing", "cannot use nothing"), ("web/assets", "no index.html"), ("intercut-data", "it is the data folder")]
    {
        let relay =
            Process::start(command("intercut-relay", folder.path()).args(["--listen", "127.0.0.1:0", "--web", web]));
        assert_says(relay.end().err, &[why]);
    }
}

#[test]
fn a_host_prints_links_only_where_the_relay_serves_a_page() {
    let folder = with_page();
    let host = |folder: &Path, address: &str, flags: &str| {
        intercut(folder, words(&format!("host toll --headless --relay {address} {flags}")))
    };
    let (_relay, listening) = relay_at(folder.path(), "127.0.0.1:0", &words("--web web"));
    let (address, page) = (listening["address"].as_str().unwrap(), listening["page"].as_str().unwrap());
    assert_eq!(page, format!("http://{}/", address.split('#').next().unwrap()));
    let invites = host(folder.path(), address, "--json").event("invite");
    for (invite, link) in [("play", "link"), ("spectate", "spectate_link")] {
        let match_and_key = invites[invite].as_str().unwrap().split('#').next().unwrap().splitn(4, '/').last().unwrap();
        assert_eq!(invites[link], format!("{page}#join={match_and_key}"));
    }
    host(folder.path(), address, "").line_with(&format!("To play in a browser:      {page}#join="));

    let bare = tempdir().unwrap();
    let (_bare, spare) = relay(bare.path(), &[]);
    assert_eq!(host(bare.path(), &spare, "--json").event("invite").get("link"), None);
    assert_says(ask(&spare, "GET /", &[]), &["404", "without --web"]);
    let link = host(folder.path(), address, &format!("--json --spare {spare}")).text_of("invite", "link");
    assert!(link.ends_with(&format!("&spare={}", spare.split('#').next().unwrap())), "{link}");

    let public: Invite = format!("intercut://relay.example.org:443/{0}/{0}{0}", "0123456789abcdef").parse().unwrap();
    assert!(public.link().starts_with("https://relay.example.org:443/#join=0123456789abcdef/"));
}

#[test]
fn plain_http_is_for_loopback_and_a_relay_with_no_key_is_for_its_own_machines_pages() {
    let folder = with_page();
    let (_relay, address) = relay(folder.path(), &words("--web web"));
    let upgrade = ["Upgrade: websocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="];
    for (path, more) in [("/", &[][..]), ("/intercut", &upgrade)] {
        let answer = ask(&address, &format!("GET {path}"), &[&["Host: relay.example.org:7420"], more].concat());
        assert_says(answer, &["307", &format!("location: https://relay.example.org:7420{path}\r\n")]);
    }
    for origin in ["Origin: https://example.org", "Origin: null", "Origin: http://localhost.example.org"] {
        assert_says(ask(&address, "GET /intercut", &[origin]), &["403", "--host-key"]);
        assert_says(ask(&address, "GET /intercut", &[&[origin], &upgrade[..]].concat()), &["403"]);
    }
    let answer = ask(&address, "GET /intercut", &["Origin: http://localhost:5173"]);
    assert_says(&answer, &["200 OK", "access-control-allow-origin: *", "{\"certificate\":\""]);
    assert!(!answer.contains(address.split('#').nth(1).unwrap()), "browsers get a short-lived one");

    let keyed = tempdir().unwrap();
    let (_keyed, address) = relay(keyed.path(), &words("--host-key sesame"));
    assert_says(ask(&address, "GET /intercut", &["Origin: https://example.org"]), &["200 OK", "certificate"]);
}

#[test]
fn a_log_in_memory_seeks_as_its_file_does() {
    let path = in_workspace("tests/released/0.1/logs/late.iclog");
    let mut tapes = [Tape::<Skirmish>::open(&path).unwrap(), Tape::from_bytes(fs::read(&path).unwrap()).unwrap()];
    let ticks = tapes[0].ticks().unwrap();
    for tick in [*ticks.end(), *ticks.start(), Tick::new(ticks.start().get().midpoint(ticks.end().get()))] {
        let [file, memory] = tapes.each_mut().map(|tape| tape.seek(tick).map(|()| tape.simulation().hash()).unwrap());
        assert_eq!(file, memory);
    }
    assert_says(Tape::<Skirmish>::from_bytes(&b"JFIF, and so on"[..]).err().unwrap(), &["not an Intercut log"]);
}
