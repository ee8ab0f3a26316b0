"""Finding and running programs, with the project's own tools first on PATH."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
# Trunk takes minutes to compile, so all clones share one copy.
TOOLS = Path.home() / ".cache/dsh-whatif/tools"
EXE = ".exe" if sys.platform == "win32" else ""

CARGO_BIN = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "bin"
PATH = os.pathsep.join(map(str, [TOOLS / "bin", ROOT / "node_modules/.bin", *os.get_exec_path(), CARGO_BIN]))

RUST = "install Rust 1.100 or later from https://rustup.rs"
NODE = "install Node.js 26 or later from https://nodejs.org"
PREREQUISITES = {"cargo": RUST, "rustc": RUST, "rustup": RUST, "node": NODE, "npm": NODE, "npx": NODE}

Word = str | Path


class StepError(Exception):
    """A step failed. The message says which, and what to do if we know."""


def say(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


def find(program: Word) -> str | None:
    return shutil.which(str(program), path=PATH)


def require(program: Word) -> str:
    if found := find(program):
        return found
    raise StepError(f"`{program}` was not found; {PREREQUISITES.get(str(program), 'install it')}")


def run(*argv: Word, cwd: Path = ROOT, env: Mapping[str, str] | None = None, failure: str = "") -> None:
    """Run a command in view of the user. `failure` says what it means when the command fails."""
    shown = " ".join([Path(argv[0]).name, *map(str, argv[1:])])
    say(shown)
    variables = {**os.environ, "PATH": PATH, **(env or {})}
    if subprocess.run([require(argv[0]), *argv[1:]], cwd=cwd, env=variables).returncode != 0:
        raise StepError(f"{failure} (`{shown}` failed)" if failure else f"`{shown}` failed")


def ask(*argv: Word) -> str | None:
    """What a command prints, or None if it is not there or fails."""
    if not (program := find(argv[0])):
        return None
    variables = {**os.environ, "PATH": PATH}
    result = subprocess.run([program, *argv[1:]], cwd=ROOT, env=variables, capture_output=True)
    return result.stdout.decode(errors="replace").strip() if result.returncode == 0 else None


def is_current(folder: Path, pin: str) -> bool:
    """Whether `install_once` finished in this folder, with this pin."""
    stamp = folder / ".installed"
    return stamp.is_file() and stamp.read_text("utf-8") == pin


def install_once(folder: Path, pin: str, install: Callable[[], None]) -> None:
    """Fill `folder` afresh, unless an earlier run finished doing so for the same `pin`."""
    if not is_current(folder, pin):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        install()
        (folder / ".installed").write_text(pin, "utf-8")
