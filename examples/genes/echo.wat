;; Answers with its input.
(module
  (memory (export "memory") 1)
  ;; The input is JSON, `$length` bytes at `$at`. The result is the address of the output, which ends at a zero byte.
  (func (export "express") (param $at i32) (param $length i32) (result i32)
    (i32.store8 (i32.add (local.get $at) (local.get $length)) (i32.const 0))
    (local.get $at)))
