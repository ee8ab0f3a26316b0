"""Installs the build tools and linters that are missing. Rust and Node.js are the user's to install."""

import os
import re
import sys
from pathlib import Path

from tools.shell import EXE, NODE, ROOT, TOOLS, StepError, ask, find, install_once, require, run

TRUNK = "0.22.1"
WASM = "wasm32-unknown-unknown"


def rustup_add(kind: str, name: str) -> None:
    require("cargo")
    if not find("rustup"):
        raise StepError(
            f"Rust's {name} {kind} is missing, and there is no rustup; install it as you did Rust"
        )
    run("rustup", kind, "add", name, failure=f"cannot install Rust's {name} {kind}")


def wasm_target(target: str = WASM) -> None:
    folder = ask("rustc", "--print", "target-libdir", "--target", target)
    if not (folder and Path(folder).is_dir()):
        rustup_add("target", target)


def rust_linters() -> None:
    for command, component in [("fmt", "rustfmt"), ("clippy", "clippy")]:
        if ask("cargo", command, "--version") is None:
            rustup_add("component", component)


def cargo_tool(program: str, crate: str, version: str, *options: str) -> None:
    if version in (ask(program, "--version") or "").split():
        return
    # Unoptimised, they compile several times sooner and still run in seconds.
    quick = {"CARGO_PROFILE_RELEASE_OPT_LEVEL": "0", "CARGO_PROFILE_RELEASE_LTO": "off"}
    command = ["cargo", "install", f"{crate}@{version}", "--locked", "--force", "--bin", program, *options]
    run(*command, "--root", TOOLS, env=quick, failure=f"cannot install {program} {version}")


def locked_version(crate: str) -> str:
    lock = (ROOT / "Cargo.lock").read_text("utf-8")
    return str(re.findall(rf'name = "{crate}"\nversion = "(.+)"', lock)[0])


def node() -> None:
    version = ask(require("node"), "--print", "process.versions.node") or "0"
    if int(version.split(".")[0]) < 26:
        raise StepError(f"Node.js is at version {version}; {NODE}")


def npm_packages() -> None:
    node()
    install_once(
        ROOT / "node_modules",
        (ROOT / "package-lock.json").read_text("utf-8"),
        lambda: run("npm", "ci", "--no-audit", "--no-fund", failure="cannot install the npm packages"),
    )


def site_tools() -> None:
    """All that `trunk build` needs. What is quick to fail comes first."""
    wasm_target()
    npm_packages()
    cargo_tool("wasm-bindgen", "wasm-bindgen-cli", locked_version("wasm-bindgen"))
    cargo_tool("trunk", "trunk", TRUNK, "--no-default-features", "--features", "rustls")


def private_python() -> Path:
    """The interpreter of a virtual environment of our own."""
    folder = TOOLS / "python"
    failure = "cannot create a Python environment; on Debian or Ubuntu, install python3-venv"
    install_once(folder, sys.version, lambda: run(sys.executable, "-m", "venv", folder, failure=failure))
    return folder / ("Scripts" if sys.platform == "win32" else "bin") / f"python{EXE}"


def pip() -> list[str]:
    """The command for pip, which follows the user's own mirror settings."""
    python = sys.executable if ask(sys.executable, "-m", "pip", "--version") else str(private_python())
    return [python, "-m", "pip", "--disable-pip-version-check"]


def python_packages() -> Path:
    """An interpreter that has ruff, mypy and wasmtime."""
    python = private_python()
    command = [
        "-m",
        "pip",
        "--disable-pip-version-check",
        "install",
        "--quiet",
        "-r",
        "tools/requirements.txt",
    ]
    run(python, *command, failure="cannot install ruff, mypy and wasmtime")
    return python


def apt_install(*packages: str) -> bool:
    """Install Debian's packages where that needs no password, and tell whether it worked."""
    if sys.platform != "linux" or os.geteuid() != 0 or not find("apt-get"):
        return False
    try:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", *packages, env={"DEBIAN_FRONTEND": "noninteractive"})
    except StepError:
        return False
    return True
