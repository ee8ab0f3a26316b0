//! A running DSH in a frame's terms. Secrets are masked, and the home is `$DSH_HOME`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;

use super::mounted::{Mounted, Shape, loader};
use super::process::{Disk, Process};
use super::trace::{Frame, PresetFrame, RowFrame};
use crate::boot::{Failure, Load, State};
use crate::compose::{Nesting, RowId};
use crate::inspect::Session;
use crate::js::Data;
use crate::release::PACKED_ROOT;
use crate::scope::{Library, Sight, Tier};
use crate::secrets;
use crate::yaml::Value;

/// Every row that runs, by its key in a trace.
pub type Running<'a> = BTreeMap<String, (&'a Mounted, RowId)>;

impl Process {
    pub fn running(&self) -> Running<'_> {
        let generations =
            self.presets.generations.iter().map(|it| (format!("{}#{}/", it.preset, it.number), &it.mounted));
        let trees = [(String::new(), &self.host)].into_iter().chain(generations);
        trees
            .flat_map(|(start, tree)| {
                tree.rows.iter().map(move |(key, &row)| (format!("{start}{key}"), (tree, row)))
            })
            .collect()
    }

    pub fn describe(&self, session: &Session, disk: &Disk, frame: &mut Frame) {
        frame.doubt.clone_from(&self.doubt);
        frame.presets = self.host.boot.provider_of("agentPresets").map(|_| self.preset_frames(session));
        frame.global_tools = self.host.boot.provider_of("tools").map(|_| {
            let tools = Sight::of(self.host.layer(), None).tools.into_iter();
            tools
                .filter(|(_, seen)| seen.tier != Tier::Agent && seen.doubt.is_none())
                .map(|(name, _)| name.into())
                .collect()
        });
        let (library, mut shared) = (Library::new(loader(session, &disk.files)), BTreeMap::new());
        for agent in &self.agents {
            let alike = (&agent.preset, agent.generation, &agent.given, agent.remains.is_some());
            let view =
                shared.entry(alike).or_insert_with(|| Arc::new(self.agent_frame(session, agent, &library)));
            frame.agents.insert(agent.name.clone(), view.clone());
        }
    }

    fn preset_frames(&self, session: &Session) -> BTreeMap<String, PresetFrame> {
        let declared = self.presets.declared.keys();
        let mut frames: BTreeMap<_, _> = declared
            .map(|id| {
                (id.clone(), PresetFrame { broken: self.broken(session, id), ..PresetFrame::default() })
            })
            .collect();
        for generation in &self.presets.generations {
            let frame = frames
                .entry(generation.preset.clone())
                .or_insert(PresetFrame { removed: true, ..PresetFrame::default() });
            frame.live.push(generation.number);
            frame.current = generation.is_current.then_some(generation.number).or(frame.current);
        }
        frames
    }
}

/// The rows that differ. Across a restart, none counts as restarted.
pub fn changed_rows(
    session: &Session,
    before: &Running,
    after: &Running,
    is_same_process: bool,
) -> BTreeMap<String, RowFrame> {
    let removed = before.keys().filter(|key| !after.contains_key(*key));
    let mut rows: BTreeMap<_, _> = removed
        .map(|key| (key.clone(), RowFrame { state: "removed".into(), ..RowFrame::default() }))
        .collect();
    for (key, &(tree, row)) in after {
        let earlier = before.get(key);
        if earlier.is_some_and(|&(old, at)| is_plainly_same((old, at), (tree, row))) {
            continue;
        }
        let load = |tree: &Mounted, row: RowId| -> Load { tree.boot.rows[row].load };
        let (now, was) = (
            row_frame(session, tree, row),
            earlier.map(|&(old, at)| (row_frame(session, old, at), load(old, at))),
        );
        let restarted = is_same_process
            && now.state == "active"
            && was.as_ref().is_some_and(|(was, old)| was.state == now.state && *old != load(tree, row));
        if restarted || was.is_none_or(|(was, _)| was != now) {
            rows.insert(key.clone(), RowFrame { restarted, ..now });
        }
    }
    rows
}

/// A test that spares most rows their frame.
fn is_plainly_same((a, left): (&Mounted, RowId), (b, right): (&Mounted, RowId)) -> bool {
    let (was, now) = (&a.boot.rows[left], &b.boot.rows[right]);
    Rc::ptr_eq(&a.boot, &b.boot)
        || (matches!(
            (&was.state, &now.state),
            (State::Active, State::Active) | (State::Disabled(_), State::Disabled(_))
        ) && was.load == now.load
            && was.config == now.config
            && Shape::of(&a.composition, left) == Shape::of(&b.composition, right))
}

pub fn state_word(state: &State) -> &'static str {
    if let State::Failed(Failure::Import(_) | Failure::NoPlugin) = state {
        "not-imported"
    } else {
        state.word()
    }
}

fn row_frame(session: &Session, tree: &Mounted, row: RowId) -> RowFrame {
    let (own, boot, nesting) = (&tree.boot.rows[row], &tree.boot, tree.composition.rows[row].nesting);
    let shown = |config: Value| {
        let mut json =
            json(session, &if session.reveal { config } else { secrets::mask_value(&["config"], &config) });
        json.as_object_mut().filter(|_| nesting == Nesting::Preset).map(|config| config.remove("plugins"));
        json
    };
    let waits = boot.missing(row).filter(|_| matches!(own.state, State::Pending));
    RowFrame {
        state: state_word(&own.state).into(),
        missing: waits
            .map(|id| boot.services[id].name.to_string())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect(),
        error: if let State::Failed(failure) = &own.state {
            Some(failure.describe(&boot.services))
        } else {
            None
        },
        doubt: own.state.doubt().map(|doubt| doubt.reason.clone()),
        declared: Shape::of(&tree.composition, row).config.map(shown),
        config: own
            .config
            .as_ref()
            .filter(|_| matches!(own.state, State::Active))
            .and_then(Data::to_value)
            .map(shown),
        restarted: false,
    }
}

fn json(session: &Session, value: &Value) -> Json {
    const LONGEST: usize = 200;
    match value {
        Value::Text(text) => match text.encode_utf16().count() {
            length @ 0.. if length > LONGEST => format!("<{length} chars>").into(),
            _ => portable(session, text).into(),
        },
        Value::List(items) => items.iter().map(|item| json(session, &item.value)).collect(),
        Value::Map(map) => {
            map.iter().map(|(key, field)| (key.to_string(), json(session, &field.node.value))).collect()
        }
        scalar => serde_json::from_str(&scalar.to_json()).unwrap_or_default(),
    }
}

pub fn portable(session: &Session, text: &str) -> String {
    let (launch, label) = (&session.launch, "$DSH_HOME");
    if let Some((_, file)) =
        text.strip_prefix(PACKED_ROOT).and_then(|path| path.rsplit_once("/node_modules/"))
    {
        return format!("$DSH/{file}");
    }
    text.replace(&launch.home, label).replace(&launch.platform.display(&launch.home), label)
}
