mod repair;

use std::collections::BTreeMap;

use super::{Context, Example, Finding, Grade, Rule, Severity, Stage};
use crate::files::path;
use crate::scope::{Flaw, SkillFile};
use crate::yaml::Span;

pub static RULE: Rule = Rule {
    name: "skill-dropped",
    stage: Stage::Parse,
    doc: "DSH drops a skill file with only a line in its log. A skill needs front matter between two `---` lines, \
          with a `description` and a `name` of lowercase letters and digits in groups that single hyphens join. \
          The name is never taken from the folder.",
    example: Example::new(
        "web",
        "---\nname: Code_Review\ndescription: Review a change.\n---\n",
        "---\nname: code-review\ndescription: Review a change.\n---\n",
    )
    .in_file("../../skills/review/SKILL.md"),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let dropped = cx.shelves.iter().flat_map(|shelf| &shelf.dropped);
    let files: BTreeMap<_, _> = dropped.map(|file| (&file.place.document.path, file)).collect();
    files.values().filter_map(|file| dropped_skill(file)).collect()
}

/// The finding for a skill file, if DSH drops it.
pub fn dropped_skill(file: &SkillFile) -> Option<Finding> {
    let (flaw, document) = (file.header.as_ref().err()?, &file.place.document);
    let (path, is_flat) = (document.path.clone(), path::name(&document.path) != "SKILL.md");
    let stem =
        if is_flat { path::name(&path).trim_end_matches(".md") } else { path::name(&file.folder) }.to_owned();
    let (grade, help) = match flaw {
        Flaw::Unread(_) => return None,
        Flaw::NotText | Flaw::Bom => (Grade::Safe, "save it as UTF-8 without a byte order mark".into()),
        Flaw::NoFrontMatter => {
            (Grade::Guess, "start it with `name` and `description` between two `---` lines".into())
        }
        Flaw::Syntax(_) => {
            (Grade::Guess, "quote the values in its front matter, and give each key once".into())
        }
        Flaw::Lacks(key) => (Grade::Guess, format!("add a `{key}` to its front matter")),
        Flaw::Name(name) => (Grade::Guess, format!("name it `{}`", repair::name(name, &stem))),
        Flaw::OldKey(old, new) => (Grade::Safe, format!("write `{new}` in place of `{old}`")),
        Flaw::NotASwitch(key) => (Grade::Guess, format!("set `{key}` to `true` or `false`, or take it out")),
    };
    // A README beside the skills is not meant to be one.
    let is_prose = is_flat && *flaw == Flaw::NoFrontMatter;
    let is_encoding = matches!(flaw, Flaw::NotText | Flaw::Bom);
    let diagnosis = RULE
        .says(
            flaw.word(),
            "DSH drops this skill",
            format!("DSH drops the skill file `{}`: {flaw}", document.name),
        )
        .severity(if is_prose { Severity::Note } else { Severity::Warning })
        .help(&help)
        .fix(grade, help, move |mender| match is_encoding {
            true => mender.save_as_utf8(&path),
            false => mender.rewrite(&path, |text| repair::mended(text, &stem)),
        });
    let rest = document.place(Span { start: file.place.span.start, end: document.text.len() });
    Some(Finding { voids: vec![rest], ..diagnosis.at(file.place.clone()) })
}
