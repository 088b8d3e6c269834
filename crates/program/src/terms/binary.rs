//! The operations on two whole numbers: their values, and bounds on those.

/// The least and the greatest value that something may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The least.
    pub low: i64,
    /// The greatest.
    pub high: i64,
}

impl Interval {
    pub(crate) const TRUTH: Self = Self { low: 0, high: 1 };

    pub(crate) fn of(value: i64) -> Self {
        Self { low: value, high: value }
    }

    pub(crate) fn joined(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }
}

/// An operation with Python's meaning. Where Python has no value, it gives some value that the caller must not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are those of arithmetic")]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Modulo,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
}

impl Binary {
    /// `None` if the result passes 64 bits.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Add => a.checked_add(b)?,
            Self::Subtract => a.checked_sub(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::FloorDivide | Self::Modulo if b == 0 => 0,
            Self::FloorDivide => a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)),
            Self::Modulo => match a.wrapping_rem(b) {
                rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
                rest => rest,
            },
            // Only the parity of a large exponent matters, wherever the result fits.
            Self::Power => a.checked_pow(if b > 64 { 64 + b % 2 } else { b.max(0) } as u32)?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => (i128::from(a) << b.clamp(0, 64)).try_into().ok()?,
            Self::ShiftRight => a >> b.clamp(0, 63),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
        })
    }

    pub(super) fn commutes(self) -> bool {
        use Binary::{Add, And, Equal, Max, Min, Multiply, Or, Unequal, Xor};
        matches!(self, Add | Multiply | And | Or | Xor | Min | Max | Equal | Unequal)
    }

    /// Bounds on the result, unless it may pass 64 bits.
    pub(super) fn interval(self, a: Interval, b: Interval) -> Option<Interval> {
        if a.low == a.high && b.low == b.high {
            return self.apply(a.low, b.low).map(Interval::of);
        }
        let corners = |b: &[i64]| {
            let values = b.iter().flat_map(|&b| [self.apply(a.low, b), self.apply(a.high, b)]);
            values.map(|value| value.map(Interval::of)).reduce(|all, one| Some(all?.joined(one?)))?
        };
        let ones_up_to = |most: i64| if most <= 0 { 0 } else { i64::MAX >> (most.leading_zeros() - 1) };
        Some(match self {
            Self::FloorDivide => corners(&[b.low, b.high, -1, 0, 1].map(|each| each.clamp(b.low, b.high)))?,
            Self::Modulo => Interval { low: b.low.min(-1) + 1, high: b.high.max(1) - 1 },
            Self::Power => {
                let high = self.apply(a.low.checked_abs()?.max(a.high).max(1), b.high)?;
                Interval { low: if a.low < 0 { -high } else { 0 }, high }
            }
            Self::And if a.low >= 0 || b.low >= 0 => {
                let highs = [a, b].map(|each| if each.low >= 0 { each.high } else { i64::MAX });
                Interval { low: 0, high: highs[0].min(highs[1]) }
            }
            Self::And | Self::Or | Self::Xor => {
                let Interval { low, high } = a.joined(b);
                let high = ones_up_to(high.max(!low));
                Interval { low: if low < 0 { !high } else { 0 }, high }
            }
            Self::Equal | Self::Unequal if a.high < b.low || b.high < a.low => {
                Interval::of((self == Self::Unequal).into())
            }
            Self::Equal | Self::Unequal => Interval::TRUTH,
            _ => corners(&[b.low, b.high])?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Binary::*;
    use super::*;

    #[test]
    fn every_result_lies_in_its_interval() {
        let intervals =
            Vec::from_iter((-5..=5).flat_map(|low| (low..=5).map(move |high| Interval { low, high })));
        let arithmetic =
            [Add, Subtract, Multiply, FloorDivide, Modulo, Power, And, Or, Xor, ShiftLeft, ShiftRight];
        for operation in arithmetic.into_iter().chain([Min, Max, Equal, Unequal, Less, AtMost]) {
            for (&a, &b) in intervals.iter().flat_map(|a| intervals.iter().map(move |b| (a, b))) {
                let bounds = operation.interval(a, b).unwrap();
                for (x, y) in (a.low..=a.high).flat_map(|x| (b.low..=b.high).map(move |y| (x, y))) {
                    let value = Interval::of(operation.apply(x, y).unwrap());
                    assert!(value.is_within(bounds), "{operation:?} of {x} and {y} is outside {bounds:?}");
                }
            }
        }
    }

    #[test]
    fn division_rounds_down() {
        let both = |a, b| (FloorDivide.apply(a, b).unwrap(), Modulo.apply(a, b).unwrap());
        assert_eq!(
            [both(7, 2), both(-7, 2), both(7, -2), both(-7, -2)],
            [(3, 1), (-4, 1), (-4, -1), (3, -1)]
        );
    }
}
