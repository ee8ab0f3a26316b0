use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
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
    let Some(holder) = copies.first().and_then(|copy| copy.holder) else {
        let diagnosis = diagnosis.help(
            "copy the preset to `.agent-presets/` in the home under a new id, and make the change there",
        );
        return copies.iter().fold(diagnosis, |diagnosis, copy| as_own_preset(cx, diagnosis, copy, edit));
    };
    let help = format!(
        "patch `{}` with its whole `config`, and make the change in `plugins`",
        cx.rows()[holder].label()
    );
    let within = |diagnosis: Diagnosis, grade, copies: &[PresetCopy]| {
        let presets: Vec<_> = copies.iter().map(|copy| &copy.preset).collect();
        let title = format!("make the change in {}, restated whole in your file", listed(&presets));
        let rows: Vec<_> = copies.iter().filter_map(|copy| copy.row).collect();
        let (key, written) = (edit.keys.first().cloned(), edit.written.clone());
        diagnosis.fix(grade, title, move |mender| {
            rows.iter().try_for_each(|&row| mender.merge_into(row, key.as_deref().as_slice(), &written))?;
            mender.remove(&written)
        })
    };
    let diagnosis = within(diagnosis.help(help), Grade::Guess, copies);
    copies
        .chunks(1)
        .filter(|_| copies.len() > 1)
        .fold(diagnosis, |diagnosis, one| within(diagnosis, Grade::Choice, one))
}

/// Where presets are folders, DSH's own cannot be changed or shadowed, so the change goes into a copy.
fn as_own_preset(cx: &Context, diagnosis: Diagnosis, copy: &PresetCopy, edit: &Edit) -> Diagnosis {
    let registry = cx.rows().with_id("agent-presets").first().copied();
    let default = registry.and_then(|row| cx.last(&cx.rows()[row].object, "config")?.child("default"));
    let (id, place) = (format!("my-{}", copy.preset), copy.place.clone());
    let is_default = default.is_some_and(|default| {
        default.value == copy.preset.as_str().into() || default.value == id.as_str().into()
    });
    let (key, written) = (edit.keys.first().cloned(), edit.written.clone());
    let title =
        format!("make the change in a copy of `{}`, `{id}`, and make that the default preset", copy.preset);
    diagnosis.fix(if is_default { Grade::Guess } else { Grade::Choice }, title, move |mender| {
        let file = |name: &str| mender.cx.loader.launch.in_home(&format!(".agent-presets/{id}/{name}"));
        let (about, rows) = (file("preset.yml"), file("agent.cordis.yml"));
        mender.draft(&about)?.set(&["name".into()], Value::from(id.as_str()))?;
        // A preset that reads files beside its own cannot be copied from its rows alone.
        let original = Some(&place.document.text).filter(|text| !text.contains("baseUrl"))?;
        let (draft, row) = (mender.draft(&rows)?, place.document.yaml().ok()?.route_to(place.span));
        draft.rewrite(|text| Some(if text.is_empty() { original.clone() } else { text.into() }))?;
        draft.root()?.value.at(&row)?.get("id").filter(|id| {
            Some(*id) == place.document.yaml().ok().and_then(|root| root.value.at(&row)?.get("id"))
        })?;
        for (keys, leaf) in leaves(key.as_deref().as_slice(), &written) {
            draft.set(&[&row[..], &route(&keys)].concat(), leaf.value)?;
        }
        mender.assign(registry?, &["config", "default"], Value::from(id.as_str()))?;
        mender.remove(&written)
    })
}
