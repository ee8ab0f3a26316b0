//! Our YAML dialect and version ranges against the js-yaml and semver that DSH ships.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use dsh_whatif::files::{Files, Kind, path};
use dsh_whatif::release::satisfies;
use dsh_whatif::yaml::{self, Problem, Value};
use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::common::{Dsh, check_all, in_repository, same_text, sweep};
use crate::generate::{range, text};

fn ask<Answer: DeserializeOwned>(oracle: &str, questions: &[impl Serialize]) -> Vec<Answer> {
    let (install, folder) = (Dsh::V021.install(), tempfile::tempdir().unwrap());
    for name in ["js-yaml", "semver"] {
        copy(&install.files, &install.package(name).unwrap(), &folder.path().join(name));
    }
    let input = folder.path().join("questions.json");
    fs::write(&input, serde_json::to_vec(questions).unwrap()).unwrap();
    let mut node = Command::new("node");
    node.arg(in_repository("tests/oracle/libraries.cjs")).arg(oracle).env("NODE_PATH", folder.path());
    let output = node.stdin(File::open(input).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn copy(files: &Files, from: &str, to: &Path) {
    if files.kind(from) == Kind::Folder {
        fs::create_dir(to).unwrap();
        files.list(from).iter().for_each(|name| copy(files, &path::join(from, name), &to.join(name)));
    } else {
        fs::write(to, files.read(from).text().unwrap()).unwrap();
    }
}

/// Each text is read and written back, or rejected, in js-yaml's own words.
fn read_alike(mut texts: Vec<String>) {
    // The smallest failure is the one to read.
    texts.sort_by_key(String::len);
    let answers: Vec<String> = ask("yaml", &texts);
    check_all(0..texts.len(), |&at| {
        let ours = match yaml::parse(&texts[at]) {
            Ok(node) => yaml::write(&Value::list([node.value])) + "\n",
            // We say that we cannot hold these, where js-yaml builds a cycle or half a character.
            Err(error) if matches!(error.problem, Problem::Cycle | Problem::Limit) => return Ok(()),
            Err(_) if is_garbled(&texts[at], &answers[at]) => return Ok(()),
            Err(error) => error.as_dsh_prints(&texts[at]),
        };
        same_text(&format!("{:?}", texts[at]), &answers[at], &ours)
    });
}

/// Whether js-yaml rejects the text but crashes, or loses count of its lines, while saying where.
fn is_garbled(text: &str, answer: &str) -> bool {
    let is_misplaced = text.contains("!<") || answer.lines().next().is_some_and(|line| line.contains(":-"));
    answer.starts_with("TypeError") || (answer.starts_with("YAMLException") && is_misplaced)
}

fn seeded<T>(generate: impl Fn(&mut Rng) -> T) -> Vec<T> {
    (0..sweep(5_000, 100_000)).map(|seed| generate(&mut Rng::with_seed(seed))).collect()
}

#[test]
fn documents() {
    read_alike(seeded(text::document));
}

#[test]
fn documents_with_slips() {
    read_alike(seeded(|rng| {
        let document = text::document(rng);
        text::with_slips(rng, document)
    }));
}

#[test]
fn jumbles_of_syntax() {
    read_alike(seeded(text::jumble));
}

#[test]
fn version_ranges() {
    let mut questions = seeded(|rng| (range::version(rng), range::range(rng)));
    questions.sort_by_key(|(_, range)| range.len());
    let answers: Vec<bool> = ask("semver", &questions);
    assert!(answers.iter().filter(|&&admits| admits).count() > answers.len() / 10);
    check_all(0..questions.len(), |&at| {
        let (version, range) = &questions[at];
        match satisfies(&version.parse().unwrap(), range) == answers[at] {
            true => Ok(()),
            false => Err(format!("for {version} in {range:?}, semver says {}", answers[at])),
        }
    });
}
