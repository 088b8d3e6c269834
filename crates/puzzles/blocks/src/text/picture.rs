//! A solution as a wooden tray whose pieces slide.

use std::fmt::Write;

use fewest_formats::picture::Timeline;
use fewest_formats::picture::still::{Cell, Editing, Paint, Piece, Still, separator};
use fewest_formats::picture::svg::{INK, Svg, colour, escaped};
use fewest_space::ColdSort;

use super::Named;
use crate::Case;
use crate::board::{Board, EMPTY, STEPS, WALL};

/// The distance between cells, and the width of the tray's rim.
const PITCH: usize = 56;
const RIM: usize = 14;
/// A piece is its cells less this much on each side, and a stroke round those that rounds its corners.
const INSET: usize = 10;
const WOOD: &str = "#8b5e34";
const FLOOR: &str = "#f3e9d7";
const RED: &str = "#ef5350";

/// The solution in a loop, with the goal in small beside it. A viewer without animation shows the start.
pub(super) fn animation(case: &Case, moves: &[Named], caption: &str) -> String {
    let (width, height) = (case.start.columns * PITCH + 2 * RIM, case.start.rows() * PITCH + 2 * RIM);
    let mut svg = Svg::new(width + 28 + (width / 2).max(32), height.max(22 + height / 2) + 40, caption);
    let timeline = Timeline { steps: moves.len() };
    add_tray(&mut svg, case, (width, height));
    add_goal_marks(&mut svg, case);

    for name in case.start.names() {
        let mut at = (0.0, 0.0);
        let ways = moves.iter().enumerate().filter(|(_, step)| step.piece == name).map(|(index, step)| {
            let mut points = vec![at];
            for (_, down, right) in
                step.steps.chars().flat_map(|letter| STEPS.into_iter().find(|step| step.0 == letter))
            {
                at = (at.0 + (right * PITCH as isize) as f64, at.1 + (down * PITCH as isize) as f64);
                points.push(at);
            }
            (index, points)
        });
        let has_moves = moves.iter().any(|step| step.piece == name);
        let motion = if has_moves { timeline.motion((0.0, 0.0), ways) } else { String::new() };
        add_piece(&mut svg, &case.start, name, &fill(case, name), &motion);
    }
    let names: Vec<String> = moves.iter().map(Named::to_string).collect();
    timeline.add_counter(&mut svg, names.iter().map(String::as_str), width, height + 12);
    svg.note(width + 28, 14, "start", "goal");
    svg.add(format_args!(r#"<g transform="translate({} 22) scale(.5)">"#, width + 28));
    add_tray(&mut svg, case, (width, height));
    case.goal
        .names()
        .into_iter()
        .for_each(|name| add_piece(&mut svg, &case.goal, name, &fill(case, name), ""));
    svg.add(format_args!("</g>"));
    svg.finish()
}

/// The start, for a page. Two names that are not in use are among the paints.
pub(super) fn still(case: &Case) -> Still {
    let (board, mut ground) = (&case.start, Svg::bare());
    let size = (board.columns * PITCH + 2 * RIM, board.rows() * PITCH + 2 * RIM);
    add_tray(&mut ground, case, size);
    add_goal_marks(&mut ground, case);
    let mut names = board.names();
    names.cold_sort();
    let fresh = ('A'..='Z').chain('a'..='w').filter(|name| !names.contains(name)).take(2);
    let paints = [Paint::plain(EMPTY, FLOOR), Paint::plain(WALL, WOOD)].into_iter();
    let paints = paints.chain(names.iter().map(|&name| Paint::new(name, fill(case, name))));
    let paints = Vec::from_iter(paints.chain(fresh.map(|name| Paint::new(name, "#fff"))));
    let cell = |(cell, name): (usize, &char)| {
        let paint = paints.iter().position(|paint| paint.text.starts_with(*name)).unwrap_or(0);
        Cell::rectangle(corner(board, cell), (PITCH, PITCH), paint, separator(cell, board.columns, ["/", ""]))
    };
    let piece = |&name: &char| {
        // It is drawn in the top left corner, so that its markup is the same wherever it stands.
        let places = || board.cells_of(name).map(|cell| board.locate(cell));
        let (top, left) = places()
            .fold((usize::MAX, usize::MAX), |(top, left), (row, column)| (top.min(row), left.min(column)));
        let (mut alone, mut svg) = (Board { cells: vec![EMPTY; board.cells.len()], ..*board }, Svg::bare());
        places().for_each(|(row, column)| alone.cells[(row - top) * board.columns + column - left] = name);
        add_piece(&mut svg, &alone, name, &fill(case, name), "");
        Piece { at: ((left * PITCH) as f64, (top * PITCH) as f64), markup: svg.into_markup() }
    };
    let (cells, pieces) =
        (board.cells.iter().enumerate().map(cell).collect(), names.iter().map(piece).collect());
    Still {
        size,
        ground: ground.into_markup(),
        pieces,
        editing: Editing::Paint,
        cells,
        paints,
        after: String::new(),
    }
}

fn add_goal_marks(svg: &mut Svg, case: &Case) {
    for name in case.goal.names() {
        let outline = outline(&case.goal, name);
        svg.add(format_args!(r#"<path d="{outline}" {} opacity=".25"/>"#, paint(&fill(case, name), 16)));
    }
}

/// A lone piece of the goal is red, as in the toys. Alike pieces share a colour, but cars have their own.
fn fill(case: &Case, name: char) -> String {
    let (mut names, wanted) = (case.start.names(), case.goal.names());
    // In reading order, a piece would change its colour as it moves.
    names.cold_sort();
    if wanted == [name] {
        return RED.into();
    }
    let is_apart = |name: char| case.rules.cars || wanted.contains(&name);
    let first_alike = |name: char| {
        let is_alike = |&other: &char| {
            !is_apart(other) && !is_apart(name) && case.start.shape_of(other) == case.start.shape_of(name)
        };
        names.iter().copied().find(is_alike).unwrap_or(name)
    };
    let own = first_alike(name);
    let earlier =
        names.iter().filter(|&&other| other < own && wanted != [other] && first_alike(other) == other);
    colour(2 * earlier.count() as u64, 78)
}

fn corner(board: &Board, cell: usize) -> (usize, usize) {
    let (row, column) = board.locate(cell);
    (RIM + column * PITCH, RIM + row * PITCH)
}

fn add_tray(svg: &mut Svg, case: &Case, (width, height): (usize, usize)) {
    let (board, mut floor) = (&case.start, String::new());
    svg.add(format_args!(r#"<rect width="{width}" height="{height}" rx="{RIM}" fill="{WOOD}"/>"#));
    for (x, y) in
        (0..board.cells.len()).filter(|&cell| board.cells[cell] != WALL).map(|cell| corner(board, cell))
    {
        let _ = write!(floor, "M{x} {y}h{PITCH}v{PITCH}h-{PITCH}z");
    }
    svg.add(format_args!(r#"<path d="{floor}" {}/>"#, paint(FLOOR, 4)));
    let last_column = board.columns - 1;
    let red_car = if let [name] = case.goal.names()[..] { name } else { 'A' };
    let is_exit = |&cell: &usize| {
        cell % board.columns == last_column && cell > 0 && case.goal.cells[cell - 1] == red_car
    };
    let exits =
        case.goal.cells_of(red_car).filter(|cell| case.rules.cars && last_column > 0 && is_exit(cell));
    for (x, y) in exits.map(|cell| corner(board, cell)) {
        svg.add(format_args!(r#"<path d="M{} {y}h{RIM}v{PITCH}h-{RIM}z" fill="{FLOOR}"/>"#, x + PITCH));
    }
}

fn paint(colour: &str, stroke: usize) -> String {
    format!(r#"fill="{colour}" stroke="{colour}" stroke-width="{stroke}" stroke-linejoin="round""#)
}

/// A square for each cell of a piece, drawn out to the cells on its right and below.
fn outline(board: &Board, name: char) -> String {
    let (mut path, side) = (String::new(), PITCH - 2 * INSET);
    for cell in board.cells_of(name) {
        let has = |down, right| board.beside(cell, down, right).is_some_and(|cell| board.cells[cell] == name);
        let (x, y) = corner(board, cell);
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if has(down, 0) && has(0, right) && has(down, right) {
                let (width, height) = (side + right as usize * PITCH, side + down as usize * PITCH);
                let _ = write!(path, "M{} {}h{width}v{height}h-{width}z", x + INSET, y + INSET);
            }
        }
    }
    path
}

fn add_piece(svg: &mut Svg, board: &Board, name: char, fill: &str, motion: &str) {
    let corners: Vec<(usize, usize)> = board.cells_of(name).map(|cell| corner(board, cell)).collect();
    let (first, last) = (corners[0], corners[corners.len() - 1]);
    let is_within = |&(x, _): &(usize, usize)| (first.0..=last.0).contains(&x);
    let is_rectangle = corners.iter().all(is_within)
        && corners.len() == ((last.0 - first.0) / PITCH + 1) * ((last.1 - first.1) / PITCH + 1);
    let (x, y) = if is_rectangle {
        ((first.0 + last.0) / 2, (first.1 + last.1) / 2)
    } else {
        corners[corners.len() / 2]
    };
    let (outline, label) = (outline(board, name), escaped(&name.to_string()));
    svg.add(format_args!(
        r#"<g><path d="{outline}" {}/><path d="{outline}" {}/><text x="{}" y="{}" dy=".35em" text-anchor="middle" font-size="22" font-weight="600" fill="{INK}">{label}</text>{motion}</g>"#,
        paint("#5b4630", 17),
        paint(fill, 14),
        x + PITCH / 2,
        y + PITCH / 2
    ));
}
