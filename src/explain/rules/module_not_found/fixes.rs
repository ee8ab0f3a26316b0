//! Other names, and another place, under which a module would be found.

use crate::compose::{LayerKind, RowId, Written};
use crate::explain::mend::replacing;
use crate::explain::{Context, Diagnosis, Grade, Mender, closest};
use crate::files::{Content, Kind, path};
use crate::js::package_name;
use crate::limits;
use crate::yaml::Value;

pub(super) fn with_fixes(cx: &Context, diagnosis: Diagnosis, row: RowId) -> Diagnosis {
    let Some(written) = cx.rows()[row].object.child("name") else { return diagnosis };
    let name = written.value.to_js_string();
    let named = |diagnosis: Diagnosis, grade, new: String| {
        diagnosis.fix(grade, format!("write `name: {new}`"), replacing(&written, new.as_str().into()))
    };
    match diagnosis.reason {
        "missing-dot" => named(diagnosis, Grade::Safe, format!("./{name}")),
        "package" | "no-built-in" => match near_name(cx, &name) {
            Some(near) => {
                named(diagnosis.help(format!("did you mean `{near}`?")).command(None), Grade::Guess, near)
            }
            None => diagnosis,
        },
        "file" | "unsupported" => diagnosis.fix(Grade::Guess, "name the file where it is", move |mender| {
            let found = other_spellings(&mender.cx, &written, &name)?;
            mender.replace(&written, Value::from(found.as_str()))
        }),
        "outside-profiles" => {
            let title = "load a copy of the plugin from below `profiles`; make later changes in that copy";
            diagnosis.fix(Grade::Guess, title, move |mender| relocate(mender, row, &written))
        }
        _ => diagnosis,
    }
}

fn near_name(cx: &Context, name: &str) -> Option<String> {
    let shipped = &cx.loader.release.catalog.packages;
    let installed = cx.composition.stack.profile.json.get("dependencies").and_then(Value::as_map);
    let known = || {
        installed
            .into_iter()
            .flat_map(|all| all.keys())
            .map(|key| &**key)
            .chain(shipped.keys().map(String::as_str))
    };
    if known().any(|known| Some(known) == package_name(name)) {
        return None;
    }
    let unscoped = known().find(|known| known.split_once('/').is_some_and(|(_, bare)| bare == name));
    unscoped.or_else(|| closest(name, known().chain(["cordis:group", "cordis:include"]))).map(str::to_owned)
}

/// The same path with the extension that Node needs, or from the folder that the user may have had in mind.
fn other_spellings(cx: &Context, written: &Written, name: &str) -> Option<String> {
    let (launch, document) = (cx.loader.launch, cx.place(written).document);
    let (stem, profile) =
        (name.trim_end_matches(".mjs").trim_end_matches(".js"), format!("./profiles/{}/", launch.profile));
    let bare = stem.trim_start_matches("./");
    let bases = [stem.to_owned(), format!("../../{bare}"), format!("{profile}{bare}")];
    let mut spellings = bases.iter().flat_map(|base| {
        [".mjs", ".js", ".cjs", ".ts", "/index.mjs", "/index.js"].map(|end| format!("{base}{end}"))
    });
    spellings.find(|new| {
        new != name
            && cx.loader.files.kind(&launch.platform.resolve(path::parent(&document.path), new)) == Kind::File
    })
}

/// Copies the plugin's folder, or just its file if it has none of its own, to where DSH's packages are found.
fn relocate(mender: &mut Mender, row: RowId, written: &Written) -> Option<()> {
    let cx = mender.cx;
    let (files, launch, patch) = (cx.loader.files, cx.loader.launch, cx.place(written).document);
    let file = path::from_url(cx.rows()[row].name.as_deref()?)?;
    let (folder, base) = (path::parent(&file), path::parent(&patch.path));
    let holds = |inner: &str| path::below(inner, folder).is_some();
    let is_own_folder = !holds(base) && !holds(&launch.home);
    let shelf = if cx.kind_of(written) == LayerKind::Home {
        launch.in_home("profiles/plugins")
    } else {
        launch.in_profile("plugins")
    };
    let target = if is_own_folder { path::join(&shelf, path::name(folder)) } else { shelf };
    let mut pending = vec![if is_own_folder { folder.to_owned() } else { file.clone() }];
    for _ in 0..limits::COPIED_FILES {
        let Some(source) = pending.pop() else {
            let copy = path::join(&target, path::name(&file));
            let name = path::below(&copy, base).map_or_else(|| copy.clone(), |rest| format!(".{rest}"));
            return mender.replace(written, Value::from(name.as_str()));
        };
        if files.kind(&source) == Kind::Folder {
            let names = files
                .list(&source)
                .into_iter()
                .filter(|name| !name.starts_with('.') && name != "node_modules");
            pending.extend(names.map(|name| path::join(&source, &name)));
        } else {
            let Content::Bytes(bytes) = files.read(&source) else { return None };
            mender.create(&format!("{target}{}", path::below(&source, folder)?), &bytes)?;
        }
    }
    None
}
