//! The processor's floating-point mode.
//!
//! Hosts turn on flushing to zero, other roundings and traps. Each would change our results, so every entry from a
//! host's thread goes through [`in_standard_mode`].

/// Runs `work` with rounding to nearest, subnormal numbers kept and no traps, then puts the thread's mode back.
#[inline(always)]
pub(crate) fn in_standard_mode<T>(work: impl FnOnce() -> T) -> T {
    if FloatMode::current() == FloatMode::STANDARD { work() } else { in_mode(FloatMode::STANDARD, work) }
}

/// Runs `work` in `mode`, then puts the thread's mode back, even after a panic.
#[cold]
pub(crate) fn in_mode<T>(mode: FloatMode, work: impl FnOnce() -> T) -> T {
    struct Restore(FloatMode);
    impl Drop for Restore {
        fn drop(&mut self) {
            register::write(self.0.0);
        }
    }
    // The compiler does not know that arithmetic depends on the mode. A call keeps it between the two writes.
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    let _restore = Restore(FloatMode::current());
    register::write(mode.0);
    apart(work)
}

/// The value of a thread's floating-point control register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatMode(register::Bits);

impl FloatMode {
    const STANDARD: Self = FloatMode(register::STANDARD);

    #[inline(always)]
    pub fn current() -> Self {
        FloatMode(register::read())
    }
}

impl PartialEq for FloatMode {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.0 ^ other.0) & register::CONTROL == 0
    }
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Bits = u32;
    /// MXCSR with every exception masked.
    pub const STANDARD: Bits = 0x1f80;
    /// The low six bits only record the exceptions that have happened.
    pub const CONTROL: Bits = 0xffc0;

    #[inline(always)]
    pub fn read() -> Bits {
        let mut bits = 0;
        // SAFETY: the instruction writes four bytes, to `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline(always)]
    pub fn write(bits: Bits) {
        // SAFETY: the value is the standard one or was read from the register, so it sets no reserved bit.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Bits = u64;
    pub const STANDARD: Bits = 0;
    pub const CONTROL: Bits = !0;

    #[inline(always)]
    pub fn read() -> Bits {
        let bits;
        // SAFETY: any program may read FPCR.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline(always)]
    pub fn write(bits: Bits) {
        // SAFETY: the value is the standard one or was read from the register, so it sets no reserved bit.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack, preserves_flags)) };
    }
}

/// WebAssembly has only the standard mode. On other processors the host must keep to it.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub type Bits = u32;
    pub const STANDARD: Bits = 0;
    pub const CONTROL: Bits = !0;

    pub fn read() -> Bits {
        STANDARD
    }

    pub fn write(_: Bits) {}
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use super::*;
    use std::hint::black_box;

    /// Flushes to zero and rounds upward.
    const HOST: FloatMode = FloatMode(if cfg!(target_arch = "x86_64") { 0xdfc0 } else { 0x0140_0000 });

    fn telling_results() -> [u32; 2] {
        [black_box(f32::MIN_POSITIVE) / black_box(2.0), black_box(1.0_f32) + black_box(1e-10)].map(f32::to_bits)
    }

    #[test]
    fn work_runs_in_the_standard_mode_and_the_host_gets_its_own_back() {
        let one = 1.0_f32.to_bits();
        let [inside, after] = in_mode(HOST, || [in_standard_mode(telling_results), telling_results()]);
        assert_eq!(inside, [0x0040_0000, one]);
        assert_eq!(after, [0, one + 1]);
        assert_eq!(FloatMode::current(), FloatMode::STANDARD);
    }
}
