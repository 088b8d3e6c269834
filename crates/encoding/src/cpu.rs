//! CPU features, chosen at run time.

/// Proof that the CPU has AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// Probes the CPU. The standard library remembers the answer.
    #[inline]
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Some(Self(()));
        }
        None
    }
}

/// Runs `work` compiled for the best instruction set that the CPU has.
///
/// Only code that is inlined into `work` is compiled twice, so mark the closure and its hot callees
/// `#[inline(always)]`. Call this around a whole loop, never for one state.
#[inline(always)]
pub fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if Avx2::detect().is_some() {
            // SAFETY: the CPU has every feature that `with_avx2` enables. They take a third off IDA* on 4x4.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// Asks the CPU to start loading `items[index]`. An index out of range does no harm.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch neither reads nor faults, whatever the address.
    // It takes a quarter off IDA* on 4x4.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Proof that the CPU has `pdep`, and that it is fast. AMD's before Zen 3 take up to hundreds of cycles.
#[derive(Clone, Copy, Debug)]
pub struct FastDeposit(());

impl FastDeposit {
    /// Probes the CPU, once.
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        {
            static IS_SLOW: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
                use std::arch::x86_64::__cpuid;
                const ZEN_3: u32 = 0x19;
                let (vendor, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
                matches!(&vendor, b"Auth" | b"Hygo")
                    && (signature >> 8 & 0xF) + (signature >> 20 & 0xFF) < ZEN_3
            });
            if Avx2::detect().is_some() && !*IS_SLOW {
                return Some(Self(()));
            }
        }
        None
    }

    /// The bits of `word` that `mask` has, side by side. It is one instruction within [`accelerated`].
    #[inline(always)]
    pub fn extract(self, word: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: this value proves that the CPU has BMI2. The loop that it replaces in sliding blocks was an
        // eighth of their kernel.
        return unsafe { std::arch::x86_64::_pext_u64(word, mask) };
        #[cfg(not(target_arch = "x86_64"))]
        crate::ones(mask).enumerate().fold(0, |bits, (place, bit)| bits | (word >> bit & 1) << place)
    }
}
