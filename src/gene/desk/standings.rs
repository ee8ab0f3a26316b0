//! A run and a ranking as the Genes screen shows them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::files::{DiffLine, diff};
use crate::gene::arena::{Contest, Form};
use crate::gene::{Outcome, Proposal, Run, Verification, json};

/// What is shown of a failed case: lines of each side, and characters of a line.
const SHOWN_LINES: usize = 2000;
const SHOWN_WIDTH: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub input: String,
    /// Without its output, which is here as text.
    pub run: Run,
    pub output: Option<String>,
    pub declines: bool,
    pub milliseconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    pub basis: String,
    pub cases: usize,
    pub places: Vec<Place>,
    /// Names and reasons.
    pub unranked: Vec<(String, String)>,
    pub proposals: Vec<Proposal>,
    /// Set if a receipt was run again.
    pub verification: Option<Verification>,
    /// The receipt's file.
    pub receipt: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub passed: usize,
    pub fuel: u64,
    pub fitness: f64,
    pub milliseconds: f64,
    pub failures: Vec<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub number: usize,
    pub is_malformed: bool,
    pub input: String,
    pub outcome: Outcome,
    pub reason: String,
    /// From the expected output to the one it gave.
    pub diff: Vec<DiffLine>,
}

impl Trial {
    pub(super) fn of(input: String, mut run: Run) -> Self {
        let (declines, milliseconds) = (run.declines(), run.milliseconds);
        Self { input, output: run.output.take().as_ref().map(json::pretty), run, declines, milliseconds }
    }
}

impl From<Contest> for Standings {
    fn from(Contest { receipt, forms, runs }: Contest) -> Self {
        let cases = &receipt.suite.test_cases;
        let failure = |(at, (run, fault)): (usize, &(Run, Option<String>))| {
            let (reason, case) = (fault.clone()?, &cases[at]);
            let diff = run
                .output
                .as_ref()
                .map(|output| difference(case.expected_output.as_ref(), output))
                .unwrap_or_default();
            let (is_malformed, input) = (forms[at] == Form::Malformed, cut(&case.input.to_string()));
            Some(Failure { number: at + 1, is_malformed, input, outcome: run.outcome, reason, diff })
        };
        let places = receipt.ranking.iter().zip(&runs).map(|(score, runs)| Place {
            name: score.name.clone(),
            passed: score.passed,
            fuel: score.fuel,
            fitness: score.fitness,
            milliseconds: runs.iter().map(|(run, _)| run.milliseconds).sum(),
            failures: runs.iter().enumerate().filter_map(failure).collect(),
        });
        let unranked = receipt.unranked.iter().map(|it| (it.name.clone(), it.reason.clone())).collect();
        Self {
            cases: cases.len(),
            places: places.collect(),
            unranked,
            receipt: json::pretty(&receipt),
            ..Self::default()
        }
    }
}

/// A long output is shown from just before its first difference.
fn difference(expected: Option<&Value>, output: &Value) -> Vec<DiffLine> {
    let [before, after] =
        [expected, Some(output)].map(|it| it.map(|it| json::pretty(&json::normal(it))).unwrap_or_default());
    let same = before.lines().zip(after.lines()).take_while(|(a, b)| a == b).count();
    let part = |text: &str| {
        text.split_inclusive('\n').skip(same.saturating_sub(4)).take(SHOWN_LINES).collect::<String>()
    };
    diff(&part(&before), &part(&after)).into_iter().map(|(sign, line)| (sign, cut(&line))).collect()
}

fn cut(text: &str) -> String {
    text.char_indices().nth(SHOWN_WIDTH).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
