//! Players' skins, from a folder that the user fills. Nothing is downloaded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::Engine;
use image::{RgbaImage, imageops};

use super::codec;
use crate::diagnostics::{ErrorKind, Fault, Result};
use crate::file::path::has_extension;
use crate::file::{self, Limit};
use crate::game::{Id, Nbt};

const PREFIX: &str = "blockbake:skin/";

/// PNG files by their names, in lower case and without dashes.
#[derive(Default)]
pub(crate) struct Skins(BTreeMap<String, PathBuf>);

impl Skins {
    pub(crate) fn in_folder(folder: &Path) -> Result<Self> {
        let entries = std::fs::read_dir(folder)
            .map_err(|error| Fault::new(error).in_file(folder).error(ErrorKind::BadInput))?;
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| has_extension(path, &["png"]));
        paths.sort();
        Ok(Self(
            paths.into_iter().filter_map(|path| Some((key(path.file_stem()?.to_str()?), path))).collect(),
        ))
    }

    /// The skin for a name, a profile, or a head's item or block entity. A file may be named after
    /// the last step of the skin's address, the player's UUID or the player's name.
    pub(crate) fn find(&self, holder: &Nbt) -> Option<Id> {
        let component = holder.get("components").and_then(|components| components.get("minecraft:profile"));
        let profile = component.or(holder.get("profile")).unwrap_or(holder);
        if let Some(texture) = profile.get("texture").and_then(Nbt::str) {
            return Some(Id::new(texture));
        }
        let id = profile.get("id");
        let uuid = id
            .and_then(Nbt::floats::<4>)
            .map(|words| words.map(|word| format!("{:08x}", word as i32)).concat());
        let names = [id, profile.get("name"), Some(profile)].map(|name| name?.str().map(String::from));
        let found = [address(profile), uuid]
            .into_iter()
            .chain(names)
            .flatten()
            .map(|name| key(&name))
            .find(|key| self.0.contains_key(key));
        found.map(|key| Id::new(&format!("{PREFIX}{key}")))
    }

    /// The image for an id that [`Self::find`] gave. Skins from before 1.8 lack their lower half.
    pub(super) fn image(&self, id: &Id) -> Option<Result<RgbaImage, Fault>> {
        let path = self.0.get(id.as_str().strip_prefix(PREFIX)?)?;
        let image = file::read(path, Limit::IMAGE)
            .map_err(|error| error.to_string())
            .and_then(|bytes| codec::decode_png(&bytes, |_| Ok(())));
        Some(image.map_err(|problem| Fault::new(problem).in_file(path)).map(squared))
    }

    /// Those that an export may read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values()
    }
}

fn squared(mut skin: RgbaImage) -> RgbaImage {
    let size = skin.width();
    if size != 2 * skin.height() {
        return skin;
    }
    // Old skins were often saved with no alpha. The game takes one with no hole in its right half to have no hat.
    let has_hat = skin.enumerate_pixels().any(|(x, _, pixel)| x >= size / 2 && pixel[3] < 128);
    if !has_hat {
        imageops::replace(&mut skin, &RgbaImage::new(size / 2, size / 4), (size / 2).into(), 0);
    }
    let mut square = RgbaImage::new(size, size);
    imageops::replace(&mut square, &skin, 0, 0);
    square
}

fn key(name: &str) -> String {
    name.to_lowercase().replace('-', "")
}

/// The last step of the address in a profile's `textures` property.
fn address(profile: &Nbt) -> Option<String> {
    let textures = profile
        .get("properties")?
        .items()
        .iter()
        .find(|property| property.get("name").and_then(Nbt::str) == Some("textures"))?;
    let bytes = base64::engine::general_purpose::STANDARD_NO_PAD
        .decode(textures.get("value")?.str()?.trim_end_matches('='))
        .ok()?;
    let json: serde_json::Value = crate::json::parse(&bytes, "profile").ok()?;
    json["textures"]["SKIN"]["url"].as_str()?.rsplit('/').next().map(String::from)
}
