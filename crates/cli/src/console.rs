//! Standard error: messages always, and a line of progress on a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fewest_formats::picture::Palette;
use fewest_formats::text::{grouped, printable};
use fewest_formats::units::{spell_bytes, spell_duration};
use fewest_interface::{Exit, Failure};
use fewest_space::{Event, Observer, lock};
use indicatif::{ProgressBar, ProgressStyle};

/// A run shorter than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

/// News of a search is dropped after this, since its case has probably ended.
const NEWS_LIFE: Duration = Duration::from_secs(3);

const RED: u8 = 31;
const YELLOW: u8 = 33;

static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
static PROGRESS: Mutex<Progress> =
    Mutex::new(Progress { began: None, bar: None, cases: String::new(), search: None, bounds: None });

struct Progress {
    began: Option<Instant>,
    bar: Option<ProgressBar>,
    cases: String,
    search: Option<(Instant, String)>,
    /// When they were heard of, and the lower and the upper one.
    bounds: Option<(Instant, u64, u64)>,
}

impl Progress {
    fn lock() -> MutexGuard<'static, Self> {
        lock(&PROGRESS)
    }

    fn draw(&mut self) {
        if self.began.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
            return;
        }
        let search =
            self.search.as_ref().filter(|(at, _)| at.elapsed() < NEWS_LIFE).map_or("", |(_, news)| news);
        let bounds = self.bounds.filter(|(at, ..)| self.cases.is_empty() || at.elapsed() < NEWS_LIFE);
        let bounds = bounds.map(|(_, lower, upper)| format!("length {lower}..{upper}  ")).unwrap_or_default();
        let between = if self.cases.is_empty() || search.is_empty() { "" } else { " | " };
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}");
            ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        });
        bar.set_message(format!("{}{between}{bounds}{search}", self.cases));
        bar.tick();
    }
}

pub(crate) fn is_terminal() -> bool {
    *IS_TERMINAL
}

/// Colour is for terminals whose users have not declined it.
pub(crate) fn palette(stream: &impl IsTerminal) -> Palette {
    let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if stream.is_terminal() && !declined && !is_dumb { Palette::Colour } else { Palette::Plain }
}

/// Reports what went wrong.
pub(crate) fn error(message: impl Display) {
    say("error", RED, message);
}

/// Reports a failure, and says how it ends the command.
pub(crate) fn report(failure: Failure) -> Exit {
    error(&failure.message);
    failure.excerpt.iter().for_each(|excerpt| print(&format!("{excerpt}\n")));
    failure.exit
}

/// Reports something amiss that does not end the command.
pub(crate) fn warn(message: impl Display) {
    say("warning", YELLOW, message);
}

/// Points out what the user may not have meant.
pub(crate) fn hint(message: impl Display) {
    say("hint", YELLOW, message);
}

fn say(label: &str, colour: u8, message: impl Display) {
    let message = message.to_string();
    if is_terminal() && palette(&io::stderr()) == Palette::Colour {
        print(&format!("\x1b[1;{colour}m{label}:\x1b[0m {}\n", printable(&message)));
    } else {
        print(&format!("{label}: {}\n", printable(&message)));
    }
}

/// Prints whole lines. If even standard error fails, there is nobody left to tell.
pub(crate) fn print(text: &str) {
    let _ = without_progress(|| io::stderr().write_all(text.as_bytes()));
}

/// Takes the line of progress off the terminal while something else is written there.
pub(crate) fn without_progress<T>(write: impl FnOnce() -> T) -> T {
    let bar = Progress::lock().bar.clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Shows how far a batch has come.
pub(crate) fn show_cases(text: String) {
    let mut progress = Progress::lock();
    progress.cases = text;
    progress.draw();
}

/// Removes the line of progress.
pub(crate) fn clear() {
    let mut progress = Progress::lock();
    progress.cases.clear();
    if let Some(bar) = progress.bar.take() {
        bar.finish_and_clear();
    }
}

/// Passes on what the engine reports.
pub(crate) struct Reporter {
    /// Whether to print the plan of each search.
    pub(crate) explains: bool,
}

impl Observer for Reporter {
    fn notify(&self, event: Event<'_>) {
        let percent = |done: u64, total: u64| 100.0 * done as f64 / total.max(1) as f64;
        let news = match event {
            Event::Warning(message) => return warn(message),
            Event::Hint(message) => return hint(message),
            Event::Planned(plan) if self.explains => return say("plan", YELLOW, plan),
            Event::Planned(_) => return,
            _ if !is_terminal() => return,
            Event::Bounds { lower, upper } => {
                Progress::lock().bounds = Some((Instant::now(), lower, upper));
                String::new()
            }
            Event::Layer { depth, states, total } => {
                let share =
                    total.map(|total| format!(" ({:.0}%)", percent(states, total))).unwrap_or_default();
                format!("depth {depth}: {} positions{share}", grouped(states))
            }
            Event::OnDisk { depth, states, states_per_second, bytes } => {
                let (states, rate) = (grouped(states), grouped(states_per_second));
                format!("depth {depth}: {states} positions, {rate} a second, {} on disk", spell_bytes(bytes))
            }
            Event::OutOfReach => {
                static ONCE: std::sync::Once = std::sync::Once::new();
                return ONCE.call_once(|| hint("at this rate the proof would take years; --quick gives a short solution with bounds, and so does Ctrl-C"));
            }
            Event::Iteration { threshold, nodes, nodes_per_second, outlook } => {
                let outlook = outlook
                    .map(|(share, left)| format!("{:.1}%, {} left, ", 100.0 * share, spell_duration(left)))
                    .unwrap_or_default();
                format!(
                    "length {threshold}: {outlook}{} nodes, {} a second",
                    grouped(nodes),
                    grouped(nodes_per_second)
                )
            }
            Event::Building { table, done, total } => {
                format!("building {table}: {:.0}%", percent(done, total))
            }
        };
        let mut progress = Progress::lock();
        progress.search = Some((Instant::now(), news));
        progress.draw();
    }
}
