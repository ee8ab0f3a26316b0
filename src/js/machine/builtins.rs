//! JavaScript's own globals: `Object`, `Promise`, errors, and the methods of texts and of unknown values.

use super::Machine;
use super::collections::is_list_method;
use super::lists::Items;
use super::scopes::Slot;
use super::value::{Shape, Val, nth};
use crate::js::ops::Op;
use crate::js::syntax::Name;
use crate::js::{Data, Term, Types, library};

/// Node's globals.
const GLOBALS: &str = "AbortController AbortSignal AggregateError Array ArrayBuffer AsyncDisposableStack Atomics BigInt \
    BigInt64Array BigUint64Array Blob Boolean BroadcastChannel Buffer ByteLengthQueuingStrategy CloseEvent \
    CompressionStream CountQueuingStrategy Crypto CryptoKey CustomEvent DOMException DataView Date DecompressionStream \
    DisposableStack Error EvalError Event EventTarget File FinalizationRegistry Float16Array Float32Array Float64Array \
    FormData Function Headers Int16Array Int32Array Int8Array Intl Iterator JSON Map Math MessageChannel MessageEvent \
    MessagePort Navigator Number Object Performance PerformanceObserver Promise Proxy RangeError ReadableStream \
    ReferenceError Reflect RegExp Request Response Set SharedArrayBuffer String SubtleCrypto SuppressedError Symbol \
    SyntaxError TextDecoder TextDecoderStream TextEncoder TextEncoderStream TransformStream TypeError URIError URL \
    URLPattern URLSearchParams Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly \
    WebSocket WritableStream atob btoa clearImmediate clearInterval clearTimeout console crypto decodeURI \
    decodeURIComponent encodeURI encodeURIComponent escape eval fetch global globalThis isFinite isNaN navigator \
    parseFloat parseInt performance process queueMicrotask setImmediate setInterval setTimeout structuredClone unescape";

/// The globals that are objects and not functions.
const NAMESPACES: &str = "Atomics Intl JSON Math Reflect WebAssembly console crypto global globalThis navigator performance process";

pub fn is_among(words: &str, word: &str) -> bool {
    words.contains(word) && words.split(' ').any(|it| it == word)
}

pub fn is_global(name: &str) -> bool {
    is_among(GLOBALS, name) || matches!(name, "undefined" | "NaN" | "Infinity")
}

/// The types of the builtin at `path`.
pub fn types(path: &str) -> Types {
    match path.split_once('.') {
        None if is_among(NAMESPACES, path) => Types::OBJECT,
        None if is_global(path) || path == "schemastery" => Types::FUNCTION,
        None if path.starts_with("node:") || path == "cordis" => Types::OBJECT,
        Some(
            ("process", "env" | "versions") | ("row", "options") | ("ctx", "loader" | "fiber" | "logger"),
        ) => Types::OBJECT,
        Some(("process", "argv")) => Types::LIST,
        Some(("process", "version" | "arch" | "execPath")) => Types::TEXT,
        Some(("process", "cwd" | "getBuiltinModule") | ("ctx", "dshHomePath") | ("cordis", "Service")) => {
            Types::FUNCTION
        }
        Some(("schemastery", name)) if !name.contains('.') => Types::FUNCTION,
        _ => Types::ANY,
    }
}

/// The path of a field. A path that keeps growing in a loop is cut off.
pub fn below(path: &str, key: &str) -> Name {
    format!("{path:.200}.{key:.200}").into()
}

impl Machine<'_> {
    pub(super) fn global(&mut self, name: &str) -> Val {
        match name {
            "undefined" => Val::UNDEFINED,
            "NaN" => Data::Number(f64::NAN).into(),
            "Infinity" => Data::Number(f64::INFINITY).into(),
            _ if self.launch.is_some() && !is_global(name) => self.bare_name(name),
            "this" => Val::UNDEFINED,
            _ => Val::Builtin(name.into()),
        }
    }

    pub(super) fn builtin_member(&mut self, path: &str, key: &str) -> Val {
        match (path, key) {
            ("globalThis" | "global", _) if is_global(key) => self.global(key),
            ("Number", "MAX_SAFE_INTEGER") => Data::Number(library::MAX_SAFE_INTEGER).into(),
            ("Number", "MIN_SAFE_INTEGER") => Data::Number(-library::MAX_SAFE_INTEGER).into(),
            ("Number", "MAX_VALUE") => Data::Number(f64::MAX).into(),
            ("Number", "MIN_VALUE") => Data::Number(f64::from_bits(1)).into(),
            ("Number", "EPSILON") => Data::Number(f64::EPSILON).into(),
            ("Number", "POSITIVE_INFINITY") => self.global("Infinity"),
            ("schemastery", "default" | "Schema" | "z") => Val::Builtin(path.into()),
            (_, "default") if path.starts_with("node:") => Val::Builtin(path.into()),
            (
                "cordis.Service",
                "prototype" | "init" | "check" | "config" | "invoke" | "extend" | "tracker",
            ) => Val::Builtin(below(path, key)),
            ("cordis.Service" | "cordis.Service.prototype", _) => Val::UNDEFINED,
            _ => self.node_member(path, key).unwrap_or_else(|| Val::Builtin(below(path, key))),
        }
    }

    /// Calls the builtin at `path`.
    pub(super) fn builtin(&mut self, path: &str, arguments: &[Val]) -> Val {
        let modelled = match path.rsplit_once('.') {
            Some(("schemastery", name)) => Some(self.schema_builder(name, arguments)),
            Some(("Object", name)) => self.object_function(name, arguments),
            _ => self.standard(path, arguments).or_else(|| self.node_function(path, arguments)),
        };
        if let Some(value) = modelled {
            return value;
        }
        let (holder, name) = path.rsplit_once('.').unwrap_or(("", path));
        if library::types(path, &[]).is_some() {
            return self.library(path, arguments);
        }
        // What is read from the process or from a row is data, whose methods change nothing.
        let holds_data = holder.starts_with("row.options") || types(holder).within(Types::TEXT | Types::LIST);
        if holds_data || holder.starts_with("process.versions.") {
            return self.term_method(&self.outline(&Val::Builtin(holder.into())), name, arguments);
        }
        if !super::node::only_reads(path) {
            self.acts(|| format!("it calls `{}`", path.trim_start_matches("node:")));
        }
        self.unread_call(
            &self.located(&format!("it calls `{}`", path.trim_start_matches("node:"))),
            arguments,
        )
    }

    fn standard(&mut self, path: &str, arguments: &[Val]) -> Option<Val> {
        let first = nth(arguments, 0);
        Some(match path {
            "Boolean" => self.truth(first).choose(true.into(), false.into()).into(),
            "Array.isArray" => Term::of(Op::Library(path.into()), vec![self.outline(first)]).into(),
            "Array.from" => {
                let list = self.list_of(first);
                arguments
                    .get(1)
                    .map_or(list.clone(), |map| self.call_method(&list, "map", std::slice::from_ref(map)))
            }
            "Symbol" => format!("@@{}", self.tick()).as_str().into(),
            "Symbol.for" => format!("@@{}", first.text()?.trim_start_matches("cordis.")).as_str().into(),
            "structuredClone" => {
                let term = self.term(first);
                self.adopt(term)
            }
            "Promise.resolve" => self.promise(first),
            "Promise.all" => {
                let mut items = self.items(first);
                items.known.iter_mut().for_each(|item| item.value = self.resolved(&item.value));
                let list = self.make(Shape::List(items));
                self.promise(&list)
            }
            "Reflect.get" => self.member(first, nth(arguments, 1)),
            "cordis.Inject" => Val::method(first.clone(), path),
            _ if path.ends_with("Error") && is_global(path) => self.construct_builtin(path, arguments),
            _ => return None,
        })
    }

    fn object_function(&mut self, name: &str, arguments: &[Val]) -> Option<Val> {
        let (first, second) = (nth(arguments, 0), nth(arguments, 1));
        match (name, first) {
            ("freeze" | "seal" | "preventExtensions", _) => {}
            ("hasOwn", _) => return Some(self.has(first, second, true).into()),
            ("assign", Val::Object(id)) => {
                arguments[1..].iter().for_each(|source| self.copy_fields(*id, source))
            }
            ("defineProperty", Val::Object(id)) => match self.get(nth(arguments, 2), "get") {
                getter @ Val::Object(_) => self.define(*id, second, Slot::Getter(getter)),
                _ => {
                    let value = self.get(nth(arguments, 2), "value");
                    self.set(first, second, value);
                }
            },
            ("create", _) if arguments.len() == 1 => {
                let id = self.allocate(Shape::Plain);
                self.objects[id].prototype = first.known().is_none().then(|| first.clone());
                return Some(Val::Object(id));
            }
            ("fromEntries", _) => {
                let (object, items) = (self.make(Shape::Plain), self.items(first));
                self.visit(&items, &mut |this, pair, _| {
                    let (key, value) = (this.get(pair, "0"), this.get(pair, "1"));
                    this.set(&object, &key, value);
                });
                return Some(object);
            }
            ("keys" | "values" | "entries" | "getOwnPropertyNames", _) => return self.enumerate(name, first),
            _ => return None,
        }
        Some(first.clone())
    }

    fn enumerate(&mut self, name: &str, object: &Val) -> Option<Val> {
        let mut items = Items::default();
        for (key, value) in self.own_fields(object)? {
            let key = Val::from(Data::Text(key));
            let when = self.has(object, &key, true);
            let item = match name {
                "values" => value,
                "entries" => self.list(vec![key, value]),
                _ => key,
            };
            // What a row or a module holds is surely there.
            items.push(if let Some(Shape::Plain) = self.shape(object) { when } else { true.into() }, item);
        }
        Some(self.make(Shape::List(items)))
    }

    fn library(&mut self, name: &str, arguments: &[Val]) -> Val {
        arguments.iter().for_each(|it| {
            _ = matches!(self.shape(it), Some(Shape::Function(_))).then(|| self.hand_over(it, true))
        });
        let terms: Vec<_> = arguments.iter().map(|argument| self.term(argument)).collect();
        if matches!(name, "JSON.parse" | "decodeURIComponent") || name.starts_with("Object.") {
            if let Some((kind, message)) =
                library::error(name, &terms.iter().map(Term::outline).collect::<Vec<_>>())
            {
                return self.throw_error(kind, &message);
            }
            if let Some(term) =
                terms.first().filter(|it| !matches!(it, Term::Known(_)) && it.types() != Types::OBJECT)
            {
                let reason = self.reason(term);
                self.may_throw(|| format!("`{name}` may throw: {reason}"));
            }
        }
        self.adopt(Term::of(Op::Library(name.into()), terms))
    }

    /// A method of a primitive, of a part of the config, or of something unknown.
    pub(super) fn term_method(&mut self, term: &Term, name: &str, arguments: &[Val]) -> Val {
        let (receiver, types) = (Val::from(term.clone()), term.types() - Types::NULLISH);
        let dotted = format!(".{name}");
        match (name, self.shape(nth(arguments, 0)).cloned()) {
            // A volatile setting is a box around its value.
            ("get", _) if arguments.is_empty() && term.setting().is_some() => receiver,
            ("match" | "replace" | "replaceAll" | "split", Some(Shape::Regex(source, flags))) => {
                let head = [receiver, Data::Text(source).into(), Data::Text(flags).into()];
                self.library(
                    &format!("RegExp.{}", name.trim_end_matches("All")),
                    &[&head, &arguments[1..]].concat(),
                )
            }
            _ if types.overlaps(Types::TEXT | Types::LIST | Types::NUMBER)
                && library::types(&dotted, &[]).is_some() =>
            {
                self.library(&dotted, &[&[receiver], arguments].concat())
            }
            _ if types.overlaps(Types::LIST) && is_list_method(name) => {
                if matches!(name, "push" | "pop" | "shift" | "unshift" | "splice" | "fill") {
                    self.change_outside(&receiver);
                }
                let list = self.make(Shape::List(Items::unknown(&self.reason(term))));
                self.call_method(&list, name, arguments)
            }
            _ if !types.overlaps(Types::REFERENCE) => {
                self.unread_call(&format!("the method `{name}` is not read"), arguments)
            }
            _ => {
                self.method_of_unknown(term, name, arguments);
                self.acts(|| format!("it calls `{name}`"));
                self.unknown_call(term, arguments)
            }
        }
    }

    pub(super) fn regex_method(&mut self, regex: &Val, name: &str, text: &Val) -> Val {
        let Some(Shape::Regex(source, flags)) = self.shape(regex).cloned() else { return Val::UNDEFINED };
        // With `g`, a call goes on where the last one ended.
        if flags.contains('g') || !matches!(name, "test" | "exec") {
            return Val::unknown(Types::ANY, "this use of a regular expression is not read");
        }
        let arguments = [
            self.library("String", std::slice::from_ref(text)),
            Data::Text(source).into(),
            Data::Text(flags).into(),
        ];
        self.library(if name == "test" { "RegExp.test" } else { "RegExp.match" }, &arguments)
    }

    pub(super) fn promise(&mut self, value: &Val) -> Val {
        let value = self.resolved(value);
        self.make(Shape::Promise(value))
    }

    pub(super) fn promise_method(&mut self, promise: &Val, name: &str, arguments: &[Val]) -> Val {
        let (value, callback) = (self.resolved(promise), nth(arguments, 0));
        let failure = if name == "catch" { callback } else { nth(arguments, 1) };
        self.hand_over(failure, true);
        let result = match name {
            "catch" => None,
            _ => self.detached(|this| this.call(callback, &Val::UNDEFINED, std::slice::from_ref(&value))),
        };
        match result {
            Some(result) if name == "then" && failure.is_undefined() => self.promise(&result),
            _ if name == "finally" => promise.clone(),
            _ => self.promise(&Val::unknown(Types::ANY, "it depends on whether a promise fails")),
        }
    }

    pub(super) fn construct_builtin(&mut self, path: &str, arguments: &[Val]) -> Val {
        let first = nth(arguments, 0);
        match (path, first.text(), nth(arguments, 1)) {
            ("Set" | "WeakSet" | "Map" | "WeakMap", ..) => self.table(path.ends_with("Map"), first),
            ("URL" | "node:url.URL", _, base) => self.url(first, base),
            ("RegExp", Some(source), flags) if flags.is_undefined() || flags.text().is_some() => {
                self.make(Shape::Regex(source.into(), flags.text().unwrap_or_default().into()))
            }
            _ => {
                let id = self.allocate(Shape::Plain);
                self.objects[id].prototype = Some(Val::Builtin(below(path, "prototype")));
                self.initialise_builtin(path, id, arguments);
                Val::Object(id)
            }
        }
    }

    pub(super) fn initialise_builtin(&mut self, path: &str, id: usize, arguments: &[Val]) -> Val {
        if path.ends_with("Error") {
            let message =
                arguments.first().map_or("".into(), |it| self.operate(&Op::Concat, std::slice::from_ref(it)));
            self.define(id, &"name".into(), Slot::Value(path.into()));
            self.define(id, &"message".into(), Slot::Value(message));
        } else {
            if !matches!(path, "Date" | "RegExp" | "Array" | "Object") {
                self.acts(|| format!("it makes a `{path}`"));
            }
            self.unread_call(&format!("it makes a `{path}`"), arguments);
        }
        Val::UNDEFINED
    }

    pub(super) fn throw_error(&mut self, kind: &str, message: &str) -> Val {
        let error = self.construct_builtin(kind, &[message.into()]);
        self.throw(error)
    }
}
