;; What Rust's standard library imports and Rotifer does not offer: no randomness, and no open folders.
(module
  (func (export "random_get") (param i32 i32) (result i32) (i32.const 0))
  (func (export "fd_prestat_get") (param i32 i32) (result i32) (i32.const 8))
  (func (export "fd_prestat_dir_name") (param i32 i32 i32) (result i32) (i32.const 8)))
