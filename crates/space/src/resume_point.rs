//! Lets a list of tasks be left at a deadline and taken up again.

use crate::{Budget, Limit, Share};

/// How many tasks of a list are done. Without it, a list that takes longer than one case may would never end.
#[derive(Debug, Default)]
pub struct ResumePoint(usize);

impl ResumePoint {
    /// Like [`ThreadLimit::share`](crate::ThreadLimit::share) for the tasks after this point, but hands none out past the
    /// deadline. `work` must finish each that it draws. After the last, it is ready for another list.
    pub fn share<'a, I, R>(
        &'a mut self,
        mut tasks: I,
        budget: &'a Budget<'a>,
        work: impl Fn(Share<'_, &mut Timely<'a, I>>) -> R + Sync,
    ) -> (Vec<R>, Result<(), Limit>)
    where
        I: ExactSizeIterator + Send,
        R: Send,
    {
        if let Err(limit) = budget.check_time() {
            return (Vec::new(), Err(limit));
        }
        let all = tasks.len();
        tasks.by_ref().take(self.0).for_each(drop);
        let mut timely = Timely { tasks, budget, is_first: true };
        let results = budget.threads().share(&mut timely, work);
        let (done, ending) = match timely.len() {
            0 => (0, Ok(())),
            left => (all - left, Err(Limit::Time)),
        };
        self.0 = done;
        (results, ending)
    }
}

/// Tasks that end at the deadline, though never before the first.
pub struct Timely<'a, I> {
    tasks: I,
    budget: &'a Budget<'a>,
    is_first: bool,
}

impl<I: Iterator> Iterator for Timely<'_, I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        let in_time = std::mem::take(&mut self.is_first) || self.budget.check_time().is_ok();
        in_time.then(|| self.tasks.next())?
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.tasks.size_hint()
    }
}

/// The length counts the tasks that the deadline may yet withhold.
impl<I: ExactSizeIterator> ExactSizeIterator for Timely<'_, I> {}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;
    use crate::{Detail, Resources};

    #[test]
    fn tasks_that_outlast_every_deadline_are_each_done_once() {
        const TIMEOUT: Duration = Duration::from_millis(1);
        for threads in [1, 3] {
            let resources = Resources::new(0, threads.try_into().unwrap());
            let (mut resume_point, mut done, mut calls) = (ResumePoint::default(), Vec::new(), 0);
            loop {
                let budget =
                    Budget { deadline: Some(Instant::now() + TIMEOUT), ..resources.budget(Detail::Length) };
                let (shares, ending) = resume_point.share(0..20, &budget, |tasks| {
                    tasks.inspect(|_| std::thread::sleep(TIMEOUT)).collect::<Vec<u32>>()
                });
                done.extend(shares.concat());
                calls += 1;
                if ending.is_ok() {
                    break;
                }
            }
            done.sort();
            assert!(done.into_iter().eq(0..20) && calls > 1);
            assert_eq!(resume_point.0, 0);
        }
    }
}
