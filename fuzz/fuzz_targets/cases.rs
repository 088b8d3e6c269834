//! Positions, case files and records: nothing panics, and what is written reads back the same.

#![no_main]

use std::fmt::Debug;

use fewest_cups as cups;
use fewest_cups::CupsText;
use fewest_formats::cases::{CaseFile, Parser, read_line, read_single};
use fewest_formats::picture::Palette;
use fewest_formats::record::{Claim, Format, Origin, Recorder, Searched, Status, Unconfirmed};
use fewest_formats::text::{decode, is_decoded, tidy};
use fewest_formats::{Named, Reading};
use fewest_fuzz::model::cups::Jumping;
use fewest_fuzz::model::tiles::Sliding;
use fewest_fuzz::model::{self, Model};
use fewest_fuzz::{Choices, Trickle};
use fewest_space::{Outcome, Proof};
use fewest_tiles as tiles;
use fewest_tiles::{Direction, Shape};
use fewest_tiles::{Notation, TilesText};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    choices.pick(&[read_tiles, read_cups, write_tiles, write_cups])(choices);
});

fn read_tiles(choices: &mut Choices<'_>) {
    let size = choices.pick(&[None, Some((2, 2)), Some((3, 3)), Some((2, 3)), Some((1, 4))]);
    let size = size.map(|(rows, columns)| Shape::new(rows, columns).unwrap());
    let goal = choices.pick(&[None, Some("snail"), Some("blank-first"), Some("1 1/2 0")]);
    if let Ok(puzzle) = TilesText::new(size, Notation::Blank, goal) {
        check_text(&puzzle, &TilesText::default(), choices);
    }
}

fn read_cups(choices: &mut Choices<'_>) {
    let goal = choices.pick(&[None, Some("mirror"), Some("W*B")]);
    check_text(&CupsText::new(cups::Rules::default(), goal).unwrap(), &CupsText::default(), choices);
}

fn write_tiles(choices: &mut Choices<'_>) {
    let puzzle = TilesText::new(None, choices.pick(&[Notation::Blank, Notation::Tile]), None).unwrap();
    let (model, shape) = (Sliding(Direction::ALL), model::tiles::shape(40, choices));
    let start = model::tiles::board(shape, choices);
    let (moves, goal) = solution(&model, &start, choices);
    check_solution(&puzzle, &tiles::Case::new(start, goal).unwrap(), moves, choices);
}

fn write_cups(choices: &mut Choices<'_>) {
    let (model, start) = (Jumping::draw(choices), model::cups::row(24, choices));
    let (moves, goal) = solution(&model, &start, choices);
    let case = cups::Case::new(start, goal, model.0).unwrap();
    check_solution(&CupsText::new(model.0, None).unwrap(), &case, moves, choices);
}

/// A few moves from `start`, and where they lead.
fn solution<M: Model>(
    model: &M,
    start: &M::Position,
    choices: &mut Choices<'_>,
) -> (Vec<M::Move>, M::Position) {
    let path = model.walk(start, choices.below(4), choices);
    let step = |pair: &[_]| model.moves(&pair[0]).into_iter().find(|(_, after)| *after == pair[1]).unwrap().0;
    (path.windows(2).map(step).collect(), path[path.len() - 1].clone())
}

/// Reads the rest of the input in one of the ways that text arrives. `flagless` reads back what was understood.
fn check_text<P>(puzzle: &P, flagless: &P, choices: &mut Choices<'_>)
where
    P: Reading<Case: Debug + PartialEq, Position: Debug + PartialEq>,
{
    let (way, step, bytes) = (choices.below(6), choices.pick(&[usize::MAX, 1, 7]), choices.rest());
    let cases = match way {
        0 | 1 => read_file(puzzle, Trickle { bytes, step }, way == 1),
        2 => read_single(puzzle, Trickle { bytes, step }).into_iter().map(|single| single.named).collect(),
        3 => {
            let text = decode(bytes);
            let named = read_line(puzzle, &text).into_owned();
            if let Some(quickly) = puzzle.plain_case(bytes) {
                assert_eq!(Named::anonymous(Ok(quickly)), named, "the fast path differs");
            }
            vec![named]
        }
        4 => {
            if let Ok(position) = puzzle.position(Some(&tidy(&decode(bytes)))) {
                let mut written = Vec::new();
                puzzle.write_position(&position, &mut written);
                assert_eq!(flagless.position(Some(str::from_utf8(&written).unwrap())), Ok(position));
            }
            Vec::new()
        }
        _ => {
            let verdict = Claim::read(bytes).and_then(|claim| claim.replay(puzzle));
            verdict.into_iter().flatten().map(|(case, _)| Named::anonymous(Ok(case)).typed()).collect()
        }
    };
    for Named { id, case } in cases.iter().take(4) {
        let origin =
            Origin { line: Some(1), id: id.as_deref().filter(|id| is_decoded(id)), ..Origin::default() };
        match case {
            Ok(case) => check_records(flagless, origin, case, &Outcome::Unsolvable(Proof::Exhausted)),
            Err(fault) => Format::ALL.into_iter().for_each(|format| {
                let mut record = Vec::new();
                Recorder { format, ..Recorder::default() }.write(origin, Err(fault), &mut record);
                assert_one_line(&record);
            }),
        }
    }
}

fn check_solution<P>(puzzle: &P, case: &P::Case, moves: Vec<P::Move>, choices: &mut Choices<'_>)
where
    P: Reading<Case: Debug + PartialEq>,
{
    let id = decode(choices.rest());
    let svg = puzzle.picture(case, &moves, &format!("<script>{id}")).unwrap();
    assert!(!svg.contains("<script"), "a name became markup");
    assert!(!puzzle.draw_steps(case, &moves, Palette::Plain).is_empty());
    let origin = Origin { id: Some(&*id).filter(|id| !id.is_empty() && is_decoded(id)), ..Origin::default() };
    check_records(puzzle, origin, case, &Outcome::solved(moves));
}

/// Each record is one line. JSON and CSV read back as the case, and are known again by `--resume`.
fn check_records<P>(puzzle: &P, origin: Origin<'_>, case: &P::Case, outcome: &Outcome<P::Move>)
where
    P: Reading<Case: Debug + PartialEq>,
{
    for format in Format::ALL {
        let (recorder, mut record) = (Recorder { format, ..Recorder::default() }, Vec::new());
        recorder.write(origin, Ok(&Searched::new(puzzle, case, outcome, None)), &mut record);
        assert_one_line(&record);
        if !matches!(format, Format::Jsonl | Format::Csv) {
            continue;
        }
        assert_eq!(recorder.status_in(&record, puzzle, origin, Some(case)), Some(Status::of(outcome)));
        let file = recorder.header() + str::from_utf8(&record).unwrap();
        let [read] = &read_file(puzzle, file.as_bytes(), false)[..] else { panic!("not one case: {file}") };
        assert_eq!(read.case.as_ref(), Ok(case), "{file}");
        if format == Format::Jsonl {
            assert_eq!(read.id.as_deref(), origin.id, "{file}");
            let (read, claim) = Claim::read(&record).unwrap().replay(puzzle).unwrap().unwrap();
            assert_eq!(
                (fewest_formats::typed(&*read), claim),
                (case, outcome.length().map_or(Unconfirmed::Unsolvable, Unconfirmed::AtLeast))
            );
        }
    }
}

fn read_file<P: Reading>(
    puzzle: &P,
    source: impl std::io::Read,
    pairs: bool,
) -> Vec<Named<'static, P::Case>> {
    let (mut file, mut parser) = (CaseFile::new(puzzle, source).in_pairs(pairs), Parser::default());
    let (mut cases, mut lines) = (Vec::new(), Vec::new());
    while let Some(chunk) = file.next_chunk().unwrap() {
        cases.extend((0..chunk.len()).map(|index| parser.read(puzzle, &chunk, index).typed().into_owned()));
        lines.extend((0..chunk.len()).map(|index| chunk.line(index)));
    }
    assert!(lines.is_sorted_by(|one, next| one < next), "cases left their order: {lines:?}");
    cases
}

fn assert_one_line(record: &[u8]) {
    let text = str::from_utf8(record).unwrap();
    let line = text.strip_suffix('\n').expect("a record ends its line");
    assert!(!line.contains(|character| character < ' ' && character != '\t'), "{text:?}");
}
