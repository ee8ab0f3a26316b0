"""Builds the example Genes for the site, and the Genes and the generator that the tests need."""

import json
import shutil
import zipfile
from pathlib import Path

from tools import toolchain
from tools.shell import EXE, ROOT, TARGET, find, run

SOURCES = ROOT / "examples/genes"
QUICKJS = ROOT / "tests/genes/quickjs"
SMITH = ROOT / "tests/genes/smith"
BUILT = TARGET / "genes"
# Trunk copies this folder into the site.
PACKED = ROOT / "target/site/genes"


WASI = "wasm32-wasip1"
WASI_HEADERS = Path("/usr/include/wasm32-wasi")


def c_compiler() -> dict[str, str]:
    """How QuickJS is compiled: with Debian's clang, or else with the WASI SDK, which its build downloads."""
    is_there = WASI_HEADERS.is_dir() and find("clang") and find("llvm-ar")
    if not (is_there or toolchain.apt_install("clang", "llvm", "libclang1", "wasi-libc")):
        return {}
    flags = f"--target=wasm32-wasi -nostdlibinc -isystem {WASI_HEADERS}"
    tools = {"CC": "clang", "AR": "llvm-ar", "CFLAGS": flags}
    tools["BINDGEN_EXTRA_CLANG_ARGS"] = f"{flags} -fvisibility=default"
    return {f"{name}_wasm32_wasip1": value for name, value in tools.items()} | {
        "RQUICKJS_SYS_NO_WASI_SDK": "1"
    }


def crates() -> dict[Path, tuple[list[str], dict[str, str]]]:
    """The crates outside the package, each with Cargo's options and variables."""
    toolchain.wasm_target(WASI)
    shared = ["--target-dir", str(BUILT)]
    return {
        SOURCES: ([*shared, "--release", "--target", toolchain.WASM], {}),
        QUICKJS: ([*shared, "--release", "--target", WASI], c_compiler()),
        SMITH: (shared, {}),
    }


def test_tools() -> dict[str, str]:
    """Build what the tests of Genes need, and give the variables that say where it is."""
    toolchain.npm_packages()
    for crate, (options, env) in crates().items():
        run("cargo", "build", "--locked", *options, cwd=crate, env=env)
    features = ["bulk-memory", "sign-ext", "nontrapping-float-to-int", "reference-types", "multivalue"]
    parts = [BUILT / WASI / "release/quickjs.wasm", "gene", QUICKJS / "absent.wat", "wasi_snapshot_preview1"]
    run("wasm-merge", *map(str, parts), *(f"--enable-{it}" for it in features), "-o", BUILT / "quickjs.wasm")
    return {
        "WASMTIME_PYTHON": str(toolchain.python_packages()),
        "GENES": str(BUILT),
        "SMITH": str(BUILT / f"debug/smith{EXE}"),
    }


def examples() -> None:
    toolchain.wasm_target()
    options = ["--release", "--locked", "--target", toolchain.WASM]
    run("cargo", "build", *options, "--target-dir", BUILT, cwd=SOURCES)
    shutil.rmtree(PACKED, ignore_errors=True)
    PACKED.mkdir(parents=True)
    for task in sorted(file.parent for file in SOURCES.glob("*/phenotype.json")):
        phenotype = json.loads((task / "phenotype.json").read_bytes())
        with zipfile.ZipFile(PACKED / f"{task.name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for source in sorted(task.glob("*.rs")):
                text = source.read_text("utf-8")
                if "abi::gene!" not in text:
                    continue
                name, description = source.stem, text.splitlines()[0].removeprefix("//! ")
                archive.writestr(
                    f"{name}/phenotype.json", json.dumps(phenotype | {"description": description})
                )
                archive.write(task / "testsuite.json", f"{name}/testsuite.json")
                archive.write(BUILT / toolchain.WASM / f"release/{name}.wasm", f"{name}/gene.wasm")
