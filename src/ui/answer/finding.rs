//! One finding, with its place, its rule and the way to its fixes.

use dsh_whatif::explain::Severity;
use dsh_whatif::fix::Ask;
use dsh_whatif::inspect::FindingReport;
use leptos::prelude::*;

use crate::dialog::{Dialog, rule_link};
use crate::state::State;
use crate::tone::{counted, word};
use crate::widgets::{button, links, place_link, row_link, sentence, sign};

/// `position` is its place in the current report, if that is where it comes from.
pub fn finding(finding: &FindingReport, position: Option<usize>) -> AnyView {
    let dialog = State::get().dialog;
    let class = if finding.severity == Severity::Note { "small" } else { "small primary" };
    let fix =
        position.map(|at| button(class, "Fix…", move || dialog.set(Some(Dialog::Fix(Ask::Finding(at))))));
    let victims = (!finding.victims.is_empty()).then(|| {
        let (rows, is_open) = (finding.victims.clone(), RwSignal::new(false));
        let label = format!("{} affected", counted(rows.len(), "row"));
        move || match is_open.get() {
            true => rows.iter().map(|row| row_link(row)).collect_view().into_any(),
            false => button("link", label.clone(), move || is_open.set(true)),
        }
    });
    view! {
        <li class="finding">
            {sign(finding.severity.into())}
            <div>
                {sentence("", &finding.message)}
                <p class="about">
                    {place_link(&finding.file, finding.line)}
                    <span>{word(finding.severity)} " " {rule_link(&finding.rule)}</span>
                    {links(&finding.links)}
                    {victims}
                </p>
            </div>
            {fix}
        </li>
    }
    .into_any()
}
