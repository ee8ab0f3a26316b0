//! Byte offsets as lines and columns.

use std::ops::Range;

/// Where each line of a text starts. LF, CRLF and a lone CR each end a line, as in YAML and in editors.
#[derive(Debug)]
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let breaks =
            memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self([first].into_iter().chain(breaks.map(|at| at + 1)).collect())
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    /// The line that holds `offset`, from 1.
    pub fn line(&self, offset: usize) -> u32 {
        self.0.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// The column of `offset`, from 1, in UTF-16 units as DSH and browsers count.
    pub fn column(&self, text: &str, offset: usize) -> u32 {
        let start = self.0[self.line(offset) as usize - 1];
        let before = text.get(start..offset.min(text.len())).unwrap_or_default();
        before.encode_utf16().count() as u32 + 1
    }

    /// The bytes of a line, without its line end. Empty past the last line.
    pub fn range(&self, text: &str, line: u32) -> Range<usize> {
        let at = |index: usize| self.0.get(index).copied().unwrap_or(text.len());
        let start = at((line as usize).saturating_sub(1));
        start..start + text[start..at(line as usize)].trim_end_matches(['\r', '\n']).len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_every_line_end_once_and_skips_the_bom() {
        let text = "\u{feff}a\r\n名😀b\rc\n";
        let lines = Lines::new(text);
        let b = text.find('b').unwrap();
        assert_eq!((lines.line(b), lines.column(text, b)), (2, 4));
        assert_eq!((lines.line(3), lines.column(text, 3)), (1, 1));
        let all: Vec<_> = (1..=5).map(|line| &text[lines.range(text, line)]).collect();
        assert_eq!(all, ["a", "名😀b", "c", "", ""]);
    }
}
