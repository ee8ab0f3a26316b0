//! The Gene sandbox as a WebAssembly module, for a worker of its own. `js/gene-worker.ts` is its other side.

mod machine;

use std::rc::Rc;

use dsh_whatif::gene::desk::Desk;
use dsh_whatif::gene::{Gene, Modules, Sandbox};
use js_sys::Uint8Array;
use machine::Machine;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {}

#[wasm_bindgen]
extern "C" {
    /// A `Map` from names to bytes.
    #[wasm_bindgen(js_name = Map)]
    pub type Files;

    #[wasm_bindgen(constructor, js_class = Map)]
    fn new() -> Files;
    #[wasm_bindgen(method)]
    fn get(this: &Files, name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn set(this: &Files, name: &str, bytes: Uint8Array);
    #[wasm_bindgen(method)]
    fn keys(this: &Files) -> JsValue;
}

impl Files {
    fn all(&self) -> Vec<(String, Rc<[u8]>)> {
        let names = js_sys::Array::from(&self.keys());
        names
            .iter()
            .filter_map(|name| name.as_string())
            .filter_map(|name| Some((name.clone(), self.get(&name)?.into())))
            .collect()
    }
}

#[wasm_bindgen]
pub struct Genes {
    sandbox: Sandbox<Machine>,
    desk: Desk,
    /// The module of the last `run`.
    held: Rc<[u8]>,
}

fn parse<T: DeserializeOwned>(what: &str, json: impl AsRef<[u8]>) -> Result<T, JsError> {
    serde_json::from_slice(json.as_ref())
        .map_err(|error| JsError::new(&format!("{what} cannot be read: {error}")))
}

fn answer(result: Result<impl serde::Serialize, String>) -> Result<String, JsError> {
    Ok(serde_json::to_string(&result.map_err(|error| JsError::new(&error))?)?)
}

#[wasm_bindgen]
impl Genes {
    pub fn create(machine: Machine) -> Self {
        Self { sandbox: Sandbox::new(machine), desk: Desk::default(), held: Rc::default() }
    }

    pub fn run(&mut self, wasm: Option<Vec<u8>>, input: &[u8], limits: &str) -> Result<String, JsError> {
        if let Some(wasm) = wasm {
            self.held = wasm.into();
        }
        answer(self.sandbox.run_module(&self.held, parse("the input", input)?, &parse("the limits", limits)?))
    }

    pub fn rank(&mut self, genes: &Files, suite: &str, limits: &str) -> Result<String, JsError> {
        let mut modules = Modules::default();
        let genes: Vec<_> =
            genes.all().iter().map(|(name, wasm)| Gene::bare(name, wasm, &mut modules)).collect();
        let contest =
            self.sandbox.rank(&genes, &modules, &parse("the suite", suite)?, &parse("the limits", limits)?);
        answer(contest.map(|contest| contest.receipt))
    }

    pub fn verify(&mut self, receipt: &str) -> Result<String, JsError> {
        answer(self.sandbox.verify(parse("the receipt", receipt)?).map(|(verification, _)| verification))
    }

    /// The reply as JSON, the bytes of its download, and the library's files if they have changed.
    pub fn ask(&mut self, request: &str, stored: &Files, opened: &Files) -> Result<Vec<JsValue>, JsError> {
        self.desk.restore(|name| stored.get(name).map(Rc::from)).map_err(|error| JsError::new(&error))?;
        let (reply, changed) = self.desk.ask(&mut self.sandbox, parse("the request", request)?, opened.all());
        let changed = changed.map(|changed| {
            let files = Files::new();
            changed.iter().for_each(|(name, bytes)| files.set(name, Uint8Array::from(&**bytes)));
            files
        });
        Ok(vec![
            serde_json::to_string(&reply)?.into(),
            Uint8Array::from(&*reply.bytes).into(),
            changed.into(),
        ])
    }
}
