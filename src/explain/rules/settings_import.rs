use std::rc::Rc;

use super::{Context, Diagnosis, Edit, Example, Finding, Grade, Rule, Severity, Stage};
use crate::compose::{LayerKind, Place, RowId};
use crate::explain::Mender;
use crate::yaml::{Field, route};

pub static RULE: Rule = Rule {
    name: "settings-import",
    stage: Stage::Visible,
    doc: "From 0.1.7, `settings.yaml` is read only once. The first profile to start renames it to \
          `settings.yaml.imported` and writes each section into its own patch file, over what is written there. \
          Other profiles get nothing. A section is lost whole if no running row has its id, if a higher layer \
          sets that row's `config`, or if it holds a key that cannot be changed while DSH runs.",
    example: Example::new(
        "sdk",
        "agent-default-models:\n  model: deepseek-v4-pro\n",
        "agent-default-model:\n  model: deepseek-v4-pro\n",
    )
    .in_file("../../settings.yaml"),
    judge: Some(judge),
    find: Some(find),
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let settings = cx
        .settings
        .filter(|_| cx.loader.release.rules.imports_settings && edit.layer.kind == LayerKind::Profile)?;
    let keys = edit.keys.split_first().filter(|(top, _)| &***top == "config" && edit.is_leaf())?.1;
    let (name, section) = settings.section_of(cx, edit.row_id(cx)?)?;
    let (field, place) =
        settings.setting(section, keys).filter(|(field, _)| field.node.value != edit.written.value)?;
    if why_lost(cx, name, section).is_some() {
        return None;
    }
    let message = format!(
        "at its next start DSH imports `settings.yaml`, and writes {} over `{}`",
        cx.show(&edit.keys, &field.node.value),
        edit.path()
    );
    let diagnosis =
        RULE.says("overwrites", "about to be overwritten by", message).link("the setting", place.clone());
    let title = format!("delete `{}` from `settings.yaml`", keys.join("."));
    Some(
        diagnosis
            .help(&title)
            .fix(Grade::Guess, title, move |mender| delete(mender, &place))
            .quiet_if(edit.is_restated(cx)),
    )
}

fn find(cx: &Context) -> Vec<Finding> {
    let Some(settings) = cx.settings.filter(|_| cx.loader.release.rules.imports_settings) else {
        return Vec::new();
    };
    let finding = |(name, section): (&Rc<str>, &Field)| {
        let (reason, why) = why_lost(cx, name, section)?;
        let (place, profile) = (settings.0.place(section.span()), &cx.loader.launch.profile);
        let message =
            format!("if `{profile}` is the first profile to start, the section `{name}` is lost: {why}");
        // Another profile may have the row, and may start first.
        let severity = if reason == "no-row" { Severity::Note } else { Severity::Warning };
        let mut diagnosis = RULE
            .says(reason, "section not imported", message)
            .severity(severity)
            .help("write these values in a patch file instead");
        if let Some(row) = row_for(cx, name) {
            let (values, place) = (section.node.value.clone(), place.clone());
            diagnosis = diagnosis.fix(
                Grade::Guess,
                format!("move the section into the `config` of `{}`", cx.section_id(name)),
                move |mender| {
                    values.as_map()?.iter().try_for_each(|(key, field)| {
                        mender.assign(row, &["config", key], field.node.value.clone())
                    })?;
                    delete(mender, &place)
                },
            );
        }
        Some(Finding { voids: vec![place.clone()], ..diagnosis.at(place) })
    };
    settings.sections().filter_map(finding).collect()
}

fn row_for(cx: &Context, section: &str) -> Option<RowId> {
    let runs = |row: &RowId| cx.rows()[*row].owner.is_none() && cx.boot.rows[*row].state.could().start;
    cx.rows().with_id(cx.section_id(section)).iter().copied().find(runs)
}

/// The reason's name and its words.
fn why_lost(cx: &Context, name: &str, section: &Field) -> Option<(&'static str, String)> {
    let Some(row) = row_for(cx, name) else {
        return cx
            .composition
            .is_complete()
            .then(|| ("no-row", format!("no running row has the id `{}`", cx.section_id(name))));
    };
    let config = cx.last(&cx.rows()[row].object, "config");
    if let Some(config) =
        config.filter(|config| matches!(cx.kind_of(config), LayerKind::Home | LayerKind::Overlay))
    {
        return Some(("overridden", format!("{} decides that row's `config`", cx.place(&config))));
    }
    let whole = cx.shape(row, &[]);
    let is_fixed = |key: &&Rc<str>| {
        let field = cx.shape(row, &route(&[key]));
        whole.lacks(key) || field.first().is_some_and(|field| !field.volatile && field.children().is_empty())
    };
    let fixed = section
        .node
        .value
        .as_map()?
        .keys()
        .find(is_fixed)
        .filter(|_| whole.first().is_some_and(|whole| !whole.volatile))?;
    Some(("not-live", format!("`{fixed}` is not a setting that DSH can change while it runs")))
}

fn delete(mender: &mut Mender, place: &Place) -> Option<()> {
    let (draft, route) = mender.at(place)?;
    draft.remove(&route)
}
