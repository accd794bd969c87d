//! Players' skins, from a folder that the user fills. Nothing is downloaded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use image::{RgbaImage, imageops};

use super::png_codec;
use crate::diagnostics::{ErrorKind, Fault, Result};
use crate::file::path::has_extension;
use crate::file::{self, FileSizeLimit};
use crate::game::{Id, Nbt};

const PREFIX: &str = "blockbake:skin/";

/// PNG files by their names, in lower case and without dashes.
#[derive(Default)]
pub(crate) struct SkinFiles(BTreeMap<String, PathBuf>);

impl SkinFiles {
    pub(crate) fn in_folder(folder: &Path) -> Result<Self> {
        let entries = std::fs::read_dir(folder)
            .map_err(|error| Fault::new(error).in_file(folder).error(ErrorKind::BadInput))?;
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| has_extension(path, &["png"]));
        paths.sort();
        let mut skins = BTreeMap::new();
        for path in paths {
            if let Some(name) = path.file_stem().and_then(|name| name.to_str()) {
                skins.insert(lookup_key(name), path);
            }
        }
        Ok(Self(skins))
    }

    /// The skin for a name, a profile, or a head's item or block entity. A file may be named after
    /// the last step of the skin's address, the player's UUID or the player's name.
    pub(crate) fn find(&self, holder: &Nbt) -> Option<Id> {
        let component = holder
            .get("components")
            .and_then(|components| components.get("minecraft:profile"));
        let profile = component.or(holder.get("profile")).unwrap_or(holder);
        if let Some(texture) = profile.get("texture").and_then(Nbt::str) {
            return Some(Id::new(texture));
        }
        for name in possible_names(profile) {
            let key = lookup_key(&name);
            if self.0.contains_key(&key) {
                return Some(Id::new(&format!("{PREFIX}{key}")));
            }
        }
        None
    }

    /// The image for an id that [`Self::find`] gave. Skins from before 1.8 lack their lower half.
    pub(super) fn image(&self, id: &Id) -> Option<Result<RgbaImage, Fault>> {
        let path = self.0.get(id.as_str().strip_prefix(PREFIX)?)?;
        Some(read_skin(path).map_err(|problem| Fault::new(problem).in_file(path)))
    }

    /// Those that an export may read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values()
    }
}

/// What the file of a profile's skin may be called, best first.
fn possible_names(profile: &Nbt) -> Vec<String> {
    let mut names = Vec::new();
    names.extend(url_file_name(profile));
    if let Some(id) = profile.get("id") {
        names.extend(uuid_as_hex(id));
        names.extend(id.str().map(String::from));
    }
    names.extend(profile.get("name").and_then(Nbt::str).map(String::from));
    names.extend(profile.str().map(String::from));
    names
}

/// A UUID that is stored as four ints.
fn uuid_as_hex(uuid: &Nbt) -> Option<String> {
    let words = uuid.floats::<4>()?;
    Some(words.map(|word| format!("{:08x}", word as i32)).concat())
}

fn read_skin(path: &Path) -> Result<RgbaImage, String> {
    let bytes = file::read(path, FileSizeLimit::IMAGE).map_err(|error| error.to_string())?;
    let skin = png_codec::decode_png(&bytes, |_| Ok(()))?;
    Ok(to_square_layout(skin))
}

fn to_square_layout(mut skin: RgbaImage) -> RgbaImage {
    let size = skin.width();
    if size != 2 * skin.height() {
        return skin;
    }
    // Old skins were often saved with no alpha. The game takes one with no hole in its right half
    // to have no hat.
    let has_hat = skin
        .enumerate_pixels()
        .any(|(x, _, pixel)| x >= size / 2 && pixel[3] < 128);
    if !has_hat {
        let no_hat = RgbaImage::new(size / 2, size / 4);
        imageops::replace(&mut skin, &no_hat, (size / 2).into(), 0);
    }
    let mut square = RgbaImage::new(size, size);
    imageops::replace(&mut square, &skin, 0, 0);
    square
}

fn lookup_key(name: &str) -> String {
    name.to_lowercase().replace('-', "")
}

/// The last step of the address in a profile's `textures` property.
fn url_file_name(profile: &Nbt) -> Option<String> {
    let is_textures = |property: &&Nbt| property.get("name").and_then(Nbt::str) == Some("textures");
    let properties = profile.get("properties")?.items();
    let textures = properties.iter().find(is_textures)?;
    let encoded = textures.get("value")?.str()?.trim_end_matches('=');
    let bytes = STANDARD_NO_PAD.decode(encoded).ok()?;
    let json: serde_json::Value = crate::json::parse(&bytes, "profile").ok()?;
    let url = json["textures"]["SKIN"]["url"].as_str()?;
    url.rsplit('/').next().map(String::from)
}
