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

/// The widest vectors that the CPU is proved to have.
#[derive(Clone, Copy, Debug)]
pub enum Width {
    /// Those that every CPU of its kind has.
    Plain,
    /// 256 bits.
    Avx2(Avx2),
    /// 512 bits.
    Avx512(Avx512),
}

/// Proof that the CPU has AVX-512 F, BW and VL, beside all of [`Avx2`].
#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Width {
    /// Each that the CPU has, the widest last.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let has_avx512 = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl");
        #[cfg(not(target_arch = "x86_64"))]
        let has_avx512 = false;
        let avx512 = Avx2::detect().filter(|_| has_avx512).map(Avx512);
        [Some(Self::Plain), Avx2::detect().map(Self::Avx2), avx512.map(Self::Avx512)].into_iter().flatten()
    }

    /// The widest.
    pub fn detect() -> Self {
        Self::all().next_back().unwrap_or(Self::Plain)
    }

    /// The narrower proof.
    #[inline(always)]
    pub fn avx2(self) -> Option<Avx2> {
        match self {
            Self::Plain => None,
            Self::Avx2(cpu) | Self::Avx512(Avx512(cpu)) => Some(cpu),
        }
    }

    /// Like [`accelerated`] for this width, which `work` gets as a constant. That is for loops over whole cache lines.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn with_avx512<R>(cpu: Avx512, work: impl FnOnce(Width) -> R) -> R {
                work(Width::Avx512(cpu))
            }
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn with_avx2<R>(cpu: Avx2, work: impl FnOnce(Width) -> R) -> R {
                work(Width::Avx2(cpu))
            }
            match self {
                // SAFETY: the proof covers every feature that the function enables.
                Self::Avx512(cpu) => return unsafe { with_avx512(cpu, work) },
                // SAFETY: the same.
                Self::Avx2(cpu) => return unsafe { with_avx2(cpu, work) },
                Self::Plain => {}
            }
        }
        work(Self::Plain)
    }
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
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction is part of AArch64, and neither reads nor faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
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
