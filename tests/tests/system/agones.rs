//! The relay as an Agones game server, against a stand-in for the sidecar on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use intercut_tests::process::{Process, command, intercut, words};
use intercut_tests::{assert_says, in_workspace};
use serde_json::{Value, json};

use crate::operating::{eventually, turned_away};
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

/// What Agones holds of a game server, changed as its own sources change it.
#[derive(Default)]
struct GameServer {
    state: &'static str,
    labels: serde_json::Map<String, Value>,
    annotations: serde_json::Map<String, Value>,
    count: i64,
    capacity: i64,
    requests: Vec<Request>,
    /// An allocation that lands just before the next call to be ready does.
    is_raced: bool,
}

impl GameServer {
    fn answer(&mut self, request: Request) -> (u16, Value) {
        self.requests.push(request.clone());
        let (method, path, body) = request;
        let number = |key: &str| body[key].as_str().map(|text| text.parse::<i64>().unwrap());
        let key = format!("agones.dev/sdk-{}", body["key"].as_str().unwrap_or_default());
        match (method.as_str(), path.as_str()) {
            // It is slow to start: it fails at first, and then has no address yet.
            ("GET", "/gameserver") if self.calls(&path) == 1 => return (500, json!({})),
            ("GET", "/gameserver") if self.calls(&path) == 2 => return (200, json!({ "status": { "address": "" } })),
            ("GET", "/gameserver") => {
                let ports = json!([{ "name": "metrics", "port": 7001 }, { "name": "quic-udp", "port": 7777 }]);
                let status = json!({ "state": self.state, "address": "node.invalid", "ports": ports });
                return (
                    200,
                    json!({ "object_meta": { "labels": self.labels, "annotations": self.annotations }, "status": status }),
                );
            }
            ("PATCH", _) => {
                let capacity = number("capacity").unwrap_or(self.capacity);
                let count = self.count.min(capacity) + number("countDiff").unwrap_or(0);
                if !(0..=capacity).contains(&count) {
                    return (400, json!({}));
                }
                (self.count, self.capacity) = (count, capacity);
            }
            (_, "/metadata/label") => _ = self.labels.insert(key, body["value"].clone()),
            (_, "/metadata/annotation") => _ = self.annotations.insert(key, body["value"].clone()),
            (_, "/ready") => {
                if std::mem::take(&mut self.is_raced) {
                    self.allocate(1);
                }
                self.state = "Ready";
            }
            (_, "/allocate") => self.allocate(0),
            (_, "/shutdown") => self.state = "Shutdown",
            _ => {}
        }
        (200, json!({ "count": self.count.to_string(), "capacity": self.capacity.to_string() }))
    }

    fn allocate(&mut self, increment: i64) {
        self.state = "Allocated";
        self.count += increment;
        self.annotations.insert("agones.dev/last-allocated".into(), self.requests.len().to_string().into());
    }

    fn calls(&self, path: &str) -> usize {
        self.requests.iter().filter(|request| request.1 == path).count()
    }
}

/// A relay beside a sidecar.
struct Pod {
    folder: tempfile::TempDir,
    relay: Process,
    address: String,
    server: Arc<Mutex<GameServer>>,
}

impl Pod {
    fn start(flags: &str) -> Self {
        let (folder, sidecar) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let port = sidecar.local_addr().unwrap().port().to_string();
        let flags = format!("--agones --listen 127.0.0.1:0 --data relay --json --max-matches 40 {flags}");
        let mut relay = Process::start(
            command("intercut-relay", folder.path()).env("AGONES_SDK_HTTP_PORT", port).args(words(&flags)),
        );
        let address = relay.text_of("listening", "address");
        assert_says(turned_away(folder.path(), &address, ""), &["yet to learn its address"]);

        let server = Arc::new(Mutex::new(GameServer { state: "Scheduled", capacity: 100, ..GameServer::default() }));
        let served = Arc::downgrade(&server);
        std::thread::spawn(move || {
            for mut stream in sidecar.incoming().flatten() {
                let Some((request, server)) = read_request(&stream).zip(served.upgrade()) else { continue };
                let (status, body) = server.lock().unwrap().answer(request);
                let _ =
                    write!(stream, "HTTP/1.1 {status} -\r\nContent-Length: {}\r\n\r\n{body}", body.to_string().len());
            }
        });
        let pod = Self { folder, relay, address, server };
        pod.comes_to("Ready", 0, 40);
        pod
    }

    fn server(&self) -> MutexGuard<'_, GameServer> {
        self.server.lock().unwrap()
    }

    #[track_caller]
    fn comes_to(&self, state: &str, count: i64, capacity: i64) {
        eventually(|| matches!(&*self.server(), it if (it.state, it.count, it.capacity) == (state, count, capacity)));
    }

    /// Waits until the relay has looked at its state three more times.
    fn is_looked_at(&self) {
        let before = self.server().calls("/gameserver");
        eventually(|| self.server().calls("/gameserver") > before + 2);
    }

    /// Makes a match, and gives what plays it to its end.
    fn host(&self) -> impl FnOnce() {
        let (host, join) = host(self.folder.path(), &self.address, "--ticks 5");
        assert_says(&join, &["intercut://node.invalid:7777/"]);
        let join = join.replace("node.invalid:7777", self.address.split('#').next().unwrap());
        || [intercut(self.folder.path(), words(&{ join })), host].into_iter().for_each(|player| _ = player.ends_with(0))
    }
}

/// Runs a relay's whole life, and gives every request that it made.
fn life_cycle() -> Vec<Request> {
    let pod = Pod::start("");
    let public = format!("node.invalid:7777#{}", pod.address.split_once('#').unwrap().1);
    assert_eq!(pod.server().annotations["agones.dev/sdk-address"], public);
    assert_eq!(pod.server().labels["agones.dev/sdk-node"], "node-invalid");
    for is_last in [false, true] {
        pod.comes_to("Ready", 0, 40);
        let play = pod.host();
        pod.comes_to("Allocated", 1, 40);
        if is_last {
            pod.relay.signal("TERM");
            pod.comes_to("Allocated", 1, 1);
            assert_eq!(pod.server().labels["agones.dev/sdk-draining"], "true");
            let before = pod.server().calls("/health");
            eventually(|| pod.server().calls("/health") > before);
        }
        play();
    }
    pod.relay.ends_with(0);
    let server = pod.server.lock().unwrap();
    assert_eq!((server.state, server.calls("/ready")), ("Shutdown", 2), "a draining relay is never ready");
    server.requests.clone()
}

#[cfg(unix)]
#[test]
fn a_relay_goes_ready_takes_its_address_counts_matches_and_shuts_down_when_drained() {
    assert!(life_cycle().iter().all(|request| request.2.get("count").is_none()), "that would undo an allocation");
}

#[test]
fn an_allocation_keeps_its_place_through_the_end_of_another_match_and_loses_it_if_no_host_comes() {
    let pod = Pod::start("--allocation-timeout 1000");
    pod.server().allocate(2);
    let play = pod.host();
    pod.is_looked_at();
    pod.comes_to("Allocated", 2, 40);
    play();
    pod.comes_to("Allocated", 1, 40);
    assert_eq!(pod.server().calls("/ready"), 1);
    pod.server().is_raced = true;
    pod.host()();
    eventually(|| !pod.server().is_raced);
    pod.comes_to("Allocated", 1, 40);

    // An allocation that 0.1's file describes adds nothing to the counter.
    for increment in [1, 0] {
        let pod = Pod::start("--allocation-timeout 3");
        pod.server().allocate(increment);
        let before = pod.server().calls("/gameserver");
        pod.comes_to("Ready", 0, 40);
        assert!(pod.server().calls("/gameserver") > before + 1, "it is not undone at the first look");
    }
}

#[test]
fn a_relay_with_a_full_disk_offers_no_room_and_one_that_an_update_left_over_goes_after_its_last_match() {
    let pod = Pod::start("--max-disk 1MB");
    let play = pod.host();
    std::fs::write(pod.folder.path().join("relay/ballast"), vec![0; 920_000]).unwrap();
    pod.comes_to("Allocated", 1, 1);
    std::fs::remove_file(pod.folder.path().join("relay/ballast")).unwrap();
    pod.comes_to("Allocated", 1, 40);

    let fleet = std::fs::read_to_string(in_workspace("docs/deploy/fleet.yaml")).unwrap();
    assert_says(fleet, &["allocationOverflow:\n    labels:\n      agones.dev/sdk-draining: \"true\""]);
    pod.server().labels.insert("agones.dev/sdk-draining".into(), "true".into());
    pod.is_looked_at();
    pod.comes_to("Allocated", 1, 40);
    play();
    pod.comes_to("Shutdown", 0, 40);
}

/// Stands in for `kubectl`, with relays on the nodes in `$NODES`.
#[cfg(unix)]
const KUBECTL: &str = r#"
    kubectl() {
      request=$(cat)
      case $request in *"action: Increment"*) ;; *) exit 1 ;; esac
      for node in $NODES; do
        case $request in *"NotIn, values: [\"$node\"]"*) ;; *) printf '%s:7777#00 %s' $node $node && return ;; esac
      done
      printf ' '
    }
    . "$0"
"#;

#[cfg(unix)]
#[test]
fn the_allocation_places_a_spare_on_another_node_or_says_that_it_cannot() {
    let allocate = |nodes| {
        let mut shell = std::process::Command::new("sh");
        Process::start(shell.env("NODES", nodes).args(["-c", KUBECTL]).arg(in_workspace("docs/deploy/allocate.sh")))
            .end()
    };
    assert_eq!(allocate("east east west").out, "--relay east:7777#00 --spare west:7777#00");
    assert_says(allocate("east east").err, &["no relay on another node"]);
    assert_says(allocate("").err, &["no relay has room"]);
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
