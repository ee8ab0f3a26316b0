"""Fetches the DSH releases of `releases.txt` into `.cache/dsh`, each checked against its pinned hashes."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from tools import pnpm, toolchain
from tools.shell import ROOT, StepError, Word, install_once, is_current, require, run, say

PYPI_NAME = "deepseek-harness-runtime-bin"


@dataclass(frozen=True)
class Release:
    version: str
    source: str
    hashes: tuple[str, ...]

    @property
    def folder(self) -> Path:
        """What the CLI takes as `--dsh`: an unpacked wheel or a pnpm project."""
        return ROOT / ".cache/dsh" / self.version

    def is_installed(self) -> bool:
        return is_current(self.folder, self._pin())

    def install(self) -> None:
        if self.source == "npm":
            pnpm.install(self.version, self.folder)
        else:
            install_once(self.folder, self._pin(), self._from_pypi)

    def command(self) -> list[str]:
        """What starts it."""
        if self.source == "npm":
            return [require("node"), str(self.folder / "node_modules/@deepseek-ai/dsh/lib/bin.js")]
        # Its helpers have the same name with a suffix.
        return [min(map(str, self.folder.glob("*/runtime/deepseek-harness-*")), key=len)]

    def licence(self) -> Path:
        pattern = "node_modules/@deepseek-ai/dsh" if self.source == "npm" else "*.dist-info/licenses"
        return next(self.folder.glob(f"{pattern}/LICENSE"))

    def _pin(self) -> str:
        return pnpm.pin(self.version) if self.source == "npm" else " ".join(self.hashes)

    def _from_pypi(self) -> None:
        pins = self.folder / "requirements.txt"
        pins.write_text(f"{PYPI_NAME}=={self.version}" + "".join(f" --hash=sha256:{h}" for h in self.hashes))
        download: list[Word] = [*toolchain.pip(), "download", "--no-deps", "--only-binary=:all:"]
        download += ["--require-hashes", "-r", pins, "--dest", self.folder]
        try:
            run(*download)
        except StepError:
            say("trying the Linux wheel, which serves for the site but runs only on Linux x64")
            failure = f"cannot fetch DSH {self.version} from PyPI"
            run(*download, "--platform", "manylinux_2_28_x86_64", failure=failure)
        with zipfile.ZipFile(next(self.folder.glob("*.whl"))) as wheel:
            for entry in wheel.infolist():
                file = Path(wheel.extract(entry, self.folder))
                file.chmod(file.stat().st_mode | (entry.external_attr >> 16) & 0o111)


def pinned() -> list[Release]:
    """The default comes first."""
    lines = map(str.split, (ROOT / "releases.txt").read_text("utf-8").splitlines())
    return [Release(words[0], words[1], tuple(words[2:])) for words in lines if words and words[0][0] != "#"]
