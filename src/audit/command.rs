//! What a command line says of the program that it fetches, and of the limits on that program.

use crate::release::Version;

pub struct Word {
    pub text: String,
    /// Whether `text` is its value, and not an expression that gives it.
    pub is_known: bool,
}

pub struct CommandLine(Vec<Word>);

/// Where a launcher fetches its program from.
#[derive(Clone, Copy, PartialEq)]
enum Registry {
    Npm,
    Python,
    Images,
}

/// Each launcher's program, and the word after it that makes it fetch.
const LAUNCHERS: [(&str, Option<&str>, Registry); 13] = [
    ("npx", None, Registry::Npm),
    ("pnpx", None, Registry::Npm),
    ("bunx", None, Registry::Npm),
    ("npm", Some("exec"), Registry::Npm),
    ("pnpm", Some("dlx"), Registry::Npm),
    ("yarn", Some("dlx"), Registry::Npm),
    ("bun", Some("x"), Registry::Npm),
    ("deno", Some("run"), Registry::Npm),
    ("uvx", None, Registry::Python),
    ("uv", Some("tool"), Registry::Python),
    ("pipx", Some("run"), Registry::Python),
    ("docker", Some("run"), Registry::Images),
    ("podman", Some("run"), Registry::Images),
];

impl Registry {
    /// The options whose value is the package, and the others that take a value.
    fn options(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Npm => (&["-p", "--package"], &["--registry", "--cache", "--node-options", "--prefix"]),
            Self::Python => (
                &["--from", "--spec"],
                &["-p", "--python", "--with", "-i", "--index", "--index-url", "--default-index"],
            ),
            Self::Images => (
                &[],
                &[
                    "-e",
                    "--env",
                    "--env-file",
                    "-v",
                    "--volume",
                    "--mount",
                    "-p",
                    "--publish",
                    "--name",
                    "--network",
                    "-w",
                    "--workdir",
                    "-u",
                    "--user",
                    "--entrypoint",
                    "--platform",
                    "--pull",
                    "--cap-add",
                    "--cap-drop",
                    "-m",
                    "--memory",
                    "--cpus",
                    "--security-opt",
                    "-l",
                    "--label",
                    "--add-host",
                    "--device",
                ],
            ),
        }
    }

    fn is_exact(self, spec: &str) -> bool {
        let is_commit = spec
            .rsplit(['#', '@'])
            .next()
            .is_some_and(|it| it.len() == 40 && it.bytes().all(|b| b.is_ascii_hexdigit()));
        let is_release = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(['*', ',', '<', '>'])
        };
        match self {
            Self::Npm => {
                is_commit
                    || spec
                        .rsplit_once('@')
                        .is_some_and(|(_, it)| Version::parse(it.trim_start_matches(['=', 'v'])).is_ok())
            }
            Self::Python => {
                is_commit
                    || spec
                        .rsplit_once("==")
                        .or(spec.rsplit_once('@'))
                        .is_some_and(|(_, it)| is_release(it) && !spec.contains("://"))
            }
            // A tag can be moved.
            Self::Images => spec.contains("@sha256:"),
        }
    }
}

impl CommandLine {
    /// Looks through a shell that only hands the line on, as `cmd /c` does on Windows.
    pub fn new(words: Vec<Word>) -> Self {
        let split = |word: &Word| match word.is_known {
            true => {
                word.text.split_whitespace().map(|text| Word { text: text.into(), is_known: true }).collect()
            }
            false => vec![Word { text: word.text.clone(), is_known: false }],
        };
        let is_shell = words.first().is_some_and(|it| {
            matches!(&*program(&it.text), "cmd" | "sh" | "bash" | "zsh" | "pwsh" | "powershell")
        });
        let flag =
            words.iter().position(|it| matches!(&*it.text.to_lowercase(), "/c" | "-c" | "-lc" | "-command"));
        match flag.filter(|_| is_shell) {
            Some(flag) => Self(words[flag + 1..].iter().flat_map(split).collect()),
            None if words.len() == 1 => Self(split(&words[0])),
            None => Self(words),
        }
    }

    /// The package that it fetches, and whether that always is the same version.
    pub fn package(&self) -> (Option<String>, Option<bool>) {
        let Some(first) = self.0.first().filter(|word| word.is_known) else { return (None, None) };
        let (name, mut rest) = (program(&first.text), self.0[1..].iter());
        let is_it = |(program, verb, _): &&(&str, Option<&str>, _)| {
            *program == name && verb.is_none_or(|verb| self.0.iter().any(|it| it.text == verb))
        };
        // Whatever version of an installed program the machine has is the one that runs.
        let Some(&(_, verb, registry)) = LAUNCHERS.iter().find(is_it) else {
            return (None, self.0.iter().all(|word| word.is_known).then_some(false));
        };
        if let Some(verb) = verb {
            rest.find(|word| word.text == verb);
        }
        let ((naming, valued), mut specs) = (registry.options(), Vec::new());
        while let Some(word) = rest.next() {
            let (option, inline) = word
                .text
                .split_once('=')
                .map_or((&*word.text, None), |(option, value)| (option, Some(value)));
            if naming.contains(&option) {
                specs.extend(
                    inline
                        .map(|spec| (spec, true))
                        .or_else(|| rest.next().map(|it| (&*it.text, it.is_known))),
                );
            } else if valued.contains(&option) && inline.is_none() {
                rest.next();
            } else if !option.starts_with('-') && (option, &*name) != ("run", "uv") {
                specs.extend(specs.is_empty().then_some((&*word.text, word.is_known)));
                break;
            }
        }
        let is_known = !specs.is_empty() && specs.iter().all(|(_, is_known)| *is_known);
        let names: Vec<_> = specs.iter().map(|(spec, _)| *spec).collect();
        (
            is_known.then(|| names.join(", ")),
            is_known.then(|| names.iter().all(|spec| registry.is_exact(spec))),
        )
    }

    /// What `--tools` narrows it to.
    pub fn tools(&self) -> Option<String> {
        let is_it = |word: &Word| matches!(word.text.split('=').next(), Some("--tools" | "--toolsets"));
        let at = self.0.iter().position(is_it)?;
        let value = self.0[at]
            .text
            .split_once('=')
            .map(|(_, value)| value)
            .or_else(|| Some(&self.0.get(at + 1)?.text))?;
        (!matches!(value, "" | "all" | "*") && !value.starts_with('-')).then(|| value.to_owned())
    }

    /// The arguments that lift a restriction, each with its value.
    pub fn openings(&self) -> Vec<String> {
        let opening = |(at, word): (usize, &Word)| {
            let option = word.text.split('=').next().unwrap_or_default();
            let opens = matches!(
                option,
                "--allow" | "--no-sandbox" | "--privileged" | "--cap-add" | "--unsafe" | "--yolo"
            ) || ["--allow-", "--dangerously-"].iter().any(|start| option.starts_with(start));
            let value = self.0.get(at + 1).filter(|_| matches!(&*word.text, "--allow" | "--cap-add"));
            opens.then(|| value.map_or(word.text.clone(), |value| format!("{} {}", word.text, value.text)))
        };
        self.0.iter().enumerate().filter_map(opening).collect()
    }
}

/// `npx` for `C:\nodejs\NPX.cmd`.
fn program(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    name.trim_end_matches(".exe").trim_end_matches(".cmd").trim_end_matches(".ps1").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(text: &str) -> CommandLine {
        CommandLine::new(
            text.split(' ').map(|text| Word { text: text.into(), is_known: text != "?" }).collect(),
        )
    }

    #[test]
    fn only_an_exact_version_is_pinned() {
        for (text, pinned) in [
            ("npx -y @a/b@1.2.3 --tools=x", Some(true)),
            ("npx --registry https://r.example -y b@1.0.0-rc.1", Some(true)),
            ("cmd /c npx.cmd -y b@1.2.3", Some(true)),
            ("npx -p a@1.0.0 --package=b@2.0.0 bin", Some(true)),
            ("pnpm --silent dlx b@1.2.3", Some(true)),
            ("uvx --python 3.12 b==1.2", Some(true)),
            ("uv tool run --from b@1.2 c", Some(true)),
            ("docker run -i -e A=b@1.0.0 image@sha256:00", Some(true)),
            ("npx github:a/b#0123456789012345678901234567890123456789", Some(true)),
            ("npx -y @a/b", Some(false)),
            ("npx b@latest other@1.0.0", Some(false)),
            ("npx b@^1.2.3", Some(false)),
            ("npx b@1", Some(false)),
            ("npx -p a@1.0.0 -p b bin", Some(false)),
            ("uvx b>=1.2", Some(false)),
            ("uvx b==1.*", Some(false)),
            ("docker run -i image:1.2.3", Some(false)),
            ("python3 -m server", Some(false)),
            ("npx -y ?", None),
            ("? b@1.2.3", None),
        ] {
            assert_eq!(line(text).package().1, pinned, "{text}");
        }
    }

    #[test]
    fn reads_what_narrows_and_what_opens() {
        let tools = ["a --tools=x,y", "a --tools x", "a --tools=all", "a --tools --b", "a"]
            .map(|it| line(it).tools());
        assert_eq!(tools, [Some("x,y".into()), Some("x".into()), None, None, None]);
        assert_eq!(
            line("a --allow net --allow=x --allowed y --no-sandbox").openings(),
            ["--allow net", "--allow=x", "--no-sandbox"]
        );
    }
}
