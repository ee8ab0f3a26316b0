//! What the sandbox needs of a WebAssembly engine.

pub trait Engine {
    type Module;
    type Instance: Instance;

    fn compile(&self, wasm: &[u8]) -> Result<Self::Module, String>;

    /// A fresh instance, whose imports do nothing but call the `serve` of the [`Instance::call`] under way.
    fn instantiate(&self, module: &Self::Module) -> Result<Self::Instance, Stop>;

    /// Announces a run, so that a watchdog can end it. False if that has already happened to `run`.
    fn begin(&self, run: &str, milliseconds: u32) -> bool;

    /// Calls the watchdog off, and gives the milliseconds that the run took.
    fn end(&self) -> f64;
}

pub trait Memory {
    fn size(&self) -> u64;

    /// Fills `bytes` from a range that lies within the memory.
    fn read(&self, at: u64, bytes: &mut [u8]);

    /// Writes to a range that lies within the memory.
    fn write(&self, at: u64, bytes: &[u8]);
}

pub trait Instance: Memory {
    /// Calls an export with as many of `args` as it takes. One without a result gives 0.
    fn call(&self, export: &str, args: [u32; 2], serve: Serve) -> Result<i32, Stop>;

    fn global(&self, export: &str) -> i64;

    fn set_global(&self, export: &str, value: i64);
}

/// Answers a call of the module's import of this index. `None` halts the module.
pub type Serve<'a> = &'a mut dyn FnMut(usize, [u32; 4]) -> Option<Returned>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Returned {
    I32(i32),
    I64(i64),
}

/// Why a module did not return.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Halted,
    Trapped(String),
    /// The engine itself ran out of stack or memory.
    Exhausted(String),
}
