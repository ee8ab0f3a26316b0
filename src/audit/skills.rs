//! The skills that a bundle brings, and whether agents would get them.

use serde::{Deserialize, Serialize};

use super::Audit;
use super::contents::Bundle;
use crate::explain::dropped_skill;
use crate::files::{Files, Kind, path};
use crate::inspect::Location;
use crate::limits;
use crate::scope::Library;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BundledSkill {
    /// `None` if DSH drops the file.
    pub name: Option<String>,
    /// Whether a running reader lists it. `None` if that is unknown.
    pub listed: Option<bool>,
    #[serde(flatten)]
    pub place: Location,
}

pub(super) fn describe(bundle: &Bundle, audit: &mut Audit) {
    let Some(manifest) = bundle.in_manifest(&[]) else { return };
    let (loader, shelves) = (bundle.cx.loader, bundle.cx.list_skills());
    let library = Library::new(loader);
    let is_unsure = shelves
        .iter()
        .flat_map(|shelf| &shelf.roots)
        .any(|root| root.source == "custom" && root.path.is_err());
    for file in skill_files(loader.files, path::parent(&manifest.document.path))
        .iter()
        .filter_map(|it| library.open(it, true))
    {
        let real = loader.files.real_path(&file.place.document.path);
        let mut listed =
            shelves.iter().flat_map(|shelf| &shelf.skills).filter_map(|skill| skill.file.as_ref());
        let is_listed = listed.any(|other| loader.files.real_path(&other.place.document.path) == real);
        audit.skills.push(BundledSkill {
            name: file.header.as_ref().ok().map(|header| header.name.clone()),
            listed: (is_listed || !is_unsure).then_some(is_listed),
            place: (&file.place).into(),
        });
        let found = dropped_skill(&file).map(|finding| bundle.inspection.finding_report(&finding));
        let untold = found.filter(|found| audit.all_findings().all(|told| told.file != found.file));
        audit.findings.extend(untold);
    }
}

/// Every `SKILL.md` of a package, leaving out those of its dependencies.
fn skill_files(files: &Files, package: &str) -> Vec<String> {
    let (mut folders, mut found) = (std::collections::VecDeque::from([package.to_owned()]), Vec::new());
    for _ in 0..limits::SKILLS {
        let Some(folder) = folders.pop_front() else { break };
        for name in files.list(&folder).into_iter().filter(|name| name != "node_modules" && name != ".git") {
            let entry = path::join(&folder, &name);
            match files.kind(&entry) {
                Kind::File if name == "SKILL.md" => found.push(entry),
                // A link can lead back, or out of the package.
                Kind::Folder if path::parent(&files.real_path(&entry)) == files.real_path(&folder) => {
                    folders.push_back(entry)
                }
                _ => {}
            }
        }
    }
    found
}
