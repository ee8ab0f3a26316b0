//! Statements. Each gives its completion value, which is what a `!!js` script comes to.

use super::Machine;
use super::flow::Jump;
use super::scopes::Binding;
use super::value::Val;
use crate::js::syntax::{Declaration, Expr, ForEach, Loop, Name, Pattern, Statement, Try};
use crate::js::{Term, Types};
use crate::limits;

impl Machine<'_> {
    pub(super) fn block(&mut self, body: &[Statement], scope: usize) -> Val {
        let declares = body.iter().any(|it| matches!(it, Statement::Declare(_)));
        let scope = if declares { self.scope(Some(scope)) } else { scope };
        self.run(body, scope)
    }

    pub(super) fn run(&mut self, body: &[Statement], scope: usize) -> Val {
        let mut completion = Val::Skipped;
        for statement in body {
            if self.flow.ended.is_some() {
                break;
            }
            match self.step(|this| this.statement(statement, None, scope)) {
                _ if self.is_spent() => return self.step(|_| Val::UNDEFINED),
                Val::Skipped => {}
                value => completion = value,
            }
        }
        completion
    }

    fn statement(&mut self, statement: &Statement, label: Option<&Name>, scope: usize) -> Val {
        match statement {
            Statement::Expr(expr) => {
                let value = self.eval(expr, scope);
                return if self.flow.calls.is_empty() { value } else { Val::Skipped };
            }
            Statement::Block(body) => return self.block(body, scope),
            Statement::If(test, arms) => return self.either_statement(test, arms, scope),
            Statement::Try(it) => return self.try_statement(it, scope),
            Statement::Declare(it) => self.declaration(it, scope),
            Statement::Return(expr) => {
                let value = self.awaited(expr, scope);
                self.jump(Jump::Return, value);
            }
            Statement::Break(label) => self.jump(Jump::Break(label.clone()), Val::UNDEFINED),
            Statement::Continue(label) => self.jump(Jump::Continue(label.clone()), Val::UNDEFINED),
            Statement::Throw(expr, at) => {
                let value = self.eval(expr, scope);
                self.at = *at;
                self.throw(value);
            }
            _ => return self.breakable(statement, label, scope),
        }
        Val::Skipped
    }

    pub(super) fn declaration(&mut self, it: &Declaration, scope: usize) {
        let value = match &it.pattern {
            Pattern::Name(name) => self.named(&it.value, name, scope),
            _ => self.eval(&it.value, scope),
        };
        self.bind(&it.pattern, value, scope, if it.hoisted { Binding::Assign } else { Binding::Declare });
    }

    fn either_statement(&mut self, test: &Expr, arms: &[Statement; 2], scope: usize) -> Val {
        let test = self.test(test, scope);
        self.branch(&test, &mut |this, holds| match this.statement(&arms[usize::from(!holds)], None, scope) {
            Val::Skipped => Val::UNDEFINED,
            value => value,
        })
    }

    fn try_statement(&mut self, it: &Try, scope: usize) -> Val {
        let value = match &it.handler {
            Some((pattern, handler)) => self.attempt(&it.body, scope, &mut |this, error| {
                let scope = this.scope(Some(scope));
                this.bind(pattern, error, scope, Binding::Declare);
                this.run(handler, scope)
            }),
            None => self.block(&it.body, scope),
        };
        let ended = self.flow.ended.take();
        self.block(&it.finally, scope);
        self.flow.ended = self.flow.ended.or(ended);
        value
    }

    fn breakable(&mut self, statement: &Statement, label: Option<&Name>, scope: usize) -> Val {
        let (mark, mut target) = (self.mark(), None);
        match statement {
            Statement::Loop(it) => self.repeat(it, label, scope),
            Statement::ForEach(it) => self.for_each(it, label, scope),
            Statement::Switch(value, cases) => self.switch(value, cases, scope),
            Statement::Labelled(name, body) => {
                target = Some(name.clone());
                let body = match &**body {
                    Statement::Block(only) if only.len() == 1 => &only[0],
                    body => body,
                };
                self.step(|this| this.statement(body, Some(name), scope));
            }
            _ => {}
        }
        let target = Jump::Break(target);
        self.arrive(mark, |jump| *jump == target);
        match self.flow.calls.is_empty() {
            true => Val::unknown(Types::ANY, "it ends with a loop or a `switch`"),
            false => Val::Skipped,
        }
    }

    fn round(&mut self, body: &Statement, label: Option<&Name>, scope: usize) {
        let mark = self.mark();
        self.step(|this| this.statement(body, None, scope));
        self.arrive(mark, |jump| matches!(jump, Jump::Continue(to) if to.is_none() || to.as_ref() == label));
    }

    fn repeat(&mut self, it: &Loop, label: Option<&Name>, scope: usize) {
        let scope = self.scope(Some(scope));
        self.run(&it.start, scope);
        let guards = self.flow.guards.len();
        let round = |this: &mut Self| {
            this.round(&it.body, label, scope);
            this.eval(&it.step, scope);
        };
        for count in 0..limits::JS_ROUNDS {
            let test = if count == 0 && !it.tests_first { true.into() } else { self.test(&it.test, scope) };
            let is_tangled = self.flow.guards.len() > guards + limits::JS_CHOICES;
            match self.decide(&test) {
                _ if self.flow.ended.is_some() => return,
                Some(false) => return,
                Some(true) if !is_tangled => round(self),
                _ => break,
            }
        }
        self.may_throw(|| "it has a loop that may not end".into());
        self.repeatedly("it depends on how often a loop runs", &mut |this| round(this));
    }

    fn for_each(&mut self, it: &ForEach, label: Option<&Name>, scope: usize) {
        let mut collection = self.eval(&it.collection, scope);
        if it.over_keys {
            collection = self.builtin("Object.keys", &[collection]);
        }
        let items = self.items(&collection);
        let round = &mut |this: &mut Self, item: &Val, _| {
            let scope = this.scope(Some(scope));
            this.bind(
                &it.pattern,
                item.clone(),
                scope,
                if it.declares { Binding::Declare } else { Binding::Assign },
            );
            this.round(&it.body, label, scope);
        };
        match &collection {
            Val::Term(list) if list.setting().is_some() => {
                let item = Term::Item(self.tick(), list.clone().into()).into();
                let length = list.length();
                self.repeat_if(&length, &mut |this| round(this, &item, Val::UNDEFINED));
            }
            _ => self.visit(&items, round),
        }
    }

    fn switch(&mut self, value: &Expr, cases: &[(Option<Expr>, Vec<Statement>)], scope: usize) {
        let (value, scope) = (self.eval(value, scope), self.scope(Some(scope)));
        let fall_from = |this: &mut Self, first: usize| {
            for (_, body) in &cases[first..] {
                if this.flow.ended.is_some() || this.is_spent() {
                    break;
                }
                this.steps += 1;
                this.run(body, scope);
            }
            this.jump(Jump::Break(None), Val::UNDEFINED);
        };
        for (index, (label, _)) in cases.iter().enumerate() {
            if let Some(label) = label {
                let label = self.eval(label, scope);
                self.when(&self.is_same(&value, &label), &mut |this| fall_from(this, index));
            }
        }
        if let Some(default) = cases.iter().position(|(label, _)| label.is_none()) {
            fall_from(self, default);
        }
    }
}
