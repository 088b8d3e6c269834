//! Positions for people: each variable under its name, and a table as a grid.

use std::collections::HashMap;
use std::ops::Range;

use fewest_formats::Spelling;
use fewest_formats::picture::still::{Cell, Editing, Paint, Still, card};
use fewest_formats::picture::svg::{INK, Svg, colour, escaped};
use fewest_formats::picture::{Palette, Timeline, bands};
use fewest_formats::text::{decode, padding, printable, width};
use fewest_program::Case;

use super::VariableText;

const ROW_HEIGHT: usize = 34;
const NAME_HEIGHT: usize = 26;
/// A cell with more values than this is changed only as text.
const MOST_CHOICES: u32 = 64;

/// The positions of a solution.
pub(super) struct Frames<'a> {
    pub(super) text: &'a VariableText,
    pub(super) case: &'a Case,
    /// Each move, and the codes after it.
    pub(super) steps: Vec<(&'a str, Vec<u32>)>,
}

/// One variable, ready to be drawn.
struct Grid<'a> {
    name: &'a str,
    /// The cells of each row.
    rows: Vec<Range<usize>>,
    /// The columns of its widest value.
    cell_width: usize,
}

impl Frames<'_> {
    fn positions(&self) -> impl Iterator<Item = &Vec<u32>> {
        std::iter::once(&self.case.start).chain(self.steps.iter().map(|(_, codes)| codes))
    }

    fn grids(&self) -> Vec<Grid<'_>> {
        let (mut grids, mut end) = (Vec::new(), 0);
        for variable in &self.text.notation.variables {
            let first = end;
            let row = |cells| {
                end += cells;
                end - cells..end
            };
            let rows = variable.shape.rows().into_iter().map(row).collect();
            let names = self
                .positions()
                .flat_map(|codes| (first..end).map(|cell| self.text.name(cell, Some(codes[cell]))));
            grids.push(Grid {
                name: &variable.name,
                rows,
                cell_width: names.map(|name| width(&name)).max().unwrap_or(1),
            });
        }
        grids
    }

    pub(super) fn draw_ends(&self) -> String {
        let (mut start, mut goal) = (Vec::new(), Vec::new());
        self.text.write_start(self.case, &mut start);
        self.text.write_goal(self.case, &mut goal);
        let (start, goal) = (decode(&start), printable(&decode(&goal)).into_owned());
        if start.len() + goal.len() <= 74 {
            format!("{start}  ->  {goal}\n")
        } else {
            format!("   {start}\n-> {goal}\n")
        }
    }

    /// A frame for each position, with brackets round each run of values that changed.
    pub(super) fn draw_steps(&self, palette: Palette) -> String {
        let grids = self.grids();
        let row_width = |grid: &Grid<'_>, row: &Range<usize>| row.len() * (grid.cell_width + 1) + 1;
        let widths = grids
            .iter()
            .flat_map(|grid| grid.rows.iter().map(|row| row_width(grid, row)).chain([width(grid.name) + 2]));
        let frame_width = widths.max().unwrap_or(0);
        let frame = |(codes, before): (&Vec<u32>, &Vec<u32>)| {
            let mut lines = Vec::new();
            for grid in &grids {
                lines.extend(
                    (!grid.name.is_empty())
                        .then(|| format!(" {}{}", grid.name, padding(grid.name, frame_width - 1))),
                );
                for row in &grid.rows {
                    let cells = row
                        .clone()
                        .map(|cell| (self.text.name(cell, Some(codes[cell])), codes[cell] != before[cell]));
                    lines.push(
                        palette.row(cells, grid.cell_width) + &" ".repeat(frame_width - row_width(grid, row)),
                    );
                }
            }
            lines
        };
        let titles = (1..).zip(&self.steps).map(|(number, (name, _))| format!("{number}: {name}"));
        let frames = self.positions().zip(self.positions().take(1).chain(self.positions())).map(frame);
        bands(&Vec::from_iter(std::iter::once("start".into()).chain(titles).zip(frames)), frame_width)
    }

    /// One frame, whose cells change as the moves are played.
    pub(super) fn picture(&self, caption: &str) -> String {
        let (grids, timeline) = (self.grids(), Timeline { steps: self.steps.len() });
        let pitch = |grid: &Grid<'_>| 24 + 10 * grid.cell_width;
        let widths = grids.iter().flat_map(|grid| grid.rows.iter().map(|row| row.len() * pitch(grid)));
        let (full_width, mut top) = (widths.fold(240, usize::max), 0);
        let height: usize = grids.iter().map(|grid| NAME_HEIGHT + grid.rows.len() * ROW_HEIGHT).sum();
        let mut svg = Svg::new(full_width, height + 44, caption);
        for grid in &grids {
            svg.note(0, top + 18, "start", grid.name);
            top += NAME_HEIGHT;
            for row in &grid.rows {
                for (column, cell) in row.clone().enumerate() {
                    self.add_cell(&mut svg, cell, (column * pitch(grid), top, pitch(grid) - 4), timeline);
                }
                top += ROW_HEIGHT;
            }
        }
        timeline.add_counter(&mut svg, self.steps.iter().map(|&(name, _)| name), full_width, top + 12);
        svg.finish()
    }

    /// The start, for a page.
    pub(super) fn still(&self) -> Still {
        let (mut still, mut ground) = (Still { editing: Editing::Cycle, ..Still::default() }, Svg::bare());
        let mut families = HashMap::new();
        for grid in self.grids() {
            ground.note(0, still.size.1 + 18, "start", grid.name);
            let pitch = 34 + 10 * grid.cell_width;
            still.size = (still.size.0.max(8 * width(grid.name)), still.size.1 + NAME_HEIGHT);
            for row in grid.rows {
                for (column, cell) in row.clone().enumerate() {
                    let (values, code) = (self.text.values(cell), self.case.start[cell]);
                    let codes =
                        if values.count() <= MOST_CHOICES { 0..values.count() } else { code..code + 1 };
                    let first =
                        *families.entry((std::ptr::from_ref(values), codes.clone())).or_insert_with(|| {
                            let paint = |code: u32| Paint {
                                text: self.text.guarded(values.name(code)),
                                ..Paint::new(values.name(code), colour(code.into(), 85))
                            };
                            still.paints.extend(codes.clone().map(paint));
                            still.paints.len() - codes.len()
                        });
                    let (paint, extent) = (first + (code - codes.start) as usize, (pitch - 4, 40));
                    let drawn = Cell::rectangle(
                        (column * pitch, still.size.1),
                        extent,
                        paint,
                        if cell == 0 { "" } else { " " },
                    );
                    let ((x, y), markup) = (drawn.at, card(&still.paints[paint], extent));
                    ground.add(format_args!(r#"<g transform="translate({x} {y})">{markup}</g>"#));
                    still.cells.push(Cell { choices: first..first + codes.len(), ..drawn });
                }
                still.size = (still.size.0.max(row.len() * pitch), still.size.1 + 44);
            }
        }
        Still { ground: ground.into_markup(), ..still }
    }

    fn add_cell(&self, svg: &mut Svg, cell: usize, (x, y, width): (usize, usize, usize), timeline: Timeline) {
        let (codes, mut first) = (Vec::from_iter(self.positions().map(|codes| codes[cell])), 0);
        for run in codes.chunk_by(|one, other| one == other) {
            let (name, fill) = (escaped(&self.text.name(cell, Some(run[0]))), colour(run[0].into(), 85));
            let shown = if run.len() == codes.len() {
                String::new()
            } else {
                timeline.shown_at(first..first + run.len())
            };
            svg.add(format_args!(
                r#"<g opacity="{}"><rect x="{x}" y="{y}" width="{width}" height="30" rx="6" fill="{fill}"/><text x="{}" y="{}" font-size="16" text-anchor="middle" fill="{INK}">{name}</text>{shown}</g>"#,
                u8::from(first == 0), x + width / 2, y + 21
            ));
            first += run.len();
        }
    }
}
