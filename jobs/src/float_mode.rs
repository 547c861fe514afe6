//! The floating-point mode of a thread: how it rounds, whether it flushes denormals to zero, and which exceptions trap.
//!
//! Audio and game engines change it, and threads inherit it. Results would then depend on the host and on the thread that
//! happens to run a job, and a lane that is computed only to be masked out could raise a signal.

use std::marker::PhantomData;

/// Holds its thread to IEEE 754's default mode, and gives the earlier one back when it is dropped.
#[must_use = "the mode lasts until this is dropped"]
pub struct StandardFloats {
    /// None if it was the standard one already, which is usual and then costs one read of a register.
    earlier: Option<control::Word>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl StandardFloats {
    /// Rounds to nearest, keeps denormals, and masks every exception.
    #[inline]
    pub fn enter() -> Self {
        let word = control::read();
        let earlier = (word & control::MODE != control::STANDARD).then_some(word);
        if earlier.is_some() {
            control::write(control::STANDARD);
        }
        Self { earlier, stays_on_its_thread: PhantomData }
    }
}

impl Drop for StandardFloats {
    #[inline]
    fn drop(&mut self) {
        if let Some(word) = self.earlier {
            control::write(word);
        }
    }
}

/// MXCSR.
#[cfg(all(target_feature = "sse2", not(miri)))]
mod control {
    use std::arch::asm;

    pub(super) type Word = u32;
    /// The low six bits only record the exceptions that have occurred.
    pub(super) const MODE: Word = !0x3F;
    pub(super) const STANDARD: Word = 0x1F80;

    #[inline]
    pub(super) fn read() -> Word {
        let mut word = 0;
        // SAFETY: it writes four bytes, to a local of that size.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        word
    }

    #[inline]
    pub(super) fn write(word: Word) {
        // SAFETY: the word is the mode that Rust assumes, or the one that the host had when it called.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const word, options(nostack)) };
    }
}

/// FPCR.
#[cfg(all(target_arch = "aarch64", not(miri)))]
mod control {
    use std::arch::asm;

    pub(super) type Word = u64;
    pub(super) const MODE: Word = !0;
    pub(super) const STANDARD: Word = 0;

    #[inline]
    pub(super) fn read() -> Word {
        let word;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    #[inline]
    pub(super) fn write(word: Word) {
        // SAFETY: the word is the mode that Rust assumes, or the one that the host had when it called.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

/// WebAssembly has only the standard mode. Other processors are left as they are.
#[cfg(not(all(any(target_feature = "sse2", target_arch = "aarch64"), not(miri))))]
mod control {
    pub(super) type Word = u8;
    pub(super) const MODE: Word = !0;
    pub(super) const STANDARD: Word = 0;

    pub(super) fn read() -> Word {
        STANDARD
    }

    pub(super) fn write(_: Word) {}
}
