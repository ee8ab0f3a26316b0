//! From a name in the profile's list to a layer: finding the package, admitting it, reading its patches.

use std::rc::Rc;

use super::patch_file::PatchFile;
use super::profile::read_manifest;
use super::{Cause, Document, Fault, Layer, LayerKind, Loader, Place, Profile, Status, compatibility};
use crate::files::{Kind, Sight, path};
use crate::release::{Release, ShippedBundle};
use crate::yaml::{Node, Value};

/// Where a bundle's files are.
enum Package<'a> {
    Shipped(&'a str, &'a ShippedBundle),
    Installed(String),
}

impl Loader<'_> {
    pub(super) fn bundle(&self, profile: &Profile, name: &str, listed: &Place, exemptions: &Value) -> Layer {
        let is_shipped = self.release.catalog.bundles.contains_key(name);
        let mut layer = Layer::new(if is_shipped { LayerKind::Shipped } else { LayerKind::Bundle }, name);
        layer.listed = Some(listed.clone());
        let read = self.find(profile, name, listed).and_then(|package| {
            let manifest = self.file_of(&package, "package.json")?;
            layer.manifest = Some(manifest.clone());
            let files = self.declared_files(name, &manifest, exemptions)?;
            let files =
                files.iter().map(|file| self.patch_file(self.file_of(&package, file), &mut layer.documents));
            files.collect::<Result<Vec<PatchFile>, Fault>>()
        });
        match read {
            Ok(files) => layer.files = files,
            Err(fault) => layer.status = Status::of(fault, self.release.rules.skips_broken_bundles),
        }
        layer
    }

    /// DSH looks in its own installation first, so a copy in the profile never replaces a shipped bundle.
    fn find(&self, profile: &Profile, name: &str, listed: &Place) -> Result<Package<'_>, Fault> {
        let fault = |cause| Err(Fault { cause, place: listed.clone() });
        if let Some((name, bundle)) = self.release.catalog.bundles.get_key_value(name) {
            return Ok(Package::Shipped(name, bundle));
        }
        if self.release.catalog.other_packages.contains(name) {
            return fault(Cause::NotABundle(name.into()));
        }
        let folder = self.launch.profile_folder();
        for package in path::module_folders(&folder).map(|modules| path::join(&modules, name)) {
            let manifest = path::join(&package, "package.json");
            match self.files.kind(&manifest) {
                Kind::File => return Ok(Package::Installed(package)),
                Kind::Unread if self.files.covers(&manifest) => return fault(Cause::NotLoaded),
                _ => {}
            }
        }
        let spec = profile.json.get("dependencies").and_then(|all| all.get(name)?.as_text());
        let may_be_hidden = match self.files.sight(&folder) {
            Sight::Whole => false,
            Sight::Copy => spec.is_some_and(|spec| spec.starts_with("link:")),
            Sight::Partial => true,
        };
        let may_be_shipped = self.release.is_borrowed() && name.starts_with("@deepseek-ai/");
        if may_be_hidden || may_be_shipped {
            return fault(Cause::NotLoaded);
        }
        fault(Cause::BundleMissing(name.into()))
    }

    fn file_of(&self, package: &Package, file: &str) -> Result<Rc<Document>, Fault> {
        let platform = self.launch.platform;
        match package {
            Package::Installed(folder) => self.document(&platform.join(folder, file)),
            Package::Shipped(name, bundle) => {
                let (inner, path) = (platform.join("/", file), platform.join(&bundle.folder, file));
                let text =
                    bundle.files.get(&inner).ok_or_else(|| self.fault_in(&path, Cause::FileMissing))?;
                Ok(self.documents.open(&format!("{name}{inner}"), &path, text.as_bytes()))
            }
        }
    }

    /// The patch files that a manifest names, if DSH admits the package as a bundle.
    fn declared_files(
        &self,
        name: &str,
        manifest: &Rc<Document>,
        exemptions: &Value,
    ) -> Result<Vec<String>, Fault> {
        let fault = |cause, keys: &[&str]| Fault { cause, place: manifest.place_of(keys) };
        let json = read_manifest(manifest)?;
        let bundle = json.get("dsh").and_then(|dsh| dsh.get("bundle"));
        let patch = bundle.and_then(|bundle| bundle.get("patch"));
        // What a borrowed catalog ships is judged by the rules that it was made for.
        let catalog = &self.release.catalog;
        let own = (self.release.is_borrowed() && catalog.bundles.contains_key(name))
            .then(|| Release::of(catalog.clone()));
        let release = own.as_ref().unwrap_or(self.release);
        let rules = release.rules;
        if bundle.is_none() || (patch.is_none() && !rules.allows_patch_lists) {
            return Err(fault(Cause::NotABundle(name.into()), &["dsh", "bundle"]));
        }
        match compatibility::check(&json, exemptions, release) {
            Ok(None) => {}
            Ok(Some(found)) => {
                let first = found.unmet[0].0.clone();
                let keys =
                    if first == "engines.dsh" { ["engines", "dsh"] } else { ["peerDependencies", &first] };
                return Err(fault(Cause::Incompatible(found), &keys));
            }
            Err(words) => return Err(fault(Cause::InvalidRequirements(words), &[])),
        }
        let platforms = bundle.and_then(|bundle| bundle.get("platforms")?.as_list());
        let is_here = |item: &Node| item.value.as_text() == Some(self.launch.platform.name());
        if rules.reads_bundle_platforms && platforms.is_some_and(|all| !all.iter().any(is_here)) {
            return Err(fault(Cause::OtherPlatform(name.into()), &["dsh", "bundle", "platforms"]));
        }
        let files = match patch {
            Some(Value::Text(file)) => Some(vec![file.to_string()]),
            Some(Value::List(items)) if rules.allows_patch_lists => {
                items.iter().map(|item| item.value.as_text().map(str::to_owned)).collect()
            }
            _ => None,
        };
        let unchecked = || patch.filter(|_| !rules.allows_patch_lists).cloned();
        files.ok_or_else(|| fault(Cause::InvalidPatchField(unchecked()), &["dsh", "bundle", "patch"]))
    }
}
