//! Arrays, whose items may be there only under a condition, or not be known at all.

use super::Machine;
use super::value::{Shape, Val, nth};
use crate::js::ops::Op;
use crate::js::{Data, Term, Types, library};
use crate::limits;

#[derive(Clone, Default)]
pub struct Items {
    pub known: Vec<Item>,
    /// What any number of further items are like. They may stand anywhere.
    pub rest: Option<Val>,
}

#[derive(Clone)]
pub struct Item {
    pub when: Term,
    pub value: Val,
    /// In a `Map`, what the key `value` leads to.
    pub paired: Val,
}

impl Items {
    pub fn unknown(reason: &str) -> Self {
        Self { known: Vec::new(), rest: Some(Val::unknown(Types::ANY, reason)) }
    }

    pub fn push(&mut self, when: Term, value: Val) {
        if when.truthy() != Some(false) {
            self.known.push(Item { when, value, paired: Val::UNDEFINED });
        }
    }

    pub fn append(&mut self, other: Self) {
        self.known.extend(other.known);
        self.rest = match (self.rest.take(), other.rest) {
            (Some(a), Some(b)) => Some(Val::either(&Term::opaque(Types::BOOL, "a list is not known"), a, b)),
            (a, b) => a.or(b),
        };
    }

    /// The items, if there are surely just these.
    pub fn exact(&self) -> Option<Vec<Val>> {
        self.is_exact().then(|| self.known.iter().map(|item| item.value.clone()).collect())
    }

    pub fn is_exact(&self) -> bool {
        self.rest.is_none() && self.known.iter().all(|item| item.when.truthy() == Some(true))
    }

    /// The items as arguments. If some are in doubt, unknown ones follow the leading sure ones.
    pub fn as_arguments(&self) -> Vec<Val> {
        self.exact().unwrap_or_else(|| {
            let sure = self.known.iter().take_while(|item| item.when.truthy() == Some(true));
            let unknown = (0..limits::JS_CHOICES)
                .map(|_| Val::unknown(Types::ANY, "it comes from a list that is not known"));
            sure.map(|item| item.value.clone()).chain(unknown).collect()
        })
    }
}

impl Machine<'_> {
    pub(super) fn list(&mut self, values: Vec<Val>) -> Val {
        let mut items = Items::default();
        values.into_iter().for_each(|value| items.push(true.into(), value));
        self.make(Shape::List(items))
    }

    /// `[...value]`.
    pub(super) fn list_of(&mut self, value: &Val) -> Val {
        let items = self.items(value);
        self.make(Shape::List(items))
    }

    /// What iterating over `value` gives.
    pub(super) fn items(&mut self, value: &Val) -> Items {
        let items = match (value, self.shape(value).cloned()) {
            _ if self.is_spent() => Items::unknown("the code is too long to follow"),
            (_, Some(Shape::List(items) | Shape::Set(items))) => items,
            (_, Some(Shape::Map(mut items))) => {
                items
                    .known
                    .iter_mut()
                    .for_each(|it| it.value = self.list(vec![it.value.clone(), it.paired.clone()]));
                items
            }
            (Val::Choice(it), _) => {
                let (mut then, mut otherwise) = (self.items(&it.then), self.items(&it.otherwise));
                then.known.iter_mut().for_each(|item| item.when = it.test.and(item.when.clone()));
                otherwise
                    .known
                    .iter_mut()
                    .for_each(|item| item.when = it.test.negated().and(item.when.clone()));
                then.append(otherwise);
                then
            }
            (Val::Written(written), _) => {
                let copy = self.adopt(Data::from(written).into());
                self.items(&copy)
            }
            _ => {
                let term = self.outline(value);
                if !term.types().within(Types::LIST | Types::TEXT) {
                    self.may_throw(|| format!("it iterates over what may be no list: {}", term.reason()));
                }
                Items::unknown(&term.reason())
            }
        };
        self.steps += items.known.len();
        items
    }

    /// Reads `each` for every item with its index, under the item's condition.
    pub(super) fn visit(&mut self, items: &Items, each: &mut dyn FnMut(&mut Self, &Val, Val)) {
        let (exact, somewhere) =
            (items.is_exact(), || Val::unknown(Types::NUMBER, "it is a place in a list that is not known"));
        for (index, item) in items.known.iter().enumerate() {
            if self.flow.ended.is_some() {
                return;
            }
            self.when(&item.when, &mut |this| {
                each(this, &item.value, if exact { Val::number(index) } else { somewhere() })
            });
        }
        if let Some(rest) = &items.rest {
            self.repeatedly("it depends on a list that is not known", &mut |this| {
                each(this, rest, somewhere())
            });
        }
    }

    pub(super) fn items_mut(&mut self, id: usize) -> Option<&mut Items> {
        match &mut self.objects[id].shape {
            Shape::List(items) | Shape::Set(items) | Shape::Map(items) => Some(items),
            _ => None,
        }
    }

    /// Adds an item here, under the conditions that have arisen since the list was made.
    pub(super) fn add_item(&mut self, id: usize, value: Val) {
        let born = self.objects[id].born;
        let mut added = Items::default();
        match self.repeats(born) {
            true => added.rest = Some(value),
            false => added.push(self.reached(born), value),
        }
        if self.flow.ended.is_none()
            && let Some(items) = self.items_mut(id)
        {
            items.append(added);
        }
    }

    /// Puts a collection in doubt after a change that is not followed.
    pub(super) fn scramble(&mut self, id: usize) {
        let reason = self.located("a list is changed in a way that is not read");
        let Some(items) = self.items_mut(id) else { return };
        items.known.iter_mut().for_each(|item| item.when = Term::opaque(Types::BOOL, &*reason));
        items.rest = Some(Val::unknown(Types::ANY, reason));
        self.steps += self.items_mut(id).map_or(0, |items| items.known.len());
    }

    pub(super) fn set_item(&mut self, id: usize, key: &Val, value: Val) {
        let is_sure = self.reached(self.objects[id].born).truthy() == Some(true);
        let index = key.key().and_then(|key| key.parse::<usize>().ok()).filter(|_| is_sure);
        match self.items_mut(id).filter(|items| items.is_exact()).zip(index) {
            Some((items, index)) if index < items.known.len() => items.known[index].value = value,
            Some((items, index)) if index == items.known.len() => items.push(true.into(), value),
            _ => self.scramble(id),
        }
    }

    pub(super) fn list_method(&mut self, id: usize, name: &str, arguments: &[Val]) -> Val {
        let (list, first) = (Val::Object(id), nth(arguments, 0));
        if name == "push" {
            arguments.iter().for_each(|value| self.add_item(id, value.clone()));
            return self.collection_member(id, "length");
        }
        let items = self.items(&list);
        match (name, items.exact()) {
            ("map" | "flatMap" | "filter" | "forEach", _) => self.transformed(&items, name, first, &list),
            ("some" | "every" | "find" | "findIndex", _) => self.search(&items, name, first, &list),
            ("includes", _) if arguments.len() == 1 => self.contains(&items, first).into(),
            ("values", _) => list,
            ("slice", _) if arguments.is_empty() => self.make(Shape::List(items)),
            ("concat" | "flat", _) if name == "concat" || arguments.is_empty() => {
                let all = self.allocate(Shape::List(Items::default()));
                let parts = if name == "flat" { list } else { self.list([&[list], arguments].concat()) };
                let parts = self.items(&parts);
                self.visit(&parts, &mut |this, part, _| this.add_flattened(all, part));
                Val::Object(all)
            }
            ("entries", _) => self.transformed(&items, name, first, &list),
            ("reduce", Some(values)) => {
                let mut values = arguments.get(1).cloned().into_iter().chain(values);
                let start = values.next().unwrap_or(Val::UNDEFINED);
                let index = Val::unknown(Types::NUMBER, "it is a place in a list");
                values
                    .fold(start, |all, value| self.call(first, &Val::UNDEFINED, &[all, value, index.clone()]))
            }
            (_, values) => self.rearranged(id, values, name, arguments),
        }
    }

    fn rearranged(&mut self, id: usize, values: Option<Vec<Val>>, name: &str, arguments: &[Val]) -> Val {
        let known: Option<Vec<_>> = arguments.iter().map(|argument| argument.known().cloned()).collect();
        let is_sure = self.reached(self.objects[id].born).truthy() == Some(true);
        match (name, values.zip(known)) {
            ("slice", Some((values, known))) if let Some(range) = library::range(values.len(), &known) => {
                self.list(values[range].to_vec())
            }
            ("at", Some((values, known)))
                if let Some(Some(at)) = known.first().map(|at| library::index(values.len(), at)) =>
            {
                at.map_or(Val::UNDEFINED, |at| values[at].clone())
            }
            ("pop" | "shift", Some((mut values, _))) if is_sure && !values.is_empty() => {
                let at = if name == "pop" { values.len() - 1 } else { 0 };
                self.items_mut(id).map(|items| items.known.remove(at));
                values.swap_remove(at)
            }
            ("join" | "indexOf" | "slice" | "at" | "includes", _) => self
                .operate(&Op::Library(format!(".{name}").into()), &[&[Val::Object(id)], arguments].concat()),
            // The order is lost, but not what is in it.
            ("sort" | "reverse" | "toSorted" | "toReversed", _) => {
                let list =
                    if name.starts_with("to") { self.list_of(&Val::Object(id)) } else { Val::Object(id) };
                arguments.iter().for_each(|argument| self.hand_over(argument, true));
                if let Val::Object(id) = list {
                    let rest = Items::unknown(&self.located("the order of a list is not followed"));
                    if let Some(items) = self.items_mut(id).filter(|items| items.known.len() > 1) {
                        items.append(rest);
                    }
                }
                list
            }
            _ => {
                if matches!(name, "pop" | "shift" | "unshift" | "splice" | "fill" | "copyWithin") {
                    self.scramble(id);
                }
                self.unread_call(&self.located(&format!("a list's `{name}` is not read")), arguments)
            }
        }
    }

    fn add_flattened(&mut self, id: usize, value: &Val) {
        match self.outline(value).types().is(Types::LIST) {
            Some(false) => self.add_item(id, value.clone()),
            Some(true) => {
                let items = self.items(value);
                self.visit(&items, &mut |this, item, _| this.add_item(id, item.clone()));
            }
            None => {
                let unknown = Items::unknown(&self.outline(value).reason());
                if let Some(items) = self.items_mut(id) {
                    items.append(unknown);
                }
            }
        }
    }

    fn transformed(&mut self, items: &Items, name: &str, callback: &Val, list: &Val) -> Val {
        let result = self.allocate(Shape::List(Items::default()));
        self.visit(items, &mut |this, item, index| {
            let value = match name {
                "entries" => this.list(vec![index, item.clone()]),
                _ => this.call(callback, &Val::UNDEFINED, &[item.clone(), index, list.clone()]),
            };
            match name {
                "filter" => this.when(&this.truth(&value), &mut |this| this.add_item(result, item.clone())),
                "flatMap" => {
                    _ = this.each(&value, &mut |this, value| {
                        this.add_flattened(result, value);
                        Val::UNDEFINED
                    })
                }
                _ => this.add_item(result, value),
            }
        });
        if name == "forEach" { Val::UNDEFINED } else { Val::Object(result) }
    }

    fn search(&mut self, items: &Items, name: &str, callback: &Val, list: &Val) -> Val {
        use super::flow::Jump;
        let mark = self.mark();
        self.visit(items, &mut |this, item, index| {
            let verdict = this.call(callback, &Val::UNDEFINED, &[item.clone(), index.clone(), list.clone()]);
            let (test, found) = match name {
                "every" => (this.truth(&verdict).negated(), false.into()),
                "some" => (this.truth(&verdict), true.into()),
                _ => (this.truth(&verdict), if name == "find" { item.clone() } else { index }),
            };
            this.when(&test, &mut |this| this.jump(Jump::Return, found.clone()));
        });
        let missing = match name {
            "find" => Val::UNDEFINED,
            "findIndex" => Data::Number(-1.0).into(),
            _ => (name == "every").into(),
        };
        self.jump(Jump::Return, missing);
        self.arrive(mark, |_| true)
    }
}
