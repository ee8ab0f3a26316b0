//! From arguments and the process's own environment to a session.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::path::Path;
use std::rc::Rc;

use super::args::{Args, Command};
use super::disk::{Disk, PLATFORM, normalised};
use super::{Error, cache, evidence, locate};
use crate::compose::{Env, Launch, profile_names};
use crate::evidence::Evidence;
use crate::files::archive::Format;
use crate::files::{Files, Kind, Source, path};
use crate::inspect::{Session, find_home};
use crate::js::StatedFacts;
use crate::release::{Release, Version};

pub fn session(args: &Args) -> Result<Session, Error> {
    session_with(args, &[])
}

/// The DSH at `path`, or the one that the user runs. With a `version`, under the rules of that.
pub fn release(path: Option<&Path>, version: Option<&Version>) -> Result<Release, Error> {
    let catalog = Rc::new(cache::catalog(&locate::find(path)?)?);
    Ok(Release::borrowing(version.unwrap_or(&catalog.version).clone(), catalog))
}

/// A session that has observed `more`, after what `--evidence` names.
pub fn session_with(args: &Args, more: &[Evidence]) -> Result<Session, Error> {
    open(args, more, None)
}

/// A session of `profile`, unless `--profile` names another.
pub fn session_for(args: &Args, profile: Option<&str>) -> Result<Session, Error> {
    open(args, &[], profile)
}

fn open(args: &Args, more: &[Evidence], profile: Option<&str>) -> Result<Session, Error> {
    let mut given = args.evidence.iter().map(|file| evidence::read(file)).collect::<Result<Vec<_>, _>>()?;
    given.extend(evidence::tool_lists(args)?.into_iter().map(Evidence::Tools));
    let cwd = normalised(&env::current_dir()?)?;
    let user_home = env::home_dir().map(|folder| normalised(&folder)).transpose()?;
    let home = home(args)?;

    let mut files = Files::of(Rc::new(Disk));
    match files.kind(&home) {
        Kind::File => mount_archive(&mut files, &home)?,
        // DSH would create it, so a dump has an answer. For anything else it is a slip.
        Kind::Absent if args.home.is_some() && !matches!(args.command, Command::Dump) => {
            return Err(Error::Message(format!("the home `{}` does not exist", PLATFORM.display(&home))));
        }
        _ => {}
    }
    let variables = env::vars_os()
        .map(|(name, value)| (name.to_string_lossy().into(), Some(value.to_string_lossy().into())));
    let launch = Launch {
        profile: args
            .profile
            .clone()
            .or(profile.map(Into::into))
            .or_else(|| profile_of_target(args, &cwd, &home))
            .or_else(|| given.iter().chain(more).find_map(Evidence::profile).map(Into::into))
            .map_or_else(|| default_profile(&files, &home), Ok)?,
        patches: args.patches.iter().map(|file| PLATFORM.resolve(&cwd, file)).collect(),
        args: args.app_args.clone(),
        platform: PLATFORM,
        env: Env { stated: variables.collect(), is_complete: true },
        facts: stated_facts(args),
        cwd: Some(cwd),
        user_home,
        home,
        ..Launch::of("")
    };
    let release = release(args.dsh.first().map(AsRef::as_ref), args.as_version.as_ref())?;
    let mut session = Session { reveal: args.reveal, ..Session::new(files, release, launch) };
    session.observe(given.iter().chain(more));
    Ok(session)
}

fn stated_facts(args: &Args) -> BTreeMap<String, StatedFacts> {
    let mut facts = BTreeMap::<String, StatedFacts>::new();
    for (row, services) in args.injects.iter().cloned() {
        facts.entry(row).or_default().inject.get_or_insert_default().extend(services);
    }
    for (row, services) in args.provides.iter().cloned() {
        facts.entry(row).or_default().provides.get_or_insert_default().extend(services);
    }
    facts
}

/// The home's folder or archive.
pub fn home(args: &Args) -> Result<String, Error> {
    let user_home = env::home_dir().map(|folder| normalised(&folder)).transpose()?;
    let given =
        args.home.clone().or_else(|| env::var("DSH_HOME").ok()).filter(|home| !home.trim().is_empty());
    Ok(expand(given.as_deref().unwrap_or("~/.dsh"), &normalised(&env::current_dir()?)?, user_home.as_deref()))
}

/// A path as DSH reads `$DSH_HOME`.
fn expand(path: &str, cwd: &str, user_home: Option<&str>) -> String {
    match path.strip_prefix('~').zip(user_home) {
        Some((rest, user_home)) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
            PLATFORM.join(user_home, rest.get(1..).unwrap_or(""))
        }
        _ => PLATFORM.resolve(cwd, path),
    }
}

/// Puts the home that an archive holds at the archive's own path.
fn mount_archive(files: &mut Files, archive: &str) -> Result<(), Error> {
    let unusable =
        |why: &str| Error::Message(format!("cannot use `{}` as a home: {why}", PLATFORM.display(archive)));
    let format = Format::of(archive).ok_or_else(|| unusable("it is not a folder, a zip or a tar.gz"))?;
    let source = format.open(File::open(archive)?).map_err(|error| unusable(&error.to_string()))?;
    let root =
        find_home(&Files::of(source.clone())).ok_or_else(|| unusable("it holds no `profiles` folder"))?;
    files.mount(archive, source, &root);
    Ok(())
}

/// The profile in whose folder the asked FILE:LINE lies.
fn profile_of_target(args: &Args, cwd: &str, home: &str) -> Option<String> {
    let (Command::Why { target } | Command::Fix { target: Some(target), .. }) = &args.command else {
        return None;
    };
    let (file, _) = target.rsplit_once(':')?;
    [cwd, home]
        .into_iter()
        .map(|base| PLATFORM.resolve(base, file))
        .find(|file| Disk.kind(file) == Kind::File)
        .and_then(|file| {
            let (profile, _) =
                path::below(&file, &path::join(home, "profiles"))?.get(1..)?.split_once('/')?;
            Some(profile.to_owned()).filter(|profile| profile != "node_modules")
        })
}

fn default_profile(files: &Files, home: &str) -> Result<String, Error> {
    match &profile_names(files, home)[..] {
        [only] => Ok(only.clone()),
        all if all.is_empty() || all.iter().any(|name| name == "web") => Ok("web".into()),
        all => Err(Error::Message(format!("choose a profile with `--profile`: {}", all.join(", ")))),
    }
}
