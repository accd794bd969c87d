//! Files made to do harm: each limit in `docs/reference/limits.md`, and ways out of a pack or a
//! line of text.

mod escapes;
mod inputs;
mod packs;
