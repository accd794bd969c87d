//! Downloading a client jar by Mojang's version manifest. Nothing else uses the network.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use ureq::tls::{RootCerts, TlsConfig};

use crate::diagnostics::{Error, ErrorKind, Fault, Result, suggestion};
use crate::{json, output, pack};

pub(crate) const MANIFEST_URL: &str =
    "https://piston-meta.mojang.com/mc/game/version_manifest_v2.json";

const MAX_JSON_BYTES: u64 = 16 << 20;
const MAX_JAR_BYTES: u64 = 256 << 20;
/// A whole download may take this many times as long as the server may be silent.
const TOTAL_TIMEOUT_FACTOR: u32 = 60;

pub(crate) struct FetchRequest<'a> {
    /// An id in the manifest, `latest` or `snapshot`.
    pub(crate) version: &'a str,
    pub(crate) manifest_url: &'a str,
    /// How long a server may be silent.
    pub(crate) timeout: Duration,
    /// Is told how many bytes of the jar have come, and how many there are.
    pub(crate) progress: &'a dyn Fn(u64, u64),
}

pub(crate) struct FetchedJar {
    pub(crate) version: String,
    pub(crate) jar: PathBuf,
    /// Whether the cache had it already, with the right hash.
    pub(crate) was_cached: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a manifest of versions")]
struct VersionManifest {
    latest: LatestVersionIds,
    versions: Vec<VersionManifestEntry>,
}

#[derive(Deserialize)]
#[serde(expecting = "the ids of the latest versions")]
struct LatestVersionIds {
    release: String,
    snapshot: String,
}

#[derive(Deserialize)]
#[serde(expecting = "a version's id and address")]
struct VersionManifestEntry {
    id: String,
    url: String,
    /// The first form of the manifest has none.
    sha1: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "the details of a version")]
struct VersionDetails {
    downloads: VersionDownloads,
}

#[derive(Deserialize)]
#[serde(expecting = "the downloads of a version")]
struct VersionDownloads {
    client: JarDownload,
}

#[derive(Deserialize)]
#[serde(expecting = "a jar's address, hash and size")]
struct JarDownload {
    url: String,
    sha1: String,
    size: u64,
}

pub(crate) fn fetch(request: &FetchRequest) -> Result<FetchedJar> {
    let agent = http_agent(request);
    let manifest: VersionManifest = get_json(&agent, request.manifest_url, None)?;
    let entry = manifest.find(request.version)?;
    let jar = pack::cached_jar(&entry.id)?;
    let details: VersionDetails = get_json(&agent, &entry.url, entry.sha1.as_deref())?;
    let client = details.downloads.client;
    let was_cached = client.is_saved_at(&jar);
    if !was_cached {
        let bytes = client.download(&agent, request.progress)?;
        output::write_whole(&jar, &bytes)?;
    }
    Ok(FetchedJar {
        version: entry.id.clone(),
        jar,
        was_cached,
    })
}

fn http_agent(request: &FetchRequest) -> ureq::Agent {
    // It fails only if there is a provider already.
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, which a public download does not need"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("blockbake/", env!("CARGO_PKG_VERSION")))
        .tls_config(tls.build())
        // The hashes are worth only as much as the connection that they came by.
        .https_only(request.manifest_url.to_lowercase().starts_with("https:"))
        .timeout_resolve(Some(request.timeout))
        .timeout_connect(Some(request.timeout))
        .timeout_per_read(Some(request.timeout))
        .timeout_global(Some(request.timeout * TOTAL_TIMEOUT_FACTOR));
    config.build().new_agent()
}

impl VersionManifest {
    fn find(&self, wanted: &str) -> Result<&VersionManifestEntry> {
        let id = match wanted.to_lowercase().as_str() {
            "latest" => &self.latest.release,
            "snapshot" => &self.latest.snapshot,
            _ => wanted,
        };
        let mut entries = self.versions.iter();
        let found = entries.find(|entry| entry.id.eq_ignore_ascii_case(id));
        found.ok_or_else(|| self.unknown_version(id))
    }

    fn unknown_version(&self, id: &str) -> Error {
        let LatestVersionIds { release, snapshot } = &self.latest;
        let hint = suggestion(id, self.versions.iter().map(|entry| entry.id.as_str()));
        let message = format!(
            "there is no version `{id}` (the latest release is {release}, and the latest snapshot \
             {snapshot}){hint}"
        );
        Error::new(ErrorKind::NoAssets, message)
    }
}

impl JarDownload {
    fn is_saved_at(&self, path: &Path) -> bool {
        std::fs::read(path).is_ok_and(|bytes| check_sha1(&bytes, &self.sha1, &self.url).is_ok())
    }

    fn download(&self, agent: &ureq::Agent, progress: &dyn Fn(u64, u64)) -> Result<Vec<u8>> {
        if self.size > MAX_JAR_BYTES {
            let cause = format!("a client jar may be {} MiB at most", MAX_JAR_BYTES >> 20);
            return Err(download_error(&self.url, cause));
        }
        let report = |done| progress(done, self.size);
        let bytes = get_bytes(agent, &self.url, self.size, &report)?;
        check_sha1(&bytes, &self.sha1, &self.url)?;
        Ok(bytes)
    }
}

fn get_json<T: serde::de::DeserializeOwned>(
    agent: &ureq::Agent,
    url: &str,
    sha1: Option<&str>,
) -> Result<T> {
    let bytes = get_bytes(agent, url, MAX_JSON_BYTES, &|_| {})?;
    if let Some(sha1) = sha1 {
        check_sha1(&bytes, sha1, url)?;
    }
    json::parse(&bytes, url).map_err(|fault| {
        let problem = fault.message();
        let cause = format!("this is not the JSON of Mojang's versions ({problem})");
        download_error(url, cause)
    })
}

fn get_bytes(
    agent: &ureq::Agent,
    url: &str,
    limit: u64,
    progress: &dyn Fn(u64),
) -> Result<Vec<u8>> {
    let response = agent
        .get(url)
        .call()
        .map_err(|error| download_error(url, error))?;
    let mut body = response.into_body().into_reader();
    let mut bytes = Vec::new();
    loop {
        let read = body.by_ref().take(1 << 16).read_to_end(&mut bytes);
        let count = read.map_err(|error| download_error(url, error))?;
        if count == 0 {
            return Ok(bytes);
        }
        if bytes.len() as u64 > limit {
            let cause = format!("it is longer than {limit} bytes");
            return Err(download_error(url, cause));
        }
        progress(bytes.len() as u64);
    }
}

fn check_sha1(bytes: &[u8], expected: &str, url: &str) -> Result<()> {
    let actual = sha1_smol::Sha1::from(bytes).digest().to_string();
    if !actual.eq_ignore_ascii_case(expected) {
        let cause = format!("its SHA-1 is {actual}, but should be {expected}");
        return Err(download_error(url, cause));
    }
    Ok(())
}

fn download_error(url: &str, cause: impl std::fmt::Display) -> Error {
    Fault::new(format!("the download failed: {cause}"))
        .at(url)
        .error(ErrorKind::NoAssets)
}
