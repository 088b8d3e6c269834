//! Internal to fewest: connected regions of a grid.
