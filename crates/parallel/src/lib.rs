//! Internal to fewest: level-synchronous breadth-first search.
