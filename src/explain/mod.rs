//! Verdicts for every edit, and findings, from one pass over the tree's history.

mod context;
mod diagnosis;
mod edit;
mod excerpt;
mod manual;
mod mend;
mod rule;
mod rules;
mod schema;
mod settings;
mod trail;
mod values;
mod walk;

pub use context::{Context, closest, folded, listed};
pub use diagnosis::{Diagnosis, Effect, Finding, Link, Severity, Verdict};
pub use edit::Part;
pub use excerpt::{excerpt, masked_text};
pub use manual::{index, rule_named};
pub use mend::{Candidate, Grade, Mender};
pub use rule::{Example, Rule, Stage};
pub use rules::{RULES, dropped_skill, not_a_layer};
pub use schema::Shape;
pub use trail::{Passage, Passing};

/// What can be said about one composition.
#[derive(Default)]
pub struct Explanation {
    /// In file order within each layer, and each before the parts that it holds.
    pub verdicts: Vec<Verdict>,
    /// Root causes first.
    pub findings: Vec<Finding>,
}

pub fn explain(cx: &Context) -> Explanation {
    let (settings, shelves) = (cx.read_settings(), cx.list_skills());
    let cx = &Context { settings: settings.as_ref(), shelves: &shelves, ..*cx };
    let mut explanation = Explanation::default();
    for finding in RULES.iter().filter_map(|rule| rule.find).flat_map(|find| find(cx)) {
        let verdict = |place| Verdict::of_file(place, Some(finding.diagnosis.clone()));
        explanation.verdicts.extend(finding.voids.iter().cloned().map(verdict));
        explanation.findings.push(finding);
    }
    walk::judge_layers(cx, &mut explanation);
    explanation.findings.sort_by_key(|finding| {
        let Diagnosis { severity, rule, .. } = &*finding.diagnosis;
        (*severity, RULES.iter().position(|listed| listed.name == rule.name))
    });
    rules::put_slips_first(&mut explanation.findings);
    walk::add_harm(cx, &mut explanation);
    explanation
}
