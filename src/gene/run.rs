//! One call of a Gene, on a fresh instance, through either of Rotifer's ABIs.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::anatomy::Entries;
use super::engine::{Instance, Memory, Stop};
use super::host::{self, Halt, Host, LogLine};
use super::meter::{self, counter, export};
use crate::limits::{GENE_IO_BYTES, GENE_MILLISECONDS, GENE_TABLE_ELEMENTS};

/// The defaults are those of Rotifer's CLI.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Limits {
    pub fuel: u64,
    pub memory_bytes: u64,
    pub table_elements: u64,
    pub timeout_ms: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: 500_000_000, memory_bytes: 256 << 20, table_elements: 10_000, timeout_ms: 60_000 }
    }
}

impl Limits {
    pub fn checked(self) -> Result<Self, String> {
        if !(1..=GENE_MILLISECONDS).contains(&self.timeout_ms) {
            Err(format!("the time limit must be from 1 to {GENE_MILLISECONDS} ms"))
        } else if self.table_elements > GENE_TABLE_ELEMENTS {
            Err(format!("the limit on tables must be at most {GENE_TABLE_ELEMENTS} elements"))
        } else if self.fuel >= 1 << 53 {
            Err("the limit on fuel must be below 2^53".into())
        } else {
            Ok(self)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Ok,
    Refused,
    OutOfFuel,
    Trap,
    MemoryLimit,
    StackOverflow,
    Timeout,
    HostFailure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Value>,
    /// Only a run that succeeds has a true count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// False if another machine might give another outcome.
    pub reproducible: bool,
    pub logs: Vec<LogLine>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub milliseconds: f64,
}

impl Run {
    pub fn failed(outcome: Outcome, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..Self::ended(outcome) }
    }

    fn ended(outcome: Outcome) -> Self {
        let reproducible = !matches!(outcome, Outcome::Timeout | Outcome::HostFailure);
        let (logs, warnings) = Default::default();
        Self {
            outcome,
            output: None,
            fuel: None,
            reason: None,
            reproducible,
            logs,
            warnings,
            milliseconds: 0.0,
        }
    }

    /// Whether the output is Rotifer's way to say that the input is not valid.
    pub fn declines(&self) -> bool {
        self.output
            .as_ref()
            .and_then(Value::as_object)
            .is_some_and(|it| it.len() == 1 && it.contains_key("__rotifer_error"))
    }
}

pub fn run(instance: &impl Instance, entries: &Entries, input: &[u8], limits: &Limits) -> Run {
    let mut call = Call {
        instance,
        entries,
        budget: limits.fuel,
        host: Host::new(input),
        halt: None,
        warnings: Vec::new(),
    };
    let result = call.output(input);
    let (stopped, denied) = (instance.global(export::STOPPED), instance.global(export::DENIED));
    let run = match result {
        _ if denied & meter::DENIED_BY_ENGINE != 0 => Run::failed(
            Outcome::HostFailure,
            "the browser had no memory to give it; close some tabs and try again",
        ),
        Ok(output) => Run { output: Some(output), fuel: Some(call.used()), ..Run::ended(Outcome::Ok) },
        Err(_) if stopped < 0 => {
            Run::failed(Outcome::OutOfFuel, format!("it used all {} of its fuel", limits.fuel))
        }
        Err(_) if stopped > 0 => {
            Run::failed(Outcome::StackOverflow, "its calls went deeper than the stack allows")
        }
        Err(Stop::Exhausted(cause)) => Run {
            reproducible: false,
            ..Run::failed(Outcome::StackOverflow, format!("the browser's own stack ran out ({cause})"))
        },
        Err(stop) => {
            let cause = match (stop, &call.halt) {
                (Stop::Trapped(cause), _) => cause,
                (_, Some(Halt::Fault(cause))) => cause.clone(),
                (_, Some(Halt::Exit(code @ 1..))) => format!("it exited with the code {code}"),
                _ => "it exited without an answer".into(),
            };
            match denied {
                0 => Run::failed(Outcome::Trap, cause),
                _ => Run::failed(
                    Outcome::MemoryLimit,
                    format!(
                        "it was denied memory past the limit of {} bytes, and then {cause}",
                        limits.memory_bytes
                    ),
                ),
            }
        }
    };
    call.warnings.extend(call.host.has_dropped_logs.then(|| "it logged more than is kept".into()));
    Run { warnings: call.warnings, logs: call.host.logs(), ..run }
}

struct Call<'a, I> {
    instance: &'a I,
    entries: &'a Entries,
    budget: u64,
    host: Host<'a>,
    halt: Option<Halt>,
    warnings: Vec<String>,
}

impl<I: Instance> Call<'_, I> {
    fn output(&mut self, input: &[u8]) -> Result<Value, Stop> {
        let start_fuel = self.entries.start.map_or(0, |_| meter::START_FUEL);
        self.instance.set_global(export::COUNTER, counter::full(self.budget) - start_fuel * counter::FUEL);
        let started = self.entries.start.map_or(Ok(0), |_| self.call(export::START, [0; 2]));
        if !self.entries.is_wasi {
            return started.and_then(|_| self.express(input));
        }
        let ended = started.and_then(|_| self.call(export::MAIN, [0; 2]));
        if !matches!(self.halt, Some(Halt::Exit(0))) {
            ended?;
        }
        serde_json::from_slice(&self.host.stdout)
            .map_err(|error| Stop::Trapped(format!("what it printed is not one JSON value ({error})")))
    }

    fn express(&mut self, input: &[u8]) -> Result<Value, Stop> {
        let length = input.len() as u32;
        let at = self.entries.alloc.map_or(Ok(0), |_| self.call(export::ALLOC, [length, 0]))? as u32;
        if u64::from(at) + u64::from(length) > self.instance.size() {
            return Err(Stop::Trapped(format!(
                "the input of {length} bytes does not fit in its memory at {at}"
            )));
        }
        self.instance.write(at.into(), input);
        let result = self.call(export::MAIN, [at, length])?;
        let at = u64::try_from(result)
            .map_err(|_| Stop::Trapped(format!("it returned the error code {result}")))?;
        Ok(serde_json::from_slice(&terminated(self.instance, at)?).unwrap_or_else(|error| {
            self.warnings.push(format!("its output is not JSON ({error}), which Rotifer takes for `null`"));
            Value::Null
        }))
    }

    fn used(&self) -> u64 {
        counter::used(self.budget, self.instance.global(export::COUNTER))
    }

    fn call(&mut self, export: &str, args: [u32; 2]) -> Result<i32, Stop> {
        let Self { instance, entries, budget, .. } = *self;
        let fuel_left = || budget - counter::used(budget, instance.global(export::COUNTER));
        let mut serve = |import: usize, args| {
            self.host
                .serve(entries.imports[import], args, instance, fuel_left)
                .map_err(|halt| self.halt = Some(halt))
                .ok()
        };
        instance.call(export, args, &mut serve).map_err(|stop| match stop {
            Stop::Trapped(cause) => Stop::Trapped(format!("it trapped ({cause})")),
            other => other,
        })
    }
}

/// The bytes from `at` to the first zero or the end of the memory.
fn terminated(memory: &impl Memory, at: u64) -> Result<Vec<u8>, Stop> {
    let outside = || Stop::Trapped(format!("it returned the address {at}, which is outside its memory"));
    let room = memory.size().checked_sub(at).ok_or_else(outside)?.min(GENE_IO_BYTES as u64 + 1) as usize;
    let mut bytes = Vec::new();
    while bytes.len() < room {
        let read = bytes.len();
        bytes.resize((read * 2).max(4096).min(room), 0);
        memory.read(at + read as u64, &mut bytes[read..]);
        if let Some(end) = memchr::memchr(0, &bytes[read..]) {
            bytes.truncate(read + end);
            break;
        }
    }
    if bytes.len() > GENE_IO_BYTES { Err(Stop::Trapped(host::too_much_output())) } else { Ok(bytes) }
}
