//! Chooses the search for a maze.

use fewest_puzzles::maze::{Heading, Maze, Network, Plain};
use fewest_space::{Goal, Limit, Outcome, baseline};

use crate::{Algorithm, Answer, Job, Solver, Unsupported};

impl Solver<'_> {
    /// Solves a maze. The moves include the forced first step.
    pub fn maze(&mut self, maze: &Maze) -> Result<Answer<Heading>, Unsupported> {
        let job = self.job();
        match job.algorithm {
            Algorithm::Ida => Err(job.refuse("a maze's signs leave no useful heuristic of the moves left")),
            Algorithm::Table => Err(job.refuse("a maze has one start, so a table would be read once")),
            _ => self.run(job, |solver, job| {
                Ok(solver
                    .search_maze(maze, job)
                    .unwrap_or_else(|limit| Outcome::Stopped { limit, lower_bound: 1 }))
            }),
        }
    }

    fn search_maze(&mut self, maze: &Maze, job: &mut Job<'_>) -> Result<Outcome<Heading>, Limit> {
        let Job { algorithm, budget, counters } = job;
        let signs = size_of_val(maze.signs.as_slice()) as u64;
        if *algorithm == Algorithm::Baseline {
            let _lease = budget.memory().lease(signs * 32)?;
            let plain = Plain::new(maze);
            return Ok(baseline::search(
                &plain,
                &Plain::START.to_owned(),
                |state| plain.is_goal(state),
                budget,
                counters,
            ));
        }
        let _lease = budget.memory().lease(signs + Network::bytes_to_build(maze))?;
        let network = Network::new(maze);
        let (start, goal) = (network.start(), network.goal());
        if *algorithm == Algorithm::Bfs {
            return Ok(fewest_parallel::path_ranked(
                &network,
                &start,
                |state| goal.matches(state),
                budget,
                counters,
            ));
        }
        *algorithm = Algorithm::Bidirectional;
        Ok(fewest_bidirectional::ranked(&network, &start, &goal, &mut self.bitset, budget, counters))
    }
}
