//! Internal to fewest: text in and out.
