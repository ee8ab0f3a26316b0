use super::{Context, Example, Stage, Diagnosis, Edit, Rule};
use super::Grade;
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
    let row = edit.row_id(cx).filter(|_| edit.keys.len() == 1 && !edit.is_new)?;
    let switch = cx.stock_switch(row).filter(|switch| switch.step < edit.written.step)?;
    let (id, copies) = (cx.rows()[row].label(), cx.replacing_copies(row));
    let first = copies.first()?;
    let presets: Vec<_> = copies.iter().map(|copy| &copy.preset).collect();
    let message = format!("`{id}` is already off in this profile; agents get the copy in their preset ({}), which no patch reaches", listed(&presets));
    let diagnosis = RULE.says("host-row-off", "presets have their own copy", message);
    let diagnosis = diagnosis.link("the preset's copy", first.place.clone()).link("switched off", cx.place(&switch));
    Some(with_remedies(cx, diagnosis, &copies, edit))
}

/// Adds how to make an edit, which is an entry or one of its keys, inside the presets.
pub(super) fn with_remedies(cx: &Context, diagnosis: Diagnosis, copies: &[PresetCopy], edit: &Edit) -> Diagnosis {
    let Some(holder) = copies.first().and_then(|copy| copy.holder) else {
        return diagnosis.help("copy the preset to `.agent-presets/` in the home under a new id, and make the change there");
    };
    let help = format!("patch `{}` with its whole `config`, and make the change in `plugins`", cx.rows()[holder].label());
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
    copies.chunks(1).filter(|_| copies.len() > 1).fold(diagnosis, |diagnosis, one| within(diagnosis, Grade::Choice, one))
}
