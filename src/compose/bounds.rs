//! Bounds the merged tree, which aliases can make huge or endless.

use std::collections::BTreeSet;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::tree::ObjectId;
use super::{Cause, END, Fault, LayerId, Tree, Written};
use crate::limits;
use crate::yaml::{EXPRESSION_KEY, Value};

impl Tree {
    /// Ends the merge: bounds the tree, so that every later walk of it is safe, and notes who changed each row.
    pub(super) fn finish(&mut self) {
        let mut touched = self.touched_by();
        if touched.as_ref().is_err_and(|fault| matches!(fault.cause, Cause::Cycle)) {
            self.blank_passing_cycles();
            touched = self.touched_by();
        }
        match touched {
            Ok(touched) => self.touched = touched,
            Err(fault) => *self = Self { fault: Some(fault), ..Self::new(self.rules, self.platform) },
        }
    }

    fn touched_by(&self) -> Result<Vec<BTreeSet<LayerId>>, Fault> {
        let mut spent = 0;
        let survey = |row: &Written| {
            let mut layers = BTreeSet::new();
            self.survey(row, &mut Vec::new(), &mut spent, &mut layers).map(|()| layers)
        };
        self.fault.clone().map_or_else(|| self.top.iter().map(survey).collect(), Err)
    }

    /// Visits every value that `written` has ever held.
    pub(super) fn survey(
        &self,
        written: &Written,
        within: &mut Vec<ObjectId>,
        spent: &mut usize,
        layers: &mut BTreeSet<LayerId>,
    ) -> Result<(), Fault> {
        *spent += limits::NODE_BYTES + written.value.as_text().map_or(0, str::len);
        self.check_bounds(written, within, *spent)?;
        let Some(id) = written.id() else { return Ok(()) };
        if let Some(source) = self.get(written, EXPRESSION_KEY, END).filter(|it| it.value.as_text().is_none())
        {
            let reason = format!("its `{EXPRESSION_KEY}` is not text, which DSH installs treat differently");
            return Err(Fault { cause: Cause::Refused(reason), place: self.place(&source) });
        }
        within.push(id);
        for part in written.items().chain(written.children().map(|(_, child)| child)) {
            self.survey(&part, within, spent, layers)?;
        }
        for change in self.changes(written) {
            layers.insert(self.patches[change.step].layer);
            self.survey(change, within, spent, layers)?;
        }
        within.pop();
        Ok(())
    }

    /// Fails if `written`, reached through the objects `within`, holds itself or is past a limit.
    pub(super) fn check_bounds(
        &self,
        written: &Written,
        within: &[ObjectId],
        spent: usize,
    ) -> Result<(), Fault> {
        let cause = if written.id().is_some_and(|id| within.contains(&id)) {
            Cause::Cycle
        } else if within.len() > limits::EXPANDED_DEPTH {
            Cause::Refused(format!(
                "the merged rows nest deeper than the limit of {} levels",
                limits::EXPANDED_DEPTH
            ))
        } else if spent > limits::EXPANDED_BYTES {
            Cause::Refused(format!(
                "the merged rows expand past the limit of {} MiB",
                limits::EXPANDED_BYTES >> 20
            ))
        } else {
            return Ok(());
        };
        Err(Fault { cause, place: self.place(written) })
    }

    /// DSH never meets a value that holds its own row if the same layer replaces it. Such a value becomes null.
    fn blank_passing_cycles(&mut self) {
        let layer = |write: &Written| self.patches[write.step].layer;
        let mut passing = Vec::new();
        for (&id, keys) in &self.sets {
            for (key, writes) in keys.values().enumerate() {
                let is_passing = |(_, [write, next]): &(usize, &[Written; 2])| {
                    layer(write) == layer(next) && self.has_held(write, id)
                };
                passing.extend(
                    writes.array_windows().enumerate().filter(is_passing).map(|(at, _)| (id, key, at)),
                );
            }
        }
        for (id, key, at) in passing {
            self.sets.entry(id).or_default()[key][at].value = Value::default();
        }
    }

    fn has_held(&self, outer: &Written, inner: ObjectId) -> bool {
        let (mut open, mut seen) = (vec![outer.clone()], HashSet::default());
        while let Some(written) = open.pop() {
            if written.id().is_some_and(|id| seen.insert(id)) {
                open.extend(written.items().chain(written.children().map(|(_, child)| child)));
                open.extend(self.changes(&written).cloned());
            }
        }
        seen.contains(&inner)
    }

    /// What patches have set on a mapping, or appended to a list.
    fn changes(&self, written: &Written) -> impl Iterator<Item = &Written> {
        let sets = written.id().and_then(|id| self.sets.get(&id)).into_iter().flat_map(IndexMap::values);
        sets.chain(written.id().and_then(|id| self.appends.get(&id))).flatten()
    }
}
