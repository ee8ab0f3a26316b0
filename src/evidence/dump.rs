//! A pasted `--dump-config` against the tree that the files give now.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::states::place;
use super::{Agreement, Comparison};
use crate::boot::module_key;
use crate::compose::{Composition, Layer, PastedDump, Written};
use crate::explain::listed;
use crate::files::diff;
use crate::inspect::Inspection;
use crate::release::Release;
use crate::yaml::{self, Node, Value};

/// Whether the dump has rows that the files and the catalog cannot give, and so has to stand in for the bundles.
pub fn tells_more(dump: &PastedDump, composition: &Composition, release: &Release) -> bool {
    let is_unknown = |row: &Node| {
        dump.history(row).first().is_some_and(|origin| origin.starts_with("@deepseek-ai/"))
            && row.value.get("id").is_some_and(|id| composition.rows.with_id(&id.to_js_string()).is_empty())
    };
    composition.stack.profile.manifest.text.is_empty()
        || !composition.is_complete()
        || release.is_borrowed()
        || (release.is_guess && composition.refusals().next().is_none() && dump.rows().iter().any(is_unknown))
}

/// Every top-level row of either, or why the two cannot be compared.
pub fn compare(dump: &PastedDump, inspection: &Inspection) -> Result<Vec<Comparison>, String> {
    let (composition, tree) = (&inspection.composition, &inspection.composition.tree);
    if let Err(error) = dump.document.yaml() {
        return Err(format!("it is cut off or was changed in copying ({})", error.reason));
    }
    if let Some(fault) = composition.refusals().next() {
        return Err(format!("it is older than the files, which DSH now refuses at {}", fault.place));
    }
    let mut dumped: HashMap<String, VecDeque<&Node>> = HashMap::default();
    dump.rows().iter().for_each(|row| dumped.entry(label(&row.value)).or_default().push_back(row));
    let (at, mut all) = (composition.dumped_step(), Vec::new());
    for row in tree.top(at) {
        let now = tree.value(row, at);
        let name = label(&now);
        all.push(match dumped.get_mut(&name).and_then(VecDeque::pop_front) {
            Some(then) if portable(&then.value) == portable(&now) => {
                Comparison::new(&name, "the same", "the same")
            }
            Some(then) => changed(inspection, row, &now, then, &dump.history(then)),
            None => {
                let layer = composition.layer_of(row);
                let why = match dump.labels().any(|label| names(label, layer)) {
                    true => "its layer has gained this row since the dump was made",
                    false => "the dump does not name its layer, which was added, mended or filled since",
                };
                Comparison::new(&name, "present", "absent").because(why, Some(place(inspection, row)))
            }
        });
    }
    let is_left = |row: &&Node| dumped[&label(&row.value)].iter().any(|left| std::ptr::eq(*left, *row));
    all.extend(dump.rows().iter().filter(is_left).map(|row| {
        let origin = dump.history(row).first().copied().unwrap_or_default();
        let why = foreign(inspection, &[origin])
            .unwrap_or_else(|| format!("`{origin}` has lost this row since the dump was made"));
        Comparison::new(&label(&row.value), "absent", "present").because(why, None)
    }));
    Ok(all)
}

fn changed(inspection: &Inspection, row: &Written, now: &Value, then: &Node, history: &[&str]) -> Comparison {
    let cx = inspection.context();
    let [new, old] = [now, &then.value].map(portable);
    let all =
        [&new, &old].into_iter().flat_map(|value| value.as_map().into_iter().flatten()).map(|(key, _)| key);
    let mut keys: Vec<_> = all.filter(|key| new.get(key) != old.get(key)).collect();
    keys.sort();
    keys.dedup();
    let write = keys.iter().find_map(|key| cx.last(row, key));
    let is_shipped = |label: &&str| label.starts_with("@deepseek-ai/");
    let is_stock =
        write.as_ref().is_none_or(|write| is_shipped(&cx.composition.layer_of(write).label.as_str()));
    let why =
        foreign(inspection, history).unwrap_or_else(|| match is_stock && history.iter().all(is_shipped) {
            true => "only DSH's own layers set it, so the dump is from another release".into(),
            false => "the files have changed since the dump was made".into(),
        });
    let [before, after] = [&old, &new].map(|value| yaml::write(&cx.safe(&[""; 0], value)) + "\n");
    let comparison = Comparison::new(&label(now), "present", format!("another {}", listed(&keys)));
    Comparison { agreement: Agreement::Differs, diff: diff(&before, &after), ..comparison }
        .because(why, Some(place(inspection, write.as_ref().unwrap_or(row))))
}

/// The explanation, if the dump was made with one of `labels` and the inspection lacks that layer.
fn foreign(inspection: &Inspection, labels: &[&str]) -> Option<String> {
    let layers = &inspection.composition.stack.layers;
    let label = labels
        .iter()
        .find(|label| !layers.iter().any(|layer| names(label, layer) && !layer.documents.is_empty()))?;
    Some(format!("the dump was made with `{label}`, which is not among the layers that apply now"))
}

fn names(label: &str, layer: &Layer) -> bool {
    if layer.kind.is_own() { PastedDump::is_label_of(label, layer) } else { label == layer.label }
}

fn label(row: &Value) -> String {
    let name = || row.get("name").map(|name| module_key(&name.to_js_string()).to_owned());
    row.get("id").map(Value::to_js_string).or_else(name).unwrap_or_else(|| "(no id)".into())
}

/// `value` with only the last part of each `file:` URL, whose folder depends on the machine.
fn portable(value: &Value) -> Value {
    match value {
        Value::Text(text) if text.starts_with("file:") => module_key(text).into(),
        Value::List(items) => Value::list(items.iter().map(|item| portable(&item.value))),
        Value::Map(map) => {
            Value::map(map.iter().map(|(key, field)| (key.clone(), portable(&field.node.value))))
        }
        other => other.clone(),
    }
}
