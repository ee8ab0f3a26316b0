//! Control flow under tests that are not settled: the conditions of the current place, and the ways out of it.

use super::Machine;
use super::value::Val;
use crate::js::ops::Op;
use crate::js::syntax::{Name, Statement};
use crate::js::{Condition, Term, Types};

#[derive(Default)]
pub struct Flow {
    /// What holds at the current place, oldest first.
    pub guards: Vec<Guard>,
    /// The jumps that were met and have not arrived yet.
    exits: Vec<Exit>,
    /// Set while the current place cannot be reached.
    pub ended: Option<Ending>,
    /// When each enclosing `try` with a handler began.
    pub tries: Vec<u32>,
    /// The last value thrown.
    pub thrown: Option<Val>,
    /// The functions that are being read, by their address, with when each was called.
    pub calls: Vec<(usize, u32)>,
}

#[derive(Clone)]
pub struct Guard {
    pub test: Term,
    pub kind: Guarding,
    time: u32,
}

#[derive(Clone, PartialEq)]
pub enum Guarding {
    Branch,
    /// The code under it runs any number of times.
    Repeats,
    /// The code under it waits for the service of this name.
    Waits(Term),
    /// Nothing has thrown yet in this `try`. Values rest on it; facts do not.
    NoThrow,
    /// Otherwise the code has thrown. It helps to settle tests, and nothing rests on it.
    Given,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Jumped,
    Threw,
}

#[derive(Clone, PartialEq)]
pub enum Jump {
    Return,
    Break(Option<Name>),
    Continue(Option<Name>),
}

struct Exit {
    jump: Jump,
    guards: Vec<Guard>,
    value: Val,
}

/// An instant to which jumps can lead back.
#[derive(Clone, Copy)]
pub struct Mark {
    pub time: u32,
    exits: usize,
}

/// How one side of a branch went.
struct Arm {
    value: Val,
    /// When it runs to its end, if it can.
    stays: Option<Term>,
    jumps: bool,
}

/// The test that all guards after `time` hold.
fn since(guards: &[Guard], time: u32) -> Term {
    Term::all(guards.iter().filter(|it| it.time > time && it.kind != Guarding::Given).map(|it| &it.test))
}

impl Machine<'_> {
    pub(super) fn mark(&mut self) -> Mark {
        Mark { time: self.tick(), exits: self.flow.exits.len() }
    }

    /// When the current place is reached, for something that has existed since `born`.
    pub(super) fn reached(&self, born: u32) -> Term {
        since(&self.flow.guards, born)
    }

    pub(super) fn repeats(&self, born: u32) -> bool {
        self.flow.guards.iter().any(|it| it.time > born && it.kind == Guarding::Repeats)
    }

    /// What a variable or a field from the time `born` holds once `new` is assigned here.
    pub(super) fn overwritten(&mut self, born: u32, new: Val, old: impl FnOnce(&mut Self) -> Val) -> Val {
        let test = self.reached(born);
        match test.truthy() {
            Some(true) => new,
            _ if self.repeats(born) => {
                Val::unknown(Types::ANY, self.located("it is set in a loop or a callback"))
            }
            _ => {
                // The old value is wanted for the case in which the guards fail.
                let guards = std::mem::take(&mut self.flow.guards);
                let old = old(self);
                self.flow.guards = guards;
                Val::either(&test, new, old)
            }
        }
    }

    /// The conditions of a fact that arises here.
    pub(super) fn conditions(&self) -> Vec<Condition> {
        let condition = |guard: &Guard| match &guard.kind {
            Guarding::Branch | Guarding::Repeats => Some(Condition::Test(guard.test.clone())),
            Guarding::Waits(name) => Some(Condition::Service(name.clone())),
            Guarding::NoThrow | Guarding::Given => None,
        };
        self.flow.guards.iter().filter_map(condition).collect()
    }

    /// Whether `test` holds here, if that is sure.
    pub(super) fn decide(&self, test: &Term) -> Option<bool> {
        test.truthy().or_else(|| self.decide_by_guards(test)).or_else(|| self.decide_by_launch(test))
    }

    fn decide_by_guards(&self, test: &Term) -> Option<bool> {
        if let Some([inner]) = test.operands_of(&Op::Not) {
            return self.decide_by_guards(inner).map(|holds| !holds);
        }
        let told = self.flow.guards.iter().rev().find_map(|guard| match guard.test.operands_of(&Op::Not) {
            Some([inner]) => inner.same(test).then_some(false),
            _ if guard.test.same(test) => Some(true),
            _ => test.operands_of(&Op::Nullish).filter(|it| it[0].same(&guard.test)).map(|_| false),
        });
        told.or_else(|| {
            let parts = test.operands_of(&Op::Choose)?;
            let arm = &parts[if self.decide_by_guards(&parts[0])? { 1 } else { 2 }];
            arm.truthy().or_else(|| self.decide_by_guards(arm))
        })
    }

    /// The value without the alternatives that cannot be here.
    pub(super) fn simplified(&self, value: Val) -> Val {
        let arm = match &value {
            _ if self.flow.guards.is_empty() => None,
            Val::Choice(it) => self
                .decide_by_guards(&it.test)
                .map(|holds| if holds { &it.then } else { &it.otherwise }.clone()),
            Val::Term(term) => term
                .operands_of(&Op::Choose)
                .and_then(|it| Some(it[if self.decide_by_guards(&it[0])? { 1 } else { 2 }].clone().into())),
            _ => None,
        };
        arm.map_or(value, |arm| self.simplified(arm))
    }

    pub(super) fn assume(&mut self, test: &Term, kind: Guarding) {
        let mut tests = Vec::new();
        test.split(true, &mut tests);
        for test in tests {
            self.steps += self.flow.guards.len() / 8;
            match self.decide(&test) {
                Some(true) if !matches!(kind, Guarding::Waits(_)) => {}
                Some(false) if kind == Guarding::Branch => _ = self.flow.ended.get_or_insert(Ending::Jumped),
                _ => {
                    let time = self.tick();
                    self.flow.guards.push(Guard { test, kind: kind.clone(), time });
                }
            }
        }
    }

    pub(super) fn forget(&mut self, mark: Mark) {
        let kept = self.flow.guards.partition_point(|guard| guard.time <= mark.time);
        self.flow.guards.truncate(kept);
    }

    /// Reads the side that `test` picks, or else both.
    pub(super) fn branch(&mut self, test: &Term, read: &mut dyn FnMut(&mut Self, bool) -> Val) -> Val {
        match self.decide(test) {
            Some(holds) => read(self, holds),
            None => self.fork(test, Guarding::Branch, read),
        }
    }

    /// Reads code that runs if `test` holds.
    pub(super) fn when(&mut self, test: &Term, read: &mut dyn FnMut(&mut Self)) {
        self.branch(test, &mut |this, holds| {
            holds.then(|| read(this));
            Val::UNDEFINED
        });
    }

    /// Reads code that runs an unknown number of times.
    pub(super) fn repeatedly(&mut self, reason: &str, read: &mut dyn FnMut(&mut Self)) {
        self.repeat_if(&self.doubt(reason), read);
    }

    /// Reads code that runs once or more if `test` holds.
    pub(super) fn repeat_if(&mut self, test: &Term, read: &mut dyn FnMut(&mut Self)) {
        self.fork(test, Guarding::Repeats, &mut |this, holds| {
            holds.then(|| read(this));
            Val::UNDEFINED
        });
    }

    /// Reads `read` for each alternative of `value`.
    pub(super) fn each(&mut self, value: &Val, read: &mut dyn FnMut(&mut Self, &Val) -> Val) -> Val {
        let Val::Choice(it) = value else { return read(self, value) };
        self.branch(&it.test, &mut |this, holds| {
            this.each(if holds { &it.then } else { &it.otherwise }, read)
        })
    }

    fn fork(&mut self, test: &Term, kind: Guarding, read: &mut dyn FnMut(&mut Self, bool) -> Val) -> Val {
        if self.flow.ended.is_some() {
            return Val::UNDEFINED;
        }
        let then = self.arm(test, kind, &mut |this| read(this, true));
        let otherwise = self.arm(&test.negated(), Guarding::Branch, &mut |this| read(this, false));
        self.join(test, then, otherwise)
    }

    fn arm(&mut self, test: &Term, kind: Guarding, read: &mut dyn FnMut(&mut Self) -> Val) -> Arm {
        let outside = self.mark();
        self.assume(test, kind);
        let inside = self.tick();
        let value = if self.flow.ended.is_none() { read(self) } else { Val::UNDEFINED };
        self.close(value, outside, inside)
    }

    fn close(&mut self, value: Val, outside: Mark, inside: u32) -> Arm {
        let stays = self.flow.ended.take().is_none().then(|| self.reached(inside));
        self.forget(outside);
        Arm { value, stays, jumps: self.flow.exits.len() > outside.exits }
    }

    fn join(&mut self, test: &Term, then: Arm, otherwise: Arm) -> Val {
        let (test, stays, value, jumps) = match (then.stays, otherwise.stays) {
            (Some(a), Some(b)) => {
                self.assume(&test.select(a, b), Guarding::Branch);
                return Val::either(test, then.value, otherwise.value);
            }
            (None, None) => {
                self.flow.ended =
                    Some(if then.jumps || otherwise.jumps { Ending::Jumped } else { Ending::Threw });
                return Val::UNDEFINED;
            }
            (Some(stays), None) => (test.clone(), stays, then.value, otherwise.jumps),
            (None, Some(stays)) => (test.negated(), stays, otherwise.value, then.jumps),
        };
        self.assume(&test, if jumps { Guarding::Branch } else { Guarding::Given });
        self.assume(&stays, Guarding::Branch);
        value
    }

    pub(super) fn jump(&mut self, jump: Jump, mut value: Val) {
        if self.flow.ended.is_some() {
            return;
        }
        let called = self.flow.calls.last().map_or(0, |(_, time)| *time);
        // A loop's body is read once, so its counter has only its first value.
        if self.repeats(called) && value.known().is_some_and(|it| it.types() == Types::NUMBER) {
            value = Val::unknown(Types::NUMBER, self.located("it is counted in a loop"));
        }
        let guards = self.flow.guards.iter().filter(|guard| guard.time > called).cloned().collect();
        self.flow.exits.push(Exit { jump, guards, value });
        self.flow.ended = Some(Ending::Jumped);
    }

    /// Lets the jumps since `mark` that lead here arrive. Gives the value that they bring, or else `undefined`.
    pub(super) fn arrive(&mut self, mark: Mark, leads_here: impl Fn(&Jump) -> bool) -> Val {
        let arrived: Vec<_> =
            self.flow.exits.extract_if(mark.exits.., |exit| leads_here(&exit.jump)).collect();
        if arrived.is_empty() {
            return Val::UNDEFINED;
        }
        let fallen = self.flow.ended.take().is_none().then_some(Val::UNDEFINED);
        self.forget(mark);
        let gone: Vec<_> =
            self.flow.exits[mark.exits..].iter().map(|it| since(&it.guards, mark.time)).collect();
        gone.iter().for_each(|test| self.assume(&test.negated(), Guarding::Branch));
        let value = arrived.into_iter().rfold(fallen, |later, exit| match later {
            Some(later) => Some(Val::either(&since(&exit.guards, mark.time), exit.value, later)),
            None => Some(exit.value),
        });
        value.unwrap_or(Val::UNDEFINED)
    }

    /// Notes that something may throw here. Returns whether a `try` would catch it.
    pub(super) fn hazard(&mut self) -> bool {
        let Some(&began) = self.flow.tries.last() else { return false };
        let at = self.flow.guards.partition_point(|guard| guard.time < began);
        if self.flow.guards.get(at).is_none_or(|guard| guard.time != began) {
            let test = self.doubt("it depends on whether an error is thrown");
            self.flow.guards.insert(at, Guard { test, kind: Guarding::NoThrow, time: began });
        }
        true
    }

    /// Reads `try { body } catch { handler }`.
    pub(super) fn attempt(
        &mut self,
        body: &[Statement],
        scope: usize,
        handler: &mut dyn FnMut(&mut Self, Val) -> Val,
    ) -> Val {
        let (outside, began) = (self.mark(), self.tick());
        self.flow.tries.push(began);
        let value = self.block(body, scope);
        self.flow.tries.pop();
        let Some(test) = self.flow.guards.iter().find(|it| it.time == began).map(|it| it.test.clone()) else {
            return value;
        };
        let body = self.close(value, outside, began);
        let thrown = self.flow.thrown.take();
        if body.stays.is_none() && !body.jumps {
            return handler(self, thrown.unwrap_or(Val::UNDEFINED));
        }
        let error = Val::unknown(Types::ANY, self.located("it is an error that was caught"));
        let caught = self.arm(&test.negated(), Guarding::Branch, &mut |this| handler(this, error.clone()));
        self.join(&test, body, caught)
    }
}
