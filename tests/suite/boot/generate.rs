//! Configurations made from a seed: a stock profile with a few of the changes that decide a boot.

use dsh_whatif::compose::{END, Launch, compose};
use dsh_whatif::files::{Files, Memory};
use dsh_whatif::inspect::Session;
use serde_json::{Value, json};

use crate::common::{Case, Dsh};

/// Services that generated plugins provide, and need.
const OWN: [&str; 5] = ["alpha", "beta", "gamma", "delta", "omega"];
const STOCK: [&str; 8] = ["tools", "llm", "jobs", "sessions", "systemPrompt", "webServer", "skills", "timer"];

/// The top-level rows of a stock profile.
pub fn stock_rows(dsh: Dsh, profile: &str) -> Vec<Value> {
    let files = Files::of(std::rc::Rc::new(Memory::of([("unrelated", "")])));
    let session = Session::new(files, dsh.release(), Launch::of(profile));
    let tree = compose(&session.loader()).tree;
    tree.top(END).iter().map(|row| serde_json::from_str(&tree.value(row, END).to_json()).unwrap()).collect()
}

pub fn configuration(seed: u64) -> Case {
    let mut random = fastrand::Rng::with_seed(seed);
    let dsh = if seed % 5 == 4 { Dsh::V015 } else { Dsh::V021 };
    let profiles = ["sdk-minimal", "sdk-minimal", "sdk-minimal", "sdk", "headless", "acp", "web", "web"];
    let profile = profiles[random.usize(..profiles.len())];
    let case = Case::new(dsh, profile).named(format!("seed {seed}")).bootable();
    // One fault stops a strict release, and hides the others.
    let changes = if dsh == Dsh::V015 { random.usize(1..3) } else { random.usize(2..7) };
    let case = case.variable("SET", "yes").variable("EMPTY", "").file("home/.env", "FILED=7\nSET=no\n");
    let mut maker =
        Maker { stock: stock_rows(dsh, profile), random, case, count: 0, unprovided: OWN.to_vec() };
    let patches: Vec<_> = (0..changes).map(|_| maker.patch()).collect();
    maker.case.profile_patch(format!("{:#}\n", json!(patches)))
}

struct Maker {
    random: fastrand::Rng,
    stock: Vec<Value>,
    case: Case,
    /// The rows and files made so far.
    count: usize,
    unprovided: Vec<&'static str>,
}

fn js(source: &str) -> Value {
    json!({ "__jsExpr": source })
}

impl Maker {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn one_in(&mut self, times: usize) -> bool {
        self.random.usize(..times) == 0
    }

    fn name(&mut self, prefix: &str) -> String {
        self.count += 1;
        format!("{prefix}{}", self.count)
    }

    fn write(&mut self, relative: &str, text: String) {
        self.case.files.insert(self.case.in_profile(relative), text.into());
    }

    fn stock_row(&mut self, suits: impl Fn(&Value) -> bool) -> Value {
        let rows: Vec<_> = self.stock.iter().filter(|row| suits(row)).cloned().collect();
        self.pick(&rows)
    }

    fn service(&mut self) -> &'static str {
        if self.one_in(3) { self.pick(&STOCK) } else { self.pick(&OWN) }
    }

    fn patch(&mut self) -> Value {
        let row = self.stock_row(|_| true);
        let has_presets = self.case.dsh == Dsh::V021 && self.case.profile == "web";
        match self.random.usize(..16) {
            0 | 1 => json!({ "id": row["id"], "disabled": self.switch() }),
            2 => json!({ "id": self.stock_row(|row| !row["disabled"].is_null())["id"], "disabled": false }),
            3..=5 => self.changed_config(),
            6 => json!({ "id": row["id"], "inject": [self.service()] }),
            7 => json!({ "id": row["id"], "isolate": { self.pick(&STOCK): self.label() } }),
            8 => {
                let mut twin = row;
                if !self.one_in(4) {
                    twin["id"] = self.name("twin").into();
                }
                json!({ "insert": [twin] })
            }
            9 | 10 if has_presets => {
                let config = json!({ "id": self.name("mode"), "plugins": self.rows(1, "./") });
                let name = "@deepseek-ai/dsh-agent-preset";
                json!({ "insert": [{ "id": self.name("preset"), "name": name, "config": config }] })
            }
            _ => json!({ "insert": self.rows(0, "./") }),
        }
    }

    fn switch(&mut self) -> Value {
        let literals = [json!(true), json!(true), json!("no"), json!(0), json!(""), json!(null), json!([])];
        let expressions = [
            "process.env.SET",
            "process.env.EMPTY",
            "!process.env.UNSET",
            "process.env.FILED === '7'",
            "process.env.SET === 'no'",
            "process.platform === 'win32'",
            "process.env.UNSET.length > 0",
            "!ctx.get('profileContext')",
            "!ctx.get('tools')",
            "[...ctx.loader.entries()].some(e => e.options.id === 'tools' && !e.disabled)",
        ];
        if self.random.bool() { self.pick(&literals) } else { js(self.pick(&expressions)) }
    }

    fn label(&mut self) -> Value {
        self.pick(&[json!(true), json!(true), json!("shared"), json!(false)])
    }

    fn value(&mut self) -> Value {
        self.pick(&[
            json!(5),
            json!(-1),
            json!("text"),
            json!(true),
            json!(null),
            json!([]),
            js("Number(process.env.FILED)"),
            js("process.env.UNSET"),
            js("process.env.UNSET.trim()"),
            js("ctx.alpha.size"),
        ])
    }

    fn changed_config(&mut self) -> Value {
        let has_keys = |row: &Value| row["config"].as_object().is_some_and(|config| !config.is_empty());
        let row = self.stock_row(has_keys);
        let mut config = row["config"].as_object().unwrap().clone();
        let key = self.pick(&config.keys().cloned().collect::<Vec<_>>());
        match self.random.usize(..5) {
            0 => config.clear(),
            1 => _ = config.shift_remove(&key),
            _ => config[&key] = self.value(),
        }
        json!({ "id": row["id"], "config": config })
    }

    /// `up` leads from the list's own file to the profile.
    fn rows(&mut self, depth: usize, up: &str) -> Vec<Value> {
        (0..self.random.usize(1..5 - depth)).map(|_| self.row(depth, up)).collect()
    }

    fn row(&mut self, depth: usize, up: &str) -> Value {
        let mut row = match self.random.usize(..20) {
            0..=2 if depth < 2 => {
                let config = if self.one_in(12) { Value::Null } else { self.rows(depth + 1, up).into() };
                json!({ "name": "cordis:group", "group": !self.one_in(4), "config": config })
            }
            3 if depth < 2 => {
                let file = self.name("lists/list") + ".yml";
                if !self.one_in(5) {
                    let rows = self.rows(depth + 1, "../");
                    self.write(&file, json!(rows).to_string());
                }
                json!({ "name": "cordis:include", "config": { "path": format!("{up}{file}") } })
            }
            4 => {
                let names = [json!("dsh-absent"), json!("./absent.mjs"), json!("cordis:absent"), json!(null)];
                json!({ "name": self.pick(&names) })
            }
            _ => {
                let (file, code) = (self.name("plugins/plugin") + ".mjs", self.plugin());
                self.write(&file, code);
                json!({ "name": format!("{up}{file}") })
            }
        };
        row["id"] = self.name("row").into();
        if row.get("config").is_none() && self.one_in(3) {
            row["config"] = json!({ "size": self.value() });
        }
        if self.one_in(6) {
            row["disabled"] = self.switch();
        }
        if self.one_in(8) {
            let service = self.service();
            row["inject"] = self.pick(&[json!([service]), json!({ service: null }), json!(service)]);
        }
        if self.one_in(if row["name"] == "cordis:group" { 2 } else { 10 }) {
            row["isolate"] = json!({ self.pick(&OWN): self.label() });
        }
        row
    }

    fn plugin(&mut self) -> String {
        let mut needs: Vec<_> = (0..self.random.usize(..3)).map(|_| self.service()).collect();
        let service = match self.unprovided.len() {
            left if left > 0 && !self.one_in(8) => self.unprovided.swap_remove(self.random.usize(..left)),
            _ => self.service(),
        };
        if STOCK.contains(&service) && self.random.bool() {
            needs.push(service);
        }
        let inject = json!(needs);
        let schema = self.pick(&["z.number().min(0).default(1)", "z.string()", "z.natural().required()"]);
        let head =
            "import { Service } from '@deepseek-ai/cordis'\nimport z from '@deepseek-ai/schemastery'\n";
        let body = match self.random.usize(..12) {
            0..=2 => format!(
                "export const inject = {inject}\nexport function apply(ctx) {{ ctx.provide('{service}', {{}}) }}"
            ),
            3..=5 => format!(
                "export default class Own extends Service {{\n  static inject = {inject}\n  \
                 static Config = z.object({{ size: {schema} }})\n  constructor(ctx) {{ super(ctx, '{service}') }}\n}}"
            ),
            6 | 7 => format!(
                "export function apply(ctx) {{ ctx.inject({inject}, (ctx) => {{ ctx.provide('{service}', {{}}) }}) }}"
            ),
            8 => format!("export const inject = {inject}\nexport default function (ctx) {{}}"),
            9 => self
                .pick(&["export const name = 'idle'", "import 'dsh-absent'\nexport function apply() {}"])
                .into(),
            _ => format!(
                "export const inject = {inject}\nexport const Config = z.object({{ size: {schema} }})\n\
                 export function apply() {{}}"
            ),
        };
        format!("{head}{body}\n")
    }
}
