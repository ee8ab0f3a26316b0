//! What is in a bundle: its code, its install scripts, and what it does to each row.

use serde::{Deserialize, Serialize};

use super::Audit;
use crate::compose::{LayerId, Outcome, Place, Rows, Step, Written};
use crate::explain::{Context, Severity, listed};
use crate::files::{Kind, path};
use crate::inspect::{FindingReport, Inspection, Location};
use crate::js::{ModuleFacts, package_name};
use crate::secrets;
use crate::yaml::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub row: Option<String>,
    pub what: String,
    #[serde(flatten)]
    pub place: Location,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub name: String,
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowChange {
    pub row: String,
    pub action: Action,
    pub module: Option<String>,
    /// Each key that it sets on a row of another layer, with the value.
    pub sets: Vec<String>,
    /// Whether the row has to do with sandboxes, approvals or permissions.
    pub sensitive: bool,
    #[serde(flatten)]
    pub place: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Adds,
    /// It adds a row with the id of an earlier one.
    Replaces,
    Overrides,
    Disables,
    Enables,
}

/// One bundle's part in an inspection.
pub(super) struct Bundle<'a> {
    pub inspection: &'a Inspection<'a>,
    pub cx: Context<'a>,
    layer: LayerId,
    pub manifest: Value,
    /// The step after its last patch, and the rows as they stand there: the user's own layers are not the bundle's.
    pub end: Step,
    pub rows: Rows,
}

impl<'a> Bundle<'a> {
    pub fn of(inspection: &'a Inspection<'a>, layer: LayerId) -> Self {
        let (cx, tree) = (inspection.context(), &inspection.composition.tree);
        let manifest = cx.composition.stack.layers[layer.0].manifest.as_ref();
        let manifest = manifest.and_then(|it| it.json().ok().cloned()).unwrap_or_default();
        Self { inspection, cx, layer, manifest, end: tree.end_of(layer), rows: tree.rows(tree.end_of(layer)) }
    }

    pub fn name(&self) -> &str {
        &self.cx.composition.stack.layers[self.layer.0].label
    }

    pub fn wrote(&self, written: &Written) -> bool {
        self.cx.tree().patches[written.step].layer == self.layer
    }

    pub fn location(&self, written: &Written) -> Location {
        (&self.cx.place(written)).into()
    }

    pub fn in_manifest(&self, keys: &[&str]) -> Option<Place> {
        Some(self.cx.composition.stack.layers[self.layer.0].manifest.as_ref()?.place_of(keys))
    }

    pub fn describe(&self, audit: &mut Audit) {
        audit.version = self.manifest.get("version").and_then(Value::as_text).map(Into::into);
        audit.install_scripts = self.scripts();
        audit.rows = self.added().into_iter().chain(self.changed()).collect();
        audit.rows.sort_by_key(|change| !change.sensitive);
        audit.code = self.code();
        if !audit.code.is_empty() {
            audit.caveats.push("the processes and URLs that its own code reaches are not listed".into());
        }
        audit.findings = self.unpublished().chain(self.second_copies()).collect();
    }

    fn scripts(&self) -> Vec<Script> {
        let script = |name: &str| {
            let command = self.manifest.get("scripts")?.get(name)?.as_text()?;
            Some(Script { name: name.into(), command: secrets::mask_text(command).into() })
        };
        // `prepare` runs only when the bundle is installed from git or from a folder.
        let mut all: Vec<_> =
            ["preinstall", "install", "postinstall", "prepare"].into_iter().filter_map(script).collect();
        let gyp =
            self.in_manifest(&[]).map(|place| path::join(path::parent(&place.document.path), "binding.gyp"));
        if gyp.is_some_and(|file| self.cx.loader.files.kind(&file) == Kind::File)
            && all.iter().all(|script| !matches!(&*script.name, "preinstall" | "install"))
        {
            all.push(Script { name: "install".into(), command: "node-gyp rebuild".into() });
        }
        all
    }

    fn module(&self, object: &Written) -> Option<&ModuleFacts> {
        self.inspection.boot.rows[self.cx.rows().of(object)?].module.as_deref()
    }

    fn change(&self, object: &Written, action: Action, sets: Vec<String>, at: &Written) -> Option<RowChange> {
        let row = self.rows.of(object)?;
        let (address, module) = (self.rows.address(row), self.rows[row].name.as_deref());
        let provided = self
            .module(object)
            .and_then(ModuleFacts::plugin)
            .into_iter()
            .flat_map(|it| it.effects.provides.values());
        let mut names =
            [self.rows[row].label()].into_iter().chain(module).chain(provided.filter_map(|it| it.literal()));
        let sensitive = names.any(|name| {
            ["sandbox", "approval", "permission"].iter().any(|it| name.to_lowercase().contains(it))
        });
        let module =
            module.map(|name| self.cx.loader.launch.name_of(&path::from_url(name).unwrap_or(name.into())));
        Some(RowChange { row: address, action, module, sets, sensitive, place: self.location(at) })
    }

    fn added(&self) -> Vec<RowChange> {
        let own = self.rows.iter().filter(|(_, row)| self.wrote(&row.object));
        let added = own.filter_map(|(_, row)| {
            let namesakes =
                row.id.iter().flat_map(|id| self.rows.with_id(id)).map(|&other| &self.rows[other]);
            let is_taken =
                namesakes.into_iter().any(|other| other.owner == row.owner && !self.wrote(&other.object));
            self.change(
                &row.object,
                if is_taken { Action::Replaces } else { Action::Adds },
                Vec::new(),
                &row.object,
            )
        });
        added.collect()
    }

    fn changed(&self) -> Vec<RowChange> {
        let own = self.cx.tree().patches.iter().filter(|patch| patch.layer == self.layer);
        let changes = own.filter_map(|patch| {
            let Outcome::Updated { row } = &patch.outcome else { return None };
            let action = match patch.entry.value.get("disabled") {
                _ if self.wrote(row) => return None,
                Some(switch) if switch.is_truthy() => Action::Disables,
                Some(_) => Action::Enables,
                None => Action::Overrides,
            };
            let keys = patch.entry.children().filter(|(key, _)| !matches!(&***key, "id" | "name"));
            let sets = keys.map(|(key, new)| format!("`{key}` to {}", self.cx.show(&[key], &new.value)));
            self.change(row, action, sets.collect(), &patch.entry)
        });
        changes.collect()
    }

    fn code(&self) -> Vec<Code> {
        let own = self.rows.iter().filter(|(_, row)| self.wrote(&row.object));
        let plugins = own.filter_map(|(id, row)| {
            let name = row.name.as_deref().filter(|name| !name.starts_with("cordis:"))?;
            let (module, package) = (self.module(&row.object), package_name(name));
            // A package of DSH's that this release lacks is no code of the bundle's.
            let is_brought = package.is_none_or(|package| {
                !package.starts_with("@deepseek-ai/")
                    || package == self.name()
                    || (self.manifest.get("dependencies").is_some_and(|all| all.get(package).is_some())
                        && !self.cx.loader.release.catalog.packages.contains_key(package))
            });
            let is_potent = |name: &&str| {
                matches!(*name, "child_process" | "fs" | "fs/promises" | "net" | "http" | "https" | "vm")
            };
            let imports =
                module.iter().flat_map(|it| &it.imports).map(|it| it.specifier.trim_start_matches("node:"));
            let imports: Vec<_> = imports.filter(is_potent).collect();
            let imports = if imports.is_empty() {
                String::new()
            } else {
                format!(", which imports {}", listed(&imports))
            };
            let what = format!("the plugin `{}`{imports}", crate::boot::module_key(name));
            is_brought.then(|| Code {
                row: Some(self.rows.address(id)),
                what,
                place: self.location(&row.object),
            })
        });
        let half = self
            .manifest
            .get("dsh")
            .and_then(|dsh| dsh.get("client"))
            .and(self.in_manifest(&["dsh", "client"]));
        let half = half.map(|place| Code {
            row: None,
            what: "a browser half, which is not checked".into(),
            place: (&place).into(),
        });
        plugins.chain(half).collect()
    }

    fn unpublished(&self) -> impl Iterator<Item = FindingReport> {
        let manifest = self.in_manifest(&[]).map(|place| place.document.path.clone());
        let findings = self.inspection.explanation.findings.iter();
        findings
            .filter(move |it| {
                it.diagnosis.rule.name == "not-published"
                    && Some(&it.place.document.path) == manifest.as_ref()
            })
            .map(|finding| FindingReport {
                severity: Severity::Error,
                ..self.inspection.finding_report(finding)
            })
    }

    /// An installation puts a dependency into the profile, where it hides the copy that DSH's own row loads.
    fn second_copies(&self) -> impl Iterator<Item = FindingReport> {
        let declared = self.manifest.get("dependencies").and_then(Value::as_map).into_iter().flatten();
        declared.filter_map(|(package, _)| {
            let (_, row) = self
                .rows
                .iter()
                .find(|(_, row)| row.name.as_ref() == Some(package) && !self.wrote(&row.object))?;
            self.cx.loader.release.catalog.packages.get(&**package)?;
            let place = self.in_manifest(&["dependencies", package])?;
            Some(FindingReport {
                rule: "duplicate-package".into(),
                reason: "declared".into(),
                severity: Severity::Warning,
                file: place.document.name.clone(),
                line: place.line(),
                column: place.column(),
                message: format!(
                    "installing it puts a second `{package}` into the profile, which `{}` then loads",
                    row.label()
                ),
                help: Some("move it to `peerDependencies`".into()),
                row: row.id.as_deref().map(Into::into),
                victims: Vec::new(),
                links: Vec::new(),
            })
        })
    }
}
