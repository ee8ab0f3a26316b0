//! The Genes screen's commands, carried out on the library. The page only shows what comes back.

mod standings;
mod view;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::engine::Engine;
use super::folder::{Found, find};
use super::json;
use super::library::{INDEX, Library, Proposal};
use super::package::{Gene, SUITE_FILE};
use super::run::Limits;
use super::sandbox::Sandbox;
use super::suite::{Case, Suite};
pub use standings::{Failure, Place, Standings, Trial};
pub use view::{CaseText, Details, Domain, Listed, SlotView, View};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    pub domain: String,
    pub gene: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    pub focus: Focus,
    /// The time, in ISO 8601.
    pub now: String,
}

/// Each is about the Gene or the domain in focus.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    Look,
    /// Takes the files that come with the request. `as_build` makes their one module the Gene's new build.
    Open {
        as_build: bool,
    },
    Write {
        name: String,
        wat: String,
    },
    /// Takes the contract of the Genes in that domain.
    Join(String),
    Remove,
    Run(String),
    /// Replaces the case `old`, which must still be there. Without it adds one; without `new` removes it.
    SetCase {
        old: Option<(usize, CaseText)>,
        new: Option<CaseText>,
    },
    SetLimits(Limits),
    Rank,
    Install,
    Approve(Box<Proposal>),
    RollBack {
        slot: String,
        entry: usize,
    },
    ExportSuite,
    ExportSlot(String),
    ExportLibrary,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    pub view: View,
    pub trial: Option<Trial>,
    pub standings: Option<Standings>,
    pub news: Option<String>,
    pub problems: Vec<String>,
    /// A file for the user, whose bytes travel beside the reply.
    pub download: Option<String>,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

pub type Stored = BTreeMap<String, Rc<[u8]>>;

#[derive(Default)]
pub struct Desk {
    library: Library,
    /// The library's index as it is stored.
    index: Option<Rc<[u8]>>,
    /// By the digest of a Gene and the limits.
    details: BTreeMap<String, Details>,
}

impl Desk {
    /// Opens the stored library, unless it is the one at hand.
    pub fn restore(&mut self, stored: impl Fn(&str) -> Option<Rc<[u8]>>) -> Result<(), String> {
        let index = stored(INDEX);
        if index != self.index {
            let read = |name: &str| stored(name).ok_or_else(|| format!("`{name}` is missing"));
            let library = index.as_ref().map(|_| Library::open(read)).transpose();
            self.library = library
                .map_err(|cause| format!("the saved library is left untouched: {cause}"))?
                .unwrap_or_default();
            self.index = index;
        }
        Ok(())
    }

    /// The reply, and the library's files if it has changed. A command that fails changes nothing.
    pub fn ask<E: Engine>(
        &mut self,
        sandbox: &mut Sandbox<E>,
        request: Request,
        opened: Vec<(String, Rc<[u8]>)>,
    ) -> (Reply, Option<Stored>) {
        let mut job = Job { library: self.library.clone(), focus: request.focus, reply: Reply::default() };
        let mut stored = None;
        match job.carry_out(sandbox, request.command, &request.now, opened) {
            Err(problem) => job.reply.problems.push(problem),
            Ok(()) if job.library == self.library => {}
            Ok(()) => {
                job.library.tidy();
                let files = stored.insert(job.library.files());
                (self.library, self.index) = (job.library, files.get(INDEX).cloned());
            }
        }
        (Reply { view: self.view(job.focus), ..job.reply }, stored)
    }
}

struct Job {
    library: Library,
    focus: Focus,
    reply: Reply,
}

impl Job {
    fn carry_out<E: Engine>(
        &mut self,
        sandbox: &mut Sandbox<E>,
        command: Command,
        now: &str,
        opened: Vec<(String, Rc<[u8]>)>,
    ) -> Result<(), String> {
        let (library, Focus { domain, gene: name }) = (&mut self.library, self.focus.clone());
        match command {
            Command::Look => {}
            Command::Open { as_build } => self.open(sandbox, find(opened), as_build)?,
            Command::Write { name: new, wat } => {
                let new = new.trim();
                if library.gene(new).is_ok_and(|gene| gene.wat.is_none() || new != name) {
                    return Err(format!("there is a Gene `{new}` already; choose another name"));
                }
                let gene = Gene::assembled(new, wat, &mut library.modules)?;
                self.shelve(gene)?;
            }
            Command::Join(domain) => {
                let rival =
                    library.contestants(&domain).into_iter().next().ok_or("that domain has no Gene")?;
                let contract = ["domain", "inputSchema", "outputSchema", "version"]
                    .map(|key| (key, rival.phenotype[key].clone()));
                let mut gene = library.gene(&name)?.clone();
                gene.adopt(
                    contract.into_iter().chain([("fidelity", "Native".into())]).collect(),
                    &mut library.modules,
                );
                self.shelve(gene)?;
            }
            Command::Remove => library.genes.retain(|gene| gene.name != name),
            Command::Run(input) => {
                let value = serde_json::from_str(&input)
                    .map_err(|error| format!("the input is not JSON: {error}"))?;
                let gene = library
                    .contestants(&domain)
                    .into_iter()
                    .find(|it| it.name == name)
                    .ok_or("that Gene is gone")?;
                let run = sandbox.run_gene(&gene, &library.modules, value, &library.limits)?;
                self.reply.trial = Some(Trial::of(input, run));
            }
            Command::SetCase { old, new } => set_case(library.suites.entry(domain).or_default(), old, new)?,
            Command::SetLimits(limits) => library.limits = limits.checked()?,
            Command::Rank => {
                let contest = sandbox.rank(
                    &library.contestants(&domain),
                    &library.modules,
                    &library.suite(&domain),
                    &library.limits,
                )?;
                let proposals = library.proposals(&domain, &contest.receipt);
                self.reply.standings =
                    Some(Standings { basis: view::basis(library, &domain), proposals, ..contest.into() });
            }
            Command::Install => {
                self.reply.news = Some(format!("`{name}` is in the slot `{}`", library.install(&name, now)?))
            }
            Command::Approve(proposal) => {
                let news = format!(
                    "`{}` is in the slot now, and `{}` is kept",
                    proposal.challenger.name, proposal.installed
                );
                library.approve(*proposal, now)?;
                self.reply.news = Some(news);
            }
            Command::RollBack { slot, entry } => library.roll_back(&slot, entry, now)?,
            Command::ExportSuite => {
                (self.reply.download, self.reply.bytes) =
                    (Some(SUITE_FILE.into()), json::pretty(&library.suite(&domain)).into());
            }
            Command::ExportSlot(slot) => {
                let gene = &library
                    .slots
                    .get(&slot)
                    .and_then(|history| history.last())
                    .ok_or("that slot is gone")?
                    .gene;
                let suite = Some(library.suite(gene.domain())).filter(|it| !it.test_cases.is_empty());
                let files = gene
                    .files(&library.modules)?
                    .into_iter()
                    .chain(suite.map(|it| (SUITE_FILE, json::pretty(&it).into())));
                let folder = super::library::folder_name(&slot);
                self.offer_zip(
                    &folder,
                    files.map(|(file, bytes)| (format!("{folder}/{file}"), bytes.into())).collect(),
                )?;
            }
            Command::ExportLibrary => self.offer_zip("gene-library", self.library.files())?,
        }
        Ok(())
    }

    fn shelve(&mut self, gene: Gene) -> Result<(), String> {
        let name = self.library.shelve(gene);
        self.focus = Focus { domain: self.library.gene(&name)?.domain().into(), gene: name };
        Ok(())
    }

    fn open<E: Engine>(
        &mut self,
        sandbox: &mut Sandbox<E>,
        found: Found,
        as_build: bool,
    ) -> Result<(), String> {
        let Found { mut genes, modules, suites, receipts, libraries, problems } = found;
        if problems.is_empty() && genes.len() + suites.len() + receipts.len() + libraries.len() == 0 {
            return Err("no Gene was found there: a Gene is a `.wasm` or `.wat` file, or a folder with a `phenotype.json`".into());
        }
        self.reply.problems = problems;
        self.library.modules.0.extend(modules.0);
        if as_build && let [(gene, _)] = &mut genes[..] {
            gene.name = self.focus.gene.clone();
        }
        let mut news = Vec::new();
        for library in libraries {
            self.library.absorb(library);
            news.push("the library is imported".to_owned());
        }
        for (gene, suite) in genes.into_iter().rev() {
            self.shelve(gene)?;
            // A challenger's own cases do not change the suite that it is judged on.
            if let Some(suite) =
                suite.filter(|_| self.library.suite(&self.focus.domain).test_cases.is_empty())
            {
                self.library.suites.insert(self.focus.domain.clone(), suite);
            }
        }
        for suite in suites {
            let added = self.library.suites.entry(self.focus.domain.clone()).or_default().absorb(suite);
            news.push(format!("cases added to the suite: {added}"));
        }
        self.library.suites.values().try_for_each(Suite::check)?;
        for receipt in receipts {
            let (verification, contest) = sandbox.verify(receipt)?;
            self.reply.standings = Some(Standings { verification: Some(verification), ..contest.into() });
        }
        self.reply.news = Some(news.join("; ")).filter(|it| !it.is_empty());
        Ok(())
    }

    fn offer_zip(&mut self, name: &str, files: Stored) -> Result<(), String> {
        let write = || {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (name, bytes) in files {
                zip.start_file(name, zip::write::SimpleFileOptions::default())?;
                zip.write_all(&bytes)?;
            }
            zip.finish()
        };
        self.reply.bytes = write().map_err(|error| error.to_string())?.into_inner();
        self.reply.download = Some(format!("{name}.zip"));
        Ok(())
    }
}

fn set_case(suite: &mut Suite, old: Option<(usize, CaseText)>, new: Option<CaseText>) -> Result<(), String> {
    let cases = &mut suite.test_cases;
    let range = match old {
        None => cases.len()..cases.len(),
        Some((at, old)) if cases.get(at).map(CaseText::from).as_ref() == Some(&old) => at..at + 1,
        Some(_) => return Err("that case has been changed meanwhile".into()),
    };
    let parse = |what: &str, text: &str| {
        serde_json::from_str::<Value>(text).map_err(|error| format!("{what} is not JSON: {error}"))
    };
    let edited = |CaseText { input, expected, .. }| -> Result<Case, String> {
        let expected = Some(expected.trim()).filter(|it| !it.is_empty());
        let expected_output = expected.map(|it| parse("the expected output", it)).transpose()?;
        Ok(Case {
            input: parse("the input", &input)?,
            expected_output,
            ..cases[range.clone()].first().cloned().unwrap_or_default()
        })
    };
    let new = new.map(edited).transpose()?;
    cases.splice(range, new);
    suite.check()
}
