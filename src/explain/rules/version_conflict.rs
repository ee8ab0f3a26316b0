use super::{Context, Example, Finding, Rule, Stage, or_unlist};
use crate::compose::compatibility::requirements;
use crate::compose::{Layer, LayerKind};
use crate::explain::Effect;
use crate::release::{have_common_version, satisfies};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "version-conflict",
    stage: Stage::Read,
    doc: "Two listed bundles ask for DSH versions that exclude each other, so no upgrade or downgrade of DSH \
          suits both. One of the two has to be updated, or to go.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "dsh-new", "dsh-old"] } } }"#,
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "dsh-new"] } } }"#,
    )
    .in_file("package.json")
    .beside(&[
        ("node_modules/dsh-new/package.json", r#"{ "name": "dsh-new", "version": "1.0.0", "engines": { "dsh": "^0.2.0" }, "dsh": { "bundle": { "patch": [] } } }"#),
        ("node_modules/dsh-old/package.json", r#"{ "name": "dsh-old", "version": "1.0.0", "engines": { "dsh": "^0.1.0" }, "dsh": { "bundle": { "patch": [] } } }"#),
    ]),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let ranges = |layer: &Layer| {
        let mut ranges: Vec<_> = requirements(&Value::from_json(&layer.manifest.as_ref()?.text).ok()?, true)
            .ok()?
            .into_iter()
            .map(|(_, range)| range)
            .collect();
        ranges.sort();
        ranges.dedup();
        Some(ranges).filter(|ranges| !ranges.is_empty() && have_common_version(ranges))
    };
    let bundles = cx.composition.stack.layers.iter().filter(|layer| layer.kind == LayerKind::Bundle);
    let asking: Vec<_> = bundles.filter_map(|layer| Some((layer, ranges(layer)?))).collect();
    let is_met = |ranges: &[String]| ranges.iter().all(|range| satisfies(&cx.loader.release.version, range));
    // Of two that exclude each other, at least one excludes this DSH.
    let finding = |(at, (layer, own)): (usize, &(&Layer, Vec<String>))| {
        let rivals = asking.iter().enumerate().filter(|(other, (_, theirs))| *other < at || is_met(theirs));
        let (rival, theirs) = rivals
            .map(|(_, rival)| rival)
            .find(|(_, theirs)| !have_common_version(&[&own[..], theirs].concat()))?;
        let (name, other) = (&layer.label, &rival.label);
        let message = format!(
            "`{name}` asks for DSH `{}` and `{other}` for `{}`, and no version suits both",
            own.join(" "),
            theirs.join(" ")
        );
        let diagnosis = RULE
            .says("disjoint", "excludes another bundle", message)
            .effect(Effect::Effective)
            .link("the other bundle", rival.listed.clone()?);
        let diagnosis = diagnosis
            .help(format!("update `{name}` from DSH's plugin page, or do without one of the two"))
            .command(cx.plugin_command("update", name));
        Some(or_unlist(or_unlist(diagnosis, name), other).at(layer.listed.clone()?))
    };
    asking.iter().enumerate().filter(|(_, (_, own))| !is_met(own)).filter_map(finding).collect()
}
