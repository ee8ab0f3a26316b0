//! What installing a bundle would do. Facts only: nothing here is a score, and none of its code is run.

mod command;
mod contents;
mod reach;
mod skills;
mod trial;
mod words;

use serde::{Deserialize, Serialize};

use crate::compose::{LayerId, LayerKind};
use crate::evidence::Tools;
use crate::inspect::{FindingReport, Session};
use crate::release::{Release, VersionCheck};
pub use contents::{Action, Code, RowChange, Script};
pub use reach::{Acting, Process, Server, Url};
pub use skills::BundledSkill;
pub use trial::Trial;
pub use words::Statement;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    pub schema: u32,
    pub bundle: String,
    pub version: Option<String>,
    /// Whether its patches could be read. If not, the lists below say nothing of its rows.
    pub is_read: bool,
    /// Whether DSH runs any code that the bundle brings: `code` says which. `None` if that is unknown.
    pub own_code: Option<bool>,
    pub code: Vec<Code>,
    pub install_scripts: Vec<Script>,
    pub rows: Vec<RowChange>,
    pub processes: Vec<Process>,
    pub urls: Vec<Url>,
    /// The `!!js` expressions that do more than read a value.
    pub expressions: Vec<Acting>,
    pub servers: Vec<Server>,
    pub skills: Vec<BundledSkill>,
    /// One for each release.
    pub trials: Vec<Trial>,
    /// Faults of the package itself, whatever the release.
    pub findings: Vec<FindingReport>,
    /// What was not looked at, or is taken on trust.
    pub caveats: Vec<String>,
}

/// Audits the bundle `name`, which `session` lists or has on trial, under each of `releases`.
pub fn audit(session: &Session, name: &str, releases: &[Release], lists: &[Tools]) -> Result<Audit, String> {
    let mut audit = Audit { schema: 1, bundle: name.into(), ..Audit::default() };
    let under = |release: &Release| trial::as_installed(session, name, release);
    for release in releases {
        let (installed, caveat) = under(release);
        audit.trials.push(trial::run(&installed, name));
        audit.caveats.extend(caveat.filter(|caveat| !audit.caveats.contains(caveat)));
    }

    // What it would do is worth knowing even where DSH refuses it, since an exemption is one click away.
    let mut waived = under(releases.first().ok_or("no release was named")?).0;
    let rules = &mut waived.release.rules;
    (rules.version_check, rules.allows_patch_lists, rules.reads_bundle_platforms) =
        (VersionCheck::None, true, false);
    let inspection = waived.inspect();
    let layers = &inspection.composition.stack.layers;
    let layer = layers.iter().position(|layer| layer.label == name && layer.kind == LayerKind::Bundle);
    let layer = LayerId(
        layer.ok_or_else(|| format!("`{name}` comes with DSH, which never reads another copy of it"))?,
    );
    audit.is_read = layers[layer.0].status.fault().is_none() && inspection.composition.tree.fault.is_none();
    let bundle = contents::Bundle::of(&inspection, layer);
    bundle.describe(&mut audit);
    reach::describe(&bundle, lists, &mut audit)?;
    skills::describe(&bundle, &mut audit);
    audit.own_code = (audit.is_read || !audit.code.is_empty()).then_some(!audit.code.is_empty());
    Ok(audit)
}

impl Audit {
    pub fn all_findings(&self) -> impl Iterator<Item = &FindingReport> {
        self.findings.iter().chain(self.trials.iter().flat_map(|trial| &trial.findings))
    }
}
