//! Mask assets, which say what an entry may place and what it may replace, and their shared names.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;

use super::schema::UnknownKeys;
use crate::diagnostics::{Fault, Result, WarningCode, Warnings, suggestion};
use crate::game::{BlockOrFluidPattern, Id};
use crate::json::ValidationError;

#[derive(Deserialize)]
#[serde(try_from = "MaskJson")]
pub(crate) struct MaskAsset {
    pub(crate) dont_place: Option<MaterialSet>,
    pub(crate) dont_replace: Option<MaterialSet>,
    /// The first whose source is being placed decides in place of `dont_replace`.
    pub(crate) advanced: Vec<ReplacementRule>,
    export_as: String,
    import: String,
}

#[derive(Deserialize)]
#[serde(try_from = "RuleJson")]
pub(crate) struct ReplacementRule {
    pub(crate) source: MaterialSet,
    pub(crate) can_replace: MaterialSet,
}

#[derive(Deserialize)]
#[serde(try_from = "MaterialsJson")]
pub(crate) struct MaterialSet {
    pub(crate) names: Vec<BlockOrFluidPattern>,
    /// If not, the set is everything but the names.
    pub(crate) is_inclusive: bool,
}

/// The masks that all of an export's lists have named with `ExportAs`.
#[derive(Default)]
pub(crate) struct ExportedMasks<'a>(BTreeMap<&'a str, &'a MaskAsset>);

impl<'a> ExportedMasks<'a> {
    pub(crate) fn add(&mut self, mask: &'a MaskAsset, place: &str, warnings: &mut Warnings) {
        let mut warn = |name: &str, problem: &str| {
            let fault = Fault::new(format!("the mask `{name}` {problem}")).at(place);
            warnings.note(fault.warning(WarningCode::BadMask, name));
        };
        let has_rules =
            mask.dont_place.is_some() || mask.dont_replace.is_some() || !mask.advanced.is_empty();
        if has_rules && !mask.import.is_empty() {
            warn(
                &mask.import,
                "is imported beside other rules, which are ignored",
            );
        }
        if !mask.export_as.is_empty() && self.0.insert(&mask.export_as, mask).is_some() {
            warn(&mask.export_as, "is exported twice; the later one is used");
        }
    }

    /// The mask at the end of the chain of imports that starts at `mask`.
    pub(crate) fn resolve(&self, mut mask: &'a MaskAsset) -> Result<&'a MaskAsset, String> {
        let mut trail = indexmap::IndexSet::new();
        while !mask.import.is_empty() {
            let name = mask.import.as_str();
            if !trail.insert(name) {
                let trail = Vec::from_iter(trail).join(" → ");
                return Err(format!("the masks' imports form a cycle: {trail} → {name}"));
            }
            let Some(imported) = self.0.get(name) else {
                let hint = suggestion(name, self.0.keys().copied());
                return Err(format!("no mask is exported as `{name}`{hint}"));
            };
            mask = imported;
        }
        Ok(mask)
    }
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    rename_all = "PascalCase",
    expecting = "a mask such as {\"Import\": \"name\"}"
)]
struct MaskJson {
    dont_place: Option<MaterialSet>,
    dont_replace: Option<MaterialSet>,
    #[serde(deserialize_with = "rules")]
    advanced: Vec<ReplacementRule>,
    export_as: String,
    import: String,
    #[serde(flatten)]
    others: UnknownKeys,
}

/// An array, or an object whose keys are only labels.
fn rules<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ReplacementRule>, D::Error> {
    UntaggedEnumVisitor::new()
        .seq(|rules| rules.deserialize())
        .map(|rules| {
            let by_label: IndexMap<String, ReplacementRule> = rules.deserialize()?;
            Ok(by_label.into_values().collect())
        })
        .deserialize(deserializer)
}

impl TryFrom<MaskJson> for MaskAsset {
    type Error = ValidationError;

    fn try_from(json: MaskJson) -> Result<Self, ValidationError> {
        let MaskJson {
            dont_place,
            dont_replace,
            advanced,
            export_as,
            import,
            others,
        } = json;
        others.refuse(&["DontPlace", "DontReplace", "Advanced", "ExportAs", "Import"])?;
        Ok(Self {
            dont_place,
            dont_replace,
            advanced,
            export_as,
            import,
        })
    }
}

#[derive(Deserialize)]
#[serde(
    rename_all = "PascalCase",
    expecting = "a rule with a `Source` and a `CanReplace`"
)]
struct RuleJson {
    source: Option<MaterialSet>,
    can_replace: Option<MaterialSet>,
    #[serde(flatten)]
    others: UnknownKeys,
}

impl TryFrom<RuleJson> for ReplacementRule {
    type Error = ValidationError;

    fn try_from(json: RuleJson) -> Result<Self, ValidationError> {
        json.others.refuse(&["Source", "CanReplace"])?;
        let (Some(source), Some(can_replace)) = (json.source, json.can_replace) else {
            return Err(ValidationError::whole(
                "a rule needs a `Source` and a `CanReplace`",
            ));
        };
        Ok(Self {
            source,
            can_replace,
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    rename_all = "PascalCase",
    expecting = "a set such as {\"Materials\": [\"stone\"]}"
)]
struct MaterialsJson {
    inclusive: Option<bool>,
    materials: Vec<MaskMaterialJson>,
    #[serde(flatten)]
    others: UnknownKeys,
}

impl TryFrom<MaterialsJson> for MaterialSet {
    type Error = ValidationError;

    fn try_from(json: MaterialsJson) -> Result<Self, ValidationError> {
        json.others.refuse(&["Inclusive", "Materials"])?;
        let names = json
            .materials
            .into_iter()
            .map(|material| material.0)
            .collect();
        Ok(Self {
            names,
            is_inclusive: json.inclusive.unwrap_or(true),
        })
    }
}

/// A name, or a solid and a fluid.
struct MaskMaterialJson(BlockOrFluidPattern);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct PairJson {
    solid: Option<Id>,
    fluid: Option<Id>,
    #[serde(flatten)]
    others: UnknownKeys,
}

impl<'de> Deserialize<'de> for MaskMaterialJson {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .string(|name| {
                BlockOrFluidPattern::parse(name).map_err(serde_untagged::de::Error::custom)
            })
            .map(|pair| {
                let PairJson {
                    solid,
                    fluid,
                    others,
                } = pair.deserialize()?;
                others
                    .refuse(&["Solid", "Fluid"])
                    .map_err(serde_untagged::de::Error::custom)?;
                let is_something = |id: &Id| !matches!(id.vanilla(), Some("" | "air" | "empty"));
                Ok(BlockOrFluidPattern::SolidAndFluid {
                    solid: solid.filter(is_something),
                    fluid: fluid.filter(is_something),
                })
            })
            .deserialize(deserializer)
            .map(Self)
    }
}
