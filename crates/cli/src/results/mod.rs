//! Result files that outlive a run: shards, the `.run` file beside each, and going on after a stop.

mod checksums;
mod file;
mod run;

pub(crate) use file::ResultFile;
pub(crate) use run::{Ending, Fingerprint, Purpose, Run, draft_path, run_path};
