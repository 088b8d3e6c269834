//! Internal to fewest: perfect hashes, bit shuffles and CPU dispatch.
