use super::{Context, Example, Finding, Rule, Severity, Stage};
use crate::compose::{Layer, LayerKind};
use crate::explain::Effect;
use crate::files::{Files, path};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "not-published",
    stage: Stage::Read,
    doc: "`npm pack` would leave a bundle's patch file out. The bundle works from its author's folder, and is broken \
          for everyone who installs it. `check` calls this a note, and `audit` an error.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "name": "mine", "files": ["lib"], "dsh": { "bundle": { "patch": "patch.yml" } } }"#,
        r#"{ "name": "mine", "files": ["lib", "patch.yml"], "dsh": { "bundle": { "patch": "patch.yml" } } }"#,
    )
    .in_file("node_modules/mine/package.json")
    .beside(&[
        (
            "package.json",
            r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "mine"] } } }"#,
        ),
        ("node_modules/mine/patch.yml", "[]"),
    ]),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let bundles = cx.composition.stack.layers.iter().filter(|layer| layer.kind == LayerKind::Bundle);
    bundles.filter_map(|layer| left_out(cx, layer)).collect()
}

fn left_out(cx: &Context, layer: &Layer) -> Option<Finding> {
    let manifest = layer.manifest.as_ref()?;
    let (root, json) = (path::parent(&manifest.path), manifest.json().ok()?);
    let (file, by) = layer.documents.iter().find_map(|document| {
        let file = path::below(&document.path, root).unwrap_or("/..").trim_start_matches('/');
        Some((file, omitter(cx.loader.files, root, json, file)?))
    })?;
    let message = format!("`npm pack` leaves `{file}` out of `{}`, because of {by}", layer.label);
    let diagnosis = RULE.says("patch-file", "not published", message).help("name the file in `files`");
    Some(diagnosis.effect(Effect::Effective).severity(Severity::Note).at(manifest.place_of(&["files"])))
}

/// What keeps `file` out of the package in `root`.
fn omitter(files: &Files, root: &str, manifest: &Value, file: &str) -> Option<String> {
    if file == ".." {
        return Some("its place outside the package".into());
    }
    let listed = manifest.get("files").and_then(Value::as_list);
    if let Some(listed) = listed {
        let patterns = || listed.iter().filter_map(|item| item.value.as_text());
        // A file that is named outright is packed whatever the ignore files say.
        if patterns().any(|pattern| path::join("/", pattern)[1..] == *file) {
            return None;
        }
        if last_match(patterns(), file, false) != Some(true) {
            return Some("`files`".into());
        }
    }
    let folders = [0].into_iter().chain(file.match_indices('/').map(|(at, _)| at + 1));
    let verdicts = folders.skip(usize::from(listed.is_some())).filter_map(|start| {
        let read =
            |name| Some((name, files.read(&path::join(root, &format!("{}{name}", &file[..start]))).text()?));
        let (name, text) = read(".npmignore").or_else(|| read(".gitignore"))?;
        let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim());
        let is_ignored = last_match(lines.filter(|line| !line.starts_with('#')), &file[start..], true)?;
        Some(is_ignored.then(|| format!("`{}{name}`", &file[..start])))
    });
    verdicts.last().flatten()
}

/// Whether the last of `patterns` to match `file` or a folder of it is a plain one, and not one with `!`.
///
/// With `is_floating`, as in an ignore file, a pattern without `/` matches at any depth.
fn last_match<'a>(patterns: impl Iterator<Item = &'a str>, file: &str, is_floating: bool) -> Option<bool> {
    let matching = patterns.filter(|pattern| !pattern.is_empty()).filter(|pattern| {
        let is_negated = pattern.starts_with('!');
        let glob = pattern.trim_start_matches('!').trim_end_matches('/');
        let depth = if (is_floating || is_negated) && !glob.contains('/') { "**/" } else { "" };
        let glob = format!("{depth}{}", glob.trim_start_matches("./").trim_start_matches('/')).to_lowercase();
        [format!("{glob}/**"), glob].iter().any(|glob| fast_glob::glob_match(glob, file.to_lowercase()))
    });
    matching.last().map(|pattern| !pattern.starts_with('!'))
}
