//! Reading and writing the fields of values.

use super::Machine;
use super::scopes::Slot;
use super::value::{Shape, Val};
use crate::js::ops::Op;
use crate::js::syntax::Name;
use crate::js::{Data, Term, Types};
use crate::limits;
use crate::yaml::Value;

impl Val {
    /// The field that this value names, if that is known.
    pub fn key(&self) -> Option<Name> {
        match self {
            Self::Term(Term::Known(Data::Text(text))) => Some(text.clone()),
            Self::Term(Term::Known(data)) => Some(data.to_js_string().into()),
            Self::Builtin(path) if path.starts_with("Symbol.") || path.starts_with("cordis.") => {
                Some(format!("@@{}", path.rsplit('.').next()?).into())
            }
            _ => None,
        }
    }
}

impl Machine<'_> {
    /// `object[key]`.
    pub(super) fn member(&mut self, object: &Val, key: &Val) -> Val {
        if let Some(key) = key.key() {
            return self.get(object, &key);
        }
        let key = Term::of(Op::Concat, vec![self.term(key)]);
        match self.own_fields(object).filter(|fields| fields.len() < limits::JS_CHOICES) {
            Some(fields) if matches!(self.shape(object), Some(Shape::Plain)) => {
                fields.into_iter().fold(Val::UNDEFINED, |others, (name, value)| {
                    Val::either(&self.is_same(&key.clone().into(), &Data::Text(name).into()), value, others)
                })
            }
            _ => Term::of(Op::Get, vec![self.outline(object), key]).into(),
        }
    }

    pub(super) fn get(&mut self, object: &Val, key: &str) -> Val {
        let value =
            self.step(|this| this.each(object, &mut |this, object| this.inherited(object, key, object)));
        self.simplified(value)
    }

    /// The field of `holder`, which is `receiver` or one of its prototypes.
    pub(super) fn inherited(&mut self, holder: &Val, key: &str, receiver: &Val) -> Val {
        match holder {
            Val::Object(id) => self.field(*id, key, receiver),
            Val::Term(term) => {
                self.dereference(term, key);
                self.adopt(Term::of(Op::Get, vec![term.clone(), key.into()]))
            }
            Val::Builtin(path) => self.builtin_member(path, key),
            Val::Context(context) => self.context_member(context, key),
            Val::Service(path) => Val::Service(super::builtins::below(path, key)),
            Val::Schema(schema) => self.schema_member(schema, key),
            Val::Written(mapping @ Value::Map(_)) => mapping.get(key).map_or(Val::UNDEFINED, written),
            Val::Written(list) => {
                let list = self.adopt(Data::from(list).into());
                self.get(&list, key)
            }
            Val::Method(_) => self.function_member(holder, key),
            Val::Choice(_) | Val::Skipped => Val::unknown(Types::ANY, "its prototype is one of several"),
        }
    }

    fn field(&mut self, id: usize, key: &str, receiver: &Val) -> Val {
        let object = &self.objects[id];
        if let Some(slot) = object.fields.get(key) {
            return self.read_slot(slot.clone(), receiver);
        }
        let this = Val::Object(id);
        let value = match (&object.shape, object.prototype.clone()) {
            (Shape::List(_) | Shape::Set(_) | Shape::Map(_), _) => return self.collection_member(id, key),
            (Shape::Row(index), _) => return self.row_member(id, *index, key),
            (Shape::Namespace, _) => return self.starred(id, key),
            (Shape::Promise(_), _) if matches!(key, "then" | "catch" | "finally") => {
                return Val::method(this, key);
            }
            (Shape::Regex(source, _), _) if key == "source" => return Data::Text(source.clone()).into(),
            (Shape::Regex(..), _) => return Val::method(this, key),
            (Shape::Function(_), _) if key == "prototype" => {
                let prototype = Val::Object(self.object([("constructor", this)]));
                self.objects[id].fields.insert(key.into(), Slot::Value(prototype.clone()));
                return prototype;
            }
            (_, Some(prototype)) => self.step(|this| this.inherited(&prototype, key, receiver)),
            (Shape::Plain, None) if key == "hasOwnProperty" => Val::method(receiver.clone(), key),
            (Shape::Plain, None) if crate::js::library::is_inherited(Types::OBJECT, key) => {
                Val::Builtin(format!("Object.prototype.{key}").into())
            }
            (Shape::Plain | Shape::Promise(_), None) => Val::UNDEFINED,
            (_, None) => self.function_member(receiver, key),
        };
        self.objects[id].spread.iter().fold(value, |value, term| covered(term, key, value))
    }

    fn function_member(&mut self, function: &Val, key: &str) -> Val {
        match key {
            "call" | "apply" | "bind" => Val::method(function.clone(), key),
            "length" | "toString" | "constructor" | "__proto__" => {
                Val::Builtin(format!("Function.{key}").into())
            }
            _ => Val::UNDEFINED,
        }
    }

    /// `object[key] = value`.
    pub(super) fn set(&mut self, object: &Val, key: &Val, value: Val) {
        self.each(object, &mut |this, object| {
            match object {
                _ if this.flow.ended.is_some() => {}
                Val::Object(id) if matches!(this.objects[*id].shape, Shape::List(_)) => {
                    this.set_item(*id, key, value.clone())
                }
                Val::Object(id) if !matches!(this.objects[*id].shape, Shape::Row(_)) => {
                    let old = |this: &mut Self| this.member(object, key);
                    let value = this.overwritten(this.objects[*id].born, value.clone(), old);
                    this.define(*id, key, Slot::Value(value));
                }
                _ => this.change_outside(object),
            }
            Val::UNDEFINED
        });
    }

    /// Notes a change to something whose state is not kept here.
    pub(super) fn change_outside(&mut self, object: &Val) {
        self.record.changed_config |= matches!(object, Val::Term(term) if term.setting().is_some());
        self.acts(|| match object {
            Val::Builtin(path) => format!("it changes `{path}`"),
            _ => "it changes an object outside itself".into(),
        });
    }

    pub(super) fn define(&mut self, id: usize, key: &Val, slot: Slot) {
        match key.key() {
            Some(key) => _ = self.objects[id].fields.insert(key, slot),
            None => self.open(id, "a field with a computed name is set"),
        }
    }

    /// Lets an object have any field besides those it has.
    pub(super) fn open(&mut self, id: usize, reason: &str) {
        let unknown = Term::opaque(Types::OBJECT, self.located(reason));
        self.objects[id].spread = vec![unknown];
    }

    pub(super) fn delete(&mut self, object: &Val, key: &Val) {
        match (object, key.key()) {
            (Val::Object(id), Some(name)) if self.is_surely_its_own(*id) => {
                _ = self.objects[*id].fields.shift_remove(&name)
            }
            _ => self.set(object, key, Val::UNDEFINED),
        }
    }

    fn is_surely_its_own(&self, id: usize) -> bool {
        let object = &self.objects[id];
        matches!(object.shape, Shape::Plain)
            && object.spread.is_empty()
            && self.reached(object.born).truthy() == Some(true)
    }

    /// `key in object`, or with `own`, `Object.hasOwn(object, key)`.
    pub(super) fn has(&mut self, object: &Val, key: &Val, own: bool) -> Term {
        let (Val::Object(id), Some(name)) = (object, key.key()) else {
            let whole = if let Val::Object(_) = object { self.term(object) } else { self.outline(object) };
            return Term::of(Op::In, vec![self.outline(key), whole]);
        };
        let it = &self.objects[*id];
        match it.fields.get(&name) {
            // A field that was set under a condition is kept as one that may be `undefined`.
            Some(Slot::Value(value)) if value.known().is_none() => {
                self.is_same(value, &Val::UNDEFINED).select(self.doubt("a field may be missing"), true.into())
            }
            Some(_) => true.into(),
            None if own && it.spread.is_empty() && !matches!(it.shape, Shape::List(_)) => false.into(),
            None => {
                let value = self.get(object, &name);
                self.is_same(&value, &Val::UNDEFINED).negated()
            }
        }
    }

    /// The enumerable fields, if all are known.
    pub(super) fn own_fields(&mut self, value: &Val) -> Option<Vec<(Name, Val)>> {
        match value {
            Val::Written(Value::Map(map)) => {
                Some(map.iter().map(|(key, it)| (key.clone(), written(&it.node.value))).collect())
            }
            Val::Object(id) if self.objects[*id].spread.is_empty() => self.listed_fields(*id),
            _ => None,
        }
    }

    fn listed_fields(&mut self, id: usize) -> Option<Vec<(Name, Val)>> {
        let object = &self.objects[id];
        let is_listed = |key: &&Name| !key.starts_with("@@") && !key.starts_with('#');
        let mut keys: Vec<_> = object.fields.keys().filter(is_listed).cloned().collect();
        keys.sort_by_key(|key| key.parse::<u32>().unwrap_or(u32::MAX));
        let is_whole =
            matches!((&object.shape, &object.prototype), (Shape::Plain, _) | (Shape::Namespace, None));
        is_whole
            .then(|| keys.into_iter().map(|key| (key.clone(), self.get(&Val::Object(id), &key))).collect())
    }

    /// `Object.assign(target, source)`.
    pub(super) fn copy_fields(&mut self, target: usize, source: &Val) {
        self.each(source, &mut |this, source| {
            let (spread, fields) = match source {
                Val::Term(Term::Known(_)) => (Vec::new(), Some(Vec::new())),
                Val::Term(term) => (vec![term.clone()], Some(Vec::new())),
                Val::Object(id) => (this.objects[*id].spread.clone(), this.listed_fields(*id)),
                _ => (Vec::new(), this.own_fields(source)),
            };
            let unknown = fields.is_none().then(|| this.outline(source));
            spread.into_iter().chain(unknown).for_each(|term| this.cover(target, term));
            for (key, value) in fields.into_iter().flatten() {
                this.set(&Val::Object(target), &Data::Text(key).into(), value);
            }
            Val::UNDEFINED
        });
    }

    fn cover(&mut self, id: usize, term: Term) {
        let term = self.reached(self.objects[id].born).choose(term, Data::Undefined.into());
        let object = &mut self.objects[id];
        self.steps += object.fields.len() + object.spread.len();
        for (key, slot) in &mut object.fields {
            if let Slot::Value(value) = slot {
                *value = covered(&term, key, value.clone());
            }
        }
        object.spread.push(term);
    }
}

/// The field `key` of `term` if it has one, and else `value`.
fn covered(term: &Term, key: &str, value: Val) -> Val {
    let field = Term::of(Op::Get, vec![term.clone(), key.into()]);
    match value.is_undefined() {
        true => field.into(),
        false => {
            Val::either(&Term::of(Op::Same, vec![field.clone(), Data::Undefined.into()]), value, field.into())
        }
    }
}

pub fn written(value: &Value) -> Val {
    match value {
        Value::List(_) | Value::Map(_) => Val::Written(value.clone()),
        scalar => Data::from(scalar).into(),
    }
}
