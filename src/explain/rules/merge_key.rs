use super::{Context, Diagnosis, Edit, Rule};

pub static RULE: Rule = Rule {
    name: "merge-key",
    doc: "In DSH's YAML `<<` is an ordinary key. It merges nothing, and the keys under it are never seen.",
    judge: Some(judge),
    find: None,
};

fn judge(_: &Context, edit: &Edit) -> Option<Diagnosis> {
    (&**edit.keys.last()? == "<<").then(|| {
        RULE.says("not-merged", "<< does not merge", "`<<` merges nothing in DSH; it is a key like any other")
            .help("write the keys out in its place")
    })
}
