//! The edits that wait for the packs: caves are filled, fluids flow, and masks pick from the result.

use std::sync::Arc;

use super::{Options, Point, Steps};
use crate::compose::Composition;
use crate::diagnostics::{Code, Fault, Result};
use crate::edit::{Caveless, Flow, Flowed, Masked, Matcher};
use crate::game::{Bounds, Filter};
use crate::output::Format;
use crate::texture::TICKS_PER_SECOND;

impl Composition {
    /// Must come before any chunk is read. Returns the filters of `--separate`.
    pub(super) fn dress(
        &mut self,
        options: &Options,
        format: Format,
        asked: Option<Bounds>,
        models: &super::LoadedPacks,
    ) -> Result<Vec<Matcher>> {
        let selection = Point::between(options.select_from, options.select_to)?.or(asked);
        let blockstates = Arc::clone(&models.models.blockstates);
        let add_defaults = Box::new(move |state| blockstates.complete_for_turning(state));
        self.context.complete(&models.resources.fluids, selection.unwrap_or(Bounds::EVERYWHERE), add_defaults);
        self.scene.ceiling = asked.unwrap_or(Bounds::EVERYWHERE).max.y;
        if options.remove_caves {
            let (strata, ceiling) = (Arc::clone(&models.caves), self.scene.ceiling);
            self.scene.cover(|below| Caveless { below, strata, ceiling });
        }
        if options.flow.is_some() || options.record_flow {
            self.flow(options, asked, models, options.still_at(format))?;
        }
        let compile = |filters: &[Filter], flag| {
            filters.iter().map(|filter| Matcher::new(filter, flag, &self.context)).collect::<Vec<_>>()
        };
        let (masks, exclusions) =
            (compile(&options.masks, "--mask"), compile(&options.exclusions, "--exclude"));
        if !masks.is_empty() || !exclusions.is_empty() {
            self.scene.cover(|below| Masked { below, masks, exclusions });
        }
        let separate = compile(&options.separate, "--separate");
        let entities = || if separate.is_empty() { Vec::new() } else { models.models.entity_names() };
        self.context.check_names(|| [models.models.block_names(), entities()].concat(), &mut self.warnings);
        Ok(separate)
    }

    fn flow(
        &mut self,
        options: &Options,
        asked: Option<Bounds>,
        models: &super::LoadedPacks,
        still_at: Option<f64>,
    ) -> Result<()> {
        let placed = self.scene.placed.filter(|_| self.world.is_none());
        let area = match (asked, placed) {
            // A box given as X,Z takes its height from what is placed.
            (Some(asked), Some(placed)) if asked == asked.full_height() => {
                Bounds::new(asked.min.with_y(placed.min.y), asked.max.with_y(placed.max.y))
            }
            _ => asked.or(placed).unwrap_or(Bounds::EVERYWHERE),
        };
        let flow = Flow::new(&self.scene.layers, area, self.world.is_some(), &models.resources.fluids)?;
        if flow.is_dry() {
            let fault = Fault::new(if models.resources.fluids.names().is_empty() {
                "there is no custom fluid to flow; a pack declares one in builtins/<ns>/fluids"
            } else {
                "there is no custom fluid to flow in the box"
            });
            self.warnings.note(fault.warning(Code::NoFluid, "--flow"));
            return Ok(());
        }
        let steps = if let Some(Steps::AtMost(steps)) = options.flow { steps } else { u32::MAX };
        let history = Arc::new(flow.run(steps, options.record_flow)?);
        let tick = if options.record_flow {
            still_at.map(|seconds| (seconds * TICKS_PER_SECOND + 1e-6) as u64)
        } else {
            Some(0)
        };
        self.scene.history = tick.is_none().then(|| Arc::clone(&history));
        self.scene.cover(|below| Flowed { below, history, tick });
        Ok(())
    }
}
