//! Internal to fewest: chooses the algorithm and keeps tables.
