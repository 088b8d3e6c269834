//! The TOML file that defines a puzzle by cycles. Its format is in docs/definitions.md.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;

use fewest_formats::text::unpasted;
use fewest_formats::text::{Lines, check_decoded, counted, is_decoded, printable, quoted, tidy};
use fewest_formats::{Fault, ReadError, fault};
use serde::Deserialize;
use toml::Spanned;

use super::separators;
use crate::mistake::{Mistake, line_of};
use fewest_model::{Definition, Label, Rule};

/// More bytes than the most moves over the most cells need.
pub(crate) const LARGEST_FILE: usize = 8 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// Only people read it.
    #[serde(rename = "name")]
    _name: Option<String>,
    goal: Option<Spanned<String>>,
    moves: Option<Vec<Spanned<Move>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"a move such as { name = "swap", cycles = [[1, 2]] }"#)]
struct Move {
    name: Spanned<String>,
    cycles: Spanned<Vec<Vec<Spanned<i64>>>>,
    cost: Option<Spanned<i64>>,
    #[serde(default)]
    when: BTreeMap<Spanned<String>, Spanned<String>>,
}

/// Reads a definition.
pub fn read_definition(source: impl Read) -> Result<Definition, ReadError> {
    DefinitionFile::read(source)?.parse()
}

/// The text of a definition.
pub(crate) struct DefinitionFile(pub(crate) String);

impl DefinitionFile {
    pub(crate) fn read(source: impl Read) -> Result<Self, ReadError> {
        let text = Lines::new(source).whole("definition", LARGEST_FILE)?;
        Ok(Self(if is_pasted(&text) { unpasted(&text) } else { text }))
    }

    /// The memory that the TOML parser takes, which holds every token, then events, and then a tree.
    pub(crate) fn bytes_to_parse(&self) -> u64 {
        const BYTES_PER_TOKEN: usize = 140;
        (2 * self.0.len() + BYTES_PER_TOKEN * toml_parser::Source::new(&self.0).lex().count()) as u64
    }

    pub(crate) fn parse(&self) -> Result<Definition, ReadError> {
        parse(&self.0).map_err(|(span, fault)| fault.at(line_of(&self.0, &span)))
    }
}

/// Fails at what could not be decoded, unless it is in a comment. A `#` in a string begins none.
pub(crate) fn check_tokens(text: &str) -> Result<(), Mistake> {
    if is_decoded(text) {
        return Ok(());
    }
    let spans = toml_parser::Source::new(text).lex().map(|token| token.span().start()..token.span().end());
    spans
        .filter(|span| !text[span.clone()].starts_with('#'))
        .try_for_each(|span| check_decoded(&text[span.clone()]).map_err(|fault| (span, fault)))
}

/// What is pasted from a page has odd spaces and quotes, and perhaps a fence round it. Inside a string that is
/// closed, those are the author's own.
fn is_pasted(text: &str) -> bool {
    toml_parser::Source::new(text).lex().any(|token| {
        let raw = &text[token.span().start()..token.span().end()];
        let is_own = raw.starts_with('#') || raw.starts_with(['"', '\'']) && raw[1..].ends_with(&raw[..1]);
        !is_own && (tidy(raw) != raw || raw.starts_with("```"))
    })
}

fn parse(text: &str) -> Result<Definition, Mistake> {
    check_tokens(text)?;
    let file: File =
        toml::from_str(text).map_err(|error| (error.span().unwrap_or(0..0), in_our_words(&error)))?;
    let missing =
        |key, example| (0..0, fault!("the definition has no `{key}`; add a line such as {key} = {example}"));
    let goal = file.goal.ok_or_else(|| missing("goal", r#""A B C""#))?;
    let moves = file.moves.ok_or_else(|| missing("moves", r#"[{ name = "swap", cycles = [[1, 2]] }]"#))?;
    let mut definition = with_goal(&tidy(goal.get_ref())).map_err(|fault| (goal.span(), fault))?;
    if let Some(extra) = moves.get(Definition::MOST_MOVES) {
        return Err((
            extra.span(),
            fault!("a puzzle has at most {}", counted(Definition::MOST_MOVES, "move")),
        ));
    }
    let mut names = HashSet::new();
    for step in moves.iter().map(Spanned::get_ref) {
        let name = step.name.get_ref();
        if name.is_empty() || name.contains(char::is_whitespace) || printable(name) != name.as_str() {
            let fault =
                fault!("{} cannot name a move; solutions need one word, as in \"flip2\"", quoted(name));
            return Err((step.name.span(), fault));
        }
        if !names.insert(name) {
            return Err((step.name.span(), fault!("two moves are called {}; rename one", quoted(name))));
        }
        let within = |(span, fault): Mistake| (span, fault.within(format_args!("move {}", quoted(name))));
        let cycles = cycles(step, definition.cells()).map_err(within)?;
        let when = conditions(step, &definition).map_err(within)?;
        let cost = step.cost.as_ref().map_or(Ok(1), |cost| {
            let valid = u16::try_from(*cost.get_ref()).ok().filter(|&cost| cost > 0);
            valid.ok_or_else(|| within((cost.span(), fault!("a cost is a whole number from 1 to 65535"))))
        })?;
        definition.add_costing(Rule { name: name.clone(), cycles, when }, cost);
    }
    let is_one_word = tidy(goal.get_ref()).split_ascii_whitespace().count() == 1;
    separators::check(&definition, is_one_word).map_err(|fault| (goal.span(), fault))?;
    Ok(definition)
}

pub(crate) fn in_our_words(error: &toml::de::Error) -> Fault {
    let message = error.message().replace('\n', "; ").replace("field `", "key `");
    let message = message
        .replace("expected i64", "expected a whole number, such as a cell's number")
        .replace("a sequence", "a list in [ ]");
    Fault::new(printable(&message.chars().take(300).collect::<String>()))
}

fn with_goal(goal: &str) -> Result<Definition, Fault> {
    let labels = match goal.split_ascii_whitespace().collect::<Vec<_>>() {
        words if words.len() == 1 => super::characters(words[0]),
        words => words,
    };
    super::check_printable(&labels)?;
    match labels.len() {
        0 => Err(fault!("the goal is empty; write a label for each cell")),
        1..=Definition::MOST_CELLS => Ok(Definition::new(&labels)),
        cells => {
            Err(fault!("the goal has {}; the most is {}", counted(cells, "cell"), Definition::MOST_CELLS))
        }
    }
}

/// The index of the cell that has this number.
fn cell(number: i64, cells: usize) -> Result<u8, Fault> {
    if (1..=cells as i64).contains(&number) {
        Ok((number - 1) as u8)
    } else {
        Err(fault!("there is no cell {number}; the goal's cells run from 1 to {cells}"))
    }
}

fn cycles(step: &Move, cells: usize) -> Result<Vec<Vec<u8>>, Mistake> {
    let mut is_named = vec![false; cells];
    let mut read = |number: &Spanned<i64>| {
        let cell = cell(*number.get_ref(), cells).map_err(|fault| (number.span(), fault))?;
        if std::mem::replace(&mut is_named[usize::from(cell)], true) {
            let fault = fault!("cell {} stands twice; cycles must not share a cell", number.get_ref());
            return Err((number.span(), fault));
        }
        Ok(cell)
    };
    step.cycles.get_ref().iter().map(|cycle| cycle.iter().map(&mut read).collect()).collect()
}

fn conditions(step: &Move, definition: &Definition) -> Result<Vec<(u8, Label)>, Mistake> {
    let mut when = BTreeMap::new();
    for (key, name) in &step.when {
        let not_a_number =
            |_| fault!("{} is not a cell's number; write when = {{ 4 = \"*\" }}", quoted(key.get_ref()));
        let number = key.get_ref().parse().map_err(not_a_number);
        let cell = number
            .and_then(|number| cell(number, definition.cells()))
            .map_err(|fault| (key.span(), fault))?;
        let label = match definition.label(&tidy(name.get_ref())) {
            Some(Label::ANY) => {
                Err(fault!("`when` cannot ask for `?`; leave the cell out, and any label will do"))
            }
            Some(label) => Ok(label),
            None => Err(fault!("`when` asks for {}, a label that the goal lacks", quoted(name.get_ref()))),
        };
        if when.insert(cell, label.map_err(|fault| (name.span(), fault))?).is_some() {
            return Err((key.span(), fault!("cell {} stands twice in `when`", usize::from(cell) + 1)));
        }
    }
    Ok(when.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_definition_reads_as_a_typed_one() {
        let typed = "goal = \"A B\"\nmoves = [{ name = \"swap\", cycles = [[1, 2]] }]\n";
        let pasted = "```toml\ngoal\u{A0}= “A B”\nmoves ＝ [{ name = “swap”，cycles = [[１, 2]] }]\n```\n";
        assert_eq!(read_definition(pasted.as_bytes()).unwrap(), read_definition(typed.as_bytes()).unwrap());
        let error = read_definition(pasted.replace('2', "3").as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("line 3: in move 'swap', there is no cell 3"), "{error}");
    }

    fn complaint(text: &str) -> String {
        read_definition(text.as_bytes()).unwrap_err().to_string()
    }

    #[test]
    fn each_mistake_in_a_move_points_at_its_line() {
        for (step, cause) in [
            (r#"name = "b", cycles = [[1, 4]]"#, "in move 'b', there is no cell 4"),
            (r#"name = "b", cycles = [[0, 1]]"#, "there is no cell 0"),
            (r#"name = "b", cycles = [[1, 2], [2, 3]]"#, "cell 2 stands twice"),
            (r#"name = "b", cycle = [[1, 2]]"#, "unknown key `cycle`"),
            (r#"name = "b", cycles = [1, 2]"#, "expected a list in [ ]"),
            (r#"name = "b""#, "missing key `cycles`"),
            (r#"name = "a", cycles = [[1, 2]]"#, "two moves are called 'a'"),
            (r#"name = "b c", cycles = [[1, 2]]"#, "cannot name a move"),
            (r#"name = "b", cycles = [], when = { 1 = "Z" }"#, "a label that the goal lacks"),
            (r#"name = "b", cycles = [], when = { 1 = "?" }"#, "cannot ask for `?`"),
            (r#"name = "b", cycles = [], when = { 9 = "A" }"#, "there is no cell 9"),
            (r#"name = "b", cycles = [], when = { x = "A" }"#, "not a cell's number"),
            (r#"name = "b", cycles = [], when = { 1 = "A", 01 = "B" }"#, "twice in `when`"),
        ] {
            let text = format!(
                "goal = 'A B C'\r\nmoves = [\r\n{{ name = 'a', cycles = [[1, 3]] }},\r\n{{ {step} }},\r\n]"
            );
            let message = complaint(&text);
            assert!(message.starts_with("line 4: ") && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn mistakes_in_the_whole_are_named() {
        assert!(complaint("moves = []").contains("has no `goal`"));
        assert!(complaint("goal = 'AB'").contains("has no `moves`"));
        assert!(complaint("moves = []\ngoal = ''").starts_with("line 2: the goal is empty"));
        assert!(complaint("\n\nsize = 3").starts_with("line 3: unknown key `size`"));
        assert!(complaint("goal = ").starts_with("line 1: "));
        assert!(complaint(&format!("moves = []\ngoal = '{}'", "A".repeat(257))).contains("257 cells"));
        let moves: String = (0..4097).map(|nth| format!("{{ name = 'm{nth}', cycles = [] }},\n")).collect();
        assert!(complaint(&format!("goal = 'AB'\nmoves = [\n{moves}]")).starts_with("line 4099: "));
    }

    #[test]
    fn the_digest_follows_the_rules_and_not_their_layout() {
        let digest = |text: &str| read_definition(text.as_bytes()).unwrap().digest();
        let first = digest("goal = 'ABC'\nmoves = [{ name = 'm', cycles = [[1, 2, 3]] }]");
        assert_eq!(
            first,
            digest("name = 'x'\ngoal = 'A B C' # !\n[[moves]]\nname = 'm'\ncycles = [[2, 3, 1]]")
        );
        assert_ne!(first, digest("goal = 'ABC'\nmoves = [{ name = 'm', cycles = [[1, 3, 2]] }]"));
    }
}
