//! Groups of contenders that do the same work, timed by criterion.

use std::fmt::Debug;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::sync::Once;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use fewest_engine::{Algorithm, Engine, Settings};

use crate::ratios::{self, Timing};

/// The fewest that criterion takes, since some contenders need a second for each.
const SAMPLES: usize = 10;

pub(crate) struct Suite {
    criterion: Criterion,
    timings: Vec<Timing>,
}

impl Suite {
    pub(crate) fn from_args() -> Self {
        let criterion = Criterion::default()
            .sample_size(SAMPLES)
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(700))
            .nresamples(10_000);
        Self { criterion: criterion.configure_from_args(), timings: Vec::new() }
    }

    /// A group whose contenders each get through `items` cases, states or cells, and give `answer()`.
    ///
    /// Nothing runs for a contender that the filter leaves out, so costly inputs belong in a `LazyCell`.
    pub(crate) fn group<'a, A>(
        &'a mut self,
        name: &str,
        items: u64,
        answer: impl Fn() -> A + 'a,
    ) -> Group<'a, A> {
        let mut group = self.criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(items));
        Group { name: name.into(), items, answer: Box::new(answer), group, timings: &mut self.timings }
    }

    pub(crate) fn print_ratios(&self) {
        print!("{}", ratios::table(&self.timings));
    }
}

pub(crate) struct Group<'a, A> {
    name: String,
    items: u64,
    answer: Box<dyn Fn() -> A + 'a>,
    group: BenchmarkGroup<'a, WallTime>,
    timings: &'a mut Vec<Timing>,
}

impl<A: Debug + PartialEq> Group<'_, A> {
    /// Times a contender on one thread. Ratios are taken to `baseline` and to names that begin `pathfinding`.
    pub(crate) fn time(&mut self, contender: &str, work: impl FnMut() -> A) {
        self.measure(contender, 1, work);
    }

    /// Times a contender that needs many seconds. It runs once, and every sample is that run.
    pub(crate) fn time_once(&mut self, contender: &str, mut work: impl FnMut() -> A) {
        let mut elapsed = None;
        self.group.bench_function(contender, |bencher| {
            // The run falls in the warm-up, from whose length criterion learns to ask for one a sample.
            bencher.iter_custom(|runs| {
                let run = || {
                    let (answer, began) = ((self.answer)(), Instant::now());
                    assert_eq!(work(), answer);
                    began.elapsed()
                };
                elapsed.get_or_insert_with(run).mul_f64(runs as f64)
            });
        });
        self.timings.extend(elapsed.map(|elapsed| Timing {
            group: self.name.clone(),
            contender: contender.into(),
            threads: 1,
            seconds: elapsed.as_secs_f64() / self.items as f64,
        }));
    }

    /// Times a contender on one thread and on two, with what `prepare` makes for that many.
    pub(crate) fn time_threaded<T>(
        &mut self,
        contender: &str,
        prepare: impl Fn(NonZeroUsize) -> T,
        mut work: impl FnMut(&T) -> A,
    ) {
        for threads in (1..=2).filter_map(NonZeroUsize::new) {
            let prepared = prepare(threads);
            self.measure(contender, threads.get(), || work(&prepared));
        }
    }

    fn measure(&mut self, contender: &str, threads: usize, mut work: impl FnMut() -> A) {
        let id = if threads == 1 { contender.into() } else { format!("{contender}, {threads} threads") };
        let (first_run, mut answer, mut samples) = (Once::new(), None, Vec::new());
        self.group.bench_function(id, |bencher| {
            let answer = &*answer.get_or_insert_with(&self.answer);
            // An untimed run builds the inputs and whatever tables the contender keeps.
            first_run.call_once(|| assert_eq!(work(), *answer));
            bencher.iter_custom(|runs| {
                let began = Instant::now();
                (0..runs).for_each(|_| assert_eq!(black_box(&mut work)(), *answer));
                let elapsed = began.elapsed();
                samples.push(elapsed.as_secs_f64() / (runs * self.items) as f64);
                elapsed
            });
        });
        // The samples before these are the warm-up.
        let mut samples = samples.split_off(samples.len().saturating_sub(SAMPLES));
        samples.sort_by(f64::total_cmp);
        if let Some(&seconds) = samples.get(samples.len() / 2) {
            self.timings.push(Timing {
                group: self.name.clone(),
                contender: contender.into(),
                threads,
                seconds,
            });
        }
    }
}

/// An engine that returns moves as well as lengths, and keeps its tables in memory.
pub(crate) fn engine(algorithm: Algorithm, threads: NonZeroUsize) -> Engine {
    Engine::new(Settings { algorithm, threads, ..Settings::default() })
}
