"""Installs the locked projects of `tools/npm`, without running their scripts."""

import hashlib
import shutil
from pathlib import Path

from tools import toolchain
from tools.shell import ROOT, install_once, run

# npm never finishes resolving DSH's peer dependencies.
COMMAND = ["npx", "--yes", "pnpm@12.31.0", "install", "--frozen-lockfile", "--ignore-scripts"]
PROJECTS = ROOT / "tools/npm"


def pin(project: str) -> str:
    return hashlib.sha256((PROJECTS / project / "pnpm-lock.yaml").read_bytes()).hexdigest()


def install(project: str, folder: Path) -> None:
    def fetch() -> None:
        toolchain.node()
        shutil.copytree(PROJECTS / project, folder, dirs_exist_ok=True)
        run(*COMMAND, "--loglevel=error", cwd=folder, failure=f"cannot fetch tools/npm/{project} from npm")

    install_once(folder, pin(project), fetch)
