//! `fewest batch`.

mod feed;
mod output_file;

use std::path::Path;
use std::time::Instant;

use self::feed::Feed;
use fewest::calls::{Call, Question};
use fewest_engine::{CheckpointHome, Checkpoints};
use fewest_formats::record::Recorder;
use fewest_formats::text::counted;
use fewest_formats::units::spell_duration;
use fewest_interface::pipeline::Tally;
use fewest_interface::{Exit, Puzzle, Result};

use crate::args::Batch;
use crate::input::is_standard;
use crate::{console, sink};

impl Batch {
    fn recorder(&self, puzzle: &Puzzle) -> Recorder {
        Recorder { with_file: self.files.len() > 1, ..self.search.recorder(puzzle) }
    }
}

pub(super) fn run(args: &Batch) -> Result<Exit> {
    let began = Instant::now();
    let Call { puzzle, engine, .. } = args.puzzle.call(args.search.request(Question::Batch))?;
    args.search.check_format()?;
    if args.pairs {
        puzzle.require_lines("--pairs")?;
    }
    let folder = args
        .output
        .as_deref()
        .filter(|path| !is_standard(path) && (path.is_file() || !path.exists()))
        .map(|path| path.with_added_extension("checkpoints"));
    let engine = engine.with(|settings| {
        args.search.adjust(settings, false);
        let every = args.search.checkpoint_every.unwrap_or(Checkpoints::EVERY);
        settings.checkpoints =
            folder.clone().map(|folder| Checkpoints { home: CheckpointHome::Folder(folder), every });
    });
    let (mut feed, mut tally) =
        (Feed::new(&puzzle, args, engine.settings().search_memory()), Tally::default());
    let (results, output) = output_file::open(args, &puzzle, &mut feed, &mut tally)?;
    let kept = tally.cases();
    tally += sink::run(&engine, output, |feeder| {
        while let Some(cases) = feed.next_cases() {
            engine.expect_cases(feed.estimate().unwrap_or(feed.taken()).saturating_sub(kept));
            if let Some(all) = feed.estimate() {
                feeder.expect(all.saturating_sub(kept));
            }
            feeder.push(cases);
        }
        Ok(())
    });
    tally.raise(feed.worst_error());
    if let Some(results) = results.filter(|_| feed.worst_error() == Exit::Answered) {
        results.finish(feed.cases_in_all_shards(), feed.fingerprints())?;
        folder.inspect(|folder| remove_checkpoints(folder));
    }
    if feed.cases_in_all_shards() == 0 && feed.worst_error() == Exit::Answered {
        console::hint("the input holds no case");
    } else if console::is_terminal() {
        let kept = if kept > 0 { format!(" ({kept} from before)") } else { String::new() };
        let (cases, time) = (counted(tally.cases(), "case"), spell_duration(began.elapsed()));
        console::print(&format!("{cases}{kept} in {time}: {tally}\n"));
    }
    Ok(tally.exit())
}

/// Deletes our files, and the folder if that leaves it empty. What stays does no harm.
fn remove_checkpoints(folder: &Path) {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files
        .filter(|path| path.extension().is_some_and(|end| end == "checkpoint"))
        .for_each(|path| _ = std::fs::remove_file(path));
    let _ = std::fs::remove_dir(folder);
}
