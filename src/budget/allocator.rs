//! Keeps the memory that mimalloc holds back within the budget's slack.
//!
//! Left alone, it keeps freed blocks of up to 32 MiB resident for seconds, and asks for huge pages. None of this
//! has any effect in a program with another allocator.
#![allow(unsafe_code, reason = "mimalloc has no safe interface for its options")]

use std::ffi::c_long;
use std::sync::Once;

use mimalloc::sys;

/// Below this, the slack cannot cover even the small blocks that are kept for a moment.
const TIGHT: usize = 96 << 20;
/// Below this, it cannot cover a second's worth of them, which is how long they are kept by default.
const SNUG: usize = 256 << 20;
const SNUG_DELAY_MS: c_long = 100;
/// A huge page saves hundreds of faults, but is resident as a whole for one block in it. Below this, that is too much.
const ROOMY: usize = 1 << 30;

/// Has blocks that are large beside `memory` go back to the system as soon as they are freed.
pub(crate) fn fit_to(memory: usize) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // SAFETY: this stores one integer, which the allocator only compares with. `ONCE` rules out two writers.
        let set = |option, value| unsafe { sys::mi_option_set(option, value) };
        set(sys::mi_option_arena_purge_immediate_size, (memory / 64 / 1024).clamp(2 << 10, 32 << 10) as c_long);
        match memory {
            ..TIGHT => set(sys::mi_option_purge_delay, 0),
            TIGHT..SNUG => set(sys::mi_option_purge_delay, SNUG_DELAY_MS),
            SNUG.. => {}
        }
        if memory < ROOMY {
            set(sys::mi_option_allow_thp, 0);
            // A kernel that refuses this has no huge pages.
            #[cfg(target_os = "linux")]
            let _ = rustix::thread::disable_transparent_huge_pages(true);
        }
    });
}

/// Gives back to the system what this thread has freed.
pub(crate) fn release_freed() {
    // SAFETY: it may be called from any thread at any time, and touches no block that is in use.
    unsafe { sys::mi_collect(true) }
}
