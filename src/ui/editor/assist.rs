//! Completion and hover, as `js/editor.ts` asks for them.

use dsh_whatif::assist::{Cursor, Hover};
use dsh_whatif::workspace::Query;
use js_sys::Promise;
use wasm_bindgen_futures::future_to_promise;

use crate::state::{State, json};

pub fn answer(state: State, what: &str, cursor: Cursor) -> Promise {
    if what == "complete" {
        return state.client().ask(&json(&Query::Complete(cursor)));
    }
    future_to_promise(async move {
        Ok(state.ask(&Query::Hover(cursor)).await.map(tooltip).unwrap_or_default().into())
    })
}

fn tooltip(hover: Hover) -> String {
    let kind = hover.kind.map(|kind| format!(": {kind}")).unwrap_or_default();
    let place = hover.set_at.map(|place| format!(" ({place})")).unwrap_or_default();
    let lines = [
        Some(format!("{}{kind}{}", hover.key, if hover.is_required { " (required)" } else { "" })),
        hover.description,
        hover.default.map(|value| format!("Default: {value}")),
        hover.current.map(|value| format!("Current value: {value}{place}")),
        hover.received.map(|value| format!("The plugin receives: {value}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
