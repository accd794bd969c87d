//! How a block behaves beside others and from place to place, from the packs' settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use wildmatch::WildMatch;

use super::{Quad, Timing};
use crate::config::{BlockSet, Config, Selector, Tags};
use crate::game::random::Scatter;
use crate::game::{BlockPos, BlockState, Direction, Id};

#[derive(Clone, Default)]
pub(crate) struct BlockRules {
    pub(crate) culling: Culling,
    pub(crate) scatter: Option<Scatter>,
    /// The neighbour whose position decides this block's variant and biome colour.
    pub(crate) anchor: Option<Direction>,
    pub(crate) shows_liquid_overlay: bool,
    /// Whether liquids flow round it. `None` leaves that to its model.
    pub(crate) blocks_flow: Option<bool>,
    /// Whether a liquid's surface stays level beside it even so.
    pub(crate) holds_liquid_level: bool,
    /// Whether no neighbour hides its faces.
    pub(crate) keeps_faces: bool,
}

/// Which faces of its neighbours a block hides. Blocks of one kind have the same number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Culling {
    /// Whatever its opaque faces cover.
    #[default]
    Plain,
    /// That, and whatever it touches of its own kind.
    OwnKind(u64),
    /// Only whatever it touches of other blocks like it.
    SeeThrough,
    /// None, but it shares a face with its own kind.
    Leaves(u64),
}

/// An entry of a setting that gives a value to some blocks.
#[derive(Deserialize)]
struct Rule<T> {
    blocks: Vec<Selector>,
    #[serde(flatten)]
    value: T,
}

#[derive(Deserialize)]
struct Anchor {
    side: Direction,
    /// The properties in which the other half differs.
    #[serde(default)]
    other: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Light {
    level: u8,
    /// Patterns for the ids of the textures that glow. Without them, all do.
    textures: Option<Vec<Id>>,
}

pub(super) struct Rules {
    lights: Vec<Rule<Light>>,
    allows_animation: bool,
    /// Blocks whose animation is shifted by X and Z, and by Y.
    out_of_step: [BlockSet; 2],
    tags: Arc<Tags>,
    invisible: BlockSet,
    leaves: BlockSet,
    hides_own_kind: BlockSet,
    liquid_overlay: BlockSet,
    blocks_flow: BlockSet,
    holds_liquid_level: BlockSet,
    shows_alpha: BlockSet,
    offsets: Vec<Rule<Scatter>>,
    anchors: Vec<Rule<Anchor>>,
    see_through: BlockSet,
    keeps_faces: [BlockSet; 2],
    /// MiEx's lists of blocks that shift sideways, and down.
    shifted: [BlockSet; 2],
    double_sided: BlockSet,
    all_double_sided: bool,
    never_tinted: BlockSet,
    never_turned: BlockSet,
    always_tinted: FxHashSet<Id>,
    banned: FxHashSet<Id>,
}

impl Rules {
    pub(super) fn load(config: &mut Config) -> Self {
        Self {
            tags: Arc::clone(&config.tags),
            lights: config.table("lights").into_values().collect(),
            allows_animation: config.value("allowBlockAnimations").unwrap_or(true),
            out_of_step: ["randomAnimationXZOffset", "randomAnimationYOffset"].map(|key| config.blocks(key)),
            invisible: config.blocks("invisible"),
            leaves: config.blocks("leavesOcclusion"),
            hides_own_kind: config.blocks("hidesOwnKind"),
            liquid_overlay: config.blocks("liquidOverlay"),
            blocks_flow: config.blocks("blocksFluidFlow"),
            holds_liquid_level: config.blocks("holdsLiquidLevel"),
            shows_alpha: config.blocks("showsAlpha"),
            offsets: config.table("offsets").into_values().collect(),
            anchors: config.table("anchors").into_values().collect(),
            see_through: config.blocks("transparentOcclusion"),
            keeps_faces: ["noOcclusion", "individualBlocks"].map(|key| config.blocks(key)),
            shifted: ["randomOffset", "randomYOffset"].map(|key| config.blocks(key)),
            double_sided: config.blocks("doubleSided"),
            all_double_sided: config.value("forceDoubleSidedOnEverything").unwrap_or(false),
            never_tinted: config.blocks("forceNoBiomeColor"),
            never_turned: config.blocks("exportEntityAsBlocks"),
            always_tinted: config.ids("forceBiomeColor"),
            banned: config.ids("bannedMaterials"),
        }
    }

    pub(super) fn is_invisible(&self, state: &BlockState) -> bool {
        self.invisible.contains(state)
    }

    pub(super) fn shows_alpha(&self, state: &BlockState) -> bool {
        self.shows_alpha.contains(state)
    }

    pub(super) fn never_turns(&self, entity: &BlockState) -> bool {
        self.never_turned.contains(entity)
    }

    pub(super) fn bans(&self, quad: &Quad) -> bool {
        self.banned.contains(&quad.material.texture.id)
    }

    /// Applies the settings that change a block's quads, before they are tinted.
    pub(super) fn adjust(&self, state: &BlockState, quads: &mut [&mut Quad]) {
        let (double_sided, never_tinted) =
            (self.all_double_sided || self.double_sided.contains(state), self.never_tinted.contains(state));
        let light = self.last_match(&self.lights, state);
        for quad in quads {
            let glows =
                |pattern: &Id| WildMatch::new(pattern.as_str()).matches(quad.material.texture.id.as_str());
            let level = light
                .filter(|light| light.textures.as_ref().is_none_or(|patterns| patterns.iter().any(glows)))
                .map_or(0, |light| light.level);
            quad.material.emission = quad.material.emission.max(level.min(15));
            quad.material.double_sided |= double_sided;
            let forced = self.always_tinted.contains(&quad.material.texture.id).then_some(0);
            quad.tint_index = quad.tint_index.or(forced).filter(|_| !never_tinted);
        }
    }

    /// A builtin's timing as the settings change it. `None` if blocks may not move.
    pub(super) fn timing(&self, state: &BlockState, own: Timing) -> Option<Timing> {
        let shifted_by = [0, 1].map(|axes| own.shifted_by[axes] || self.out_of_step[axes].contains(state));
        self.allows_animation.then_some(Timing { shifted_by, ..own })
    }

    /// The step to the half that `state` is anchored to, and that half's state.
    pub(super) fn anchor_of(&self, state: &BlockState) -> Option<(BlockPos, BlockState)> {
        let anchor = self.last_match(&self.anchors, state).filter(|anchor| !anchor.other.is_empty())?;
        let mut half = state.clone();
        anchor.other.iter().for_each(|(key, value)| half.set(key, value));
        Some((anchor.side.step(), half))
    }

    fn scatter(&self, state: &BlockState) -> Option<Scatter> {
        let [sideways, down] = [(0, 2.5), (1, 3.0)]
            .map(|(list, pixels)| if self.shifted[list].contains(state) { pixels / 16.0 } else { 0.0 });
        self.last_match(&self.offsets, state)
            .copied()
            .or((sideways + down > 0.0).then_some(Scatter { sideways, down }))
    }

    pub(super) fn of(&self, state: &BlockState) -> BlockRules {
        let kind = xxhash_rust::xxh3::xxh3_64(state.name.as_str().as_bytes());
        let culling = if self.leaves.contains(state) {
            Culling::Leaves(kind)
        } else if self.see_through.contains(state) {
            Culling::SeeThrough
        } else if self.hides_own_kind.contains(state) {
            Culling::OwnKind(kind)
        } else {
            Culling::Plain
        };
        BlockRules {
            culling,
            scatter: self.scatter(state),
            keeps_faces: self.keeps_faces.iter().any(|blocks| blocks.contains(state)),
            anchor: self.last_match(&self.anchors, state).map(|anchor| anchor.side),
            shows_liquid_overlay: self.liquid_overlay.contains(state),
            blocks_flow: self.blocks_flow.verdict(state),
            holds_liquid_level: self.holds_liquid_level.contains(state),
        }
    }

    fn last_match<'a, T>(&self, rules: &'a [Rule<T>], state: &BlockState) -> Option<&'a T> {
        let applies =
            |rule: &&Rule<T>| rule.blocks.iter().any(|selector| selector.matches(state, &self.tags));
        rules.iter().rfind(applies).map(|rule| &rule.value)
    }
}
