//! Seeded sequences of saves, creations and restarts.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::story::{PATCH, Story, plugin, skill};
use crate::common::Dsh;

pub const FAULTS: [&str; 4] = ["cancel", "throw", "owner-unload", "factory-unload"];
pub const POINTS: [&str; 7] =
    ["before", "storing", "setup", "commit", "session-created", "agent-created", "live"];

/// Stock rows of both releases that others depend on.
const PROVIDERS: [&str; 10] = [
    "web",
    "skill",
    "goal",
    "agent-loop",
    "subagent",
    "commands",
    "jobs",
    "subagent-spawn-in-process",
    "file-reference-local",
    "attachment-local",
];

/// Only the caller's own code can throw.
pub fn can_strike(fault: &str, point: &str) -> bool {
    fault != "throw" || !matches!(point, "before" | "storing" | "live")
}

struct Author {
    rng: Rng,
    dsh: Dsh,
    /// The profile patch's entries, by what each is about. A save changes one or two.
    entries: BTreeMap<usize, Value>,
    agents: Vec<String>,
}

pub fn story(dsh: Dsh, seed: u64) -> Story {
    let mut author = Author { rng: Rng::with_seed(seed), dsh, entries: BTreeMap::new(), agents: Vec::new() };
    let mut story = Story::web(dsh, format!("seed {seed}")).file("skills/deploy/SKILL.md", skill("deploy"));
    for (name, inject, body) in [
        ("one", &["tools"][..], "ctx.tools.register(tool(config?.name ?? 'tool_one'))"),
        ("two", &["tools", "web"], "ctx.tools.register(tool('tool_two'))"),
        ("ledger", &[], "ctx.provide('ledger', {})"),
        ("reader", &["tools", "ledger"], "ctx.tools.register(tool('ledger_read'))"),
        ("note", &["systemPrompt"], "ctx.systemPrompt.section({ name: 'note', order: 950, text: 'Hi.' })"),
        ("picky", &[], "if (config?.fail) throw new Error('no')"),
    ] {
        for folder in
            ["profiles/web", ".agent-presets/own"].into_iter().take(1 + usize::from(dsh == Dsh::V015))
        {
            story = story.file(&format!("{folder}/{name}.mjs"), plugin(inject, body));
        }
    }
    for _ in 0..2 {
        story = story.then(author.save_preset()).then(author.create());
        for _ in 0..4 {
            story = story.then(author.step());
        }
    }
    story
}

fn shipped(id: &str, config: Value) -> Value {
    json!({ "id": id, "name": format!("@deepseek-ai/dsh-{id}"), "config": config })
}

fn local(id: &str, module: &str) -> Value {
    json!({ "id": id, "name": format!("./{module}.mjs") })
}

fn group(id: &str, isolate: Value, rows: Value) -> Value {
    json!({ "id": id, "name": "cordis:group", "group": true, "isolate": isolate, "config": rows })
}

impl Author {
    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())].clone()
    }

    fn step(&mut self) -> Value {
        let agent = self.pick(&self.agents.clone());
        match self.rng.u8(..24) {
            0..10 => {
                (0..self.rng.u8(1..=2)).for_each(|_| self.edit());
                self.save()
            }
            10..12 => self.save_preset(),
            12..16 => self.create(),
            16..18 => json!({ "disposeAgent": agent }),
            18 => json!({ "switchAgent": agent, "preset": self.preset() }),
            19 => json!({ "restart": true }),
            20 => json!({ "write": PATCH, "text": self.pick(&["", "- id: [web\n", "id: web\n"]) }),
            21 => {
                let body = format!("ctx.tools.register(tool('tool_{}'))", self.rng.u8(..));
                json!({ "write": "profiles/web/one.mjs", "text": plugin(&["tools"], &body) })
            }
            _ => {
                let path =
                    self.pick(&["skills/a/SKILL.md", "project/.dsh/skills/b.md", "user/.agents/skills/c.md"]);
                json!({ "write": path, "text": skill(self.pick(&["deploy", "lint", "Bad_Name"])) })
            }
        }
    }

    fn preset(&mut self) -> &'static str {
        match self.dsh {
            Dsh::V015 => self.pick(&["own", "own", "own", "chat", "none"]),
            _ => self.pick(&["own", "own", "own", "standard", "standard", "minimal", "ptc", "none"]),
        }
    }

    fn create(&mut self) -> Value {
        let earlier = self.agents.last().cloned();
        let again = earlier.clone().filter(|_| self.rng.u8(..10) == 0);
        self.agents.push(again.unwrap_or_else(|| format!("agent-{}", self.agents.len())));
        let mut step = json!({ "createAgent": self.agents.last(), "preset": self.preset() });
        let (fault, point) = (self.pick(&FAULTS), self.pick(&POINTS));
        match (self.rng.u8(..8), earlier) {
            (0, _) if can_strike(fault, point) => {
                (step["fault"], step["point"]) = (fault.into(), point.into())
            }
            (1, Some(parent)) => (step["parent"], step["preset"]) = (parent.into(), Value::Null),
            _ => {}
        }
        step
    }

    /// Each save differs from the last, so that DSH does not pass it over.
    fn save(&mut self) -> Value {
        let entries = Value::from_iter(self.entries.values().cloned());
        json!({ "write": PATCH, "text": format!("# {}\n{entries}\n", self.rng.u32(..)) })
    }

    fn save_preset(&mut self) -> Value {
        let realm = self.pick(&[json!(true), json!(true), json!("books")]);
        let ledger = json!([local("ledger", "ledger"), local("reader", "reader")]);
        let sound = [
            shipped("persona", json!({ "prefix": "You help.", "complete": self.rng.u8(..5) == 0 })),
            shipped("tool-todo", json!({ "allowParallelInProgress": false })),
            shipped("tool-web", json!({ "fetch": self.rng.bool() })),
            shipped("skill-filesystem", json!({})),
            shipped("tool-goal", json!({})),
            local("one", "one"),
            local("note", "note"),
            group("private", json!({ "ledger": realm }), ledger),
        ];
        let mut rows: Vec<_> = sound.into_iter().filter(|_| self.rng.bool()).collect();
        if self.rng.u8(..4) == 0 {
            rows.push(self.pick(&[
                local("leak", "ledger"),
                local("outside", "reader"),
                shipped("tool-missing", json!({})),
                json!({ "id": "picky", "name": "./picky.mjs", "config": { "fail": true } }),
            ]));
        }
        if self.dsh == Dsh::V015 {
            return json!({ "write": ".agent-presets/own/agent.cordis.yml", "text": json!(rows).to_string() });
        }
        let config = json!({ "id": "own", "plugins": rows });
        let row = json!({ "id": "preset-own", "name": "@deepseek-ai/dsh-agent-preset", "config": config });
        self.entries.insert(99, json!({ "insert": [row] }));
        self.save()
    }

    fn edit(&mut self) {
        let insert = |row: Value| json!({ "insert": [row] });
        let set = |id: &str, config: Value| json!({ "id": id, "config": config });
        let topic = self.rng.usize(..12);
        if self.rng.u8(..3) == 0
            && let Some(undone) = self.rng.choice(Vec::from_iter(self.entries.keys().copied()))
        {
            return drop(self.entries.remove(&undone));
        }
        let entry = match topic {
            0 => {
                let thresholds = self.pick(&[json!([2, 4]), json!([5]), json!("often"), json!([1])]);
                set("repeat-tool-reminder", json!({ "thresholds": thresholds }))
            }
            1 | 2 => json!({ "id": self.pick(&PROVIDERS), "disabled": true }),
            3 => insert(local("mine", self.pick(&["one", "two", "note", "absent"]))),
            4 => insert(local("host-ledger", "ledger")),
            5 => insert(local("host-reader", "reader")),
            6 => {
                let mut row = local("named", "one");
                row["config"] = json!({ "name": self.pick(&["web_search", "spare", "todo_write"]) });
                insert(row)
            }
            7 => self.pick(&[
                set("system-prompt", json!({ "personaPrefix": "Be brief." })),
                set("agent-loop", json!({ "agents": [], "maxParallelToolCalls": 3 })),
                set("agent-loop", json!({ "agents": "none" })),
                set("tools", json!({ "mode": "ptc" })),
                set("web", json!({ "searchProvider": 7 })),
            ]),
            8 => {
                insert(json!({ "id": "picky", "name": "./picky.mjs", "config": { "fail": self.rng.bool() } }))
            }
            9 => {
                let mut rows = vec![local("inner-ledger", "ledger"), local("inner-note", "note")];
                rows.retain(|_| self.rng.u8(..4) > 0);
                let mut row = group("box", json!({ "ledger": true }), rows.into());
                row["disabled"] = (self.rng.u8(..4) == 0).into();
                insert(row)
            }
            10 if self.dsh == Dsh::V021 => {
                let config = [
                    json!({ "default": "minimal" }),
                    json!({ "default": "standard", "selectedDefault": "own" }),
                ];
                set("agent-preset-registry", self.pick(&config))
            }
            _ => {
                json!({ "id": self.pick(&["tool-web", "skill-filesystem", "tool-todo"]), "disabled": false })
            }
        };
        self.entries.insert(topic, entry);
    }
}
