//! What the real DSH does with a case. Answers are kept in `.cache/oracle`, by a hash of all that decides them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::process::{Command, Stdio};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::checkout::scratch;
use super::{Case, Output, in_repository};

const RECORDER: [&str; 2] = [include_str!("../oracle/record.py"), include_str!("../oracle/probe.mjs")];
const PLAYER: [&str; 3] = [
    include_str!("../oracle/play.py"),
    include_str!("../oracle/player.mjs"),
    include_str!("../oracle/disturb.mjs"),
];

/// One real start of DSH.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Boot {
    /// `started` or `failed`.
    pub outcome: String,
    pub exit_code: i32,
    /// Its stderr, warnings included, less Node's stack traces.
    pub error: String,
    /// Empty when DSH gave up, or rolled back, before the tree settled.
    pub rows: Vec<BootRow>,
    /// The row that provides each service of the root realm; none for the launcher or a row made at run time.
    pub services: BTreeMap<String, Option<String>>,
    /// Only for a started 0.2, since 0.1 mounts no preset at boot.
    pub presets: BTreeMap<String, Preset>,
}

#[derive(Debug, Deserialize)]
pub struct Preset {
    pub error: String,
    pub rows: Vec<BootRow>,
}

#[derive(Debug, Default, Deserialize, serde::Serialize)]
#[serde(default)]
pub struct BootRow {
    /// Text, unless the user wrote something else.
    pub id: Value,
    pub name: Value,
    /// `active`, `pending`, `failed` or `disabled`.
    pub state: String,
    pub missing: Vec<String>,
    pub provides: Vec<String>,
    pub group: Option<Value>,
    pub error: Option<String>,
    /// The file that `name` resolved to, if it is inside the profile.
    pub module: Option<String>,
    /// The live config of an active row that the case watches.
    pub config: Option<Value>,
}

impl Boot {
    /// The row `id`, or `preset/id`.
    pub fn row(&self, address: &str) -> Option<&BootRow> {
        let (rows, id) = match address.rsplit_once('/') {
            Some((preset, id)) => (&self.presets.get(preset)?.rows, id),
            None => (&self.rows, address),
        };
        rows.iter().find(|row| row.id == id)
    }

    /// Whether DSH started and each of a story's `expect` came true.
    pub fn meets(&self, expect: &[Value]) -> bool {
        let holds = |want: &Value| {
            let mut fields = want.as_object().unwrap().clone();
            let row = self.row(fields.remove("row").unwrap().as_str().unwrap());
            fields.entry("state").or_insert("active".into());
            contains(&json!(row), &fields.into())
        };
        self.outcome == "started" && expect.iter().all(holds)
    }
}

fn contains(have: &Value, want: &Value) -> bool {
    match want {
        Value::Object(want) => have.is_object() && want.iter().all(|(key, want)| contains(&have[key], want)),
        _ => have == want,
    }
}

impl Case {
    /// `dsh --dump-config`, with Node's stack traces left out of stderr. Uncached, it takes about 0.3 s.
    pub fn real_dump(&self) -> Output {
        self.ask("dump", json!({ "env": self.env }))
    }

    /// A real start. Uncached, it takes seconds.
    pub fn real_boot(&self) -> Boot {
        self.ask("boot", json!({ "env": self.env, "args": self.args, "watch": self.watch }))
    }

    /// The frames of a real run of these steps, each with all rows. Uncached, a step takes seconds.
    pub fn real_frames(&self, steps: &Value) -> Vec<Value> {
        self.ask("play", json!({ "env": self.env, "args": self.args, "steps": steps }))
    }

    fn ask<T: DeserializeOwned>(&self, mode: &str, job: Value) -> T {
        let mut hasher = DefaultHasher::new();
        let inputs = (&self.files, &self.links, self.launch_options(), job.to_string());
        (RECORDER, scratch().as_os_str().len(), inputs).hash(&mut hasher);
        PLAYER.iter().filter(|_| mode == "play").for_each(|source| source.hash(&mut hasher));
        let folder = in_repository(".cache/oracle").join(self.dsh.0);
        let path = folder.join(format!("{mode}-{:016x}.json", hasher.finish()));
        fs::create_dir_all(folder).unwrap();
        // Whoever comes second waits for the answer. A run that was cut short leaves no valid JSON.
        let lock = File::options().create(true).append(true).open(&path).unwrap();
        lock.lock().unwrap();
        serde_json::from_slice(&fs::read(&path).unwrap()).unwrap_or_else(|_| {
            let answer = self.record(mode, job);
            fs::write(&path, &answer).unwrap();
            serde_json::from_str(&answer).unwrap()
        })
    }

    fn record(&self, mode: &str, mut job: Value) -> String {
        let checkout = self.checkout();
        let program = self.dsh.command().into_iter().map(|word| json!(word));
        job["command"] = program.chain(self.launch_options().into_iter().map(Value::from)).collect();
        let script =
            if mode == "play" { vec!["tests.oracle.play"] } else { vec!["tests.oracle.record", mode] };
        let mut recorder = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
            .current_dir(in_repository(""))
            .arg("-m")
            .args(script)
            .arg(checkout.root())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        recorder.stdin.take().unwrap().write_all(job.to_string().as_bytes()).unwrap();
        let output = recorder.wait_with_output().unwrap();
        assert!(output.status.success(), "{self}: the recorder failed");
        checkout.normalise(str::from_utf8(&output.stdout).unwrap())
    }
}
