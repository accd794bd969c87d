//! What the jobs of one run share: packs are opened, and states baked, once for all that look alike.

use std::num::NonZero;
use std::sync::{Arc, OnceLock};

use lru::LruCache;
use parking_lot::Mutex;

use super::Options;
use crate::diagnostics::Result;
use crate::game::Registry;
use crate::memo::Memo;
use crate::mesh::Bakery;
use crate::output::{Cleanup, Format};
use crate::pack::{Assets, AssetsHint, Stack};
use crate::texture::Skins;

/// Each set of packs holds files open, and a batch may have a set for every job.
const KEPT_BAKERIES: NonZero<usize> = NonZero::new(8).unwrap();

/// Both tables are keyed by the debug form of all that decides an entry.
pub(crate) struct Workshop {
    pub(super) registry: Arc<Registry>,
    pub(crate) cleanup: Cleanup,
    assets: Memo<String, Result<Assets>>,
    bakeries: Mutex<LruCache<String, Arc<OnceLock<Result<Arc<Bakery>>>>>>,
}

impl Workshop {
    pub(crate) fn new() -> Self {
        Self {
            registry: Arc::new(Registry::new()),
            cleanup: Cleanup::default(),
            assets: Memo::default(),
            bakeries: Mutex::new(LruCache::new(KEPT_BAKERIES)),
        }
    }

    pub(crate) fn assets(&self, options: &Options, hint: &AssetsHint) -> Result<Assets> {
        self.assets.get(&format!("{:?}", (&options.assets, hint)), || {
            Assets::choose(options.assets.as_deref(), hint)
        })
    }

    /// Opens the packs, if the input will have no say in which they are. An error waits for its turn.
    pub(super) fn open_early(&self, options: &Options, format: Format) {
        if let Some(path) = options.assets.as_ref().filter(|path| path.is_file()) {
            drop(self.bakery(&Assets::Game(path.clone()), options, format));
        }
    }

    pub(crate) fn bakery(&self, assets: &Assets, options: &Options, format: Format) -> Result<Arc<Bakery>> {
        let playback = options.playback(format);
        let key =
            format!("{:?}", (assets, &options.packs, &options.skins, playback, options.style(format, None)));
        let slot = Arc::clone(self.bakeries.lock().get_or_insert(key, Arc::default));
        let open = || {
            let skins = options.skins.as_deref().map(Skins::in_folder).transpose()?.unwrap_or_default();
            let stack = Stack::open(assets, &options.packs)?;
            options.skins.iter().for_each(|folder| stack.log.note_folder(folder));
            skins.files().for_each(|file| stack.log.note_file(file));
            let models = super::LoadedPacks::new(stack, Arc::clone(&self.registry), skins, playback);
            Ok(Arc::new(Bakery::new(options.style(format, models.frame_rate), models)))
        };
        slot.get_or_init(open).clone()
    }
}
