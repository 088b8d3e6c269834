//! The moves of a definition played over the names of labels, sharing no code with the searches.

use fewest_space::Length;

use fewest_model::{Case, Definition, Move, Rule};

use fewest_formats::picture::{Palette, Row};
use fewest_formats::text::{self, padding, quoted};
use fewest_formats::{Fault, fault};

fn play(rule: &Rule, cells: &mut [&str]) {
    for cycle in &rule.cycles {
        for &cell in cycle.iter().skip(1) {
            cells.swap(cycle[0].into(), cell.into());
        }
    }
}

/// Plays each name's rule, and counts them if they reach the goal.
pub(super) fn replay<'a>(
    definition: &Definition,
    case: &Case,
    moves: impl Iterator<Item = (&'a str, Option<&'a Rule>)>,
) -> Result<Length, Fault> {
    let mut cells: Vec<&str> = case.start().names(definition).collect();
    let mut count = 0;
    for (name, rule) in moves {
        count += 1;
        let rule =
            rule.ok_or_else(|| fault!("move {count} is {}, which the definition lacks", quoted(name)))?;
        for &(cell, label) in &rule.when {
            let (cell, needed) = (usize::from(cell), definition.label_name(label));
            if cells[cell] != needed {
                return Err(fault!(
                    "move {count}, {name}, needs {needed} on cell {}, which holds {}",
                    cell + 1,
                    cells[cell]
                ));
            }
        }
        play(rule, &mut cells);
    }
    let is_solved =
        case.goal_names(definition).zip(cells).all(|(wanted, held)| wanted == "?" || wanted == held);
    if is_solved { Ok(count) } else { Err(fault!("the moves do not end at the goal")) }
}

/// The positions of a solution, to be drawn.
pub(super) struct Frames<'a> {
    /// The start, and the position after each move.
    pub(super) steps: Vec<Row<'a>>,
    pub(super) goal: Row<'a>,
}

impl<'a> Frames<'a> {
    pub(super) fn new(definition: &'a Definition, case: &'a Case, moves: &[Move]) -> Self {
        let mut labels: Vec<&str> = case.start().names(definition).collect();
        let mut steps = vec![Row { title: "start".into(), labels: labels.clone() }];
        for (number, step) in (1..).zip(moves) {
            let rule = &definition.rules()[step.index()];
            play(rule, &mut labels);
            steps.push(Row { title: format!("{number}: {}", rule.name), labels: labels.clone() });
        }
        Self { steps, goal: Row { title: "goal".into(), labels: case.goal_names(definition).collect() } }
    }

    pub(super) fn draw_ends(&self) -> String {
        let (start, goal) = (self.steps[0].labels.join(" "), self.goal.labels.join(" "));
        if start.len() + goal.len() <= 74 {
            format!("{start}  ->  {goal}\n")
        } else {
            format!("   {start}\n-> {goal}\n")
        }
    }

    /// A line for each position, with brackets round each run of labels that changed.
    pub(super) fn draw_steps(&self, palette: Palette) -> String {
        let title_width = self.steps.iter().map(|row| text::width(&row.title)).max().unwrap_or(0);
        let width = self.steps[0].labels.iter().map(|label| text::width(label)).max().unwrap_or(0);

        let mut text = String::new();
        for (row, before) in self.steps.iter().zip(self.steps[..1].iter().chain(&self.steps)) {
            let cells =
                row.labels.iter().zip(&before.labels).map(|(&label, &old)| (label.into(), label != old));
            let (gap, cells) = (padding(&row.title, title_width), palette.row(cells, width));
            text += &format!("{}{gap} {}\n", row.title, cells.trim_end_matches(' '));
        }
        text
    }
}
