//! The options of snapshots, and how two differ.

use super::Body;
use super::text::{c_text, rust_text};
use std::ffi::c_char;

/// The version of the portable bytes that this release writes. It reads these and all earlier ones.
pub const FORMAT_VERSION: u32 = 2;

/// A flag for a snapshot's bytes: leave out meshes, heightfields and compounds that hold them. Loading then needs a
/// world that has the same ones.
pub const SNAPSHOT_OMIT_SURFACES: u32 = 1;

/// The first place where two snapshots differ. Each text ends in a zero byte.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The body that it concerns, or null if there is none.
    pub body: Body,
    /// The path of the field, such as "body.pose.position.x". It is for people, and may change between releases. Empty
    /// if the snapshots do not differ.
    pub(crate) field: [c_char; 128],
    /// Its value in the first snapshot.
    pub(crate) first_value: [c_char; 64],
    /// Its value in the second.
    pub(crate) second_value: [c_char; 64],
}

impl Difference {
    pub(crate) fn new(body: Body, field: &str, [first, second]: [&str; 2]) -> Self {
        Difference { body, field: c_text(field), first_value: c_text(first), second_value: c_text(second) }
    }

    /// The path of the field, such as `body.pose.position.x`.
    pub fn field(&self) -> &str {
        rust_text(&self.field)
    }

    /// Its value in each snapshot.
    pub fn values(&self) -> [&str; 2] {
        [rust_text(&self.first_value), rust_text(&self.second_value)]
    }
}

/// What replaying a part of a recording has done.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// The number of bytes that it took. The next call starts after them.
    pub used: u32,
    /// Whether a step comes next. If not, the recording has ended.
    pub has_step: u32,
    /// The length of that step, in seconds.
    pub step: f32,
    /// Whether the world is no longer the one that was recorded.
    pub has_diverged: u32,
}
