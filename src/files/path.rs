//! Paths as text, the same on every host, since the page inspects Windows homes from WebAssembly.
//!
//! A normalised path is absolute, uses `/`, and has no `.`, `..` or trailing separator:
//! `/home/a`, `C:/Users/a` or `//server/share/a`.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

/// The operating system that DSH runs on, named as in Node's `process.platform`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    #[default]
    Linux,
    Darwin,
    Win32,
}

/// What Node's `pathToFileURL` escapes.
const URL_ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}')
    .add(b'~');

impl Platform {
    pub const ALL: [Self; 3] = [Self::Linux, Self::Darwin, Self::Win32];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|platform| platform.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Darwin => "darwin",
            Self::Win32 => "win32",
        }
    }

    /// Node's `path.isAbsolute`.
    pub fn is_absolute(self, path: &str) -> bool {
        match self {
            Self::Win32 => path[drive(path).len()..].starts_with(['/', '\\']),
            _ => path.starts_with('/'),
        }
    }

    /// Node's `path.join`: `relative` goes below `folder` even if it starts with a separator.
    pub fn join(self, folder: &str, relative: &str) -> String {
        match self {
            Self::Win32 => join(folder, &relative.replace('\\', "/")),
            _ => join(folder, relative),
        }
    }

    /// Node's `path.resolve`.
    pub fn resolve(self, folder: &str, path: &str) -> String {
        if !self.is_absolute(path) {
            return self.join(folder, path);
        }
        if self != Self::Win32 {
            return join("/", path);
        }
        let path = path.replace('\\', "/");
        let own = root(&path);
        join(&format!("{}/", if own.is_empty() { root(folder) } else { own }), &path[own.len()..])
    }

    /// A normalised path as this platform prints it.
    pub fn display(self, path: &str) -> String {
        match self {
            Self::Win32 => path.replace('/', "\\"),
            _ => path.to_owned(),
        }
    }
}

/// `C:` or nothing.
fn drive(path: &str) -> &str {
    match path.as_bytes() {
        [letter, b':', ..] if letter.is_ascii_alphabetic() => &path[..2],
        _ => "",
    }
}

/// What `..` cannot leave: `C:`, `//server/share`, or nothing.
fn root(path: &str) -> &str {
    match path.strip_prefix("//") {
        Some(rest) => &path[..rest.match_indices('/').nth(1).map_or(path.len(), |(at, _)| at + 2)],
        None => drive(path),
    }
}

/// Appends a `/`-separated path to a normalised one. Also says whether `..` ran into the root.
fn walk(folder: &str, relative: &str) -> (String, bool) {
    let floor = root(folder).len();
    let mut path = folder.trim_end_matches('/').to_owned();
    let mut escaped = false;
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => match path[floor..].rfind('/') {
                Some(at) => path.truncate(floor + at),
                None => escaped = true,
            },
            _ => {
                path.push('/');
                path.push_str(part);
            }
        }
    }
    if path.len() == floor {
        path.push('/');
    }
    (path, escaped)
}

/// Appends a `/`-separated path to a normalised one.
pub fn join(folder: &str, relative: &str) -> String {
    walk(folder, relative).0
}

/// Like [`join`], for a name from an archive: `\` separates too, and leaving the root gives `None`.
pub fn inside(folder: &str, name: &str) -> Option<String> {
    let (path, escaped) = walk(folder, &name.replace('\\', "/"));
    (!escaped).then_some(path)
}

/// The folder that holds `path`. A root is its own parent.
pub fn parent(path: &str) -> &str {
    let floor = root(path).len();
    match path[floor..].rfind('/') {
        Some(0) => &path[..=floor],
        Some(at) => &path[..floor + at],
        None => path,
    }
}

/// `path`, its parent, and so on up to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(parent(path)).filter(|parent| parent != path))
}

/// The last part of `path`.
pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What follows `folder` in `path`, with its leading `/`, if `path` is or lies in that folder.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let folder = folder.trim_end_matches('/');
    path.strip_prefix(folder).filter(|rest| folder.is_empty() || rest.is_empty() || rest.starts_with('/'))
}

/// Node's `pathToFileURL`.
pub fn to_url(path: &str) -> String {
    let lead =
        ["file:///", "file://", "file:"][path.bytes().take(2).take_while(|&byte| byte == b'/').count()];
    format!("{lead}{}", utf8_percent_encode(path, URL_ESCAPED))
}

/// Node's `fileURLToPath`, or `None` if `url` is not a `file:` URL.
pub fn from_url(url: &str) -> Option<String> {
    let rest = url.strip_prefix("file://")?.split(['?', '#']).next()?;
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    Some(match rest.strip_prefix('/') {
        Some(local) if drive(local).is_empty() => join("/", local),
        Some(local) => Platform::Win32.resolve("/", local),
        None => Platform::Win32.resolve("/", &format!("//{rest}")),
    })
}

/// The folders that Node searches for a package imported from `folder`, nearest first.
pub fn module_folders(folder: &str) -> impl Iterator<Item = String> {
    ancestors(folder)
        .filter(|folder| name(folder) != "node_modules")
        .map(|folder| join(folder, "node_modules"))
}

#[cfg(test)]
mod tests {
    use super::Platform::{Linux, Win32};
    use super::*;

    #[test]
    fn resolves_like_node() {
        for (platform, folder, path, expected) in [
            (Linux, "/a/b", "../c/./d/", "/a/c/d"),
            (Linux, "/a", "../../..", "/"),
            (Linux, "/a", "//x//y", "/x/y"),
            (Linux, "/a", "C:\\x", "/a/C:\\x"),
            (Win32, "C:/a/b", "..\\c", "C:/a/c"),
            (Win32, "C:/a", "..\\..", "C:/"),
            (Win32, "C:/a", "D:\\x\\y", "D:/x/y"),
            (Win32, "C:/a", "\\x", "C:/x"),
            (Win32, "C:/a", "\\\\nas\\home\\x\\..\\..\\y", "//nas/home/y"),
        ] {
            assert_eq!(platform.resolve(folder, path), expected, "{folder} + {path}");
        }
    }

    #[test]
    fn urls_round_trip() {
        for (path, url) in [
            ("/a b/插件#1.mjs", "file:///a%20b/%E6%8F%92%E4%BB%B6%231.mjs"),
            ("C:/Users/x y/p.mjs", "file:///C:/Users/x%20y/p.mjs"),
            ("//nas/home/p.mjs", "file://nas/home/p.mjs"),
        ] {
            assert_eq!(to_url(path), url);
            assert_eq!(from_url(url).as_deref(), Some(path));
        }
    }

    #[test]
    fn searches_node_modules_upward() {
        let folders: Vec<_> = module_folders("C:/a/node_modules/p").collect();
        assert_eq!(folders, ["C:/a/node_modules/p/node_modules", "C:/a/node_modules", "C:/node_modules"]);
    }
}
