//! The rows and bundles that a log is about, in each of the ways that DSH's releases list them.

use memchr::memmem;

use super::text::{Pasted, squeeze};
use crate::limits;

/// What the text from `end` on is about.
#[derive(Clone, Default)]
pub struct Subject {
    pub start: usize,
    pub end: usize,
    pub id: Option<String>,
    pub module: Option<String>,
    /// DSH says that it stops because of this.
    pub is_required: bool,
    pub fate: Fate,
}

#[derive(Clone, Default, PartialEq)]
pub enum Fate {
    #[default]
    Failed,
    NotImported,
    /// A bundle that DSH skips, or a row that it disables, and goes on without.
    Dropped,
    Waits(Vec<String>),
}

/// In the order of the text.
pub fn subjects(text: &Pasted) -> Vec<Subject> {
    let mut all = Vec::new();
    for (template, is_required, fate) in [
        ("failed to apply loader entry {id} ({module}):", true, Fate::Failed),
        ("failed to import loader entry {id} ({module}):", true, Fate::NotImported),
        ("skipping profile bundle \"{module}\":", false, Fate::Dropped),
        ("disabling profile plugin row \"{id}\":", false, Fate::Dropped),
    ] {
        all.extend(text.find(template).iter().map(|found| Subject {
            start: found.start,
            end: found.end,
            id: found.get("id").map(Into::into),
            module: found.get("module").map(Into::into),
            is_required,
            fate: fate.clone(),
        }));
    }
    all.extend(waiting(text).chain(table(text)).chain(blocks(text)).chain(listed(text)));
    all.sort_by_key(|subject| subject.start);
    // The sort is stable, so of two readings of one place the more specific stays.
    all.dedup_by(|later, earlier| later.start < earlier.end);
    all
}

fn services(list: &str) -> Vec<String> {
    let names = list.trim_start_matches("s:").trim_start_matches(':').split(',').map(squeeze);
    names.filter(|name| name != "unknown").collect()
}

/// `ID (MODULE): pending (…)`, or in strict releases `MODULE: pending (…)`.
fn waiting(text: &Pasted) -> impl Iterator<Item = Subject> {
    let is_strict = text.has("plugin tree failed to load");
    text.find(": pending (waiting for service{services…})").into_iter().filter_map(move |found| {
        let before = text.flat[..found.start].trim_end();
        let subject = labelled(before).or_else(|| {
            let (start, module) = last_word(before)?;
            Some(Subject { start, module: Some(module.into()), ..Subject::default() })
        })?;
        let fate = Fate::Waits(services(&squeeze(found.get("services")?)));
        Some(Subject { end: found.end, is_required: is_strict, fate, ..subject })
    })
}

/// `Plugins waiting for services`: an id, perhaps `(required)`, then names with commas between.
fn table(text: &Pasted) -> Vec<Subject> {
    let mut rows = Vec::new();
    for found in text.find("waiting for services ({count}): Plugin Missing services").iter().take(1) {
        let mut words = text.flat[found.end..].split_whitespace().peekable();
        let count = found.get("count").and_then(|count| count.parse().ok()).unwrap_or(0);
        while let Some(id) = words.next().filter(|id| rows.len() < count && !matches!(*id, "Full" | "at")) {
            let is_required = words.next_if_eq(&"(required)").is_some();
            let mut list = String::new();
            while let Some(name) = words.next_if(|_| list.is_empty() || list.ends_with(',')) {
                list += name;
            }
            let (start, fate) =
                (id.as_ptr().addr() - text.flat.as_ptr().addr(), Fate::Waits(services(&list)));
            rows.push(Subject {
                start,
                end: start + id.len(),
                id: Some(id.into()),
                module: None,
                is_required,
                fate,
            });
        }
    }
    rows
}

/// `Failed plugins`: an id, perhaps `(required)`, then `Package: MODULE`.
fn blocks(text: &Pasted) -> impl Iterator<Item = Subject> {
    let found = if text.has("Failed plugins (") { text.find("Package: {module}") } else { Vec::new() };
    found.into_iter().filter_map(|found| {
        let before = text.flat[..found.start].trim_end();
        let label = before.strip_suffix("(required)");
        let (start, id) = last_word(label.unwrap_or(before).trim_end())?;
        let (id, module) = (Some(id.into()), found.get("module").map(Into::into));
        Some(Subject { start, end: found.end, id, module, is_required: label.is_some(), fate: Fate::Failed })
    })
}

/// `ID (MODULE): DETAIL`, as a warning lists it.
fn listed(text: &Pasted) -> impl Iterator<Item = Subject> {
    let heading = text.find("did not activate").first().map_or(usize::MAX, |found| found.end);
    memmem::find_iter(text.flat.as_bytes(), "):").take(limits::LOG_MATCHES).filter_map(move |at| {
        let subject = labelled(&text.flat[..=at])?;
        let is_module =
            |name: &str| ["@", "dsh", "file:", "cordis:", "./"].iter().any(|it| name.starts_with(it));
        let starts_line = text.flat[..subject.start].trim_end_matches(' ').ends_with('\n');
        (is_module(subject.module.as_ref()?) || (starts_line && subject.start > heading))
            .then_some(Subject { end: at + 2, ..subject })
    })
}

/// The `ID (MODULE)` that `before` ends with.
fn labelled(before: &str) -> Option<Subject> {
    let from = before.floor_char_boundary(before.len().saturating_sub(1000));
    let inner = before.strip_suffix(')')?;
    let openings = inner[from..].rmatch_indices('(').map(|(at, _)| from + at);
    let open = openings.into_iter().find(|&at| inner[..at].ends_with(char::is_whitespace))?;
    let module = Some(&inner[open + 1..]).filter(|name| name.lines().all(|it| !it.trim().contains(' ')))?;
    let (start, id) = last_word(inner[..open].trim_end())?;
    Some(Subject { start, id: Some(id.into()), module: Some(squeeze(module)), ..Subject::default() })
}

fn last_word(text: &str) -> Option<(usize, &str)> {
    let word = text.rsplit(char::is_whitespace).next().filter(|word| !word.is_empty())?;
    Some((text.len() - word.len(), word))
}
