use super::{Context, Example, Stage, Diagnosis, Edit, Rule, Severity};
use crate::compose::{Miss, Nesting, Outcome, Written};
use crate::explain::Effect;
use crate::explain::context::{closest, listed};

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
    let diagnosis = unreachable_row(cx, edit, &id).unwrap_or_else(|| no_such_row(cx, edit, &id));
    let doubt = match cx.unseen_bundle() {
        Some(bundle) => format!("`{bundle}` was not loaded and may have one"),
        None if cx.loader.release.is_borrowed() && cx.loader.dump.is_none() => {
            format!("the rows here are those of DSH {}, and yours may have one", cx.loader.release.catalog.version)
        }
        None => return Some(diagnosis),
    };
    let doubtful = RULE.says("unseen", "id not seen", format!("no loaded row has the id `{id}`, but {doubt}"));
    Some(Diagnosis { help: diagnosis.help, ..doubtful.effect(Effect::Unknown).severity(Severity::Note) })
}

fn without_id(entry: &Written) -> Diagnosis {
    let says = |reason, message: String| RULE.says(reason, "no id", message);
    let first = entry.children().next().map(|(key, _)| key.to_string()).unwrap_or_default();
    match closest(&first, ["insert", "id"]).filter(|near| *near != first) {
        Some(near) => says("no-id", format!("`{first}` is no key of an entry")).help(format!("did you mean `{near}`?")),
        None if entry.child("insert").is_some() => {
            says("empty-insert", "`insert` holds no rows".into()).help("indent the rows below `insert:`, each starting with `- `")
        }
        None if entry.child("name").is_some() => {
            says("missing-insert", "the entry has neither `id` nor `insert`".into()).help("to add a row, put it under `- insert:`")
        }
        None => says("no-id", "the entry has neither `id` nor `insert`".into())
            .help("name the row to change with `id`; DSH has no other operation, such as `set` or `remove`"),
    }
}

/// Why a row that has this id is out of the patch's reach.
fn unreachable_row(cx: &Context, edit: &Edit, id: &str) -> Option<Diagnosis> {
    let rows = cx.rows();
    let says = |reason, message: String| RULE.says(reason, "id out of reach", message);
    let Some(row) = rows.with_id(id).iter().map(|&row| &rows[row]).find(|row| row.preset.is_none()) else {
        let copies = cx.preset_copies(id);
        let presets: Vec<_> = copies.iter().map(|copy| &copy.preset).collect();
        let diagnosis = says("in-preset", format!("`{id}` is a row inside a preset ({}), where no patch reaches", listed(&presets)));
        return Some(diagnosis.link("the preset's row", copies.first()?.place.clone()).help(super::preset_owned::remedy(cx, &copies[0])));
    };
    let place = cx.place(&row.object);
    let is_unflagged = |group: &Written| !cx.last(group, "group").is_some_and(|flag| flag.value.is_truthy());
    let groups = || rows.of(&row.object).into_iter().flat_map(|row| rows.ancestors(row)).map(|group| &rows[group]);
    let diagnosis = if let Some(group) = groups().find(|group| group.nesting == Nesting::Group && is_unflagged(&group.object)) {
        says("unflagged-group", format!("`{id}` is inside `{}`, which lacks `group: true`", group.label()))
            .help("add `group: true` to that row where it is inserted")
    } else if row.object.step > edit.written.step {
        says("inserted-later", format!("`{id}` is inserted only later, at {place}"))
            .help("move this entry after that one, in the same file or a higher layer")
    } else if row.object.value.get("id") != edit.written.value.get("id") {
        says("id-type", format!("one `{id}` is text and the other is not, and DSH tells them apart")).help("quote both, or neither")
    } else {
        says("replaced-config", format!("`{id}` came with a replaced `config`, and patches reach only rows that `insert` added"))
            .help("change the row where it is written")
    };
    Some(diagnosis.link("the row", place))
}

fn no_such_row(cx: &Context, edit: &Edit, id: &str) -> Diagnosis {
    let says = |reason| RULE.says(reason, "unknown id", format!("no row has the id `{id}`"));
    let host = || cx.rows().iter().map(|(_, row)| row).filter(|row| row.preset.is_none());
    let suggest = |reason, near: &str| Diagnosis {
        label: format!("unknown id: did you mean {near}?"),
        ..says(reason).help(format!("did you mean `{near}`?"))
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
        says("missing-insert").help("to add a new row, put it under `- insert:`")
    } else if let Some(near) = near {
        suggest("typo", near)
    } else {
        let (profile, dsh) = (&cx.loader.launch.profile, &cx.loader.release.version);
        // The home's file serves every profile, and not all of them have every row.
        let severity = if edit.layer.kind == crate::compose::LayerKind::Home { Severity::Note } else { Severity::Warning };
        says("absent").severity(severity).help(format!("check that the `{profile}` profile of DSH {dsh} has this row; ids change between releases"))
    }
}
