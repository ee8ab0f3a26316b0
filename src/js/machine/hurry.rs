//! Reading a plugin that is too long to follow whole. Calls that cannot come to provide a service are cut short.

use foldhash::HashSet;

use super::Machine;
use super::calls::Closure;
use super::scopes::Slot;
use super::value::{Shape, Val};
use crate::js::Types;
use crate::js::syntax::Name;
use crate::limits;

const CUT_SHORT: &str = "a call is too long to follow";

/// The state of hurrying for one plugin.
#[derive(Default)]
pub struct Hurry {
    /// The step at which it begins.
    pub from: Option<usize>,
    /// The objects from which no service can be reached.
    harmless: HashSet<usize>,
}

impl Machine<'_> {
    /// Enters a function. In a hurry, it gets only a few steps unless it may provide.
    pub(super) fn enter_in_time(
        &mut self,
        callee: &Val,
        closure: &Closure,
        receiver: &Val,
        arguments: &[Val],
    ) -> Val {
        let is_late = self.record.hurry.from.is_some_and(|from| self.steps > from);
        let given = || [receiver].into_iter().chain(arguments);
        if !is_late
            || self.record.is_in_callback
            || self.may_provide(given().chain([callee]).cloned().collect())
        {
            return self.enter(closure, receiver, arguments);
        }
        self.record.is_in_callback = true;
        let value = self.within(limits::JS_HURRIED_STEPS, |this| this.enter(closure, receiver, arguments));
        self.record.is_in_callback = false;
        value.unwrap_or_else(|| {
            self.record.effects.registers.open(CUT_SHORT);
            self.record.effects.nested_injects.open(CUT_SHORT);
            // What it would have written is unknown, so no later error is sure.
            self.record.changed_config = true;
            for value in given() {
                if let Val::Object(id) = value {
                    self.open(*id, CUT_SHORT);
                }
            }
            self.hand_over(callee, false);
            Val::unknown(Types::ANY, self.located(CUT_SHORT))
        })
    }

    /// Whether any of `values` holds or names, however indirectly, code that provides a service or starts a plugin.
    fn may_provide(&mut self, mut values: Vec<Val>) -> bool {
        let mut seen = HashSet::default();
        while let Some(value) = values.pop() {
            let id = match value {
                Val::Object(id) if !self.record.hurry.harmless.contains(&id) && seen.insert(id) => id,
                Val::Choice(it) => {
                    values.extend([it.then.clone(), it.otherwise.clone()]);
                    continue;
                }
                Val::Builtin(path) if &*path == "cordis.Service" => return true,
                _ => continue,
            };
            self.steps += 1;
            match self.objects[id].shape.clone() {
                Shape::Function(it) if it.function.says_provide || it.function.says_plugin => return true,
                Shape::Function(it) => values.extend(self.named_in(it.scope, &it.function.mentions)),
                Shape::Class(it) => {
                    let constructor = it.class.constructor.as_ref();
                    if constructor.is_some_and(|it| it.says_provide || it.says_plugin) {
                        return true;
                    }
                    values.extend(
                        constructor.map(|own| self.named_in(it.scope, &own.mentions)).unwrap_or_default(),
                    );
                }
                Shape::Shipped(it) if !it.effects.provides.known.is_empty() => return true,
                Shape::List(items) | Shape::Set(items) | Shape::Map(items) => {
                    values.extend(items.known.into_iter().flat_map(|item| [item.value, item.paired]))
                }
                Shape::Bound(parts) => values.extend(parts.iter().cloned()),
                _ => {}
            }
            // An instance leads to its methods, and not to the constructor that has already run.
            let fields = self.objects[id].fields.iter().filter(|(key, _)| &***key != "constructor");
            values.extend(fields.filter_map(|(_, slot)| match slot {
                Slot::Value(value) | Slot::Getter(value) => Some(value.clone()),
                _ => None,
            }));
            values.extend(self.objects[id].prototype.clone());
        }
        self.record.hurry.harmless.extend(seen);
        false
    }

    fn named_in(&mut self, scope: usize, names: &[Name]) -> Vec<Val> {
        let declared: Vec<_> = names.iter().filter(|name| self.holder(scope, name).is_some()).collect();
        declared.into_iter().map(|name| self.variable(scope, name)).collect()
    }
}
