//! From the words of a PSVN file to its rules.

use fewest_formats::text::{check_decoded, counted, is_fence, printable, quoted, tidy};
use fewest_formats::{Fault, fault};
use fewest_program::{Cell, Program};
use foldhash::{HashMap, HashSet};

use super::{Entry, File, Outcome, Rule, Side};
use crate::mistake::{Mistake, Span, with_nearest};
use crate::variables::Values;

const KEYWORDS: [&str; 5] = ["=>", "GOAL", "LABEL", "COST", "DOMAIN"];

pub(super) struct Word {
    /// Tidied, and in capitals.
    pub(super) text: String,
    span: Span,
}

impl Word {
    fn mistake(&self, fault: Fault) -> Mistake {
        (self.span.clone(), fault)
    }
}

/// The words, less the comments.
pub(super) fn words(text: &str) -> Result<Vec<Word>, Mistake> {
    let mut words = Vec::new();
    for line in text.lines().filter(|line| !is_fence(line.as_bytes())) {
        let is_space = |character: char| tidy(character.encode_utf8(&mut [0; 4])).trim().is_empty();
        for raw in line.split(is_space).filter(|raw| !raw.is_empty()) {
            let start = raw.as_ptr().addr() - text.as_ptr().addr();
            let word = Word { text: tidy(raw).to_uppercase(), span: start..start + raw.len() };
            if word.text.starts_with(['#', ';']) {
                break;
            }
            check_decoded(raw).map_err(|fault| word.mistake(fault))?;
            if printable(&word.text) != word.text {
                return Err(word.mistake(fault!("{} holds a control character", quoted(raw))));
            }
            words.push(word);
        }
    }
    Ok(words)
}

fn looks_numeric(word: &str) -> bool {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.chars().all(|each| each.is_ascii_digit() || each == '.')
}

struct Parser<'a> {
    words: std::iter::Peekable<std::slice::Iter<'a, Word>>,
    /// The length of the text.
    end: usize,
    file: File,
    /// The family of each domain, and the code of each word of each family.
    families: HashMap<&'a str, usize>,
    codes: HashMap<(usize, &'a str), u32>,
    /// Those of the rule at hand: for each family and name, its number.
    variables: HashMap<(usize, &'a str), usize>,
}

/// The file, and a program that has just its cells.
pub(super) fn parse(words: &[Word], end: usize) -> Result<(File, Program), Mistake> {
    let (cells, values, rules, moves, goals, goal_text) = Default::default();
    let (file, (families, codes, variables)) =
        (File { cells, values, rules, moves, goals, goal_text }, Default::default());
    let mut parser = Parser { words: words.iter().peekable(), end, file, families, codes, variables };
    while parser.takes("DOMAIN") {
        parser.domain()?;
    }
    let (program, mut labels, mut number) = (parser.cells()?, Vec::new(), 0);
    while let Some(&first) = parser.words.peek() {
        parser.variables.clear();
        if parser.takes("GOAL") {
            parser.goal()?;
        } else {
            number += 1;
            labels.extend(
                parser
                    .rule(first)?
                    .map(|label| (label.map_or(format!("rule_{number}"), String::from), number)),
            );
        }
    }
    if parser.file.goals.is_empty() {
        return Err((end..end, fault!("the file has no GOAL")));
    }
    name_moves(&mut parser.file.moves, &labels);
    Ok((parser.file, program))
}

/// A label that several rules have gets the rule's number, and a rule's several results get theirs.
fn name_moves(moves: &mut [Outcome], labels: &[(String, usize)]) {
    let (mut uses, mut names) = (HashMap::<&str, usize>::default(), HashSet::default());
    labels.iter().for_each(|(label, _)| *uses.entry(label).or_default() += 1);
    for outcomes in moves.chunk_by_mut(|one, other| one.rule == other.rule) {
        let ((label, number), has_several) = (&labels[outcomes[0].rule], outcomes.len() > 1);
        let stem = if uses[label.as_str()] > 1 { format!("{label}.{number}") } else { label.clone() };
        for (place, outcome) in (1..).zip(outcomes) {
            outcome.name = if has_several { format!("{stem}/{place}") } else { stem.clone() };
            while !names.insert(outcome.name.clone()) {
                outcome.name.push('\'');
            }
        }
    }
}

impl<'a> Parser<'a> {
    fn takes(&mut self, keyword: &str) -> bool {
        self.words.next_if(|word| word.text == keyword).is_some()
    }

    fn word(&mut self, what: &str) -> Result<&'a Word, Mistake> {
        self.words
            .next()
            .ok_or_else(|| (self.end..self.end, fault!("the file ends where {what} should stand")))
    }

    fn count(&mut self, what: &str, least: usize, most: usize) -> Result<(usize, &'a Word), Mistake> {
        let word = self.word(what)?;
        let count = word.text.parse().ok().filter(|count| (least..=most).contains(count));
        let fault = || {
            word.mistake(fault!(
                "{what}, from {least} to {most}, should stand here, not {}",
                quoted(&word.text)
            ))
        };
        Ok((count.ok_or_else(fault)?, word))
    }

    fn domain(&mut self) -> Result<(), Mistake> {
        let (name, family, mut words) = (self.word("a domain's name")?, self.file.values.len(), Vec::new());
        if looks_numeric(name.text.strip_suffix('N').unwrap_or(&name.text)) {
            return Err(name.mistake(fault!("a domain's name may not look like a number")));
        } else if self.families.insert(&name.text, family).is_some() {
            return Err(name.mistake(fault!("two domains are called {}", quoted(&name.text))));
        }
        for code in 0..self.count("the number of a domain's values", 2, 1 << 20)?.0 {
            let word = self.word("a domain's value")?;
            if ["-", "?", "=>", "DOMAIN"].contains(&word.text.as_str()) {
                return Err(word.mistake(fault!(
                    "{} cannot be a value; has the domain as many as it says?",
                    quoted(&word.text)
                )));
            } else if self.codes.insert((family, &word.text), code as u32).is_some() {
                return Err(
                    word.mistake(fault!("the value {} stands twice in its domain", quoted(&word.text)))
                );
            }
            words.push(word.text.as_str().into());
        }
        self.file.values.push(Values::Words(words));
        Ok(())
    }

    fn cells(&mut self) -> Result<Program, Mistake> {
        let (count, count_word) = self.count("the number of cells", 1, Program::MOST_CELLS)?;
        for _ in 0..count {
            let word = self.word("a cell's domain")?;
            if !self.families.contains_key(word.text.as_str()) {
                let (digits, low) =
                    word.text.strip_suffix('N').map_or((word.text.as_str(), 0), |digits| (digits, 1));
                let count = digits.parse().ok().filter(|&count| count > 0).ok_or_else(|| {
                    let fault =
                        fault!("{} is neither a domain nor a size such as 7 or 7N", quoted(&word.text));
                    word.mistake(with_nearest(
                        fault,
                        &word.text,
                        self.families.keys().copied().filter(|name| name.len() > 2),
                    ))
                })?;
                self.families.insert(&word.text, self.file.values.len());
                self.file.values.push(Values::Range { low, count });
            }
            let family = self.families[word.text.as_str()];
            self.file.cells.push(Cell { codes: self.file.values[family].count(), family });
        }
        Program::new(self.file.cells.clone()).ok_or_else(|| {
            count_word.mistake(fault!("a position takes more than {} bits", Program::MOST_BITS))
        })
    }

    fn side(&mut self, what: &str) -> Result<(Side, Vec<&'a str>), Mistake> {
        let (mut side, mut written) = (Side::new(), Vec::new());
        for cell in 0..self.file.cells.len() {
            let (word, family) =
                (self.word(&format!("word {} of {what}", cell + 1))?, self.file.cells[cell].family);
            let code_of = |text: &str| {
                let number = text.parse().ok().filter(|number: &i64| number.to_string() == text);
                number
                    .and_then(|number| self.file.values[family].code_of_number(number))
                    .or(self.codes.get(&(family, text)).copied())
            };
            let text =
                word.text.strip_prefix('*').filter(|rest| !rest.is_empty() && code_of(&word.text).is_none());
            let (text, fresh) = (text.unwrap_or(&word.text), self.variables.len());
            written.push(text);
            match code_of(text) {
                _ if text == "-" => {}
                Some(code) => side.push((cell, Entry::Code(code))),
                None if KEYWORDS.contains(&text) || text.contains("=>") => {
                    let (has, needs) = (counted(cell, "word"), counted(self.file.cells.len(), "cell"));
                    return Err(word
                        .mistake(fault!("{what} has {has} before {}, but there are {needs}", quoted(text))));
                }
                None if looks_numeric(text) => {
                    return Err(word.mistake(
                        fault!("{} is not in the domain of cell {}", quoted(text), cell + 1)
                            .fix("a variable needs a name that is no number"),
                    ));
                }
                None => {
                    side.push((cell, Entry::Variable(*self.variables.entry((family, text)).or_insert(fresh))))
                }
            }
        }
        Ok((side, written))
    }

    fn goal(&mut self) -> Result<(), Mistake> {
        let (goal, written) = self.side("a goal")?;
        self.file.goal_text += if self.file.goals.is_empty() { "GOAL " } else { " GOAL " };
        self.file.goal_text += &written.join(" ");
        self.file.goals.push(goal);
        Ok(())
    }

    /// Gives the rule's label, if any, unless the rule is only dashes.
    fn rule(&mut self, first: &Word) -> Result<Option<Option<&'a str>>, Mistake> {
        let (left, bound) = (self.side("a rule's left side")?.0, self.variables.len());
        let arrow = self.word("=>")?;
        if arrow.text != "=>" {
            let cells = counted(self.file.cells.len(), "word");
            return Err(arrow.mistake(fault!(
                "=> should follow a rule's {cells}, with spaces round it, not {}",
                quoted(&arrow.text)
            )));
        }
        let right = self.side("a rule's right side")?.0;
        let label = self.takes("LABEL").then(|| self.word("a label")).transpose()?;
        let cost = self.takes("COST").then(|| self.cost()).transpose()?.unwrap_or(1);
        if left.is_empty() && right.is_empty() {
            return Ok(None);
        }
        let mut choices = vec![Vec::new()];
        for &(cell, entry) in &right {
            // Variables are numbered as they first stand.
            let (variable, codes) = (bound + choices[0].len(), self.file.cells[cell].codes);
            if entry == Entry::Variable(variable) {
                self.check_room(choices.len().saturating_mul(codes as usize), first)?;
                let with = |chosen: &Vec<_>, code| [&chosen[..], &[(variable, code)]].concat();
                choices =
                    choices.iter().flat_map(|chosen| (0..codes).map(|code| with(chosen, code))).collect();
            }
        }
        self.check_room(choices.len(), first)?;
        let rule = self.file.rules.len();
        self.file.moves.extend(choices.into_iter().map(|chosen| Outcome {
            name: String::new(),
            rule,
            chosen,
        }));
        self.file.rules.push(Rule { left, right, cost });
        Ok(Some(label.map(|label| label.text.as_str())))
    }

    fn check_room(&self, results: usize, rule: &Word) -> Result<(), Mistake> {
        match results <= Program::MOST_MOVES - self.file.moves.len() {
            true => Ok(()),
            false => {
                Err(rule
                    .mistake(fault!("the rules have more than {}", counted(Program::MOST_MOVES, "result"))))
            }
        }
    }

    /// PSVN drops what follows a decimal point.
    fn cost(&mut self) -> Result<i64, Mistake> {
        let word = self.word("a cost")?;
        let whole =
            word.text.split('.').next().filter(|whole| looks_numeric(&word.text) && !whole.starts_with('-'));
        let cost = whole.and_then(|whole| whole.parse().ok());
        cost.ok_or_else(|| {
            word.mistake(fault!("a cost is a whole number from 0, not {}", quoted(&word.text)))
        })
    }
}
