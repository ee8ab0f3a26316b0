//! The parts of Node that build paths: `process`, `path`, `url`, `os` and `createRequire`.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Machine;
use super::builtins::is_among;
use super::value::{Shape, Val, nth};
use crate::files::path::{self, Platform};
use crate::js::modules::builtin_module;
use crate::js::ops::Op;
use crate::js::{Dependency, Term, Types};

/// What a URL escapes in its path.
const URL_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}');

/// Whether the builtin at `path` gives a value and has no effect, though it is not modelled.
pub fn only_reads(path: &str) -> bool {
    let functions = "Date Date.now decodeURI encodeURI atob btoa Buffer.from process.uptime process.getuid";
    let modules = ["Math.", "Number.", "String.", "Date.prototype.", "node:path."];
    let is_plain = !path.contains("constructor") && !path.contains("__proto__");
    let reads_system = path.starts_with("node:os.") && !path.contains("setPriority");
    is_plain && (is_among(functions, path) || reads_system || modules.iter().any(|it| path.starts_with(it)))
}

impl Machine<'_> {
    pub(super) fn node_member(&mut self, path: &str, key: &str) -> Option<Val> {
        Some(match (path, key) {
            ("process.env", _) if key != "hasOwnProperty" => self.environment(key),
            ("process", "platform") => self.platform().map_or(Term::Platform.into(), |it| it.name().into()),
            ("node:process", _) => self.builtin_member("process", key),
            ("node:path", "sep") => if self.platform()? == Platform::Win32 { "\\" } else { "/" }.into(),
            ("node:path", "delimiter") => if self.platform()? == Platform::Win32 { ";" } else { ":" }.into(),
            _ => return None,
        })
    }

    pub(super) fn node_function(&mut self, path: &str, arguments: &[Val]) -> Option<Val> {
        let first = nth(arguments, 0);
        Some(match path {
            "process.getBuiltinModule" => builtin_module(first.text()?).map_or(Val::UNDEFINED, Val::Builtin),
            "process.cwd" => self.folder_text(Dependency::Cwd),
            "node:os.homedir" => self.folder_text(Dependency::UserHome),
            "node:os.platform" => self.builtin_member("process", "platform"),
            "ctx.dshHomePath" => {
                let home = self.folder_text(Dependency::DshHome);
                self.path_function("join", &[&[home], arguments].concat())
            }
            "ctx.loader.entries" => self.rows(),
            "node:module.createRequire" => {
                let file = self.href(first);
                let resolve = Val::Builtin("require.resolve".into());
                let resolve = self.make(Shape::Bound([resolve, Val::UNDEFINED, file.clone()].into()));
                let require =
                    self.allocate(Shape::Bound([Val::Builtin("require".into()), Val::UNDEFINED].into()));
                self.set(&Val::Object(require), &"resolve".into(), resolve);
                Val::Object(require)
            }
            "require" => self.require(first)?,
            "require.resolve" => self.resolve_module(first, nth(arguments, 1)),
            "node:url.fileURLToPath" => {
                let url = self.href(first);
                match (url.text().and_then(path::from_url), self.platform()) {
                    (Some(mut file), Some(platform)) => {
                        file.extend((url.text()?.ends_with('/') && !file.ends_with('/')).then_some('/'));
                        platform.display(&file).as_str().into()
                    }
                    _ => self.unknown_path(&[url]),
                }
            }
            "node:url.pathToFileURL" => {
                let file = self.path_function("resolve", arguments);
                let slash =
                    if first.text().is_some_and(|it| it.ends_with('/') && it != "/") { "/" } else { "" };
                let url = file
                    .text()
                    .zip(self.platform())
                    .map(|(file, it)| path::to_url(&it.resolve("/", file)) + slash);
                self.url(&url.map_or(file, |url| url.as_str().into()), &Val::UNDEFINED)
            }
            "URL.href" => first.clone(),
            "node:path.isAbsolute" => {
                let platform = self.builtin_member("process", "platform");
                Term::of(Op::Library("path.isAbsolute".into()), vec![self.term(first), self.term(&platform)])
                    .into()
            }
            _ => match path.strip_prefix("node:path.")? {
                name @ ("join" | "resolve" | "normalize" | "dirname" | "basename") => {
                    self.path_function(name, arguments)
                }
                _ => return None,
            },
        })
    }

    fn path_function(&mut self, name: &str, arguments: &[Val]) -> Val {
        if let Some(wrong) = arguments.iter().filter_map(Val::known).find(|it| it.is_nullish())
            && matches!(name, "join" | "dirname" | "normalize")
        {
            let message =
                format!("The \"path\" argument must be of type string. Received {}", wrong.to_js_string());
            return self.throw_error("TypeError", &message);
        }
        let parts: Option<Vec<_>> = arguments.iter().map(Val::text).collect();
        let Some((mut parts, platform)) = parts.zip(self.platform()) else {
            return self.unknown_path(arguments);
        };
        let slashed =
            |path: &str| if platform == Platform::Win32 { path.replace('\\', "/") } else { path.into() };
        let result = match (name, &parts[..]) {
            ("resolve", _) => {
                let start = match parts.iter().any(|part| platform.is_absolute(part)) {
                    true => self.folder(Dependency::Cwd, false).unwrap_or("/".into()),
                    false => match self.folder(Dependency::Cwd, true) {
                        Some(cwd) => cwd,
                        None => return self.folder_text(Dependency::Cwd),
                    },
                };
                parts.iter().fold(start, |folder, part| platform.resolve(&folder, part))
            }
            ("join" | "normalize", _) => {
                parts.retain(|part| !part.is_empty());
                normalised(platform, &slashed(&parts.join("/")))
            }
            ("basename", [only]) => {
                slashed(only).trim_end_matches('/').rsplit('/').next().unwrap_or_default().into()
            }
            ("dirname", [only]) => {
                let slashed = slashed(only);
                let end = slashed.trim_end_matches('/').rfind('/');
                let folder = end.map(|end| {
                    &only[..end
                        + usize::from(!platform.is_absolute(&only[..end]) && platform.is_absolute(only))]
                });
                return folder.unwrap_or(if platform.is_absolute(only) { only } else { "." }).into();
            }
            _ => return self.unknown_path(arguments),
        };
        self.adopt(platform.display(&result).as_str().into())
    }

    /// A path that is built from these parts, of which some are unknown.
    pub(super) fn unknown_path(&mut self, parts: &[Val]) -> Val {
        let values: Vec<_> = parts.iter().map(|part| self.settled(&self.outline(part))).collect();
        let reason = values
            .iter()
            .find_map(|it| it.first_unknown())
            .map_or("it is a path".into(), |it| it.reason.clone());
        if values.iter().any(|value| value.types() != Types::TEXT) {
            self.may_throw(|| format!("a part of a path may be no text: {reason}"));
        }
        some_text(&reason)
    }

    fn href(&mut self, url: &Val) -> Val {
        if let Val::Object(_) = url { self.get(url, "href") } else { url.clone() }
    }

    /// `new URL(relative, base)`. Only `file:` URLs are taken apart.
    pub(super) fn url(&mut self, relative: &Val, base: &Val) -> Val {
        let (relative, base) = (self.href(relative), self.href(base));
        let href = relative.text().and_then(|relative| file_url(relative, base.text()));
        let (href, pathname) = match href {
            Some(href) => (href.as_str().into(), href["file://".len()..].into()),
            None => {
                // A base that is unknown is `baseUrl` or `import.meta.url`, which are valid.
                if base.known().is_some() {
                    self.may_throw(|| "a URL may be invalid".into());
                }
                let unknown = self.unknown_path(&[if base.is_undefined() { relative } else { base }]);
                (unknown.clone(), unknown)
            }
        };
        let text = self
            .make(Shape::Bound([Val::Builtin("URL.href".into()), Val::UNDEFINED, Val::clone(&href)].into()));
        let id = self.object([("href", href), ("pathname", pathname), ("toString", text)]);
        self.objects[id].prototype = Some(Val::Builtin("URL.prototype".into()));
        Val::Object(id)
    }
}

/// Some text that is not empty.
pub fn some_text(reason: &str) -> Val {
    let unknown = crate::js::Unknown { truthy: true, ..crate::js::Unknown::new(Types::TEXT, reason) };
    Term::Opaque(unknown.into()).into()
}

/// `path.normalize`, on a path with forward slashes.
fn normalised(platform: Platform, text: &str) -> String {
    let mut result = if platform.is_absolute(text) {
        platform.resolve("/", text)
    } else {
        let mut parts = Vec::new();
        for part in text.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
                parts.push(part);
            }
        }
        if parts.is_empty() { ".".into() } else { parts.join("/") }
    };
    result.extend((text.ends_with('/') && !result.ends_with('/')).then_some('/'));
    result
}

fn file_url(relative: &str, base: Option<&str>) -> Option<String> {
    let is_plain =
        |text: &str| !text.contains(['?', '#', '\\', '\t', '\n', '\r', '^', '|']) && !text.contains("//");
    let whole = match relative.strip_prefix("file://") {
        Some(absolute) => absolute.to_owned(),
        None if relative.contains(':') || relative.starts_with('/') || relative.trim() != relative => {
            return None;
        }
        None if relative.is_empty() => base?.strip_prefix("file://")?.to_owned(),
        None => format!("{}/{relative}", base?.strip_prefix("file://")?.rsplit_once('/')?.0),
    };
    let local = whole.strip_prefix('/').filter(|_| is_plain(&whole))?;
    let has_drive = Platform::Win32.is_absolute(local);
    let resolved =
        if has_drive { format!("/{}", Platform::Win32.resolve("/", local)) } else { path::join("/", local) };
    let is_folder = ["/", "/.", "/.."].iter().any(|end| whole.ends_with(end)) && !resolved.ends_with('/');
    Some(format!("file://{}{}", utf8_percent_encode(&resolved, URL_PATH), if is_folder { "/" } else { "" }))
}
