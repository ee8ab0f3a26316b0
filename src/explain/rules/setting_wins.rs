use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::explain::mend::removing;
use crate::explain::settings::is_overlaid;
use crate::yaml::route;

pub static RULE: Rule = Rule {
    name: "setting-wins",
    stage: Stage::Visible,
    doc: "The value wins the merge, but the plugin prefers a saved setting. Before 0.1.7 the home's `settings.yaml` \
          beats every patch, and no dump shows it. In any release, a default preset or permission that was \
          picked in DSH's own pages beats the configured one.",
    example: Example::new(
        "sdk",
        "agent-default-model:\n  model: deepseek-v4-flash\n",
        "agent-default-model:\n  model: deepseek-v4-pro\n",
    )
    .in_file("../../settings.yaml")
    .beside(&[(
        "cordis.patch.yml",
        "- id: agent-default-model\n  config:\n    provider: deepseek-official\n    model: deepseek-v4-pro\n",
    )])
    .on("0.1.5-rc.1"),
    judge: Some(judge),
    find: None,
};

/// A row and its key, then the row and key that the plugin prefers whenever that is set.
const RIVALS: [[&str; 4]; 3] = [
    ["agent-preset-registry", "default", "agent-preset-registry", "selectedDefault"],
    ["sandbox-policy", "mode", "permission", "defaultPreset"],
    ["approval", "policy", "permission", "defaultPreset"],
];

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let is_setting =
        edit.is_leaf() && edit.keys.len() > 1 && &*edit.keys[0] == "config" && edit.layer.kind.is_own();
    let diagnosis = is_setting.then(|| by_file(cx, edit).or_else(|| by_rival(cx, edit)))??;
    // A value that is only repeated, as `config` demands, was never meant to change anything.
    Some(diagnosis.quiet_if(edit.is_restated(cx)).fix(
        Grade::Choice,
        format!("keep the setting, and delete `{}` here", edit.path()),
        removing(&edit.written),
    ))
}

fn by_file(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let settings = cx.settings.filter(|_| !cx.loader.release.rules.imports_settings)?;
    let (name, section) =
        settings.section_of(cx, edit.row_id(cx)?).filter(|(name, _)| is_overlaid(name, &edit.keys[1]))?;
    let (field, place) = settings
        .setting(section, &edit.keys[1..])
        .filter(|(field, _)| field.node.value != edit.written.value)?;
    let (path, saved) = (edit.keys[1..].join("."), cx.show(&edit.keys, &field.node.value));
    let message =
        format!("`{name}` in `settings.yaml` sets `{path}` to {saved}, and settings beat every patch");
    let diagnosis = RULE.says("settings-file", "overridden by", message).link("the setting", place.clone());
    let (value, help) =
        (edit.written.value.clone(), format!("change `{path}` on DSH's settings page, or at {place}"));
    Some(diagnosis.help(help).fix(
        Grade::Guess,
        format!("make `settings.yaml` agree on `{path}`"),
        move |mender| {
            let (draft, route) = mender.at(&place)?;
            if value.expression().is_some() { draft.remove(&route) } else { draft.set(&route, value.clone()) }
        },
    ))
}

fn by_rival(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let id = cx.rows()[edit.row_id(cx)?].label();
    let [_, key, rival_id, rival_key] =
        *RIVALS.iter().find(|[row, key, ..]| *row == id && **key == *edit.keys[1])?;
    let &rival = cx.rows().with_id(rival_id).first().filter(|&&row| cx.boot.rows[row].state.could().start)?;
    let config = cx.last(&cx.rows()[rival].object, "config")?;
    let choice = config.child(rival_key)?;
    let name = choice.value.as_text()?;
    // A permission preset stands for a sandbox mode and an approval policy.
    let implied = match key {
        "default" => Some(&choice.value),
        _ => config.value.at(&route(&["presets", name, if key == "mode" { "sandbox" } else { "approval" }])),
    };
    if *implied? == edit.written.value || edit.written.value.expression().is_some() {
        return None;
    }
    let message = format!(
        "new conversations follow `{rival_key}` of `{rival_id}`, which is `{name}`, and not `{key}` of `{id}`"
    );
    let diagnosis =
        RULE.says("saved-choice", "overridden by", message).link("the saved choice", cx.place(&choice));
    let diagnosis =
        diagnosis.help(format!("pick the default on DSH's settings page, or delete `{rival_key}`"));
    Some(diagnosis.fix(Grade::Guess, format!("delete `{rival_key}`"), removing(&choice)))
}
