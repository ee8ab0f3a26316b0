//! Zip and tar archives as sources. Nothing is written to disk.

use std::cell::RefCell;
use std::io::{self, BufReader, Read, Seek};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::{Content, Index, Memory, Source, Store, is_credentials, path};
use crate::limits;

/// The archive formats that are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Zip,
    Tar,
    TarGz,
}

impl Format {
    /// The format that a file's name announces.
    pub fn of(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().rsplit_once('.')?.1 {
            "zip" => Some(Self::Zip),
            "tar" => Some(Self::Tar),
            "tgz" | "gz" => Some(Self::TarGz),
            _ => None,
        }
    }

    pub fn open(self, reader: impl Read + Seek + 'static) -> io::Result<Rc<dyn Source>> {
        Ok(match self {
            Self::Zip => Rc::new(open_zip(reader)?),
            Self::Tar => Rc::new(read_tar(BufReader::new(reader))?),
            Self::TarGz => Rc::new(read_tar(MultiGzDecoder::new(reader))?),
        })
    }
}

struct Zipped<R>(Rc<RefCell<ZipArchive<R>>>);

impl<R: Read + Seek> Store for Zipped<R> {
    type Handle = usize;

    fn fetch(&self, &index: &usize) -> Content {
        match self.0.borrow_mut().by_index(index) {
            Ok(entry) => read_entry(entry.size(), entry),
            Err(error) => Content::Refused(error.to_string()),
        }
    }
}

/// Reads only the directory. Entries are inflated when asked for.
fn open_zip<R: Read + Seek>(reader: R) -> io::Result<Index<Zipped<BufReader<R>>>> {
    let archive = ZipArchive::new(BufReader::new(reader))?;
    check_count(archive.len())?;
    let metadata = archive.metadata();
    let archive = Rc::new(RefCell::new(archive));
    let store = Zipped(archive.clone());
    let mut index = Index::new(Zipped(archive));
    for number in 0..metadata.len() {
        let entry = metadata.entry(number)?;
        let name = entry.name()?;
        if entry.is_symlink() {
            index.add_link(&name, &store.fetch(&number).text().unwrap_or_default());
        } else if !name.ends_with(['/', '\\']) {
            index.add_file(&name, number);
        }
    }
    Ok(index)
}

/// A tar stream can be read only once, so the files that could matter are kept and the rest stay unread.
fn read_tar(reader: impl Read) -> io::Result<Memory> {
    let mut memory = Memory::empty();
    let mut kept = 0;
    for (count, entry) in tar::Archive::new(reader).entries()?.enumerate() {
        check_count(count)?;
        let entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let target = entry.link_name_bytes().map(|target| String::from_utf8_lossy(&target).into_owned());
        match (entry.header().entry_type(), target) {
            (tar::EntryType::Symlink, Some(target)) => memory.add_link(&name, &target),
            (tar::EntryType::Link, Some(target)) => memory.add_copy(&name, &target),
            (tar::EntryType::Regular, _) if could_matter(&name) => {
                let content = read_entry(entry.size(), entry);
                if let Content::Bytes(bytes) = &content {
                    kept += bytes.len() as u64;
                }
                if kept > limits::TAR_KEPT_BYTES {
                    let limit = limits::TAR_KEPT_BYTES >> 20;
                    let advice = "open the folder itself, or a zip of it";
                    return Err(io::Error::other(format!(
                        "it holds over {limit} MiB of code and configuration; {advice}"
                    )));
                }
                memory.add_file(&name, content);
            }
            (tar::EntryType::Regular, _) => memory.add_file(&name, Content::Unread),
            _ => {}
        }
    }
    Ok(memory)
}

fn could_matter(name: &str) -> bool {
    const READ: [&str; 12] =
        ["yml", "yaml", "md", "json", "js", "mjs", "cjs", "ts", "mts", "cts", "env", "txt"];
    let extension = path::name(name).rsplit('.').next().unwrap_or_default();
    let is_session =
        name.split('/').take_while(|part| *part != "node_modules").any(|part| part == "sessions");
    let is_gene = matches!(extension, "wasm" | "wat") && !name.contains("node_modules/");
    (READ.contains(&extension) || is_gene) && !name.ends_with(".d.ts") && !is_session && !is_credentials(name)
}

/// Reads at most `size` bytes, whatever the entry really inflates to.
fn read_entry(size: u64, entry: impl Read) -> Content {
    Content::sized(size, || {
        let mut bytes = Vec::with_capacity(size as usize);
        entry.take(size + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 == size {
            Ok(bytes.into())
        } else {
            Err(io::Error::other("the archive is damaged"))
        }
    })
}

fn check_count(entries: usize) -> io::Result<()> {
    if entries > limits::ARCHIVE_ENTRIES {
        return Err(io::Error::other(format!("it has more than {} entries", limits::ARCHIVE_ENTRIES)));
    }
    Ok(())
}
