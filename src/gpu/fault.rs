//! How a device fails.

use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, OnceLock},
};

use anyhow::{Result, bail};

use super::Gpu;

/// After any of these, the device and all that was made on it are useless.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Lost,
    OutOfMemory,
    Refusal(String),
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Lost => write!(formatter, "the graphics device was lost"),
            Self::OutOfMemory => write!(formatter, "the graphics adapter is out of memory"),
            Self::Refusal(cause) => write!(formatter, "the graphics adapter refused a command: {cause}"),
        }
    }
}

/// The first that the device reported. Later ones follow from it.
pub(super) type FirstFault = Arc<OnceLock<Fault>>;

thread_local! {
    /// Of the device that [`Gpu::unless_lost`] is calling on this thread.
    static GUARDED: RefCell<Option<FirstFault>> = const { RefCell::new(None) };
}

pub(super) fn listen(device: &wgpu::Device) -> FirstFault {
    let fault = FirstFault::default();
    let (on_error, on_loss) = (fault.clone(), fault.clone());
    device.on_uncaptured_error(Arc::new(move |error| {
        on_error.get_or_init(|| match error {
            wgpu::Error::OutOfMemory { .. } => Fault::OutOfMemory,
            other => Fault::Refusal(other.to_string()),
        });
    }));
    device.set_device_lost_callback(move |_, _| _ = on_loss.set(Fault::Lost));
    fault
}

/// For a program's start: the panics that [`Gpu::unless_lost`] turns into errors then print nothing.
pub fn hush_panics_over_faults() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if GUARDED.with_borrow(|fault| fault.as_ref().is_none_or(|it| it.get().is_none())) {
            usual(panic);
        }
    }));
}

impl Gpu {
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.get()
    }

    /// Fails if the device has reported an error.
    pub fn check(&self) -> Result<()> {
        match self.fault.get() {
            Some(fault) => bail!("{fault}"),
            None => Ok(()),
        }
    }

    /// For the calls of wgpu that panic when the device fails under them.
    pub fn unless_lost<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let outer = GUARDED.replace(Some(self.fault.clone()));
        let outcome = catch_unwind(AssertUnwindSafe(call));
        GUARDED.set(outer);
        outcome.or_else(|panic| self.check().map(|()| resume_unwind(panic)))
    }
}
