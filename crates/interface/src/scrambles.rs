//! Random positions, written as the moves that lead to them.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

use fewest_engine::{Effort, Engine, GenerateError, Solver};
use fewest_formats::Scrambling;
use fewest_formats::record::Status;
use fewest_formats::text::decode;
use fewest_space::{Budget, Detail, Limit, Outcome};

use crate::many::share;
use crate::{Failure, Puzzle, Result, Wishes};

/// So many positions are drawn, and then solved on every core.
const AT_ONCE: usize = 256;
/// Where a goal or the moves leave only easy positions, the drawing is given up after this many.
const PATIENCE: usize = 10_000;

impl Puzzle {
    pub(crate) fn generate_scrambles(
        &self,
        wishes: &Wishes,
        engine: &Engine,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut scrambling = self.joined.text().scrambling().ok_or_else(|| {
            Failure::usage("--scrambles applies only to twisty puzzles, whose positions are written as moves, and not with --auf")
        })?;
        if wishes.lengths.is_some() {
            (scrambling.least, scrambling.enough) = (0, None);
        }
        let searching = engine.with(|settings| match scrambling.enough {
            Some(enough) => (settings.effort, settings.detail) = (Effort::Enough(enough), Detail::Moves),
            None => settings.detail = Detail::Canonical,
        });
        let seed = wishes.seed.or_else(|| Some(RandomState::new().hash_one(0)));
        let (mut starts, mut made, mut refused) = (Vec::new(), 0, 0);
        let endless = Wishes { seed, count: usize::MAX, scrambles: false, ..wishes.clone() };
        let drawn = self.generate(&endless, engine, &mut |line| {
            starts.push(decode(line).split(" -> ").next().unwrap_or_default().to_owned());
            if starts.len() < (wishes.count - made).min(if wishes.lengths.is_some() { 1 } else { AT_ONCE }) {
                return Ok(());
            }
            engine.expect_cases(wishes.count as u64);
            for scramble in self.scrambles(&std::mem::take(&mut starts), &scrambling, &searching) {
                let Some(scramble) = scramble?.filter(|_| made < wishes.count) else {
                    refused += 1;
                    continue;
                };
                write(&scramble)?;
                (made, refused) = (made + 1, 0);
            }
            match made == wishes.count || refused > PATIENCE {
                true => Err(Failure::usage("every position that was drawn is too easy for a scramble")),
                false => Ok(()),
            }
        });
        drawn.or_else(|failure| if made == wishes.count { Ok(()) } else { Err(failure) })
    }

    /// The scramble of each start in turn, unless it is too easy.
    fn scrambles(
        &self,
        starts: &[String],
        scrambling: &Scrambling,
        engine: &Engine,
    ) -> Vec<Result<Option<Vec<u8>>>> {
        let scramble = |solver: &mut Solver<'_>, start: &str| {
            let (case, budget) =
                (self.joined.text().case(&scrambling.solved, Some(start))?, solver.engine().budget());
            if let Some(most) = scrambling.least.checked_sub(1).filter(|_| scrambling.enough.is_some()) {
                let budget = Budget { max_length: Some(most), ..budget };
                if self.joined.solve_within(solver, &*case, budget).length().is_some() {
                    return Ok(None);
                }
            }
            let answer = self.joined.solve(solver, &*case)?;
            let (searched, mut moves) = (self.joined.searched(&*case, &answer), Vec::new());
            searched.write_moves(&mut moves);
            match searched.outcome {
                Outcome::Solved { length, .. } => Ok((length >= scrambling.least).then_some(moves)),
                _ if searched.status() == Status::Bounded => Ok(Some(moves)),
                Outcome::Stopped { limit, .. } => Err(GenerateError::Stopped(limit).into()),
                Outcome::Unsolvable(_) => Ok(None),
            }
        };
        if engine.settings().threads.get() == 1 || starts.len() == 1 {
            let mut solver = engine.solver();
            return starts.iter().map(|start| scramble(&mut solver, start)).collect();
        }
        let all: Vec<_> = starts.iter().map(|_| OnceLock::new()).collect();
        share(starts.len(), engine, &|worker, results| {
            results.for_each(|place, results| {
                results.make_way();
                all[place].get_or_init(|| scramble(&mut worker.solver, &starts[place]));
            });
        });
        all.into_iter()
            .map(|each| each.into_inner().unwrap_or_else(|| Err(GenerateError::Stopped(Limit::Time).into())))
            .collect()
    }
}
