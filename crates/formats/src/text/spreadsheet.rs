//! Names that a spreadsheet would not leave as they are. CSV guards those with a leading `'`.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// A spreadsheet rounds a number with more digits than this.
const EXACT_DIGITS: usize = 15;

/// Whether a name would become a formula, a date or another number, or would lose a `'` to [`unguarded`].
#[inline]
pub(crate) fn needs_guard(name: &[u8]) -> bool {
    let name = name[name.iter().take_while(|&&byte| byte == b'\'').count()..].trim_ascii();
    match name {
        [b'=' | b'+' | b'-' | b'@', ..] => true,
        [b'0'..=b'9'] => false,
        [b'1'..=b'9', ..] if name.iter().all(u8::is_ascii_digit) => name.len() > EXACT_DIGITS,
        [b'#', b'A'..=b'Z', ..] => name.ends_with(b"!") || name.ends_with(b"?") || name == b"#N/A",
        _ if name.eq_ignore_ascii_case(b"true") || name.eq_ignore_ascii_case(b"false") => true,
        _ => name.iter().any(u8::is_ascii_digit) && is_number_or_date(name),
    }
}

/// Whether a name has only digits, the marks of numbers, and the words of dates and times.
fn is_number_or_date(name: &[u8]) -> bool {
    let is_known = |word: &[u8]| {
        let begins = |known: &&str| {
            known.as_bytes().get(..word.len()).is_some_and(|known| known.eq_ignore_ascii_case(word))
        };
        word.is_empty()
            || word.len() >= 3 && MONTHS.iter().any(begins)
            || name[0].is_ascii_digit()
                && ["e", "t", "am", "pm"].iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word))
    };
    // Bytes beyond ASCII are taken only as the signs of pounds and euros.
    name.split(|byte| b"0123456789 .,:/-+%$()".contains(byte) || "£€".as_bytes().contains(byte)).all(is_known)
}

/// A name less the guard that CSV gave it.
pub(crate) fn unguarded(name: &str) -> &str {
    name.strip_prefix('\'').filter(|rest| needs_guard(rest.as_bytes())).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_spreadsheet_would_retype_is_guarded_and_reads_back() {
        for name in [
            "TRUE", "false", "1-Jan", "March 3", "3 sept", ".5", "$5", "5€", "(7)", "1:30 PM", "1e5", "007",
            "#N/A", "=1",
        ] {
            assert!(needs_guard(name.as_bytes()), "{name}");
            assert_eq!(unguarded(&format!("'{name}")), name);
        }
        for name in ["12", "case 1", "e5", "May", "#1", "truth", "t3", "b2b"] {
            assert!(!needs_guard(name.as_bytes()), "{name}");
        }
    }
}
