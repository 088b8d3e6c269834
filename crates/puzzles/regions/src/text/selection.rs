//! Which cells belong to regions: `--mark`, `--background` and `--equal`.

use std::collections::HashMap;

use fewest_formats::text::{quoted, tidy};
use fewest_formats::{Fault, fault};

use crate::{Cell, Marks};

/// Stand for values, and for characters beyond ASCII, so that each cell is one byte.
const MARKED: u8 = 0x80;
const UNMARKED: u8 = 0x81;

/// The most different words, which are no numbers, that `--equal` tells apart.
const MOST_WORDS: usize = 1 << 16;

/// What the user asked for.
#[derive(Clone, Debug)]
pub struct Selection {
    /// Characters, or values apart by commas.
    named: String,
    /// Whether the cells that are not named are the marked ones.
    is_background: bool,
    is_default: bool,
    pub(super) equal: bool,
}

impl Selection {
    /// With neither a mark nor a background, the cells are `@` or, if only `equal` ones join, all.
    pub fn new(mark: Option<&str>, background: Option<&str>, equal: bool) -> Result<Self, Fault> {
        let named = match mark.or(background) {
            Some("") => return Err(fault!("no cell is named; name characters or values, as in --mark '#'")),
            Some(text) => tidy(text).replace('\u{FE0F}', ""),
            None => if equal { "" } else { "@" }.into(),
        };
        let is_background = mark.is_none() && (equal || background.is_some());
        Ok(Self { named, is_background, is_default: mark.is_none() && !is_background, equal })
    }

    /// The marks among the bytes of a [`Row`](crate::Row).
    pub fn marks(&self) -> Marks {
        let ascii = (0..MARKED).filter(|&byte| self.is_marked(byte.into()));
        Marks::new(&ascii.chain([MARKED]).collect::<Vec<_>>())
    }

    /// The same for rows that are all ASCII, where a single mark is found faster.
    pub fn ascii_marks(&self) -> Marks {
        Marks::new(&(0..MARKED).filter(|&byte| self.is_marked(byte.into())).collect::<Vec<_>>())
    }

    /// Whether the user named no cells, so that `@` is taken for the mark.
    pub fn is_default(&self) -> bool {
        self.is_default
    }

    /// The named values that look like a range, such as `1-9` or `a..z`.
    pub(super) fn ranges(&self) -> impl Iterator<Item = &str> {
        let is_range = |&[first, dash, last]: &[u8; 3]| {
            let classes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
            dash == b'-' && classes.iter().any(|has| has(&first) && has(&last))
        };
        self.values().filter(move |value| value.replace("..", "-").as_bytes().array_windows().any(is_range))
    }

    /// Fails if what looks like a range is none of the `values` that open the grid.
    pub(super) fn check_ranges<'a>(
        &self,
        values: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), Fault> {
        let Some(range) = self.ranges().find(|&range| !values.clone().any(|value| value == range)) else {
            return Ok(());
        };
        let other_flag = if self.is_background { "--mark" } else { "--background" };
        Err(fault!("{} names no cells, since there are no ranges", quoted(range))
            .fix(format_args!("name each cell, or the others with {other_flag}"))
            .fix("a dash that is a cell goes last"))
    }

    /// What to tell a user whose grid has no region under the cells that they named.
    pub fn advice(&self) -> Option<String> {
        (!self.is_default).then(|| match self.is_background {
            true => "every cell is background".into(),
            false => format!("no cell is marked {}", quoted(&self.named)),
        })
    }

    /// Whether a character is named, and so cannot be punctuation. A comma between two names only parts them.
    pub(super) fn takes_as_cell(&self, character: char) -> bool {
        match character {
            ',' => self.named.starts_with(',') || self.named.ends_with(',') && !self.is_list_of_one(),
            ' ' => self.named.replace(", ", ",").contains(' '),
            _ => self.named.contains(character),
        }
    }

    /// `255,` is a value, never three characters.
    fn is_list_of_one(&self) -> bool {
        self.named.strip_suffix(',').is_some_and(|value| value.len() > 1 && number(value).is_some())
    }

    pub(super) fn names_nothing(&self) -> bool {
        self.named.is_empty()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &str> {
        self.named.split(',').map(str::trim).filter(|value| !value.is_empty())
    }

    fn is_marked(&self, character: char) -> bool {
        self.named.contains(character) != self.is_background
    }

    pub(super) fn character_byte(&self, character: char) -> u8 {
        if character.is_ascii() { character as u8 } else { byte(self.is_marked(character)) }
    }

    pub(super) fn character_cell(&self, character: char) -> Cell {
        if self.is_marked(character) { Cell::Word(character.into()) } else { Cell::Outside }
    }
}

fn byte(is_marked: bool) -> u8 {
    if is_marked { MARKED } else { UNMARKED }
}

/// A number by its value, whether it has a point or a comma. Truth values count as 1 and 0.
pub(super) fn number(value: &str) -> Option<Cell> {
    if let Ok(integer) = value.parse() {
        return Some(Cell::Integer(integer));
    }
    if let Some(truth) = ["false", "true"].iter().position(|name| name.eq_ignore_ascii_case(value)) {
        return Some(Cell::Integer(truth as i64));
    }
    // Rounding would join whole numbers that differ.
    if value.bytes().all(|digit| digit.is_ascii_digit() || digit == b'-') {
        return None;
    }
    let float: f64 = value.parse().or_else(|_| value.replacen(',', ".", 1).parse()).ok()?;
    Some(if float as i64 as f64 == float {
        Cell::Integer(float as i64)
    } else {
        Cell::Float(float.to_bits())
    })
}

/// Sorts values that stand apart. While each is one character, `--mark 12` names 1 and 2, and otherwise twelve.
pub(super) struct Sorter {
    pub(super) selection: Selection,
    numbers: Vec<Cell>,
    /// The characters that are named only while every value is one.
    characters: String,
    has_long_value: bool,
    has_matched_character: bool,
    has_unmarked: bool,
    /// What each value of one byte has given.
    known: [Option<bool>; 128],
    words: HashMap<String, u32>,
}

impl Sorter {
    pub(super) fn new(selection: Selection) -> Self {
        let is_surely_a_value = |value: &str| {
            selection.is_list_of_one()
                || number(value).is_some()
                    && !value.bytes().all(|byte| byte.is_ascii_digit())
                    && !value.ends_with('.')
                    && !value.starts_with('.')
        };
        Self {
            numbers: selection.values().filter_map(number).collect(),
            characters: selection
                .named
                .split_inclusive(',')
                .filter(|part| !is_surely_a_value(part.trim_matches([',', ' '])))
                .collect(),
            selection,
            has_long_value: false,
            has_matched_character: false,
            has_unmarked: false,
            known: [None; 128],
            words: HashMap::new(),
        }
    }

    /// Learns from the first values whether all are single characters.
    pub(super) fn foresee<'a>(&mut self, mut values: impl Iterator<Item = &'a str>) {
        self.has_long_value = values.any(|value| value.chars().nth(1).is_some());
    }

    /// Whether every value so far was a marked character, under a mark that is no number.
    pub(super) fn saw_only_marks(&self) -> bool {
        !self.has_unmarked
            && !self.has_long_value
            && !self.selection.is_background
            && !self.selection.named.contains(|mark: char| mark.is_ascii_digit())
    }

    #[inline]
    pub(super) fn value_byte(&mut self, value: &str) -> Result<u8, Fault> {
        self.is_marked(value).map(byte)
    }

    pub(super) fn value_cell(&mut self, value: &str) -> Result<Cell, Fault> {
        if !self.is_marked(value)? {
            return Ok(Cell::Outside);
        }
        if let Some(cell) = number(value).or_else(|| self.words.get(value).copied().map(Cell::Word)) {
            return Ok(cell);
        }
        if self.words.len() == MOST_WORDS {
            return Err(fault!("the grid has more than {MOST_WORDS} different words; number them"));
        }
        self.words.insert(value.into(), self.words.len() as u32);
        Ok(Cell::Word(self.words.len() as u32 - 1))
    }

    #[inline]
    fn is_marked(&mut self, value: &str) -> Result<bool, Fault> {
        let &[character] = value.as_bytes() else { return self.compare(value) };
        let is_marked = self.known[usize::from(character)].map_or_else(|| self.compare(value), Ok)?;
        self.known[usize::from(character)] = Some(is_marked);
        Ok(is_marked)
    }

    fn compare(&mut self, value: &str) -> Result<bool, Fault> {
        if !self.has_long_value && value.chars().nth(1).is_some() {
            if self.has_matched_character {
                let named = &self.selection.named;
                return Err(fault!(
                    "{} is the first value of more than one character, so {} may name characters or a value",
                    quoted(value),
                    quoted(named)
                )
                .fix("put a comma after each value that is meant"));
            }
            (self.has_long_value, self.known) = (true, [None; 128]);
        }
        let is_value = match number(value) {
            Some(cell) => self.numbers.contains(&cell),
            None => self.selection.values().any(|named| named == value),
        };
        let is_character =
            !is_value && !self.has_long_value && !value.is_empty() && self.characters.contains(value);
        self.has_matched_character |= is_character;
        // An empty cell of a spreadsheet is background.
        let is_empty = value.is_empty() && !self.selection.names_nothing();
        let is_marked = !is_empty && (is_value || is_character) != self.selection.is_background;
        self.has_unmarked |= !is_marked;
        Ok(is_marked)
    }
}
