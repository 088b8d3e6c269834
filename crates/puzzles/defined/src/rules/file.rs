//! From the TOML of a definition with variables to its expressions.

use fewest_formats::text::{printable, quoted};
use fewest_formats::{Fault, fault};
use fewest_model::Digest;
use fewest_space::ColdSort;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::parser;
use super::syntax::{Assignment, DEEPEST, Expression, Form, Loop, Name};
use super::tokens::Quoted;
use crate::mistake::{Mistake, Refusal, Span, with_nearest};
use crate::text::in_our_words;

type Entry<'a> = &'a Spanned<DeValue<'a>>;

pub(super) struct File {
    pub(super) constants: Vec<(Name, Expression)>,
    /// The assignments that derive more constants.
    pub(super) derived: Vec<Assignment>,
    pub(super) variables: Vec<Declaration>,
    pub(super) goal: Expression,
    /// The goal as it is written, on one line.
    pub(super) goal_text: String,
    pub(super) require: Option<Expression>,
    pub(super) blocks: Vec<Block>,
}

pub(super) struct Declaration {
    pub(super) name: Name,
    pub(super) span: Span,
    pub(super) values: Expression,
    pub(super) start: Expression,
}

/// One `[[moves]]` table.
pub(super) struct Block {
    /// The pieces of its moves' names: strings and names.
    pub(super) name: Vec<Expression>,
    pub(super) name_span: Span,
    pub(super) loops: Vec<Loop>,
    pub(super) locals: Vec<Assignment>,
    pub(super) when: Option<Expression>,
    pub(super) cost: Option<Expression>,
    pub(super) effects: Vec<Assignment>,
}

/// A table whose keys are all known.
struct Keys<'a> {
    table: &'a DeTable<'a>,
    span: Span,
    what: &'a str,
}

impl<'a> Keys<'a> {
    fn new(table: &'a DeTable<'a>, span: Span, what: &'a str, known: &[&str]) -> Result<Self, Mistake> {
        let Some(key) = table.keys().find(|key| !known.contains(&key.get_ref().as_ref())) else {
            return Ok(Self { table, span, what });
        };
        let fault = fault!("{what} has no key {}, only {}", quoted(key.get_ref()), known.join(" "));
        Err((
            key.span(),
            match key.get_ref().as_ref() {
                "goal" | "require" => fault.fix("move it above the first [table]"),
                key => with_nearest(fault, key, known.iter().copied()),
            },
        ))
    }

    fn needed(&self, key: &str, example: &str) -> Result<Entry<'a>, Mistake> {
        let missing =
            || (self.span.clone(), fault!("{} has no `{key}`; add one such as {example}", self.what));
        self.table.get(key).ok_or_else(missing)
    }
}

fn table<'a>(entry: Entry<'a>, what: &str) -> Result<&'a DeTable<'a>, Mistake> {
    entry.get_ref().as_table().ok_or_else(|| (entry.span(), fault!("{what} should stand here")))
}

/// In the order in which they are written.
pub(super) fn entries<'a>(table: &'a DeTable<'a>) -> Vec<(Name, Span, Entry<'a>)> {
    let mut entries =
        Vec::from_iter(table.iter().map(|(key, value)| (key.get_ref().as_ref().into(), key.span(), value)));
    entries.cold_sort_by_key(|(_, span, _)| span.start);
    entries
}

/// A TOML value as the expression that is just that. It stands at its own place, unless another is given.
fn literal(entry: Entry<'_>, place: Option<&Span>) -> Result<Expression, Mistake> {
    let span = place.cloned().unwrap_or(entry.span());
    let form = match entry.get_ref() {
        DeValue::String(text) => Form::Text(text.as_ref().into()),
        DeValue::Boolean(truth) => Form::Number((*truth).into()),
        DeValue::Integer(number) => Form::Number(
            i64::from_str_radix(number.as_str(), number.radix())
                .map_err(|_| (span.clone(), fault!("this number passes 64 bits")))?,
        ),
        DeValue::Array(items) => {
            Form::List(items.iter().map(|item| literal(item, place)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let entry = |(key, _, value)| Ok((key, literal(value, place)?));
            Form::Table(entries(table).into_iter().map(entry).collect::<Result<_, Mistake>>()?)
        }
        other => {
            return Err((
                span,
                fault!("rules have whole numbers, strings, lists and tables, but no {}", other.type_str()),
            ));
        }
    };
    Ok(Expression { span, form })
}

/// Appends the words of a TOML value, for a digest.
fn spell(value: &DeValue<'_>, words: &mut Vec<String>) {
    words.push(value.type_str().into());
    match value {
        DeValue::String(text) => words.push(text.to_string()),
        DeValue::Boolean(truth) => words.push(truth.to_string()),
        DeValue::Integer(number) => words.push(number.to_string()),
        DeValue::Array(items) => items.iter().for_each(|item| spell(item.get_ref(), words)),
        DeValue::Table(table) => spell_entries(table, words),
        DeValue::Float(_) | DeValue::Datetime(_) => {}
    }
    words.push("end".into());
}

fn spell_entries(table: &DeTable<'_>, words: &mut Vec<String>) {
    for (key, _, value) in entries(table) {
        words.push(key.to_string());
        spell(value.get_ref(), words);
    }
}

/// The text that strings point into.
#[derive(Clone, Copy)]
struct Source<'a>(&'a str);

impl<'a> Source<'a> {
    fn quoted(self, entry: Entry<'a>) -> Result<Quoted<'a>, Mistake> {
        let text = entry
            .get_ref()
            .as_str()
            .ok_or_else(|| (entry.span(), fault!("a string in quotes should stand here")))?;
        Ok(Quoted { text, written: &self.0[entry.span()], start: entry.span().start })
    }

    /// A string is an expression, and any other value is itself.
    fn expression(self, entry: Entry<'a>) -> Result<Expression, Mistake> {
        if entry.get_ref().is_str() { parser::expression(self.quoted(entry)?) } else { literal(entry, None) }
    }

    fn optional(self, keys: &Keys<'a>, key: &str) -> Result<Option<Expression>, Mistake> {
        keys.table.get(key).map(|entry| self.expression(entry)).transpose()
    }

    fn locals(self, keys: &Keys<'a>) -> Result<Vec<Assignment>, Mistake> {
        keys.table.get("let").map_or(Ok(Vec::new()), |entry| parser::assignments(self.quoted(entry)?))
    }

    fn declaration(self, (name, span, entry): (Name, Span, Entry<'a>)) -> Result<Declaration, Mistake> {
        let table = table(entry, r#"a variable such as { values = "range(4)", start = 0 }"#)?;
        let keys = Keys::new(table, span.clone(), "a variable", &["values", "start"])?;
        let values = self.expression(keys.needed("values", r#"values = "range(4)""#)?)?;
        Ok(Declaration {
            name,
            span,
            values,
            start: self.expression(keys.needed("start", "start = [0, 0]")?)?,
        })
    }

    fn block(self, entry: Entry<'a>) -> Result<Block, Mistake> {
        let known = ["name", "for", "let", "when", "do", "cost"];
        let keys = Keys::new(table(entry, "a table of [[moves]]")?, entry.span(), "a move", &known)?;
        let loops = match keys.table.get("for") {
            Some(entry) => entry.get_ref().as_array().map_or(std::slice::from_ref(entry), |loops| loops),
            None => &[],
        };
        if let Some(extra) = loops.get(DEEPEST) {
            return Err((extra.span(), fault!("a move has at most {DEEPEST} loops")));
        }
        let name = keys.needed("name", r#"name = "fill{a}""#)?;
        Ok(Block {
            name: name_pieces(self.quoted(name)?.text, &name.span()).map_err(|fault| (name.span(), fault))?,
            name_span: name.span(),
            loops: loops
                .iter()
                .map(|entry| parser::one_loop(self.quoted(entry)?))
                .collect::<Result<_, _>>()?,
            locals: self.locals(&keys)?,
            when: self.optional(&keys, "when")?,
            cost: self.optional(&keys, "cost")?,
            effects: parser::assignments(self.quoted(keys.needed("do", r#"do = "jug[a] = 0""#)?)?)?,
        })
    }
}

fn name_pieces(mut rest: &str, span: &Span) -> Result<Vec<Expression>, Fault> {
    let mut forms = Vec::new();
    while let Some(brace) = rest.find(['{', '}']) {
        forms.push(Form::Text(rest[..brace].into()));
        let (mark, after) = rest[brace..].split_at(1);
        let is_name = |(name, _): &(&str, &str)| {
            mark == "{" && name.chars().all(|each| each.is_alphanumeric() || each == '_')
        };
        let form;
        (form, rest) = match (after.strip_prefix(mark), after.split_once('}').filter(is_name)) {
            (Some(rest), _) => (Form::Text(mark.into()), rest),
            (None, Some((name, rest))) => (Form::Name(name.into()), rest),
            (None, None) => {
                return Err(fault!("braces in a move's name hold just a loop's name, as in \"fill{{a}}\""));
            }
        };
        forms.push(form);
    }
    Ok(forms
        .into_iter()
        .chain([Form::Text(rest.into())])
        .map(|form| Expression { span: span.clone(), form })
        .collect())
}

impl File {
    /// The file with each of `settings` in place of a constant, and its digest.
    pub(super) fn read(text: &str, root: &DeTable<'_>, settings: &str) -> Result<(Self, Digest), Refusal> {
        let (source, known) =
            (Source(text), ["name", "goal", "require", "let", "constants", "state", "moves"]);
        let keys = Keys::new(root, 0..0, "the definition", &known)?;
        let given = root.get("constants").map(|entry| table(entry, "a table of [constants]")).transpose()?;
        let mut constants = Vec::new();
        for (name, span, value) in given.map(entries).unwrap_or_default() {
            if ["goal", "require", "let"].contains(&&*name)
                && !root.contains_key(&*name)
                && value.get_ref().is_str()
            {
                return Err((
                    span,
                    fault!("`{name}` stands among the constants; move it above the first [table]"),
                )
                    .into());
            }
            constants.push((name, literal(value, None)?));
        }
        let mut words = Vec::new();
        spell_entries(root, &mut words);
        replace(&mut constants, settings, &mut words).map_err(Refusal::Setting)?;
        let variables = entries(table(keys.needed("state", "[state]")?, "a table of variables")?);
        let variables =
            variables.into_iter().map(|entry| source.declaration(entry)).collect::<Result<_, _>>()?;
        let moves = keys.needed("moves", "a table under [[moves]]")?;
        let blocks = moves.get_ref().as_array().filter(|blocks| !blocks.is_empty());
        let blocks = blocks.ok_or_else(|| {
            (moves.span(), fault!("moves are tables, each under [[moves]] with two pairs of brackets"))
        })?;
        let blocks = blocks.iter().map(|entry| source.block(entry)).collect::<Result<_, _>>()?;
        let goal = source.quoted(keys.needed("goal", r#"goal = "4 in jug""#)?)?;
        let file = Self {
            constants,
            derived: source.locals(&keys)?,
            variables,
            goal: parser::expression(goal)?,
            goal_text: printable(&Vec::from_iter(goal.text.split_whitespace()).join(" ")).into_owned(),
            require: source.optional(&keys, "require")?,
            blocks,
        };
        Ok((file, Digest::of_texts(words.iter().map(String::as_str))))
    }
}

/// Puts each setting in the place of its constant, and adds its words to those of the digest.
fn replace(
    constants: &mut [(Name, Expression)],
    settings: &str,
    words: &mut Vec<String>,
) -> Result<(), Fault> {
    let table = DeTable::parse(settings).map_err(|error| {
        in_our_words(&error)
            .fix("write NAME=VALUE as TOML would, such as n=5, 'size=[3, 5]' or 'word=\"abc\"'")
    })?;
    for (name, value) in table.get_ref() {
        let Some(place) = constants.iter().position(|(known, _)| **known == **name.get_ref()) else {
            let fault = fault!("the definition has no constant {}", quoted(name.get_ref()));
            return Err(with_nearest(fault, name.get_ref(), constants.iter().map(|(known, _)| &**known)));
        };
        constants[place].1 = literal(value, Some(&constants[place].1.span)).map_err(|(_, fault)| fault)?;
        words.push(name.get_ref().to_string());
        spell(value.get_ref(), words);
    }
    Ok(())
}
