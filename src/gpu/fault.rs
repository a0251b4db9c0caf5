//! How a device fails.

use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, OnceLock},
};

use anyhow::Result;

use super::Gpu;
use crate::error::ErrorKind;

/// After any of these, the device and all that was made on it are useless.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("the graphics device was lost")]
    Lost,
    #[error("the graphics adapter is out of memory")]
    OutOfMemory,
    #[error("the graphics adapter refused a command: {0}")]
    Refusal(String),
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
        log::error!("{error}");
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
        if GUARDED.with_borrow(|fault| fault.as_ref().is_none_or(|fault| fault.get().is_none())) {
            usual(panic);
        }
    }));
}

impl Gpu {
    #[doc(hidden)]
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.get()
    }

    /// Fails if the device has reported an error.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        match self.fault.get() {
            Some(fault @ Fault::OutOfMemory) => Err(ErrorKind::OutOfMemory.because(fault)),
            Some(fault @ (Fault::Lost | Fault::Refusal(_))) => Err(ErrorKind::DeviceLost.because(fault)),
            None => Ok(()),
        }
    }

    /// For the calls of wgpu that panic when the device fails under them.
    pub(crate) fn unless_lost<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let outer = GUARDED.replace(Some(self.fault.clone()));
        let outcome = catch_unwind(AssertUnwindSafe(call));
        GUARDED.set(outer);
        match outcome {
            Ok(value) => Ok(value),
            Err(panic) => {
                self.check()?;
                // The device is well, so the panic is a bug.
                resume_unwind(panic)
            }
        }
    }
}
