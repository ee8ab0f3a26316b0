"""Runs Genes on wasmtime, as Rotifer's sandbox does but with canonical NaNs.

Reads a list of jobs as JSON from standard input, and prints a list of results. A job has `module` (a path)
or `wat`, `input` (the text that the Gene receives) and `limits`. With `rounds` it is timed too.
"""

import base64
import json
import struct
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import wasmtime

Json = dict[str, Any]

TIMESTAMP = 1_700_000_000_000
CONTEXT = {"agent_id": '"arena"', "timestamp": str(TIMESTAMP), "trace_id": "null"}
TRAPS = {"OUT_OF_FUEL": "out-of-fuel", "STACK_OVERFLOW": "stack-overflow"}


class ExitError(Exception):
    """The Gene called `proc_exit`, or broke its ABI, which counts as the code 1."""


class Host:
    """The imports, for Genes that pass valid pointers. One host serves one run at a time."""

    def __init__(self, engine: wasmtime.Engine, module: wasmtime.Module) -> None:
        self.engine, self.store = engine, wasmtime.Store(engine)
        self.exports: Any = {}
        self.stdin = self.stdout = b""
        offered: dict[str, Callable[..., int | None]] = {
            "log": lambda *_: None,
            "readContext": self.read_context,
            "remainingBudget": lambda: self.store.get_fuel(),
            "logicalTimestamp": lambda: TIMESTAMP,
            "fd_read": self.fd_read,
            "fd_write": self.fd_write,
            "clock_time_get": lambda _, __, at: self.put(at, struct.pack("<Q", TIMESTAMP * 10**6)),
            "environ_sizes_get": lambda *places: sum(self.put(at, bytes(4)) for at in places),
            "environ_get": lambda *_: 0,
            "fd_fdstat_get": lambda fd, at: self.put(at, struct.pack("<B23x", 2 * (fd < 3))) + 8 * (fd > 2),
            "fd_seek": lambda *_: 70,
            "fd_close": lambda _: 0,
            "proc_exit": self.proc_exit,
        }
        linker = wasmtime.Linker(engine)
        linker.allow_shadowing = True
        for wanted in module.imports:
            if wanted.name in offered and isinstance(wanted.type, wasmtime.FuncType):
                linker.define_func(wanted.module, wanted.name, wanted.type, offered[wanted.name])
        self.linked = linker.instantiate_pre(module)

    def take(self, at: int, length: int) -> bytes:
        return bytes(self.exports["memory"].read(self.store, at, at + length)) if length else b""

    def put(self, at: int, data: bytes) -> int:
        if data:
            self.exports["memory"].write(self.store, data, at)
        return 0

    def size(self) -> int:
        return int(self.exports["memory"].data_len(self.store))

    def read_context(self, key: int, length: int, at: int, capacity: int) -> int:
        value = CONTEXT.get(self.take(key, length).decode(), "").encode()
        return -1 if len(value) > capacity else self.put(at, value) + len(value)

    def fd_read(self, fd: int, vectors: int, count: int, total_at: int) -> int:
        if fd != 0:
            return 8
        total = 0
        for at, length in struct.iter_unpack("<II", self.take(vectors, count * 8)):
            piece, self.stdin = self.stdin[:length], self.stdin[length:]
            total += self.put(at, piece) + len(piece)
        return self.put(total_at, struct.pack("<I", total))

    def fd_write(self, fd: int, vectors: int, count: int, total_at: int) -> int:
        if fd not in (1, 2):
            return 8
        pieces = [self.take(*pair) for pair in struct.iter_unpack("<II", self.take(vectors, count * 8))]
        self.stdout += b"".join(pieces) if fd == 1 else b""
        return self.put(total_at, struct.pack("<I", sum(map(len, pieces))))

    def proc_exit(self, code: int) -> None:
        raise ExitError(code)

    def wasi(self) -> object:
        try:
            self.exports["_start"](self.store)
        except ExitError as error:
            if error.args != (0,):
                raise
        try:
            return json.loads(self.stdout)
        except ValueError:
            raise ExitError(1) from None

    def direct(self, data: bytes) -> object:
        at = self.exports["alloc"](self.store, len(data)) if "alloc" in self.exports else 0
        if at + len(data) > self.size():
            raise ExitError(1)
        self.put(at, data)
        at = self.exports["express"](self.store, at, len(data))
        if not 0 <= at <= self.size():
            raise ExitError(1)
        output = b""
        while b"\0" not in output and (left := self.size() - at - len(output)):
            output += self.take(at + len(output), min(left, 4096 + len(output)))
        try:
            return json.loads(output.partition(b"\0")[0].decode())
        except ValueError:
            return None

    def run(self, data: bytes, limits: Json) -> Json:
        self.store, self.exports, self.stdin, self.stdout = wasmtime.Store(self.engine), {}, data, b""
        budget = limits.get("fuel", 500_000_000)
        self.store.set_fuel(budget)
        memory, tables = limits.get("memoryBytes", 256 << 20), limits.get("tableElements", 10_000)
        self.store.set_limits(memory_size=memory, table_elements=tables)
        try:
            self.exports = dict(self.linked.instantiate(self.store).exports(self.store))
            setup = budget - self.store.get_fuel()
            output = self.wasi() if "_start" in self.exports else self.direct(data)
        except wasmtime.Trap as trap:
            return {"outcome": TRAPS.get(trap.trap_code.name if trap.trap_code else "", "trap")}
        except ExitError:
            return {"outcome": "trap"}
        except (wasmtime.WasmtimeError, KeyError):
            return {"outcome": "refused"}
        return {"outcome": "ok", "output": output, "fuel": budget - self.store.get_fuel(), "setup": setup}


def host_for(wasm: bytes, *, is_canonical: bool = True) -> Host:
    config = wasmtime.Config()
    config.consume_fuel = True
    config.cranelift_nan_canonicalization = is_canonical
    engine = wasmtime.Engine(config)
    return Host(engine, wasmtime.Module(engine, wasm))


def milliseconds(work: Callable[[], object], rounds: int) -> list[float]:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1000)
    return times


def result(job: Json) -> Json:
    wasm = bytes(wasmtime.wat2wasm(job["wat"])) if "wat" in job else Path(job["module"]).read_bytes()
    data, limits = job["input"].encode(), job.get("limits", {})
    extra: Json = {"wasm": base64.b64encode(wasm).decode()} if "wat" in job else {}
    try:
        host = host_for(wasm, is_canonical="rounds" not in job)
    except wasmtime.WasmtimeError:
        return {"outcome": "refused"} | extra
    if rounds := job.get("rounds"):
        extra["cold"] = milliseconds(lambda: host_for(wasm, is_canonical=False).run(data, limits), 1)
        extra["warm"] = milliseconds(lambda: host.run(data, limits), rounds)
    return host.run(data, limits) | extra


if __name__ == "__main__":
    print(json.dumps([result(job) for job in json.load(sys.stdin.buffer)]))
