//! Boards as text, with moves that are runs.

use fewest_formats::picture::Palette;
use fewest_formats::picture::still::Still;
use fewest_formats::{Fault, Measure, Reading, Spelling};
use fewest_space::Length;

use crate::{Board, Case, Direction, Metric, Run, TilesText};

pub(crate) struct RunText(pub(crate) TilesText);

fn steps(moves: &[Run]) -> Vec<Direction> {
    moves.iter().flat_map(|run| std::iter::repeat_n(run.direction, run.steps.into())).collect()
}

impl Spelling for RunText {
    type Case = Case;
    type Move = Run;

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        self.0.write_start(case, out);
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        self.0.write_goal(case, out);
    }

    fn write_moves(&self, case: &Case, moves: &[Run], out: &mut Vec<u8>) {
        for (place, run) in moves.iter().enumerate() {
            out.extend((place > 0 && self.0.metric == Metric::Multi).then_some(b' '));
            self.0.write_moves(case, &[run.direction], out);
            if run.steps > 1 {
                out.extend(run.steps.to_string().bytes());
            }
        }
    }

    fn measure(&self) -> Measure {
        if self.0.metric == Metric::Heavy { Measure::Cost } else { Measure::Moves }
    }

    fn legend(&self) -> Option<&'static str> {
        self.0.legend()
    }

    fn draw_case(&self, case: &Case) -> String {
        self.0.draw_case(case)
    }

    fn draw_steps(&self, case: &Case, moves: &[Run], palette: Palette) -> String {
        self.0.draw_steps(case, &steps(moves), palette)
    }

    fn still(&self, case: &Case) -> Result<Still, Fault> {
        self.0.still(case)
    }

    fn picture(&self, case: &Case, moves: &[Run], caption: &str) -> Result<String, Fault> {
        self.0.picture(case, &steps(moves), caption)
    }
}

impl Reading for RunText {
    type Position = Board;

    fn start_of(&self, case: Case) -> Board {
        self.0.start_of(case)
    }

    fn write_position(&self, board: &Board, out: &mut Vec<u8>) {
        self.0.write_position(board, out);
    }

    fn position(&self, text: Option<&str>) -> Result<Board, Fault> {
        self.0.position(text)
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        self.0.case(start, goal)
    }

    fn case_without_arrow(&self, text: &str) -> Result<Case, Fault> {
        self.0.case_without_arrow(text)
    }

    fn running_number<'a>(&self, start: &'a str) -> Option<(&'a str, &'a str)> {
        self.0.running_number(start)
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        self.0.case_in_lines(lines)
    }

    fn line_at_fault(&self, lines: &[&str]) -> Option<usize> {
        self.0.line_at_fault(lines)
    }

    fn doubt_about_lines(&self, lines: &[&str]) -> Option<&'static str> {
        self.0.doubt_about_lines(lines)
    }

    fn doubt(&self, case: &Case, is_unsolvable: bool) -> Option<&'static str> {
        self.0.doubt(case, is_unsolvable)
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<Length, Fault> {
        self.0.replay(case, moves)
    }
}
