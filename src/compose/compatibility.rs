//! The version check: whether a package declares that it works with this DSH.

use crate::release::{Release, Version, VersionCheck, satisfies};
use crate::yaml::{Map, Value};

/// A package whose requirements this DSH does not meet.
#[derive(Clone, Debug)]
pub struct Incompatibility {
    /// `name@version`, as `compatibility.json` keys it.
    pub package: String,
    pub dsh: Version,
    /// Each unmet range, under `engines.dsh` or the peer's name.
    pub unmet: Vec<(String, String)>,
    check: VersionCheck,
}

/// Checks a package's manifest. `exemptions` is the profile's `compatibility.json`.
///
/// The error is DSH's wording for a manifest that it cannot check.
pub fn check(
    manifest: &Value,
    exemptions: &Value,
    release: &Release,
) -> Result<Option<Incompatibility>, String> {
    let unmet = unmet_ranges(manifest, release)?;
    if unmet.is_empty() {
        return Ok(None);
    }
    let identity = |field: &str| {
        let text = manifest.get(field).and_then(Value::as_text).filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| {
            format!("Plugin manifest {field} must be a non-empty string when dsh requirements are unmet")
        })
    };
    let (name, version) = (identity("name")?, identity("version")?);
    let package = format!("{name}@{version}");
    let is_exempt =
        is_package_name(name) && Version::parse(version).is_ok() && grants(exemptions.get(&package), release);
    let check = release.rules.version_check;
    Ok((!is_exempt).then(|| Incompatibility { package, dsh: release.version.clone(), unmet, check }))
}

fn unmet_ranges(manifest: &Value, release: &Release) -> Result<Vec<(String, String)>, String> {
    let mut ranges = match release.rules.version_check {
        VersionCheck::None => Vec::new(),
        check => requirements(manifest, check == VersionCheck::EnginesOrPeers)?,
    };
    ranges.retain(|(_, range)| !satisfies(&release.version, range));
    Ok(ranges)
}

/// The ranges of DSH versions that a manifest asks for, each under `engines.dsh` or a peer's name.
pub fn requirements(manifest: &Value, reads_engines: bool) -> Result<Vec<(String, String)>, String> {
    let table = |field: &str| -> Result<Option<&Map>, String> {
        let malformed = || format!("Plugin manifest {field} must be an object");
        manifest.get(field).map(|value| value.as_map().ok_or_else(malformed)).transpose()
    };
    let mut ranges = Vec::new();
    let engines = if reads_engines { table("engines")? } else { None };
    if let Some(field) = engines.and_then(|engines| engines.get("dsh")) {
        let range = field.node.value.as_text().ok_or("Plugin manifest engines.dsh must be a string")?;
        ranges.push(("engines.dsh".to_owned(), range.to_owned()));
    } else {
        for (name, field) in table("peerDependencies")?.into_iter().flatten() {
            let Some(range) = field.node.value.as_text() else {
                let name = Value::Text(name.clone()).to_json();
                return Err(format!("Plugin manifest peerDependencies[{name}] must be a string"));
            };
            let is_dsh = &**name == "@deepseek-ai/dsh" || name.starts_with("@deepseek-ai/dsh-");
            if is_dsh && !matches!(range, "workspace:*" | "workspace:^" | "workspace:~") {
                ranges.push((name.to_string(), range.to_owned()));
            }
        }
    }
    Ok(ranges)
}

/// One inexact version voids the whole record.
fn grants(record: Option<&Value>, release: &Release) -> bool {
    let exact = |item: &crate::yaml::Node| Version::parse(item.value.as_text()?).ok();
    let versions =
        record.and_then(Value::as_list).and_then(|items| items.iter().map(exact).collect::<Option<Vec<_>>>());
    versions.is_some_and(|versions| versions.contains(&release.version))
}

fn is_package_name(name: &str) -> bool {
    let is_word = |word: &str| {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        word.starts_with(is_plain) && word.chars().all(|c| is_plain(c) || "._-".contains(c))
    };
    match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, name)) => is_word(scope) && is_word(name),
        None => is_word(name),
    }
}

impl Incompatibility {
    pub fn as_dsh_prints(&self) -> String {
        let Self { package, dsh, unmet, check } = self;
        let what = if *check == VersionCheck::Peers { "peerDependencies" } else { "requirements" };
        let unmet =
            Value::map(unmet.iter().map(|(name, range)| (name.as_str(), range.as_str().into()))).to_json();
        format!(
            "Plugin {package} is incompatible with dsh {dsh}: {what} {unmet}. Running it may cause crashes or data loss. \
             Update the plugin or install a plugin version compatible with this dsh runtime. To accept this risk explicitly, \
             grant the exact-version exemption for {package} on dsh {dsh} with `dsh plugin allow-version` or the plugin \
             manager, then retry the installation or restart dsh. Exact-version exemption: not active."
        )
    }
}
