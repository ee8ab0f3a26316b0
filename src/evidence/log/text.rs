//! A log as it arrives after a terminal, a wrapper and a chat window, and the search for DSH's sentences in it.

use std::sync::LazyLock;

use memchr::memmem;
use regex_lite::Regex;
use unicode_width::UnicodeWidthStr;

use crate::limits;

/// No terminal is narrower, so shorter lines were not wrapped.
const NARROWEST: usize = 40;

/// The longest part of a sentence that can vary: a path, or a schema's type.
const LONGEST_HOLE: usize = 2000;

pub struct Pasted {
    /// With wrapped lines joined, and without colours, line prefixes and quoted source code.
    pub flat: String,
    /// Without white space too, so that no line break can hide a sentence.
    squeezed: String,
    /// Where each byte of `squeezed` is in `flat`.
    offsets: Vec<u32>,
}

/// Where a sentence stands in [`Pasted::flat`], and its variable parts by name.
pub struct Match {
    pub start: usize,
    pub end: usize,
    pub holes: Vec<(&'static str, String)>,
}

impl Match {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.holes.iter().find(|(hole, _)| *hole == name).map(|(_, text)| text.as_str())
    }
}

pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant that the tests compile")
}

impl Pasted {
    pub fn new(text: &str) -> Self {
        static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\[[\d;?]*[A-Za-z]"));
        let plain: String = text.split('\x1b').map(|part| COLOUR.replace(part, "")).collect();
        // A startup log goes on to quote all of its errors a second time.
        let told = plain.split("[stack]: [Getter").next().unwrap_or_default();
        let is_noise = |line: &&str| {
            ["#", "+ ", "At line:", "所在位置"].iter().any(|start| line.trim_start().starts_with(start))
                || ["throw new ", "${"].iter().any(|code| line.contains(code))
        };
        let lines = unwrapped(told.trim_start_matches('\u{feff}'));
        let kept = lines.iter().map(|line| without_prefix(line)).filter(|line| !is_noise(line));
        let flat = kept.collect::<Vec<_>>().join("\n");
        let solid = flat.char_indices().filter(|(_, c)| !c.is_whitespace());
        let offsets = solid.flat_map(|(at, c)| at as u32..(at + c.len_utf8()) as u32).collect();
        Self { squeezed: squeeze(&flat), offsets, flat }
    }

    pub fn has(&self, sentence: &str) -> bool {
        self.squeezed.contains(&squeeze(sentence))
    }

    /// Every place where `template` stands. A `{hole}` in it is a name, and a `{hole…}` may hold spaces.
    pub fn find(&self, template: &'static str) -> Vec<Match> {
        let (lead, rest) = template.split_once('{').unwrap_or((template, ""));
        let lead = squeeze(lead);
        let parts = rest.split('{').filter_map(|part| part.split_once('}'));
        let parts: Vec<_> = parts.map(|(hole, after)| (hole, squeeze(after))).collect();
        let starts = memmem::find_iter(self.squeezed.as_bytes(), &lead).take(limits::LOG_MATCHES);
        starts.filter_map(|start| self.fill(start, start + lead.len(), &parts)).collect()
    }

    /// Reads each hole, and the words after it, from `at` of `squeezed`.
    fn fill(&self, start: usize, mut at: usize, parts: &[(&'static str, String)]) -> Option<Match> {
        let offset = |at: usize| self.offsets.get(at).map(|&offset| offset as usize);
        let mut found = Match { start: offset(start)?, end: offset(at - 1)? + 1, holes: Vec::new() };
        for (hole, after) in parts {
            let (from, is_text) = (offset(at)?, hole.ends_with('…'));
            let to = if after.is_empty() {
                let ends = |c: char| c == '\n' || (!is_text && c.is_whitespace());
                found.end = self.flat[from..].find(ends).map_or(self.flat.len(), |length| from + length);
                found.end
            } else {
                let window = &self.squeezed.as_bytes()[at..self.squeezed.len().min(at + LONGEST_HOLE)];
                let length = memmem::find(window, after.as_bytes())?;
                let to = offset(at + length)?;
                at += length + after.len();
                found.end = offset(at - 1)? + 1;
                to
            };
            let words: Vec<_> = self.flat[from..to].split_whitespace().collect();
            let is_next_message = !after.is_empty() && words.contains(&"Error:");
            if is_next_message || (!is_text && words.len() > 3) {
                return None;
            }
            found.holes.push((hole.trim_end_matches('…'), words.join(if is_text { " " } else { "" })));
        }
        Some(found)
    }
}

/// Joins each line of the full width to the next, unless one of them shows that a message ends there.
fn unwrapped(text: &str) -> Vec<String> {
    static START: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(\s|$|\w*Error\b|dsh ?:|Node\.js|Full |PS |\$ |[\w.-]+ \(\S+\): )"));
    let width = text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
    let (mut lines, mut is_open) = (Vec::<String>::new(), false);
    for line in text.lines() {
        match lines.last_mut() {
            Some(last) if is_open && !START.is_match(line) && without_prefix(line) == line => *last += line,
            _ => lines.push(line.to_owned()),
        }
        is_open = width >= NARROWEST
            && line.width() == width
            && ![")", "activate"].iter().any(|end| line.ends_with(end));
    }
    lines
}

/// Wrappers put times, levels and their own names before each line, and chat windows a `>`.
fn without_prefix(line: &str) -> &str {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:\[[^\]]*\]:? ?|[\d/-]*[T ]?\d\d:\d\d:\d\d[\d.,:+Z-]* ?|(?i:info|warn|error|stderr) +[|-] |[a-z][\w-]* +\| |> )+",
        )
    });
    PREFIX.find(line).map_or(line, |prefix| &line[prefix.end()..])
}
