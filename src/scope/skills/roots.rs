//! The folders that a `dsh-skill-filesystem` row reads, from its config and the launch.

use crate::compose::{Loader, RowId};
use crate::files::{Kind, path};
use crate::js::{Data, Variable};
use crate::scope::Offer;

#[derive(Clone, Debug)]
pub struct Root {
    pub row: RowId,
    pub provider: String,
    /// DSH's name for its kind, such as `user-dsh`.
    pub source: &'static str,
    /// Within one scope, the lowest wins.
    pub rank: u32,
    /// Or why that is unknown.
    pub path: Result<String, String>,
}

pub fn of(reader: &Offer, loader: Loader) -> Vec<Root> {
    let (boot, launch) = (reader.layer.boot, loader.launch);
    let config = boot.rows[reader.row].config.as_ref().unwrap_or(&Data::Undefined);
    let cwd = || launch.cwd.clone().ok_or("the working directory is not known".to_owned());
    let user_home = || launch.user_home.clone().ok_or("the user's home folder is not known".to_owned());
    let resolve = |folder: &str| match launch.platform.is_absolute(folder) {
        true => Ok(launch.platform.resolve("/", folder)),
        false => Ok(launch.platform.resolve(&cwd()?, folder)),
    };
    let folder = |data: &Data| match data.first_unknown() {
        Some(unknown) => Err(unknown.reason.to_string()),
        None => Ok(data.to_js_string()),
    };
    let stated = |key: &str, variable: Option<&str>| match (
        config.get(key),
        variable.map(|it| boot.environment.get(it)),
    ) {
        (Some(data), _) if !data.is_nullish() => Some(folder(data)),
        (_, Some(Variable::Set(text))) if !text.trim().is_empty() => Some(Ok(text)),
        _ => None,
    };
    let expand = |folder: String| match folder
        .strip_prefix('~')
        .filter(|it| it.is_empty() || it.starts_with(['/', '\\']))
    {
        Some(rest) => Ok(launch.platform.join(&user_home()?, rest.get(1..).unwrap_or_default())),
        None => resolve(&folder),
    };
    let has_defaults = config.get("includeDefaultRoots") != Some(&Data::Bool(false));
    let mut roots = Vec::new();
    let mut add = |source, rank, base: Result<String, String>, below: &str| {
        let path = base.map(|base| path::join(&base, below));
        roots.push(Root { row: reader.row, provider: reader.name.into(), source, rank, path });
    };
    if has_defaults {
        let is_project = |folder: &&str| {
            matches!(loader.files.kind(&path::join(folder, ".git")), Kind::File | Kind::Folder)
        };
        let project = cwd().map(|cwd| path::ancestors(&cwd).find(is_project).unwrap_or(&cwd).to_owned());
        add("project-dsh", 100, project.clone(), ".dsh/skills");
        add("project-agents", 200, project, ".agents/skills");
    }
    match config.get("customSkillDirs") {
        Some(Data::List(all)) => {
            all.iter().for_each(|it| add("custom", 300, folder(it).and_then(|it| resolve(&it)), ""))
        }
        Some(Data::Unknown(unknown)) => add("custom", 300, Err(unknown.reason.to_string()), ""),
        _ => {}
    }
    if has_defaults {
        add(
            "user-dsh",
            400,
            stated("dshHome", None).map_or(Ok(launch.home.clone()), |it| expand(it?)),
            "skills",
        );
        let default = || Ok(path::join(&user_home()?, ".agents"));
        add(
            "user-agents",
            500,
            stated("agentsHome", Some("DSH_AGENTS_HOME")).map_or_else(default, |it| expand(it?)),
            "skills",
        );
    }
    if let Some(bundled) = stated("bundledSkillDir", has_defaults.then_some("DSH_BUNDLED_SKILL_DIR")) {
        add("bundled", 600, bundled.and_then(|it| resolve(&it)), "");
    }
    roots
}
