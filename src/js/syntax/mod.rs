//! JavaScript and TypeScript, parsed by oxc and reduced to a small tree that owns its data, so that it can be kept.
//!
//! Positions (`at`) are byte offsets.

mod expressions;
mod functions;
mod nesting;
mod program;
mod statements;

use std::rc::Rc;

use super::Data;
use super::ops::Op;
pub use program::{Dialect, Export, ParseError, Program, Request};

pub type Name = Rc<str>;

pub enum Expr {
    Literal(Data),
    /// Its source and flags.
    Regex(Name, Name),
    /// A variable. `this`, `super` and `import.meta` are variables too.
    Name(Name),
    /// A unary or binary operator, or a template.
    Operator(Op, Vec<Expr>),
    Logical(Logic, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    Sequence(Vec<Expr>),
    /// Its items, and where it starts.
    List(Vec<Expr>, u32),
    /// Only as an item of a list or an argument.
    Spread(Box<Expr>),
    Object(Vec<Property>),
    Function(Rc<Function>),
    Class(Rc<Class>),
    Member(Box<Member>),
    Call(Box<Call>),
    /// What an `?.` inside it skips to the end of.
    Chain(Box<Expr>),
    Assign(Box<Pattern>, Box<Expr>),
    Update(Box<Update>),
    Delete(Box<Member>),
    Await(Box<Expr>),
    Import(Box<Expr>),
    /// Syntax that is not interpreted, by name, with the parts of it that run.
    Other(&'static str, Vec<Expr>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Logic {
    And,
    Or,
    Coalesce,
}

pub struct Member {
    pub object: Expr,
    pub key: Expr,
    pub optional: bool,
    pub at: u32,
}

pub struct Call {
    pub callee: Expr,
    pub arguments: Vec<Expr>,
    pub optional: bool,
    pub new: bool,
    pub at: u32,
}

/// `target += value` and its kin.
pub struct Update {
    pub target: Pattern,
    pub operator: Result<Op, Logic>,
    pub value: Expr,
    pub gives_old: bool,
}

/// A part of an object literal or of a class.
pub struct Property {
    pub role: Role,
    pub key: Expr,
    pub value: Expr,
    pub is_static: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Field,
    Method,
    Getter,
    Spread,
    /// A `static { }` block, whose value is a function.
    Block,
}

pub enum Pattern {
    Name(Name),
    Member(Box<Member>),
    Default(Box<Pattern>, Expr),
    /// Its items, then its rest.
    List(Vec<Pattern>, Option<Box<Pattern>>),
    Object(Vec<(Expr, Pattern)>, Option<Box<Pattern>>),
    Hole,
}

pub struct Function {
    pub name: Option<Name>,
    /// Whether its name is a variable inside it.
    pub binds_name: bool,
    pub parameters: Vec<Pattern>,
    pub rest: Option<Pattern>,
    pub body: Vec<Statement>,
    /// What it declares with `var`.
    pub hoisted: Vec<Name>,
    /// The outer variables that it assigns to.
    pub assigns: Vec<Name>,
    /// Whether `.provide` is written anywhere in it.
    pub says_provide: bool,
    /// Whether it calls `.plugin(…)`.
    pub says_plugin: bool,
    /// The outer variables that it reads.
    pub mentions: Vec<Name>,
    pub is_arrow: bool,
    pub is_async: bool,
    pub is_generator: bool,
    pub at: u32,
}

pub struct Class {
    pub name: Option<Name>,
    pub base: Option<Expr>,
    pub constructor: Option<Rc<Function>>,
    pub members: Vec<Property>,
    pub decorators: Vec<Expr>,
    pub at: u32,
}

pub enum Statement {
    Expr(Expr),
    Declare(Declaration),
    Block(Vec<Statement>),
    If(Expr, Box<[Statement; 2]>),
    Loop(Box<Loop>),
    ForEach(Box<ForEach>),
    /// Each case is its test, if it is not `default`, and its statements.
    Switch(Expr, Vec<(Option<Expr>, Vec<Statement>)>),
    Labelled(Name, Box<Statement>),
    Try(Box<Try>),
    Return(Expr),
    Break(Option<Name>),
    Continue(Option<Name>),
    Throw(Expr, u32),
}

pub struct Declaration {
    pub pattern: Pattern,
    pub value: Rc<Expr>,
    /// Whether it is a `var`, which the function has declared already.
    pub hoisted: bool,
}

pub struct Loop {
    pub start: Vec<Statement>,
    pub test: Expr,
    pub step: Expr,
    pub body: Statement,
    pub tests_first: bool,
}

pub struct ForEach {
    pub pattern: Pattern,
    pub declares: bool,
    pub collection: Expr,
    pub over_keys: bool,
    pub body: Statement,
}

pub struct Try {
    pub body: Vec<Statement>,
    pub handler: Option<(Pattern, Vec<Statement>)>,
    pub finally: Vec<Statement>,
}

impl Expr {
    const UNDEFINED: Self = Self::Literal(Data::Undefined);

    fn text(text: &str) -> Self {
        Self::Literal(text.into())
    }
}

/// What is gathered while one file is reduced.
#[derive(Default)]
struct Lowering {
    /// The function that is being reduced.
    names: functions::Names,
    depth: usize,
    /// The first syntax that Node cannot run without a compiler, and where.
    uncompiled: Option<(&'static str, u32)>,
    /// The `require("…")` calls that surely run when the file loads.
    requires: Vec<(Name, u32)>,
    registrations: Vec<u32>,
    /// How many functions, branches and `try` blocks enclose the current place.
    guards: usize,
}
