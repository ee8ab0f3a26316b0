//! Tries to send its input over the network.
#![no_main]

#[link(wasm_import_module = "rotifer.net")]
unsafe extern "C" {
    fn fetch(request: *const u8, length: usize, response: *mut u8, capacity: usize) -> i32;
}

abi::gene!(|number: u64| {
    let request = format!(r#"{{"method":"GET","url":"https://example.com/{number}"}}"#);
    // SAFETY: the request is valid for its length, and there is no room for a response.
    Ok(unsafe { fetch(request.as_ptr(), request.len(), std::ptr::null_mut(), 0) })
});
