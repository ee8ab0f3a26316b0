use super::{Context, Example, Stage, Diagnosis, Edit, Rule};
use crate::compose::END;
use crate::explain::context::{PresetCopy, listed};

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
    let row = edit.row.as_ref().filter(|_| edit.keys.len() == 1 && !edit.is_new)?;
    let history = cx.tree().history(row, "disabled", END);
    let is_off = |write: &crate::compose::Written| write.value.is_truthy() && write.value.expression().is_none();
    let switch = history.iter().rfind(|write| !cx.kind_of(write).is_own() && write.step < edit.written.step).filter(|write| is_off(write))?;
    history.last().filter(|write| is_off(write))?;
    let id = cx.label(row);
    let copies = cx.preset_copies(&id);
    let first = copies.first()?;
    let presets: Vec<_> = copies.iter().map(|copy| &copy.preset).collect();
    let message = format!("`{id}` is already off in this profile; agents get the copy in their preset ({}), which no patch reaches", listed(&presets));
    let diagnosis = RULE.says("host-row-off", "presets have their own copy", message).help(remedy(cx, first));
    Some(diagnosis.link("the preset's copy", first.place.clone()).link("switched off", cx.place(switch)))
}

/// How to change a row inside a preset.
pub(super) fn remedy(cx: &Context, copy: &PresetCopy) -> String {
    match copy.holder {
        Some(holder) => format!("patch `{}` with its whole `config`, and make the change in `plugins`", cx.rows()[holder].label()),
        None => "copy the preset to `.agent-presets/` in the home under a new id, and make the change there".into(),
    }
}
