//! Lower bounds that follow from a program's operators. None looks at `require`, which can only make a way longer.

mod counting;
mod partitioning;
mod projection;
#[cfg(test)]
mod tests;

pub(crate) use counting::Counting;
pub(crate) use partitioning::{Partitioning, candidates};
