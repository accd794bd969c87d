//! Downloading a client jar by Mojang's version manifest. Nothing else uses the network.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use ureq::tls::{RootCerts, TlsConfig};

use crate::diagnostics::{Error, ErrorKind, Fault, Result, suggestion};
use crate::{json, output, pack};

pub(crate) const MANIFEST_URL: &str = "https://piston-meta.mojang.com/mc/game/version_manifest_v2.json";

const MAX_JSON_BYTES: u64 = 16 << 20;
const MAX_JAR_BYTES: u64 = 256 << 20;
/// A whole download may take this many times as long as the server may be silent.
const PATIENCE: u32 = 60;

pub(crate) struct FetchRequest<'a> {
    /// An id in the manifest, `latest` or `snapshot`.
    pub(crate) version: &'a str,
    pub(crate) manifest_url: &'a str,
    /// How long a server may be silent.
    pub(crate) timeout: Duration,
    /// Is told how many bytes of the jar have come, and how many there are.
    pub(crate) progress: &'a dyn Fn(u64, u64),
}

pub(crate) struct Fetched {
    pub(crate) version: String,
    pub(crate) jar: PathBuf,
    /// Whether the cache had it already, with the right hash.
    pub(crate) was_cached: bool,
}

#[derive(Deserialize)]
struct Manifest {
    latest: Latest,
    versions: Vec<Listed>,
}

#[derive(Deserialize)]
struct Latest {
    release: String,
    snapshot: String,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    url: String,
    /// The first form of the manifest has none.
    sha1: Option<String>,
}

#[derive(Deserialize)]
struct Version {
    downloads: Downloads,
}

#[derive(Deserialize)]
struct Downloads {
    client: Download,
}

#[derive(Deserialize)]
struct Download {
    url: String,
    sha1: String,
    size: u64,
}

pub(crate) fn fetch(request: &FetchRequest) -> Result<Fetched> {
    // It fails only if there is a provider already.
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, which a public download does not need"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("blockbake/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        // The hashes are worth only as much as the connection that they came by.
        .https_only(request.manifest_url.to_lowercase().starts_with("https:"))
        .timeout_resolve(Some(request.timeout))
        .timeout_connect(Some(request.timeout))
        .timeout_per_read(Some(request.timeout))
        .timeout_global(Some(request.timeout * PATIENCE));
    let agent = config.build().new_agent();

    let manifest: Manifest = get_json(&agent, request.manifest_url, None)?;
    let listed = manifest.find(request.version)?;
    let jar = pack::cached_jar(&listed.id)?;
    let client = get_json::<Version>(&agent, &listed.url, listed.sha1.as_deref())?.downloads.client;
    let was_cached = std::fs::read(&jar).is_ok_and(|bytes| verify(&bytes, &client.sha1, &client.url).is_ok());
    if !was_cached {
        if client.size > MAX_JAR_BYTES {
            return Err(failure(
                &client.url,
                format!("a client jar may be {} MiB at most", MAX_JAR_BYTES >> 20),
            ));
        }
        let bytes = get(&agent, &client.url, client.size, &|done| (request.progress)(done, client.size))?;
        verify(&bytes, &client.sha1, &client.url)?;
        output::write_whole(&jar, &bytes)?;
    }
    Ok(Fetched { version: listed.id.clone(), jar, was_cached })
}

impl Manifest {
    fn find(&self, wanted: &str) -> Result<&Listed> {
        let Latest { release, snapshot } = &self.latest;
        let id = match &*wanted.to_lowercase() {
            "latest" => release,
            "snapshot" => snapshot,
            _ => wanted,
        };
        self.versions.iter().find(|listed| listed.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
            let hint = suggestion(id, self.versions.iter().map(|listed| listed.id.as_str()));
            let message = format!("there is no version `{id}` (the latest release is {release}, and the latest snapshot {snapshot}){hint}");
            Error::new(ErrorKind::NoAssets, message)
        })
    }
}

fn get_json<T: serde::de::DeserializeOwned>(agent: &ureq::Agent, url: &str, sha1: Option<&str>) -> Result<T> {
    let bytes = get(agent, url, MAX_JSON_BYTES, &|_| {})?;
    sha1.map_or(Ok(()), |sha1| verify(&bytes, sha1, url))?;
    json::parse(&bytes, url).map_err(|fault| {
        failure(url, format!("this is not the JSON of Mojang's versions ({})", fault.message()))
    })
}

fn get(agent: &ureq::Agent, url: &str, limit: u64, progress: &dyn Fn(u64)) -> Result<Vec<u8>> {
    let response = agent.get(url).call().map_err(|error| failure(url, error))?;
    let (mut body, mut bytes) = (response.into_body().into_reader(), Vec::new());
    while body.by_ref().take(1 << 16).read_to_end(&mut bytes).map_err(|error| failure(url, error))? > 0 {
        if bytes.len() as u64 > limit {
            return Err(failure(url, format!("it is longer than {limit} bytes")));
        }
        progress(bytes.len() as u64);
    }
    Ok(bytes)
}

fn verify(bytes: &[u8], expected: &str, url: &str) -> Result<()> {
    let actual = sha1_smol::Sha1::from(bytes).digest().to_string();
    if actual.eq_ignore_ascii_case(expected) {
        Ok(())
    } else {
        Err(failure(url, format!("its SHA-1 is {actual}, but should be {expected}")))
    }
}

fn failure(url: &str, cause: impl std::fmt::Display) -> Error {
    Fault::new(format!("the download failed: {cause}")).at(url).error(ErrorKind::NoAssets)
}
