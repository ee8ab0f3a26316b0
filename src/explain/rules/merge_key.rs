use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::compose::Written;
use crate::explain::Mender;

pub static RULE: Rule = Rule {
    name: "merge-key",
    stage: Stage::Parse,
    doc: "In DSH's YAML `<<` is an ordinary key. It merges nothing, and the keys under it are never seen.",
    example: Example::new(
        "sdk-minimal",
        "- id: terminal-bash\n  config: &slow\n    timeoutMs: 900000\n- id: persistent-bash\n  config:\n    <<: *slow\n    description: Run a command.\n",
        "- id: terminal-bash\n  config: &slow\n    timeoutMs: 900000\n- id: persistent-bash\n  config:\n    timeoutMs: 900000\n    description: Run a command.\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(_: &Context, edit: &Edit) -> Option<Diagnosis> {
    (&**edit.keys.last()? == "<<").then(|| {
        let written = edit.written.clone();
        RULE.says("not-merged", "<< does not merge", "`<<` merges nothing in DSH; it is a key like any other")
            .help("write the keys out in its place")
            .fix(Grade::Safe, "write the keys out", move |mender| write_out(mender, &written))
    })
}

/// As YAML 1.1 merges: the mapping's own keys win, then the earlier of several sources.
fn write_out(mender: &mut Mender, merge: &Written) -> Option<()> {
    let sources: Vec<_> =
        if merge.value.as_list().is_some() { merge.items().collect() } else { vec![merge.clone()] };
    let (draft, route) = mender.spot(merge)?;
    for source in sources {
        for (key, field) in source.value.as_plain_map()? {
            let beside = [route.split_last()?.1, &[(**key).into()]].concat();
            if draft.root()?.at(&beside).is_none() {
                draft.set(&beside, field.node.value.clone())?;
            }
        }
    }
    draft.remove(&route)
}
