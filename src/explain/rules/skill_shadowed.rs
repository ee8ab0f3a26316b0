use std::collections::BTreeMap;

use super::{Context, Example, Finding, Rule, Severity, Stage};
use crate::scope::{Shelf, Skill};

pub static RULE: Rule = Rule {
    name: "skill-shadowed",
    stage: Stage::Visible,
    doc: "Two skills have one name, and agents get only one. A reader in the agent's preset beats any reader in the host. \
          Within one scope the lowest rank wins: the project's folders (100, 200), `customSkillDirs` (300), the user's \
          folders (400, 500), then bundled skills (600). `includeDefaultRoots: false` does not change who wins.",
    example: Example::new(
        "web",
        "---\nname: review\ndescription: My own review.\n---\n",
        "---\nname: my-review\ndescription: My own review.\n---\n",
    )
    .in_file("../../skills/mine/SKILL.md")
    .beside(&[("../../skills/review/SKILL.md", "---\nname: review\ndescription: Review a change.\n---\n")]),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let Some((host, presets)) = cx.shelves.split_first() else { return Vec::new() };
    let views = presets.iter().map(|preset| vec![host, preset]).chain([vec![host]]);
    let mut findings = BTreeMap::new();
    for all in views.flat_map(|shelves| Shelf::merge(shelves.into_iter()).into_values()) {
        for loser in all[1..].iter().filter(|loser| !loser.is_same(all[0]) && all[0].doubt.is_none()) {
            if let Some(file) = &loser.file {
                findings
                    .entry(&file.place.document.path)
                    .or_insert_with(|| describe(all[0], loser).at(file.place.clone()));
            }
        }
    }
    findings.into_values().collect()
}

fn describe(winner: &Skill, loser: &Skill) -> super::Diagnosis {
    let message = format!("another skill `{}` wins over this one: {}", loser.name, winner.beats(loser));
    let reason = if winner.tier == loser.tier { "rank" } else { "scope" };
    let diagnosis = RULE
        .says(reason, "shadowed", message)
        .severity(Severity::Note)
        .help("rename one of the two to keep both");
    winner.file.iter().fold(diagnosis, |diagnosis, file| diagnosis.link("the winner", file.place.clone()))
}
