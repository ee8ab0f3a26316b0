//! A home and a launch, from `tests/cases` or written inline.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Dsh, in_repository};

/// Paths are relative to the case's folder, which is the working directory. The DSH home is `home/`.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub dsh: Dsh,
    pub files: BTreeMap<String, Vec<u8>>,
    /// Symbolic links and their targets.
    pub links: BTreeMap<String, String>,
    pub profile: String,
    /// The `--patch` files.
    pub patches: Vec<String>,
    /// The app's own arguments.
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// The rows whose live config a boot records. `preset/id` is a preset's row.
    pub watch: Vec<String>,
    pub story: Story,
    /// The working directory and the user's home folder, from the scratch folder.
    pub folders: [&'static str; 2],
}

/// The model-written labels of a stored case. They are empty for an inline one.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Story {
    /// The user's change.
    pub edit: Option<Edit>,
    /// What the user expected, as partial rows: `{row, state, config, ...}`.
    pub expect: Vec<Value>,
    /// DSH started and all of `expect` held.
    pub effective: bool,
    /// The root cause, or `none`.
    pub cause: String,
    /// Further faults, or the same one seen downstream.
    #[serde(default)]
    pub also: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Edit {
    pub file: String,
    pub line: u32,
}

impl Case {
    /// An empty home, so DSH's stock profile, with the arguments that let it boot unattended.
    pub fn new(dsh: Dsh, profile: &str) -> Self {
        let args = match profile {
            "web" => vec!["--no-open".into()],
            "headless" => vec!["-".into()],
            _ => Vec::new(),
        };
        Self {
            name: profile.into(),
            dsh,
            files: BTreeMap::new(),
            links: BTreeMap::new(),
            profile: profile.into(),
            patches: Vec::new(),
            args,
            env: BTreeMap::from([("DSH_TELEMETRY_DISABLED".into(), "1".into())]),
            watch: Vec::new(),
            story: Story::default(),
            folders: ["case/", "user"],
        }
    }

    /// Every case of `tests/cases`.
    pub fn all(dsh: Dsh) -> Vec<Self> {
        let folders = in_repository("tests/cases").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut folders: Vec<_> = folders.filter(|folder| folder.is_dir()).collect();
        folders.sort();
        folders
            .iter()
            .map(|folder| Self::stored(dsh, folder.file_name().unwrap().to_str().unwrap()))
            .collect()
    }

    /// The case in `tests/cases/<name>`.
    pub fn stored(dsh: Dsh, name: &str) -> Self {
        let mut case = Self::new(dsh, "").named(name).folder("", &in_repository("tests/cases").join(name));
        let mut json: Value = serde_json::from_slice(&case.files.remove("case.json").unwrap()).unwrap();
        for (key, value) in json["versions"][dsh.0].as_object().cloned().unwrap_or_default() {
            json[key] = value;
        }
        case.profile = String::deserialize(&json["profile"]).unwrap();
        case.patches = Vec::deserialize(&json["patches"]).unwrap();
        case.args = Vec::deserialize(&json["args"]).unwrap();
        case.env = BTreeMap::deserialize(&json["env"]).unwrap();
        case.story = Story::deserialize(&json).unwrap();
        case.watch =
            case.story.expect.iter().map(|want| String::deserialize(&want["row"]).unwrap()).collect();
        case
    }

    /// With the working directory, a git root, and the user's home inside the DSH home, where steps can write.
    pub fn in_project(self) -> Self {
        Self { folders: ["case/home/project", "case/home/user"], ..self }.file("home/project/.git/HEAD", "")
    }

    /// The name that failures are reported under.
    pub fn named(self, name: impl ToString) -> Self {
        Self { name: name.to_string(), ..self }
    }

    pub fn file(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(path.into(), bytes.as_ref().into());
        self
    }

    pub fn link(mut self, path: &str, target: &str) -> Self {
        self.links.insert(path.into(), target.into());
        self
    }

    /// Adds what is in `folder` on disk under `at`.
    pub fn folder(self, at: &str, folder: &Path) -> Self {
        folder.read_dir().unwrap().map(Result::unwrap).fold(self, |case, entry| {
            let path = Path::new(at).join(entry.file_name());
            let path = &path.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/");
            match entry.path().read_link() {
                Ok(target) => case.link(path, target.to_str().unwrap()),
                Err(_) if entry.path().is_dir() => case.folder(path, &entry.path()),
                Err(_) => case.file(path, fs::read(entry.path()).unwrap()),
            }
        })
    }

    /// The case's path of a file in the profile's folder.
    pub fn in_profile(&self, relative: &str) -> String {
        format!("home/profiles/{}/{relative}", self.profile)
    }

    pub fn profile_file(self, relative: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.in_profile(relative);
        self.file(&path, bytes)
    }

    pub fn profile_patch(self, text: impl AsRef<[u8]>) -> Self {
        self.profile_file("cordis.patch.yml", text)
    }

    pub fn home_patch(self, text: impl AsRef<[u8]>) -> Self {
        self.file("home/cordis.patch.yml", text)
    }

    /// Adds a file and passes it as the last `--patch`.
    pub fn overlay(mut self, path: &str, text: impl AsRef<[u8]>) -> Self {
        self.patches.push(path.into());
        self.file(path, text)
    }

    /// Switches off the row without which 0.1.5-rc.1's wheel cannot start `web` or `headless`.
    pub fn bootable(self) -> Self {
        match (self.dsh, self.profile.as_str()) {
            (Dsh::V015, "web" | "headless") => {
                self.overlay("wheel-fix.yml", "- id: session-title-llm\n  disabled: true\n")
            }
            _ => self,
        }
    }

    /// Installs a bundle of one patch file in the profile, and lists it last.
    pub fn bundle(self, name: &str, patch: impl AsRef<[u8]>) -> Self {
        let manifest = json!({
            "name": name, "version": "1.0.0", "type": "module",
            "dsh": { "bundle": { "patch": "./cordis.patch.yml" } },
        });
        self.profile_file(&format!("node_modules/{name}/package.json"), format!("{manifest:#}\n"))
            .profile_file(&format!("node_modules/{name}/cordis.patch.yml"), patch)
            .listing(name)
    }

    /// Adds a package to the profile's dependencies and to the end of its bundle list.
    pub fn listing(self, name: &str) -> Self {
        let mut manifest = match self.files.get(&self.in_profile("package.json")) {
            Some(bytes) => serde_json::from_slice(bytes).unwrap(),
            None => {
                let stock = self.dsh.release().catalog.templates.get(&self.profile).cloned();
                json!({ "private": true, "dsh": { "profile": { "bundles": stock.unwrap_or_default() } } })
            }
        };
        manifest["dependencies"][name] = "*".into();
        manifest["dsh"]["profile"]["bundles"].as_array_mut().unwrap().push(name.into());
        self.profile_file("package.json", format!("{manifest:#}\n"))
    }

    pub fn variable(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    pub fn watching(mut self, row: &str) -> Self {
        self.watch.push(row.into());
        self
    }

    /// `--profile` and `--patch`, which DSH and our CLI spell alike.
    pub(super) fn launch_options(&self) -> Vec<&str> {
        let patches = self.patches.iter().flat_map(|patch| ["--patch", patch]);
        ["--profile", &self.profile].into_iter().chain(patches).collect()
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.dsh)
    }
}
