//! The real command, run as a user runs it, in scratch folders.

mod batch;
mod blocks;
mod bounds;
mod cubers;
mod defined;
#[cfg(unix)]
mod disk;
#[cfg(unix)]
mod docs;
mod doubts;
mod hard;
mod judges;
#[cfg(target_os = "linux")]
mod limits;
mod memory;
mod node_counts;
mod overlap;
mod pictures;
mod questions;
mod records;
mod regions;
mod released;
mod resume;
mod scratch;
mod setters;
mod shards;
mod solve;
mod spaces;
#[cfg(unix)]
mod streams;
mod tables;
mod twisty;
mod verify;
