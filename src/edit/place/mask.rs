//! A mask asset compiled to tables over states: the last word on whether a block is written.

use std::sync::Arc;

use crate::edit::context::{EditContext, StateSet};
use crate::game::StateId;
use crate::input::{MaskAsset, MaterialSet};

pub(super) struct PlacementMask {
    context: Arc<EditContext>,
    dont_place: Option<StateSetMatcher>,
    dont_replace: Option<StateSetMatcher>,
    rules: Vec<ReplacementRule>,
}

/// What some placed blocks may replace, in spite of `dont_replace`.
struct ReplacementRule {
    placed: StateSetMatcher,
    can_replace: StateSetMatcher,
}

/// Matches the listed states or, unless it is inclusive, all the others.
struct StateSetMatcher {
    listed: Arc<StateSet>,
    is_inclusive: bool,
}

impl PlacementMask {
    /// `typed_at` says where the mask was typed.
    pub(super) fn new(mask: &MaskAsset, typed_at: &str, context: &Arc<EditContext>) -> Self {
        let compile = |materials: &MaterialSet| StateSetMatcher {
            listed: context.state_set(&materials.names, typed_at),
            is_inclusive: materials.is_inclusive,
        };
        let dont_place = mask.dont_place.as_ref().map(compile);
        let dont_replace = mask.dont_replace.as_ref().map(compile);
        let mut rules = Vec::new();
        for rule in &mask.advanced {
            rules.push(ReplacementRule {
                placed: compile(&rule.source),
                can_replace: compile(&rule.can_replace),
            });
        }
        Self {
            context: Arc::clone(context),
            dont_place,
            dont_replace,
            rules,
        }
    }

    pub(super) fn allows(&self, placed: StateId, existing: StateId) -> bool {
        if let Some(dont_place) = &self.dont_place
            && self.matches(dont_place, placed)
        {
            return false;
        }
        for rule in &self.rules {
            if self.matches(&rule.placed, placed) {
                return self.matches(&rule.can_replace, existing);
            }
        }
        match &self.dont_replace {
            Some(dont_replace) => !self.matches(dont_replace, existing),
            None => true,
        }
    }

    fn matches(&self, materials: &StateSetMatcher, state: StateId) -> bool {
        self.context.contains(&materials.listed, state) == materials.is_inclusive
    }
}
