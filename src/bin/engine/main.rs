//! The library as a WebAssembly module, for the page's worker and for the JS API. `js/engine.ts` is its other side.

mod reader;

use std::cell::RefCell;
use std::io::Read;
use std::rc::Rc;

use dsh_whatif::files::{Content, Kind, Memory, Remote, path};
use dsh_whatif::release::{Catalog, default_version};
use dsh_whatif::workspace::{Input, InputId, Want, Workspace};
use reader::{Bytes, Reader};
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    /// Every catalog fetched so far, so that a new engine need not fetch it again.
    static CATALOGS: RefCell<Vec<Rc<Catalog>>> = RefCell::default();
}

fn main() {}

#[wasm_bindgen]
pub struct Engine {
    workspace: Workspace,
    wants: Vec<Want>,
}

#[wasm_bindgen]
impl Engine {
    pub fn create() -> Self {
        let mut workspace = Workspace::default();
        CATALOGS.with_borrow(|all| all.iter().for_each(|catalog| workspace.add_catalog(catalog.clone())));
        Self { workspace, wants: Vec::new() }
    }

    pub fn default_version() -> String {
        default_version().to_string()
    }

    pub fn open_folder(&mut self, id: InputId, name: &str) {
        self.workspace.open(id, Input::folder(name));
    }

    pub fn open_file(&mut self, id: InputId, name: &str, bytes: Bytes) {
        let reader = Reader::new(bytes);
        self.workspace.open(id, Input::file(name, reader.size, reader));
    }

    pub fn open_text(&mut self, id: InputId, text: &str) {
        self.workspace.open(id, Input::pasted(text));
    }

    /// A whole home, as files by their paths from it.
    pub fn open_home(&mut self, id: InputId, names: Vec<String>, contents: Vec<js_sys::Uint8Array>) {
        let files = names.iter().zip(contents.iter().map(js_sys::Uint8Array::to_vec));
        let (inside, beside): (Vec<_>, Vec<_>) =
            files.partition(|(name, _)| path::inside("/", name).is_some());
        beside.into_iter().for_each(|(name, bytes)| self.workspace.draft(name, Some(bytes.into())));
        self.workspace.open(id, Input::home(Rc::new(Memory::of(inside))));
    }

    pub fn close(&mut self, id: InputId) {
        self.workspace.close(id);
    }

    pub fn set(&mut self, settings: &str) -> Result<(), JsError> {
        self.workspace.set(serde_json::from_str(settings)?);
        Ok(())
    }

    pub fn draft(&mut self, file: &str, bytes: Option<Vec<u8>>) {
        self.workspace.draft(file, bytes.map(Rc::from));
    }

    /// The answer as JSON, or nothing until the [`wants`](Self::wants) are supplied.
    pub fn ask(&mut self, query: &str) -> Result<Option<String>, JsError> {
        Ok(self.workspace.ask(&serde_json::from_str(query)?).map_err(|wants| self.wants = wants).ok())
    }

    pub fn wants(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.wants)?)
    }

    pub fn supply_catalog(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        let stale = || JsError::new("the catalog belongs to another build of dsh-whatif; reload the page");
        let catalog = Rc::new(Catalog::from_bytes(bytes).ok_or_else(stale)?);
        CATALOGS.with_borrow_mut(|all| all.push(catalog.clone()));
        self.workspace.add_catalog(catalog);
        Ok(())
    }

    /// A file's bytes, or why they cannot be had. With neither, it is absent.
    pub fn supply_content(&self, id: InputId, path: &str, bytes: Option<Bytes>, refusal: Option<String>) {
        let read = |mut reader: Reader| {
            Content::sized(reader.size, || {
                let mut bytes = vec![0; reader.size as usize];
                reader.read_exact(&mut bytes).map(|()| bytes.into())
            })
        };
        let content = bytes.map(Reader::new).map(read).or(refusal.map(Content::Refused));
        self.supply(id, |remote| remote.supply_content(path, content.unwrap_or(Content::Absent)));
    }

    pub fn supply_kind(&self, id: InputId, path: &str, kind: &str) {
        let kind = match kind {
            "file" => Kind::File,
            "folder" => Kind::Folder,
            "absent" => Kind::Absent,
            _ => Kind::Unread,
        };
        self.supply(id, |remote| remote.supply_kind(path, kind));
    }

    pub fn supply_listing(&self, id: InputId, path: &str, names: Vec<String>) {
        self.supply(id, |remote| remote.supply_listing(path, names));
    }

    /// Does nothing if the folder was closed while its entry was being fetched.
    fn supply(&self, id: InputId, deliver: impl FnOnce(&Remote)) {
        if let Some(remote) = self.workspace.input(id).and_then(Input::remote) {
            deliver(remote);
        }
    }
}
