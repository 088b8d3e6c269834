//! The board in Michael Fogleman's links, and in the lines of his database of Rush Hour.

use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};

use crate::board::LONGEST_SIDE;

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The word of cells, if `text` has the shape of a link or of its tail, `#BOARD/MOVES`.
pub(super) fn board(text: &str, cars: bool) -> Result<Option<&str>, Fault> {
    let Some((site, path)) = link(text) else {
        return Ok(tail_board(text).filter(|_| cars));
    };
    if site.trim_start_matches("www.") != "michaelfogleman.com" {
        return Err(fault!("{} is a link; only those to Fogleman's Rush Hour are read", quoted(text)));
    }
    if !cars {
        return Err(fault!("the link is to a board of Rush Hour; use `rush-hour`"));
    }
    let tail = path.split_once('#').map_or("", |(_, tail)| tail);
    match tail.split_once('/').unwrap_or((tail, "")) {
        (board, moves) if !board.is_empty() && is_number(moves) => Ok(Some(board)),
        _ => Err(fault!("the link does not end in #BOARD or #BOARD/MOVES")),
    }
}

/// The site and the path. The scheme may have been taken for the case's name.
fn link(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches("https:").trim_start_matches("http:").trim_start_matches("//");
    let (site, path) = rest.split_once('/')?;
    let has_scheme = text.starts_with("http") && rest.len() < text.len();
    (has_scheme || site.ends_with("michaelfogleman.com")).then_some((site, path))
}

/// No row is as long as a whole board, so this is no board of two rows.
fn tail_board(text: &str) -> Option<&str> {
    let (board, moves) = text.split_once('/').unwrap_or((text, ""));
    let is_square = |word: &&str| word.len().isqrt().pow(2) == word.len();
    let board = board.strip_prefix('#').filter(is_square).unwrap_or(board);
    let is_word =
        board.chars().count() > LONGEST_SIDE && !board.contains([' ', '\t', ',', ';', '|', '\n', '[']);
    (is_word && is_number(moves)).then_some(board)
}

/// The board in `MOVES BOARD STATES`.
pub(super) fn database_board(line: &str) -> Option<&str> {
    let words: Vec<&str> = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [moves, board, states] if is_number(moves) && is_number(states) && board.len() > 16 => Some(board),
        [moves, board] if is_number(moves) && moves.len() < 4 && board.len() > 16 => Some(board),
        _ => None,
    }
}
