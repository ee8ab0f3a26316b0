//! What is known of the key under the pointer.

use serde::{Deserialize, Serialize};

use super::site::{Site, Text};
use super::{Cursor, ROW_KEYS};
use crate::compose::{END, Written};
use crate::explain::Context;
use crate::inspect::{Location, Session};
use crate::js::Data;
use crate::yaml::{self, Hop, Value};

/// Values are YAML on one line, masked unless the session reveals secrets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hover {
    /// The key with its value, counted like [`Cursor::offset`].
    pub from: usize,
    pub to: usize,
    /// The row's address, and the key's path from it.
    pub row: Option<String>,
    pub key: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub description: Option<String>,
    pub is_required: bool,
    pub default: Option<String>,
    /// What stands there once all layers are merged, and where that was written.
    pub current: Option<String>,
    pub set_at: Option<Location>,
    /// What the plugin receives, if that is known and differs: the value of `!!js`, or the default.
    pub received: Option<String>,
}

pub fn hover(session: &Session, cursor: &Cursor) -> Option<Hover> {
    let source = Text::of(session, cursor)?;
    let session = source.session_with(session, &source.text);
    let inspection = session.inspect();
    let cx = inspection.context();
    let site = Site::at(&cx, &cursor.file, source.at)?;
    let word = |hop: &Hop| match hop {
        Hop::Key(key) => key.to_string(),
        Hop::Item(at) => at.to_string(),
    };
    let keys: Vec<_> = site.path.iter().map(word).collect();
    let show = |value: &Value| yaml::inline(&cx.safe(&keys, value));
    let schema = site.shape(&cx, &site.path).and_then(|shape| Some((shape.first()?, shape.type_text())));
    let own = ROW_KEYS.iter().find(|(name, ..)| keys == [*name]);
    let current = winner(&cx, &site, keys.first()?);
    let value = current.as_ref().map(|written| cx.tree().value(written, END));
    Some(Hover {
        from: source.units(site.place.span.start),
        to: source.units(site.place.span.end.min(source.text.len())),
        row: site.row.map(|row| cx.rows().address(row)),
        key: keys.join("."),
        kind: schema.as_ref().map(|(_, kind)| kind.clone()).or(own.map(|(_, kind, _)| kind.to_string())),
        description: schema
            .as_ref()
            .and_then(|(field, _)| field.description.as_deref())
            .or(own.map(|own| own.2))
            .map(str::to_owned),
        is_required: schema.as_ref().is_some_and(|(field, _)| field.required),
        default: schema.as_ref().and_then(|(field, _)| field.default.to_value()).as_ref().map(show),
        current: value.as_ref().map(show),
        set_at: current.map(|written| (&cx.place(&written)).into()),
        received: received(&cx, &site).filter(|received| Some(received) != value.as_ref()).as_ref().map(show),
    })
}

fn winner(cx: &Context, site: &Site, top: &str) -> Option<Written> {
    site.path[1..].iter().try_fold(cx.last(&cx.rows()[site.row?].object, top)?, |outer, hop| match hop {
        Hop::Key(key) => outer.child(key),
        Hop::Item(at) => outer.items().nth(*at),
    })
}

fn received(cx: &Context, site: &Site) -> Option<Value> {
    let boot = &cx.boot.rows[site.row?];
    if site.path == ["disabled".into()] {
        let switch = boot
            .expressions
            .iter()
            .find(|expression| expression.path.len() == 1 && expression.path[0].to_string() == "disabled")?;
        return switch.evaluation.result.as_ref().ok()?.truthy().map(Value::Bool);
    }
    let within = |outer: &'_ Data, hop: &Hop| match (outer, hop) {
        (Data::List(items), Hop::Item(at)) => items.get(*at).cloned(),
        (_, Hop::Key(key)) => outer.get(key).cloned(),
        _ => None,
    };
    site.path
        .strip_prefix(&["config".into()])?
        .iter()
        .try_fold(boot.config.clone()?, |outer, hop| within(&outer, hop))?
        .to_value()
}
