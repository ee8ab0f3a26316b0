//! Every rule's examples, and its page in `docs/rules`.

use std::collections::BTreeSet;

use dsh_whatif::evidence::{Evidence, Log};
use dsh_whatif::explain::{RULES, Rule, Severity, index, rule_named};
use dsh_whatif::files::path;
use dsh_whatif::inspect::FindingReport;
use expect_test::expect_file;

use crate::common::{Case, Dsh, check_all, in_repository};

fn example(rule: &Rule, version: (&str, &str)) -> Case {
    let example = rule.example;
    let case = Case::new(example.dsh.map_or(Dsh::V021, Dsh), example.profile).bootable();
    let case = example.env.iter().fold(case, |case, (name, value)| case.variable(name, value));
    example.others.iter().chain([&version]).fold(case, |case, (file, text)| {
        let file = path::join("/", &case.in_profile(file));
        case.file(&file[1..], text)
    })
}

fn findings(rule: &Rule, version: (&str, &str)) -> Vec<FindingReport> {
    let checkout = example(rule, version).checkout();
    let mut session = checkout.session();
    session.observe(&rule.example.log.map(|log| Evidence::Log(Log::read(log))));
    session.inspect().report().findings
}

#[test]
fn a_rule_fires_on_its_failing_example_and_not_on_the_mended_one() {
    check_all(RULES.iter().map(|rule| rule.name), |name| {
        let rule = rule_named(name).unwrap();
        let [failing, mended] =
            [rule.example.failing, rule.example.mended].map(|version| findings(rule, version));
        let is_amiss = |finding: &FindingReport| finding.rule == *name || finding.severity != Severity::Note;
        match (
            failing.iter().any(|finding| finding.rule == *name),
            mended.iter().find(|finding| is_amiss(finding)),
        ) {
            (false, _) => Err(format!("the failing example gives {failing:#?}")),
            (_, Some(finding)) => Err(format!("the mended example gives {finding:#?}")),
            _ => Ok(()),
        }
    });
}

/// `UPDATE_EXPECT=1` writes the pages.
#[test]
fn the_pages_are_current() {
    let folder = in_repository("docs/rules");
    let pages = RULES.iter().map(|rule| (format!("{}.md", rule.name), rule.page()));
    let mut names = BTreeSet::new();
    for (name, page) in pages.chain([("README.md".into(), index())]) {
        expect_file![folder.join(&name)].assert_eq(&page);
        names.insert(name);
    }
    assert_eq!(
        names,
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    );
}
