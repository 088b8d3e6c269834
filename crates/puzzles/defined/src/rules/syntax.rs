//! Expressions and assignments, as trees.

use std::sync::Arc;

use fewest_program::Binary;

use crate::mistake::Span;

/// The deepest nesting of expressions, and of lists.
pub(super) const DEEPEST: usize = 64;

pub(super) type Name = Arc<str>;

#[derive(Clone, Debug)]
pub(super) struct Expression {
    pub(super) span: Span,
    pub(super) form: Form,
}

/// Expressions are equal wherever they stand.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    Number(i64),
    Text(Arc<str>),
    Name(Name),
    List(Vec<Expression>),
    /// Only TOML can write one.
    Table(Vec<(Arc<str>, Expression)>),
    Negative(Box<Expression>),
    Not(Box<Expression>),
    /// From left to right.
    Arithmetic(Box<Expression>, Vec<(Binary, Expression)>),
    Comparisons(Box<Expression>, Vec<(Comparison, Expression)>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    /// The condition, the value where it holds, and the value where it does not.
    If(Box<[Expression; 3]>),
    Index(Box<Expression>, Box<Expression>),
    /// The first bound, the second and the step.
    Slice(Box<Expression>, Box<[Option<Expression>; 3]>),
    Comprehension(Box<Comprehension>),
    /// The list of a method is its first argument.
    Call(Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Comprehension {
    pub(super) item: Expression,
    pub(super) clauses: Vec<Clause>,
    /// Whether it has no square brackets, so that `all` and `any` evaluate no more items than they need.
    pub(super) is_lazy: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Clause {
    For(Loop),
    If(Expression),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Loop {
    /// A name, or nested lists of them.
    pub(super) target: Expression,
    pub(super) items: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Abs,
    All,
    Any,
    Enumerate,
    Len,
    Max,
    Min,
    Range,
    Reversed,
    Sorted,
    Sum,
    Zip,
    Count,
    Index,
}

/// A name, and the fewest and the most arguments.
pub(super) type Signature = (&'static str, Function, usize, usize);

pub(super) const FUNCTIONS: [Signature; 12] = [
    ("abs", Function::Abs, 1, 1),
    ("all", Function::All, 1, 1),
    ("any", Function::Any, 1, 1),
    ("enumerate", Function::Enumerate, 1, 2),
    ("len", Function::Len, 1, 1),
    ("max", Function::Max, 1, usize::MAX),
    ("min", Function::Min, 1, usize::MAX),
    ("range", Function::Range, 1, 3),
    ("reversed", Function::Reversed, 1, 1),
    ("sorted", Function::Sorted, 1, 1),
    ("sum", Function::Sum, 1, 2),
    ("zip", Function::Zip, 1, usize::MAX),
];

pub(super) const METHODS: [Signature; 2] =
    [("count", Function::Count, 1, 1), ("index", Function::Index, 1, 1)];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Assignment {
    /// They are assigned from left to right.
    pub(super) targets: Vec<Expression>,
    /// For `+=` and its kin this holds the operation too.
    pub(super) value: Expression,
}

impl Expression {
    /// The expressions that it is directly made of.
    pub(super) fn parts(&self) -> Vec<&Self> {
        match &self.form {
            Form::Number(_) | Form::Text(_) | Form::Name(_) => Vec::new(),
            Form::List(items) | Form::And(items) | Form::Or(items) | Form::Call(_, items) => {
                items.iter().collect()
            }
            Form::Table(entries) => entries.iter().map(|(_, value)| value).collect(),
            Form::Negative(only) | Form::Not(only) => vec![only],
            Form::Arithmetic(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, next)| next)).collect()
            }
            Form::Comparisons(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, next)| next)).collect()
            }
            Form::If(all) => all.iter().collect(),
            Form::Index(list, index) => vec![list, index],
            Form::Slice(list, bounds) => [&**list].into_iter().chain(bounds.iter().flatten()).collect(),
            Form::Comprehension(whole) => {
                let parts = whole
                    .clauses
                    .iter()
                    .map(|(Clause::If(part) | Clause::For(Loop { items: part, .. }))| part);
                parts.chain([&whole.item]).collect()
            }
        }
    }

    /// The name that an assignment to this goes into, unless it unpacks.
    pub(super) fn root(&self) -> &Self {
        match &self.form {
            Form::Index(list, _) | Form::Slice(list, _) => list.root(),
            _ => self,
        }
    }
}
