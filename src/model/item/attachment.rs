//! Attachments: what an item looks like when it is worn or held.

use std::sync::Arc;

use crate::diagnostics::{Fault, Warnings};
use crate::game::{Compound, Id};
use crate::model::builder::ModelBuilder;
use crate::model::builtin::{BuiltinRunner, CompiledBuiltin, load_library};
use crate::model::geometry::Quad;
use crate::resources::PackResources;
use crate::script::{MergedScript, Script, ScriptIndex, ScriptSubject};
use crate::tint::BiomeColors;

pub(in crate::model) const ATTACHMENT_LOCATIONS: [&str; 9] = [
    "none",
    "head",
    "body",
    "leftShoulder",
    "rightShoulder",
    "leftLeg",
    "rightLeg",
    "leftHand",
    "rightHand",
];

/// The files in `builtins/<ns>/attachments`.
pub(in crate::model) struct Attachments {
    pub(in crate::model) library: ScriptIndex<AttachmentFile>,
    runner: Arc<BuiltinRunner>,
}

pub(in crate::model) struct AttachmentFile {
    /// In the order of [`ATTACHMENT_LOCATIONS`].
    by_location: Vec<Option<CompiledBuiltin>>,
}

impl AttachmentFile {
    /// The file's own functions, generators and `doubleSided` serve every location.
    fn compile(document: &MergedScript, colors: &BiomeColors) -> Result<Self, Fault> {
        let mut by_location = Vec::new();
        for location in ATTACHMENT_LOCATIONS {
            let Some(node) = document.get(location).filter(|node| node.json.is_object()) else {
                by_location.push(None);
                continue;
            };
            let mut merged = document.clone();
            merged.overlay(node);
            let mut builtin = CompiledBuiltin::compile(&merged, colors)?;
            builtin.is_location_dependent = false;
            by_location.push(Some(builtin));
        }
        Ok(Self { by_location })
    }
}

impl Attachments {
    pub(in crate::model) fn load(
        resources: &PackResources,
        runner: Arc<BuiltinRunner>,
        warnings: &mut Warnings,
    ) -> Self {
        let compile = AttachmentFile::compile;
        let library = load_library(resources, "attachments", "attachments", compile, warnings);
        Self { library, runner }
    }

    pub(in crate::model) fn has(&self, item: &Id, location: &str) -> bool {
        self.find(item, location).is_some()
    }

    /// `None` if the item has no attachment for `location`.
    pub(super) fn draw(
        &self,
        builder: &mut ModelBuilder,
        item: &Id,
        stack: &Compound,
        location: &str,
    ) -> Option<Vec<Quad>> {
        let (script, builtin) = self.find(item, location)?;
        let mut stack = stack.clone();
        if stack.get("id").is_none() {
            stack.set("id", item.as_str());
        }
        let subject = ScriptSubject::named(item.clone(), stack.into());
        Some(self.runner.draw(builder, script, builtin, &subject))
    }

    fn find(
        &self,
        item: &Id,
        location: &str,
    ) -> Option<(&Script<AttachmentFile>, &CompiledBuiltin)> {
        let index = location_index(location);
        let mut scripts = self.library.scripts_for("attachments", item);
        // A pack that gives an item only a worn look leaves its own look to the packs below.
        if ATTACHMENT_LOCATIONS[index] != "none" {
            scripts.truncate(1);
        }
        for script in scripts {
            if let Ok(file) = self.library.compiled(script)
                && let Some(builtin) = &file.by_location[index]
            {
                return Some((script, builtin));
            }
        }
        None
    }
}

/// The display context of an item that has no attachment file.
pub(super) fn display_context(location: &str) -> &'static str {
    match ATTACHMENT_LOCATIONS[location_index(location)] {
        "head" => "head",
        "leftHand" => "thirdperson_lefthand",
        "rightHand" => "thirdperson_righthand",
        _ => "none",
    }
}

/// An unknown location counts as `none`.
fn location_index(name: &str) -> usize {
    ATTACHMENT_LOCATIONS
        .iter()
        .position(|known| known.eq_ignore_ascii_case(name))
        .unwrap_or(0)
}
