//! Seeded definitions, few enough in positions for the plain search, and their cases.

use std::sync::Arc;

use fewest_model::{Case, Definition, Plain, Position, Rule};
use fewest_space::Space;

use crate::support::Random;

const LABELS: [&str; 8] = ["*", "A", "B", "C", "D", "E", "F", "G"];

#[derive(Debug)]
pub(crate) struct Sample {
    pub(crate) definition: Arc<Definition>,
    /// The cells that moves may touch. They are spread over a board of any width.
    active: Vec<u8>,
}

impl Sample {
    /// Every fourth seed gives a puzzle of each family.
    pub(crate) fn new(seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let count = if seed % 4 == 3 { 6 } else { 4 + random.below(4) };
        let cells = [count, count, count, 16, 17, 40, 130, 256][random.below(8)];
        let mut active = random.shuffled(&(0..=255).take(cells).collect::<Vec<u8>>());
        active.truncate(count);
        let (mut goal, distinct) = (vec!["wall"; cells], random.below(2) == 0);
        for (place, &cell) in active.iter().enumerate() {
            goal[usize::from(cell)] = LABELS[if distinct || place == 0 { place } else { random.below(5) }];
        }
        let mut definition = Definition::new(&goal);
        let label = |cell: u8| definition.label(goal[usize::from(cell)]).unwrap();
        let (blank, labels): (_, Vec<_>) =
            (label(active[0]), active.iter().map(|&cell| label(cell)).collect());
        let mut add = |cycles, when| definition.add(Rule { name: String::new(), cycles, when });
        match seed % 4 {
            // Any cycles, without conditions and with.
            family @ (0 | 1) => {
                for _ in 0..if random.below(6) == 0 { 40 } else { 2 + random.below(4) } {
                    let (cells, length) = (random.shuffled(&active), 2 + random.below(3));
                    let second = cells[length..].iter().copied().take(2 * random.below(2)).collect();
                    let tested = random.shuffled(&active).into_iter().take(family as usize * random.below(3));
                    add(
                        vec![cells[..length].to_vec(), second],
                        tested.map(|cell| (cell, labels[random.below(count)])).collect(),
                    );
                }
            }
            // Slides on any graph, some of them one-way.
            2 => {
                for _ in 0..count + random.below(3 * count) {
                    let ends = random.shuffled(&active)[..2].to_vec();
                    for &gap in &ends[..1 + random.below(4).min(1)] {
                        add(vec![ends.clone()], vec![(gap, blank)]);
                    }
                }
            }
            // Slides on a ring with a chord from the gap, which has a mirror.
            _ => {
                for ends in (0..6)
                    .map(|place| [active[place], active[(place + 1) % 6]])
                    .chain([[active[0], active[3]]])
                {
                    ends.into_iter().for_each(|gap| add(vec![ends.to_vec()], vec![(gap, blank)]));
                }
            }
        }
        Self { definition: definition.into(), active }
    }

    /// The same with one of its pieces banned from a cell.
    pub(crate) fn with_ban(mut self, random: &mut Random) -> Self {
        let (cells, goal) = (random.shuffled(&self.active), self.definition.goal());
        let name = goal.names(&self.definition).nth(cells[0].into()).unwrap();
        let ban = (cells[1], self.definition.label(name).unwrap());
        Arc::make_mut(&mut self.definition).bans.push(ban);
        self
    }

    /// The definition's goal, perhaps with its pieces shuffled, and perhaps with open cells.
    pub(crate) fn position(&self, random: &mut Random, shuffled: bool, open: bool) -> Position {
        let goal = self.definition.goal();
        let solved: Vec<&str> = goal.names(&self.definition).collect();
        let sources = if shuffled { random.shuffled(&self.active) } else { self.active.clone() };
        let mut names = solved.clone();
        for (&cell, source) in self.active.iter().zip(sources) {
            names[usize::from(cell)] =
                if open && random.below(3) == 0 { "?" } else { solved[usize::from(source)] };
        }
        self.definition.position(&names).unwrap()
    }

    pub(crate) fn case(&self, random: &mut Random) -> Case {
        let (shuffled, open) = (random.below(3) == 0, random.below(3) == 0);
        let goal = self.position(random, shuffled, open);
        Case::new(&self.definition, self.position(random, true, false), &goal).unwrap()
    }

    /// The fewest moves by the plain search.
    pub(crate) fn distance(&self, case: &Case) -> Option<usize> {
        let layers = crate::support::plain_layers(&self.plain(), Plain::start(case), usize::MAX - 1);
        layers.iter().position(|layer| layer.iter().any(|position| Plain::is_goal(case, position)))
    }

    pub(crate) fn plain(&self) -> impl Space<State = String, Move = fewest_model::Move> {
        Plain(&self.definition)
    }
}

/// A sliding puzzle whose blank belongs in the first cell.
pub(crate) fn sliding(rows: u8, columns: u8) -> Arc<Definition> {
    let names: Vec<String> = (0..rows * columns).map(|tile| tile.to_string()).collect();
    let mut definition = Definition::new(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let blank = definition.label("0").unwrap();
    for cell in 0..rows * columns {
        let right = (cell % columns + 1 < columns).then_some(cell + 1);
        for other in right.into_iter().chain((cell / columns + 1 < rows).then_some(cell + columns)) {
            for gap in [cell, other] {
                definition.add(Rule {
                    name: String::new(),
                    cycles: vec![vec![cell, other]],
                    when: vec![(gap, blank)],
                });
            }
        }
    }
    definition.into()
}
