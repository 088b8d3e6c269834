//! Boards of every shape, on a line and in a file of their own.

use fewest_formats::cases::{read_line, read_single};
use fewest_formats::{CellNumbers, Reading, Spelling};
use fewest_tiles::{Board, Shape};
use fewest_tiles::{Notation, TilesText};
use proptest::prelude::*;

use crate::{seeded, spelled};

fn boards() -> impl Strategy<Value = Board> {
    (1..7_usize, 1..7_usize).prop_flat_map(|(rows, columns)| {
        let tiles = Just((0..(rows * columns) as u16).collect::<Vec<_>>()).prop_shuffle();
        tiles.prop_map(move |tiles| Board::new(Shape::new(rows, columns).unwrap(), tiles.into()).unwrap())
    })
}

fn joined(tiles: &[u16], between: &str) -> String {
    tiles.iter().map(u16::to_string).collect::<Vec<_>>().join(between)
}

fn word(tiles: &[u16]) -> String {
    tiles.iter().filter_map(|&tile| char::from_digit(tile.into(), 36)).collect()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_written_board_reads_back_without_flags(board in boards()) {
        let (puzzle, mut text) = (TilesText::default(), Vec::new());
        puzzle.write_position(&board, &mut text);
        let case = read_line(&puzzle, std::str::from_utf8(&text).unwrap()).case.unwrap();
        prop_assert_eq!(case.start(), &board);
    }

    #[test]
    fn a_size_gives_bare_cells_their_shape(board in boards()) {
        let puzzle = TilesText::new(Some(board.shape()), Notation::Blank, None).unwrap();
        for line in [joined(board.tiles(), " "), joined(board.tiles(), ","), word(board.tiles())] {
            let case = read_line(&puzzle, &line).case;
            prop_assert_eq!(case.as_ref().map(|case| case.start()), Ok(&board), "{}", line);
        }
    }

    #[test]
    fn a_file_with_a_row_a_line_reads_back(board in boards(), with_goal: bool) {
        prop_assume!(!board.shape().is_line());
        let rows: String = board.tiles().chunks(board.shape().columns()).map(|row| joined(row, " ") + "\n").collect();
        let text = if with_goal { format!("{rows}\n{rows}") } else { rows };
        let case = read_single(&TilesText::default(), text.as_bytes()).unwrap().named.case;
        prop_assert_eq!(case.as_ref().map(|case| case.start()), Ok(&board), "{}", text);
        prop_assert!(!with_goal || case.unwrap().goal() == &board);
    }

    #[test]
    fn the_fast_path_agrees_with_the_full_reader(
        (spelling, [start, goal]) in prop::sample::select(&[(9, ""), (16, ""), (9, "  /"), (9, "   ")][..])
            .prop_flat_map(|(cells, gaps)| (Just(gaps), [0; 2].map(|_| Just(Vec::from_iter(0..cells)).prop_shuffle()))),
        between in prop::option::of(prop::sample::select(&[" ", "\t", "->", " -> "][..])),
        (place, stray) in (0..60_usize, "[ -~]"),
    ) {
        let spell = |board: &[u16]| -> String {
            let gaps = spelling.chars().cycle().map(String::from).chain(std::iter::repeat(String::new()));
            let text: String = word(board).chars().zip(gaps).map(|(cell, gap)| format!("{cell}{gap}")).collect();
            text.trim_end_matches([' ', '/']).into()
        };
        let between = between.map(|between| if spelling.is_empty() { between } else { " -> " });
        let goal = between.map(|between| between.to_owned() + &spell(&goal)).unwrap_or_default();
        let (puzzle, mut line) = (TilesText::default(), spell(&start) + &goal);
        let is_spoilt = place < line.len();
        if is_spoilt {
            line.replace_range(place..=place, &stray);
        }
        match puzzle.plain_case(line.as_bytes()) {
            Some(fast) => prop_assert_eq!(Ok(fast), read_line(&puzzle, &line).case),
            None => prop_assert!(is_spoilt, "{}", line),
        }
    }
}

#[test]
fn cells_are_the_case_that_their_text_is() {
    let puzzle = TilesText::default();
    for (count, columns, is_plain) in
        [(9, 9, true), (9, 3, true), (16, 16, true), (16, 4, true), (16, 2, false)]
    {
        let (mut numbers, columns) = (Vec::from_iter((0..count).rev()), columns.try_into().unwrap());
        let cells = CellNumbers { numbers: &numbers, columns };
        let read = puzzle.case(&cells.spell(), None).unwrap();
        assert_eq!(puzzle.plain_cells(cells), is_plain.then_some(read));
        // A tile twice, and one that is the right tile in its low bits.
        for wrong in [1, count - 1 + 256] {
            numbers[0] = wrong;
            assert_eq!(puzzle.plain_cells(CellNumbers { numbers: &numbers, columns }), None);
        }
    }
}

#[test]
fn every_layout_of_a_file_gives_the_same_board() {
    let puzzle = TilesText::default();
    for text in [
        "3\n 1  2  3\n 4  5  6\n 7  0  8\n",
        "# This puzzle is solvable\n3\n1 2 3 # top\n4 5 6\n7 0 8\n",
        "3 3\n1 2 3\n4 5 6\n7 0 8\n",
        "123\n456\n7.8\n",
        "[[1,2,3],\n [4,5,6],\n [7,0,8]]\n",
        "start:\n1 2 3\n4 5 6\n7 0 8\ngoal:\n1 2 3\n4 5 6\n7 8 0\n",
        "1234567.8\nordered\n",
    ] {
        let case = read_single(&puzzle, text.as_bytes()).unwrap().named.case.unwrap();
        assert_eq!(spelled(&puzzle, &case), "1 2 3/4 5 6/7 0 8 -> 1 2 3/4 5 6/7 8 0", "{text:?}");
    }
}

#[test]
fn named_goals_fit_the_board() {
    let puzzle = TilesText::default();
    for (name, board) in
        [("ordered", "1 2 3/4 5 0"), ("blank-first", "0 1 2/3 4 5"), ("snail", "1 2 3/0 5 4")]
    {
        let mut goal = Vec::new();
        puzzle.write_goal(&puzzle.case("5 4 3/2 1 0", Some(name)).unwrap(), &mut goal);
        assert_eq!(goal, board.as_bytes());
    }
}
