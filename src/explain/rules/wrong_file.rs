mod leftovers;
mod moves;

use std::rc::Rc;

use super::{Context, Diagnosis, Example, Finding, Grade, Rule, Severity, Stage, faults};
use crate::compose::{Cause, Document, END, LayerKind, Place};
use crate::explain::Verdict;
use crate::explain::context::whole;
use crate::files::path::{self, Platform};

pub static RULE: Rule = Rule {
    name: "wrong-file",
    stage: Stage::Read,
    doc: "DSH never reads this file. It takes patches from exactly `cordis.patch.yml` in the profile and in the home, \
          and from `--patch` files. It overwrites the profile's `cordis.yml` at every start, and ignores a copy of \
          one of its own bundles in the profile.",
    example: Example::new(
        "sdk-minimal",
        "- id: llm-retry\n  disabled: true\n",
        "- id: llm-retry\n  disabled: true\n",
    )
    .failing_in("cordis.patch.yaml"),
    judge: None,
    find: Some(find),
};

const PATCH_FILE: &str = "cordis.patch.yml";

fn find(cx: &Context) -> Vec<Finding> {
    let mut findings = faults(cx, |fault, layer| {
        if matches!(fault.cause, Cause::IsAFolder) {
            let message =
                format!("`{}` is a folder, where DSH expects a patch file", fault.place.document.name);
            return Some(RULE.says("folder", "not a file", message).help("put the file itself at this path"));
        }
        let message = format!("the `--patch` file `{}` does not exist", fault.place.document.name);
        let is_missing = matches!(fault.cause, Cause::FileMissing) && layer?.kind == LayerKind::Overlay;
        is_missing.then(|| {
            RULE.says("missing", "no such file", message)
                .help("give its path from the folder where DSH starts")
        })
    });
    let launch = cx.loader.launch;
    for folder in [launch.profile_folder(), launch.in_home("profiles"), launch.home.clone()] {
        let paths = cx.loader.files.list(&folder).into_iter().map(|name| path::join(&folder, &name));
        findings.extend(paths.filter_map(|file| stray(cx, &file)));
    }
    findings.extend(in_project(cx));
    findings.extend(
        leftovers::late_overlays(cx)
            .into_iter()
            .chain(leftovers::backup(cx))
            .chain(leftovers::preset_folders(cx)),
    );
    findings.extend(cx.composition.stack.layers.iter().filter_map(|layer| {
        let shipped = layer.documents.first().filter(|_| layer.kind == LayerKind::Shipped)?;
        let copy = cx.loader.document(&launch.in_profile(&format!("node_modules/{}", shipped.name))).ok()?;
        let message = format!("DSH reads `{}` from its own installation, never from this copy", layer.label);
        // A copy also differs when a plugin pulled in another release, which is nobody's mistake.
        let diagnosis = never_read(cx, "bundle-copy", message).severity(Severity::Note);
        (copy.text != shipped.text)
            .then(|| Finding { voids: vec![whole(&copy)], ..diagnosis.at(copy.place_at(0)) })
    }));
    findings
}

/// The verdict of a file that the user asks about, and that this launch does not read.
pub fn not_a_layer(cx: &Context, document: &Rc<Document>) -> Verdict {
    if path::name(&document.path) == "settings.yaml.imported" {
        let message =
            "DSH imported this file once, into the first profile that started, and never reads it again";
        let diagnosis = RULE
            .says("imported", "file never read", message)
            .help("change the setting on DSH's settings page, or in `cordis.patch.yml`");
        return Verdict::of_file(whole(document), Some(Rc::new(diagnosis)));
    }
    let message = format!("`{}` is not a layer of the `{}` profile", document.name, cx.loader.launch.profile);
    let diagnosis = never_read(cx, "not-a-layer", message)
        .help("pass it with `--patch`, or choose the profile that it belongs to");
    Verdict::of_file(whole(document), Some(Rc::new(diagnosis)))
}

fn never_read(cx: &Context, reason: &'static str, message: String) -> Diagnosis {
    let launch = cx.loader.launch;
    let help = format!("move your entries to `{}`", launch.name_of(&launch.in_profile(PATCH_FILE)));
    RULE.says(reason, "file never read", message).help(help)
}

/// A finding for a file with entries in it whose name or place is a slip for a patch file's.
fn stray(cx: &Context, file: &str) -> Option<Finding> {
    let launch = cx.loader.launch;
    let name = path::name(file).to_lowercase();
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    let is_root = matches!(name, "cordis.yml" | "cordis.yaml");
    let is_slip = name.starts_with("co")
        && !name.contains("bak")
        && !name.ends_with('~')
        && strsim::osa_distance(name, PATCH_FILE) <= 2;
    let is_read = |input: &String| {
        input == file || (launch.platform != Platform::Linux && input.eq_ignore_ascii_case(file))
    };
    if !(is_root || is_slip) || cx.composition.stack.layers.iter().any(|layer| is_read(&layer.label)) {
        return None;
    }
    let document = cx.loader.document(file).ok()?;
    let place = first_entry(&document)?;
    let diagnosis = if file == launch.in_profile("cordis.yml") {
        // A running DSH may write its whole tree here.
        let rows = document.yaml().ok().and_then(|root| root.value.as_list()).unwrap_or_default();
        if rows.len() * 2 > cx.tree().top(END).len() && rows.iter().all(|row| row.value.get("name").is_some())
        {
            return None;
        }
        never_read(cx, "root-file", "DSH never reads `cordis.yml`, and overwrites it at every start".into())
    } else if path::name(file) == PATCH_FILE {
        never_read(
            cx,
            "place",
            format!("DSH reads no patch file from `{}`", launch.name_of(path::parent(file))),
        )
    } else {
        never_read(
            cx,
            "name",
            format!("DSH reads only a file named exactly `{PATCH_FILE}`, not `{}`", path::name(file)),
        )
    };
    let is_shared = path::parent(file) == launch.home || path::parent(file) == launch.in_home("profiles");
    let target = if is_shared { launch.in_home(PATCH_FILE) } else { launch.in_profile(PATCH_FILE) };
    let (title, start) = (format!("move your entries to `{}`", launch.name_of(&target)), place.clone());
    let diagnosis = diagnosis
        .help(&title)
        .fix(Grade::Guess, title, move |mender| moves::move_entries(mender, &start, &target));
    Some(Finding { voids: vec![whole(&document)], ..diagnosis.at(place) })
}

/// A patch file in the working directory. It may serve another launch, or be a bundle's source, so it is a note.
fn in_project(cx: &Context) -> Option<Finding> {
    let launch = cx.loader.launch;
    let cwd = launch.cwd.as_ref().filter(|cwd| path::below(cwd, &launch.home).is_none())?;
    let files = [PATCH_FILE, ".dsh/cordis.patch.yml"].map(|name| path::join(cwd, name));
    let finding =
        files.iter().filter(|file| path::parent(file) != launch.home).find_map(|file| stray(cx, file))?;
    let is_bundle = cx
        .loader
        .files
        .read(&path::join(cwd, "package.json"))
        .text()
        .is_some_and(|text| text.contains("\"bundle\""));
    let diagnosis = Rc::new(Diagnosis::clone(&finding.diagnosis).severity(Severity::Note));
    (!is_bundle).then_some(Finding { diagnosis, ..finding })
}

/// From the first line that starts an entry to the end of the file.
fn first_entry(document: &Rc<Document>) -> Option<Place> {
    let line =
        (1..=document.lines().count()).find(|&line| document.line(line).trim_start().starts_with("- "))?;
    let mut place = whole(document);
    place.span.start = document.lines().range(&document.text, line).start;
    Some(place)
}
