//! What can be typed at the cursor.

use serde::{Deserialize, Serialize};

use super::site::{Site, Text};
use super::{Cursor, ROW_KEYS};
use crate::explain::{Context, Shape, folded};
use crate::inspect::Session;
use crate::yaml::{self, Hop, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completions {
    /// The stretch that an item replaces, counted like [`Cursor::offset`].
    pub from: usize,
    pub to: usize,
    /// Those that fit what is typed so far, best first.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub label: String,
    /// The text to insert: quoted where YAML needs it, and with its colon if it starts a pair.
    pub insert: String,
    /// A key's type and default, or an id's module.
    pub detail: Option<String>,
    pub description: Option<String>,
}

/// Stands for the word that is being typed, so that the line parses.
const PROBE: &str = "dsh-whatif-probe";

/// Completes in block style, the one that people type. It inspects once, with the unfinished word replaced.
pub fn complete(session: &Session, cursor: &Cursor) -> Option<Completions> {
    let source = Text::of(session, cursor)?;
    let (text, at) = (&source.text, source.at);
    let (start, end) = (
        text[..at].rfind('\n').map_or(0, |before| before + 1),
        text[at..].find('\n').map_or(text.len(), |length| at + length),
    );
    let mut body = text[start..at].trim_start();
    while let Some(rest) = body.strip_prefix("- ") {
        body = rest.trim_start();
    }
    let typed = body.split_once(": ").map_or(body, |(_, value)| value.trim_start());
    if typed.contains([' ', '#', '!', '[', '{']) {
        return None;
    }
    let (is_key, from) = (!body.contains(": "), at - typed.len());
    let to = text[at..end].find(|c| c == ' ' || (is_key && c == ':')).map_or(end, |length| at + length);
    let has_colon = text[to..].starts_with(':');
    let (probe, rest) = if is_key && !has_colon { (format!("{PROBE}: 0"), end) } else { (PROBE.into(), to) };
    // A fault further down need not stand in the way.
    let texts = [&text[rest..], &text[rest..end]].map(|rest| [&text[..from], &probe, rest].concat());
    let probed = source.session_with(session, texts.iter().find(|text| yaml::parse(text).is_ok())?);
    let inspection = probed.inspect();
    let (cx, site) = (inspection.context(), Site::at(&inspection.context(), &cursor.file, from + 1)?);
    let mut items =
        if is_key { keys(&cx, &site, if has_colon { "" } else { ": " }) } else { values(&cx, &site) };
    let typed = folded(typed.trim_matches(['\'', '"']));
    items.retain(|item| folded(&item.label).contains(&typed));
    items.sort_by_key(|item| !folded(&item.label).starts_with(&typed));
    Some(Completions { from: source.units(from), to: source.units(to), items })
}

fn keys(cx: &Context, site: &Site, colon: &str) -> Vec<Completion> {
    let outer = site.path.split_last().map_or(&[][..], |(_, outer)| outer);
    let key = |key: &str, detail, description| Completion {
        label: key.into(),
        insert: yaml::flow(&key.into()) + colon,
        detail: Some(detail),
        description,
    };
    let mut items: Vec<_> = match site.shape(cx, outer) {
        Some(shape) => {
            let declared = |name: &str| {
                let field = shape.at(&name.into());
                key(
                    name,
                    summary(&field),
                    field.first().and_then(|field| field.description.as_deref().map(str::to_owned)),
                )
            };
            shape.keys().into_iter().map(declared).collect()
        }
        None if outer.is_empty() => {
            let allowed = ROW_KEYS.iter().filter(|(name, ..)| !site.is_new || *name != "insert");
            allowed
                .map(|(name, kind, meaning)| key(name, kind.to_string(), Some(meaning.to_string())))
                .collect()
        }
        None => Vec::new(),
    };
    items.retain(|item| site.holder.value.at(outer).is_none_or(|map| map.get(&item.label).is_none()));
    items
}

/// A key's type, and its default or that it is required.
fn summary(shape: &Shape) -> String {
    let default = shape.first().and_then(|field| field.default.to_value());
    match (shape.first().is_some_and(|field| field.required), default) {
        (true, _) => format!("{}, required", shape.type_text()),
        (false, Some(default)) => format!("{} = {}", shape.type_text(), yaml::inline(&default)),
        (false, None) => shape.type_text(),
    }
}

fn values(cx: &Context, site: &Site) -> Vec<Completion> {
    let value = |value: Value, detail: Option<&str>| Completion {
        label: value.to_js_string(),
        insert: yaml::flow(&value),
        detail: detail.map(str::to_owned),
        description: None,
    };
    let key = if let [Hop::Key(key)] = &site.path[..] { &**key } else { "" };
    match key {
        "id" if !site.is_new => {
            let reachable = cx.rows().iter().filter_map(|(_, row)| {
                let id = row
                    .id
                    .as_deref()
                    .filter(|id| cx.tree().indexed(id).and_then(|found| found.id()) == row.object.id())?;
                (row.object.step < site.holder.step).then(|| value(id.into(), row.name.as_deref()))
            });
            reachable.collect()
        }
        "name" if site.is_new => modules(cx).into_iter().map(|name| value(name.into(), None)).collect(),
        "name" => {
            let row = site.holder.value.get("id").and_then(|id| cx.tree().indexed(id.as_text()?));
            row.and_then(|row| cx.last(row, "name")).map(|name| value(name.value, None)).into_iter().collect()
        }
        "disabled" | "group" => [true, false].map(|flag| value(Value::Bool(flag), None)).into(),
        _ => {
            let shape = site.shape(cx, &site.path).unwrap_or_default();
            let default = shape.first().and_then(|field| field.default.to_value());
            let others = shape
                .choices()
                .into_iter()
                .filter(|choice| Some(choice) != default.as_ref())
                .map(|choice| value(choice, None));
            let default = default.clone().filter(|default| default.identity().is_none());
            default.map(|default| value(default, Some("default"))).into_iter().chain(others).collect()
        }
    }
}

/// The profile's own packages, then the built-in modules and DSH's.
fn modules<'a>(cx: &Context<'a>) -> Vec<&'a str> {
    let catalog = &cx.loader.release.catalog;
    let installed = cx.composition.stack.profile.json.get("dependencies").and_then(Value::as_map);
    let shipped = catalog
        .packages
        .keys()
        .filter(|name| name.starts_with("@deepseek-ai/") && !catalog.bundles.contains_key(*name));
    let installed = installed.into_iter().flat_map(|all| all.keys()).map(|name| &**name);
    installed.chain(["cordis:group", "cordis:include"]).chain(shipped.map(String::as_str)).collect()
}
