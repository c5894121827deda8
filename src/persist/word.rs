//! The values that all fields come down to.

use crate::api::Handle;
use std::fmt::Debug;

/// A value that fits in 64 bits, which are the same on every platform.
pub(crate) trait Word: Copy + Debug {
    fn to_word(self) -> u64;
    /// `None` if no value has these bits.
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
    f32: |value| value.to_bits(), |word| word.try_into().ok().map(f32::from_bits);
    f64: |value| value.to_bits(), |word| Some(f64::from_bits(word));
}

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
