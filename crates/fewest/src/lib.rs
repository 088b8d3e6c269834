//! Finds the fewest moves and proves it.
