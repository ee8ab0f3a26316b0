//! Values to YAML, byte for byte as `dsh --dump-config` prints them.

use std::fmt::Write;

use super::{Value, number_text, scalar};

/// `value` as a block document, without a final line break.
pub fn write(value: &Value) -> String {
    let mut out = String::new();
    node(&mut out, value, 0, true);
    out
}

/// `value` on one line, in flow style, for messages and tables.
pub fn inline(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    let one_line = |text: &str| {
        let mut out = String::new();
        string(&mut out, text, None);
        out
    };
    match value {
        Value::Text(text) => one_line(text),
        Value::List(items) => format!("[{}]", join(items.iter().map(|item| inline(&item.value)).collect())),
        Value::Map(map) => match value.expression() {
            Some(source) => format!("!!js {}", source.split_whitespace().collect::<Vec<_>>().join(" ")),
            None => {
                let pairs = map
                    .iter()
                    .map(|(key, field)| format!("{}: {}", one_line(key), inline(&field.node.value)));
                format!("{{{}}}", join(pairs.collect()))
            }
        },
        _ => write(value),
    }
}

/// `value` on one line that reads back the same, also inside brackets.
pub fn flow(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match (value, value.expression()) {
        (_, Some(source)) => format!("!!js {}", flow(&source.into())),
        (Value::Text(text), _) => match inline(value) {
            bare if bare == **text && text.contains([',', '[', ']', '{', '}']) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            other => other,
        },
        (Value::List(items), _) => {
            format!("[{}]", join(items.iter().map(|item| flow(&item.value)).collect()))
        }
        (Value::Map(map), _) => {
            let pairs =
                map.iter().map(|(key, field)| flow(&(**key).into()) + ": " + &flow(&field.node.value));
            format!("{{{}}}", join(pairs.collect()))
        }
        _ => write(value),
    }
}

/// Writes a value at nesting `level`. A collection starts on this line if `compact`, else on the next.
fn node(out: &mut String, value: &Value, level: usize, compact: bool) {
    if let Some(source) = value.expression() {
        separate(out);
        out.push_str("!!js ");
        return string(out, source, Some(2 * level.max(1)));
    }
    match value {
        Value::List(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                start_entry(out, level, compact && index == 0);
                out.push('-');
                node(out, &item.value, level + 1, true);
            }
        }
        Value::Map(map) if !map.is_empty() => {
            for (index, (key, field)) in map.iter().enumerate() {
                start_entry(out, level, compact && index == 0);
                let start = out.len();
                string(out, key, None);
                let is_long = width(&out[start..]) > 1024;
                if is_long {
                    out.insert_str(start, "? ");
                    start_entry(out, level, false);
                }
                out.push(':');
                node(out, &field.node.value, level + 1, is_long);
            }
        }
        _ => {
            separate(out);
            match value {
                Value::Null => out.push_str("null"),
                Value::Bool(flag) => _ = write!(out, "{flag}"),
                Value::Number(number) => out.push_str(&number_yaml(*number)),
                Value::Text(text) => string(out, text, Some(2 * level.max(1))),
                Value::List(_) => out.push_str("[]"),
                Value::Map(_) => out.push_str("{}"),
            }
        }
    }
}

/// The space after a `-` or `:`.
fn separate(out: &mut String) {
    if out.ends_with(['-', ':']) {
        out.push(' ');
    }
}

fn start_entry(out: &mut String, level: usize, on_this_line: bool) {
    if on_this_line {
        separate(out);
    } else {
        out.push('\n');
        out.extend(std::iter::repeat_n("  ", level));
    }
}

fn number_yaml(number: f64) -> String {
    match number_text(number).as_str() {
        "NaN" => ".nan".into(),
        "Infinity" => ".inf".into(),
        "-Infinity" => "-.inf".into(),
        "0" if number.is_sign_negative() => "-0.0".into(),
        text if text.contains("e-") && !text.contains('.') => text.replace('e', ".e"),
        text => text.into(),
    }
}

/// Length in UTF-16 units, which is how DSH measures lines.
fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

fn is_printable(c: char) -> bool {
    !matches!(c, '\0'..='\x1f' | '\x7f'..='\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Writes text in the plainest style that reads back the same. Block styles need an `indent`.
fn string(out: &mut String, text: &str, indent: Option<usize>) {
    if !text.chars().all(|c| is_printable(c) || (c == '\n' && indent.is_some())) {
        return double_quoted(out, text);
    }
    if !is_special_in_older_yaml(text)
        && let Some(indent) = indent
    {
        let limit = 80usize.saturating_sub(indent).max(40);
        if text.split('\n').any(|line| !line.starts_with(' ') && width(line) > limit) {
            return block(out, '>', text, &folded(text, limit), indent);
        } else if text.contains('\n') {
            return block(out, '|', text, text, indent);
        }
    }
    if is_plain(text) {
        out.push_str(text);
    } else {
        _ = write!(out, "'{}'", text.replace('\'', "''"));
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(|first| !" -?:,[]{}#&*!|=>'\"%@`".contains(first))
        && !text.ends_with([' ', ':'])
        && !text.as_bytes().windows(2).any(|pair| matches!(pair, b": " | b" #"))
        && !is_special_in_older_yaml(text)
        && scalar::typed(text).is_none()
}

/// The booleans and base-60 numbers of YAML 1.1, which are quoted for the sake of other readers.
fn is_special_in_older_yaml(text: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let is_base_60 = || {
        let body = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (whole, fraction) = body.split_once('.').unwrap_or((body, ""));
        is_digits(fraction)
            && whole.contains(':')
            && whole.split(':').all(|part| !part.is_empty() && is_digits(part))
    };
    matches!(text, "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON")
        || matches!(text, "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF")
        || is_base_60()
}

fn double_quoted(out: &mut String, text: &str) {
    const NAMED: [(char, char); 15] = [
        ('\0', '0'),
        ('\x07', 'a'),
        ('\x08', 'b'),
        ('\t', 't'),
        ('\n', 'n'),
        ('\x0b', 'v'),
        ('\x0c', 'f'),
        ('\r', 'r'),
        ('\x1b', 'e'),
        ('"', '"'),
        ('\\', '\\'),
        ('\u{85}', 'N'),
        ('\u{a0}', '_'),
        ('\u{2028}', 'L'),
        ('\u{2029}', 'P'),
    ];
    out.push('"');
    for c in text.chars() {
        _ = match NAMED.iter().find(|(named, _)| *named == c) {
            Some((_, letter)) => write!(out, "\\{letter}"),
            None if is_printable(c) => out.write_char(c),
            None if c <= '\u{ff}' => write!(out, "\\x{:02X}", c as u32),
            None => write!(out, "\\u{:04X}", c as u32),
        };
    }
    out.push('"');
}

/// Writes `body`, which is `text` as laid out, under a `|` or `>` header.
fn block(out: &mut String, style: char, text: &str, body: &str, indent: usize) {
    out.push(style);
    if text.trim_start_matches('\n').starts_with(' ') {
        out.push('2');
    }
    match text.strip_suffix('\n') {
        None => out.push('-'),
        Some(rest) if rest.is_empty() || rest.ends_with('\n') => out.push('+'),
        Some(_) => {}
    }
    for line in body.strip_suffix('\n').unwrap_or(body).split('\n') {
        out.push('\n');
        if !line.is_empty() {
            _ = write!(out, "{:indent$}{line}", "");
        }
    }
}

/// Breaks long lines at spaces, and doubles the line breaks that folding would read as a space.
fn folded(text: &str, limit: usize) -> String {
    let mut out = String::new();
    let mut after_foldable = false;
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            out.push('\n');
        }
        if line.is_empty() {
            continue;
        }
        let foldable = !line.starts_with(' ');
        if foldable && after_foldable {
            out.push('\n');
        }
        after_foldable = foldable;
        if foldable { wrap(&mut out, line, limit) } else { out.push_str(line) }
    }
    out
}

/// Fills lines greedily. Only the last space before a word can become a break.
fn wrap(out: &mut String, line: &str, limit: usize) {
    let bytes = line.as_bytes();
    let gaps = (1..bytes.len()).filter(|&at| bytes[at - 1] == b' ' && bytes[at] != b' ');
    let (mut start, mut used) = (0, 0);
    // A word that overflows a line of its own ends that line even if the next word would have fitted.
    let mut overflowed = false;
    for next in gaps.chain([bytes.len() + 1]) {
        let word = &line[start..next - 1];
        let size = width(word);
        if start > 0 {
            let fits = !overflowed && used + 1 + size <= limit;
            out.push(if fits { ' ' } else { '\n' });
            used = if fits { used + 1 } else { 0 };
        }
        overflowed = used == 0 && size > limit;
        out.push_str(word);
        (start, used) = (next, used + size);
    }
}
