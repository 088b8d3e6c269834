//! No text makes a reader panic, loop, or lose count of its lines.

use fewest_formats::ReadError;
use fewest_formats::cases::read_single;
use fewest_formats::cups::CupsText;
use fewest_formats::grid::{GridFile, MarkText};
use fewest_formats::judge::{CupsCases, Format, GridCounts, PROBLEMS, TilesCases};
use fewest_formats::maze::MazeFile;
use fewest_formats::tiles::TilesText;
use proptest::prelude::*;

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
    fn judges_and_grids_end_or_name_a_line(text in jumbles(), problem in prop::sample::select(&PROBLEMS[..])) {
        let source = &text[..];
        match problem.format {
            Format::Tiles(format) => {
                let mut cases = TilesCases::new(format, source);
                drain(source, || Ok(cases.next_case()?.is_some()));
            }
            Format::Cups => {
                let mut cases = CupsCases::new(source);
                drain(source, || Ok(cases.next_case()?.is_some()));
            }
            Format::Regions(format) => {
                let mut grids = GridCounts::new(format, source);
                drain(source, || Ok(grids.next_count()?.is_some()));
            }
            Format::Maze => {}
        }
        let (mut mazes, mut grid) = (MazeFile::new(source), GridFile::new(source, MarkText::new("@").unwrap()));
        drain(source, || Ok(mazes.next_maze()?.is_some()));
        drain(source, || Ok(grid.next_row()?.is_some()));
    }
}
