//! Tries a fix on a copy of the files, mends what it uncovers, and judges the result.

use std::cell::Cell;

use indexmap::IndexSet;

use super::Move;
use super::survey::{Issue, Survey};
use crate::compose::{Launch, profile_names};
use crate::explain::{Candidate, Grade, Mender, Stage};
use crate::files::path;
use crate::inspect::Session;
use crate::limits;

pub struct Search {
    /// The boldest fix that may follow another without being asked for.
    boldest: Grade,
    trials: Cell<usize>,
}

/// The files after some moves.
#[derive(Clone)]
pub struct Trial {
    pub session: Session,
    pub moves: Vec<Move>,
    pub paths: IndexSet<String>,
}

impl Trial {
    pub fn of(session: &Session) -> Self {
        Self { session: session.clone(), moves: Vec::new(), paths: IndexSet::new() }
    }

    pub fn take(&mut self, mender: &Mender, made: Move) {
        for (path, bytes) in mender.files() {
            self.session.files.write(path, bytes);
            self.paths.insert(path.to_owned());
        }
        self.moves.push(made);
    }

    fn then(&self, next: Self) -> Self {
        let (moves, paths) = ([&self.moves[..], &next.moves].concat(), &self.paths | &next.paths);
        Self { moves, paths, session: next.session }
    }

    /// The home's other profiles without and with these changes, if they can see any of them.
    pub fn other_profiles(&self, before: &Session) -> Vec<(Session, Session)> {
        let launch = &before.launch;
        let is_own = |file: &String| {
            path::below(file, &launch.profile_folder()).is_some() || launch.patches.contains(file)
        };
        if self.paths.iter().all(is_own) {
            return Vec::new();
        }
        let on = |profile: &String, session: &Session| {
            let launch =
                Launch { profile: profile.clone(), patches: Vec::new(), args: Vec::new(), ..launch.clone() };
            let mut session = session.clone();
            (session.launch, session.dump) = (launch, None);
            session
        };
        let others =
            profile_names(&before.files, &launch.home).into_iter().filter(|name| *name != launch.profile);
        others.map(|profile| (on(&profile, before), on(&profile, &self.session))).collect()
    }
}

impl Search {
    pub fn new(boldest: Grade) -> Self {
        Self { boldest, trials: Cell::new(0) }
    }

    pub fn is_spent(&self) -> bool {
        self.trials.get() >= limits::FIX_TRIALS
    }

    /// The files once `candidate` has ended `issue` without harm. The error says what went wrong, if it was tried.
    pub fn attempt(
        &self,
        before: &Survey,
        issue: &Issue,
        candidate: &Candidate,
    ) -> Result<Trial, Option<String>> {
        if self.is_spent() {
            return Err(None);
        }
        let mender = candidate.make(before.inspection.context()).ok_or(None)?;
        self.trials.update(|trials| trials + 1);
        let (title, rule) = (candidate.title.clone(), Some(issue.diagnosis.rule.name.to_owned()));
        let mut trial = Trial::of(before.session());
        trial.take(&mender, Move { title, rule, grade: grade(before, issue, candidate) });
        if !Survey::of(&trial.session).is_rid_of(before, issue) {
            return Err(Some("the finding stays".into()));
        }
        let is_uncovered =
            |after: &Survey, found: &Issue| after.is_new(before, found) && !found.is_intended_by(&mender);
        let trial = self.follow_up(trial, is_uncovered, |after| after.is_rid_of(before, issue));
        let harm = |before: &Survey, after: &Session| Survey::of(after).harm(before, issue, &mender);
        let elsewhere = |(old, new): (Session, Session)| {
            Some(format!("in the profile `{}`, {}", new.launch.profile, harm(&Survey::of(&old), &new)?))
        };
        let harm = harm(before, &trial.session);
        match harm.or_else(|| trial.other_profiles(before.session()).into_iter().find_map(elsewhere)) {
            Some(harm) => Err(Some(harm)),
            None => Ok(trial),
        }
    }

    /// Mends the findings that are due, one after another, for as long as `still_holds` of the result.
    pub fn follow_up(
        &self,
        mut trial: Trial,
        is_due: impl Fn(&Survey, &Issue) -> bool,
        still_holds: impl Fn(&Survey) -> bool,
    ) -> Trial {
        loop {
            let survey = Survey::of(&trial.session);
            let mend = |issue: &Issue| {
                let allowed =
                    issue.diagnosis.fixes.iter().filter(|fix| grade(&survey, issue, fix) <= self.boldest);
                let mut mended = allowed.filter_map(|candidate| self.attempt(&survey, issue, candidate).ok());
                mended.find(|next| still_holds(&Survey::of(&next.session)))
            };
            let next = survey.findings().iter().filter(|issue| is_due(&survey, issue)).find_map(mend);
            drop(survey);
            match next {
                Some(next) => trial = trial.then(next),
                None => return trial,
            }
        }
    }
}

/// What rests on rows that we may not have right is a guess at best.
fn grade(survey: &Survey, issue: &Issue, candidate: &Candidate) -> Grade {
    let is_sure = survey.inspection.composition.is_complete() && !survey.session().release.is_borrowed();
    if is_sure || issue.diagnosis.stage <= Stage::Parse {
        candidate.grade
    } else {
        candidate.grade.max(Grade::Guess)
    }
}
