//! The timeline as the page shows it: every step in a few words, one frame in full, and the saves that are next.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Loaded;
use crate::files::path::{self, Platform};
use crate::timeline::{AgentFrame, Frame, Step, Timeline, Verdict};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Play {
    pub steps: Vec<Step>,
    /// The frame to show. `None` for the last.
    pub at: Option<usize>,
    /// The files that the editor may hold another text of than the last step has left.
    pub edited: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playing {
    /// Each frame's action, how it went, and its outcome's name.
    pub steps: Vec<(String, Verdict, String)>,
    /// Without its agents. Most of them see the same, so each view is sent once, with those who have it.
    frame: Frame,
    views: Vec<(Arc<AgentFrame>, Vec<String>)>,
    /// Each save that could be recorded now, with what it would do.
    pub saves: Vec<(Step, Frame)>,
    /// After the last step: the presets that can be asked for, and the live agents.
    pub presets: Vec<String>,
    pub agents: Vec<String>,
    pub caveats: Vec<String>,
}

impl Playing {
    pub fn frame(&self) -> Frame {
        let agents =
            self.views.iter().flat_map(|(view, agents)| agents.iter().map(|it| (it.clone(), view.clone())));
        Frame { agents: agents.collect(), ..self.frame.clone() }
    }
}

impl Loaded {
    /// The steps played on the files as they were opened.
    pub(super) fn timeline(&mut self, steps: &[Step]) -> &Timeline {
        let opened = || crate::inspect::Session { files: self.layout.files.clone(), ..self.session.clone() };
        let timeline = self.timeline.get_or_insert_with(|| Timeline::new(opened()));
        timeline.play(steps);
        timeline
    }

    pub(super) fn play(&mut self, Play { steps, at, edited }: &Play) -> Playing {
        let in_home = edited
            .iter()
            .filter(|file| !Platform::Win32.is_absolute(file) && path::inside("/", file).is_some());
        let texts: Vec<_> = in_home
            .map(|file| (file, self.session.files.read(&self.session.launch.in_home(file)).text()))
            .collect();
        let timeline = self.timeline(steps);
        let saves = texts.into_iter().filter(|(file, text)| timeline.text(file) != *text);
        let saves = saves.map(|(file, text)| Step::Save { file: file.clone(), text });
        let (trace, last) = (timeline.trace(), steps.len());
        let declared = trace.frames[last].presets.iter().flatten().filter(|(_, preset)| !preset.removed);
        let mut frame = without_configs(Frame::clone(&trace.frames[at.unwrap_or(last).min(last)]));
        let mut views: Vec<(Arc<AgentFrame>, Vec<String>)> = Vec::new();
        for (agent, view) in std::mem::take(&mut frame.agents) {
            match views.iter_mut().find(|(known, _)| Arc::ptr_eq(known, &view) || *known == view) {
                Some((_, agents)) => agents.push(agent),
                None => views.push((view, vec![agent])),
            }
        }
        Playing {
            steps: trace
                .frames
                .iter()
                .map(|it| (it.action.clone(), it.verdict().0, it.verdict().1.into()))
                .collect(),
            frame,
            views,
            saves: saves
                .map(|step| {
                    (
                        step.clone(),
                        Frame { agents: Default::default(), ..without_configs(timeline.preview(&step)) },
                    )
                })
                .collect(),
            presets: declared.map(|(id, _)| id.clone()).collect(),
            agents: trace.frames[last].agents.keys().cloned().collect(),
            caveats: trace.caveats,
        }
    }
}

/// The page shows a row's config in its sides.
fn without_configs(mut frame: Frame) -> Frame {
    frame.rows.values_mut().for_each(|row| (row.declared, row.config) = (None, None));
    frame
}
