//! The real command, run as a user runs it, in scratch folders.

mod batch;
mod defined;
#[cfg(unix)]
mod docs;
mod doubts;
mod judges;
#[cfg(target_os = "linux")]
mod memory;
mod node_counts;
mod overlap;
mod pictures;
mod records;
mod regions;
mod released;
mod resume;
mod scratch;
mod shards;
mod solve;
mod spaces;
#[cfg(unix)]
mod streams;
mod tables;
mod verify;
