//! The values of options, as users write them on every face.

use std::num::{NonZeroU64, NonZeroUsize};

use std::str::FromStr;

use fewest_engine::Algorithm;
use fewest_formats::text::quoted;
use fewest_formats::units::read_bytes;
use fewest_formats::{Fault, fault};
use fewest_interface::Lengths;
use fewest_space::Part;

pub use fewest_formats::units::read_duration as time;

const MOST_THREADS: usize = 4096;

/// A number of threads.
pub fn threads(text: &str) -> Result<NonZeroUsize, Fault> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST_THREADS);
    count.ok_or_else(|| fault!("write a number from 1 to {MOST_THREADS}"))
}

/// A size. A bare number is bytes, which few people mean.
pub fn memory(text: &str) -> Result<u64, Fault> {
    let bytes = read_bytes(text)?;
    if bytes < 1 << 20 && !text.contains(char::is_alphabetic) {
        return Err(fault!("that is {text} bytes; add a unit, as in {text}M, {text}G or {text}B"));
    }
    Ok(bytes)
}

/// `N`, `A..B` with both ends included, or `max`.
pub fn lengths(text: &str) -> Result<Lengths, Fault> {
    if text.trim() == "max" {
        return Ok(Lengths::Most);
    }
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let ends = least.trim().parse().ok().zip(most.trim_start_matches('=').trim().parse().ok());
    let range = ends.map(|(least, most)| least..=most).filter(|range| !range.is_empty());
    range
        .map(Lengths::Range)
        .ok_or_else(|| fault!("write a number such as 12, a range such as 10..20, or max"))
}

/// A number, perhaps with its sign `%`.
pub fn percent(text: &str) -> Result<f64, Fault> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..1e9).contains(number))
        .ok_or_else(|| fault!("write a number of percent, such as 5"))
}

/// `I/N`.
pub fn part(text: &str) -> Result<(NonZeroU64, NonZeroU64), Fault> {
    let Part { index, count } = text.parse().map_err(Fault::new)?;
    Ok((index.try_into().map_err(Fault::new)?, count.try_into().map_err(Fault::new)?))
}

pub(super) fn whole<T: FromStr>(text: &str) -> Result<T, Fault> {
    text.parse().map_err(|_| fault!("{} is no whole number from 0", quoted(text)))
}

pub(super) fn algorithm(text: &str) -> Result<Algorithm, Fault> {
    Algorithm::ALL.into_iter().find(|algorithm| algorithm.name() == text).ok_or_else(|| {
        fault!("{} is no choice; write {}", quoted(text), Algorithm::ALL.map(Algorithm::name).join(" or "))
    })
}
