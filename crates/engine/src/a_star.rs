//! A* as a stage of a plan, which a race may leave and take up again.

use fewest_best_first::AStar;
use fewest_space::{Length, Limit, Outcome, Space};

use crate::{Job, SearchFn};

/// The search that `begin` makes at the first call. Each call goes on for as many nodes as the budget has states.
pub fn a_star<'a, S, H, G>(
    mut begin: impl FnMut(&Job<'_>) -> Result<AStar<'a, S, H, G>, Limit> + 'a,
) -> SearchFn<'a, S::Move>
where
    S: Space + 'a,
    H: Fn(&S::State) -> Option<Length> + 'a,
    G: Fn(&S::State) -> bool + 'a,
{
    // After a limit it holds the bound that was reached, and no memory.
    let mut begun = None;
    Box::new(move |job| {
        let state = begun.get_or_insert_with(|| begin(job).map_err(|limit| (limit, 0)));
        let search = match state {
            Ok(search) => search,
            &mut Err((limit, lower_bound)) => return Outcome::Stopped { limit, lower_bound },
        };
        let turn = search.run(job.budget.most_states.unwrap_or(u64::MAX), &job.budget, &mut job.counters);
        let lower_bound = search.threshold();
        job.transposition_rate = search.transposition_rate();
        match turn {
            Ok(outcome) => outcome.unwrap_or(Outcome::Stopped { limit: Limit::Memory, lower_bound }),
            Err(limit) => {
                *state = Err((limit, lower_bound));
                Outcome::Stopped { limit, lower_bound }
            }
        }
    })
}
