//! Bindings to the TypeScript in `js/`, which `js/page.ts` puts on a global named `glue`.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, HtmlElement, HtmlInputElement};

#[wasm_bindgen(js_namespace = glue)]
extern "C" {
    #[derive(Clone)]
    pub type Client;

    #[wasm_bindgen(constructor)]
    pub fn new(on_progress: JsValue) -> Client;
    /// Takes a file or a folder that was picked, or pasted text.
    #[wasm_bindgen(method)]
    pub fn open(this: &Client, picked: &JsValue);
    #[wasm_bindgen(method)]
    pub fn close(this: &Client, input: u32);
    #[wasm_bindgen(method)]
    pub fn refresh(this: &Client);
    #[wasm_bindgen(method)]
    pub fn set(this: &Client, settings: &str);
    #[wasm_bindgen(method)]
    pub fn draft(this: &Client, file: &str, bytes: Option<Vec<u8>>);
    #[wasm_bindgen(method)]
    pub fn ask(this: &Client, query: &str) -> Promise;
    #[wasm_bindgen(method, js_name = canSave)]
    pub fn can_save(this: &Client, input: u32) -> bool;
    #[wasm_bindgen(method)]
    pub fn save(this: &Client, input: u32, path: &str, before: Option<Vec<u8>>, after: Vec<u8>) -> Promise;

    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(parent: &HtmlElement, on_text: JsValue, on_line: JsValue, assist: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, name: &str, text: &str, is_locked: bool);
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, marks: &str);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    #[derive(Clone)]
    pub type GeneDesk;

    #[wasm_bindgen(constructor)]
    pub fn new(on_run: JsValue) -> GeneDesk;
    #[wasm_bindgen(method)]
    pub fn ask(this: &GeneDesk, request: &str, picked: js_sys::Array) -> Promise;
    #[wasm_bindgen(method)]
    pub fn stop(this: &GeneDesk);

    pub fn dropped(transfer: &DataTransfer) -> Promise;
    pub fn chosen(input: &HtmlInputElement) -> js_sys::Array;
    #[wasm_bindgen(js_name = pickFolder)]
    pub fn pick_folder(fallback: &HtmlInputElement) -> Promise;
    pub fn download(name: &str, bytes: &[u8]);
    pub fn copy(text: &str) -> Promise;
    #[wasm_bindgen(js_name = hostPlatform)]
    pub fn host_platform() -> String;
}

/// The value of a promise, or the message of its error.
pub async fn settled(promise: Promise) -> Result<JsValue, String> {
    let message = |error: JsValue| error.unchecked_into::<js_sys::Error>().message().into();
    wasm_bindgen_futures::JsFuture::from(promise).await.map_err(message)
}
