use super::{Context, Example, Stage, Diagnosis, Edit, Rule};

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
        RULE.says("not-merged", "<< does not merge", "`<<` merges nothing in DSH; it is a key like any other")
            .help("write the keys out in its place")
    })
}
