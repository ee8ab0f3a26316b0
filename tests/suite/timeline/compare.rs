//! Our trace against a real run: nothing may be wrong, and the unknowns are counted.

use std::collections::{BTreeMap, BTreeSet};

use dsh_whatif::scope::{Gap, Kind};
use dsh_whatif::timeline::{Step, simulate};
use serde::Deserialize;
use serde_json::{Value, json};

use super::story::Story;

/// What was left unknown.
pub type Unknowns = BTreeSet<String>;

impl Story {
    pub fn frames(&self) -> Vec<Value> {
        let checkout = self.case.checkout();
        let mut session = checkout.session();
        session.reveal = true;
        let trace = simulate(session, &Vec::<Step>::deserialize(&self.steps).unwrap());
        trace.frames.iter().map(|frame| json!(frame)).collect()
    }

    /// Our frames, once they are seen to agree with DSH's in full.
    #[track_caller]
    pub fn confirmed(&self) -> Vec<Value> {
        assert_eq!(self.agrees().unwrap_or_else(|wrong| panic!("{self}: {wrong}")), Unknowns::new());
        self.frames()
    }

    pub fn agrees(&self) -> Result<Unknowns, String> {
        let (ours, real) = (self.frames(), self.real_frames());
        let (mut judge, mut rows) = (Judge::default(), BTreeMap::new());
        assert_eq!(ours.len(), real.len());
        for (at, (frame, truth)) in ours.iter().zip(&real).enumerate() {
            rows.values_mut().for_each(|row: &mut Value| row["restarted"] = Value::Null);
            rows.extend(fields(&frame["rows"]).map(|(key, row)| (key.clone(), row.clone())));
            rows.retain(|_, row| row["state"] != "removed");
            judge.outcomes(frame, truth);
            // From here on, our frames only suppose that a step went well.
            if !frame["doubt"].is_null() {
                judge.unknowns.insert(format!("step {at}: {}", frame["doubt"]));
                break;
            }
            judge.rows(
                &rows,
                &truth["rows"],
                at.checked_sub(1).filter(|_| truth["boot"].is_null()).map(|it| &real[it]["rows"]),
            );
            judge.presets(&frame["presets"], &truth["presets"]);
            judge.agents(frame, truth);
            if !judge.wrong.is_empty() {
                let steps: Vec<_> =
                    self.steps.as_array().unwrap()[..at].iter().map(Value::to_string).collect();
                return Err(format!(
                    "after step {at}\n  {}\n{}",
                    steps.join("\n  "),
                    judge.wrong[..judge.wrong.len().min(8)].join("\n")
                ));
            }
        }
        if judge.wrong.is_empty() { Ok(judge.unknowns) } else { Err(judge.wrong.join("\n")) }
    }
}

#[derive(Default)]
struct Judge {
    wrong: Vec<String>,
    unknowns: Unknowns,
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

impl Judge {
    fn same(&mut self, what: &str, ours: &Value, real: &Value) {
        if ours != real {
            self.wrong.push(format!("{what}: ours {ours}, DSH's {real}"));
        }
    }

    fn outcomes(&mut self, frame: &Value, truth: &Value) {
        for kind in ["boot", "reload", "create", "switch"]
            .into_iter()
            .filter(|kind| frame[kind]["outcome"] != "unknown")
        {
            let (ours, real) = (&frame[kind], &truth[kind]);
            self.same(
                &format!("{kind} ({} / {})", ours["message"], real["message"]),
                &ours["outcome"],
                &real["outcome"],
            );
            if real["code"].as_str().is_some_and(|code| code.starts_with("agent-preset/"))
                || !ours["code"].is_null()
            {
                self.same("code", &ours["code"], &real["code"]);
            }
            for key in
                ["events", "agentListed", "sessionListed"].into_iter().filter(|key| !real[key].is_null())
            {
                self.same(key, &ours[key], &real[key]);
            }
        }
    }

    fn rows(&mut self, ours: &BTreeMap<String, Value>, real: &Value, before: Option<&Value>) {
        // Plugins make these while DSH runs.
        let made = |key: &str| key.starts_with("~@deepseek-ai/") && !ours.contains_key(key);
        for key in BTreeSet::from_iter(ours.keys().chain(fields(real).map(|(key, _)| key)))
            .into_iter()
            .filter(|key| !made(key))
        {
            let (row, truth) = (ours.get(key).unwrap_or(&Value::Null), &real[key]);
            if row["state"] == "unknown" {
                self.unknowns.insert(format!("`{key}`: {}", row["doubt"]));
                continue;
            }
            self.same(
                &format!("the state of `{key}` ({} / {})", row["error"], truth["error"]),
                &row["state"],
                &truth["state"],
            );
            for field in ["missing", "declared"] {
                self.same(&format!("`{field}` of `{key}`"), &row[field], &truth[field]);
            }
            if !row["config"].is_null() {
                self.same(&format!("the config of `{key}`"), &row["config"], &truth["config"]);
            }
            let was = before
                .map(|rows| &rows[key])
                .filter(|was| was["state"] == "active" && truth["state"] == "active");
            let restarted = was.is_some_and(|was| was["load"] != truth["load"]);
            self.same(
                &format!("whether `{key}` restarted"),
                &json!(row["restarted"] == true),
                &json!(restarted),
            );
        }
    }

    fn presets(&mut self, ours: &Value, real: &Value) {
        let plain = |presets: &Value| {
            let mut presets = presets.clone();
            let all = presets.as_object_mut().into_iter().flat_map(|all| all.values_mut());
            all.for_each(|preset| preset["broken"] = preset["broken"].is_string().into());
            presets
        };
        self.same(&format!("presets ({ours} / {real})"), &plain(ours), &plain(real));
    }

    fn agents(&mut self, frame: &Value, truth: &Value) {
        let names = |frame: &Value| json!(Vec::from_iter(fields(&frame["agents"]).map(|(name, _)| name)));
        self.same("agents", &names(frame), &names(truth));
        let is_own = |name: &&Value| !name.as_str().unwrap().starts_with("mcp__");
        let global = |frame: &Value| {
            json!(frame["globalTools"].as_array().map(|all| Vec::from_iter(all.iter().filter(is_own))))
        };
        self.same("global tools", &global(frame), &global(truth));
        for (name, ours) in fields(&frame["agents"]).filter(|(name, _)| !truth["agents"][name].is_null()) {
            self.agent(name, ours, truth["agents"][name].clone());
        }
    }

    fn agent(&mut self, name: &str, ours: &Value, mut real: Value) {
        let gaps = Vec::<Gap>::deserialize(ours.get("unknown").unwrap_or(&json!([]))).unwrap();
        self.unknowns.extend(gaps.iter().map(|gap| gap.reason.clone()));
        let is_known = |kind, name: &str| gaps.iter().all(|gap| !gap.covers(kind, name));
        for (key, kind) in [("tools", Kind::Tool), ("skills", Kind::Skill)] {
            let all = real[key].as_object_mut().into_iter();
            all.for_each(|all| all.retain(|name, _| is_known(kind, name) || !ours[key][name].is_null()));
        }
        // DSH's own skills lie in its installation, whose path the catalog does not keep.
        for (skill, found) in real["skills"].as_object_mut().into_iter().flatten() {
            if found["dir"].as_str().is_some_and(|dir| dir.starts_with("$DSH/"))
                && ours["skills"][skill]["dir"].is_null()
            {
                found.as_object_mut().unwrap().remove("dir");
            }
        }
        let own =
            |name: &Value| ours["sections"].as_array().into_iter().flatten().find(|it| it["name"] == *name);
        if let Some(sections) = real.get_mut("sections").and_then(Value::as_array_mut) {
            sections.retain(|it| {
                is_known(Kind::Section, it["name"].as_str().unwrap()) || own(&it["name"]).is_some()
            });
            for section in sections
                .iter_mut()
                .filter(|it| own(&it["name"]).is_some_and(|own| own.get("empty") == Some(&Value::Null)))
            {
                section["empty"] = Value::Null;
                self.unknowns.insert(format!("whether {} is empty", section["name"]));
            }
        }
        for key in ["preset", "generation", "tools", "offered", "sections", "skills"] {
            self.same(&format!("`{key}` of `{name}` ({})", real["promptError"]), &ours[key], &real[key]);
        }
        let lines = |agent: &Value| json!(agent["skillLog"].as_array().map_or(0, Vec::len));
        self.same(
            &format!("the skill log of `{name}` ({} / {})", ours["skillLog"], real["skillLog"]),
            &lines(ours),
            &lines(&real),
        );
    }
}
