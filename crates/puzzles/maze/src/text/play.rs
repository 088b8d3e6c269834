//! A maze for a person who walks it.

use std::collections::HashMap;
use std::fmt::Write;

use fewest_formats::picture::still::{Cell, Choice, Editing, Paint, Piece, Still, View};
use fewest_formats::picture::svg::{ACCENT, GROUND, Svg};
use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};

use super::picture::Map;
use super::spell_walker;
use crate::{Crossing, Heading, Maze, Turn, Walker};

/// The maze after the moves of these names.
pub(super) fn view(maze: &Maze, played: &[String]) -> Result<View, Fault> {
    let (map, mut turns) = (Map::new(maze)?, HashMap::<Walker, usize>::new());
    maze.signs.iter().for_each(|sign| *turns.entry(sign.arrival).or_default() |= 1 << sign.turn as usize);
    let ahead = |walker: Walker, heading| walker.at.step(heading).map(|at| Walker { at, heading });
    let (mut walker, mut entrance, mut moves) = (maze.entrance, maze.entrance, Vec::new());
    let mut next = Vec::from_iter(ahead(walker, walker.heading));
    for name in played {
        let chosen = next.iter().find(|next| *name == next.heading.letter().to_string());
        let chosen = *chosen
            .ok_or_else(|| fault!("move {}, {}, is not allowed there", moves.len() + 1, quoted(name)))?;
        (entrance, walker) = (Walker { heading: chosen.heading, ..walker }, chosen);
        moves.push(walker.heading);
        let allowed = allowed(turns.get(&walker).copied().unwrap_or(0));
        next = allowed.filter_map(|turn| ahead(walker, walker.heading.turned(turn))).collect();
    }
    let point = |(x, y): (i32, i32)| (f64::from(x), f64::from(y));
    let (mut ground, here) =
        (Svg::bare(), if moves.is_empty() { map.lane(walker, 0) } else { map.entry(walker) });
    map.add_to(&mut ground);
    let way = format!("{}L{} {}", map.path(&moves), here.0, here.1);
    ground.add(format_args!(
        r#"<path d="{way}" fill="none" stroke="{ACCENT}" stroke-width="4" opacity=".5"/>"#
    ));
    let markup = format!(r##"<circle r="14" fill="{ACCENT}" stroke="#fff" stroke-width="3"/>"##);
    let still = Still {
        ground: ground.into_markup(),
        pieces: vec![Piece { at: point(here), markup }],
        ..signs(&map, &turns, Maze { signs: Vec::new(), entrance, ..*maze })
    };
    // A maze begins with a forced step, so the rest of a walk is the maze that is entered one step earlier.
    let spelled = still.cells.iter().map(|cell| cell.before.clone() + &still.paints[cell.paint].text);
    let choice = |&next: &Walker| Choice {
        name: next.heading.letter().into(),
        slide: Some((0, point(map.entry(next)))),
    };
    Ok(View {
        start: String::from_iter(spelled) + &still.after,
        still,
        repeated: moves.len().min(1),
        length: moves.len() as u64,
        is_solved: !moves.is_empty() && walker.at == maze.goal,
        moves: next.iter().map(choice).collect(),
        ..View::default()
    })
}

/// The turns of a set that has a bit for each.
fn allowed(set: usize) -> impl Iterator<Item = Turn> {
    Turn::ALL.into_iter().filter(move |&turn| set >> turn as usize & 1 == 1)
}

/// A cell for each way into each crossing, which holds the turns that are allowed there.
fn signs(map: &Map<'_>, turns: &HashMap<Walker, usize>, Maze { entrance, goal, .. }: Maze) -> Still {
    let paint =
        |set| Paint::new(String::from_iter(allowed(set).map(|turn| ['F', 'L', 'R'][turn as usize])), GROUND);
    let (paints, after) = ((0..8).map(paint).collect(), " *\n0\n".into());
    let mut still = Still { size: map.size(), editing: Editing::Cycle, paints, after, ..Still::default() };
    let mut before = format!("maze\n{} {} {}\n", spell_walker(entrance), goal.row, goal.column);
    for at in map.rows.clone().flat_map(|row| map.columns.clone().map(move |column| Crossing { row, column }))
    {
        let _ = write!(before, "{} {}", at.row, at.column);
        for (heading, (right, down)) in Heading::ALL.into_iter().zip([(0, 34), (-38, 0), (0, -34), (38, 0)]) {
            let ((x, y), paint) = (map.centre(at), turns.get(&Walker { at, heading }).copied().unwrap_or(0));
            let (corner, text) = (
                ((x + right - 23) as usize, (y + down - 16) as usize),
                format!("{before} {}", heading.letter()),
            );
            still.cells.push(Cell { choices: 0..8, ..Cell::rectangle(corner, (46, 32), paint, &text) });
            before.clear();
        }
        before += " *\n";
    }
    still
}
