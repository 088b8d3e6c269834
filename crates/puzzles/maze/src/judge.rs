//! The judge of arrow mazes.

use fewest_engine::{Engine, SeededRandom};
use fewest_formats::Entry;
use fewest_formats::text::{decode, printable};
use fewest_interface::{Check, Edge, Failure, Judge, MOST_CASES};
use fewest_space::{Detail, Length, Outcome};

use crate::text::route;
use crate::{Crossing, Heading, Maze, MazeFile, Mazes, Sign, Turn, Walker, spell_walker};

pub(crate) const ABBOTT: Judge = Judge {
    name: "abbott",
    aliases: &["uva816"],
    about: "UVa 816: arrow mazes",
    detail: Detail::Canonical,
    check: Check::Exact(|line| !line.starts_with(' ')),
    cases: (12, MOST_CASES),
    generate,
    read: |source, run| {
        let (mut mazes, is_for_terminal) =
            (MazeFile::new(source).within(run.engine.settings().search_memory()), run.is_for_terminal);
        let safe = |name: Vec<u8>| {
            if is_for_terminal { printable(&decode(&name)).into_owned().into() } else { name }
        };
        let read = || Ok(mazes.next_maze()?.map(|entry| Entry { name: safe(entry.name), ..entry }));
        run.solve_each(Mazes, read, |_, name, maze, outcome, out| write_route(name, maze, outcome, out))
    },
};

/// Appends a maze's name and its route, ten crossings to a line.
fn write_route(name: &[u8], maze: &Maze, outcome: &Outcome<Heading>, out: &mut Vec<u8>) {
    out.extend_from_slice(name);
    match outcome {
        Outcome::Solved { .. } => {
            for (index, at) in route(maze, outcome.moves().unwrap_or_default()).enumerate() {
                let before = if index % 10 == 0 { "\n  " } else { " " };
                out.extend(format!("{before}({},{})", at.row, at.column).bytes());
            }
        }
        Outcome::Unsolvable(_) => out.extend_from_slice(b"\n  No Solution Possible"),
        Outcome::Stopped { .. } => out.extend_from_slice(b"\n  ?"),
    }
    out.push(b'\n');
}

/// The statement has mazes of up to 9x9 crossings, whose signs lead nowhere else.
fn generate(edges: &[Edge], random: &mut SeededRandom, engine: &Engine) -> Result<String, Failure> {
    let (mut text, mut solver) = (String::new(), engine.solver());
    for (number, &edge) in (1..).zip(edges) {
        let mut length = |maze: &Maze| solver.solve(&Mazes, maze).map(|answer| answer.outcome.length());
        let mut mazes = Vec::new();
        for _ in 0..if edge == Edge::Farthest { 200 } else { 20 } {
            let maze = random_maze(edge, random);
            mazes.push((length(&maze)?, maze));
        }
        let fit = |(length, _): &(Option<Length>, Maze)| match edge {
            Edge::Unsolvable => length.is_none().into(),
            Edge::Farthest => length.unwrap_or(0),
            Edge::Least | Edge::Random => length.is_some().into(),
        };
        let (_, Maze { entrance, goal, signs, .. }) =
            mazes.into_iter().max_by_key(fit).expect("some mazes were made");
        text += &format!("MAZE{number}\n{} {} {}\n", spell_walker(entrance), goal.row, goal.column);
        for signs in signs.chunk_by(|one, other| one.arrival.at == other.arrival.at) {
            text += &format!("{} {}", signs[0].arrival.at.row, signs[0].arrival.at.column);
            for turns in signs.chunk_by(|one, other| one.arrival == other.arrival) {
                text.extend(
                    [' ', turns[0].arrival.heading.letter()]
                        .into_iter()
                        .chain(turns.iter().map(|sign| char::from(b"FLR"[sign.turn as usize]))),
                );
            }
            text += " *\n";
        }
        text += "0\n";
    }
    Ok(text + "END\n")
}

fn random_maze(edge: Edge, random: &mut SeededRandom) -> Maze {
    let [rows, columns] =
        [(); 2].map(|()| if edge == Edge::Farthest { 9 } else { 2 + random.below(8) as u16 });
    let ahead = |Walker { at, heading }| {
        at.step(heading).filter(|next: &Crossing| next.row <= rows && next.column <= columns)
    };
    let crossings = (1..=rows).flat_map(|row| (1..=columns).map(move |column| Crossing { row, column }));
    let walkers: Vec<Walker> =
        crossings.flat_map(|at| Heading::ALL.map(|heading| Walker { at, heading })).collect();
    let entrances: Vec<Walker> = walkers.iter().copied().filter(|&walker| ahead(walker).is_some()).collect();
    let (entrance, anywhere) =
        (entrances[random.below(entrances.len())], walkers[random.below(walkers.len())].at);
    let signs = walkers.iter().flat_map(|&arrival| Turn::ALL.map(|turn| Sign { arrival, turn }));
    let stays_inside = |sign: &Sign| {
        ahead(Walker { heading: sign.arrival.heading.turned(sign.turn), ..sign.arrival }).is_some()
    };
    let signs = signs.filter(stays_inside).filter(|_| random.below(2) == 0).collect();
    Maze {
        entrance,
        goal: ahead(entrance).filter(|_| edge == Edge::Least).unwrap_or(anywhere),
        signs,
        is_too_large: false,
    }
}
