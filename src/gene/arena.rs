//! Runs Genes on one suite, judges each answer and ranks them.

use std::cmp::Reverse;

use serde_json::Value;

use super::engine::Engine;
use super::json;
use super::package::{Gene, Modules};
use super::receipt::{CaseResult, Receipt, Score, Unranked};
use super::run::{Limits, Run};
use super::sandbox::{Sandbox, wire};
use super::schema::{Contract, Schema};
use super::suite::{Case, Suite};

/// The fuel at which fitness is halved, for each case and for each byte of its input.
const REFERENCE_FUEL: (f64, f64) = (10_000.0, 1000.0);

/// What the contestants' input schemas make of a case. No one Gene's schema decides, or a Gene that calls
/// every input malformed could decline them all and win.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Valid,
    Malformed,
    /// They disagree, or none has a schema.
    Open,
}

/// A receipt, and what stays out of one because it is large or differs from run to run.
pub struct Contest {
    pub receipt: Receipt,
    pub forms: Vec<Form>,
    /// By place in the ranking, then by case: the run, and why it failed the case.
    pub runs: Vec<Vec<(Run, Option<String>)>>,
}

struct Trial<'a> {
    case: &'a Case,
    input: Vec<u8>,
    form: Form,
    expected: Option<Value>,
    schema: Option<Schema>,
}

impl<E: Engine> Sandbox<E> {
    pub fn rank(
        &mut self,
        genes: &[Gene],
        modules: &Modules,
        suite: &Suite,
        limits: &Limits,
    ) -> Result<Contest, String> {
        suite.check()?;
        let mut receipt = Receipt::new(genes, modules, suite, limits.checked()?);
        let mut entrants = Vec::new();
        for gene in receipt.genes.clone() {
            match gene.runnable(modules).and_then(|wasm| self.prepare(wasm, limits)) {
                Ok(module) => entrants.push((Contract::of(&gene.phenotype), module, gene)),
                Err(reason) => receipt.unranked.push(Unranked { name: gene.name, reason }),
            }
        }
        let schemas: Vec<_> =
            entrants.iter().map(|it| &it.0.input).filter(|it| matches!(it, Schema::Checked(_))).collect();
        let trial =
            |(at, case)| Trial::of(case, &schemas).map_err(|cause| format!("case {}: {cause}", at + 1));
        let trials = suite.test_cases.iter().enumerate().map(trial).collect::<Result<Vec<_>, _>>()?;
        let mut ranked = Vec::new();
        for (contract, module, gene) in &entrants {
            let attempt = |(at, trial): (usize, &Trial)| {
                let timeout_ms =
                    trial.case.timeout.filter(|it| *it > 0).unwrap_or(u32::MAX).min(limits.timeout_ms);
                let run = self.call(
                    module,
                    &format!("{}, case {}", gene.name, at + 1),
                    &trial.input,
                    &Limits { timeout_ms, ..*limits },
                );
                if !run.reproducible {
                    return Err(format!(
                        "its evaluation is incomplete. On case {}, {}",
                        at + 1,
                        run.reason.unwrap_or_default()
                    ));
                }
                let fault = trial.fault(&run, &contract.output);
                Ok((run, fault))
            };
            match trials.iter().enumerate().map(attempt).collect::<Result<Vec<_>, _>>() {
                Ok(runs) => ranked.push((score(gene, modules, &trials, &runs), runs)),
                Err(reason) => receipt.unranked.push(Unranked { name: gene.name.clone(), reason }),
            }
        }
        ranked.sort_by_cached_key(|(it, _)| (Reverse(it.passed), it.fuel, it.id.clone(), it.module.clone()));
        let runs;
        (receipt.ranking, runs) = ranked.into_iter().unzip();
        Ok(Contest { receipt, forms: trials.iter().map(|trial| trial.form).collect(), runs })
    }
}

impl<'a> Trial<'a> {
    fn of(case: &'a Case, schemas: &[&Schema]) -> Result<Self, String> {
        let rejections = schemas.iter().filter(|schema| schema.fault(&case.input).is_some()).count();
        let form = match rejections {
            _ if schemas.is_empty() => Form::Open,
            0 => Form::Valid,
            all if all == schemas.len() => Form::Malformed,
            _ => Form::Open,
        };
        let schema = case.expected_schema.as_ref().map(Schema::of);
        if let Some(Schema::Broken(cause)) = schema {
            return Err(format!("its `expectedSchema` cannot be read: {cause}"));
        }
        Ok(Self {
            case,
            input: wire(case.input.clone())?,
            form,
            expected: case.expected_output.as_ref().map(json::normal),
            schema,
        })
    }

    fn fault(&self, run: &Run, own: &Schema) -> Option<String> {
        let Some(output) = &run.output else { return run.reason.clone() };
        let is_declared = self.expected.is_some() || self.schema.is_some();
        let fault = match (&self.expected, &self.schema) {
            (Some(expected), _) => {
                (*expected != json::normal(output)).then(|| "its output is not the expected one".into())
            }
            (None, Some(schema)) => schema.warning("the output", output),
            _ if run.declines() => Some(String::new()),
            _ if self.form == Form::Malformed => {
                Some("it answered a malformed input, which it should decline".into())
            }
            _ => own.fault(output).and_then(|_| own.warning("the output", output)),
        };
        match (fault?, self.form) {
            (fault, _) if !run.declines() => Some(fault),
            (_, Form::Malformed) => None,
            (_, Form::Open) if !is_declared => None,
            _ => Some("it declined an input that it should answer".into()),
        }
    }
}

fn score(gene: &Gene, modules: &Modules, trials: &[Trial], runs: &[(Run, Option<String>)]) -> Score {
    let result = |(run, fault): &(Run, Option<String>)| CaseResult {
        passed: fault.is_none(),
        outcome: run.outcome,
        fuel: run.fuel,
        output: run.output.as_ref().map(json::digest),
    };
    let cases: Vec<_> = runs.iter().map(result).collect();
    let passed = cases.iter().filter(|case| case.passed);
    let (fuel, passed) = (passed.clone().filter_map(|case| case.fuel).sum(), passed.count());
    let fitness = fitness(trials, &cases, fuel, passed);
    Score {
        name: gene.name.clone(),
        id: gene.id(modules).ok(),
        module: gene.module.clone().unwrap_or_default(),
        passed,
        fuel,
        fitness,
        cases,
    }
}

/// Rotifer's formula without its latency term, and with coverage and robustness measured on the suite.
fn fitness(trials: &[Trial], cases: &[CaseResult], fuel: u64, passed: usize) -> f64 {
    if passed == 0 {
        return 0.0;
    }
    let share = |is_malformed: bool| {
        let kind =
            trials.iter().zip(cases).filter(|(trial, _)| (trial.form == Form::Malformed) == is_malformed);
        let (all, good) = (kind.clone().count(), kind.filter(|(_, case)| case.passed).count());
        if all == 0 { 1.0 } else { good as f64 / all as f64 }
    };
    let count = trials.len() as f64;
    let bytes = trials.iter().map(|trial| trial.input.len() as f64).sum::<f64>() / count;
    let cost = fuel as f64 / passed as f64 / (REFERENCE_FUEL.0 + REFERENCE_FUEL.1 * bytes);
    let fitness =
        passed as f64 / count * (1.0 + share(false)).log2() * (1.0 + share(true)) / 2.0 / (1.0 + cost);
    (fitness * 1e5).round() / 1e5
}
