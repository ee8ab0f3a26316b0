//! YAML texts: sound documents, documents with typing slips, and jumbles of syntax.

use fastrand::Rng;

use super::{one_in, pick, some};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "a", "b", "id", "config", "true", "False", "TRUE", "yes", "no", "on", "null", "~", "Null", "0", "-0", "7", "+7", "017",
    "0x1F", "-0o17", "0b11", "1_000", "1e3", "1.", ".5", "-.5", "1.50", "1e-7", "1e21", "-0.0", ".inf", "-.Inf", ".nan", "12:30",
    "123456789012345678901234567890", "2026-01-05", "1.2.3", "<<", "=", "__proto__", "模型", "深度求索：你好", "😀", "é",
    "C:\\Users\\张三", "https://example.com/a?b=c#d", "a:b", "a#b", "-a", "?a", "./plugin.js", "${KEY}", "it's", "\u{a0}", "\u{3000}",
];
const SOURCES: &[&str] = &[
    "process.env.KEY",
    "a ? b : c",
    "\"a ? 'b' : 'c'\"",
    "'!x'",
    "x ?? 'a'",
    "f({ a: 1 })",
    "[1].length",
    "1",
    "''",
];
#[rustfmt::skip]
const SYNTAX: &[&str] = &[
    "\n", "\n", "\n  ", "\n ", "\r\n", "\r", " ", " ", "  ", "\t", "- ", "- ", "-", ": ", ": ", ":", "? ", ",", ", ", "[", "]", "{", "}",
    "#", " #", "'", "\"", "\\", "|", ">", "|-", ">+", "|2", "&a ", "&b", "*a", "*b ", "!", "! ", "!!js ", "!js ", "!!str ", "!!int ",
    "!!map ", "!!seq ", "!!null ", "!<a> ", "---", "--- ", "...", "%YAML 1.2\n", "%TAG ! a\n", "%", "@", "`", "：", "\u{feff}",
    "\u{1}", "\u{85}", "\u{2028}", "\0",
];

pub fn document(rng: &mut Rng) -> String {
    let start = pick(rng, &["", "", "", "", "", "\u{feff}", "---\n", "# 注释\n\n"]);
    let body = format!("{start}{}\n", collection(rng, 0, 3).trim_start_matches('\n'));
    if one_in(rng, 5) { body.replace('\n', "\r\n") } else { body }
}

/// `text` with a few characters added or lost.
pub fn with_slips(rng: &mut Rng, mut text: String) -> String {
    for _ in 0..rng.u8(1..3) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..3));
        text.replace_range(start..end, if one_in(rng, 4) { "" } else { pick(rng, SYNTAX) });
    }
    text
}

pub fn jumble(rng: &mut Rng) -> String {
    let piece = |rng: &mut Rng| if one_in(rng, 3) { pick(rng, &WORDS[..5]) } else { pick(rng, SYNTAX) };
    some(rng, 10, piece).concat()
}

/// A block list or mapping, each entry on a new line.
fn collection(rng: &mut Rng, indent: usize, depth: u8) -> String {
    let is_list = rng.bool();
    let entries = some(rng, 3, |rng| {
        let key = if one_in(rng, 3) { quoted_or_not(rng) } else { format!("k{}", rng.u8(..40)) };
        let head = match is_list {
            true => "-".into(),
            false if one_in(rng, 30) => format!("? {key}\n{:indent$}:", ""),
            false => key + ":",
        };
        let inner = indent + rng.usize(1..5);
        let anchor = if one_in(rng, 10) { " &a" } else { "" };
        let value = match rng.u8(..10) {
            0 if depth > 0 && is_list => format!(" {}", collection(rng, indent + 2, depth - 1).trim_start()),
            0..4 if depth > 0 => collection(rng, inner, depth - 1),
            4 => block_scalar(rng, inner),
            5 => format!(" !!js {}", pick(rng, SOURCES)),
            _ => format!(" {}{}", flow(rng, depth), pick(rng, &["", "", "", " # note", "  ", "\n"])),
        };
        format!("\n{:indent$}{head}{anchor}{value}", "")
    });
    entries.concat()
}

fn block_scalar(rng: &mut Rng, indent: usize) -> String {
    let header = pick(rng, &["|", ">", "|-", ">-", "|+", ">+", "!!js |", "!!js >-", "|1"]);
    let lines = some(rng, 4, |rng| match rng.u8(..6) {
        0 => "\n".into(),
        1 => format!("\n{:indent$}  {}", "", sentence(rng)),
        _ => format!("\n{:indent$}{}", "", sentence(rng)),
    });
    format!(" {header}{}", lines.concat())
}

/// A value on one line, which any position takes.
pub fn flow(rng: &mut Rng, depth: u8) -> String {
    match rng.u8(..30) {
        0..3 if depth > 0 => format!("[{}]", some(rng, 3, |rng| flow(rng, depth - 1)).join(", ")),
        3..6 if depth > 0 => {
            let pair = |rng: &mut Rng| format!("k{}: {}", rng.u8(..), flow(rng, depth - 1));
            format!("{{ {} }}", some(rng, 3, pair).join(", "))
        }
        6 => pick(rng, &["[]", "{}", "''", "!!str 1", "!!float 1", "\"\\u4e2d\\x41\\ud83d\\ude00\\e\\N\""])
            .into(),
        7..11 => format!("{:?}", sentence(rng) + pick(rng, &["", "", "\n", "\n\n", "\n x\n", "\t", " "]))
            .replace("\\u{", "{"),
        _ => quoted_or_not(rng),
    }
}

fn quoted_or_not(rng: &mut Rng) -> String {
    match pick(rng, WORDS) {
        word if word.contains('{') || one_in(rng, 4) => format!("'{}'", word.replace('\'', "''")),
        word => word.into(),
    }
}

/// Often long enough for a dump to fold it.
fn sentence(rng: &mut Rng) -> String {
    let word = |rng: &mut Rng| match rng.u8(..30) {
        0 => "x".repeat(rng.usize(30..90)),
        1 => pick(rng, &["", "#", "a:", "-"]).into(),
        _ => pick(rng, WORDS).into(),
    };
    let most = if rng.bool() { 3 } else { 30 };
    some(rng, most, word).join(" ")
}
