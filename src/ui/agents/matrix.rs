//! Names against agents. Each cell opens its reason.

use dsh_whatif::agents::{Agents, Cell, Line, Sees};
use dsh_whatif::scope::Kind;
use leptos::prelude::*;

use crate::tone::Tone;
use crate::widgets::{choice, prose, sentence, sign, source_link};

const KINDS: [(Kind, &str); 4] = [
    (Kind::Tool, "Tools"),
    (Kind::Section, "Prompt sections"),
    (Kind::Skill, "Skills"),
    (Kind::Service, "Services"),
];

/// More lines than this are for the filter to find.
const SHOWN: usize = 300;

/// A line's name, and an agent's title.
type Asked = RwSignal<Option<(String, String)>>;

#[component]
pub fn Matrix(report: Memo<Option<Agents>>) -> impl IntoView {
    let (kind, filter, only_differences) =
        (RwSignal::new(Kind::Tool), RwSignal::new(String::new()), RwSignal::new(false));
    let pair = [(); 2].map(|()| RwSignal::new(String::new()));
    let asked = Asked::new(None);
    let titles = Memo::new(move |_| {
        Vec::from_iter(report.read().iter().flat_map(|it| &it.agents).map(|agent| agent.title().to_owned()))
    });
    let columns = Memo::new(move |_| {
        let chosen: Option<Vec<_>> =
            pair.iter().map(|side| titles.read().iter().position(|title| *title == *side.read())).collect();
        chosen.unwrap_or_else(|| (0..titles.read().len()).collect())
    });
    let segment = move |(own, title): (Kind, &'static str)| {
        let count =
            move || report.read().iter().flat_map(|it| &it.lines).filter(|line| line.kind == own).count();
        view! {
            <button class="small" aria-pressed=move || (kind.get() == own).to_string() on:click=move |_| kind.set(own)>
                {title} " " <span class="muted">{count}</span>
            </button>
        }
    };
    let picker = move |label: &'static str, side: RwSignal<String>| {
        let options = [(String::new(), "…".into())]
            .into_iter()
            .chain(titles.get().into_iter().map(|it| (it.clone(), it)));
        choice(label, options.collect(), &side.get_untracked(), move |title| side.set(title))
    };
    let compare = move || {
        (titles.read().len() > 1).then(|| {
            view! {
                {picker("Compare", pair[0])} {picker("with", pair[1])}
                <label class="check"><input type="checkbox" bind:checked=only_differences /> "Only differences"</label>
            }
        })
    };
    let body = move || {
        let (report, columns, filter) = (report.read(), columns.read(), filter.read().to_lowercase());
        let report = report.as_ref().filter(|report| columns.iter().all(|&at| at < report.agents.len()))?;
        let is_shown = |line: &&Line| {
            line.kind == kind.get()
                && line.name.to_lowercase().contains(&filter)
                && (!only_differences.get() || line.differs(&columns))
        };
        let mut lines: Vec<_> = report.lines.iter().filter(is_shown).collect();
        let prompt = &report.agents[*columns.first()?].prompt;
        lines.sort_by_key(|line| {
            prompt
                .iter()
                .position(|name| line.kind == Kind::Section && *name == line.name)
                .unwrap_or(usize::MAX)
        });
        let empty = match kind.get() {
            _ if !filter.is_empty() || only_differences.get() => "nothing here matches.",
            Kind::Skill => {
                "no skill was found. A skill is a file `skills/<name>/SKILL.md` in your DSH home, or in a project’s `.dsh`."
            }
            _ => "no row registers any.",
        };
        Some(if lines.is_empty() { sentence("muted", empty) } else { table(report, &columns, &lines, asked) })
    };
    view! {
        <section>
            <div class="actions">{KINDS.map(segment)}</div>
            <div class="actions matrix-filters">
                <input type="search" placeholder="Filter" aria-label="Filter by name" bind:value=filter />
                {compare}
            </div>
            {body}
        </section>
    }
}

fn table(report: &Agents, columns: &[usize], lines: &[&Line], asked: Asked) -> AnyView {
    let head = |&at: &usize| {
        let agent = &report.agents[at];
        let note = agent
            .problem
            .as_ref()
            .map(|_| agent.state.clone())
            .or(agent.is_default.then(|| "default".into()));
        view! { <th scope="col"><b>{agent.title().to_owned()}</b> <small>{note}</small></th> }
    };
    let row = |line: &&Line| {
        let cells: Vec<_> = columns
            .iter()
            .map(|&at| (report.agents[at].title().to_owned(), line.cells[at].clone()))
            .collect();
        let buttons = cells.iter().map(|(agent, own)| cell(&line.name, agent, own, asked)).collect_view();
        let name = line.name.clone();
        let reason = move || {
            let (_, agent) = asked.get().filter(|(own, _)| *own == name)?;
            let (_, cell) = cells.iter().find(|(title, _)| *title == agent)?;
            Some(view! { <tr><td colspan=cells.len() + 1>{why(&name, &agent, cell)}</td></tr> })
        };
        view! { <tr><th scope="row"><code>{line.name.clone()}</code></th> {buttons}</tr> {reason} }
    };
    view! {
        <table class="matrix" data-testid="matrix">
            <thead><tr><th scope="col">"Select a cell to see why"</th> {columns.iter().map(head).collect_view()}</tr></thead>
            <tbody>{lines.iter().take(SHOWN).map(row).collect_view()}</tbody>
        </table>
        {(lines.len() > SHOWN).then(|| sentence("muted", &format!("and {} more, which the filter finds.", lines.len() - SHOWN)))}
    }
    .into_any()
}

fn tone(cell: &Cell) -> Tone {
    match cell.sees {
        Sees::Yes => Tone::Good,
        Sees::Idle => Tone::Note,
        Sees::No => Tone::Off,
        Sees::Unknown => Tone::Unknown,
    }
}

fn cell(name: &str, agent: &str, cell: &Cell, asked: Asked) -> AnyView {
    let (own, label) =
        (Some((name.to_owned(), agent.to_owned())), format!("{name} for {agent}: {}", cell.word()));
    let is_open = Memo::new({
        let own = own.clone();
        move |_| *asked.read() == own
    });
    view! {
        <td>
            <button class="quiet" aria-label=label aria-expanded=move || is_open.get().to_string() on:click=move |_| asked.set(own.clone().filter(|_| !is_open.get()))>
                {sign(tone(cell))} <span>{cell.word()}</span>
            </button>
        </td>
    }
    .into_any()
}

fn why(name: &str, agent: &str, cell: &Cell) -> AnyView {
    let verb = match cell.sees {
        Sees::Yes => "sees",
        Sees::Idle => "has, but makes no use of,",
        Sees::No => "does not see",
        Sees::Unknown => "may or may not see",
    };
    let link = |link: &dsh_whatif::inspect::LinkReport| view! { <span class="linked">{prose(&link.label)} " " {source_link(&link.location)}</span> };
    view! {
        <div class=format!("reason {}", tone(cell).class()) data-testid="reason">
            <p><b>{agent.to_owned()}</b> " " {verb} " " <code>{name.to_owned()}</code></p>
            {sentence("", &format!("{}.", cell.why))}
            <p class="about">{cell.links.iter().map(link).collect_view()}</p>
        </div>
    }
    .into_any()
}
