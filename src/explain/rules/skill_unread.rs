use std::collections::BTreeMap;

use super::stalls::{Account, keys_of};
use super::{Context, Example, Finding, Grade, Rule, Severity, Stage};
use crate::files::{Content, Kind, Sight, path};
use crate::scope::{Root, Stray};

pub static RULE: Rule = Rule {
    name: "skill-unread",
    stage: Stage::Read,
    doc: "A skill lies where DSH does not look, and nothing is logged. A skill folder is read one level deep, as \
          `<name>/SKILL.md` or `<name>.md`. A path in `customSkillDirs` starts at the folder that DSH was started in, \
          and `~` in it is not expanded.",
    example: Example::new(
        "web",
        "---\nname: review\ndescription: Review a change.\n---\n",
        "---\nname: review\ndescription: Review a change.\n---\n",
    )
    .in_file("../../skills/review/SKILL.md")
    .failing_in("../../skills/team/review/SKILL.md"),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let is_served = |stray: &&Stray| {
        let mut skills = cx.shelves.iter().flat_map(|shelf| &shelf.skills);
        !stray.file.header.as_ref().is_ok_and(|header| skills.all(|skill| skill.name != header.name))
    };
    let strays = cx.shelves.iter().flat_map(|shelf| &shelf.strays).filter(|stray| !is_served(stray));
    let strays: BTreeMap<_, _> = strays.map(|stray| (&stray.file.place.document.path, stray)).collect();
    let roots = cx.shelves.iter().flat_map(|shelf| &shelf.roots).filter(|root| root.source == "custom");
    roots
        .filter_map(|root| missing(cx, root))
        .chain(strays.values().map(|stray| misplaced(cx, stray)))
        .collect()
}

fn misplaced(cx: &Context, Stray { file, home }: &Stray) -> Finding {
    let (document, home) = (file.place.document.clone(), home.clone());
    let is_deep = path::parent(&home) != file.folder;
    let (reason, why) = match is_deep {
        true => ("too-deep", "it looks only one folder deep"),
        false => ("file-name", "the file must be named `SKILL.md`"),
    };
    let target = cx.loader.launch.name_of(&home);
    let diagnosis = RULE
        .says(
            reason,
            "DSH does not look here",
            format!("DSH does not find the skill file `{}`: {why}", document.name),
        )
        .help(format!("move it to `{target}`{}", if is_deep { ", with the rest of its folder" } else { "" }));
    // A copy would leave behind the files that the skill refers to.
    let is_alone = !is_deep || cx.loader.files.list(&file.folder).len() == 1;
    let copy = move |mender: &mut crate::explain::Mender| {
        let Content::Bytes(bytes) = mender.cx.loader.files.read(&document.path) else { return None };
        is_alone.then(|| mender.create(&home, &bytes))?
    };
    diagnosis.fix(Grade::Guess, format!("copy it to `{target}`"), copy).at(file.place.clone())
}

fn missing(cx: &Context, root: &Root) -> Option<Finding> {
    let (files, folder) = (cx.loader.files, root.path.as_ref().ok()?);
    let suspects = keys_of(cx, root.row, &["config"]);
    let is_absent = files.kind(folder) == Kind::Absent && files.sight(folder) != Sight::Partial;
    let config = suspects.first().filter(|config| is_absent && !cx.composition.is_stock(config))?;
    let has_tilde = folder.contains("/~/") || folder.ends_with("/~");
    let (reason, why) =
        if has_tilde { ("tilde", "; DSH does not expand `~` here") } else { ("no-folder", "") };
    let label = cx.rows()[root.row].label();
    let message = format!(
        "`{label}` looks for skills in `{}`, which does not exist{why}",
        cx.loader.launch.name_of(folder)
    );
    let diagnosis = RULE
        .says(reason, "no such folder", message)
        .severity(if has_tilde { Severity::Warning } else { Severity::Note })
        .help(
            "give an absolute path, or `!!js dshHomePath('…')`: a relative one starts where DSH is started",
        );
    let suspects = config.child("customSkillDirs").into_iter().chain(suspects).collect();
    Some(Account { diagnosis, row: root.row, suspects }.finding(cx))
}
