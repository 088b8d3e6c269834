//! A maze with its arrows and its route.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use crate::{Crossing, Heading, Maze, Walker};

use crate::text::route;
use fewest_formats::picture::svg::{ACCENT, FAINT, INK, Svg};
use fewest_formats::{Fault, fault};

const PITCH: i32 = 128;
/// Half the side of a crossing.
const HALF: i32 = 42;
/// How far traffic keeps to the right, so that opposite arrows do not cover each other.
const LANE: i32 = 11;
const LONGEST_SIDE: u16 = 256;

/// Where the parts of a maze are drawn.
pub(super) struct Map<'a> {
    maze: &'a Maze,
    crossings: BTreeSet<Crossing>,
    pub(super) rows: RangeInclusive<u16>,
    pub(super) columns: RangeInclusive<u16>,
}

impl<'a> Map<'a> {
    pub(super) fn new(maze: &'a Maze) -> Result<Self, Fault> {
        let crossings: BTreeSet<Crossing> =
            maze.signs.iter().map(|sign| sign.arrival.at).chain([maze.entrance.at, maze.goal]).collect();
        let span = |coordinate: fn(&Crossing) -> u16| {
            crossings
                .iter()
                .map(coordinate)
                .fold((u16::MAX, 0), |(least, most), value| (least.min(value), most.max(value)))
        };
        let ((top, bottom), (left, right)) = (span(|at| at.row), span(|at| at.column));
        if maze.is_too_large || (bottom - top).max(right - left) >= LONGEST_SIDE {
            return Err(fault!(
                "a picture holds a maze of at most {LONGEST_SIDE} rows and columns; leave out --svg"
            ));
        }
        Ok(Self { maze, crossings, rows: top..=bottom, columns: left..=right })
    }

    pub(super) fn centre(&self, at: Crossing) -> (i32, i32) {
        let along = |place: u16, first: &u16| PITCH / 2 + PITCH * (i32::from(place) - i32::from(*first));
        (24 + along(at.column, self.columns.start()), 12 + along(at.row, self.rows.start()))
    }

    pub(super) fn size(&self) -> (usize, usize) {
        let (x, y) = self.centre(Crossing { row: *self.rows.end(), column: *self.columns.end() });
        ((x + PITCH / 2) as usize, (y + PITCH / 2) as usize)
    }

    /// The point on a walker's lane that lies `ahead` of the middle of its crossing.
    pub(super) fn lane(&self, Walker { at, heading }: Walker, ahead: i32) -> (i32, i32) {
        let ((x, y), (east, south)) = (self.centre(at), [(0, -1), (1, 0), (0, 1), (-1, 0)][heading as usize]);
        (x + east * ahead - south * LANE, y + south * ahead + east * LANE)
    }

    /// Where a walker comes into its crossing.
    pub(super) fn entry(&self, arrival: Walker) -> (i32, i32) {
        self.lane(arrival, -HALF)
    }

    fn through(&self, arrival: Walker, heading: Heading) -> String {
        let (from, to) = (self.entry(arrival), self.lane(Walker { heading, ..arrival }, HALF - 8));
        let bend = if matches!(arrival.heading, Heading::North | Heading::South) {
            (from.0, to.1)
        } else {
            (to.0, from.1)
        };
        match heading == arrival.heading {
            true => format!("{} {}L{} {}", from.0, from.1, to.0, to.1),
            false => format!("{} {}Q{} {} {} {}", from.0, from.1, bend.0, bend.1, to.0, to.1),
        }
    }

    /// The way of some moves, up to the last crossing that they leave.
    pub(super) fn path(&self, moves: &[Heading]) -> String {
        let (x, y) = self.lane(self.maze.entrance, 0);
        let turns = route(self.maze, moves).skip(1).zip(moves.windows(2));
        turns.fold(format!("M{x} {y}"), |path, (at, pair)| {
            path + "L" + &self.through(Walker { at, heading: pair[0] }, pair[1])
        })
    }

    /// The crossings and their signs.
    pub(super) fn add_to(&self, svg: &mut Svg) {
        let maze = self.maze;
        for (name, colour) in [("sign", FAINT), ("route", ACCENT)] {
            svg.add(format_args!(
            r#"<marker id="{name}" viewBox="0 0 8 8" refX="2" refY="4" markerWidth="4" markerHeight="4" orient="auto"><path d="M0 0L8 4L0 8z" fill="{colour}"/></marker>"#
        ));
        }
        for row in self.rows.clone() {
            svg.note(
                0,
                self.centre(Crossing { row, column: *self.columns.start() }).1 as usize + 4,
                "start",
                &row.to_string(),
            );
        }
        for column in self.columns.clone() {
            svg.note(
                self.centre(Crossing { row: *self.rows.start(), column }).0 as usize,
                12,
                "middle",
                &column.to_string(),
            );
        }
        for &at in &self.crossings {
            let ((x, y), side) = (self.centre(at), 2 * HALF);
            let (fill, word) = match (at == maze.entrance.at, at == maze.goal) {
                (true, true) => ("#bbf7d0", "start, goal"),
                (false, true) => ("#bbf7d0", "goal"),
                (true, false) => ("#fde68a", "start"),
                (false, false) => ("#f3f4f6", ""),
            };
            svg.add(format_args!(
                r#"<rect x="{}" y="{}" width="{side}" height="{side}" rx="14" fill="{fill}"/>"#,
                x - HALF,
                y - HALF
            ));
            if !word.is_empty() {
                svg.add(format_args!(
                    r#"<text x="{}" y="{}" font-size="12" font-weight="600" fill="{INK}">{word}</text>"#,
                    x - HALF - 4,
                    y + HALF + 14
                ));
            }
        }
        svg.add(format_args!(r#"<g fill="none" stroke="{FAINT}" stroke-width="2" marker-end="url(#sign)">"#));
        let mut drawn = HashSet::new();
        for sign in maze.signs.iter().filter(|sign| drawn.insert((sign.arrival, sign.turn))) {
            svg.add(format_args!(
                r#"<path d="M{}"/>"#,
                self.through(sign.arrival, sign.arrival.heading.turned(sign.turn))
            ));
        }
        svg.add(format_args!("</g>"));
    }
}

pub(crate) fn maze(maze: &Maze, moves: &[Heading], caption: &str) -> Result<String, Fault> {
    let map = Map::new(maze)?;
    let (mut svg, path) = (Svg::new(map.size().0, map.size().1, caption), map.path(moves));
    map.add_to(&mut svg);
    let (x, y) = match moves.last() {
        Some(&heading) => map.lane(Walker { at: maze.goal, heading }, -12),
        None => map.lane(maze.entrance, HALF),
    };
    svg.add(format_args!(r#"<path d="{path}L{x} {y}" fill="none" stroke="{ACCENT}" stroke-width="4" stroke-linecap="round" marker-end="url(#route)"/>"#));
    if !moves.is_empty() {
        svg.add(format_args!(
            r##"<circle r="7" fill="{ACCENT}" stroke="#fff" stroke-width="2"><animateMotion path="{path}L{x} {y}" dur="{}s" repeatCount="indefinite"/></circle>"##,
            moves.len() as f64 / 2.0
        ));
    }
    Ok(svg.finish())
}
