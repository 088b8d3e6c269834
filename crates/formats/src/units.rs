//! Sizes and times as people write them.

use std::time::Duration;

use crate::text::{quoted, tidy};
use crate::{Fault, fault};

/// Each power of 1,024 in turn.
const PREFIXES: [&str; 7] = ["", "K", "M", "G", "T", "P", "E"];

/// The number and the lower-case unit of `1.5G` or `10 s`.
fn measure(text: &str) -> Option<(f64, String)> {
    let text = tidy(text);
    let (number, unit) =
        text.split_at(text.find(|letter: char| letter.is_alphabetic()).unwrap_or(text.len()));
    Some((number.trim().parse().ok().filter(|&number: &f64| number >= 0.0)?, unit.trim().to_lowercase()))
}

/// Reads `512M` or `4G`, in powers of 1,024. A bare number is bytes.
pub fn read_bytes(text: &str) -> Result<u64, Fault> {
    let bytes = measure(text).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = PREFIXES.iter().position(|known| known.eq_ignore_ascii_case(prefix))?;
        Some((number * 1024_f64.powi(power as i32)) as u64)
    });
    bytes
        .filter(|&bytes| bytes > 0)
        .ok_or_else(|| fault!("{} is not a size; write one such as 512M or 4G", quoted(text)))
}

/// Reads `500ms`, `10s`, `5m`, `2h` or `1d`. A bare number is seconds.
pub fn read_duration(text: &str) -> Result<Duration, Fault> {
    const CENTURY: f64 = 3.2e9;
    let duration = measure(text).and_then(|(number, unit)| {
        let seconds = match unit.as_str() {
            "us" | "µs" => 1e-6,
            "ms" => 1e-3,
            "" | "s" | "sec" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            "d" => 86_400.0,
            _ => return None,
        };
        // A clock cannot be set arbitrarily far ahead.
        Some(Duration::from_secs_f64((number * seconds).min(CENTURY)))
    });
    duration.ok_or_else(|| fault!("{} is not a time; write one such as 500ms, 10s or 2h", quoted(text)))
}

/// `35.0 MiB`.
pub fn spell_bytes(bytes: impl Into<u128>) -> String {
    let bytes = bytes.into();
    match (bytes.max(1).ilog(1024) as usize).min(PREFIXES.len() - 1) {
        0 => format!("{bytes} B"),
        power => format!("{:.1} {}iB", bytes as f64 / 1024_f64.powi(power as i32), PREFIXES[power]),
    }
}

/// `31 µs`, `1.25 s` or `2 h 05 min`.
pub fn spell_duration(duration: Duration) -> String {
    let (seconds, whole) = (duration.as_secs_f64(), duration.as_secs());
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        ..60.0 => format!("{seconds:.2} s"),
        ..3600.0 => format!("{} min {:02} s", whole / 60, whole % 60),
        _ => format!("{} h {:02} min", whole / 3600, whole / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_that_is_written_reads_back() {
        for bytes in (0..64).map(|power| 1_u64 << power).chain([u64::MAX]) {
            assert_eq!(read_bytes(&spell_bytes(bytes)), Ok(bytes));
        }
    }

    #[test]
    fn sizes_are_powers_of_1024() {
        assert_eq!(
            ["512M", "1.5g", "4 GiB", "2kb", "100"].map(|text| read_bytes(text).unwrap()),
            [512 << 20, 3 << 29, 4 << 30, 2048, 100]
        );
        assert!(["", "G", "-1M", "0", "4X", "nan", "inf"].iter().all(|text| read_bytes(text).is_err()));
    }

    #[test]
    fn times_have_units() {
        assert_eq!(
            ["500ms", "10s", "1.5m", "2h", "3"].map(|text| read_duration(text).unwrap().as_millis()),
            [500, 10_000, 90_000, 7_200_000, 3000]
        );
        assert!(["", "s", "-1s", "1 week"].iter().all(|text| read_duration(text).is_err()));
    }
}
