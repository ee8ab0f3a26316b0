//! What DSH printed as it started, read without any file: the causes that it proves, and those that it leaves open.

mod sentences;
mod subjects;
mod text;

use foldhash::HashSet;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::boot::{Seen, Sighting};
use crate::explain::listed;
use crate::inspect::{FindingReport, Outcome};
use crate::release::Version;
use crate::secrets;
use sentences::{SENTENCES, Sentence};
use subjects::{Fate, Subject};
use text::{Match, Pasted};

pub struct Log {
    pub outcome: Outcome,
    /// What stopped DSH first.
    pub symptoms: Vec<Symptom>,
    pub sightings: Vec<Sighting>,
    pub dsh: Option<Version>,
    /// Whether it has words that only releases up to 0.1.5 print.
    pub is_strict: bool,
    pub profile: Option<String>,
}

/// One thing that went wrong in a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Symptom {
    /// `None` if it takes the files to tell which of `suspects` it is.
    pub rule: Option<String>,
    pub suspects: Vec<String>,
    pub message: String,
    pub help: String,
    pub is_fatal: bool,
    /// Ids, or modules where DSH gives no id.
    pub rows: Vec<String>,
    /// A place that DSH names, spelt as on its machine.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The same fault as the files show it, or why they do not.
    pub finding: Option<FindingReport>,
    pub note: Option<String>,
    /// The package that it is about.
    #[serde(skip)]
    pub(super) package: Option<String>,
    /// Whether DSH's own installation is at fault.
    #[serde(skip)]
    is_installs: bool,
}

impl Symptom {
    fn new(rules: &[&str], message: String, help: impl Into<String>) -> Self {
        let suspects: Vec<_> = rules.iter().map(|rule| (*rule).to_owned()).collect();
        let rule = suspects.first().filter(|_| suspects.len() == 1).cloned();
        Self { rule, suspects, message, help: help.into(), ..Self::default() }
    }
}

/// How far after a row's name its error starts: `failed to import: Error [ERR_MODULE_NOT_FOUND]: `.
const NEAR: usize = 120;

impl Log {
    pub fn read(pasted: &str) -> Self {
        let text = Pasted::new(pasted);
        let subjects = subjects::subjects(&text);
        let mut sentences = sentences_in(&text).into_iter().peekable();
        let (mut symptoms, mut sightings, mut waiting) = (Vec::new(), Vec::new(), Vec::new());
        // Node repeats each error as the cause of the next.
        let mut told = HashSet::default();
        let opening = Subject::default();
        for (at, subject) in [&opening].into_iter().chain(&subjects).enumerate() {
            let end = subjects.get(at).map_or(text.flat.len(), |next| next.start).max(subject.end);
            let detail = text.flat[subject.end..end].trim_start();
            let is_row = at > 0 && subject.id.as_deref() != Some("include") && !detail.is_empty();
            // Node quotes the source before the error of a module that does not link.
            let reach = if detail.starts_with("failed to import") { end } else { end - detail.len() + NEAR };
            let is_own = |(_, found): &(_, Match)| found.start < end.min(reach);
            if let Fate::Waits(missing) = &subject.fate {
                waiting.push(subject);
                sightings.push(sighting(subject, Seen::Pending(missing.clone())));
            } else if is_row {
                let own = sentences.next_if(is_own);
                told.extend(own.iter().map(|(sentence, found)| identity(sentence, found)));
                let (symptom, seen) = about(subject, detail, own);
                sightings.extend((subject.fate != Fate::Dropped).then(|| sighting(subject, seen)));
                symptoms.push(symptom);
            }
            while let Some((sentence, found)) = sentences.next_if(|(_, found)| found.start < end) {
                if told.insert(identity(sentence, &found)) {
                    symptoms.push(Symptom { is_fatal: sentence.is_fatal, ..worded(sentence, &found, "DSH") });
                }
            }
        }
        let is_browser = text.has("web boot:");
        sightings.retain(|_| !is_browser);
        symptoms.extend(wall(&waiting, is_browser));
        symptoms.extend(crash(&text).filter(|_| !symptoms.iter().any(|it| it.is_fatal)));
        let mut seen = HashSet::default();
        symptoms.retain(|it| seen.insert(it.message.clone()));
        symptoms.sort_by_key(|it| (!it.is_fatal, it.is_installs));
        let is_refused =
            ["startup failed:", "plugin tree failed to load"].iter().any(|words| text.has(words));
        let word =
            |template| text.find(template).into_iter().find_map(|found| Some(found.holes.first()?.1.clone()));
        let dsh = word("dshVersion: '{dsh}'").or_else(|| word("is incompatible with dsh {dsh}:"));
        Self {
            outcome: match is_refused || symptoms.iter().any(|it| it.is_fatal) {
                true => Outcome::Failed,
                false if word("warning: {count} entr").is_some() => Outcome::Started,
                false => Outcome::Unknown,
            },
            symptoms,
            sightings,
            dsh: dsh.and_then(|version| version.parse().ok()),
            is_strict: ["failed to apply loader entry", "load: dsh:"].iter().any(|words| text.has(words)),
            profile: ["profile: '{name}'", "--profile {name}", "/profiles/{name}/", "\\profiles\\{name}\\"]
                .into_iter()
                .filter_map(word)
                .find(|name| {
                    name != "node_modules" && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
                }),
        }
    }
}

/// Every known sentence in the order of the text, and none inside another.
fn sentences_in(text: &Pasted) -> Vec<(&'static Sentence, Match)> {
    let of = |sentence: &'static Sentence| {
        sentence.says.iter().flat_map(|template| text.find(template)).map(move |found| (sentence, found))
    };
    let has_line = |found: &Match| found.get("line").is_none_or(|line| line.parse::<u32>().is_ok());
    let mut all: Vec<_> = SENTENCES.iter().flat_map(of).filter(|(_, found)| has_line(found)).collect();
    all.sort_by_key(|(_, found)| found.start);
    all.dedup_by(|(_, later), (_, earlier)| {
        later.start < earlier.end
            || (later.start < earlier.end + NEAR && text.flat[later.start..].starts_with("is not"))
    });
    all
}

fn identity(sentence: &Sentence, found: &Match) -> String {
    worded(sentence, found, "").message
}

fn sighting(subject: &Subject, seen: Seen) -> Sighting {
    Sighting { id: subject.id.clone(), module: subject.module.clone(), seen }
}

fn name_of(subject: &Subject) -> String {
    shown(subject.id.as_ref().or(subject.module.as_ref()).map_or("", String::as_str))
}

/// Text from the log, short enough for a sentence and without its secrets.
fn shown(text: &str) -> String {
    const LONGEST: usize = 240;
    let text = text.split(" but got ").next().unwrap_or_default();
    let safe = secrets::mask_text(&text[..text.floor_char_boundary(4 * LONGEST)]).replace('`', "'");
    safe.char_indices().nth(LONGEST).map_or_else(|| safe.clone(), |(end, _)| format!("{}…", &safe[..end]))
}

fn worded(sentence: &Sentence, found: &Match, who: &str) -> Symptom {
    let hole = |name: &str| {
        let text = found.get(name)?;
        Some(shown(if name == "file" {
            text.trim_start_matches("overlay").trim_start_matches("patches").trim()
        } else {
            text
        }))
    };
    let filled = |template: &str| {
        let part = |part: &str| match part.split_once('}') {
            Some((name, after)) => hole(name).unwrap_or_else(|| who.to_owned()) + after,
            None => part.to_owned(),
        };
        template.split('{').map(part).collect::<String>()
    };
    Symptom {
        rows: hole("id").into_iter().collect(),
        file: hole("file"),
        line: hole("line").and_then(|line| line.parse().ok()),
        package: hole("bundle").or_else(|| hole("package")),
        ..Symptom::new(sentence.rules, filled(sentence.message), filled(sentence.help))
    }
}

/// The symptom of a row that failed or of a bundle that was dropped. `detail` is all that DSH says of it.
fn about(subject: &Subject, detail: &str, own: Option<(&Sentence, Match)>) -> (Symptom, Seen) {
    let (who, first_line) =
        (format!("`{}`", name_of(subject)), detail.lines().next().unwrap_or_default().trim());
    let named = detail.lines().take(6).find(|line| line.contains("Error")).unwrap_or(first_line).trim();
    let error = shown(named.trim_start_matches("failed to import").trim_start_matches(':').trim());
    let is_import = subject.fate == Fate::NotImported || first_line.starts_with("failed to import");
    let is_in_expression = detail.lines().take(8).any(|line| line.contains("at interpolate ("));
    let mut symptom = match &own {
        _ if is_in_expression => Symptom::new(
            &["expression-error"],
            format!("a `!!js` in the `config` of {who} throws: {error}"),
            "mend the expression; a variable that is not set is `undefined`",
        ),
        Some((sentence, found)) => worded(sentence, found, &who),
        None if is_import && error.is_empty() => Symptom::new(
            &["module-not-found", "expression-value"],
            format!(
                "{who} never started: its module is missing or exports no plugin, or its `disabled` changed value"
            ),
            "check the row's `name`",
        ),
        None if is_import => Symptom::new(
            &["module-not-found"],
            format!("{who} cannot be imported: {error}"),
            "update or reinstall the plugin, or disable the row",
        ),
        None => Symptom::new(
            &["expression-error", "invalid-config", "failed-in-run"],
            format!("{who} fails as it starts: {error}"),
            "look for a `!!js` in the row's `config`; if there is none, update the plugin or disable the row",
        ),
    };
    let importer = own.as_ref().and_then(|(_, found)| found.get("importer"));
    let is_shipped = subject.module.as_ref().is_some_and(|module| module.starts_with("@deepseek-ai/"));
    if let Some(importer) = importer.filter(|importer| !importer.ends_with(['/', '\\'])) {
        symptom.is_installs = is_shipped && !importer.contains("profiles");
        if symptom.is_installs {
            symptom.help = "this install of DSH is incomplete, as its Python wheels are: install it from npm, or disable the row".into();
        } else if symptom.package.as_ref().is_some_and(|name| name.starts_with("@deepseek-ai/")) {
            symptom.help = "move the plugin into the profile's folder or, if it is linked, list that package in its `peerDependencies`".into();
        }
    }
    let is_plugins = symptom.suspects.iter().any(|rule| rule == "failed-in-run");
    let seen = if is_plugins { Seen::Threw(error) } else { Seen::Failed(symptom.message.clone()) };
    let (rows, package) = match (&subject.fate, &subject.id) {
        (Fate::Dropped, None) => (Vec::new(), subject.module.clone()),
        _ => (vec![name_of(subject)], symptom.package.clone()),
    };
    (Symptom { rows, package, is_fatal: subject.is_required, ..symptom }, seen)
}

/// One symptom for all the rows that wait. Which of their services is the root, no log says.
fn wall(waiting: &[&Subject], is_browser: bool) -> Option<Symptom> {
    let mut wanted: IndexMap<String, usize, foldhash::fast::FixedState> = IndexMap::default();
    for subject in waiting {
        if let Fate::Waits(missing) = &subject.fate {
            missing.iter().for_each(|name| *wanted.entry(shown(name)).or_default() += 1);
        }
    }
    wanted.sort_by(|_, a, _, b| b.cmp(a));
    let (mut seen, services) = (HashSet::default(), Vec::from_iter(wanted.keys()));
    let rows: Vec<_> =
        waiting.iter().map(|it| name_of(it)).filter(|name| seen.insert(name.clone())).collect();
    let verb = if rows.len() == 1 { "waits" } else { "wait" };
    let what = if services.is_empty() { "a service".into() } else { listed(&services) };
    let message = format!("{} {verb} for {what}", listed(&rows));
    let symptom = match waiting.first()? {
        _ if is_browser => Symptom::new(
            &["failed-in-run"],
            format!("in the browser, {message}"),
            "update or remove these plugins: their browser halves need services that this DSH's page lacks",
        ),
        _ if wanted.contains_key("required") || wanted.contains_key("optional") => Symptom::new(
            &["missing-service"],
            message,
            "write `inject` as a list of services: DSH takes `required` and `optional` for the names of two",
        ),
        _ => Symptom::new(
            &["missing-service", "isolated-service", "expression-value", "string-not-boolean"],
            message,
            "see to the provider, not to these rows: it failed, is disabled or isolated, or its bundle is not listed",
        ),
    };
    Some(Symptom { rows, is_fatal: waiting.iter().any(|it| it.is_required), ..symptom })
}

/// An error that ended DSH and belongs to no row.
fn crash(text: &Pasted) -> Option<Symptom> {
    let templates = [
        "fatal load failure: {error…}",
        "fatal uncaught exception: {error…}",
        "host preparation failed: {error…}",
    ];
    let found = templates.into_iter().flat_map(|template| text.find(template)).next()?;
    let message = format!("an error outside any row ended DSH: {}", shown(found.get("error")?));
    let help = "look in the stack trace for a plugin's folder, and disable that plugin";
    Some(Symptom { is_fatal: true, ..Symptom::new(&["failed-in-run"], message, help) })
}
