//! Moves that slide one piece about a rectangle, however its cells are numbered. Such a case has tables of a bit an entry,
//! and whoever has those lends them to the definition.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use fewest_engine::tables::{BuildError, TableInfo};
use fewest_engine::{Engine, IdaFn};

use crate::{Definition, Move, Objective};

/// Two boards, row by row. The blank is 0.
pub struct Slides {
    /// The length of a row.
    pub columns: usize,
    /// The start.
    pub start: Vec<u16>,
    /// The goal.
    pub goal: Vec<u16>,
}

/// The searches of sliding tiles.
pub trait SlideSearch: Debug + Sync + RefUnwindSafe {
    /// IDA* for a solvable case that its tables serve. A move is what it adds to the blank's place.
    fn ida(&self, slides: &Slides) -> Option<IdaFn<'static, isize>>;

    /// Builds those tables, if they serve the goal.
    fn build_tables(&self, slides: &Slides, engine: &Engine) -> Option<Result<Vec<TableInfo>, BuildError>>;
}

/// It changes how a definition is searched, and not what it is.
impl PartialEq for dyn SlideSearch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for dyn SlideSearch {}

/// A definition's cells as a rectangle.
pub(crate) struct Grid {
    pub(crate) search: &'static dyn SlideSearch,
    columns: usize,
    /// The cell at each place.
    cells: Vec<usize>,
    /// For each cell, the cells that the blank can go to, and how.
    slides: Vec<Vec<(usize, Move)>>,
    goal: Vec<u8>,
}

impl Grid {
    pub(crate) const DERIVED: &str = "its moves slide tiles on a grid, so their pattern databases add up";

    pub(crate) fn new(definition: &Definition, objective: &Objective) -> Option<Self> {
        let (search, goal, count) = (definition.slide_search?, objective.exact_goal()?, definition.cells());
        let has_one_blank = matches!(objective.guards(), [blank] if blank.count == 1);
        (has_one_blank && definition.bans.is_empty() && !definition.has_costs()).then_some(())?;
        let mut slides = vec![Vec::new(); count];
        for (name, conditions) in objective.pieces.conditions(definition) {
            let (effect, &[(from, _)]) = (definition.effect(name), &conditions[..]) else { return None };
            let (from, to) = (usize::from(from), effect.source(from.into()));
            (effect.moved().count() == 2 && to != from).then_some(())?;
            slides[from].push((to, name));
        }
        // A cell's row and column follow from its distances to the two corners at the ends of a shorter side.
        let corners = Vec::from_iter((0..count).filter(|&cell| slides[cell].len() == 2));
        let from_first = distances(&slides, *corners.first()?);
        let &second = corners[1..].iter().min_by_key(|&&corner| from_first[corner])?;
        let (columns, from_second) = (from_first[second] + 1, distances(&slides, second));
        let mut cells = vec![None; count];
        for cell in 0..count {
            let row = (from_first[cell] + from_second[cell] + 1).checked_sub(columns)? / 2;
            *cells.get_mut(row * columns + from_first[cell].checked_sub(row)?)? = Some(cell);
        }
        let cells: Vec<usize> = cells.into_iter().collect::<Option<_>>()?;
        let is_beside = |one: usize, other: usize| {
            (one / columns).abs_diff(other / columns) + (one % columns).abs_diff(other % columns) == 1
        };
        let slides_to =
            |one: usize, other: usize| slides[cells[one]].iter().any(|&(to, _)| to == cells[other]);
        let is_grid =
            (0..count).all(|one| (0..count).all(|other| is_beside(one, other) == slides_to(one, other)));
        (is_grid && count.is_multiple_of(columns)).then_some(Self { search, columns, cells, slides, goal })
    }

    /// The blank is the first kind, since conditions name it.
    pub(crate) fn slides(&self, start: &[u8]) -> Slides {
        let board = |kinds: &[u8]| self.cells.iter().map(|&cell| kinds[cell].into()).collect();
        Slides { columns: self.columns, start: board(start), goal: board(&self.goal) }
    }

    /// What names each move of a solution from `start` in turn.
    pub(crate) fn namer(&self, start: &[u8]) -> impl FnMut(isize) -> Move {
        let mut place = self.cells.iter().take_while(|&&cell| start[cell] != 0).count();
        move |by| {
            let from = self.cells[place];
            place = place.wrapping_add_signed(by);
            self.slides[from]
                .iter()
                .find(|&&(to, _)| to == self.cells[place])
                .expect("the grid has every slide")
                .1
        }
    }
}

/// A cell that is not reached counts as farther than any.
fn distances(slides: &[Vec<(usize, Move)>], origin: usize) -> Vec<usize> {
    let (mut distances, mut queue) =
        (vec![slides.len(); slides.len()], std::collections::VecDeque::from([(origin, 0)]));
    while let Some((cell, distance)) = queue.pop_front() {
        if distance < distances[cell] {
            distances[cell] = distance;
            queue.extend(slides[cell].iter().map(|&(to, _)| (to, distance + 1)));
        }
    }
    distances
}
