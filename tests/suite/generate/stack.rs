//! Stacks of bundles and patch files whose entries collide: few ids, every operation, and some slips.

use fastrand::Rng;
use serde_json::json;

use super::{one_in, pick, range, some, text};
use crate::common::{Case, Dsh};

const IDS: &[&str] = &["a", "a", "b", "b", "c", "g", "g", "h", "timer", "llm", "tools", "模型", "7", "'7'"];
const NAMES: &[&str] = &[
    "plugin",
    "plugin",
    "cordis:group",
    "'@deepseek-ai/cordis-plugin-timer'",
    "./local.js",
    "'../插件 #1/index.mjs'",
    "/opt/plugin.js",
];
const ODD: &[&str] = &["null", "''", "0", "false", "true", "no", "[]", "{}", "!!js a", ".nan", "[a]"];

pub fn stack(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let dsh = [Dsh::V021, Dsh::V021, Dsh::V021, Dsh::V015, Dsh::V012, Dsh::V010][rng.usize(..6)];
    let mut case = Case::new(dsh, pick(rng, &["web", "headless", "work"])).named(format!("stack {seed}"));
    for name in ["first", "@scope/second", "first"].into_iter().take(rng.usize(1..=3)) {
        case = bundle(rng, case, name);
    }
    if !one_in(rng, 5) {
        case = case.profile_patch(patch_file(rng));
    }
    if rng.bool() {
        case = case.home_patch(patch_file(rng));
    }
    for file in ["extra.yml", "more/补丁.yml"].into_iter().take(rng.usize(..3)) {
        case = case.overlay(file, patch_file(rng));
    }
    case
}

fn bundle(rng: &mut Rng, case: Case, name: &str) -> Case {
    let mut manifest =
        json!({ "name": name, "version": "1.0.0", "dsh": { "bundle": { "patch": "./one.yml" } } });
    let patch = &mut manifest["dsh"]["bundle"]["patch"];
    match rng.u8(..40) {
        0 => return case.listing(name),
        1 => {
            *patch =
                [json!(null), json!(7), json!("absent.yml"), json!([]), json!("")][rng.usize(..5)].clone()
        }
        2 => manifest["dsh"] = json!({}),
        3..6 => *patch = json!(["one.yml", "sub/two.yml"]),
        6..9 => manifest["engines"] = json!({ "dsh": range::range(rng) }),
        9..13 => manifest["peerDependencies"] = json!({ "@deepseek-ai/dsh-tools": range::range(rng) }),
        _ => {}
    }
    let exemption = json!({ format!("{name}@1.0.0"): [case.dsh.0] });
    let case =
        if one_in(rng, 6) { case.profile_file("compatibility.json", exemption.to_string()) } else { case };
    case.profile_file(&format!("node_modules/{name}/package.json"), manifest.to_string())
        .profile_file(&format!("node_modules/{name}/one.yml"), patch_file(rng))
        .profile_file(&format!("node_modules/{name}/sub/two.yml"), patch_file(rng))
        .listing(name)
}

fn patch_file(rng: &mut Rng) -> String {
    let mut writer = Writer { rng: rng.fork(), anchors: 0 };
    let file = some(rng, 6, |_| format!("- {}\n", writer.entry().join("\n  "))).concat();
    match rng.u8(..60) {
        0 => text::with_slips(rng, file),
        1 => pick(rng, &["", "# nothing\n", "[]", "id: a\n", "- a\n", "-\n", "- []\n", "- !!js a\n"]).into(),
        2..6 => format!("\u{feff}{}", file.replace('\n', "\r\n")),
        _ => file,
    }
}

/// Writes one file, in which later rows may be aliases of earlier ones.
struct Writer {
    rng: Rng,
    anchors: usize,
}

impl Writer {
    /// Now and then, a value of the wrong type in place of one of `usual`.
    fn mostly(&mut self, usual: &[&'static str]) -> &'static str {
        let choices = if one_in(&mut self.rng, 20) { ODD } else { usual };
        pick(&mut self.rng, choices)
    }

    fn entry(&mut self) -> Vec<String> {
        let id = format!("id: {}", self.mostly(IDS));
        match self.rng.u8(..100) {
            0 => vec![format!("insert: {}", pick(&mut self.rng, ODD))],
            1..3 => vec!["disabled: true".into()],
            3..35 => vec![format!("insert: {}", self.rows(2))],
            35..55 => vec![id, format!("insert: {}", self.rows(1))],
            55..65 => [vec![id, format!("name: {}", self.mostly(NAMES))], self.keys(1)].concat(),
            _ => [vec![id], self.keys(1)].concat(),
        }
    }

    fn rows(&mut self, depth: u8) -> String {
        format!("[{}]", some(&mut self.rng.fork(), 3, |_| self.row(depth)).join(", "))
    }

    fn row(&mut self, depth: u8) -> String {
        if self.anchors > 0 && one_in(&mut self.rng, 12) {
            return format!("*r{}", self.rng.usize(1..=self.anchors));
        } else if one_in(&mut self.rng, 100) {
            return pick(&mut self.rng, ODD).into();
        }
        let head = [format!("id: {}", self.mostly(IDS)), format!("name: {}", self.mostly(NAMES))];
        let head = &head[usize::from(one_in(&mut self.rng, 15))..];
        let keys = [head, &self.keys(depth)].concat().join(", ");
        self.anchors += 1;
        format!("&r{} {{ {keys} }}", self.anchors)
    }

    fn keys(&mut self, depth: u8) -> Vec<String> {
        let mut keys = Vec::new();
        if one_in(&mut self.rng, 3) {
            keys.push(format!("group: {}", self.mostly(&["true"])));
        }
        match self.rng.u8(..6) {
            0..3 if depth > 0 && !keys.is_empty() => keys.push(format!("config: {}", self.rows(depth - 1))),
            0 => keys.push(format!("config: {}", text::flow(&mut self.rng, 2))),
            1..4 => keys.push(format!("config: {{ k: {}, 1: x }}", text::flow(&mut self.rng, 1))),
            _ => {}
        }
        for key in ["disabled", "inject", "isolate", "<<", "0"] {
            if one_in(&mut self.rng, if key == "disabled" { 3 } else { 40 }) {
                keys.push(format!("{key}: {}", self.mostly(&["true", "false", "!!js '!a'", "{ id: a }"])));
            }
        }
        if one_in(&mut self.rng, 30) {
            keys.push(pick(&mut self.rng, &["__proto__: { k: 1 }", "__proto__: 1", "__jsExpr: a"]).into());
        }
        self.rng.shuffle(&mut keys);
        keys
    }
}
