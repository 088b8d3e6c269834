//! Decoding, judges, mazes, grids, sizes and times: nothing panics, and the size of a read never matters.

#![no_main]

use std::fmt::{Debug, Write};
use std::time::Duration;

use fewest::calls::judges;
use fewest_engine::{Engine, Settings};
use fewest_formats::Source;
use fewest_formats::text::{Lines, decode, printable, quoted, tidy};
use fewest_formats::units::{read_bytes, read_duration, spell_bytes, spell_duration};
use fewest_formats::{Entry, ReadError, Spelling};
use fewest_fuzz::{Choices, Trickle};
use fewest_interface::pipeline::{self, Collector};
use fewest_interface::{Failure, Judge, JudgeRun};
use fewest_maze::{Maze, Sign, Walker};
use fewest_maze::{MazeFile, MazeText, spell_walker};
use fewest_regions::{Counter, Neighbours, count_file};
use fewest_regions::{GridFile, Selection, plain_opening};
use fewest_tiles::read_size;
use std::sync::LazyLock;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    choices.pick(&[check_decoding, check_judge, check_mazes, check_grid, check_measures])(choices);
});

/// What `read` makes of the rest of the input, which must be the same from a file and from a pipe.
fn read_both_ways<T: Debug + PartialEq>(choices: &mut Choices<'_>, read: impl Fn(Trickle<'_>) -> T) -> T {
    let (step, bytes) = (1 + choices.below(8), choices.rest());
    let at_once = read(Trickle { bytes, step: usize::MAX });
    assert_eq!(read(Trickle { bytes, step }), at_once);
    at_once
}

/// The items before the end or the first fault, and that fault.
fn drain<T>(mut next: impl FnMut() -> Result<Option<T>, ReadError>) -> (Vec<T>, Option<String>) {
    let mut items = Vec::new();
    loop {
        match next() {
            Ok(Some(item)) => items.push(item),
            Ok(None) => return (items, None),
            Err(error) => return (items, Some(safe(error.to_string()))),
        }
    }
}

fn safe(message: String) -> String {
    assert!(!message.contains(char::is_control), "{message:?} would steer a terminal");
    message
}

fn lines(source: Trickle<'_>) -> Vec<String> {
    let mut lines = Lines::new(source);
    drain(|| Ok(lines.next_line()?.map(|line| decode(line.bytes).into_owned()))).0
}

fn check_decoding(choices: &mut Choices<'_>) {
    let (line_end, encoding) = (choices.pick(&["\n", "\r\n", "\r"]), choices.below(3));
    let found = read_both_ways(choices, lines);
    for line in &found {
        let tidied = tidy(line);
        assert_eq!(tidied.chars().count(), line.chars().count());
        assert_eq!(tidy(&tidied), tidied);
        safe(printable(line).into_owned() + &quoted(line));
    }
    let text = found.iter().fold(String::from('\u{FEFF}'), |text, line| text + line + line_end);
    let bytes: Vec<u8> = match encoding {
        0 => text.into_bytes(),
        1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    };
    assert_eq!(lines(Trickle { bytes: &bytes, step: 5 }), found);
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

fn check_judge(choices: &mut Choices<'_>) {
    let judge = choices.pick(&judges().collect::<Vec<_>>());
    // Which search proves a bound depends on the cases before, so messages are compared up to the bound.
    read_both_ways(choices, |source| {
        let Collector { records: answers, complaints: messages } = judged(judge, Box::new(source));
        (
            answers,
            Vec::from_iter(
                messages.into_iter().map(|message| safe(message).split(';').next().map(String::from)),
            ),
        )
    });
}

fn mazes(source: Trickle<'_>) -> Vec<Entry<Maze>> {
    let mut file = MazeFile::new(source);
    drain(|| Ok(file.next_maze()?)).0
}

fn check_mazes(choices: &mut Choices<'_>) {
    for entry in read_both_ways(choices, mazes) {
        match entry.case {
            Ok(maze) => {
                let text = spell_maze(&maze);
                let again = mazes(Trickle { bytes: text.as_bytes(), step: usize::MAX });
                assert!(again.iter().map(|entry| &entry.case).eq([&Ok(maze.clone())]), "{text}");
                if let Ok(svg) = MazeText.picture(&maze, &[], &format!("<script>{}", decode(&entry.name))) {
                    assert!(!svg.contains("<script"), "a name became markup");
                }
            }
            Err((_, fault)) => drop(safe(fault.to_string())),
        }
    }
}

fn spell_maze(maze: &Maze) -> String {
    let mut text = format!("maze\n{} {} {}\n", spell_walker(maze.entrance), maze.goal.row, maze.goal.column);
    for &Sign { arrival: Walker { at, heading }, turn } in &maze.signs {
        let turn = ['F', 'L', 'R'][turn as usize];
        writeln!(text, "{} {} {}{turn} *", at.row, at.column, heading.letter()).unwrap();
    }
    text + "0\n"
}

fn check_grid(choices: &mut Choices<'_>) {
    let selection =
        Selection::new(Some(choices.pick(&["@", "1", " ", ",#", "█", "1,2"])), None, false).unwrap();
    let (step, bytes) = (choices.byte(), choices.rest());
    let (rows, fault) = read_both_ways(&mut Choices::new(&[&[step], bytes].concat()), |source| {
        let mut grid = GridFile::new(source, selection.clone());
        drain(|| {
            Ok(grid.next_row()?.and_then(|row| {
                if let fewest_regions::Row::Bytes(bytes) = row { Some(bytes.to_vec()) } else { None }
            }))
        })
    });
    let marks = selection.marks();
    let mut counter = Counter::new(&marks, Neighbours::Eight);
    rows.iter().for_each(|row| counter.push_row(row).expect("the reader gives rows of one width"));

    // Where the fast path for plain files gives a count, the full reader gives the same.
    let Some((offset, size)) = plain_opening(bytes, &selection) else { return };
    let mut file = tempfile::tempfile().unwrap();
    std::io::Write::write_all(&mut file, bytes).unwrap();
    if let Some(count) = count_file(&file, offset, &marks, Neighbours::Eight, 1.try_into().unwrap()).unwrap()
        && size.is_none_or(|size| size.fits(count.rows, count.columns))
    {
        assert_eq!((count.regions, None), (counter.finish(), fault));
    }
}

fn check_measures(choices: &mut Choices<'_>) {
    let text = decode(choices.rest());
    if let Ok(shape) = read_size(&text) {
        assert_eq!(read_size(&shape.to_string()), Ok(shape));
    }
    // Sizes and times are written to one decimal place, and from a minute on in two units.
    if let Ok(bytes) = read_bytes(&text) {
        assert!(read_bytes(&spell_bytes(bytes)).unwrap().abs_diff(bytes) <= bytes / 16);
    }
    if let Ok(time) = read_duration(&text) {
        let spelled = spell_duration(time);
        if time < Duration::from_secs(60) {
            assert!(read_duration(&spelled).unwrap().abs_diff(time) <= time / 16 + Duration::from_micros(1));
        }
    }
}
