//! Finds the secrets in a configuration, so that output can be shared. When in doubt it hides.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::yaml::{EXPRESSION_KEY, Node, Span, Value};

pub const MASK: &str = "***";

/// `value`, which stands under the path `keys`, with its secrets replaced by [`MASK`].
pub fn mask_value(keys: &[impl AsRef<str>], value: &Value) -> Value {
    let is_secret = keys.iter().fold(false, |within, key| is_secret_key(within, key.as_ref()));
    masked(value, is_secret)
}

fn masked(value: &Value, is_secret: bool) -> Value {
    match (value, value.expression()) {
        (_, Some(source)) => Value::map([(EXPRESSION_KEY, mask_code(source, is_secret).as_str().into())]),
        (Value::Map(map), _) => Value::map(
            map.iter()
                .map(|(key, field)| (key.clone(), masked(&field.node.value, is_secret_key(is_secret, key)))),
        ),
        (Value::List(items), _) => {
            Value::list(arguments(items, is_secret).map(|(item, secret)| masked(&item.value, secret)))
        }
        (Value::Text(text), _) if is_secret && !text.is_empty() => MASK.into(),
        (Value::Number(_), _) if is_secret => MASK.into(),
        (Value::Text(text), _) => mask_text(text).as_ref().into(),
        _ => value.clone(),
    }
}

/// The scalars of a file, each with whether its keys make it a secret. Their texts are searched only on demand.
#[derive(Debug)]
pub struct Scalars(Vec<(Node, bool)>);

impl Scalars {
    pub fn of(root: &Node) -> Self {
        let mut scalars = Self(Vec::new());
        scalars.add(root, false);
        scalars.0.sort_by_key(|(node, _)| node.span.start);
        scalars
    }

    fn add(&mut self, node: &Node, is_secret: bool) {
        match (node.value.as_plain_map(), node.value.as_list()) {
            (Some(map), _) => {
                map.iter().for_each(|(key, field)| self.add(&field.node, is_secret_key(is_secret, key)));
            }
            (_, Some(items)) => arguments(items, is_secret).for_each(|(item, secret)| self.add(item, secret)),
            _ => self.0.push((node.clone(), is_secret)),
        }
    }

    /// The spans that hold a secret and reach into `range`, in order, each with its value masked.
    pub fn secrets_in(&self, range: Range<usize>) -> impl Iterator<Item = (Span, Value)> {
        self.0
            .iter()
            .take_while(move |(node, _)| node.span.start < range.end)
            .filter(move |(node, _)| range.start < node.span.end)
            .map(|(node, is_secret)| (node, masked(&node.value, *is_secret)))
            .filter_map(|(node, masked)| (masked != node.value).then_some((node.span, masked)))
    }
}

/// Each item of a list, and whether it is secret, as is the one after `--token`.
fn arguments(items: &[Node], is_secret: bool) -> impl Iterator<Item = (&Node, bool)> {
    let is_secret_flag = |item: &Node| {
        item.value
            .as_text()
            .is_some_and(|flag| flag.starts_with('-') && !flag.contains(['=', ' ']) && names_secret(flag))
    };
    items
        .iter()
        .enumerate()
        .map(move |(at, item)| (item, is_secret || (at > 0 && is_secret_flag(&items[at - 1]))))
}

/// Variables and headers are named by third parties, so all of them count.
fn is_secret_key(within_secret: bool, key: &str) -> bool {
    within_secret || matches!(key, "env" | "headers") || names_secret(key)
}

/// Whether a key, flag or variable is named for a secret: `apiKey`, but not `apiKeyEnv` or `maxTokens`.
pub fn names_secret(name: &str) -> bool {
    const ENDINGS: [&str; 20] = [
        "key",
        "keys",
        "token",
        "secret",
        "secrets",
        "password",
        "passwd",
        "passphrase",
        "pwd",
        "credential",
        "credentials",
        "auth",
        "authorization",
        "cookie",
        "signature",
        "dsn",
        "webhook",
        "密钥",
        "密码",
        "令牌",
    ];
    let name = name.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let last_word = name.rsplit(['-', '_', '.']).next().unwrap_or_default();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
        || matches!(last_word, "pass" | "pat" | "sig" | "sk" | "ak")
}

/// In a secret's expression, every string is hidden but the names of variables.
fn mask_code(source: &str, is_secret: bool) -> String {
    static STRING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(env\[)?('(?:[^'\\]|\\.)+'|"(?:[^"\\]|\\.)+"|`[^`]+`|''|"")"#));
    let hide = |found: &Captures| {
        if found.get(1).is_some() || found[2].len() == 2 { found[0].to_owned() } else { format!("'{MASK}'") }
    };
    if is_secret {
        mask_tokens(&STRING.replace_all(source, hide)).into_owned()
    } else {
        mask_text(source).into_owned()
    }
}

/// Free text with what looks like a secret hidden: known token shapes, passwords in URLs, and `token=…`.
pub fn mask_text(text: &str) -> Cow<'_, str> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"([\w.-]+|密钥|密码|令牌)(["']?\s*(?:=|:\s|：)\s*["']?|["']:["']|\s+)((?i:bearer |basic )?[^\s"'`&,;=}\]]+)"#,
        )
    });
    let text = mask_tokens(text);
    if !text.contains(['=', ':', '：']) && !text.contains("--") {
        return text;
    }
    let (mut out, mut done, mut from) = (String::new(), 0, 0);
    while let Some([name, gap, value]) =
        PAIR.captures_at(&text, from).map(|found| [1, 2, 3].map(|part| found.get(part)))
    {
        let (Some(name), Some(gap), Some(value)) = (name, gap, value) else { break };
        let is_assigned = !gap.as_str().trim().is_empty() || name.as_str().starts_with("--");
        from = value.start();
        if is_assigned
            && names_secret(name.as_str())
            && !value.as_str().starts_with(['!', '$'])
            && !value.as_str().starts_with("process.")
        {
            out.extend([&text[done..value.start()], MASK]);
            (done, from) = (value.end(), value.end());
        }
    }
    if done == 0 { text } else { Cow::Owned(out + &text[done..]) }
}

fn mask_tokens(text: &str) -> Cow<'_, str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(://)[^/\s@]+(@)|\b(Bearer )[\w.~+/=-]{8,}|",
            r"\b(?:sk|pk|rk|ghp|gho|ghs|github_pat|glpat|xox[abpr]|tvly|hf)[-_][\w-]{8,}|",
            r"\b(?:AKIA|AIza|LTAI|eyJ)[\w.-]{12,}|-----BEGIN[^-]*KEY-----[^-]*|(\b[A-Za-z0-9]{24,}\b)",
        ))
    });
    if text.len() < 8 {
        return text.into();
    }
    TOKEN.replace_all(text, |found: &Captures| {
        // A long word is a token only if it has digits, which names and sentences lack.
        if found.get(4).is_some_and(|word| word.as_str().bytes().filter(u8::is_ascii_digit).count() < 2) {
            return found[0].to_owned();
        }
        let part = |group| found.get(group).map_or("", |part| part.as_str());
        format!("{}{}{MASK}{}", part(1), part(3), part(2))
    })
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant that the tests compile")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml::{inline, parse};

    #[test]
    fn hides_secrets_wherever_they_stand() {
        for yaml in [
            "apiKey: hunter2",
            "DEEPSEEK_API_KEY: hunter2",
            "auth: {user: me, pass: hunter2}",
            "env: {ANYTHING: hunter2}",
            "headers: {X-Custom: hunter2}",
            "密码: hunter2",
            "args: [--token, hunter2]",
            "args: ['--api-key=hunter2']",
            "command: run --password hunter2 now",
            "args: [-H, 'Authorization: Bearer hunter2']",
            "url: https://me:hunter2@example.com/x",
            "url: https://example.com/mcp?a=1&tavilyApiKey=hunter2&b=2",
            "note: use sk-hunter2hunter2",
            "url: https://example.com/hook/hunter2a1b2c3d4e5f6a7b8c9d0",
            "token: !!js process.env.T ?? 'hunter2'",
            "options: !!js \"({ token: 'hunter2' })\"",
            "json: '{\"secret\":\"hunter2\"}'",
            "secret: |\n  hunter2\n  more",
        ] {
            let root = parse(yaml).unwrap();
            let shown = inline(&mask_value(&[""; 0], &root.value));
            assert!(!shown.contains("hunter2") && shown.contains(MASK), "{yaml} gave {shown}");
            let at = yaml.find("hunter2").unwrap();
            assert!(Scalars::of(&root).secrets_in(at..at + 1).next().is_some(), "{yaml}");
        }
    }

    #[test]
    fn leaves_what_users_need_to_read() {
        for yaml in [
            "{apiKeyEnv: DEEPSEEK_API_KEY, maxTokens: 256, model: deepseek-v4-pro}",
            "apiKey: !!js process.env['TEAM_KEY'] ?? ''\nbypass: always",
            "{name: '@deepseek-ai/dsh-session-title-first-prompt-llm', url: https://example.com/a?b=c}",
            "{args: [--port, '8080'], text: 'The key idea: keep the token count low'}",
        ] {
            let value = parse(yaml).unwrap().value;
            assert_eq!(inline(&mask_value(&[""; 0], &value)), inline(&value));
        }
    }
}
