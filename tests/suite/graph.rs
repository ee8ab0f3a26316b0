//! The graph: what it draws, what a what-if brings down, and its exports.

use std::collections::BTreeSet;

use dsh_whatif::graph::{Fold, Question, Scope, ShapeKind, WhatIf, suppose};
use dsh_whatif::inspect::{Consequences, Outcome, RowState};

use crate::common::{Case, Dsh};

fn web() -> Case {
    Case::new(Dsh::V021, "web")
}

#[test]
fn it_opens_on_the_problem_and_the_whole_graph_has_every_host_row() {
    let checkout = web().profile_patch("- {id: llm, disabled: true}").checkout();
    let session = checkout.session();
    let inspection = session.inspect();
    let rows = |question: Question| -> BTreeSet<_> {
        let nodes = inspection.picture(&question).nodes.into_iter();
        nodes.filter(|node| node.kind == ShapeKind::Row).map(|node| node.name).collect()
    };
    let whole = Question { scope: Some(Scope::Whole), ..Question::default() };
    let (problem, all) = (rows(Question::default()), rows(whole.clone()));
    assert!(problem.contains("llm") && problem.contains("agent-loop") && problem.len() < 40, "{problem:?}");
    assert!(inspection.report().rows.iter().all(|row| all.contains(row.id.as_ref().unwrap())));
    let disabled = rows(Question { state: Some(RowState::Disabled), ..whole.clone() });
    assert!(disabled.contains("llm") && !disabled.contains("tools"));
    assert!(rows(Question { fold: Some(Fold::Bundle), ..whole }).is_empty());
}

#[test]
fn a_row_starts_in_a_later_wave_than_all_that_it_needs() {
    let checkout = web().checkout();
    let picture =
        checkout.session().inspect().picture(&Question { scope: Some(Scope::Whole), ..Question::default() });
    let needs = picture.edges.iter().filter(|edge| edge.kind == "needs");
    let waves: Vec<_> =
        needs.filter_map(|edge| picture.nodes[edge.from].wave.zip(picture.nodes[edge.to].wave)).collect();
    assert!(waves.len() > 100 && waves.iter().all(|(service, row)| service <= row));
}

#[test]
fn what_falls_in_a_what_if_falls_in_the_real_dsh() {
    let case = Case::new(Dsh::V021, "sdk");
    let checkout = case.checkout();
    let session = checkout.session();
    let supposed = suppose(&session, &[WhatIf::Switch { row: "web".into(), on: false }]).unwrap();
    let changes = Consequences::between(&session.inspect(), &supposed.inspect()).changes;
    let fallen: BTreeSet<_> =
        changes.iter().filter(|it| it.after == RowState::Pending).map(|it| it.row.as_str()).collect();
    let real = case.profile_patch("- {id: web, disabled: true}").real_boot();
    assert_eq!(
        fallen,
        real.rows.iter().filter(|row| row.state == "pending").map(|row| row.id.as_str().unwrap()).collect()
    );
    assert_eq!(checkout.current().files.len(), 0, "a what-if writes nothing");
}

#[test]
fn a_swap_keeps_the_consumers_of_the_old_provider_running() {
    let plugin = "export function apply(ctx) { ctx.provide('tools', {}) }";
    let checkout = Case::new(Dsh::V021, "sdk").profile_file("mine.mjs", plugin).checkout();
    let session = checkout.session();
    let outcome = |what_if| Outcome::from(&suppose(&session, &[what_if]).unwrap().inspect().boot.outcome);
    assert_eq!(outcome(WhatIf::Switch { row: "tools".into(), on: false }), Outcome::Failed);
    assert_eq!(outcome(WhatIf::Swap { row: "tools".into(), module: "./mine.mjs".into() }), Outcome::Started);
}

#[test]
fn an_id_stays_text_in_both_exports() {
    let case = web()
        .profile_patch("- insert: [{id: '<script>\"]&', name: 'cordis:group', config: [], inject: [tools]}]");
    let [svg, mermaid] = ["svg", "mermaid"].map(|format| case.cli(&["graph", "--format", format]).stdout);
    assert!(svg.starts_with("<svg") && svg.contains("&lt;script&gt;") && !svg.contains("<script"));
    assert!(mermaid.starts_with("flowchart") && mermaid.contains("script") && !mermaid.contains("<script"));
}
