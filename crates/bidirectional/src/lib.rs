//! Internal to fewest: two-ended breadth-first search.
