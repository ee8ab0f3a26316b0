//! The fourteen functions that a Gene may import. Each does what Rotifer's does, on a fixed context.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::engine::{Memory, Returned};
use super::json;
use crate::limits::{GENE_IO_BYTES, GENE_LOG_BYTES};

const TIMESTAMP: i64 = 1_700_000_000_000;
const BAD_DESCRIPTOR: i32 = 8;
const CANNOT_SEEK: i32 = 70;
const CHARACTER_DEVICE: u8 = 2;

/// What a line counts toward the limit on logs, besides its text.
const LINE_BYTES: usize = 16;

/// The same in every run.
pub fn context() -> Value {
    let resources =
        json!({"max_execution_time_ms": 30_000, "max_fuel_units": 1_000_000, "max_memory_bytes": 64 << 20});
    let permissions = json!({"allowed_domains": null, "file_system_access": null, "network_access": false, "resource_limits": resources});
    json!({"agent_id": "arena", "binding_extensions": null, "permissions": permissions, "timestamp": TIMESTAMP, "trace_id": null})
}

#[derive(Clone, Copy, PartialEq)]
pub enum Import {
    Log,
    ReadContext,
    RemainingBudget,
    LogicalTimestamp,
    /// Does nothing, and reports success.
    Nothing,
    Read,
    Write,
    Clock,
    EnvironmentSizes,
    Status,
    Seek,
    Exit,
}

const WASI: &str = "wasi_snapshot_preview1";
const OFFERED: [(&str, &str, &str, Import); 14] = [
    ("rotifer", "log", "(i32, i32, i32)", Import::Log),
    ("rotifer", "readContext", "(i32, i32, i32, i32) -> i32", Import::ReadContext),
    ("rotifer", "remainingBudget", "() -> i64", Import::RemainingBudget),
    ("rotifer", "logicalTimestamp", "() -> i64", Import::LogicalTimestamp),
    ("env", "log", "(i32, i32)", Import::Nothing),
    (WASI, "fd_read", "(i32, i32, i32, i32) -> i32", Import::Read),
    (WASI, "fd_write", "(i32, i32, i32, i32) -> i32", Import::Write),
    (WASI, "clock_time_get", "(i32, i64, i32) -> i32", Import::Clock),
    (WASI, "environ_sizes_get", "(i32, i32) -> i32", Import::EnvironmentSizes),
    (WASI, "environ_get", "(i32, i32) -> i32", Import::Nothing),
    (WASI, "fd_fdstat_get", "(i32, i32) -> i32", Import::Status),
    (WASI, "fd_seek", "(i32, i64, i32, i32) -> i32", Import::Seek),
    (WASI, "fd_close", "(i32) -> i32", Import::Nothing),
    (WASI, "proc_exit", "(i32)", Import::Exit),
];

impl Import {
    pub fn find(module: &str, name: &str, kind: &str) -> Result<Self, String> {
        let cause = match (OFFERED.iter().find(|it| (it.0, it.1) == (module, name)), module) {
            (Some(&(.., offered, import)), _) if offered == kind => return Ok(import),
            (Some((.., offered, _)), _) => format!(" as `{kind}`, and it is offered as `{offered}`"),
            (None, "rotifer.net" | "rotifer.kv" | "rotifer.env") => {
                ", as a Hybrid Gene does. No network, storage or environment is offered here; run it with Rotifer".into()
            }
            (None, WASI) => ", which Rotifer does not offer either; build it without files, arguments or randomness".into(),
            (None, _) => ", which the sandbox does not offer".into(),
        };
        Err(format!("it imports `{module}.{name}`{cause}"))
    }

    pub fn ability(self) -> Option<&'static str> {
        match self {
            Self::Log | Self::Write => Some("write log lines"),
            Self::ReadContext => Some("read the fixed context"),
            Self::RemainingBudget => Some("see how much fuel is left"),
            Self::LogicalTimestamp | Self::Clock => Some("read a clock that stands still"),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    /// `debug`, `info`, `warning`, `error` or `stderr`.
    pub level: String,
    pub text: String,
}

/// Why the host ended a run.
pub enum Halt {
    Exit(u32),
    Fault(String),
}

/// What one run has read and written.
#[derive(Default)]
pub struct Host<'a> {
    stdin: &'a [u8],
    pub stdout: Vec<u8>,
    stderr: Vec<u8>,
    lines: Vec<LogLine>,
    logged: usize,
    pub has_dropped_logs: bool,
}

impl<'a> Host<'a> {
    pub fn new(stdin: &'a [u8]) -> Self {
        Self { stdin, ..Self::default() }
    }

    pub fn logs(self) -> Vec<LogLine> {
        let stderr = LogLine { level: "stderr".into(), text: String::from_utf8_lossy(&self.stderr).into() };
        self.lines.into_iter().chain(Some(stderr).filter(|it| !it.text.is_empty())).collect()
    }

    pub fn serve(
        &mut self,
        import: Import,
        args: [u32; 4],
        memory: &impl Memory,
        fuel_left: impl Fn() -> u64,
    ) -> Result<Returned, Halt> {
        let (memory, [a, b, c, d]) = (&Guest { memory, size: memory.size() }, args);
        let mut result = 0;
        match import {
            Import::RemainingBudget => return Ok(Returned::I64(fuel_left() as i64)),
            Import::LogicalTimestamp => return Ok(Returned::I64(TIMESTAMP)),
            Import::Exit => return Err(Halt::Exit(a)),
            Import::Nothing => {}
            Import::Log => self.log(memory, a, b, c)?,
            Import::ReadContext => {
                result = read_context(memory, &memory.take(a, memory.span(a, b)?.min(GENE_IO_BYTES)), c, d)
            }
            Import::Read if a == 0 => self.read(memory, b, c, d),
            Import::Write if a == 1 || a == 2 => self.write(memory, a == 1, b, c, d)?,
            Import::Read | Import::Write => result = BAD_DESCRIPTOR,
            Import::Clock => memory.put(c, &(TIMESTAMP * 1_000_000).to_le_bytes()),
            Import::EnvironmentSizes => [a, b].into_iter().for_each(|at| memory.put(at, &[0; 4])),
            Import::Status => {
                let mut status = [0; 24];
                if a <= 2 {
                    status[0] = CHARACTER_DEVICE
                } else {
                    result = BAD_DESCRIPTOR
                }
                memory.put(b, &status);
            }
            Import::Seek => result = CANNOT_SEEK,
        }
        Ok(Returned::I32(result))
    }

    /// How much of `length` there is room for in the logs.
    fn admit(&mut self, length: usize) -> usize {
        let room = length.min(GENE_LOG_BYTES - self.logged);
        self.logged += room;
        self.has_dropped_logs |= room < length;
        room
    }

    fn log(&mut self, memory: &Guest<impl Memory>, level: u32, at: u32, length: u32) -> Result<(), Halt> {
        let length = memory.span(at, length)?;
        let wanted = length.saturating_add(LINE_BYTES);
        if self.admit(wanted) == wanted
            && let Ok(text) = String::from_utf8(memory.take(at, length))
        {
            let level = ["debug", "info", "warning"].get(level as usize).unwrap_or(&"error");
            self.lines.push(LogLine { level: level.to_string(), text });
        }
        Ok(())
    }

    fn read(&mut self, memory: &Guest<impl Memory>, vectors: u32, count: u32, total_at: u32) {
        let before = self.stdin.len();
        for (at, length) in memory.vectors(vectors, count) {
            let (piece, rest) = self.stdin.split_at(self.stdin.len().min(length as usize));
            memory.put(at, piece);
            self.stdin = rest;
        }
        memory.put(total_at, &((before - self.stdin.len()) as u32).to_le_bytes());
    }

    fn write(
        &mut self,
        memory: &Guest<impl Memory>,
        is_output: bool,
        vectors: u32,
        count: u32,
        total_at: u32,
    ) -> Result<(), Halt> {
        let mut total = 0_u32;
        for (at, length) in memory.vectors(vectors, count) {
            let length = memory.span(at, length)?;
            total = total.wrapping_add(length as u32);
            if !is_output {
                let room = self.admit(length);
                self.stderr.extend(memory.take(at, room));
            } else if length > GENE_IO_BYTES - self.stdout.len() {
                return Err(Halt::Fault(too_much_output()));
            } else {
                self.stdout.extend(memory.take(at, length));
            }
        }
        memory.put(total_at, &total.to_le_bytes());
        Ok(())
    }
}

pub fn too_much_output() -> String {
    format!("its output is longer than the limit of {} MiB", GENE_IO_BYTES >> 20)
}

fn read_context(memory: &Guest<impl Memory>, key: &[u8], at: u32, capacity: u32) -> i32 {
    let Ok(key) = str::from_utf8(key) else { return -1 };
    let value = context().get(key).cloned().map(json::wire).unwrap_or_default();
    if value.len() > capacity as usize {
        return -1;
    }
    memory.put(at, &value);
    value.len() as i32
}

/// A memory, reached through pointers that the Gene chose.
struct Guest<'a, M> {
    memory: &'a M,
    size: u64,
}

impl<M: Memory> Guest<'_, M> {
    /// The length of a source, cut at the end of the memory.
    fn span(&self, at: u32, length: u32) -> Result<usize, Halt> {
        let outside =
            || Halt::Fault(format!("it gave the host the address {at}, which is outside its memory"));
        Ok(self.size.checked_sub(at.into()).ok_or_else(outside)?.min(length.into()) as usize)
    }

    fn take(&self, at: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.memory.read(at.into(), &mut bytes);
        bytes
    }

    /// Skips a destination that is out of range.
    fn put(&self, at: u32, bytes: &[u8]) {
        if u64::from(at) + bytes.len() as u64 <= self.size {
            self.memory.write(at.into(), bytes);
        }
    }

    /// Addresses and lengths, up to the first pair that is out of range.
    fn vectors(&self, at: u32, count: u32) -> impl Iterator<Item = (u32, u32)> {
        let places = (0..u64::from(count)).map(move |index| u64::from(at) + 8 * index);
        places.take_while(|place| place + 8 <= self.size).map(|place| {
            let mut pair = [0; 8];
            self.memory.read(place, &mut pair);
            let pair = u64::from_le_bytes(pair);
            (pair as u32, (pair >> 32) as u32)
        })
    }
}
