//! An interpreter that reads JavaScript with part of its input missing. It touches nothing outside itself.
//!
//! What is not known is a [`Term`]. When a test is such a term, both branches are read, and what each does is noted
//! under its condition. Cordis, schemastery and Node are modelled and not read; any other call that cannot be
//! followed gives an unknown value.

mod builtins;
mod calls;
mod classes;
mod collections;
mod cordis;
mod expressions;
mod flow;
mod hurry;
mod launch;
mod linking;
mod lists;
mod members;
mod node;
mod plugins;
mod registrations;
mod schemastery;
mod scopes;
mod statements;
mod value;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::modules::{Reader, Source};
use super::syntax::Name;
use super::{Place, Term, Types};
use crate::limits;
use value::{Object, Val};

pub struct Machine<'a> {
    objects: Vec<Object>,
    scopes: Vec<scopes::Scope>,
    flow: flow::Flow,
    /// Orders objects, scopes and conditions by when they arose.
    clock: u32,
    /// The steps taken, and the count at which the current task is given up.
    steps: usize,
    deadline: usize,
    depth: usize,
    /// The file and the offset that are being read.
    source: Option<Rc<Source>>,
    at: u32,
    /// Where imports lead. An expression has none.
    reader: Option<&'a Reader<'a>>,
    modules: HashMap<Name, usize>,
    /// The files that were loaded, in order, and the calls in them that were seen to register something.
    sources: Vec<Rc<Source>>,
    registered_at: HashSet<(Name, u32)>,
    record: cordis::Record,
    /// Set for a `!!js` expression.
    launch: Option<launch::Launch<'a>>,
}

impl<'a> Machine<'a> {
    pub fn new(reader: Option<&'a Reader<'a>>) -> Self {
        Self {
            objects: Vec::new(),
            scopes: Vec::new(),
            flow: flow::Flow::default(),
            clock: 0,
            steps: 0,
            deadline: limits::JS_MODULE_STEPS,
            depth: 0,
            source: None,
            at: 0,
            reader,
            modules: HashMap::default(),
            sources: Vec::new(),
            registered_at: HashSet::default(),
            record: cordis::Record::default(),
            launch: None,
        }
    }

    /// Whether the code is DSH's own.
    fn reads_catalog(&self) -> bool {
        self.reader.is_some_and(|reader| reader.names_packages)
    }

    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    fn is_spent(&self) -> bool {
        self.steps >= self.deadline
    }

    /// Takes one step deeper, unless the code has ended or a limit is reached.
    fn step(&mut self, read: impl FnOnce(&mut Self) -> Val) -> Val {
        if self.flow.ended.is_some() {
            return Val::UNDEFINED;
        }
        if self.is_spent() || self.depth >= limits::JS_STACK_DEPTH {
            return self.give_up(if self.is_spent() {
                "the code is too long to follow"
            } else {
                "the code is too deep to follow"
            });
        }
        self.steps += 1;
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Leaves code unread that could do anything.
    fn give_up(&mut self, reason: &str) -> Val {
        if !self.record.is_in_callback {
            self.record.effects.open(reason);
        }
        self.acts(|| reason.into());
        self.may_throw(|| reason.into());
        Val::unknown(Types::ANY, reason)
    }

    /// Reads for at most `steps`, and gives `None` if they were not enough.
    fn within<T>(&mut self, steps: usize, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let deadline = (self.steps + steps).min(limits::JS_MODULE_STEPS);
        let outer = std::mem::replace(&mut self.deadline, deadline);
        let result = read(self);
        let in_time = !self.is_spent();
        self.deadline = outer;
        in_time.then_some(result)
    }

    /// Reads code of another file, or of another place in this one.
    fn inside<T>(&mut self, source: Option<Rc<Source>>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.source, source), self.at);
        let result = read(self);
        (self.source, self.at) = outer;
        result
    }

    fn place(&self) -> Place {
        self.source.as_ref().map_or_else(Place::default, |source| source.place(self.at))
    }

    /// `what`, with the current place if there is one.
    fn located(&self, what: &str) -> String {
        match self.place() {
            Place { line: 0, .. } => what.into(),
            Place { file, line } => format!("{what} ({}:{line})", crate::files::path::name(&file)),
        }
    }

    /// A new test that nothing settles.
    fn doubt(&self, reason: &str) -> Term {
        Term::opaque(Types::BOOL, self.located(reason))
    }
}
