use std::rc::Rc;

use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::compose::{LayerKind, Written, profile_names};
use crate::explain::mend::removing;
use crate::explain::{Effect, Mender};
use crate::yaml::{Value, route};

pub static RULE: Rule = Rule {
    name: "overridden",
    stage: Stage::Merge,
    doc: "A later entry sets the same key of the same row. The order is bundles, the profile's file, the home's \
          file, then `--patch` files, so the home beats the profile. A later `config` replaces an earlier one whole, \
          even the keys that it does not mention.",
    example: Example::new(
        "sdk-minimal",
        "- id: terminal-bash\n  config:\n    timeoutMs: 900000\n- id: terminal-bash\n  config:\n    timeoutMs: 120000\n",
        "- id: terminal-bash\n  config:\n    timeoutMs: 900000\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let row = edit.row.as_ref()?;
    // Overriding a bundle is what later layers are for.
    let is_intended = !edit.layer.kind.is_own();
    if edit.is_whole_row() && edit.row_id(cx).is_none() {
        let (entry, diagnosis) = (edit.written.clone(), detached(cx, row).quiet_if(is_intended));
        let heir = cx.rows().with_id(&cx.label(row)).first().copied().filter(|_| !edit.is_new);
        return Some(diagnosis.fix(
            Grade::Guess,
            "make the change on the row in the new `config`",
            move |mender| {
                mender.merge_into(heir?, &[], &entry)?;
                mender.remove(&entry)
            },
        ));
    }
    let Some(winner) = edit.successor(cx).filter(|_| edit.is_leaf()) else { return unseen(cx, edit) };
    let winner = own_successor(cx, edit, winner)?;
    let path = edit.path();
    let counterpart = edit.within(&winner);
    let place = cx.place(counterpart.as_ref().unwrap_or(&winner));
    let says = |reason, message: String| {
        RULE.says(reason, "overridden by", message).link("the winner", place.clone())
    };
    let order = match (edit.layer.kind, cx.kind_of(&winner)) {
        (own, other) if own == other && edit.written.file == winner.file => {
            "a later entry in the same file wins"
        }
        (LayerKind::Profile, LayerKind::Home) => "the home's file beats the profile's",
        (_, LayerKind::Overlay) => "a `--patch` file beats what comes before it",
        _ => "a later layer wins",
    };
    let diagnosis = match counterpart {
        Some(same) if edit.equals(cx, &same) => {
            let message = format!("`{path}` is set to the same value again at {place}");
            Diagnosis {
                label: "in effect, repeated at".into(),
                ..says("repeated", message).effect(Effect::Effective).severity(None)
            }
        }
        Some(other) => {
            let (own, other) = (cx.show(&edit.keys, &edit.written.value), cx.show(&edit.keys, &other.value));
            says(
                "later-value",
                format!("`{path}` of `{}` is {other} from {place}, not {own}: {order}", cx.label(row)),
            )
        }
        None => says(
            "later-config",
            format!(
                "`{path}` of `{}` is lost, as {place} replaces `{}` whole: {order}",
                cx.label(row),
                edit.keys[0]
            ),
        ),
    };
    // Switching a row off or on where it was inserted, or adjusting it, is no mistake either.
    let help = format!("make the change at {}, or remove it there", cx.place(&winner));
    let diagnosis = if diagnosis.effect == Effect::NoEffect {
        with_fixes(cx, diagnosis, edit, winner)?
    } else {
        diagnosis
    };
    Some(diagnosis.help(help).quiet_if(is_intended || (edit.is_new && edit.is_key("disabled"))))
}

fn with_fixes(cx: &Context, mut diagnosis: Diagnosis, edit: &Edit, winner: Written) -> Option<Diagnosis> {
    let (path, place, row) = (edit.path(), cx.place(&winner), edit.row.clone()?);
    let (keys, written) = (edit.keys.clone(), edit.written.clone());
    let top = cx.tree().get(&row, &keys[0], written.step + 1)?;
    // Whether the winner has nothing else to say.
    if winner.value.with(&route(&keys[1..]), written.value.clone()) == top.value {
        if cx.kind_of(&winner) == LayerKind::Home && edit.layer.kind == LayerKind::Profile {
            let (winner, key) = (winner.clone(), keys[0].clone());
            let title = format!("move the setting at {place} into the other profiles' own files");
            diagnosis =
                diagnosis.fix(Grade::Guess, title, move |mender| hand_down(mender, &row, &key, &winner));
        }
        diagnosis =
            diagnosis.fix(Grade::Guess, format!("delete `{}` at {place}", keys[0]), removing(&winner));
    }
    let diagnosis = diagnosis.fix(Grade::Guess, format!("set `{path}` at {place} too"), move |mender| {
        let is_lost = |(key, _): &(&Rc<str>, Written)| keys.len() > 1 && winner.child(key).is_none();
        let lost = top.children().filter(is_lost).map(|(key, value)| (vec![key.clone()], value));
        lost.chain([(keys[1..].to_vec(), written.clone())]).try_for_each(|(keys, value)| {
            let value = mender.copy(&value);
            mender.set(&winner, &keys, value)
        })
    });
    Some(diagnosis.fix(
        Grade::Choice,
        format!("keep what {place} says, and delete this `{path}`"),
        removing(&edit.written),
    ))
}

/// Takes a setting out of the home's file without changing what the other profiles get.
fn hand_down(mender: &mut Mender, row: &Written, key: &str, setting: &Written) -> Option<()> {
    let launch = mender.cx.loader.launch;
    let mut others = profile_names(mender.cx.loader.files, &launch.home);
    others.retain(|name| *name != launch.profile);
    others.first()?;
    let entry = Value::map([("id", row.value.get("id")?.clone()), (key, setting.value.clone())]);
    for profile in others {
        mender
            .draft(&launch.in_home(&format!("profiles/{profile}/cordis.patch.yml")))?
            .push(&[], entry.clone())?;
    }
    mender.remove(setting)
}

/// The winner, unless it is the launcher's patch, which carries over what the files left.
fn own_successor(cx: &Context, edit: &Edit, winner: Written) -> Option<Written> {
    if cx.kind_of(&winner) != LayerKind::Launcher {
        return Some(winner);
    }
    cx.tree()
        .get(edit.row.as_ref()?, &edit.keys[0], winner.step)
        .filter(|before| before.step > edit.written.step)
}

/// A row that was in a group whose `config` a patch replaced.
fn detached(cx: &Context, row: &Written) -> Diagnosis {
    let rows = cx.tree().rows(row.step + 1);
    let groups = rows.of(row).into_iter().flat_map(|row| rows.ancestors(row));
    let mut replacements = groups.filter_map(|group| {
        cx.tree().patched(&rows[group].object, "config").last().filter(|config| config.step > row.step)
    });
    let diagnosis = RULE.says(
        "group-replaced",
        "overridden by",
        format!("`{}` left the tree when its group's `config` was replaced", cx.label(row)),
    );
    match replacements.next() {
        Some(config) => diagnosis
            .link("the new config", cx.place(config))
            .help(format!("make the change at {}", cx.place(config))),
        None => Diagnosis { label: "not in the tree".into(), ..diagnosis },
    }
}

/// A layer above that we could not read may override anything.
fn unseen(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let (_, layer) = cx
        .composition
        .unseen_layers()
        .find(|(id, _)| *id > edit.patch.layer)
        .filter(|_| edit.is_leaf() && !edit.is_new)?;
    let message = format!(
        "this holds unless `{}`, which was not loaded, overrides it",
        cx.loader.launch.name_of(&layer.label)
    );
    Some(RULE.says("unseen", "may be overridden", message).effect(Effect::Unknown).severity(None))
}
