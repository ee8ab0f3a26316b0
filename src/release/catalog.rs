//! What one release ships, read once from an install and small enough to fetch or cache.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Install, InstallError, Version};
use crate::files::path;
use crate::js;
use crate::yaml::Value;

#[derive(Debug, Serialize, Deserialize)]
pub struct Catalog {
    pub version: Version,
    /// The bundles of each profile that DSH creates on first use.
    pub templates: BTreeMap<String, Vec<String>>,
    /// Those of them that say `patchReload: startup`.
    pub startup_templates: Vec<String>,
    /// Bundle lists that earlier releases wrote, and that this one replaces with the template's.
    pub outdated_lists: BTreeMap<String, Vec<String>>,
    /// Bundles that DSH drops from any list.
    pub retired_bundles: Vec<String>,
    pub bundles: BTreeMap<String, ShippedBundle>,
    /// The other packages that DSH finds in its installation when it looks for a bundle.
    pub other_packages: BTreeSet<String>,
    /// The row lists of the shipped presets by id, in releases where presets are folders.
    pub presets: BTreeMap<String, ShippedFile>,
    /// The places in the prompt that DSH keeps for its own sections, by their constants.
    pub section_orders: BTreeMap<String, f64>,
    /// The packages that a row or a plugin finds in the installation: the launcher's, and all that it depends on.
    pub packages: BTreeMap<String, Rc<js::ShippedPackage>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ShippedBundle {
    pub folder: String,
    /// `package.json` and the patch files that it names, by path from `folder`.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ShippedFile {
    /// The package's name, then the path within it.
    pub name: String,
    pub text: String,
}

impl Catalog {
    pub fn read(install: &Install) -> Result<Self, InstallError> {
        let incomplete = |what: &str| InstallError::Incomplete(what.to_owned());
        let version =
            install.manifest(&install.launcher).and_then(|json| json.get("version")?.as_text()?.parse().ok());
        let boot =
            install.package("@deepseek-ai/dsh-app-boot").ok_or_else(|| incomplete("`dsh-app-boot`"))?;
        let source = install.files.read(&path::join(&boot, "lib/index.js")).text();
        let constants =
            js::literal_constants(&source.ok_or_else(|| incomplete("the code of `dsh-app-boot`"))?);
        let templates =
            constants.get("PROFILE_TEMPLATES").ok_or_else(|| incomplete("the table of profiles"))?;

        let (mut bundles, mut other_packages) = (BTreeMap::new(), BTreeSet::new());
        for (name, folder) in visible_packages(install) {
            match read_bundle(install, folder) {
                Some(bundle) => _ = bundles.insert(name, bundle),
                None => _ = other_packages.insert(name),
            }
        }
        Ok(Self {
            version: version.ok_or_else(|| incomplete("the launcher's version"))?,
            templates: bundle_lists(templates),
            startup_templates: (templates.as_map().into_iter().flatten())
                .filter(|(_, template)| template.node.value.get("patchReload") == Some(&"startup".into()))
                .map(|(name, _)| name.to_string())
                .collect(),
            outdated_lists: constants
                .get("INSTALLATION_OWNED_PROFILE_TUPLES")
                .map(bundle_lists)
                .unwrap_or_default(),
            retired_bundles: constants.get("RETIRED_BUNDLES").map(texts).unwrap_or_default(),
            bundles,
            other_packages,
            presets: read_presets(install),
            section_orders: section_orders(install).unwrap_or_default(),
            packages: js::read_shipped(&install.files, &install.launcher),
        })
    }

    /// Makes the catalog stand for any install of its release, and say nothing of this machine.
    pub fn make_portable(&mut self) {
        let folder = |name| format!("/$DSH_INSTALL/{name}");
        for (name, bundle) in &mut self.bundles {
            bundle.folder = folder(name);
        }
        for (name, package) in &mut self.packages {
            *package = Rc::new(package.moved_to(folder(name)));
        }
    }

    /// The bytes that the site serves and the CLI caches. Only the same build can read them back.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_vec(self).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}

fn section_orders(install: &Install) -> Option<BTreeMap<String, f64>> {
    let file = path::join(&install.package("@deepseek-ai/dsh-system-prompt")?, "lib/index.js");
    let table = js::literal_constants(&install.files.read(&file).text()?).remove("SECTION_ORDERS")?;
    let orders = table.as_map()?.iter().filter_map(|(name, field)| match field.node.value {
        Value::Number(order) => Some((name.to_string(), order)),
        _ => None,
    });
    Some(orders.collect())
}

/// Every package that Node finds from the launcher, with its folder. The nearest of a name wins.
fn visible_packages(install: &Install) -> BTreeMap<String, String> {
    let mut packages = BTreeMap::new();
    for modules in path::module_folders(&install.launcher) {
        for entry in install.files.list(&modules).into_iter().filter(|entry| !entry.starts_with('.')) {
            let names = match entry.starts_with('@') {
                true => install
                    .files
                    .list(&path::join(&modules, &entry))
                    .iter()
                    .map(|name| format!("{entry}/{name}"))
                    .collect(),
                false => vec![entry],
            };
            for name in names {
                packages.entry(name).or_insert_with_key(|name| path::join(&modules, name));
            }
        }
    }
    packages
}

fn read_bundle(install: &Install, folder: String) -> Option<ShippedBundle> {
    let read =
        |file: &str| Some((path::join("/", file), install.files.read(&path::join(&folder, file)).text()?));
    let manifest = read("package.json").filter(|(_, text)| text.contains("\"bundle\""))?;
    let json = Value::from_json(&manifest.1).ok()?;
    let patches = json.get("dsh")?.get("bundle")?.get("patch").map(texts).unwrap_or_default();
    let files = patches.iter().filter_map(|file| read(file)).chain([manifest]).collect();
    Some(ShippedBundle { folder, files })
}

fn read_presets(install: &Install) -> BTreeMap<String, ShippedFile> {
    let mut presets = BTreeMap::new();
    for (package, root) in
        [("@deepseek-ai/dsh", "config/agent-presets"), ("@deepseek-ai/dsh-agent-presets", "presets")]
    {
        let Some(folder) = install.package(package) else { continue };
        for id in install.files.list(&path::join(&folder, root)) {
            let file = format!("{root}/{id}/agent.cordis.yml");
            if let Some(text) = install.files.read(&path::join(&folder, &file)).text() {
                presets.insert(id, ShippedFile { name: format!("{package}/{file}"), text });
            }
        }
    }
    presets
}

/// A table of profiles, each a list of bundles or an object with one.
fn bundle_lists(table: &Value) -> BTreeMap<String, Vec<String>> {
    let list = |profile: &Value| texts(profile.get("bundles").unwrap_or(profile));
    table
        .as_map()
        .into_iter()
        .flatten()
        .map(|(name, field)| (name.to_string(), list(&field.node.value)))
        .collect()
}

/// One text or a list of them.
fn texts(value: &Value) -> Vec<String> {
    match value.as_list() {
        Some(items) => items.iter().filter_map(|item| item.value.as_text()).map(str::to_owned).collect(),
        None => value.as_text().map(str::to_owned).into_iter().collect(),
    }
}
