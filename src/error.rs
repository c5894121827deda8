//! Why a call was refused.

use std::fmt;

/// The kind of fault. Each has its own status code in the C interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A number is NaN or infinite.
    NotFinite,
    /// A number, index or count is outside its range.
    OutOfRange,
    /// The points or triangles do not make the shape that was asked for.
    BadGeometry,
    /// A quaternion or direction is far from unit length.
    NotUnit,
    /// A number is none of the constants that it may be.
    UnknownConstant,
    /// A handle is null.
    NullHandle,
    /// A handle names something that was removed, or never existed.
    StaleHandle,
    /// A handle names another kind of thing.
    WrongHandleKind,
    /// The arguments are each valid, but do not go together or with the object's kind.
    Incompatible,
    /// Bytes are truncated, altered, or not what they should hold.
    Damaged,
    /// Bytes were written by a later release, in a format that this one cannot read.
    NewerFormat,
    /// The allocator refused the memory that the call may need.
    OutOfMemory,
    /// This build cannot do what a call from C asks.
    Unsupported,
    /// A file could not be made or written.
    File,
    /// A pointer from C is null.
    NullPointer,
    /// An array from C is not aligned for its elements.
    Misaligned,
    /// A size or stride from C is impossible.
    BadSize,
    /// A def from C sets a field of a later release.
    UnknownField,
    /// A call from C conflicts with another that is running.
    Busy,
    /// A call from C panicked.
    Internal,
    /// An earlier call from C panicked while it used this world.
    Poisoned,
}

/// A refused call. It changed nothing.
#[derive(Clone, Debug, Eq)]
pub struct Error {
    cause: Cause,
    message: String,
    /// The id of the body, collider or joint that it concerns, or 0. A world uses it to add the body's name.
    subject: u64,
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.cause, &self.message) == (other.cause, &other.message)
    }
}

/// The result of a call that can be refused.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The message names the argument, its value and what was expected.
    #[cold]
    pub(crate) fn new(cause: Cause, message: impl fmt::Display) -> Self {
        Error { cause, message: message.to_string(), subject: 0 }
    }

    /// Gives it a subject, unless it has one.
    pub(crate) fn about(self, id: u64) -> Self {
        Error { subject: if self.subject == 0 { id } else { self.subject }, ..self }
    }

    pub(crate) fn subject(&self) -> u64 {
        self.subject
    }

    /// The kind of fault.
    pub fn cause(&self) -> Cause {
        self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
