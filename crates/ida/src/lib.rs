//! Internal to fewest: IDA* and move pruning.
