//! Holds every fast path against the plain search, through the engine's own interface.

mod bounds;
mod cups;
mod defined;
mod explore;
mod generate;
mod limits;
mod maze;
mod oracle;
mod patterns;
mod questions;
mod resuming;
mod support;
mod tables;
mod tiles;
