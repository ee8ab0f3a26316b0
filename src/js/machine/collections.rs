//! `Map` and `Set`, and the fields of all collections.

use super::Machine;
use super::lists::{Item, Items};
use super::value::{Shape, Val, nth};
use crate::js::{Term, Types};

const LIST_METHODS: &str = "at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat \
    flatMap forEach includes indexOf join keys lastIndexOf map pop push reduce reduceRight reverse shift slice some \
    sort splice toArray toReversed toSorted toSpliced toString unshift values with next @@iterator";

pub fn is_list_method(name: &str) -> bool {
    LIST_METHODS.split(' ').any(|method| method == name)
}

impl Machine<'_> {
    pub(super) fn collection_member(&mut self, id: usize, key: &str) -> Val {
        let is_list = matches!(self.objects[id].shape, Shape::List(_));
        let is_size = key == if is_list { "length" } else { "size" };
        let index = key.parse::<usize>().ok();
        let Some(items) = self.items_mut(id) else { return Val::UNDEFINED };
        let count = items.known.len();
        let value = match index {
            None if key == "constructor" => return Val::Builtin("Array".into()),
            None if !is_size && is_list && !is_list_method(key) => return Val::UNDEFINED,
            None if !is_size => return Val::method(Val::Object(id), key),
            _ if !items.is_exact() => None,
            Some(index) => Some(items.known.get(index).map_or(Val::UNDEFINED, |item| item.value.clone())),
            None => Some(Val::number(count)),
        };
        self.steps += count / 64;
        let types = if is_size { Types::NUMBER } else { Types::ANY };
        value.unwrap_or_else(|| Val::unknown(types, self.located("it depends on a list that is not known")))
    }

    /// Whether `value` is among `items`.
    pub(super) fn contains(&mut self, items: &Items, value: &Val) -> Term {
        let elsewhere = if items.rest.is_some() {
            self.doubt("it depends on a list that is not known")
        } else {
            false.into()
        };
        let found =
            |others, item: &Item| item.when.and(self.is_same(&item.value, value)).select(true.into(), others);
        let test = items.known.iter().rfold(elsewhere, found);
        // A test may be a mere truthy value, and this has to be a boolean.
        test.choose(true.into(), false.into())
    }

    /// `new Set(from)` or `new Map(from)`.
    pub(super) fn table(&mut self, is_map: bool, from: &Val) -> Val {
        let id = self.allocate(if is_map { Shape::Map } else { Shape::Set }(Items::default()));
        if self.is_nullish(from).truthy() != Some(true) {
            let items = self.items(from);
            self.visit(&items, &mut |this, item, _| match is_map {
                true => {
                    let (key, value) = (this.get(item, "0"), this.get(item, "1"));
                    this.insert(id, &key, value);
                }
                false => this.insert(id, item, Val::UNDEFINED),
            });
        }
        Val::Object(id)
    }

    pub(super) fn table_method(&mut self, id: usize, name: &str, arguments: &[Val]) -> Val {
        let (table, key) = (Val::Object(id), nth(arguments, 0));
        if let "add" | "set" = name {
            self.insert(id, key, nth(arguments, 1).clone());
            return table;
        }
        let is_map = matches!(self.objects[id].shape, Shape::Map(_));
        let mut items = self.items_mut(id).map(|items| items.clone()).unwrap_or_default();
        self.steps += items.known.len() / 8;
        match name {
            "has" => self.contains(&items, key).into(),
            "get" => {
                let missing =
                    items.rest.as_ref().map(|_| Val::unknown(Types::ANY, self.located("a map is not known")));
                items.known.iter().fold(missing.unwrap_or(Val::UNDEFINED), |others, item| {
                    Val::either(&item.when.and(self.is_same(&item.value, key)), item.paired.clone(), others)
                })
            }
            "keys" => self.make(Shape::List(items)),
            "values" | "forEach" => {
                if is_map {
                    items.known.iter_mut().for_each(|item| item.value = item.paired.clone());
                    items.rest = items.rest.map(|_| Val::unknown(Types::ANY, "a map is not known"));
                }
                let values = self.make(Shape::List(items));
                let Some(callback) = arguments.first() else { return values };
                let (values, key) = (self.items(&values), Val::unknown(Types::ANY, "it is a key of a map"));
                self.visit(&values, &mut |this, it, _| {
                    _ = this.call(callback, &Val::UNDEFINED, &[it.clone(), key.clone()])
                });
                Val::UNDEFINED
            }
            "entries" if is_map => self.list_of(&table),
            _ => {
                if let "delete" | "clear" = name {
                    self.scramble(id);
                }
                Val::unknown(Types::ANY, self.located(&format!("a collection's `{name}` is not read")))
            }
        }
    }

    fn insert(&mut self, id: usize, key: &Val, paired: Val) {
        let born = self.objects[id].born;
        let Some(mut items) = self.items_mut(id).map(std::mem::take) else { return };
        self.steps += items.known.len() / 32;
        let (here, is_map) = (self.reached(born), matches!(self.objects[id].shape, Shape::Map(_)));
        if self.repeats(born) {
            items.append(Items::unknown(&self.located("a collection is filled in a loop")));
        } else if self.flow.ended.is_none() {
            let rest = items.rest.take();
            let when = here.and(self.contains(&items, key).negated());
            for item in items.known.iter_mut().filter(|_| is_map) {
                item.paired = Val::either(
                    &here.and(self.is_same(&item.value, key)),
                    paired.clone(),
                    item.paired.clone(),
                );
            }
            items.known.extend((when.truthy() != Some(false)).then(|| Item {
                when,
                value: key.clone(),
                paired,
            }));
            items.rest = rest;
        }
        if let Some(slot) = self.items_mut(id) {
            *slot = items;
        }
    }
}
