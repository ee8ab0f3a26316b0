//! Rotifer's direct ABI, for a Gene that is one Rust function. Each call has a fresh instance, so nothing is freed.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

/// Exports `alloc` and `express` for a function from an input to an output, or to a reason to decline.
#[macro_export]
macro_rules! gene {
    ($function:expr) => {
        #[unsafe(no_mangle)]
        extern "C" fn alloc(length: usize) -> *mut u8 {
            vec![0; length].leak().as_mut_ptr()
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn express(input: *const u8, length: usize) -> *const u8 {
            // SAFETY: the host has written `length` bytes where `alloc` said.
            $crate::answer(unsafe { std::slice::from_raw_parts(input, length) }, $function).leak().as_ptr()
        }
    };
}

/// The output as JSON, ended by a zero byte.
pub fn answer<I: DeserializeOwned, O: Serialize>(
    input: &[u8],
    function: fn(I) -> Result<O, String>,
) -> Vec<u8> {
    let output = match serde_json::from_slice(input).map_err(|error| error.to_string()).and_then(function) {
        Ok(output) => serde_json::to_vec(&output),
        Err(message) => serde_json::to_vec(&json!({"__rotifer_error": {"message": message}})),
    };
    let mut bytes = output.unwrap_or_default();
    bytes.push(0);
    bytes
}
