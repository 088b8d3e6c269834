//! Names that a spreadsheet would not leave as they are. CSV guards those with a leading `'`.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A spreadsheet rounds a number with more digits than this.
const EXACT_DIGITS: usize = 15;

/// Whether a name would become a formula, a date or another number, or would lose a `'` to [`unguarded`].
#[inline]
pub(crate) fn needs_guard(name: &[u8]) -> bool {
    match &name[name.iter().take_while(|&&byte| byte == b'\'').count()..] {
        [b'=' | b'+' | b'-' | b'@', ..] => true,
        [b'0'..=b'9'] => false,
        name @ [b'1'..=b'9', ..] if name.iter().all(u8::is_ascii_digit) => name.len() > EXACT_DIGITS,
        name @ [b'0'..=b'9', ..] => name.iter().all(|byte| b"0123456789.,:/-+%eE".contains(byte)),
        name @ [.., b'0'..=b'9'] => is_month_and_day(name),
        _ => false,
    }
}

fn is_month_and_day(name: &[u8]) -> bool {
    name.split_at_checked(3).is_some_and(|(month, day)| {
        MONTHS.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(month))
            && day.iter().all(|byte| b"0123456789 -/".contains(byte))
    })
}

/// A name less the guard that CSV gave it.
pub(crate) fn unguarded(name: &str) -> &str {
    name.strip_prefix('\'').filter(|rest| needs_guard(rest.as_bytes())).unwrap_or(name)
}
