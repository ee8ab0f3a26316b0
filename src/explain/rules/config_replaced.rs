use std::rc::Rc;

use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Severity, Stage};
use crate::compose::Written;
use crate::explain::Effect;
use crate::explain::context::listed;
use crate::explain::mend::replacing;
use crate::js::Variable;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "config-replaced",
    stage: Stage::Merge,
    doc: "`config` is replaced whole, never merged. Keys that the entry leaves out are lost, and fall back to the \
          plugin's defaults, not to the earlier layer. A lost `!!js` no longer reads its flag or variable.",
    example: Example::new(
        "sdk",
        "- id: agent-default-model\n  config:\n    model: deepseek-v4-pro\n",
        "- id: agent-default-model\n  config:\n    model: deepseek-v4-pro\n    provider: deepseek-official\n",
    ),
    judge: Some(|cx, edit| judge(cx, edit).or_else(|| disconnects(cx, edit))),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let previous =
        edit.previous(cx).filter(|_| edit.is_key("config") && edit.written.value.expression().is_none())?;
    let row = edit.row.as_ref()?;
    // Keys that the user wrote themselves are reported where they stand, as overridden.
    if cx.kind_of(&previous).is_own() {
        return None;
    }
    let last = cx.last(row, "config")?;
    let mut lost = Vec::new();
    collect_lost(&previous, &[&edit.written, &last], &[], &mut lost);
    let first = cx.place(&lost.first()?.1);
    let names: Vec<_> = lost.iter().map(|(keys, _)| keys.join(".")).collect();
    let message = format!(
        "`config` is replaced whole, so `{}` loses {} from {}",
        cx.label(row),
        listed(&names),
        cx.place(&previous)
    );
    let label = format!("in effect, drops {} key{}", lost.len(), if lost.len() == 1 { "" } else { "s" });
    let severity = if edit.layer.kind.is_own() { Severity::Warning } else { Severity::Note };
    let diagnosis = RULE.says("keys-lost", label, message).effect(Effect::Effective).severity(severity);
    let (title, row) = (format!("repeat {}", listed(&names)), edit.row_id(cx)?);
    let diagnosis = diagnosis.link("the lost keys", first).help("repeat the keys that you want to keep");
    Some(diagnosis.fix(Grade::Guess, title, move |mender| {
        lost.iter().try_for_each(|(keys, old)| {
            mender.assign(row, &[&["config".into()], &keys[..]].concat(), old.value.clone())
        })
    }))
}

/// A literal in the place of the `!!js` that read a flag or a variable.
fn disconnects(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let is_literal = edit.is_leaf()
        && edit.keys.len() > 1
        && edit.written.value.expression().is_none()
        && edit.layer.kind.is_own();
    let old = edit.within(&edit.previous(cx).filter(|_| is_literal)?)?;
    let source = old.value.expression()?;
    let word_after =
        |marker| source.split_once(marker)?.1.split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let (input, is_given) = match (word_after("process.env."), word_after("Startup.")) {
        (Some(name), _) => (name.to_owned(), matches!(cx.boot.environment.get(name), Variable::Set(_))),
        (None, field) => {
            let dashed = |c: char| if c.is_uppercase() { format!("-{}", c.to_lowercase()) } else { c.into() };
            let flag = format!("--{}", field?.chars().map(dashed).collect::<String>());
            let is_given = cx.loader.launch.args.iter().any(|word| word.split('=').next() == Some(&flag));
            (flag, is_given)
        }
    };
    let message = format!("`{}` was read from `{input}`, which this value now overrides", edit.path());
    let diagnosis =
        RULE.says("input-ignored", format!("in effect, ignores {input}"), message).effect(Effect::Effective);
    let fallback = format!("{} ?? {}", source.split(" ?? ").next()?, edit.written.value.to_json());
    let diagnosis = diagnosis
        .link("the expression", cx.place(&old))
        .help(format!("leave out `{input}`, or make this value its fallback"));
    let is_plain_read = !source.split(" ?? ").next()?.contains([' ', '(']);
    let (title, fallback) = (
        format!("use this value only when `{input}` is not given"),
        replacing(&edit.written, Value::computed(&fallback)),
    );
    Some(
        diagnosis
            .quiet_if(!is_given)
            .fix(Grade::Choice, title, move |mender| is_plain_read.then(|| fallback(mender))?),
    )
}

/// The keys of `old`, at any depth, that none of `new` has.
fn collect_lost(
    old: &Written,
    new: &[&Written],
    prefix: &[Rc<str>],
    lost: &mut Vec<(Vec<Rc<str>>, Written)>,
) {
    for (key, value) in old.children().filter(|_| old.value.as_plain_map().is_some()) {
        let kept: Vec<_> = new.iter().filter_map(|new| new.child(key)).collect();
        let keys = || prefix.iter().chain([key]).cloned().collect::<Vec<_>>();
        if kept.is_empty() {
            lost.push((keys(), value));
        } else if kept.iter().all(|kept| kept.value.as_plain_map().is_some()) {
            collect_lost(&value, &kept.iter().collect::<Vec<_>>(), &keys(), lost);
        }
    }
}
