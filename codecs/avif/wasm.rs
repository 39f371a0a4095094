//! The exports of the wasm module.

use batchlens_codec::wasm::{Answer, answer};
use std::sync::atomic::{AtomicBool, Ordering};

static HAS_REFUSED: AtomicBool = AtomicBool::new(false);

#[unsafe(no_mangle)]
extern "C" fn decode(lenient: bool) -> Box<Answer> {
    std::panic::set_hook(Box::new(|panic| HAS_REFUSED.store(crate::is_refusal(panic), Ordering::Relaxed)));
    answer(|file| crate::decode(file, lenient))
}

/// Whether the trap that ended `decode` was a refusal.
#[unsafe(export_name = "hasRefused")]
extern "C" fn has_refused() -> bool {
    HAS_REFUSED.load(Ordering::Relaxed)
}
