//! Small random puzzles, with rules written a second time, against every search.

use std::collections::HashSet;

use fewest_engine::{Algorithm, Engine, Settings};
use fewest_interface::{CaseInput, NamedSource, Rules, Start};
use fewest_space::{Detail, Outcome};

/// The piece in each slot, and its twist unless that is ignored.
type Position = Vec<(usize, Option<usize>)>;
/// The source of each slot, and the twist that it adds.
type Move = Vec<(usize, usize)>;

struct Model {
    twists: usize,
    solved: Position,
    moves: Vec<Move>,
    bans: Vec<(usize, usize)>,
}

impl Model {
    /// Half of them have each move in every rotation of their slots, and so have symmetries.
    fn new(below: &mut dyn FnMut(usize) -> usize) -> Self {
        let (slots, twists) = [(4, 3), (5, 2), (6, 1), (7, 1), (3, 4), (6, 2)][below(6)];
        let (kinds, ignored) = ([slots, slots, 3][below(3)].min(slots), below(3) * below(2));
        let solved = (0..slots)
            .map(|slot| (slot % kinds, (slot % kinds >= ignored).then(|| below(twists) * below(2))))
            .collect();
        let mut moves = Vec::new();
        for _ in 0..2 {
            let mut pulls: Move = (0..slots).map(|slot| (slot, 0)).collect();
            for _ in 0..=below(2) {
                let (one, other) = (below(slots), below(slots));
                pulls.swap(one, other);
                pulls[one].1 = below(twists);
            }
            moves.push(pulls);
        }
        if below(2) == 0 {
            let turned = |by: usize| {
                (0..slots)
                    .map(|slot| moves[0][(slot + by) % slots])
                    .map(|(source, twist)| ((source + slots - by) % slots, twist))
                    .collect()
            };
            moves = (0..slots).map(turned).collect();
        }
        moves.push((0..slots).map(|slot| ((slot + 1) % slots, 0)).collect());
        Self {
            twists,
            solved,
            moves,
            bans: (0..below(3) * below(2)).map(|_| (below(slots), below(kinds))).collect(),
        }
    }

    fn text(&self) -> String {
        let line = |words: Vec<String>| words.join(" ") + "\n";
        let mut text = format!("Set P {} {}\nStartState\nP\n", self.solved.len(), self.twists);
        text += &line(self.solved.iter().map(|(piece, _)| piece.to_string()).collect());
        text += &line(
            self.solved
                .iter()
                .map(|(_, twist)| twist.map_or("?".into(), |twist| twist.to_string()))
                .collect(),
        );
        for (name, pulls) in ('A'..).zip(&self.moves) {
            text += &format!("End\nMoveTransformation {name}\nP\n");
            text += &line(pulls.iter().map(|(source, _)| source.to_string()).collect());
            text += &line(pulls.iter().map(|(_, twist)| twist.to_string()).collect());
        }
        self.bans.iter().fold(text + "End\n", |text, (slot, piece)| {
            text + &format!("Illegal P {} {}\n", slot + 1, piece + 1)
        })
    }

    fn layers(&self, is_quarter: bool) -> Vec<u64> {
        let play = |position: &Position, pulls: &Move| -> Position {
            pulls
                .iter()
                .map(|&(source, by)| {
                    (position[source].0, position[source].1.map(|twist| (twist + by) % self.twists))
                })
                .collect()
        };
        let (mut seen, mut layer, mut counts) =
            (HashSet::from([self.solved.clone()]), vec![self.solved.clone()], Vec::new());
        while !layer.is_empty() {
            counts.push(layer.len() as u64);
            for (position, pulls) in std::mem::take(&mut layer)
                .iter()
                .flat_map(|position| self.moves.iter().map(move |pulls| (position, pulls)))
            {
                let mut powers: Vec<Position> =
                    std::iter::successors(Some(play(position, pulls)), |power| Some(play(power, pulls)))
                        .take_while(|power| power != position)
                        .collect();
                if is_quarter && powers.len() > 2 {
                    powers.drain(1..powers.len() - 1);
                }
                layer.extend(powers.into_iter().filter(|child| {
                    self.bans.iter().all(|&(slot, piece)| child[slot].0 != piece)
                        && seen.insert(child.clone())
                }));
            }
        }
        counts
    }
}

/// Makes a puzzle from the choices of `below`, and panics if any search of it is wrong.
pub(crate) fn check(below: &mut dyn FnMut(usize) -> usize) {
    let (model, is_quarter) = (Model::new(below), below(2) == 0);
    let (text, flags) =
        (model.text(), [("metric".into(), if is_quarter { "quarter" } else { "half" }.into())].into());
    let puzzle =
        (fewest_twisty::TWS.open)(Rules { flags, file: Some(NamedSource::of_text(&text)), memory: None })
            .unwrap();
    let engine = Engine::new(Settings {
        detail: Detail::Canonical,
        memory: 1 << 28,
        max_length: Some(40),
        ..Settings::default()
    });
    let census = puzzle.explore(Start::Usual, &engine.with(|settings| settings.max_length = None)).unwrap();
    assert_eq!(census.layers, model.layers(is_quarter), "{text}");
    let mut scramble = || {
        (0..below(12))
            .map(|_| format!("{} ", char::from(b'A' + below(model.moves.len()) as u8)))
            .collect::<String>()
    };
    for (start, goal) in [
        (census.farthest[0].clone(), None),
        (scramble(), None),
        (scramble(), None),
        (scramble(), Some(scramble())),
    ] {
        let solve = |algorithm| {
            let solved = puzzle
                .solve(
                    CaseInput::Parts(&start, goal.as_deref()),
                    &engine.with(|settings| settings.algorithm = algorithm),
                )
                .ok()?;
            Some(match solved.answer().outcome {
                Outcome::Solved { moves, .. } => moves,
                Outcome::Unsolvable(_) | Outcome::Stopped { .. } => None,
            })
        };
        let wanted = solve(Algorithm::Baseline).unwrap();
        for algorithm in [Algorithm::Auto, Algorithm::Bidirectional, Algorithm::Bfs, Algorithm::AStar] {
            assert_eq!(solve(algorithm).unwrap(), wanted, "{algorithm}: {start} -> {goal:?}\n{text}");
        }
        // IDA* refuses an illegal start, and never ends where only bans make a case unsolvable.
        if wanted.as_ref().map_or(model.bans.is_empty(), |moves| moves.len() < 14)
            && let Some(found) = solve(Algorithm::Ida)
        {
            assert_eq!(found, wanted, "ida: {start} -> {goal:?}\n{text}");
        }
    }
}
