//! The scope tree: the host, each preset's generation and its agents, with their realms and skill folders.

use std::collections::BTreeSet;

use dsh_whatif::agents::{Agent, Agents, NO_SANDBOX, PrivateService, RealmReport, RootReport, Scope};
use dsh_whatif::explain::listed;
use leptos::prelude::*;

use crate::tone::{Tone, counted};
use crate::widgets::{place_link, prose, sentence, sign};

pub fn tree(report: &Agents) -> AnyView {
    let gaps = report.agents.iter().flat_map(|agent| &agent.unknown).filter(|gap| gap.name.is_none());
    let gaps: BTreeSet<_> = gaps.map(|gap| &gap.reason).collect();
    let gap = |reason: &String| view! { <li class="fact">{sign(Tone::Unknown)} {sentence("", &format!("{reason}."))}</li> };
    view! {
        <section data-testid="scopes">
            <h2>"Scopes"</h2>
            {sentence("muted", &format!("{NO_SANDBOX}."))}
            <ul class="scopes">
                <li>
                    <p><b>"Host"</b> <span class="muted">{format!(" {} run, for every agent", counted(report.host.active_rows, "row"))}</span></p>
                    <ul>{parts(&report.host)} {report.agents.iter().map(preset).collect_view()}</ul>
                </li>
            </ul>
        </section>
        {(!gaps.is_empty()).then(|| view! { <section><h2>"What the files do not tell"</h2> <ul>{gaps.into_iter().map(gap).collect_view()}</ul></section> })}
    }
    .into_any()
}

fn preset(agent: &Agent) -> AnyView {
    let own = if agent.own.is_empty() {
        "nothing of its own".into()
    } else {
        format!("its own {}", listed(&agent.own))
    };
    let each = view! { <li><p>"Each agent: " {prose(&own)}</p></li> };
    let Some(id) = agent.preset.clone() else { return each.into_any() };
    let (tone, words) = match &agent.problem {
        Some(problem) => (Tone::Bad, format!("{}: {problem}", agent.state)),
        None if agent.state == "unknown" => (Tone::Unknown, "may be broken".into()),
        None => (
            Tone::Good,
            format!("{} run, once for all agents of a generation", counted(agent.scope.active_rows, "row")),
        ),
    };
    view! {
        <li>
            <p class="chips">
                <span class="after">{sign(tone)} <b>"Preset " {id}</b></span>
                <span class="muted">{prose(&words)}</span>
                {agent.declared.as_ref().map(|place| place_link(&place.file, place.line))}
            </p>
            {agent.problem.is_none().then(|| view! { <ul>{parts(&agent.scope)} {each}</ul> })}
        </li>
    }
    .into_any()
}

fn parts(scope: &Scope) -> AnyView {
    let count: usize = scope.skill_roots.iter().map(|root| root.skills).sum();
    let roots = (!scope.skill_roots.is_empty()).then(|| {
        view! {
            <li>
                <details>
                    <summary>{format!("{} in {}; the lowest rank wins", counted(count, "skill"), counted(scope.skill_roots.len(), "folder"))}</summary>
                    <table>
                        <thead><tr><th>"Rank"</th> <th>"Source"</th> <th>"Folder"</th> <th>"Skills"</th></tr></thead>
                        <tbody>{scope.skill_roots.iter().map(root).collect_view()}</tbody>
                    </table>
                </details>
            </li>
        }
    });
    view! { {scope.realms.iter().map(realm).collect_view()} {roots} }.into_any()
}

fn root(root: &RootReport) -> AnyView {
    let folder = root
        .folder
        .as_ref()
        .map_or("unknown: state it under Launch…".into(), |folder| format!("`{folder}`"));
    view! { <tr><td>{root.rank}</td> <td>{root.source.clone()}</td> <td>{prose(&folder)}</td> <td>{root.skills}</td></tr> }.into_any()
}

fn realm(realm: &RealmReport) -> AnyView {
    let service = |it: &PrivateService| {
        let shared = it.label.as_ref().map(|label| format!(", shared as `{label}`")).unwrap_or_default();
        let from = it.provider.as_ref().map_or("nobody".into(), |row| format!("`{row}`"));
        let to =
            if it.consumers.is_empty() { String::new() } else { format!(" to {}", listed(&it.consumers)) };
        format!("`{}`{shared} from {from}{to}", it.name)
    };
    let services: Vec<_> = realm.services.iter().map(service).collect();
    let words = format!("Realm `{}`: {}", realm.row, services.join("; "));
    view! { <li><p>{prose(&words)} " " {place_link(&realm.place.file, realm.place.line)}</p></li> }.into_any()
}
