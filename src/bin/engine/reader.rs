//! A browser's file as `Read + Seek`, so that a huge archive is never copied whole.

use std::io::{self, Read, Seek, SeekFrom};

use wasm_bindgen::prelude::*;

/// Each call into the browser costs far more than copying this much.
const BLOCK: usize = 256 << 10;

#[wasm_bindgen]
extern "C" {
    pub type Bytes;

    #[wasm_bindgen(method, getter)]
    fn size(this: &Bytes) -> f64;

    #[wasm_bindgen(method, catch)]
    fn read(this: &Bytes, start: f64, end: f64) -> Result<Vec<u8>, JsValue>;
}

pub struct Reader {
    pub size: u64,
    bytes: Bytes,
    position: u64,
    /// The block that was fetched last, and where it starts.
    block: (u64, Vec<u8>),
}

impl Reader {
    pub fn new(bytes: Bytes) -> Self {
        Self { size: bytes.size() as u64, bytes, position: 0, block: (0, Vec::new()) }
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (start, block) = &mut self.block;
        if !(*start..*start + block.len() as u64).contains(&self.position) {
            let changed = |_| io::Error::other("it was changed or removed after it was opened");
            let end = self.position + BLOCK as u64;
            (*block, *start) =
                (self.bytes.read(self.position as f64, end as f64).map_err(changed)?, self.position);
        }
        let count = (&block[(self.position - *start) as usize..]).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
