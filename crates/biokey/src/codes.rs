//! The table from a code's id to the code.

use std::sync::Arc;

use biokey_core::Code;
use biokey_ecc::Polar;

/// The code with this id, among the caller's `own` or else the built-in ones.
pub(crate) fn find(id: &str, own: &[Arc<dyn Code>]) -> Option<Arc<dyn Code>> {
    own.iter().find(|code| code.id() == id).cloned().or_else(|| built_in(id))
}

fn built_in(id: &str) -> Option<Arc<dyn Code>> {
    let (length, dimension) = id.strip_prefix("polar-")?.split_once('-')?;
    Some(Arc::new(Polar::new(length.parse().ok()?, dimension.parse().ok()?).ok()?))
}
