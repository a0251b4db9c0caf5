//! For other people's decoders, some of which panic on damaged data.

use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
};

use anyhow::{Result, anyhow};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Turns a panic in `decode` into an error.
pub fn guarded<T>(decode: impl FnOnce() -> T) -> Result<T> {
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(was_guarded);
    outcome.map_err(|_| anyhow!("its data is damaged"))
}

/// For a program's start: the panics that become errors here then print nothing.
pub fn hush_panics_of_decoders() {
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            previous_hook(panic);
        }
    }));
}
