//! Running the program in a temporary folder, with an empty home and no installed game.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::fixture::Files;
use crate::reader::{Mesh, gltf};

const PROGRAM: &str = env!("CARGO_BIN_EXE_blockbake");

/// Names a folder that gets a copy of every glTF file that a test writes, for the validator.
const COLLECTION: &str = "BLOCKBAKE_TEST_GLTF";

/// The program runs in this folder, and its home is `home` in it.
///
/// Arguments are given as one line, split at spaces except between single quotes.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox to which `files` have been [added](Self::add).
    pub fn with(name: &str, files: impl Into<Files>) -> Self {
        let sandbox = Self::new();
        sandbox.add(name, files);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        put(&self.path(name), bytes.as_ref());
        self
    }

    /// Writes a pack or a world as a folder, or as a zip if `name` ends in `.zip` or `.jar`.
    pub fn add(&self, name: &str, files: impl Into<Files>) -> &Self {
        let files = files.into();
        if name.ends_with(".zip") || name.ends_with(".jar") {
            return self.write(name, files.zip());
        }
        files
            .iter()
            .for_each(|(path, bytes)| put(&self.path(name).join(path), bytes));
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Every file under `folder`, by its path from there.
    pub fn files(&self, folder: &str) -> Files {
        Files::read(&self.path(folder))
    }

    pub fn run(&self, line: &str) -> Run {
        self.run_with(line, |command| command)
    }

    /// For a test that must start the program itself.
    pub fn command(&self, line: &str) -> Command {
        self.enclose(Command::new(PROGRAM), line)
    }

    fn enclose(&self, mut command: Command, line: &str) -> Command {
        command
            .current_dir(self.0.path())
            .args(words(line))
            .env("HOME", self.path("home"));
        for name in [
            "BLOCKBAKE_ASSETS",
            "XDG_DATA_HOME",
            "XDG_CACHE_HOME",
            "CLICOLOR_FORCE",
            "NO_COLOR",
        ] {
            command.env_remove(name);
        }
        for name in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        // This is no address, so that no test can reach the real manifest.
        command.env("BLOCKBAKE_MANIFEST_URL", "no manifest");
        command
    }

    /// As [`Self::run`], after `adjust` has set standard input or the environment.
    pub fn run_with(
        &self,
        line: &str,
        adjust: impl FnOnce(&mut assert_cmd::Command) -> &mut assert_cmd::Command,
    ) -> Run {
        self.finish(self.command(line), adjust)
    }

    /// As [`Self::run`], after a shell has run `setup`, such as a `ulimit`. The command is its
    /// `"$@"`.
    #[cfg(target_os = "linux")]
    pub fn run_after(&self, setup: &str, line: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$@\""), "sh", PROGRAM]);
        self.finish(self.enclose(shell, line), |command| command)
    }

    fn finish(
        &self,
        command: Command,
        adjust: impl FnOnce(&mut assert_cmd::Command) -> &mut assert_cmd::Command,
    ) -> Run {
        let mut command = assert_cmd::Command::from_std(command);
        let before = self.gltf_files();
        let output = adjust(&mut command).output().unwrap();
        let written = self
            .gltf_files()
            .into_iter()
            .filter(|(path, stamp)| before.get(path) != Some(stamp));
        written.for_each(|(path, _)| collect(&path));
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }

    /// Runs `export`, which must succeed. The output is `out.glb` unless `line` has `-o`.
    #[track_caller]
    pub fn export(&self, line: &str) -> Export {
        let output = if words(line).contains(&"-o") {
            ""
        } else {
            "-o out.glb"
        };
        let report = self
            .run(&format!("export {line} {output} --report -"))
            .succeeds()
            .json();
        Export {
            mesh: Mesh::read(&self.path(report["files"][0]["path"].as_str().unwrap())),
            report,
        }
    }

    /// As [`Self::export`], with `list` saved as `list.json` for the input.
    #[track_caller]
    pub fn export_list(&self, list: Json, line: &str) -> Export {
        self.write("list.json", list.to_string())
            .export(&format!("list.json {line}"))
    }

    /// Runs `inspect --json`, which must succeed.
    #[track_caller]
    pub fn inspect(&self, line: &str) -> Json {
        self.run(&format!("inspect {line} --json"))
            .succeeds()
            .json()
    }

    /// The block at `pos` in `input`, in `/setblock` syntax without `minecraft:`.
    #[track_caller]
    pub fn block_at(&self, input: &str, [x, y, z]: [i32; 3]) -> String {
        self.inspect(&format!("{input} --at {x},{y},{z}"))["block"]
            .as_str()
            .unwrap()
            .replace("minecraft:", "")
    }

    fn gltf_files(&self) -> BTreeMap<PathBuf, std::time::SystemTime> {
        let entries = WalkDir::new(self.0.path()).into_iter().flatten();
        let is_gltf = |path: &Path| {
            path.extension().is_some_and(|end| {
                ["glb", "gltf"]
                    .iter()
                    .any(|own| end.eq_ignore_ascii_case(own))
            })
        };
        entries
            .filter(|entry| entry.file_type().is_file() && is_gltf(entry.path()))
            .map(|entry| {
                (
                    entry.path().into(),
                    entry.metadata().unwrap().modified().unwrap(),
                )
            })
            .collect()
    }
}

fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(|(index, part)| {
            if index % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        })
        .collect()
}

fn put(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Copies a glTF file, and the files that it names, to a folder named after the test.
fn collect(path: &Path) {
    let Some(collection) = std::env::var_os(COLLECTION) else {
        return;
    };
    let bytes = fs::read(path).unwrap();
    let test = std::thread::current()
        .name()
        .unwrap_or("test")
        .replace("::", "-");
    let folder = Path::new(&collection).join(format!(
        "{test}.{:016x}",
        xxhash_rust::xxh3::xxh3_64(&bytes)
    ));
    put(&folder.join(path.file_name().unwrap()), &bytes);
    for name in gltf::files_named_in(&bytes) {
        put(
            &folder.join(&name),
            &fs::read(path.with_file_name(&name)).unwrap(),
        );
    }
}

#[derive(Debug)]
#[must_use = "check its status with `succeeds` or `fails`"]
pub struct Run {
    status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Checks the exit status, and that standard error holds `message`.
    #[track_caller]
    pub fn fails(&self, status: i32, message: &str) -> &Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self.says(message)
    }

    #[track_caller]
    pub fn says(&self, message: &str) -> &Self {
        assert!(
            self.stderr.contains(message),
            "expected `{message}` in:\n{}",
            self.stderr
        );
        self
    }

    /// Standard output, which must be one JSON value.
    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub struct Export {
    pub report: Json,
    pub mesh: Mesh,
}

impl Export {
    /// Each warning as `code subject count`.
    pub fn warnings(&self) -> Vec<String> {
        let line = |warning: &Json| {
            let [code, subject] = ["code", "subject"].map(|key| warning[key].as_str().unwrap());
            format!("{code} {subject} {}", warning["count"])
        };
        self.report["warnings"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }

    /// The mesh of an export that must have had no warning.
    #[track_caller]
    pub fn clean(self) -> Mesh {
        assert!(self.warnings().is_empty(), "{:#}", self.report["warnings"]);
        self.mesh
    }
}
