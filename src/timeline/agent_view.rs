//! What one live agent sees, in a frame's terms.

use std::collections::{BTreeMap, BTreeSet};

use super::mounted::Mounted;
use super::process::{Agent, Process};
use super::snapshot::portable;
use super::{AgentFrame, SectionFrame, SkillFrame};
use crate::explain::listed;
use crate::inspect::Session;
use crate::scope::{Gap, Kind, Library, Shelf, Sight};

impl Process {
    pub fn agent_frame(&self, session: &Session, agent: &Agent, library: &Library) -> AgentFrame {
        let (host, preset) = (&self.host, self.presets.held(agent).map(|it| it.mounted.layer()));
        let sight = Sight::with_remains(host.layer(), preset, agent.remains.as_ref().map(Mounted::layer));
        let tools = sight.tools.iter().filter(|(_, seen)| seen.doubt.is_none());
        let mut frame = AgentFrame {
            tools: tools.map(|(name, seen)| ((*name).into(), seen.tier)).collect(),
            offered: sight.offered().filter(|_| sight.tools.len() > 1).map(|tool| vec![tool.into()]),
            preset: agent.preset.clone(),
            generation: agent.generation,
            unknown: sight.unknowns(),
            ..AgentFrame::default()
        };
        let sections = sight.sections.iter().filter(|section| section.seen.doubt.is_none());
        let sections =
            sections.map(|it| SectionFrame { name: it.name.into(), layer: it.seen.tier, empty: it.is_empty });
        match &sight.complete[..] {
            [] | [_] => frame.sections = Some(sections.collect()),
            all => {
                let names: Vec<_> = all.iter().map(|offer| offer.name).collect();
                frame.prompt_error = Some(format!("{} each claim to be the whole prompt", listed(&names)));
            }
        }
        if host.boot.provider_of("skills").is_some() {
            let shelves: Vec<_> = sight.layers().map(|layer| Shelf::of(layer, sight.host, library)).collect();
            add_skills(session, &shelves, &mut frame);
        }
        // Whether a plugin keeps up with agents that are older than it, or that outlive it, is up to its code.
        let (given, gifts) = (&agent.given, self.gifts(agent));
        for (kind, name, _) in
            given.iter().chain(&gifts).filter(|it| given.contains(it) != gifts.contains(it))
        {
            frame.tools.retain(|tool, _| *kind != Kind::Tool || tool != name);
            frame
                .sections
                .iter_mut()
                .for_each(|all| all.retain(|it| *kind != Kind::Section || it.name != *name));
            let reason =
                "its plugin registers it for each new agent, and has started or stopped since".into();
            frame.unknown.push(Gap { kind: Some(*kind), name: Some(name.clone()), reason });
        }
        frame.unknown.sort();
        frame.unknown.dedup();
        frame
    }
}

fn add_skills(session: &Session, shelves: &[Shelf], frame: &mut AgentFrame) {
    let (mut skills, mut log) = (BTreeMap::new(), BTreeSet::new());
    for (name, all) in Shelf::merge(shelves.iter()) {
        let losers = all.windows(2).filter(|pair| pair[0].tier == pair[1].tier);
        log.extend(
            losers
                .map(|pair| format!("skill \"{name}\" from {} loses to another of its name", pair[1].source)),
        );
        let (provider, source) = (all[0].provider.clone(), all[0].source.clone());
        let dir = all[0].folder.as_ref().map(|folder| portable(session, folder));
        match all[0].doubt.clone() {
            Some(reason) => {
                frame.unknown.push(Gap { kind: Some(Kind::Skill), name: Some(name.into()), reason })
            }
            None => _ = skills.insert(name.into(), SkillFrame { provider, source, dir }),
        }
    }
    for shelf in shelves {
        let dropped = shelf
            .dropped
            .iter()
            .filter_map(|file| Some((&file.place.document.path, file.header.as_ref().err()?)));
        log.extend(
            dropped.map(|(file, flaw)| format!("skill file {} ignored: {flaw}", portable(session, file))),
        );
        log.extend(shelf.skipped.iter().map(|it| {
            format!("skill provider \"{it}\" skipped: it cannot list a folder inside DSH's executable")
        }));
        frame.unknown.extend(shelf.gaps.iter().cloned());
    }
    (frame.skills, frame.skill_log) = (Some(skills), log.into_iter().collect());
}
