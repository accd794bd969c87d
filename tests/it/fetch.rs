//! `assets fetch` against a server on loopback, and `assets list`.

// Windows takes its folders from the system, so a sandbox cannot stand in for them.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value as Json, json};

use crate::fixture::{Files, Pack, image};
use crate::sandbox::{Run, Sandbox};

const CACHE: &str = if cfg!(target_os = "macos") {
    "home/Library/Caches/blockbake"
} else {
    "home/.cache/blockbake"
};

/// It also acts as a proxy, to itself.
#[derive(Clone)]
struct Server {
    address: String,
    /// Whole responses, by path.
    answers: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let server = Self {
            address,
            answers: Arc::default(),
            requests: Arc::default(),
        };
        let serving = server.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let serving = serving.clone();
                std::thread::spawn(move || serving.serve(&stream));
            }
        });
        server
    }

    /// The connection stays open, so an answer that is cut short is one that stalls.
    fn serve(&self, mut stream: &TcpStream) -> std::io::Result<()> {
        let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
        while let Some(request) = lines.next() {
            lines.by_ref().find(String::is_empty);
            let target = request
                .split(' ')
                .nth(1)
                .unwrap()
                .replace(&self.url(""), "");
            self.requests.lock().unwrap().push(target.clone());
            let other = if request.starts_with("CONNECT") {
                "HTTP/1.1 200 OK\r\n\r\n"
            } else {
                "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
            };
            let answer = self.answers.lock().unwrap().get(&target).cloned();
            stream.write_all(&answer.unwrap_or(other.into()))?;
        }
        Ok(())
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    fn put(&self, path: &str, body: &[u8]) {
        let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
        self.answers
            .lock()
            .unwrap()
            .insert(path.into(), [head.as_bytes(), body].concat());
    }

    /// Serves one version, after `adjust` has changed what is said of its jar.
    fn offering(id: &str, jar: &[u8], adjust: impl FnOnce(&mut Json)) -> Self {
        let server = Self::start();
        let mut client =
            json!({ "sha1": sha1(jar), "size": jar.len(), "url": server.url("/client.jar") });
        adjust(&mut client);
        let version =
            json!({ "id": id, "downloads": { "client": client }, "libraries": [] }).to_string();
        let listed = json!({
            "id": id, "type": "release", "url": server.url("/version.json"), "sha1": sha1(version.as_bytes()),
            "time": "2026-01-01T00:00:00+00:00", "releaseTime": "2026-01-01T00:00:00+00:00", "complianceLevel": 1,
        });
        let manifest = json!({ "latest": { "release": id, "snapshot": id }, "versions": [listed] });
        server.put("/manifest.json", manifest.to_string().as_bytes());
        server.put("/version.json", version.as_bytes());
        server.put("/client.jar", jar);
        server
    }

    fn usual() -> Self {
        Self::offering("26.2", &jar(), |_| {})
    }

    fn fetch(&self, sandbox: &Sandbox, line: &str) -> Run {
        sandbox.run(&format!(
            "assets fetch {line} --manifest-url {}",
            self.url("/manifest.json")
        ))
    }

    fn count(&self, target: &str) -> usize {
        self.requests
            .lock()
            .unwrap()
            .iter()
            .filter(|request| *request == target)
            .count()
    }
}

fn sha1(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()
}

fn jar() -> Vec<u8> {
    Files::from(Pack::game("26.2", 4903, json!(88)).cube("stone", image::solid(image::RED))).zip()
}

#[test]
fn a_fetched_jar_is_found_by_its_version_and_by_default() {
    for version in ["26.2", "latest", "Snapshot"] {
        let (sandbox, name) = (Sandbox::new(), format!("{CACHE}/versions/26.2/26.2.jar"));
        let run = Server::usual().fetch(&sandbox, &format!("{version} --accept-eula"));
        assert_eq!(
            run.succeeds().says("Fetched 26.2").stdout.trim_end(),
            sandbox.path(&name).to_str().unwrap()
        );
        assert_eq!(sandbox.files("."), Files::default().with(&name, jar()));
        for flags in ["", "--assets 26.2"] {
            assert_eq!(
                sandbox
                    .export(&format!("--block stone {flags}"))
                    .clean()
                    .quads[0]
                    .middle_texel(),
                image::RED
            );
        }
    }
}

#[test]
fn a_jar_that_does_not_state_its_version_can_be_named() {
    let (sandbox, jar) = (
        Sandbox::new(),
        Files::from(Pack::new().cube("stone", image::solid(image::BLUE))).zip(),
    );
    Server::offering("1.13.2", &jar, |_| {})
        .fetch(&sandbox, "1.13.2 --accept-eula")
        .succeeds();
    assert_eq!(
        sandbox
            .export("--block stone --assets 1.13.2")
            .clean()
            .quads[0]
            .middle_texel(),
        image::BLUE
    );
}

#[test]
fn nothing_is_asked_for_until_the_licence_is_accepted() {
    let server = Server::usual();
    server
        .fetch(&Sandbox::new(), "26.2")
        .fails(2, "--accept-eula");
    assert_eq!(server.count("/manifest.json"), 0);
}

#[test]
fn a_jar_is_downloaded_again_only_if_it_is_damaged() {
    let (sandbox, server, name) = (
        Sandbox::new(),
        Server::usual(),
        format!("{CACHE}/versions/26.2/26.2.jar"),
    );
    server.fetch(&sandbox, "26.2 --accept-eula").succeeds();
    server
        .fetch(&sandbox, "26.2 --accept-eula")
        .succeeds()
        .says("Already fetched");
    assert_eq!(server.count("/client.jar"), 1);
    server
        .fetch(sandbox.write(&name, "damaged"), "26.2 --accept-eula")
        .succeeds();
    assert_eq!(sandbox.read(&name), jar());
}

#[test]
fn a_failed_download_names_its_cause_and_changes_no_file() {
    let replacing = |path, body: &[u8]| {
        let server = Server::usual();
        server.put(path, body);
        server
    };
    let stalling = Server::usual();
    stalling
        .answers
        .lock()
        .unwrap()
        .get_mut("/client.jar")
        .unwrap()
        .truncate(100);
    let cases = [
        (replacing("/client.jar", b"another file"), "its SHA-1 is"),
        (replacing("/version.json", b"{}"), "its SHA-1 is"),
        (
            replacing("/manifest.json", b"<html>Sign in</html>"),
            "not the JSON of Mojang",
        ),
        (Server::start(), "404"),
        (
            Server::offering("26.2", &jar(), |client| client["size"] = json!(10)),
            "longer than 10 bytes",
        ),
        (
            Server::offering("26.2", &jar(), |client| client["size"] = json!(1_u64 << 40)),
            "256 MiB at most",
        ),
        (
            Server::offering("26.3", &jar(), |_| {}),
            "the latest release is 26.3",
        ),
        (stalling, "timeout"),
    ];
    for (server, cause) in cases {
        let sandbox = Sandbox::new();
        let before = sandbox
            .write(&format!("{CACHE}/versions/26.2/26.2.jar"), "earlier")
            .files(".");
        let patience = if cause == "timeout" {
            "--timeout 1"
        } else {
            ""
        };
        assert_eq!(
            server
                .fetch(&sandbox, &format!("26.2 --accept-eula {patience}"))
                .fails(1, cause)
                .stdout,
            ""
        );
        assert_eq!(sandbox.files("."), before);
    }
}

#[test]
fn a_version_that_is_no_plain_name_is_refused() {
    for id in ["..", "../../outside", "a/b", r"a\b", "c:d", ""] {
        let sandbox = Sandbox::new();
        Server::offering(id, &jar(), |_| {})
            .fetch(&sandbox, "latest --accept-eula")
            .fails(1, "cannot be the name of a file");
        assert!(sandbox.files(".").names().is_empty());
    }
}

#[test]
fn variables_name_the_manifest_and_the_proxy() {
    for (exempt, tunnels) in [("", true), ("127.0.0.1", false)] {
        let server = Server::usual();
        let variables = [
            ("BLOCKBAKE_MANIFEST_URL", server.url("/manifest.json")),
            ("HTTP_PROXY", server.url("")),
            ("NO_PROXY", exempt.into()),
        ];
        Sandbox::new()
            .run_with("assets fetch 26.2 --accept-eula", |command| {
                command.envs(variables)
            })
            .succeeds();
        assert_eq!(server.count(&server.address) > 0, tunnels);
    }
}

#[test]
fn the_list_has_installed_and_fetched_games_oldest_first() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .run("assets list")
            .succeeds()
            .says("assets fetch")
            .stdout,
        ""
    );
    let [installed, fetched] = [
        "home/.minecraft/versions/1.21.4/1.21.4.jar",
        &format!("{CACHE}/versions/26.2/26.2.jar"),
    ]
    .map(String::from);
    sandbox
        .add(&installed, Pack::game("1.21.4", 4189, json!(46)))
        .write(&fetched, jar());
    let [installed, fetched] =
        [installed, fetched].map(|name| sandbox.path(&name).display().to_string());
    assert_eq!(
        sandbox.run("assets list --json").succeeds().json(),
        json!([
            { "version": "1.21.4", "source": "installed", "path": installed, "default": false },
            { "version": "26.2", "source": "fetched", "path": fetched, "default": true },
        ])
    );
    assert_eq!(
        sandbox.run("assets list").stdout,
        format!("1.21.4  installed  {installed}\n26.2    fetched    {fetched}  (default)\n")
    );
}

#[test]
fn an_export_with_no_game_says_how_to_fetch_one() {
    for (flags, status) in [
        ("--block stone", 0),
        ("--block sculk", 1),
        ("--block stone --assets 26.2", 1),
    ] {
        Sandbox::new()
            .run(&format!("export {flags} -o out.obj"))
            .fails(status, "blockbake assets fetch");
    }
}

#[test]
fn a_secure_address_starts_a_handshake() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!(
        "assets fetch 26.2 --accept-eula --manifest-url https://{}/",
        listener.local_addr().unwrap()
    );
    let first_byte = std::thread::spawn(move || {
        BufReader::new(listener.accept().unwrap().0)
            .fill_buf()
            .unwrap()[0]
    });
    Sandbox::new().run(&line).fails(1, "the download failed");
    assert_eq!(
        first_byte.join().unwrap(),
        22,
        "the type of a TLS handshake record"
    );
}

/// Answers every request with `body`, over TLS. Returns its address, and its certificate as PEM.
#[cfg(target_os = "linux")]
fn serve_securely(body: String) -> (String, String) {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    #[expect(
        deprecated,
        reason = "it is the provider that the program is built with"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let config = rustls::ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions();
    let config = config
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], key.into());
    let (config, listener) = (
        Arc::new(config.unwrap()),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let url = format!("https://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let connection = rustls::ServerConnection::new(Arc::clone(&config)).unwrap();
            let mut stream = rustls::StreamOwned::new(connection, socket);
            if BufReader::new(&mut stream)
                .lines()
                .map_while(Result::ok)
                .any(|line| line.is_empty())
            {
                write!(
                    stream,
                    "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                )
                .unwrap();
            }
        }
    });
    (url, identity.cert.pem())
}

// Other systems do not take their certificates from a variable.
#[cfg(target_os = "linux")]
#[test]
fn a_server_is_trusted_only_if_the_systems_certificates_vouch_for_it() {
    let manifest = json!({ "latest": { "release": "99.1", "snapshot": "99.1" }, "versions": [] });
    let (url, own) = serve_securely(manifest.to_string());
    let other = rcgen::generate_simple_self_signed(["127.0.0.1".into()])
        .unwrap()
        .cert
        .pem();
    for (roots, outcome) in [
        (own, "the latest release is 99.1"),
        (other, "invalid peer certificate"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("roots.pem", roots);
        let line = format!("assets fetch 26.2 --accept-eula --manifest-url {url}");
        sandbox
            .run_with(&line, |command| {
                command
                    .env("SSL_CERT_FILE", "roots.pem")
                    .env_remove("SSL_CERT_DIR")
            })
            .fails(1, outcome);
    }
}
