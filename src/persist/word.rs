//! The values that all fields come down to.

use crate::api::Handle;
use std::fmt::Debug;

/// A value that fits in 64 bits, which are the same on every platform.
pub(crate) trait Word: Copy + Debug {
    fn to_word(self) -> u64;
    /// Portable bytes hold only finite floats. A world that has another in some cache must still load, for a bug
    /// report.
    fn to_stored_word(self) -> u64 {
        self.to_word()
    }
    /// `None` if no stored value has these bits.
    fn from_word(word: u64) -> Option<Self>;
}

/// Implements [`Word`] from a conversion to an unsigned integer, and one back from `u64` to an `Option`.
macro_rules! words {
    ($($type:ty: |$value:ident| $to:expr, |$word:ident| $from:expr;)*) => {$(
        impl $crate::persist::Word for $type {
            #[inline]
            fn to_word(self) -> u64 {
                let $value = self;
                u64::from($to)
            }

            #[inline]
            fn from_word($word: u64) -> Option<Self> {
                $from
            }
        }
    )*};
}
pub(crate) use words;

words! {
    bool: |value| value, |word| (word < 2).then_some(word == 1);
    u8: |value| value, |word| word.try_into().ok();
    u16: |value| value, |word| word.try_into().ok();
    u32: |value| value, |word| word.try_into().ok();
    i32: |value| value.cast_unsigned(), |word| u32::try_from(word).ok().map(u32::cast_signed);
    u64: |value| value, |word| Some(word);
    usize: |value| value as u64, |word| word.try_into().ok();
}

macro_rules! floats {
    ($($type:ident),*) => {$(
        impl Word for $type {
            #[inline]
            fn to_word(self) -> u64 {
                self.to_bits().into()
            }

            fn to_stored_word(self) -> u64 {
                if self.is_nan() { 0 } else { self.clamp($type::MIN, $type::MAX).to_word() }
            }

            #[inline]
            fn from_word(word: u64) -> Option<Self> {
                Some($type::from_bits(word.try_into().ok()?)).filter(|value| value.is_finite())
            }
        }
    )*};
}

floats!(f32, f64);

impl<H: Handle + Debug> Word for H {
    #[inline]
    fn to_word(self) -> u64 {
        self.id()
    }

    #[inline]
    fn from_word(word: u64) -> Option<Self> {
        Some(H::from_id(word))
    }
}
