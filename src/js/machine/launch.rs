//! What a `!!js` expression sees: its row's `ctx`, the other rows, and the launch.

use std::rc::Rc;

use super::Machine;
use super::builtins::{below, is_among, is_global};
use super::cordis::{Context, OWN_MEMBERS};
use super::flow::Ending;
use super::lists::Items;
use super::members::written;
use super::node::some_text;
use super::value::{Shape, Val};
use crate::files::path::{self, Platform};
use crate::js::ops::Op;
use crate::js::syntax::{Dialect, Name, ParseError, Program};
use crate::js::{Data, Dependency, Evaluation, Given, Host, LoaderRow, Term, Thrown, Types, Variable};
use crate::limits;
use crate::yaml::Value;

pub struct Launch<'a> {
    /// Without one, the expression is read for any launch.
    host: Option<&'a dyn Host>,
    depends: Vec<Dependency>,
    acts: Option<String>,
    may_throw: Option<String>,
    rows: Option<Rc<[LoaderRow]>>,
    /// The rows whose `disabled` is being worked out.
    asked: Vec<usize>,
}

impl<'a> Machine<'a> {
    pub fn evaluate(source: &str, host: Option<&'a dyn Host>) -> Evaluation {
        let launch =
            Launch { host, depends: Vec::new(), acts: None, may_throw: None, rows: None, asked: Vec::new() };
        let mut this =
            Self { launch: Some(launch), deadline: limits::JS_EXPRESSION_STEPS, ..Self::new(None) };
        let value = this.script(source);
        let result = match (this.flow.ended.take(), this.flow.thrown.take()) {
            _ if this.is_spent() => {
                let unknown = this.give_up("the expression is too long to follow");
                Ok(this.outline(&unknown).outline())
            }
            (Some(Ending::Threw), Some(thrown)) => {
                let (name, message) = this.error_parts(&thrown);
                Err(Thrown {
                    name: name.to_string(),
                    message: this.settled(&message).to_js_string(),
                    path: Vec::new(),
                })
            }
            _ => {
                let term = this.term(&value);
                this.flow.guards.clear();
                Ok(this.settled(&term))
            }
        };
        let Some(Launch { depends, acts, may_throw, .. }) = this.launch else {
            unreachable!("it was set above")
        };
        Evaluation { may_throw: may_throw.filter(|_| result.is_ok()), result, depends, acts }
    }

    fn script(&mut self, source: &str) -> Val {
        self.steps += source.len() / limits::NODE_BYTES;
        match Program::parse(source, Dialect::SCRIPT) {
            Ok(program) => {
                let scope = self.scope(None);
                program.hoisted.iter().for_each(|name| self.declare(scope, name.clone(), Val::UNDEFINED));
                let calls = std::mem::take(&mut self.flow.calls);
                let value = self.run(&program.body, scope);
                self.flow.calls = calls;
                if let Val::Skipped = value { Val::UNDEFINED } else { value }
            }
            Err(ParseError::Syntax { message, .. }) => self.throw_error("SyntaxError", &message),
            Err(ParseError::TooDeep) => self.give_up("the expression is nested too deeply to read"),
        }
    }

    fn host(&self) -> Option<&'a dyn Host> {
        self.launch.as_ref()?.host
    }

    /// The host, now that the value rests on `dependency`.
    fn consult(&mut self, dependency: Dependency) -> Option<&'a dyn Host> {
        let launch = self.launch.as_mut()?;
        if !launch.depends.contains(&dependency) {
            launch.depends.push(dependency);
        }
        launch.host
    }

    pub(super) fn acts(&mut self, what: impl FnOnce() -> String) {
        self.launch.as_mut().filter(|_| self.flow.ended.is_none()).map(|it| it.acts.get_or_insert_with(what));
    }

    pub(super) fn may_throw(&mut self, why: impl FnOnce() -> String) {
        if self.flow.ended.is_none() && !self.hazard() {
            self.launch.as_mut().map(|it| it.may_throw.get_or_insert_with(why));
        }
    }

    /// What the launch and the current place make of a term.
    pub(super) fn settled(&self, term: &Term) -> Data {
        let mut assumed = self.flow.guards.iter().map(|guard| guard.test.clone()).collect();
        let given = self.host().map(|host| Given { config: &Data::Undefined, host });
        given.map_or_else(|| term.outline(), |given| term.value_if(given, &mut assumed))
    }

    pub(super) fn reason(&self, term: &Term) -> Name {
        self.settled(term).first_unknown().map_or_else(|| term.reason(), |it| it.reason.clone())
    }

    pub(super) fn decide_by_launch(&self, test: &Term) -> Option<bool> {
        self.host().and_then(|_| self.settled(test).truthy())
    }

    /// Throws as JavaScript does if a field of nothing is read.
    pub(super) fn dereference(&mut self, term: &Term, key: &str) {
        if !term.types().overlaps(Types::NULLISH) {
            return;
        }
        let is_nullish = Term::of(Op::Nullish, vec![term.clone()]);
        let what = if *term == Data::Null.into() { "null" } else { "undefined" };
        let message = || format!("Cannot read properties of {what} (reading '{key}')");
        match self.decide(&is_nullish) {
            Some(false) => {}
            _ if self.launch.is_none() => self.missing_setting(term, &is_nullish, message),
            Some(true) => _ = self.throw_error("TypeError", &message()),
            None => {
                let reason = self.reason(term);
                self.may_throw(|| reason.to_string());
            }
        }
    }

    pub(super) fn environment(&mut self, name: &str) -> Val {
        match self.consult(Dependency::Variable(name.into())).map(|host| host.variable(name)) {
            Some(known @ (Variable::Set(_) | Variable::Unset)) => known.data(name).into(),
            _ => Term::Variable(name.into()).into(),
        }
    }

    pub(super) fn platform(&mut self) -> Option<Platform> {
        self.consult(Dependency::Platform).map(Host::platform)
    }

    /// One of the launch's folders. The value `depends` on it, or hardly does.
    pub(super) fn folder(&mut self, which: Dependency, depends: bool) -> Option<String> {
        let host = if depends { self.consult(which.clone()) } else { self.host() }?;
        match which {
            Dependency::Cwd => host.cwd(),
            Dependency::UserHome => host.user_home(),
            Dependency::DshHome => host.dsh_home(),
            _ => host.base_folder(),
        }
    }

    pub(super) fn folder_text(&mut self, which: Dependency) -> Val {
        match (self.folder(which.clone(), true).zip(self.host()), which) {
            (Some((folder, _)), Dependency::BaseUrl) => {
                format!("{}/", path::to_url(&folder).trim_end_matches('/')).as_str().into()
            }
            (Some((folder, host)), _) => host.platform().display(&folder).as_str().into(),
            (None, Dependency::Cwd) => some_text("the working directory is not stated"),
            (None, Dependency::UserHome) => some_text("the user's home folder is not stated"),
            (None, _) => some_text("the place of DSH's home is not stated"),
        }
    }

    /// `createRequire(file).resolve(specifier)`.
    pub(super) fn resolve_module(&mut self, file: &Val, specifier: &Val) -> Val {
        let found = file.text().zip(specifier.text()).and_then(|(file, specifier)| {
            let host = self.consult(Dependency::Module(specifier.into()))?;
            let path = path::from_url(file).unwrap_or_else(|| host.platform().resolve("/", file));
            let folder = if file.ends_with(['/', '\\']) { &path } else { path::parent(&path) };
            Some(host.resolve(specifier, folder)?.map(|file| host.platform().display(&file)).ok_or(specifier))
        });
        match found {
            Some(Ok(file)) => file.as_str().into(),
            Some(Err(specifier)) => self.throw_error("Error", &format!("Cannot find module '{specifier}'")),
            None => {
                let reason = "it depends on where a module is installed";
                self.may_throw(|| reason.into());
                some_text(reason)
            }
        }
    }

    /// Whether a name that no script declares is surely nothing.
    pub(super) fn is_undeclared(&mut self, name: &str) -> bool {
        let is_own =
            is_global(name) || is_among("ctx this expr arguments baseUrl loader dshHomePath get", name);
        let is_absent =
            |host: &dyn Host| host.service(name) == Data::Undefined && host.injects(name) == Some(false);
        !is_own && !is_among(OWN_MEMBERS, name) && self.host().is_some_and(is_absent)
    }

    /// Each member of `ctx` is in scope.
    pub(super) fn bare_name(&mut self, name: &str) -> Val {
        match name {
            "ctx" => Val::Context(Context::default().into()),
            "this" => Val::Builtin("globalThis".into()),
            _ if self.is_undeclared(name) => {
                self.throw_error("ReferenceError", &format!("{name} is not defined"))
            }
            _ => self.row_context_member(name),
        }
    }

    pub(super) fn row_context_member(&mut self, name: &str) -> Val {
        match name {
            "baseUrl" => self.folder_text(Dependency::BaseUrl),
            "get" => Val::method(Val::Context(Context::default().into()), name),
            _ if is_among("loader dshHomePath", name) || is_among(OWN_MEMBERS, name) => {
                Val::Builtin(below("ctx", name))
            }
            _ => match self.consult(Dependency::Service(name.into())).and_then(|host| host.injects(name)) {
                Some(false) => {
                    self.throw_error("Error", &format!("cannot get property \"{name}\" without inject"))
                }
                Some(true) => self.row_service(&name.into()),
                None => {
                    self.may_throw(|| format!("`{name}` may not be injected"));
                    Val::unknown(Types::OBJECT, format!("it reads the service `{name}`"))
                }
            },
        }
    }

    /// `ctx.get(name)`.
    pub(super) fn row_service(&mut self, name: &Val) -> Val {
        let unknown = Val::unknown(Types::OBJECT | Types::UNDEFINED, "it reads a service");
        match name.text() {
            Some(name @ ("loader" | "dshHomePath")) => self.row_context_member(name),
            Some(name) => match self.consult(Dependency::Service(name.into())) {
                Some(host) => self.adopt(host.service(name).into()),
                None => unknown,
            },
            None => unknown,
        }
    }

    /// `loader.entries()`.
    pub(super) fn rows(&mut self) -> Val {
        let Some(rows) = self.consult(Dependency::Rows).and_then(Host::rows) else {
            let rest = Some(self.make(Shape::Row(None)));
            return self.make(Shape::List(Items { known: Vec::new(), rest }));
        };
        self.steps += rows.len();
        let entries = (0..rows.len()).map(|index| self.make(Shape::Row(Some(index)))).collect();
        self.launch.as_mut().map(|launch| launch.rows.insert(rows.into()));
        self.list(entries)
    }

    pub(super) fn row_member(&mut self, id: usize, index: Option<usize>, key: &str) -> Val {
        match (key, self.launch.as_ref().and_then(|launch| launch.rows.clone()).zip(index)) {
            ("evaluate", _) => Val::method(Val::Object(id), key),
            ("options", Some((rows, index))) => written(&rows[index].options),
            ("disabled", Some((rows, index)))
                if !rows[index].options.get("group").is_some_and(Value::is_truthy) =>
            {
                self.is_disabled(&rows, index).choose(true.into(), false.into()).into()
            }
            ("disabled", Some(_)) => false.into(),
            _ => Val::Builtin(below("row", key)),
        }
    }

    fn is_disabled(&mut self, rows: &[LoaderRow], index: usize) -> Term {
        let flag = rows[index].options.get("disabled");
        let own = match flag.and_then(Value::expression) {
            Some(_) if self.launch.as_ref().is_some_and(|launch| launch.asked.contains(&index)) => {
                self.throw_error("RangeError", "Maximum call stack size exceeded")
            }
            Some(source) => {
                if let Some(launch) = &mut self.launch {
                    launch.asked.push(index);
                }
                let value = self.step(|this| this.script(source));
                self.launch.as_mut().map(|launch| launch.asked.pop());
                value
            }
            None => flag.is_some_and(Value::is_truthy).into(),
        };
        let value = self.branch(&self.truth(&own), &mut |this, disabled| match rows[index].parent {
            Some(parent) if !disabled && parent < index => {
                this.step(|this| this.is_disabled(rows, parent).into())
            }
            _ => disabled.into(),
        });
        self.truth(&value)
    }

    /// `entry.evaluate(source)`.
    pub(super) fn evaluate_in_row(&mut self, source: &Val) -> Val {
        match (source.text(), source) {
            (Some(source), _) => self.script(source),
            (_, Val::Builtin(path)) if path.starts_with("row.options.") && path.ends_with(".__jsExpr") => {
                self.unread_call("it evaluates the expression of another row", &[])
            }
            _ => self.give_up("it evaluates code that it computes"),
        }
    }
}
