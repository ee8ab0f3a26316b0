//! `process.env` as `!!js` sees it: the process's own variables, then the project's `.env`, then the home's.

use foldhash::HashMap;

use crate::compose::{self, Document, Env, Loader, Place};
use crate::files::path::{self, Platform};
use crate::js::Variable;
use crate::yaml::Span;

/// A `.env` file that sets one of these stops DSH.
const RESERVED_PREFIXES: [&str; 4] = ["DSH_", "XDG_", "DYLD_", "BASH_FUNC_"];
const RESERVED: &str = "PATH HOME USERPROFILE SHELL NODE_OPTIONS NODE_PATH NODE_EXTRA_CA_CERTS \
    NODE_TLS_REJECT_UNAUTHORIZED LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT BASH_ENV ENV SHELLOPTS BASHOPTS PERL5OPT \
    PERL5LIB PYTHONSTARTUP PYTHONPATH PYTHONHOME RUBYOPT RUBYLIB JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS \
    GIT_SSH GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_PAGER GIT_EDITOR GIT_ASKPASS SSH_ASKPASS GIT_CONFIG_GLOBAL \
    GIT_CONFIG_SYSTEM GIT_CONFIG_COUNT EDITOR VISUAL PAGER BROWSER DEEPSEEK_BASE_URL DEEPSEEK_SEARCH_BASE_URL \
    SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE";
const ONLY_IN_HOME: [&str; 4] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"];

pub struct Environment {
    /// The project's file, then the home's.
    pub assignments: Vec<Assignment>,
    /// The assignment that counts for each name, unless the process sets it.
    winners: HashMap<String, usize>,
    process: Env,
    ignores_case: bool,
}

/// One line of a `.env` file.
pub struct Assignment {
    pub name: String,
    /// In a stand-in for the file that has its lines and names, and none of its values.
    pub place: Place,
    /// Whether DSH refuses to start because of it.
    pub is_reserved: bool,
    /// Never to be shown.
    pub(crate) value: String,
}

impl Environment {
    pub(super) fn read(loader: &Loader) -> Self {
        let launch = loader.launch;
        let ignores_case = launch.platform == Platform::Win32;
        let mut this = Self {
            assignments: Vec::new(),
            winners: HashMap::default(),
            process: Env::default(),
            ignores_case,
        };
        let stated = launch.env.stated.iter().map(|(name, value)| (this.key(name), value.clone()));
        this.process = Env { stated: stated.collect(), is_complete: launch.env.is_complete };
        for folder in launch.cwd.iter().filter(|cwd| **cwd != launch.home).chain([&launch.home]) {
            let path = path::join(folder, ".env");
            let text = loader.files.read(&path).text().unwrap_or_default();
            let found = assignments(&launch.name_of(&path), &path, &text, *folder == launch.home);
            // Within a file the last line wins, and between files the first.
            for (at, assignment) in found.iter().enumerate().rev() {
                this.winners.entry(this.key(&assignment.name)).or_insert(this.assignments.len() + at);
            }
            this.assignments.extend(found);
        }
        this
    }

    /// A `.env` file counts as stating a variable that the launch says nothing about.
    pub fn get(&self, name: &str) -> Variable {
        match (self.process.get(&self.key(name)), self.assignment(name)) {
            (compose::Variable::Set(value), _) => Variable::Set(value.into()),
            (_, Some(assignment)) => Variable::Set(assignment.value.clone()),
            (compose::Variable::Unset, None) => Variable::Unset,
            (compose::Variable::Unknown, None) => Variable::Unknown,
        }
    }

    /// The line that gives a variable its value, if a line does.
    pub fn assignment(&self, name: &str) -> Option<&Assignment> {
        let key = self.key(name);
        let is_exported = matches!(self.process.get(&key), compose::Variable::Set(_));
        self.winners.get(&key).filter(|_| !is_exported).map(|&at| &self.assignments[at])
    }

    /// Whether the variable ends up with another value than this line gives it.
    pub fn overrides(&self, assignment: &Assignment) -> bool {
        !matches!(self.get(&assignment.name), Variable::Set(value) if value == assignment.value)
    }

    fn key(&self, name: &str) -> String {
        if self.ignores_case { name.to_uppercase() } else { name.to_owned() }
    }
}

fn assignments(name: &str, path: &str, text: &str, is_home: bool) -> Vec<Assignment> {
    let text = text.replace('\r', "");
    let pairs = parse(&text);
    let (mut outline, mut spans, mut done) = (String::new(), Vec::new(), 0);
    for &(offset, name, _) in &pairs {
        outline.extend(text[done..offset].matches('\n'));
        spans.push(Span { start: outline.len(), end: outline.len() + name.len() });
        outline += &format!("{name}=…");
        done = offset;
    }
    let document = Document::new(name, path, outline);
    let assignment = |((_, name, value), span): ((usize, &str, String), Span)| {
        let upper = name.to_uppercase();
        let is_reserved = RESERVED.split(' ').any(|reserved| reserved == upper)
            || RESERVED_PREFIXES.iter().any(|prefix| upper.starts_with(prefix))
            || (!is_home && ONLY_IN_HOME.contains(&upper.as_str()));
        Assignment { name: name.into(), place: document.place(span), is_reserved, value }
    };
    pairs.into_iter().zip(spans).map(assignment).collect()
}

/// Each name with its offset and value, as Node's `util.parseEnv` reads them. Unlike dotenv libraries it
/// substitutes nothing, rejects nothing, and leaves a BOM in the first name.
fn parse(text: &str) -> Vec<(usize, &str, String)> {
    const SPACE: [char; 3] = [' ', '\t', '\n'];
    let split_line = |rest| str::split_once(rest, '\n').unwrap_or((rest, ""));
    let (mut pairs, mut rest) = (Vec::new(), text.trim_start_matches(SPACE));
    while !rest.is_empty() {
        let (offset, (line, below)) = (text.len() - rest.len(), split_line(rest));
        let Some((name, _)) = line.split_once('=').filter(|_| !line.starts_with(['#', '='])) else {
            rest = below.trim_start_matches(SPACE);
            continue;
        };
        let after = &rest[name.len() + 1..];
        let after = if after.starts_with('\n') { after } else { after.trim_start_matches(SPACE) };
        let quote = after.chars().next().filter(|first| "\"'`".contains(*first));
        let (line, below) = split_line(after);
        let (value, below) = match quote.map(|quote| (quote, after[1..].split_once(quote))) {
            Some(('"', Some((inner, tail)))) => (inner.replace("\\n", "\n"), split_line(tail).1),
            Some((_, Some((inner, tail)))) => (inner.into(), split_line(tail).1),
            Some((_, None)) => (line.into(), below),
            None => (line.split('#').next().unwrap_or("").trim_matches(SPACE).into(), below),
        };
        let name = name.trim_matches(SPACE);
        pairs.push((offset, name.strip_prefix("export ").unwrap_or(name).trim_matches(SPACE), value));
        rest = below.trim_start_matches(SPACE);
    }
    pairs
}
