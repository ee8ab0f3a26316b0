//! The files that no fix may change: a package manager would overwrite them, or they are someone's source code.

use crate::compose::profile_names;
use crate::explain::Context;
use crate::files::path;
use crate::yaml::Value;

/// Whether `file` lies in `node_modules` or in the target of a `link:` dependency, by its name or through links.
pub(super) fn is_foreign(cx: &Context, file: &str) -> bool {
    let (files, home) = (cx.loader.files, &cx.loader.launch.home);
    let in_real_folder = path::join(&files.real_path(path::parent(file)), path::name(file));
    let (real, real_home) = (files.real_path(&in_real_folder), files.real_path(home));
    // A desktop wrapper may keep the whole home below a `node_modules` of its own.
    let is_installed = |file: &str, home: &str| {
        path::below(file, home)
            .unwrap_or(file)
            .split('/')
            .any(|part| part.eq_ignore_ascii_case("node_modules"))
    };
    let holds_file =
        |target: &String| path::below(&real, target).is_some() && path::below(&real_home, target).is_none();
    is_installed(file, home) || is_installed(&real, &real_home) || link_targets(cx).iter().any(holds_file)
}

/// The real folders that the home's profiles link to.
fn link_targets(cx: &Context) -> Vec<String> {
    let (files, launch) = (cx.loader.files, cx.loader.launch);
    let mut targets = Vec::new();
    for profile in profile_names(files, &launch.home) {
        let folder = launch.in_home(&format!("profiles/{profile}"));
        let text = files.read(&path::join(&folder, "package.json")).text().unwrap_or_default();
        let manifest = Value::from_json(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        for (name, spec) in manifest.get("dependencies").and_then(Value::as_map).into_iter().flatten() {
            if let Some(target) = spec.node.value.as_text().and_then(|spec| spec.strip_prefix("link:")) {
                let link = path::join(&folder, &format!("node_modules/{name}"));
                targets
                    .extend([link, launch.platform.resolve(&folder, target)].map(|at| files.real_path(&at)));
            }
        }
    }
    targets
}
