//! Where each input goes in the one tree of files that is inspected.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::input::Body;
use super::{Input, InputId, InputView, Settings};
use crate::compose::{Launch, PastedDump, profile_names};
use crate::evidence::{Evidence, Log};
use crate::files::{Files, Memory, path};
use crate::inspect::Found;
use crate::release::Catalog;

/// The folder of the home that stands for wherever the user keeps `--patch` files.
const ADDED: &str = "(added)";

/// The part of the inputs whose place does not depend on the profile, and so can tell which it is.
pub struct Contents {
    pub home: String,
    pub files: Files,
    pub install: Option<Rc<Catalog>>,
    /// Each with the name of its input.
    pub evidence: Vec<(String, Rc<Evidence>)>,
    /// The profile of the last profile folder that was opened.
    pub opened_profile: Option<String>,
    /// The texts of the files that were opened on their own.
    pub lone_texts: Vec<String>,
    mounts: Vec<Mount>,
}

/// A folder of an input, and where it appears.
#[derive(Clone)]
struct Mount {
    at: String,
    input: InputId,
    root: String,
}

pub struct Layout {
    pub files: Files,
    pub inputs: Vec<InputView>,
    mounts: Vec<Mount>,
}

impl Contents {
    pub fn of(inputs: &BTreeMap<InputId, Input>, settings: &Settings) -> Self {
        let home = settings.home();
        let mut files = Files::default();
        files.mount(&home, Rc::new(Memory::empty().partial()), "");
        let (install, evidence, opened_profile, lone_texts, mounts) = Default::default();
        let mut contents = Self { home, files, install, evidence, opened_profile, lone_texts, mounts };
        for (&input, Input { name, body, .. }) in inputs {
            match body {
                Body::Install(catalog) => contents.install = Some(catalog.clone()),
                Body::Evidence(evidence) => contents.evidence.push((name.clone(), evidence.clone())),
                Body::File(bytes) => contents.lone_texts.push(String::from_utf8_lossy(bytes).into_owned()),
                Body::Tree { source, root, found } => {
                    let place = match found {
                        Found::Home => String::new(),
                        Found::Profiles => "profiles".into(),
                        Found::Profile => {
                            format!("profiles/{}", contents.opened_profile.insert(profile_name(root)))
                        }
                        Found::Package { .. } | Found::Install => continue,
                    };
                    let at = path::join(&contents.home, &place);
                    contents.files.mount(&at, source.clone(), root);
                    contents.mounts.push(Mount { at, input, root: root.clone() });
                }
                Body::Unopened(_) | Body::Unusable(_) => {}
            }
        }
        contents
    }

    /// The last dump that was opened.
    pub fn dump(&self) -> Option<&PastedDump> {
        self.evidence
            .iter()
            .rev()
            .find_map(|(_, it)| if let Evidence::Dump(dump) = &**it { Some(dump) } else { None })
    }

    /// The last log that was opened.
    pub fn log(&self) -> Option<&Log> {
        self.evidence
            .iter()
            .rev()
            .find_map(|(_, it)| if let Evidence::Log(log) = &**it { Some(log) } else { None })
    }

    pub fn own_profiles(&self) -> Vec<String> {
        profile_names(&self.files, &self.home)
    }

    /// The profiles to choose from: the user's, then those that DSH would create.
    pub fn profiles(&self, catalog: &Catalog) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let all = self.own_profiles().into_iter().chain(self.opened_profile.clone());
        all.chain(catalog.templates.keys().cloned()).filter(|name| seen.insert(name.clone())).collect()
    }
}

/// A profile is named by its folder. One at the top of an archive has lost its name.
fn profile_name(root: &str) -> String {
    Some(path::name(root)).filter(|name| !name.is_empty()).unwrap_or("web").to_owned()
}

impl Layout {
    /// Places the packages and the lone files, and adds those that are layers to `launch`.
    pub fn of(inputs: &BTreeMap<InputId, Input>, contents: &Contents, launch: &mut Launch) -> Self {
        let mut layout =
            Self { files: contents.files.clone(), inputs: Vec::new(), mounts: contents.mounts.clone() };
        let lone_package = lone_package(inputs);
        let mut has_own_patch = !contents.mounts.is_empty();
        for (&id, Input { name, body, .. }) in inputs {
            let role = match body {
                Body::Unopened(_) => Err("it has not been read".into()),
                Body::Unusable(reason) => Err(reason.clone()),
                Body::Install(catalog) => Ok(format!("DSH {}", catalog.version)),
                Body::Evidence(evidence) => Ok(evidence.kind().into()),
                Body::Tree { found: Found::Package { name, is_bundle }, source, root } => {
                    let at = package_folder(launch, name, *is_bundle);
                    layout.files.mount(&at, source.clone(), root);
                    layout.mounts.push(Mount { at, input: id, root: root.clone() });
                    Ok(format!("{} `{name}`", if *is_bundle { "bundle" } else { "package" }))
                }
                Body::Tree { found: Found::Profile, root, .. } => {
                    Ok(format!("profile `{}`", profile_name(root)))
                }
                Body::Tree { found: Found::Profiles, .. } => Ok("profiles".into()),
                Body::Tree { .. } => Ok("home".into()),
                Body::File(bytes) => {
                    let placed =
                        layout.place_file(name, bytes, launch, lone_package.as_ref(), &mut has_own_patch);
                    placed.map(|(file, role)| {
                        layout.files.write(&file, bytes.clone());
                        role
                    })
                }
            };
            layout.inputs.push(InputView { id, name: name.clone(), role });
        }
        layout
    }

    /// The path that a lone file gets, and its role there.
    fn place_file(
        &self,
        name: &str,
        bytes: &[u8],
        launch: &mut Launch,
        package: Option<&LonePackage>,
        has_own_patch: &mut bool,
    ) -> Result<(String, String), String> {
        if let Some(package) = package.filter(|package| package.holds(name, bytes)) {
            let folder = package_folder(launch, &package.name, package.is_bundle);
            return Ok((path::join(&folder, package.path_of(name)), format!("part of `{}`", package.name)));
        }
        let in_profile = |file: &str, role: &str| Ok((launch.in_profile(file), role.to_owned()));
        let lower = name.to_lowercase();
        let extension = lower.rsplit('.').next().unwrap_or_default();
        match (lower.as_str(), extension) {
            ("compatibility.json", _) => in_profile("compatibility.json", "version exemptions"),
            ("cordis.yml", _) => in_profile("cordis.yml", "root file"),
            ("settings.yaml", _) => Ok((launch.in_home("settings.yaml"), "settings".into())),
            (_, "env") => Ok((launch.in_home(".env"), "variables".into())),
            (_, "json") => in_profile("package.json", "profile manifest"),
            (_, "js" | "mjs" | "cjs" | "ts" | "mts" | "cts") => in_profile(name, "plugin"),
            (_, "yml" | "yaml" | "txt") if !std::mem::replace(has_own_patch, true) => {
                in_profile("cordis.patch.yml", "profile patch")
            }
            (_, "yml" | "yaml" | "txt") => {
                let numbered =
                    (1..).map(|count| if count == 1 { name.to_owned() } else { format!("{count}-{name}") });
                let mut paths = numbered.map(|name| launch.in_home(&format!("{ADDED}/{name}")));
                let file = paths.find(|file| !launch.patches.contains(file)).unwrap_or_default();
                launch.patches.push(file.clone());
                Ok((file, "`--patch` file".into()))
            }
            _ => Err("it is not a kind of file that DSH reads".into()),
        }
    }

    /// The input that `file` lies in, and its path there.
    pub fn origin(&self, file: &str) -> Option<(InputId, String)> {
        let holders = self.mounts.iter().filter_map(|mount| Some((mount, path::below(file, &mount.at)?)));
        let (mount, rest) = holders.max_by_key(|(mount, _)| mount.at.len())?;
        Some((mount.input, format!("{}{rest}", mount.root.trim_end_matches('/'))))
    }
}

/// Where a package is installed for the profile. A bundle that the profile does not list is put on trial.
fn package_folder(launch: &mut Launch, name: &str, is_bundle: bool) -> String {
    if is_bundle && !launch.trial_bundles.iter().any(|known| known == name) {
        launch.trial_bundles.push(name.to_owned());
    }
    launch.in_profile(&format!("node_modules/{name}"))
}

/// A package's manifest that was opened on its own. The files that it names belong with it.
struct LonePackage {
    name: String,
    is_bundle: bool,
    manifest: String,
}

fn lone_package(inputs: &BTreeMap<InputId, Input>) -> Option<LonePackage> {
    inputs.values().rev().filter(|input| input.name.ends_with(".json")).find_map(|input| {
        let Body::File(bytes) = &input.body else { return None };
        let manifest = String::from_utf8_lossy(bytes).into_owned();
        let Found::Package { name, is_bundle } = Found::of_manifest(&manifest)? else { return None };
        Some(LonePackage { name, is_bundle, manifest })
    })
}

impl LonePackage {
    fn holds(&self, file: &str, bytes: &[u8]) -> bool {
        bytes == self.manifest.as_bytes() || self.mention(file).is_some()
    }

    fn path_of(&self, file: &str) -> &str {
        self.mention(file).unwrap_or("package.json")
    }

    /// The path in the manifest that ends in `file`.
    fn mention(&self, file: &str) -> Option<&str> {
        self.manifest.split('"').find(|text| path::name(text) == file && !text.contains(".."))
    }
}
