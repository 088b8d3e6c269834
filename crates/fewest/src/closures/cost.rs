//! The types that a move may cost.

use crate::Fault;

/// Any unsigned integer, or `f64`.
pub trait Cost: Coded {}

/// A cost as the engine's length, which is ordered alike. No other crate can name it, so `Cost` is sealed.
pub trait Coded: Copy + Send + Sync {
    const IS_WHOLE: bool;

    /// `None` is an endless cost.
    fn code(self) -> Result<Option<u64>, Fault>;

    /// The same for a heuristic.
    fn code_of_estimate(self) -> Result<Option<u64>, Fault>;

    fn code_of_whole(length: u64) -> u64;

    fn of_code(code: u64) -> Option<Self>;

    fn sum(one: u64, other: u64) -> u64;

    /// Whether an estimate is above what is left by more than rounding explains.
    fn is_above(estimate: u64, left: u64) -> bool;
}

macro_rules! whole_costs {
    ($($whole:ty)*) => {$(
        impl Cost for $whole {}

        impl Coded for $whole {
            const IS_WHOLE: bool = true;

            #[inline]
            fn code(self) -> Result<Option<u64>, Fault> {
                Ok(Some(self.try_into().unwrap_or(u64::MAX)))
            }

            #[inline]
            fn code_of_estimate(self) -> Result<Option<u64>, Fault> { Ok(self.code()?.filter(|&code| code < u64::MAX)) }

            fn code_of_whole(length: u64) -> u64 {
                length
            }

            fn of_code(code: u64) -> Option<Self> {
                code.try_into().ok()
            }

            #[inline]
            fn sum(one: u64, other: u64) -> u64 {
                one.saturating_add(other)
            }

            fn is_above(estimate: u64, left: u64) -> bool {
                estimate > left
            }
        }
    )*};
}

whole_costs!(u8 u16 u32 u64 u128 usize);

impl Cost for f64 {}

/// The bits of floats that are not negative are in the order of their values.
impl Coded for f64 {
    const IS_WHOLE: bool = false;

    #[inline]
    fn code(self) -> Result<Option<u64>, Fault> {
        if self >= 0.0 { Ok(self.is_finite().then(|| self.abs().to_bits())) } else { Err(Fault::Cost) }
    }

    #[inline]
    fn code_of_estimate(self) -> Result<Option<u64>, Fault> {
        if self.is_nan() { Err(Fault::Heuristic) } else { self.max(0.0).code() }
    }

    fn code_of_whole(length: u64) -> u64 {
        (length as Self).to_bits()
    }

    fn of_code(code: u64) -> Option<Self> {
        Some(Self::from_bits(code)).filter(|cost| cost.is_finite())
    }

    #[inline]
    fn sum(one: u64, other: u64) -> u64 {
        (Self::from_bits(one) + Self::from_bits(other)).to_bits()
    }

    fn is_above(estimate: u64, left: u64) -> bool {
        Self::from_bits(estimate) > Self::from_bits(left) * (1.0 + 1e-9) + 1e-12
    }
}
