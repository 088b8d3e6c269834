//! A case after the moves that a person has made.

use std::any::Any;

use fewest_engine::Engine;
use fewest_formats::fault;
use fewest_formats::picture::still::{Choice, Piece, Point, View};
use fewest_formats::text::{decode, quoted};

use crate::guide::SharedCase;
use crate::{CaseInput, Puzzle, Result};

/// With more pieces and moves than this, multiplied, a move is chosen only by its name.
const MOST_COMPARED: usize = 4096;

impl Puzzle {
    /// Plays the moves of these names, and draws the position that they reach.
    pub fn view(&self, input: CaseInput<'_>, played: &[String], engine: &Engine) -> Result<View> {
        self.refuse_ambiguity("playing")?;
        let (puzzle, text, (_, case)) = (&self.joined, self.joined.text(), self.read_case(input, engine)?);
        if let Some(view) = text.own_view(&*case, played) {
            return Ok(view?);
        }
        let spelled = |write: &dyn Fn(&mut Vec<u8>)| {
            let mut text = Vec::new();
            write(&mut text);
            decode(&text).into_owned()
        };
        let goal_of = |case: &dyn Any| spelled(&|out| text.write_goal(case, out));
        let start_of = |case: &dyn Any| spelled(&|out| puzzle.write_start(case, out));
        let (goal, mut case, mut length) = (goal_of(&*case), SharedCase::from(case), 0_u64);
        for (number, name) in (1..).zip(played) {
            let named = puzzle.named_children(&*case).into_iter().find(|(legal, ..)| legal == name);
            let (_, cost, child) =
                named.ok_or_else(|| fault!("move {number}, {}, is not allowed there", quoted(name)))?;
            (case, length) = (child, length.saturating_add(cost));
        }
        // A child is made for a search, and may lack what drawing needs.
        let draw = |case: &dyn Any| text.still(&*text.case(&start_of(case), Some(&goal))?);
        let (start, still, children) = (start_of(&*case), draw(&*case)?, puzzle.named_children(&*case));
        let compares = (1..=MOST_COMPARED).contains(&(children.len() * still.pieces.len()));
        let choice = |(name, _, child): (String, _, SharedCase)| {
            let after = compares.then(|| draw(&*child).ok()).flatten();
            Choice { name, slide: after.and_then(|after| slide(&still.pieces, &after.pieces)) }
        };
        Ok(View {
            moves: children.into_iter().map(choice).collect(),
            needs_goal: !text.case(&start, None).is_ok_and(|alone| goal_of(&*alone) == goal),
            is_solved: puzzle.is_solved(&*case, engine),
            still,
            start,
            goal: Some(goal),
            repeated: 0,
            length,
        })
    }
}

/// The only piece that has moved, and where to.
fn slide(before: &[Piece], after: &[Piece]) -> Option<(usize, Point)> {
    let mut gone = (0..before.len()).filter(|&piece| !after.contains(&before[piece]));
    let piece = gone.next().filter(|_| gone.next().is_none())?;
    Some((piece, after.iter().find(|piece| !before.contains(piece))?.at))
}
