//! The errors that the library's callers get. Inside it, errors are [`anyhow`]'s, and gather context as they rise.

use std::fmt::Display;

/// Why a call failed. It prints its whole chain of causes.
#[derive(Debug, thiserror::Error)]
#[error("{cause:#}")]
pub struct Error {
    kind: ErrorKind,
    cause: anyhow::Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file cannot be read.
    Io(std::io::ErrorKind),
    /// A file or a setting is malformed, or asks for what is not there.
    Invalid,
    /// The scene or the picture is past a limit, of latelight's or of the adapter's.
    TooLarge,
    /// There is no graphics adapter to draw with.
    NoAdapter,
    /// The adapter has run out of memory. The [`Gpu`](crate::gpu::Gpu) cannot be used again.
    OutOfMemory,
    /// The device was lost, or refused a command. The [`Gpu`](crate::gpu::Gpu) cannot be used again.
    DeviceLost,
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<anyhow::Error> for Error {
    /// Takes the kind of the outermost cause that has one.
    fn from(cause: anyhow::Error) -> Self {
        let kind_of = |link: &(dyn std::error::Error + 'static)| {
            let io = || link.downcast_ref::<std::io::Error>().filter(|error| error.raw_os_error().is_some());
            link.downcast_ref::<Self>().map(Self::kind).or_else(|| Some(ErrorKind::Io(io()?.kind())))
        };
        Self { kind: cause.chain().find_map(kind_of).unwrap_or(ErrorKind::Invalid), cause }
    }
}

impl ErrorKind {
    pub(crate) fn because(self, message: impl Display) -> anyhow::Error {
        Error { kind: self, cause: anyhow::anyhow!("{message}") }.into()
    }
}

pub(crate) trait Kinded<T> {
    fn of_kind(self, kind: ErrorKind) -> anyhow::Result<T>;
}

impl<T> Kinded<T> for anyhow::Result<T> {
    fn of_kind(self, kind: ErrorKind) -> Self {
        self.map_err(|cause| Error { kind, cause }.into())
    }
}
