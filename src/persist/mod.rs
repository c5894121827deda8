//! What is done to every field that lasts: hashing, saving for rollback, and turning into portable bytes.
//!
//! A type joins all three by naming its fields in [`fields!`].

mod envelope;
mod hash;
mod portable;
mod rollback;
#[cfg(test)]
mod tests;
mod tracked;
mod word;

pub(crate) use envelope::{Contents, as_damage, damaged, open, seal, take_sealed};
pub(crate) use hash::{Digest, Hasher, Mismatch, digest_fields, first_mismatch};
pub(crate) use portable::{Blank, Portable, Reader, Skipped, Writer, portable_fields};
pub(crate) use rollback::{Rollback, by_cloning, rollback_fields};
pub(crate) use tracked::Tracked;
pub(crate) use word::{Word, words};

/// Every field must be named, so that a new one cannot be forgotten. A generic type starts with its parameters, as
/// `@[T: Item]`.
///
/// | Fields | Hashed | Saved in memory | In portable bytes |
/// |---|---|---|---|
/// | The first | yes | yes | by name |
/// | After `logical` | yes | yes | through the logical state |
/// | After `derived` | yes | yes | no: the loader works them out |
/// | After `except` | no | yes | by name |
/// | After `apart` | by other code, or not | yes | by other code |
/// | After `scratch` | no | no | no |
macro_rules! fields {
    ($($(@[$($generics:tt)*])? $type:ty {
        $($field:ident),* $(; logical $($logical:ident),*)? $(; derived $($derived:ident),*)?
        $(; except $($unhashed:ident),*)? $(; apart $($apart:ident),*)? $(; scratch $($scratch:ident),*)?
    })*) => {
        $crate::persist::digest_fields! { $($(@[$($generics)*])? $type {
            $($($logical,)*)? $($field,)* $($($derived,)*)?
        })* }
        $crate::persist::rollback_fields! { $($(@[$($generics)*])? $type {
            $($field,)* $($($logical,)*)? $($($derived,)*)? $($($unhashed,)*)? $($($apart,)*)?
            $(; scratch $($scratch),*)?
        })* }
        $crate::persist::portable_fields! { $($(@[$($generics)*])? $type { $($field,)* $($($unhashed,)*)?; .. })* }
    };
}
pub(crate) use fields;

/// Defines structs that exist only to be turned into portable bytes and back, by the names of their fields.
macro_rules! stored {
    ($($(#[$about:meta])* $visibility:vis struct $name:ident {
        $($(#[$meaning:meta])* $reach:vis $field:ident: $type:ty),* $(,)?
    })*) => {$(
        $(#[$about])*
        #[derive(Default)]
        $visibility struct $name { $($(#[$meaning])* $reach $field: $type,)* }

        $crate::persist::portable_fields! { $name { $($field),* } }
    )*};
}
pub(crate) use stored;

mod common {
    use crate::math::{Aabb, Frame, Mat3, Pose, Quaternion, Sym3, Vector};

    impl super::Blank for Aabb {
        fn blank() -> Self {
            Aabb::EMPTY
        }
    }

    fields! {
        Vector<f32> { x, y, z }
        Vector<f64> { x, y, z }
        Quaternion<f32> { x, y, z, w }
        Sym3 { xx, yy, zz, xy, xz, yz }
        Pose { position, rotation }
        Frame { position, rotation }
        Aabb { lower, upper }
    }

    super::portable_fields! {
        Sym3<f64> { xx, yy, zz, xy, xz, yz }
        Mat3<f64> { x, y, z }
    }
}
