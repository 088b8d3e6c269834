//! No text makes a reader panic, loop, or lose count of its lines.

use fewest::calls::judges;
use fewest_cups::CupsText;
use fewest_engine::{Engine, Settings};
use fewest_formats::ReadError;
use fewest_formats::Source;
use fewest_formats::cases::read_single;
use fewest_interface::pipeline::{self, Collector};
use fewest_interface::{Failure, Judge, JudgeRun};
use fewest_maze::MazeFile;
use fewest_regions::{GridFile, Selection};
use fewest_tiles::TilesText;
use proptest::prelude::*;
use std::sync::LazyLock;

use crate::{read_file, seeded};

/// Pieces of every format, so that a jumble of them gets past the first check.
const PIECES: &str = "\n~\n~\n~\r~ ~ ~\t~,~;~:~#~\"~'~/~|~[~]~{~}~->~0~1~2~3~65535~99999999999999999999~.~*~@~W~N~EL~\
    END~12345678.~1 2 3~1 1 E 2 2\n~start~goal~id,start\n~{\"start\":~mirror~snail~é~好~：~\u{3000}~\u{FEFF}~\0";

fn jumbles() -> impl Strategy<Value = Vec<u8>> {
    let pieces: Vec<&[u8]> = PIECES.split('~').map(str::as_bytes).chain([&b"\xFF"[..], b"\xA3"]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

/// Reads until the end or an error, which must come within a step a byte and name a line of the text.
fn drain(text: &[u8], mut goes_on: impl FnMut() -> Result<bool, ReadError>) {
    let ending = (0..=text.len()).map(|_| goes_on()).find(|step| !matches!(step, Ok(true)));
    if let Err(error) = ending.expect("the reader ends") {
        assert!(
            matches!(error, ReadError::Input { line, .. } if (1..=text.len() as u64 + 1).contains(&line))
        );
    }
}

/// Runs a judge on an input, with searches too shallow to take any time.
fn judged(judge: &Judge, source: Source<'_>) -> Collector {
    static ENGINE: LazyLock<Engine> =
        LazyLock::new(|| Engine::new(Settings { max_length: Some(2), ..Settings::default() }));
    let (engine, mut collector) =
        (&ENGINE.with(|settings| settings.detail = judge.detail), Collector::default());
    pipeline::run(engine, &mut collector, |feeder| {
        let run = JudgeRun { feeder, engine, name: "", may_wait: false, is_for_terminal: true };
        (judge.read)(source, run).map_err(|error| Failure::reading("", error))
    });
    collector
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn case_files_keep_their_lines_in_order(text in jumbles(), pairs: bool) {
        for contents in [read_file(&TilesText::default(), &text, pairs), read_file(&CupsText::default(), &text, pairs)] {
            prop_assert!(contents.lines.is_sorted_by(|earlier, later| earlier < later));
        }
        drain(&text, || read_single(&TilesText::default(), &text[..]).map(|_| false));
        drain(&text, || read_single(&CupsText::default(), &text[..]).map(|_| false));
    }

    #[test]
    fn judges_and_grids_end_or_name_a_line(text in jumbles(), problem in prop::sample::select(judges().collect::<Vec<_>>())) {
        let source = &text[..];
        for message in judged(problem, Box::new(source)).complaints {
            let line = message.strip_prefix("line ").and_then(|rest| rest.split(':').next()?.parse().ok());
            prop_assert!(line.is_some_and(|line| (1..=text.len() + 1).contains(&line)), "{message}");
        }
        let (mut mazes, mut grid) = (MazeFile::new(source), GridFile::new(source, Selection::new(None, None, false).unwrap()));
        drain(source, || Ok(mazes.next_maze()?.is_some()));
        drain(source, || Ok(grid.next_row()?.is_some()));
    }
}
