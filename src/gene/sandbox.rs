//! Runs Genes on an engine, and keeps the modules that it has compiled.

use std::collections::VecDeque;
use std::rc::Rc;

use serde_json::Value;

use super::anatomy::{Entries, Valid};
use super::engine::{Engine, Stop};
use super::package::{Gene, Modules};
use super::run::{self, Limits, Outcome, Run};
use super::schema::Contract;
use super::{json, meter, sections};
use crate::limits::{GENE_CACHED_MODULES, GENE_IO_BYTES};

pub struct Sandbox<E: Engine> {
    engine: E,
    /// The last used is first.
    cache: VecDeque<Rc<Prepared<E::Module>>>,
}

/// A module, metered and compiled for a limit on memory and one on tables.
pub struct Prepared<M> {
    wasm: Rc<[u8]>,
    sizes: (u64, u64),
    compiled: M,
    entries: Entries,
    warnings: Vec<String>,
    /// What the module's own phenotype section says.
    refusal: Option<String>,
    contract: Contract,
}

impl<E: Engine> Sandbox<E> {
    pub fn new(engine: E) -> Self {
        Self { engine, cache: VecDeque::new() }
    }

    /// Runs a module with the phenotype that it carries.
    pub fn run_module(&mut self, wasm: &Rc<[u8]>, input: Value, limits: &Limits) -> Result<Run, String> {
        match self.prepare(wasm, &limits.checked()?) {
            Ok(module) => match &module.refusal {
                None => self.run_checked(&module, &module.contract, input, limits),
                Some(reason) => Ok(Run::failed(Outcome::Refused, reason)),
            },
            Err(reason) => Ok(Run::failed(Outcome::Refused, reason)),
        }
    }

    pub fn run_gene(
        &mut self,
        gene: &Gene,
        modules: &Modules,
        input: Value,
        limits: &Limits,
    ) -> Result<Run, String> {
        match gene.runnable(modules).and_then(|wasm| self.prepare(wasm, limits)) {
            Ok(module) => self.run_checked(&module, &Contract::of(&gene.phenotype), input, limits),
            Err(reason) => Ok(Run::failed(Outcome::Refused, reason)),
        }
    }

    fn run_checked(
        &self,
        module: &Prepared<E::Module>,
        contract: &Contract,
        input: Value,
        limits: &Limits,
    ) -> Result<Run, String> {
        let before = contract.input.warning("the input", &input);
        let mut run = self.call(module, "", &wire(input)?, limits);
        let after = run
            .output
            .as_ref()
            .filter(|_| !run.declines())
            .and_then(|it| contract.output.warning("the output", it));
        run.warnings.extend(before.into_iter().chain(after).chain(module.warnings.iter().cloned()));
        Ok(run)
    }

    /// The module ready to run, or why it is refused.
    pub(super) fn prepare(
        &mut self,
        wasm: &Rc<[u8]>,
        limits: &Limits,
    ) -> Result<Rc<Prepared<E::Module>>, String> {
        let sizes = (limits.memory_bytes, limits.table_elements);
        let cached = self
            .cache
            .iter()
            .position(|it| it.sizes == sizes && (Rc::ptr_eq(&it.wasm, wasm) || is_same(&it.wasm, wasm)));
        let prepared = match cached.and_then(|at| self.cache.remove(at)) {
            Some(prepared) => prepared,
            None => {
                let valid = Valid::of(wasm)?;
                let entries = valid.entries(limits)?;
                let metered = meter::meter(&valid, &entries, limits).map_err(|error| error.to_string())?;
                let compiled = self
                    .engine
                    .compile(&metered)
                    .map_err(|error| format!("the browser cannot compile it: {error}"))?;
                let phenotype = sections::phenotype(wasm).unwrap_or_default();
                let (refusal, contract) = (Gene::refusal(&phenotype), Contract::of(&phenotype));
                Rc::new(Prepared {
                    wasm: wasm.clone(),
                    sizes,
                    compiled,
                    entries,
                    warnings: valid.warnings(),
                    refusal,
                    contract,
                })
            }
        };
        self.cache.push_front(prepared.clone());
        self.cache.truncate(GENE_CACHED_MODULES);
        Ok(prepared)
    }

    /// One run, which the watchdog knows by `label`.
    pub(super) fn call(
        &self,
        module: &Prepared<E::Module>,
        label: &str,
        input: &[u8],
        limits: &Limits,
    ) -> Run {
        if !self.engine.begin(label, limits.timeout_ms) {
            return Run::failed(Outcome::Timeout, format!("it was ended after {} ms", limits.timeout_ms));
        }
        let run = match self.engine.instantiate(&module.compiled) {
            Ok(instance) => run::run(&instance, &module.entries, input, limits),
            Err(Stop::Trapped(cause)) => {
                Run::failed(Outcome::Trap, format!("it trapped while being set up ({cause})"))
            }
            Err(_) => Run::failed(
                Outcome::HostFailure,
                "the browser had no memory for it; close some tabs and try again",
            ),
        };
        Run { milliseconds: self.engine.end(), ..run }
    }
}

pub(super) fn wire(input: Value) -> Result<Vec<u8>, String> {
    let too_long = || format!("the input is longer than the limit of {} MiB", GENE_IO_BYTES >> 20);
    Some(json::wire(input)).filter(|bytes| bytes.len() <= GENE_IO_BYTES).ok_or_else(too_long)
}

/// In WebAssembly, `==` on bytes compares them one by one, which for a large module costs as much as a run.
fn is_same(a: &[u8], b: &[u8]) -> bool {
    let ((a_words, a_rest), (b_words, b_rest)) = (a.as_chunks(), b.as_chunks());
    let is_equal = |(a, b): (&[u8; 8], &[u8; 8])| u64::from_ne_bytes(*a) == u64::from_ne_bytes(*b);
    a.len() == b.len() && a_rest == b_rest && a_words.iter().zip(b_words).all(is_equal)
}
