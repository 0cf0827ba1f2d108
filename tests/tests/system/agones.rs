//! The relay as an Agones game server, against a stand-in for the sidecar on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use intercut_tests::assert_says;
use intercut_tests::process::{Process, command, intercut, words};
use serde_json::{Value, json};

use crate::outages::host;

/// A method, a path and a body.
type Request = (String, String, Value);

fn read_request(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header =
        |name: &str| head.iter().find_map(|line| Some(line.to_lowercase().strip_prefix(name)?.trim().to_owned()));
    let mut body = vec![0; header("content-length:").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    assert!(body.is_empty() || header("content-type:")? == "application/json");
    let start = words(head.first()?);
    Some((start[0].into(), start[1].into(), serde_json::from_slice(&body).unwrap_or_default()))
}

/// Runs a relay's whole life, and gives every request that it made.
fn life_cycle() -> Vec<Request> {
    let (folder, sidecar) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = sidecar.local_addr().unwrap().port().to_string();
    let flags = words("--agones --listen 127.0.0.1:0 --json --max-matches 40");
    let mut relay =
        Process::start(command("intercut-relay", folder.path()).env("AGONES_SDK_HTTP_PORT", port).args(flags));
    let address = relay.text_of("listening", "address");
    let early = intercut(folder.path(), words(&format!("host demo --relay {address} --headless"))).ends_with(1);
    assert_says(early.err, &["yet to learn its address"]);

    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        // It is slow to start: it fails at first, and then has no address yet.
        let mut servers =
            [(500, json!({})), (200, json!({ "status": { "state": "Scheduled", "address": "", "ports": [] } }))]
                .into_iter();
        let ports = json!([{ "name": "metrics", "port": 7001 }, { "name": "quic", "port": 7777 }]);
        for mut stream in sidecar.incoming().flatten() {
            let Some(request) = read_request(&stream) else { continue };
            let ready = (200, json!({ "status": { "address": "node.invalid", "ports": ports } }));
            let (status, body) =
                if request.1 == "/gameserver" { servers.next().unwrap_or(ready) } else { (200, json!({})) };
            let _ = write!(stream, "HTTP/1.1 {status} -\r\nContent-Length: {}\r\n\r\n{body}", body.to_string().len());
            if sender.send(request.clone()).is_err() || request.1 == "/shutdown" {
                return;
            }
        }
    });
    let mut seen = Vec::new();
    let mut wait_for = |path: &str| loop {
        seen.push(requests.recv_timeout(Duration::from_secs(60)).unwrap());
        if let Some((_, _, body)) = seen.last().filter(|request| request.1 == path) {
            break body.clone();
        }
    };
    let counted = |count: &str| json!({ "count": count, "capacity": "40" });
    let public = format!("node.invalid:7777#{}", address.split_once('#').unwrap().1);
    assert_eq!(wait_for("/metadata/annotation"), json!({ "key": "address", "value": public }));
    for is_last in [false, true] {
        wait_for("/ready");
        assert_eq!(wait_for("/v1beta1/counters/matches"), counted("0"));
        let (host, join) = host(folder.path(), &address, "--ticks 5");
        assert_says(&join, &["intercut://node.invalid:7777/"]);
        wait_for("/allocate");
        assert_eq!(wait_for("/v1beta1/counters/matches"), counted("1"));
        if is_last {
            relay.signal("TERM");
            assert_eq!(wait_for("/metadata/label"), json!({ "key": "draining", "value": "true" }));
            (0..2).for_each(|_| _ = wait_for("/health"));
        }
        let join = join.replace("node.invalid:7777", address.split('#').next().unwrap());
        [intercut(folder.path(), words(&join)), host].into_iter().for_each(|player| _ = player.ends_with(0));
    }
    wait_for("/shutdown");
    relay.ends_with(0);
    assert_eq!(seen.iter().filter(|request| request.1 == "/ready").count(), 2, "a draining relay is never ready");
    seen
}

#[cfg(unix)]
#[test]
fn a_relay_goes_ready_takes_its_address_counts_matches_and_shuts_down_when_drained() {
    assert_eq!(life_cycle().iter().filter(|request| request.1 == "/gameserver").count(), 3);
}

/// Whether a value has only the fields that a Swagger schema describes, each of its type.
fn fits(value: &Value, schema: &Value, api: &Value) -> bool {
    let schema = schema["$ref"].as_str().map_or(schema, |name| api.pointer(&name[1..]).unwrap());
    match (schema["type"].as_str(), value) {
        (Some("object"), Value::Object(fields)) => {
            fields.iter().all(|(name, it)| fits(it, &schema["properties"][name], api))
        }
        (Some("string"), Value::String(text)) => schema["format"] != "int64" || text.parse::<i64>().is_ok(),
        _ => false,
    }
}

fn is_described((method, path, body): &Request, api: &Value) -> bool {
    api["paths"].as_object().unwrap().iter().any(|(pattern, operations)| {
        let (wanted, found): (Vec<_>, Vec<_>) = (pattern.split('/').collect(), path.split('/').collect());
        let is_path =
            wanted.len() == found.len() && wanted.iter().zip(found).all(|(it, part)| *it == part || it.ends_with('}'));
        let Some(operation) = operations.get(method.to_lowercase()).filter(|_| is_path) else { return false };
        let schema =
            operation["parameters"].as_array().into_iter().flatten().find(|parameter| parameter["in"] == "body");
        schema.map_or(body.is_null(), |parameter| fits(body, &parameter["schema"], api))
    })
}

#[cfg(unix)]
#[test]
#[ignore = "needs Agones's API descriptions in INTERCUT_FORMATS/agones"]
fn every_request_follows_the_api_descriptions() {
    let folder = std::path::PathBuf::from(std::env::var_os("INTERCUT_FORMATS").unwrap()).join("agones");
    let apis: [Value; 2] = ["sdk", "beta"]
        .map(|name| std::fs::read_to_string(folder.join(format!("{name}.swagger.json"))).unwrap().parse().unwrap());
    let is_known = |request: &Request| apis.iter().any(|api| is_described(request, api));
    life_cycle().iter().for_each(|request| assert!(is_known(request), "{request:?}"));
    let counter = "/v1beta1/counters/matches";
    for (method, path, body) in [
        ("PUT", "/ready", json!({})),
        ("PATCH", counter, json!({ "count": 1 })),
        ("PATCH", counter, json!({ "total": "1" })),
    ] {
        assert!(!is_known(&(method.into(), path.into(), body)));
    }
}
