//! Work that one case leaves at its deadline, and the next takes up.

use fewest_space::Limit;

/// Runs the work in `paused`, or else what `begin` gives, and returns it finished. After a time limit it is
/// left in `paused`; after any other it is dropped, to free its memory.
pub(crate) fn resume<W>(
    paused: &mut Option<W>,
    begin: impl FnOnce() -> Result<W, Limit>,
    run: impl FnOnce(&mut W) -> Result<(), Limit>,
) -> Result<W, Limit> {
    let mut work = paused.take().map_or_else(begin, Ok)?;
    match run(&mut work) {
        Ok(()) => Ok(work),
        Err(limit) => {
            *paused = (limit == Limit::Time).then_some(work);
            Err(limit)
        }
    }
}
