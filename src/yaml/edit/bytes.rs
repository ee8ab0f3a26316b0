//! Between a file's bytes and text that can be edited, without losing the bytes that are not UTF-8.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The last 256 private-use characters each stand for one byte.
const ESCAPES: u32 = 0x10_ff00;
const BOM: &[u8] = "\u{feff}".as_bytes();

/// `bytes` as text that [`encode`] turns back into exactly those bytes.
pub(super) fn decode(bytes: &[u8]) -> String {
    let escape = |byte: u8| char::from_u32(ESCAPES + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c as u32 >= ESCAPES {
                true => text.extend(c.to_string().bytes().filter_map(escape)),
                false => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(escape));
    }
    text
}

pub(super) fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match (c as u32).checked_sub(ESCAPES) {
            Some(byte) => bytes.push(byte as u8),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// The line end that new lines get: that of the first line.
pub(super) fn line_end(bytes: &[u8]) -> &'static str {
    match memchr::memchr2(b'\n', b'\r', bytes).map(|at| &bytes[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// A file as an editor shows it: decoded as DSH decodes it, with LF line ends and no BOM.
pub fn editor_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.strip_prefix(BOM).unwrap_or(bytes))
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// The bytes to save once the [`editor_text`] of `original` has become `text`.
///
/// The BOM stays, as do the bytes and line ends of untouched lines and the untouched ends of the others.
pub fn retype(original: &[u8], text: &str) -> Vec<u8> {
    let body = original.strip_prefix(BOM).unwrap_or(original);
    let raw = lines(body);
    let shown: Vec<_> = raw.iter().map(|(line, _)| String::from_utf8_lossy(line)).collect();
    let old: Vec<&str> = shown.iter().map(|line| &**line).collect();
    let new: Vec<&str> = text.strip_prefix('\u{feff}').unwrap_or(text).split('\n').collect();
    let mut out = original[..original.len() - body.len()].to_vec();
    for op in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, mut before, after) = op.as_tag_tuple();
        for at in after {
            let (line, end) = before.next().map_or((&[][..], &[][..]), |at| raw[at]);
            match tag {
                DiffTag::Equal => out.extend(line),
                _ => retype_line(&mut out, line, new[at]),
            }
            let end = if end.is_empty() { line_end(body).as_bytes() } else { end };
            // An LF straight after a lone CR would read as one line end.
            let end = if out.ends_with(b"\r") && end == b"\n" { b"\r" } else { end };
            out.extend(if at + 1 < new.len() { end } else { &[] });
        }
    }
    out
}

/// Each line and its end. The last has none, and may be empty.
fn lines(mut rest: &[u8]) -> Vec<(&[u8], &[u8])> {
    let mut all = Vec::new();
    while let Some(at) = memchr::memchr2(b'\n', b'\r', rest) {
        let next = at + line_end(&rest[at..]).len();
        all.push((&rest[..at], &rest[at..next]));
        rest = &rest[next..];
    }
    all.push((rest, &[]));
    all
}

/// Writes `text`, taking from `old` the bytes of what both start and end with.
fn retype_line(out: &mut Vec<u8>, old: &[u8], text: &str) {
    let mut units: Vec<(char, &[u8])> = Vec::new();
    for chunk in old.utf8_chunks() {
        let valid = chunk.valid();
        units.extend(valid.char_indices().map(|(at, c)| (c, &valid.as_bytes()[at..at + c.len_utf8()])));
        units.extend(Some((char::REPLACEMENT_CHARACTER, chunk.invalid())).filter(|unit| !unit.1.is_empty()));
    }
    let new: Vec<char> = text.chars().collect();
    let is_same = |(unit, c): &(&(char, &[u8]), &char)| unit.0 == **c;
    let head = units.iter().zip(&new).take_while(is_same).count();
    let tail = units[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    out.extend(units[..head].iter().flat_map(|unit| unit.1));
    out.extend(String::from_iter(&new[head..new.len() - tail]).bytes());
    out.extend(units[units.len() - tail..].iter().flat_map(|unit| unit.1));
}
