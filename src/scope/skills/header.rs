//! A skill file's front matter, checked in DSH's order.

use std::ops::Range;

use crate::yaml::{self, Problem, Value};

/// What DSH keeps of a sound file.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub name: String,
    /// Whether the model is told of it. Otherwise only the user can call it.
    pub is_for_model: bool,
}

/// Why DSH drops a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    NotText,
    /// The file starts with a BOM, and the reader does not skip that.
    Bom,
    NoFrontMatter,
    Syntax(String),
    /// This key is absent, empty or no text.
    Lacks(&'static str),
    Name(String),
    /// This key is refused, in favour of that.
    OldKey(&'static str, &'static str),
    NotASwitch(&'static str),
    /// We cannot tell, for this reason.
    Unread(String),
}

const HIDES: &str = "disable-model-invocation";
const CALLABLE: &str = "user-invocable";

/// Lowercase letters and digits, in groups that single hyphens join.
pub fn is_skill_name(name: &str) -> bool {
    name.split('-')
        .all(|part| !part.is_empty() && part.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9')))
}

impl Header {
    /// Where the YAML between the two `---` lines is.
    pub fn range(text: &str) -> Option<Range<usize>> {
        let bom = text.len() - text.trim_start_matches('\u{feff}').len();
        let is_fence = |line: &str| matches!(line, "---\n" | "---\r\n" | "---" | "---\r");
        let mut lines = text[bom..].split_inclusive('\n');
        let start = bom + lines.next().filter(|line| is_fence(line))?.len();
        let length: usize = lines.take_while(|line| !is_fence(line)).map(str::len).sum();
        (start + length < text.len()).then_some(start..start + length)
    }

    /// An error comes with its offset in `text`.
    pub fn read(text: &str) -> Result<Self, (Flaw, usize)> {
        let range = Self::range(text).ok_or((Flaw::NoFrontMatter, 0))?;
        let root = yaml::parse(&text[range.clone()]).map_err(|error| {
            // Skills have another parser than patch files, which passes over tags that it does not know.
            let is_ours = error.problem == Problem::Limit || error.reason.contains("tag");
            let flaw = if is_ours { Flaw::Unread } else { Flaw::Syntax };
            (flaw(error.reason.to_string()), (range.start + error.offset).min(range.end))
        })?;
        root.value.as_map().ok_or((Flaw::NoFrontMatter, 0))?;
        let at = |key| root.value.field(key).map_or(0, |field| range.start + field.span().start);
        let text = |key| {
            let found = root.value.get(key).and_then(Value::as_text).filter(|text| !text.is_empty());
            found.ok_or((Flaw::Lacks(key), at(key)))
        };
        let (name, _) = (text("name")?, text("description")?);
        if !is_skill_name(name) {
            return Err((Flaw::Name(name.into()), at("name")));
        }
        for (old, new) in
            [("disableModelInvocation", HIDES), ("modelInvocable", HIDES), ("userInvocable", CALLABLE)]
        {
            if root.value.get(old).is_some() {
                return Err((Flaw::OldKey(old, new), at(old)));
            }
        }
        let switch =
            |key| match root.value.get(key).map(|it| (it.identity(), it.to_js_string().to_lowercase())) {
                None => Ok(false),
                Some((None, word)) if matches!(&*word, "true" | "yes" | "on" | "1") => Ok(true),
                Some((None, word)) if matches!(&*word, "false" | "no" | "off" | "0") => Ok(false),
                _ => Err((Flaw::NotASwitch(key), at(key))),
            };
        let (is_hidden, _) = (switch(HIDES)?, switch(CALLABLE)?);
        Ok(Self { name: name.into(), is_for_model: !is_hidden })
    }
}

impl Flaw {
    /// Its name in reports.
    pub fn word(&self) -> &'static str {
        match self {
            Self::NotText | Self::Bom => "encoding",
            Self::NoFrontMatter => "no-front-matter",
            Self::Syntax(_) => "bad-front-matter",
            Self::Lacks("name") => "no-name",
            Self::Lacks(_) => "no-description",
            Self::Name(_) => "bad-name",
            Self::OldKey(..) | Self::NotASwitch(_) => "bad-switch",
            Self::Unread(_) => "unread",
        }
    }
}

impl std::fmt::Display for Flaw {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::NotText => f.write_str("it is not saved as UTF-8"),
            Self::Bom => f.write_str("it starts with a byte order mark"),
            Self::NoFrontMatter => f.write_str("it has no front matter between two `---` lines"),
            Self::Syntax(reason) => write!(f, "its front matter is not YAML ({reason})"),
            Self::Lacks(key) => write!(f, "its front matter has no text for `{key}`"),
            Self::Name(name) => write!(f, "its name `{name}` is not kebab-case"),
            Self::OldKey(old, new) => write!(f, "`{old}` is refused in favour of `{new}`"),
            Self::NotASwitch(key) => write!(f, "`{key}` is neither true nor false"),
            Self::Unread(reason) => f.write_str(reason),
        }
    }
}
