//! Status codes. Their numbers never change.

use crate::error::Cause;

/// `DOLMEN_OK` or a `DOLMEN_ERROR_*` constant.
pub type Status = i32;

/// The call succeeded.
pub const OK: i32 = 0;
/// A pointer is null.
pub const ERROR_NULL_POINTER: i32 = 1;
/// An array is not aligned for its elements.
pub const ERROR_MISALIGNED: i32 = 2;
/// A `struct_size`, size or stride is impossible. Usually a def was not filled by its init function.
pub const ERROR_BAD_SIZE: i32 = 3;
/// A def sets a field from a later release than this library.
pub const ERROR_UNKNOWN_FIELD: i32 = 4;
/// A handle is null.
pub const ERROR_NULL_HANDLE: i32 = 5;
/// A handle's object was destroyed, or never existed.
pub const ERROR_STALE_HANDLE: i32 = 6;
/// A handle is of another kind, such as a joint given for a body.
pub const ERROR_WRONG_HANDLE_KIND: i32 = 7;
/// A number is NaN or infinite.
pub const ERROR_NOT_FINITE: i32 = 8;
/// A number, index or count is outside its range.
pub const ERROR_OUT_OF_RANGE: i32 = 9;
/// A rotation or direction is far from unit length.
pub const ERROR_NOT_UNIT: i32 = 10;
/// A value is not one of the constants that it should be.
pub const ERROR_UNKNOWN_CONSTANT: i32 = 11;
/// The points or triangles do not make the shape that was asked for.
pub const ERROR_BAD_GEOMETRY: i32 = 12;
/// The arguments are each valid, but do not go together or with the kind of object.
pub const ERROR_INCOMPATIBLE: i32 = 13;
/// Another call is using the object, or a callback tried to change something. Nothing waited; try again later.
pub const ERROR_BUSY: i32 = 14;
/// A bug in dolmen stopped the call. The world that it used is now poisoned; other worlds are unharmed.
pub const ERROR_INTERNAL: i32 = 15;
/// An earlier call on this world ended in `DOLMEN_ERROR_INTERNAL`. The world can only be destroyed.
pub const ERROR_POISONED: i32 = 16;
/// Bytes are truncated, altered, or not what they should hold; or a world failed validation.
pub const ERROR_DAMAGED: i32 = 17;
/// Bytes were written by a later release, in a format that this one cannot read.
pub const ERROR_NEWER_FORMAT: i32 = 18;
/// The allocator refused the memory that the call may need. Free some and call again.
pub const ERROR_OUT_OF_MEMORY: i32 = 19;
/// This build of the library cannot do that.
pub const ERROR_UNSUPPORTED: i32 = 20;
/// A file could not be made or written.
pub const ERROR_FILE: i32 = 21;

pub(super) fn of(cause: Cause) -> Status {
    match cause {
        Cause::NullPointer => ERROR_NULL_POINTER,
        Cause::Misaligned => ERROR_MISALIGNED,
        Cause::BadSize => ERROR_BAD_SIZE,
        Cause::UnknownField => ERROR_UNKNOWN_FIELD,
        Cause::NullHandle => ERROR_NULL_HANDLE,
        Cause::StaleHandle => ERROR_STALE_HANDLE,
        Cause::WrongHandleKind => ERROR_WRONG_HANDLE_KIND,
        Cause::NotFinite => ERROR_NOT_FINITE,
        Cause::OutOfRange => ERROR_OUT_OF_RANGE,
        Cause::NotUnit => ERROR_NOT_UNIT,
        Cause::UnknownConstant => ERROR_UNKNOWN_CONSTANT,
        Cause::BadGeometry => ERROR_BAD_GEOMETRY,
        Cause::Incompatible => ERROR_INCOMPATIBLE,
        Cause::Damaged => ERROR_DAMAGED,
        Cause::NewerFormat => ERROR_NEWER_FORMAT,
        Cause::OutOfMemory => ERROR_OUT_OF_MEMORY,
        Cause::Unsupported => ERROR_UNSUPPORTED,
        Cause::File => ERROR_FILE,
        Cause::Busy => ERROR_BUSY,
        Cause::Internal => ERROR_INTERNAL,
        Cause::Poisoned => ERROR_POISONED,
    }
}
