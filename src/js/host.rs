//! What a `!!js` expression can ask about its surroundings, and what its evaluation gives.

use super::Data;
use crate::files::path::Platform;
use crate::yaml::Value;

/// The launch and the tree as one row sees them. To try an assumption, evaluate again with another host.
///
/// Paths are normalised as in [`crate::files::path`]. `None` means unknown.
pub trait Host {
    /// `process.env[name]`, after the `.env` files.
    fn variable(&self, name: &str) -> Variable;

    fn platform(&self) -> Platform;

    /// `process.cwd()`.
    fn cwd(&self) -> Option<String>;

    /// `os.homedir()`.
    fn user_home(&self) -> Option<String>;

    /// The folder that `dshHomePath()` joins under.
    fn dsh_home(&self) -> Option<String>;

    /// The folder of `baseUrl`: the profile's, or that of the included file that holds the row.
    fn base_folder(&self) -> Option<String>;

    /// Whether `ctx.<name>` may be read: the row, its plugin or an enclosing row injects it, or the launcher
    /// provides it, as it does `profileContext`. Never asked for `loader` or `dshHomePath`.
    fn injects(&self, name: &str) -> Option<bool>;

    /// `ctx.get(name)`: [`Data::Undefined`] while no provider is active, and typically [`Data::object_with`]
    /// otherwise. Never asked for `loader` or `dshHomePath`.
    fn service(&self, name: &str) -> Data;

    /// `ctx.systemPrompt.getSectionOrder(name)`.
    fn section_order(&self, name: &str) -> Option<f64>;

    /// `ctx.loader.entries()`: the rows that exist at this instant, each parent before its children.
    fn rows(&self) -> Option<Vec<LoaderRow>>;

    /// `createRequire(folder + "/").resolve(specifier)`: the file, or `Some(None)` if there surely is none.
    /// [`World::require_resolve`](super::World::require_resolve) answers it.
    fn resolve(&self, specifier: &str, folder: &str) -> Option<Option<String>>;
}

/// An environment variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Variable {
    Set(String),
    /// Set to a text that is not empty, and that nobody stated: for "starts if `TOKEN` is set".
    SetToSomething,
    Unset,
    Unknown,
}

/// One item of `ctx.loader.entries()`. Its `disabled` is worked out from `options` and from its ancestors.
#[derive(Clone, Debug)]
pub struct LoaderRow {
    /// The row's mapping, with its expressions unevaluated.
    pub options: Value,
    /// The position of the enclosing group in the same list.
    pub parent: Option<usize>,
}

/// What came of an expression, or of a config that holds some.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The value, in which any part may be unknown, or what is surely thrown.
    pub result: Result<Data, Thrown>,
    /// Why it might throw instead of giving that value.
    pub may_throw: Option<String>,
    /// What it read, each once, in order.
    pub depends: Vec<Dependency>,
    /// What it does, or may do, besides reading values: a clause such as "it calls `fs.readFileSync`".
    pub acts: Option<String>,
}

/// An exception.
#[derive(Clone, Debug, PartialEq)]
pub struct Thrown {
    /// Such as `TypeError`. Empty if what was thrown is no `Error`.
    pub name: String,
    /// Node's own words, except for a `SyntaxError`, whose wording is the parser's. They can quote a value.
    pub message: String,
    /// Where in the config the expression stands. Empty for a lone expression.
    pub path: Vec<Step>,
}

/// One step into a config.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// Something outside an expression that its value rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dependency {
    Variable(String),
    Platform,
    Cwd,
    UserHome,
    DshHome,
    BaseUrl,
    Service(String),
    /// The other rows, through `loader.entries()`.
    Rows,
    /// Where this specifier resolves to.
    Module(String),
}

impl Evaluation {
    /// The verdict on a `disabled` expression that does not surely throw: `None` if it could go either way.
    pub fn truthy(&self) -> Option<bool> {
        self.result.as_ref().ok().filter(|_| self.may_throw.is_none())?.truthy()
    }
}

impl std::fmt::Display for Thrown {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let separator = if self.name.is_empty() || self.message.is_empty() { "" } else { ": " };
        write!(out, "{}{separator}{}", self.name, self.message)
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Key(key) => key.fmt(out),
            Self::Index(index) => index.fmt(out),
        }
    }
}
