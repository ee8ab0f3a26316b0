use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::compose::Nesting;
use crate::explain::context::{PresetCopy, listed};
use crate::explain::mend::leaves;
use crate::yaml::{Value, route};

pub static RULE: Rule = Rule {
    name: "preset-owned",
    stage: Stage::Visible,
    doc: "The `web` profile switches many rows off, and each preset runs its own copy of them. A patch with such \
          an id matches the row that is off, without a warning, and changes nothing for any agent.",
    example: Example::new(
        "web",
        "- id: tool-bash\n  disabled: true\n",
        "- insert:\n    - id: preset-no-shell\n      name: '@deepseek-ai/dsh-agent-preset'\n      config:\n        id: no-shell\n        plugins:\n          - id: tool-fs\n            name: '@deepseek-ai/dsh-tool-fs'\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let row = edit.row_id(cx).filter(|_| edit.keys.len() == 1 && !edit.is_new)?;
    let switch = cx.stock_switch(row).filter(|switch| switch.step < edit.written.step)?;
    let (id, copies) = (cx.rows()[row].label(), cx.replacing_copies(row));
    let first = copies.first()?;
    let presets: Vec<_> = copies.iter().map(|copy| &copy.preset).collect();
    let message = format!(
        "`{id}` is already off in this profile; agents get the copy in their preset ({}), which no patch reaches",
        listed(&presets)
    );
    let diagnosis = RULE.says("host-row-off", "presets have their own copy", message);
    let diagnosis =
        diagnosis.link("the preset's copy", first.place.clone()).link("switched off", cx.place(&switch));
    Some(with_remedies(cx, diagnosis, &copies, edit))
}

/// Adds how to make an edit, which is an entry or one of its keys, inside the presets.
pub(super) fn with_remedies(
    cx: &Context,
    diagnosis: Diagnosis,
    copies: &[PresetCopy],
    edit: &Edit,
) -> Diagnosis {
    let mut diagnosis = diagnosis.help(match copies.first().and_then(|copy| copy.holder) {
        Some(holder) => format!(
            "patch `{}` with its whole `config`, and make the change in `plugins`",
            cx.rows()[holder].label()
        ),
        None => "make the change in a preset of your own, in `.agent-presets/` in the home".into(),
    });
    let (open, sealed): (Vec<_>, Vec<_>) = copies
        .iter()
        .partition(|copy| copy.holder.is_some() || cx.kind_of(&cx.rows()[copy.row].object).is_own());
    let each = open.chunks(1).filter(|_| open.len() > 1).map(|one| (Grade::Choice, one));
    for (grade, copies) in [(Grade::Guess, &open[..])].into_iter().filter(|_| !open.is_empty()).chain(each) {
        let presets: Vec<_> = copies.iter().map(|copy| &copy.preset).collect();
        let is_restated = copies.iter().any(|copy| !cx.kind_of(&cx.rows()[copy.row].object).is_own());
        let title = format!(
            "make the change in {}{}",
            listed(&presets),
            if is_restated { ", restated whole in your file" } else { "" }
        );
        let rows: Vec<_> = copies.iter().map(|copy| copy.row).collect();
        let (key, written) = (edit.keys.first().cloned(), edit.written.clone());
        diagnosis = diagnosis.fix(grade, title, move |mender| {
            rows.iter().try_for_each(|&row| mender.merge_into(row, key.as_deref().as_slice(), &written))?;
            mender.remove(&written)
        });
    }
    sealed.into_iter().fold(diagnosis, |diagnosis, copy| as_own_preset(cx, diagnosis, copy, edit))
}

/// Where presets are folders, DSH's own cannot be changed or shadowed, so the change goes into a copy.
fn as_own_preset(cx: &Context, diagnosis: Diagnosis, copy: &PresetCopy, edit: &Edit) -> Diagnosis {
    let roster = cx.rows().ancestors(copy.row).find(|&row| cx.rows()[row].nesting == Nesting::Roster);
    let default = roster.and_then(|row| cx.last(&cx.rows()[row].object, "config")?.child("default"));
    let is_default = default.is_some_and(|default| default.value == copy.preset.as_str().into());
    let (id, place) = (format!("my-{}", copy.preset), copy.place.clone());
    let (key, written) = (edit.keys.first().cloned(), edit.written.clone());
    let title =
        format!("make the change in a copy of `{}`, `{id}`, and make that the default preset", copy.preset);
    diagnosis.fix(if is_default { Grade::Guess } else { Grade::Choice }, title, move |mender| {
        let file = |name: &str| mender.cx.loader.launch.in_home(&format!(".agent-presets/{id}/{name}"));
        let (about, rows) = (file("preset.yml"), file("agent.cordis.yml"));
        // A preset that reads files beside its own cannot be copied from its rows alone.
        let original = Some(&place.document.text).filter(|text| !text.contains("baseUrl"))?;
        mender.create(&about, format!("name: {id}\n").as_bytes())?;
        mender.create(&rows, original.as_bytes())?;
        let (draft, row) = (mender.draft(&rows)?, place.document.yaml().ok()?.route_to(place.span));
        for (keys, leaf) in leaves(key.as_deref().as_slice(), &written) {
            draft.set(&[&row[..], &route(&keys)].concat(), leaf.value)?;
        }
        mender.assign(roster?, &["config", "default"], Value::from(id.as_str()))?;
        mender.remove(&written)
    })
}
