//! What a row's plugin needs and provides, and the values of its `!!js` expressions.

use dsh_whatif::inspect::{ExpressionReport, Location, ServiceFact};
use leptos::prelude::*;

use crate::dialog::Dialog;
use crate::state::State;
use crate::tone::Tone;
use crate::widgets::{button, prose, sentence, service_link, sign, source_link};

#[component]
pub fn Plugin() -> impl IntoView {
    let state = State::get();
    let detail = state.part(|view| view.plugin.clone());
    let place = |place: &Option<Location>| place.as_ref().map(source_link);
    let service = move |fact: &ServiceFact| {
        let (tone, presence) = match fact.is_present {
            Some(true) => (Tone::Good, "present"),
            Some(false) => (Tone::Warn, "missing"),
            None => (Tone::Unknown, "unknown"),
        };
        view! { <li title=presence>{sign(tone)} {service_link(&fact.name)} {place(&fact.place)}</li> }
            .into_any()
    };
    let expression = |found: &ExpressionReport| {
        let inputs =
            (!found.depends_on.is_empty()).then(|| prose(&format!("from {}", found.depends_on.join(", "))));
        view! { <li><code>{format!("{} = {}", found.key, found.value)}</code> <span class="muted">{inputs}</span></li> }.into_any()
    };
    let list = |title: &'static str, items: Vec<AnyView>| {
        (!items.is_empty()).then(|| view! { <dt>{title}</dt> <dd><ul>{items}</ul></dd> })
    };
    move || {
        let detail = detail.get()?;
        let registered =
            |(what, at): &(String, _)| view! { <li><span>{prose(what)}</span> {place(at)}</li> }.into_any();
        let lists = [
            list("!!js", detail.row.expressions.iter().map(expression).collect()),
            list("Needs", detail.needs.iter().map(service).collect()),
            list("Can use", detail.uses.iter().map(service).collect()),
            list("Provides", detail.offers.iter().map(service).collect()),
            list("Registers", detail.registers.iter().map(registered).collect()),
        ];
        let doubts = detail.row.condition.iter().chain(&detail.row.doubt);
        let gaps = detail
            .gaps
            .iter()
            .filter(|gap| detail.row.doubt.as_ref().is_none_or(|doubt| !doubt.contains(*gap)));
        let known_as = detail.row.id.clone().or(detail.row.name.clone()).filter(|_| !detail.gaps.is_empty());
        let state_facts = |row: String| {
            button("small", "State what it needs and provides…", move || {
                state.dialog.set(Some(Dialog::Facts(row.clone())))
            })
        };
        Some(view! {
            <section class="plugin" data-testid="plugin">
                {doubts.chain(gaps).map(|text| sentence("help", text)).collect_view()}
                {known_as.map(state_facts)}
                <dl>{lists}</dl>
            </section>
        })
    }
}
