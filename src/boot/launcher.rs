//! What expressions can read of the launch: the launcher's services, and those that carry the app's arguments.

use crate::compose::{Composition, Launch, Loader, Status};
use crate::js::{Data, Types};

/// Why the app does not take its arguments, or may not.
pub(super) struct Objection {
    pub reason: String,
    pub is_certain: bool,
}

/// What can be read from a service that is up.
pub(super) fn service(name: &str, loader: &Loader, composition: &Composition) -> Data {
    let launch = loader.launch;
    let reason = format!("the service `{name}` is made at run time");
    let path = |path: Option<&str>| match path.filter(|path| !path.starts_with(Launch::UNKNOWN_HOME)) {
        Some(path) => launch.platform.display(path).as_str().into(),
        None => Data::unknown(Types::TEXT, "the folder is not stated"),
    };
    match name {
        "profileContext" => {
            let layers = composition.stack.layers.iter();
            let started =
                layers.filter(|layer| layer.listed.is_some() && matches!(layer.status, Status::Applied));
            let bundles = match composition.is_complete() && loader.dump.is_none() {
                true => Data::List(started.map(|layer| layer.label.as_str().into()).collect()),
                false => Data::unknown(Types::LIST, "not every bundle was loaded"),
            };
            let fields = [
                ("name", launch.profile.as_str().into()),
                ("dir", path(Some(&launch.profile_folder()))),
                ("patchPath", path(Some(&launch.in_profile("cordis.patch.yml")))),
                ("installAnchor", path(None)),
                ("startedBundles", bundles),
                ("cwd", path(launch.cwd.as_deref())),
                ("home", path(Some(&launch.home))),
            ];
            Data::object_with(fields, reason)
        }
        _ => Data::object_with(startup(name, loader).and_then(Result::ok).unwrap_or_default(), reason),
    }
}

type Fields = Vec<(&'static str, Data)>;

/// The fields of a service that an app makes from its arguments, if `name` is one.
pub(super) fn startup(name: &str, loader: &Loader) -> Option<Result<Fields, Objection>> {
    let (args, later) = (&loader.launch.args, loader.release.rules.has_later_app_options);
    let fields = match name {
        "webStartup" => {
            let valued = ["--host", "--port", "--trusted-host", "--public-url", "--tls-cert", "--tls-key"];
            Options::read(args, &["--no-open"], &valued[..if later { 6 } else { 3 }])
                .and_then(|it| web(&it, later))
        }
        "headlessStartup" if later => {
            Options::read(args, &["--json"], &["--session-id"]).map(|it| headless(&it))
        }
        "headlessStartup" => Options::read(args, &[], &[]).map(|it| headless(&it)),
        "sdkAppStartup" | "acpAppStartup" => Options::read(args, &[], &[]).and_then(|it| it.no_words()),
        _ => return None,
    };
    // Another release than those we ran may take other options.
    let is_run = loader.release.rules.basis == crate::release::Basis::Run;
    Some(fields.map_err(|it| Objection { is_certain: it.is_certain && is_run, ..it }))
}

fn web(options: &Options, later: bool) -> Result<Fields, Objection> {
    options.no_words()?;
    let text = |name| options.last(name).map_or(Data::Undefined, Data::from);
    let port = match options.last("--port") {
        Some(port) if port.is_empty() || !port.bytes().all(|byte| byte.is_ascii_digit()) => {
            return refuse("`--port` must be a number");
        }
        port => port.and_then(|port| port.parse().ok()).map_or(Data::Undefined, Data::Number),
    };
    let is_wildcard = |host: &str| {
        host.parse::<std::net::IpAddr>().is_ok_and(|it| it.is_unspecified() && (later || it.is_ipv4()))
    };
    if options.last("--host").is_some_and(is_wildcard) {
        return refuse("`--host` must not be a wildcard address");
    }
    let tls = match (text("--tls-cert"), text("--tls-key")) {
        (Data::Undefined, Data::Undefined) => Data::Undefined,
        (Data::Undefined, _) | (_, Data::Undefined) => {
            return refuse("`--tls-cert` and `--tls-key` go together");
        }
        (cert, key) => Data::map([("certFile", cert), ("keyFile", key)]),
    };
    Ok(vec![
        ("openBrowser", Data::Bool(options.last("--no-open").is_none())),
        ("host", text("--host")),
        ("port", port),
        ("publicUrl", text("--public-url")),
        ("tls", tls),
        ("trustedHosts", Data::List(options.all("--trusted-host").map(Data::from).collect())),
    ])
}

fn headless(options: &Options) -> Fields {
    let task =
        if options.words.is_empty() { Data::Undefined } else { options.words.join(" ").as_str().into() };
    vec![
        ("task", task),
        ("sessionId", options.last("--session-id").map_or(Data::Undefined, Data::from)),
        ("json", Data::Bool(options.last("--json").is_some())),
    ]
}

fn refuse<T>(reason: impl Into<String>) -> Result<T, Objection> {
    Err(Objection { reason: reason.into(), is_certain: true })
}

#[derive(Default)]
struct Options<'a> {
    named: Vec<(&'a str, &'a str)>,
    words: Vec<&'a str>,
}

impl<'a> Options<'a> {
    fn read(args: &'a [String], flags: &[&str], valued: &[&str]) -> Result<Self, Objection> {
        let is_option = |arg: &str| arg.len() > 1 && arg.starts_with('-');
        let (mut options, mut args) = (Self::default(), args.iter().map(String::as_str).peekable());
        while let Some(arg) = args.next() {
            let (name, attached) =
                arg.split_once('=').map_or((arg, None), |(name, value)| (name, Some(value)));
            match name {
                _ if !is_option(arg) => options.words.push(arg),
                "--" => options.words.extend(args.by_ref()),
                _ if flags.contains(&arg) => options.named.push((name, "")),
                _ if valued.contains(&name) => {
                    let Some(value) = attached.or_else(|| args.next()) else {
                        return refuse(format!("`{name}` needs a value"));
                    };
                    options.named.push((name, value));
                    while let Some(more) = args.next_if(|next| name == "--trusted-host" && !is_option(next)) {
                        options.named.push((name, more));
                    }
                }
                "--patch" | "--profile" => {
                    return refuse(format!("`{name}` must come before the app's own arguments"));
                }
                "-h" | "--help" => return refuse("it prints its help and ends"),
                _ => return refuse(format!("it has no option `{name}`")),
            }
        }
        Ok(options)
    }

    fn all(&self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.named.iter().filter(move |(given, _)| *given == name).map(|(_, value)| *value)
    }

    fn last(&self, name: &'a str) -> Option<&'a str> {
        self.all(name).last()
    }

    fn no_words(&self) -> Result<Fields, Objection> {
        if self.words.is_empty() { Ok(Vec::new()) } else { refuse("it takes only options") }
    }
}
