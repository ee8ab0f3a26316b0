//! The browser's WebAssembly engine, as `js/gene-machine.ts` hands it over.

use std::cell::RefCell;

use dsh_whatif::gene::{self, Returned, Serve, Stop};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Machine;

    #[wasm_bindgen(method, catch)]
    fn compile(this: &Machine, wasm: &[u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn instantiate(this: &Machine, module: &JsValue) -> Result<Instance, JsValue>;
    #[wasm_bindgen(method)]
    fn begin(this: &Machine, run: &str, milliseconds: u32) -> bool;
    #[wasm_bindgen(method)]
    fn end(this: &Machine) -> f64;

    pub type Instance;

    #[wasm_bindgen(method, catch)]
    fn call(
        this: &Instance,
        export: &str,
        a: u32,
        b: u32,
        serve: &dyn Fn(usize, u32, u32, u32, u32) -> JsValue,
    ) -> Result<i32, JsValue>;
    #[wasm_bindgen(method)]
    fn size(this: &Instance) -> f64;
    #[wasm_bindgen(method)]
    fn read(this: &Instance, at: f64, bytes: &mut [u8]);
    #[wasm_bindgen(method)]
    fn write(this: &Instance, at: f64, bytes: &[u8]);
    #[wasm_bindgen(method)]
    fn global(this: &Instance, export: &str) -> i64;
    #[wasm_bindgen(method, js_name = setGlobal)]
    fn set_global(this: &Instance, export: &str, value: i64);
}

fn message(thrown: JsValue) -> String {
    thrown.unchecked_into::<js_sys::Error>().message().into()
}

fn stop(thrown: JsValue) -> Stop {
    match thrown {
        _ if thrown.is_instance_of::<js_sys::WebAssembly::RuntimeError>() => Stop::Trapped(message(thrown)),
        _ if thrown.is_instance_of::<js_sys::Error>() => Stop::Exhausted(message(thrown)),
        _ => Stop::Halted,
    }
}

impl gene::Engine for Machine {
    type Module = JsValue;
    type Instance = Instance;

    fn compile(&self, wasm: &[u8]) -> Result<JsValue, String> {
        Self::compile(self, wasm).map_err(message)
    }

    fn instantiate(&self, module: &JsValue) -> Result<Instance, Stop> {
        Self::instantiate(self, module).map_err(stop)
    }

    fn begin(&self, run: &str, milliseconds: u32) -> bool {
        Self::begin(self, run, milliseconds)
    }

    fn end(&self) -> f64 {
        Self::end(self)
    }
}

impl gene::Memory for Instance {
    fn size(&self) -> u64 {
        Self::size(self) as u64
    }

    fn read(&self, at: u64, bytes: &mut [u8]) {
        Self::read(self, at as f64, bytes);
    }

    fn write(&self, at: u64, bytes: &[u8]) {
        Self::write(self, at as f64, bytes);
    }
}

impl gene::Instance for Instance {
    fn call(&self, export: &str, [a, b]: [u32; 2], serve: Serve) -> Result<i32, Stop> {
        let serve = RefCell::new(serve);
        let serve = |import, a, b, c, d| match serve.borrow_mut()(import, [a, b, c, d]) {
            Some(Returned::I32(value)) => value.into(),
            Some(Returned::I64(value)) => value.into(),
            None => JsValue::UNDEFINED,
        };
        Self::call(self, export, a, b, &serve).map_err(stop)
    }

    fn global(&self, export: &str) -> i64 {
        Self::global(self, export)
    }

    fn set_global(&self, export: &str, value: i64) {
        Self::set_global(self, export, value);
    }
}
