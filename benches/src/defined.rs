//! Puzzles from definitions: whole spaces beside `pathfinding`, and sliding puzzles beside the built-in ones.

use std::cell::LazyCell;
use std::fmt::Write;
use std::num::NonZeroUsize;
use std::sync::Arc;

use fewest_defined::read_definition;
use fewest_engine::{Algorithm, Engine, Recipe, Settings};
use fewest_model::Definition;
use fewest_space::Space;
use fewest_tiles::{Board, Case, NamedGoal, Shape};

use crate::rival;
use crate::suite::{Suite, engine};

/// Each of these holds the tables of six, six and three tiles, and none larger.
const MEMORY_FOR_BUILT_IN_TABLES: u64 = 36 << 20;
const MEMORY_FOR_DERIVED_TABLES: u64 = 64 << 20;

pub(crate) fn bench(suite: &mut Suite) {
    let pancakes = include_str!("../../data/puzzles/pancakes.toml");
    whole_space(suite, "defined pancakes", pancakes, (39_916_800, 13, 6));
    let cube = include_str!("../../data/puzzles/cube-2x2x2.toml");
    whole_space(suite, "defined 2x2x2", cube, (3_674_160, 11, 2644));
    small_boards(suite);
    large_boards(suite);
}

/// `facts` are the published number of positions, their greatest depth, and the number that lie there.
fn whole_space(suite: &mut Suite, name: &str, text: &str, facts: (u64, usize, u64)) {
    let definition = Arc::new(read_definition(text.as_bytes()).unwrap());
    let mut group = suite.group(name, facts.0, || facts.0);
    let packed = OneWord::new(&definition);
    group.time_once("pathfinding bfs_reach", || rival::reachable(&packed, packed.goal));
    group.time_threaded(
        "explore",
        |threads| engine(Algorithm::Auto, threads),
        |engine| {
            let layers = engine
                .explore(&fewest_model::Defined(definition.clone()), &definition.goal())
                .unwrap()
                .layers;
            assert_eq!((layers.iter().sum(), layers.len() - 1, layers[layers.len() - 1]), facts);
            layers.iter().sum()
        },
    );
}

fn small_boards(suite: &mut Suite) {
    let (cases, definition) = (crate::tiles::pairs(1000), sliding(3));
    let defined: Vec<_> = cases.iter().map(|case| restated(&definition, case)).collect();
    let engine = engine(Algorithm::Bidirectional, NonZeroUsize::MIN);
    engine.expect_cases(1000);
    let lengths = LazyCell::new(|| built_in(&engine, &cases));
    let mut group = suite.group("defined 3x3", cases.len() as u64, || lengths.clone());
    group.time("built in", || built_in(&engine, &cases));
    group.time("bidirectional", || from_definition(&engine, &definition, &defined));
}

/// Uniform boards, as Korf's are. Both sides have their tables ready.
fn large_boards(suite: &mut Suite) {
    let (goal, definition) = (NamedGoal::BlankFirst.board(Shape::new(4, 4).unwrap()), sliding(4));
    let maker = engine(Algorithm::Auto, NonZeroUsize::MIN);
    let starts =
        maker.generate(&fewest_tiles::SlidingTiles, &goal, Recipe { seed: 1, length: None }).take(100);
    let cases: Vec<_> = starts.map(|start| Case::new(start.unwrap(), goal.clone()).unwrap()).collect();
    let defined: Vec<_> = cases.iter().map(|case| restated(&definition, case)).collect();
    let folder = tempfile::tempdir().unwrap();
    let within = |memory| {
        let tables = Some(folder.path().into());
        Engine::new(Settings { memory, tables, threads: NonZeroUsize::MIN, ..Settings::default() })
    };
    let ours = LazyCell::new(|| {
        let engine = within(MEMORY_FOR_BUILT_IN_TABLES);
        assert_eq!(engine.build_tables(&fewest_tiles::SlidingTiles, &goal).unwrap().len(), 3);
        engine
    });
    let derived = LazyCell::new(|| {
        let engine = within(MEMORY_FOR_DERIVED_TABLES);
        assert_eq!(
            engine
                .build_tables(&fewest_model::Defined(definition.clone()), &definition.goal())
                .unwrap()
                .len(),
            3
        );
        engine
    });
    let lengths = LazyCell::new(|| built_in(&ours, &cases));
    let mut group = suite.group("defined 4x4", cases.len() as u64, || lengths.clone());
    group.time("built in", || built_in(&ours, &cases));
    group.time("auto", || from_definition(&derived, &definition, &defined));
}

fn built_in(engine: &Engine, cases: &[Case]) -> Vec<Option<u64>> {
    let mut solver = engine.solver();
    cases
        .iter()
        .map(|case| solver.solve(&fewest_tiles::SlidingTiles, case).unwrap().outcome.length())
        .collect()
}

fn from_definition(
    engine: &Engine,
    definition: &Arc<Definition>,
    cases: &[fewest_model::Case],
) -> Vec<Option<u64>> {
    let mut solver = engine.solver();
    cases
        .iter()
        .map(|case| solver.solve(&fewest_model::Defined(definition.clone()), case).unwrap().outcome.length())
        .collect()
}

/// A square sliding puzzle whose blank, 0, belongs in the first cell.
fn sliding(side: usize) -> Arc<Definition> {
    let (shape, tiles) = (Shape::new(side, side).unwrap(), (0..side * side).map(|tile| tile.to_string()));
    let mut text = format!("goal = '{}'\nmoves = [\n", tiles.collect::<Vec<_>>().join(" "));
    for gap in 1..=shape.cells() {
        for from in shape.neighbours(gap - 1).map(|cell| cell + 1) {
            let _ = writeln!(
                text,
                "{{ name = '{from}>{gap}', cycles = [[{from}, {gap}]], when = {{ {gap} = '0' }} }},"
            );
        }
    }
    read_definition((text + "]").as_bytes()).unwrap().into()
}

fn restated(definition: &Definition, case: &Case) -> fewest_model::Case {
    let position = |board: &Board| {
        let names: Vec<String> = board.tiles().iter().map(u16::to_string).collect();
        definition.position(&names.iter().map(String::as_str).collect::<Vec<_>>()).unwrap()
    };
    fewest_model::Case::new(definition, position(case.start()), &position(case.goal())).unwrap()
}

/// The rival's states at their tightest: the cells that move, in one word. A move is a look-up for each byte.
struct OneWord {
    goal: u64,
    moves: Vec<Vec<[u64; 256]>>,
}

impl OneWord {
    /// The definition's moves have no conditions.
    fn new(definition: &Definition) -> Self {
        let goal = definition.goal();
        let names: Vec<&str> = goal.names(definition).collect();
        let mut cells: Vec<u8> = definition.rules().iter().flat_map(|rule| rule.cycles.concat()).collect();
        let mut labels = names.clone();
        cells.sort();
        cells.dedup();
        labels.sort();
        labels.dedup();
        let width = labels.len().next_power_of_two().ilog2() as usize;
        let shift = |cell: u8| width * cells.binary_search(&cell).unwrap();
        let label = |cell: u8| labels.binary_search(&names[usize::from(cell)]).unwrap() as u64;
        let tables = |rule: &fewest_model::Rule| {
            let mut targets: Vec<usize> = (0..width * cells.len()).collect();
            for (&from, &to) in
                rule.cycles.iter().flat_map(|cycle| cycle.iter().zip(cycle.iter().cycle().skip(1)))
            {
                (0..width).for_each(|bit| targets[shift(from) + bit] = shift(to) + bit);
            }
            let spread = |targets: &[usize], byte: usize| {
                (0..targets.len()).map(|bit| (byte as u64 >> bit & 1) << targets[bit]).sum()
            };
            targets.chunks(8).map(|targets| std::array::from_fn(|byte| spread(targets, byte))).collect()
        };
        let goal = cells.iter().map(|&cell| label(cell) << shift(cell)).sum();
        Self { goal, moves: definition.rules().iter().map(tables).collect() }
    }
}

impl Space for OneWord {
    type State = u64;
    type Move = ();

    #[inline]
    fn successors(&self, state: &u64, mut visit: impl FnMut((), u64)) {
        for tables in &self.moves {
            visit(
                (),
                tables
                    .iter()
                    .zip(state.to_le_bytes())
                    .fold(0, |all, (table, byte)| all | table[usize::from(byte)]),
            );
        }
    }
}
