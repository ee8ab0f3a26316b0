use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Severity, Stage};
use crate::compose::{Miss, Nesting, Outcome, Patch, Written};
use crate::explain::context::{closest, listed};
use crate::explain::mend::{removing, renaming, replacing};
use crate::explain::{Effect, Mender};
use crate::yaml::{Hop, Value};

pub static RULE: Rule = Rule {
    name: "unknown-id",
    stage: Stage::Match,
    doc: "DSH skips an entry whose `id` matches no row, and says nothing at boot. A patch reaches only rows that \
          were inserted before it, at the top level or in a group with `group: true`. A new row needs `insert`.",
    example: Example::new(
        "sdk-minimal",
        "- id: llm-retyr\n  disabled: true\n",
        "- id: llm-retry\n  disabled: true\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let id = match edit.patch.outcome {
        Outcome::Skipped(Miss::NoId) => return Some(without_id(&edit.written)),
        Outcome::Skipped(Miss::UnknownId) => edit.written.child("id")?.value.to_js_string(),
        _ => return None,
    };
    if cx.composition.stack.profile.fault.is_some() && cx.loader.dump.is_none() {
        let message =
            format!("whether a row has the id `{id}` is unknown, as the profile's bundles were not read");
        return Some(RULE.says("no-profile", "id not seen", message).effect(Effect::Unknown).severity(None));
    }
    let diagnosis = unreachable_row(cx, edit, &id).unwrap_or_else(|| no_such_row(cx, edit, &id));
    let doubt = match cx.unseen_bundle() {
        Some(bundle) => format!("`{bundle}` was not loaded and may have one"),
        None if cx.loader.release.is_borrowed() && cx.loader.dump.is_none() => {
            format!(
                "the rows here are those of DSH {}, and yours may have one",
                cx.loader.release.catalog.version
            )
        }
        None => return Some(diagnosis),
    };
    let doubtful =
        RULE.says("unseen", "id not seen", format!("no loaded row has the id `{id}`, but {doubt}"));
    Some(Diagnosis {
        help: diagnosis.help,
        fixes: diagnosis.fixes,
        ..doubtful.effect(Effect::Unknown).severity(Severity::Note)
    })
}

fn without_id(entry: &Written) -> Diagnosis {
    let says = |reason, message: String| RULE.says(reason, "no id", message);
    let neither = |reason| says(reason, "the entry has neither `id` nor `insert`".into());
    let slip = entry.children().find_map(|(key, value)| {
        Some((key, value, closest(key, ["insert", "id"]).filter(|near| *near != &**key)?))
    });
    match slip {
        Some((key, value, near)) => says("no-id", format!("`{key}` is no key of an entry"))
            .help(format!("did you mean `{near}`?"))
            .fix(Grade::Guess, format!("rename `{key}` to `{near}`"), renaming(&value, near)),
        None if entry.child("name").is_some() => as_insert(neither("missing-insert"), entry),
        None if entry.child("insert").is_some() => {
            let entry = entry.clone();
            says("empty-insert", "`insert` holds no rows".into())
                .help("indent the rows below `insert:`, each starting with `- `")
                .fix(Grade::Guess, "indent the rows below under it", move |mender| adopt_rows(mender, &entry))
        }
        None => {
            let entry = entry.clone();
            neither("no-id")
                .help(
                    "name the row to change with `id`; DSH has no other operation, such as `set` or `remove`",
                )
                .fix(Grade::Guess, "write it as DSH's own kind of entry", move |mender| {
                    translate(mender, &entry)
                })
        }
    }
}

fn as_insert(diagnosis: Diagnosis, entry: &Written) -> Diagnosis {
    let entry = entry.clone();
    diagnosis.help("to add a new row, put it under `- insert:`").fix(
        Grade::Guess,
        "put the row under `- insert:`",
        move |mender| {
            let (draft, route) = mender.spot(&entry)?;
            if entry.child("insert").is_some() {
                draft.remove(&[&route[..], &["insert".into()]].concat())?;
            }
            let row = draft.copy(&route)?;
            draft.set(&route, row.listed().under("insert"))
        },
    )
}

/// Moves the rows that follow an empty `insert` as entries of their own into it.
fn adopt_rows(mender: &mut Mender, entry: &Written) -> Option<()> {
    let is_row = |patch: &&Patch| {
        let is_unmatched = matches!(patch.outcome, Outcome::Skipped(Miss::UnknownId | Miss::NoId));
        is_unmatched && patch.entry.file == entry.file && patch.entry.child("name").is_some()
    };
    let count = mender.cx.tree().patches[entry.step + 1..].iter().take_while(is_row).count();
    let (draft, route) = mender.spot(entry)?;
    let [Hop::Item(at)] = route[..] else { return None };
    (0..count).try_for_each(|_| {
        let row = draft.cut(&[Hop::Item(at + 1)])?;
        draft.push(&[Hop::Item(at), "insert".into()], row)
    })
}

/// Rewrites an operation that other patch formats have, such as `- set:` or `- remove:`.
fn translate(mender: &mut Mender, entry: &Written) -> Option<()> {
    let (operation, operand) = entry.children().next().filter(|_| entry.children().count() == 1)?;
    let operands: Vec<_> =
        if operand.value.as_list().is_some() { operand.items().collect() } else { vec![operand] };
    let id = |operand: &Written| Some(operand.value.get("id").unwrap_or(&operand.value).as_text()?.into());
    let switch =
        |operand, is_off| Some(Value::map([("id", id(operand)?), ("disabled", Value::Bool(is_off))]).into());
    let translated = operands.iter().map(|operand| match &**operation {
        "remove" | "delete" | "disable" => switch(operand, true),
        "enable" => switch(operand, false),
        "add" | "append" => Some(mender.copy(operand).listed().under("insert")),
        _ => operand.child("id").map(|_| mender.copy(operand)),
    });
    let entries: Vec<_> = translated.collect::<Option<_>>()?;
    let (draft, route) = mender.spot(entry)?;
    let [Hop::Item(at)] = route[..] else { return None };
    entries.into_iter().rev().try_for_each(|new| draft.insert(&[], at + 1, new))?;
    draft.remove(&route)
}

/// Why a row that has this id is out of the patch's reach.
fn unreachable_row(cx: &Context, edit: &Edit, id: &str) -> Option<Diagnosis> {
    let rows = cx.rows();
    let says = |reason, message: String| RULE.says(reason, "id out of reach", message);
    let Some(row) = rows.with_id(id).iter().map(|&row| &rows[row]).find(|row| row.preset.is_none()) else {
        let copies = cx.preset_copies(id);
        let presets: Vec<_> = copies.iter().map(|copy| &copy.preset).collect();
        let diagnosis = says(
            "in-preset",
            format!("`{id}` is a row inside a preset ({}), where no patch reaches", listed(&presets)),
        );
        let diagnosis = diagnosis.link("the preset's row", copies.first()?.place.clone());
        return Some(super::preset_owned::with_remedies(cx, diagnosis, &copies, edit));
    };
    let place = cx.place(&row.object);
    let (entry, object, target) = (edit.written.clone(), row.object.clone(), rows.of(&row.object)?);
    let in_place = |diagnosis: Diagnosis, entry: Written| {
        diagnosis.fix(
            Grade::Safe,
            format!("make the change in the `config` that holds `{id}`"),
            move |mender| {
                mender.merge_into(target, &[], &entry)?;
                mender.remove(&entry)
            },
        )
    };
    let is_unflagged = |group: &Written| !cx.last(group, "group").is_some_and(|flag| flag.value.is_truthy());
    let groups =
        || rows.of(&row.object).into_iter().flat_map(|row| rows.ancestors(row)).map(|group| &rows[group]);
    let diagnosis = if let Some(include) = row.owner {
        let message = format!(
            "`{id}` is in the file that `{}` includes, where no patch reaches",
            rows[include].label()
        );
        let diagnosis = says("in-include", message).help(format!("make the change at {place}"));
        diagnosis.fix(Grade::Guess, format!("make the change at {place}"), move |mender| {
            mender.merge_into(target, &[], &entry)?;
            mender.remove(&entry)
        })
    } else if let Some(group) =
        groups().find(|group| group.nesting == Nesting::Group && is_unflagged(&group.object))
    {
        let holder = group.object.clone();
        let diagnosis = says(
            "unflagged-group",
            format!("`{id}` is inside `{}`, which lacks `group: true`", group.label()),
        )
        .help("add `group: true` to that row where it is inserted")
        .fix(Grade::Safe, format!("add `group: true` to `{}`", group.label()), move |mender| {
            mender.set(&holder, &["group"], Value::Bool(true))
        });
        in_place(diagnosis, entry)
    } else if row.object.step > edit.written.step {
        says("inserted-later", format!("`{id}` is inserted only later, at {place}"))
            .help("move this entry after that one, in the same file or a higher layer")
            .fix(
                if object.file == entry.file { Grade::Safe } else { Grade::Guess },
                format!("move this entry to the end of `{}`", place.document.name),
                move |mender| {
                    let moved = mender.copy(&entry);
                    mender.spot(&object)?.0.push(&[], moved)?;
                    mender.remove(&entry)
                },
            )
    } else if row.object.value.get("id") != edit.written.value.get("id") {
        says("id-type", format!("one `{id}` is text and the other is not, and DSH tells them apart"))
            .help("quote both, or neither")
            .fix(
                Grade::Safe,
                "write the id as the row has it",
                replacing(&entry.child("id")?, object.value.get("id")?.clone()),
            )
    } else {
        in_place(
            says(
                "replaced-config",
                format!(
                    "`{id}` came with a replaced `config`, and patches reach only rows that `insert` added"
                ),
            )
            .help("change the row where it is written"),
            entry,
        )
    };
    Some(diagnosis.link("the row", place))
}

fn no_such_row(cx: &Context, edit: &Edit, id: &str) -> Diagnosis {
    let says = |reason| RULE.says(reason, "unknown id", format!("no row has the id `{id}`"));
    let host = || cx.rows().iter().map(|(_, row)| row).filter(|row| row.owner.is_none());
    let written = edit.written.child("id").unwrap_or_else(|| edit.written.clone());
    let suggest = |reason, near: &str| Diagnosis {
        label: format!("unknown id: did you mean {near}?"),
        ..says(reason).help(format!("did you mean `{near}`?")).fix(
            Grade::Guess,
            format!("replace `{id}` with `{near}`"),
            replacing(&written, near.into()),
        )
    };
    let module = edit.written.value.get("name").and_then(|name| name.as_text());
    let with_module = |module: &str| host().find(|row| row.name.as_deref() == Some(module))?.id.as_deref();
    let bare = id.rsplit([':', '/']).next().unwrap_or(id).trim_start_matches("dsh-");
    let near = closest(id, host().filter_map(|row| row.id.as_deref()));
    if let Some(row) = with_module(id).or_else(|| with_module(&format!("@deepseek-ai/{id}"))) {
        suggest("package-name", row)
    } else if host().any(|row| row.id.as_deref() == Some(bare)) {
        suggest("prefix", bare)
    } else if module.is_some_and(|module| near.is_none() || with_module(module) != near) {
        as_insert(says("missing-insert"), &edit.written)
    } else if let Some(near) = near {
        suggest("typo", near)
    } else {
        let (profile, dsh) = (&cx.loader.launch.profile, &cx.loader.release.version);
        // The home's file serves every profile, and not all of them have every row.
        let severity = if edit.layer.kind == crate::compose::LayerKind::Home {
            Severity::Note
        } else {
            Severity::Warning
        };
        says("absent")
            .severity(severity)
            .help(format!(
                "check that the `{profile}` profile of DSH {dsh} has this row; ids change between releases"
            ))
            .fix(Grade::Choice, "delete the entry", removing(&edit.written))
    }
}
