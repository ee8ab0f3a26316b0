//! The files packed into DSH's single-file executable, on any platform.
//!
//! The executable holds two assets, each a length-prefixed name and a length-prefixed value: all files
//! joined, and a JSON table of where each one lies. Searching for the names needs no ELF, Mach-O or PE reader.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use memchr::memmem;
use serde::Deserialize;

use crate::files::{Content, Index, Store};
use crate::limits;

/// Where DSH sees the packed files when it runs.
pub const ROOT: &str = "/snapshot";

pub struct Packed<R>(RefCell<R>);

impl<R: Read + Seek> Store for Packed<R> {
    type Handle = Range<u64>;

    fn fetch(&self, range: &Range<u64>) -> Content {
        Content::sized(range.end - range.start, || Ok(read_range(&mut *self.0.borrow_mut(), range)?.into()))
    }
}

#[derive(Deserialize)]
struct Table<'a> {
    entrypoint: String,
    #[serde(borrow)]
    offsets: BTreeMap<Cow<'a, str>, (u32, u32)>,
    symlinks: BTreeMap<String, String>,
}

/// The packed files and the path of the entry script among them, or `None` if there are none.
pub fn unpack<R: Read + Seek>(mut reader: R) -> io::Result<Option<(Index<Packed<R>>, String)>> {
    let [Some(files), Some(table)] = find_assets(&mut reader, ["__pkg_archive__", "__pkg_manifest__"])?
    else {
        return Ok(None);
    };
    if table.end - table.start > 4 * limits::FILE_BYTES {
        return Err(io::Error::other("its table of files is implausibly large"));
    }
    let table = read_range(&mut reader, &table)?;
    let table: Table = serde_json::from_slice(&table)?;
    let mut index = Index::new(Packed(RefCell::new(reader)));
    for (name, &(offset, length)) in &table.offsets {
        let start = files.start + u64::from(offset);
        index.add_file(name, start..start + u64::from(length));
    }
    for (name, target) in &table.symlinks {
        index.add_inner_link(name, target);
    }
    Ok(Some((index, table.entrypoint)))
}

/// Where the value of each named asset lies. Values are skipped, not searched.
fn find_assets<const N: usize>(
    reader: &mut (impl Read + Seek),
    names: [&str; N],
) -> io::Result<[Option<Range<u64>>; N]> {
    const CHUNK: u64 = 1 << 20;
    const OVERLAP: u64 = 64;
    let marks = names.map(|name| [&(name.len() as u64).to_le_bytes(), name.as_bytes()].concat());
    let size = reader.seek(SeekFrom::End(0))?;
    let mut found = [const { None }; N];
    let mut at = 0;
    while at < size && found.iter().any(Option::is_none) {
        let chunk = read_range(reader, &(at..size.min(at + CHUNK + OVERLAP)))?;
        let hits = marks
            .iter()
            .enumerate()
            .filter_map(|(asset, mark)| Some((memmem::find(&chunk, mark)? + mark.len(), asset)));
        let Some((end, asset)) = hits.min() else {
            at += CHUNK;
            continue;
        };
        let mut length = [0; 8];
        let start = reader.seek(SeekFrom::Start(at + end as u64))? + 8;
        reader.read_exact(&mut length)?;
        at = start.saturating_add(u64::from_le_bytes(length));
        found[asset] = Some(start..at);
    }
    Ok(found)
}

fn read_range(reader: &mut (impl Read + Seek), range: &Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    reader.seek(SeekFrom::Start(range.start))?;
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}
