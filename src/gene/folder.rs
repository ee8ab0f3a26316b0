//! Finds the Genes, suites, receipts and libraries among the files that the user opened.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::rc::Rc;

use serde_json::Value;

use super::id::Contents;
use super::json;
use super::library::{self, Library};
use super::package::{Gene, MODULE_FILE, Modules, PHENOTYPE_FILE, SUITE_FILE};
use super::suite::Suite;
use crate::files::archive::Format;
use crate::files::{Content, Files, Kind, Memory, path};
use crate::limits::{GENE_DEPTH, GENE_FOLDERS};

/// A Wrapped Gene without `sources` is one of these files.
const CONVENTIONAL: [&str; 3] = ["SKILL.md", "system-prompt.md", "index.ts"];

#[derive(Default)]
pub struct Found {
    /// Each with the suite in its folder.
    pub genes: Vec<(Gene, Option<Suite>)>,
    pub modules: Modules,
    pub suites: Vec<Suite>,
    pub receipts: Vec<Value>,
    pub libraries: Vec<Library>,
    pub problems: Vec<String>,
}

/// `opened` are files by their paths from wherever they were picked.
pub fn find(opened: Vec<(String, Rc<[u8]>)>) -> Found {
    let (archives, plain): (Vec<_>, Vec<_>) =
        opened.into_iter().partition(|(name, _)| !name.contains('/') && Format::of(name).is_some());
    let mut finder =
        Finder { files: Files::of(Rc::new(Memory::of(plain))), found: Found::default(), folders: 0 };
    finder.look("/", "", 0);
    for (name, bytes) in archives {
        match Format::of(&name).map(|format| format.open(Cursor::new(bytes))) {
            Some(Ok(source)) => {
                finder.files = Files::of(source);
                finder.look("/", name.rsplit_once('.').map_or("", |it| it.0.trim_end_matches(".tar")), 1);
            }
            Some(Err(error)) => finder.found.problems.push(format!("`{name}` cannot be opened: {error}")),
            None => {}
        }
    }
    if finder.folders > GENE_FOLDERS {
        finder.found.problems.push(format!("only the first {GENE_FOLDERS} folders were searched"));
    }
    finder.found
}

struct Finder {
    files: Files,
    found: Found,
    folders: usize,
}

impl Finder {
    /// At depth 0 are the files that were picked one by one.
    fn look(&mut self, folder: &str, name: &str, depth: usize) {
        self.folders += 1;
        let files = self.files.clone();
        let has = |file: &str| files.kind(&path::join(folder, file)) == Kind::File;
        if has(library::INDEX) {
            let library = Library::open(|file| self.read(folder, file));
            return self.keep(library, |found, library| found.libraries.push(library));
        }
        if has(PHENOTYPE_FILE) || has(MODULE_FILE) {
            let gene = self.gene(folder, name, &mut Vec::new());
            let suite = has(SUITE_FILE).then(|| self.json(folder, SUITE_FILE));
            let suite =
                suite.transpose().map_err(|problem| self.found.problems.push(problem)).unwrap_or_default();
            return self.keep(gene, |found, gene| found.genes.push((gene, suite)));
        }
        for entry in files.list(folder).iter().filter(|it| !it.starts_with(['.', '_']) || depth == 0) {
            let inner = path::join(folder, entry);
            if files.kind(&inner) != Kind::Folder {
                let read = self.loose(folder, entry, name, depth);
                self.keep(read, |_, ()| {});
            } else if depth < GENE_DEPTH && self.folders <= GENE_FOLDERS && entry != "node_modules" {
                self.look(&inner, entry, depth + 1);
            }
        }
    }

    fn keep<T>(&mut self, read: Result<T, String>, keep: impl FnOnce(&mut Found, T)) {
        match read {
            Ok(it) => keep(&mut self.found, it),
            Err(problem) => self.found.problems.push(problem),
        }
    }

    /// A file that is in no Gene's folder.
    fn loose(&mut self, folder: &str, file: &str, folder_name: &str, depth: usize) -> Result<(), String> {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let name = Some(stem.trim_end_matches(".ir")).filter(|it| *it != "gene").unwrap_or(folder_name);
        let gene = match (extension.to_ascii_lowercase().as_str(), depth) {
            ("wat", _) if self.files.kind(&path::join(folder, &format!("{stem}.wasm"))) == Kind::File => {
                return Ok(());
            }
            ("wasm" | "wat", _) => self.module(folder, file, name)?,
            ("ts" | "mts" | "js" | "mjs" | "cjs", 0) => Gene { name: file.into(), ..Gene::default() },
            ("json", 1) if file == "package.json" => Gene { name: folder_name.into(), ..Gene::default() },
            ("json", _) if depth == 0 || file == SUITE_FILE => {
                let value: Value = self.json(folder, file)?;
                match value.get("ranking") {
                    Some(_) => self.found.receipts.push(value),
                    None => self.found.suites.push(self.json(folder, file)?),
                }
                return Ok(());
            }
            (_, 0) => return Err(format!("`{file}` is not a module, WAT, a suite, a receipt or an archive")),
            _ => return Ok(()),
        };
        self.found.genes.push((gene, None));
        Ok(())
    }

    fn module(&mut self, folder: &str, file: &str, name: &str) -> Result<Gene, String> {
        let bytes = self.read(folder, file)?;
        match file.to_ascii_lowercase().ends_with(".wat") {
            true => Gene::assembled(name, json::text(file, &bytes)?, &mut self.found.modules),
            false => Ok(Gene::bare(name, &bytes, &mut self.found.modules)),
        }
    }

    /// `within` are the Genes whose dependencies have led here.
    fn gene(&mut self, folder: &str, name: &str, within: &mut Vec<String>) -> Result<Gene, String> {
        let names = self.files.list(folder);
        let is_module = |file: &&String| file.ends_with(".wasm") || file.ends_with(".wat");
        let order = |file: &&String| (*file != MODULE_FILE, *file != "gene.wasm", !file.ends_with(".wasm"));
        let file = names.iter().filter(is_module).min_by_key(order);
        let unbuilt = || Ok(Gene { name: name.into(), ..Gene::default() });
        let mut gene = file.map_or_else(unbuilt, |file| self.module(folder, file, name))?;
        if names.iter().any(|file| file == PHENOTYPE_FILE) {
            let phenotype = Value::Object(self.json(folder, PHENOTYPE_FILE)?);
            if name.is_empty() {
                gene.name = phenotype["name"].as_str().unwrap_or_default().into();
            }
            match file {
                Some(file) if file != MODULE_FILE => gene.adopt(phenotype, &mut self.found.modules),
                _ => gene.phenotype = phenotype,
            }
        }
        within.push(name.into());
        for sibling in
            gene.clone().dependencies().filter(|it| !it.contains(['/', '\\']) && !it.starts_with("v2:"))
        {
            self.folders += 1;
            if within.iter().any(|it| it == sibling)
                || within.len() > GENE_DEPTH
                || self.folders > GENE_FOLDERS
            {
                break;
            }
            let other = self.gene(&path::join(path::parent(folder), sibling), sibling, within);
            gene.siblings
                .extend(other.and_then(|it| it.id(&self.found.modules)).map(|id| (sibling.into(), id)));
        }
        within.pop();
        if gene.phenotype["fidelity"] == "Wrapped" {
            gene.wrapped_id = self
                .sources(folder, &gene.phenotype)
                .and_then(|it| gene.id_with(Contents::Sources(&it)).ok());
        }
        Ok(gene)
    }

    fn sources(&self, folder: &str, phenotype: &Value) -> Option<BTreeMap<String, Rc<[u8]>>> {
        let files: Vec<String> = match phenotype.get("sources") {
            Some(listed) => serde_json::from_value(listed.clone()).ok()?,
            None => {
                let mut files = self.files.list(folder);
                files.retain(|file| file != PHENOTYPE_FILE && !file.starts_with('.'));
                Some(files).filter(|it| matches!(&it[..], [only] if CONVENTIONAL.contains(&only.as_str())))?
            }
        };
        let is_plain = |file: &String| {
            !file.contains('\\') && file.split('/').all(|part| !matches!(part, "" | "." | ".."))
        };
        files
            .iter()
            .map(|file| Some((file.clone(), self.read(folder, Some(file).filter(|it| is_plain(it))?).ok()?)))
            .collect()
    }

    fn read(&self, folder: &str, file: &str) -> Result<Rc<[u8]>, String> {
        let file = path::join(folder, file);
        let cause = match self.files.read(&file) {
            Content::Bytes(bytes) => return Ok(bytes),
            Content::Refused(cause) => cause,
            Content::Absent | Content::Unread => "it is not there".into(),
        };
        Err(format!("`{}` cannot be read: {cause}", &file[1..]))
    }

    fn json<T: serde::de::DeserializeOwned>(&self, folder: &str, file: &str) -> Result<T, String> {
        json::read(&path::join(folder, file)[1..], &self.read(folder, file)?)
    }
}
