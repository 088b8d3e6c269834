//! What timers such as csTimer write round their scrambles.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::habits::pattern;

/// `12.34`, `1:02.11+`, `DNF(19.02)`, or a time with those of its phases, as `9.50=2.00+7.50`.
const TIME: &str = r"(?:DN[FS](?:\([^()]*\))?|\d+(?:[:.]\d+)+(?:\+2?)?(?:=[\d:.+]+)?)";

/// The number of an entry or else its time, and what follows those and a remark in brackets.
pub(super) fn entry(line: &str) -> Option<(&str, &str)> {
    static TIMED: LazyLock<Regex> = LazyLock::new(|| {
        let remark = r"(?:\[[^\]]*\])?";
        // The best and the worst times of an average stand in parentheses.
        pattern(&format!(r"^(?:(\d+)[.)]\s+)?(?:({TIME}){remark}|\({TIME}{remark}\){remark})(?:\s+|$)"))
    });
    if !line.starts_with(|first: char| first.is_ascii_digit() || "D(".contains(first)) {
        return None;
    }
    if let Some(found) = TIMED.captures(line) {
        let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
        return Some((name, &line[found[0].len()..]))
            .filter(|(name, rest)| !name.is_empty() || !rest.is_empty());
    }
    line.split_once(['.', ')']).filter(|(number, _)| number.parse::<u32>().is_ok())
}

/// A scramble less the `@2026-03-04 18:00:10` that follows it.
pub(super) fn undated(text: &str) -> &str {
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*\d[\d\s:./T-]*$"));
    text.rsplit_once('@').filter(|(_, date)| DATE.is_match(date)).map_or(text, |(text, _)| text.trim_end())
}

/// Whether a line is the one that opens an export, in whatever language.
pub(super) fn opens_export(line: &str) -> bool {
    !line.contains("://") && ["csTimer", "qqTimer"].iter().any(|timer| line.contains(timer))
}

/// Whether a line is a statistic, such as `avg of 5: 12.34 (σ = 0.5)`, or the title of one.
pub(super) fn is_statistic(line: &str) -> bool {
    static STATISTIC: LazyLock<Regex> = LazyLock::new(|| {
        let word = r"(?:avg|average|mean|best|worst|current|single|session|solves|total|[am]o\d+)";
        let value = format!(r"(?:{TIME}|\d+(?:/\d+)?|-)(?:\s*\([^()]*\))?");
        pattern(&format!(r"(?i)^{word}(?:[ /](?:{word}|of|time|\d+))*(?:\s*:\s*{value})?$"))
    });
    line.get(..3).is_some_and(|head| head.bytes().take(2).all(|byte| byte.is_ascii_alphabetic()))
        && STATISTIC.is_match(line)
}
