//! Small puzzles as text, with rules written once more and every answer worked out from the whole graph.

use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;

use fewest::calls::KINDS;
use fewest_engine::Engine;
use fewest_interface::{CaseInput, Kind, NamedSource, Puzzle, Rules, Solved};
use fewest_space::Space;

use crate::support::Random;

/// A move's name, its cost and the position after it.
pub(crate) type Step = (String, u64, String);
type Moves = Rc<dyn Fn(&str) -> Vec<Step>>;

/// One case, as the product reads it and as the plain rules see it.
pub(crate) struct Sample {
    puzzle: Puzzle,
    /// The start and the goal, or a whole file.
    text: (String, Option<String>),
    pub(crate) start: String,
    moves: Moves,
    is_goal: Box<dyn Fn(&str) -> bool>,
    /// The rules, for messages.
    about: String,
}

impl std::fmt::Debug for Sample {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?} under {}", self.text, self.about)
    }
}

fn open(kind: &Kind, flags: &[(&str, &str)], file: Option<&str>) -> Puzzle {
    let flags = flags.iter().map(|&(flag, value)| (flag.into(), value.into())).collect();
    kind.open_among(KINDS, Rules { flags, file: file.map(NamedSource::of_text), memory: None }).unwrap()
}

impl Sample {
    fn new(puzzle: Puzzle, about: String, [start, goal]: [String; 2], moves: Moves) -> Self {
        let text = (start.clone(), Some(goal.clone()));
        let is_goal = move |now: &str| {
            now.chars().zip(goal.chars()).all(|(held, wanted)| [held, '?'].contains(&wanted))
        };
        Self { puzzle, text, start, moves, is_goal: Box::new(is_goal), about }
    }

    /// Boards of a character a cell, in rows of `columns`.
    pub(crate) fn tiles(ends: [String; 2], columns: usize, flags: &[(&str, &str)]) -> Self {
        let [is_multi, is_heavy] = ["multi", "heavy"].map(|metric| flags.contains(&("metric", metric)));
        let size = format!("{}x{columns}", ends[0].len() / columns);
        let moves = move |board: &str| {
            let mut steps = Vec::new();
            for (letter, down, across) in [('D', 1, 0), ('L', 0, -1), ('R', 0, 1), ('U', -1, 0)] {
                let (mut cells, mut blank) = (Vec::from_iter(board.chars()), board.find('0').unwrap());
                for run in 1..=if is_multi { board.len() } else { 1 } {
                    let row = (blank / columns).wrapping_add_signed(down);
                    let column = (blank % columns).wrapping_add_signed(across);
                    if row >= board.len() / columns || column >= columns {
                        break;
                    }
                    let from = row * columns + column;
                    let cost = if is_heavy { cells[from].to_digit(36).unwrap().into() } else { 1 };
                    cells.swap(std::mem::replace(&mut blank, from), from);
                    let name = if run == 1 { letter.into() } else { format!("{letter}{run}") };
                    steps.push((name, cost, cells.iter().collect()));
                }
            }
            steps
        };
        let flags = [flags, &[("size", &size)]].concat();
        Self::new(open(&fewest_tiles::KIND, &flags, None), format!("{flags:?}"), ends, Rc::new(moves))
    }

    pub(crate) fn cups(ends: [String; 2], reach: usize, ring: bool) -> Self {
        let moves = move |row: &str| {
            let mut steps = Vec::new();
            fewest_cups::Plain(fewest_cups::Rules { reach, ring, over_empty: false })
                .successors(&row.into(), |jump, after| {
                    steps.push((format!("{}>{}", jump.from + 1, jump.to + 1), 1, after))
                });
            steps
        };
        let flags = [("reach", &*reach.to_string()), ("ring", "")];
        let flags = &flags[..1 + usize::from(ring)];
        Self::new(open(&fewest_cups::KIND, flags, None), format!("{flags:?}"), ends, Rc::new(moves))
    }

    /// Random cycles, of which some repeat another or do nothing, with costs drawn from `costs`.
    pub(crate) fn defined(random: &mut Random, costs: &[u64], has_conditions: bool) -> Self {
        let labels = ["ABCDEF", "AABCD", "AABBCD", "ABCDE"][random.below(4)];
        let (mut toml, mut rules) =
            (format!("goal = '{labels}'\n"), Vec::<(Vec<usize>, Option<usize>, u64)>::new());
        for number in 0..3 + random.below(4) {
            let cells = random.shuffled(&Vec::from_iter(1..=labels.len()));
            let cycle = match rules.last() {
                Some((cycle, ..)) if random.below(6) == 0 => cycle.clone(),
                _ => cells[..[1, 2, 2, 2, 2, 3, 3, 4][random.below(8)]].to_vec(),
            };
            let tested = (has_conditions && random.below(3) > 0).then_some(cycle[0]);
            let cost = costs[random.below(costs.len())];
            writeln!(toml, "[[moves]]\nname = 'm{number}'\ncycles = [{cycle:?}]\ncost = {cost}").unwrap();
            toml.extend(tested.map(|cell| format!("when = {{ {cell} = 'A' }}\n")));
            rules.push((cycle, tested, cost));
        }
        let moves = move |position: &str| {
            let before = Vec::from_iter(position.chars());
            let legal = rules
                .iter()
                .enumerate()
                .filter(|(_, rule)| rule.1.is_none_or(|cell| before[cell - 1] == 'A'));
            Vec::from_iter(legal.map(|(number, (cycle, _, cost))| {
                let mut after = before.clone();
                cycle
                    .iter()
                    .zip(cycle.iter().cycle().skip(1))
                    .for_each(|(from, to)| after[to - 1] = before[from - 1]);
                (format!("m{number}"), *cost, after.into_iter().collect())
            }))
        };
        let is_open = random.below(3) == 0;
        let goal =
            labels.chars().map(|label| if is_open && random.below(2) == 0 { '?' } else { label }).collect();
        let ends = [shuffled(random, labels), goal];
        Self::new(open(&fewest_defined::TOML, &[], Some(&toml)), toml, ends, Rc::new(moves))
    }

    /// A maze of 4x4 crossings. A position is a row, a column and a heading, or empty before the first step.
    pub(crate) fn maze(random: &mut Random) -> Self {
        const HEADINGS: [(char, i32, i32); 4] = [('N', -1, 0), ('E', 0, 1), ('S', 1, 0), ('W', 0, -1)];
        let leave = |row: i32, column: i32, heading: usize| {
            let (letter, down, across) = HEADINGS[heading % 4];
            let after = format!("{} {} {letter}", row + down, column + across);
            (row + down > 0 && column + across > 0).then(|| (letter.into(), 1, after))
        };
        let goal = format!("{} {}", 1 + random.below(4), 1 + random.below(4));
        let mut steps = HashMap::from([(String::new(), Vec::from_iter(leave(1, 1, 1)))]);
        let mut text = format!("maze\n1 1 E {goal}\n");
        for (row, column) in (0..16).map(|cell| (cell / 4 + 1, cell % 4 + 1)) {
            write!(text, "{row} {column}").unwrap();
            for (heading, (letter, ..)) in HEADINGS.into_iter().enumerate() {
                let mut turns = vec![('F', 0), ('L', 3), ('R', 1)];
                turns.remove(random.below(3));
                text.extend([' ', letter, turns[0].0, turns[1].0]);
                let onward = turns.into_iter().filter_map(|(_, turn)| leave(row, column, heading + turn));
                steps.insert(format!("{row} {column} {letter}"), onward.collect());
            }
            text += " *\n";
        }
        Self {
            puzzle: open(&fewest_maze::KIND, &[], None),
            text: (text + "0\n", None),
            start: String::new(),
            moves: Rc::new(move |walker| steps.get(walker).cloned().unwrap_or_default()),
            is_goal: Box::new(move |walker| walker.starts_with(&goal)),
            about: "its signs".into(),
        }
    }

    pub(crate) fn solve(&self, engine: &Engine) -> fewest_interface::Result<Solved<'_>> {
        self.puzzle.solve(CaseInput::of_text(&self.text.0, self.text.1.as_deref()), engine)
    }

    /// What some moves cost, which must be legal and reach a goal.
    #[track_caller]
    pub(crate) fn replay(&self, moves: &[String]) -> u64 {
        let (mut now, mut total) = (self.start.clone(), 0);
        for played in moves {
            let step = (self.moves)(&now).into_iter().find(|(name, ..)| name == played);
            let (_, cost, after) =
                step.unwrap_or_else(|| panic!("{played} in {moves:?} is illegal: {self:?}"));
            (now, total) = (after, total + cost);
        }
        assert!((self.is_goal)(&now), "{moves:?} do not solve {self:?}");
        total
    }

    /// Lists every position that the start reaches, and lowers their lengths until none falls.
    pub(crate) fn truth(&self) -> Truth {
        let (mut steps, mut order) = (HashMap::new(), Vec::new());
        let mut pending = vec![self.start.clone()];
        while let Some(position) = pending.pop() {
            steps.entry(position).or_insert_with_key(|position| {
                let onward = (self.moves)(position);
                pending.extend(onward.iter().map(|(.., after)| after.clone()));
                order.push(position.clone());
                onward
            });
        }
        let goals = order.iter().filter(|position| (self.is_goal)(position));
        let mut lengths: HashMap<String, u64> = goals.map(|goal| (goal.clone(), 0)).collect();
        let mut has_fallen = true;
        while std::mem::take(&mut has_fallen) {
            for position in &order {
                let least = steps[position]
                    .iter()
                    .filter_map(|(_, cost, after)| Some(cost + lengths.get(after)?))
                    .min();
                if let Some(least) =
                    least.filter(|least| lengths.get(position).is_none_or(|known| least < known))
                {
                    lengths.insert(position.clone(), least);
                    has_fallen = true;
                }
            }
        }
        let mut truth = Truth {
            length: lengths.get(&self.start).copied(),
            solutions: Vec::new(),
            hints: steps[&self.start]
                .iter()
                .map(|(name, _, after)| (name.clone(), lengths.get(after).copied()))
                .collect(),
        };
        let mut pending = Vec::from_iter(truth.length.map(|_| (&self.start, Vec::new())));
        while let Some((position, moves)) = pending.pop() {
            for (name, cost, after) in steps[position].iter().rev() {
                if lengths.get(after).is_some_and(|left| left + cost == lengths[position]) {
                    pending.push((after, [&moves[..], std::slice::from_ref(name)].concat()));
                }
            }
            truth.solutions.extend((lengths[position] == 0).then_some(moves));
        }
        truth
    }
}

pub(crate) struct Truth {
    pub(crate) length: Option<u64>,
    /// All the shortest ones, in move order.
    pub(crate) solutions: Vec<Vec<String>>,
    pub(crate) hints: Vec<(String, Option<u64>)>,
}

pub(crate) fn shuffled(random: &mut Random, word: &str) -> String {
    String::from_utf8(random.shuffled(word.as_bytes())).unwrap()
}

/// Random pairs of boards of every small shape, some with repeated tiles.
pub(crate) fn boards(flags: &[(&str, &str)]) -> Vec<Sample> {
    let (mut random, mut samples) = (Random::new(13), Vec::new());
    let shapes = [
        ("0122", 4),
        ("0123", 1),
        ("0123", 2),
        ("012345", 3),
        ("0139az", 2),
        ("011223", 2),
        ("011122222", 3),
    ];
    for (tiles, columns) in shapes {
        samples.extend(
            (0..5).map(|_| Sample::tiles([(); 2].map(|()| shuffled(&mut random, tiles)), columns, flags)),
        );
    }
    samples.push(Sample::tiles(["120345".into(), "120345".into()], 3, flags));
    samples
}

/// Random pairs of rows under every kind of rule.
pub(crate) fn rows() -> Vec<Sample> {
    let (mut random, mut samples) = (Random::new(14), Vec::new());
    for frogs in ["W*B", "WWWBBB*", "WWBB**", "ABCD*"] {
        for (reach, ring) in (0..12).map(|bits| (bits / 4 + 1, bits % 2 == 1)) {
            samples.push(Sample::cups([(); 2].map(|()| shuffled(&mut random, frogs)), reach, ring));
        }
    }
    samples
}

/// Random definitions, of which every other one has conditions.
pub(crate) fn definitions(costs: &[u64]) -> Vec<Sample> {
    let mut random = Random::new(15);
    (0..60).map(|number| Sample::defined(&mut random, costs, number % 2 == 1)).collect()
}

pub(crate) fn mazes() -> Vec<Sample> {
    let mut random = Random::new(16);
    (0..60).map(|_| Sample::maze(&mut random)).collect()
}
