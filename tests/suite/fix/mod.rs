//! Verdicts, fixes and the reverse question.

mod rules;
