"""Runs the real DSH once and prints what it did as JSON. `tests/common` calls this and caches the answer.

    record.py dump|boot ROOT < {"command": [...], "args": [...], "env": {...}, "watch": [...]}

ROOT is a scratch folder that holds `case/`, the working directory, with the DSH home in `case/home`.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PROBE = Path(__file__).with_name("probe.mjs")
TIMEOUT_S = 180


@contextmanager
def own_network() -> Iterator[list[str]]:
    """A command prefix that leaves DSH only a loopback of its own, where the system allows it."""
    prefix = ["unshare", "-rn", "sh", "-c", 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', "sh"]
    if shutil.which("unshare") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
        yield prefix
        return
    # On one network, two boots would want the same port. SQLite's lock works on every system.
    with closing(sqlite3.connect(Path(tempfile.gettempdir(), "dsh-oracle.lock"), timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield []


def environment(root: Path, extra: dict[str, str]) -> dict[str, str]:
    """A bare environment. Telemetry is off whatever the case says."""
    windows: dict[str, str] = {}
    if sys.platform == "win32":
        windows = {"SYSTEMROOT": os.environ["SYSTEMROOT"], "USERPROFILE": str(root / "user")}
    return {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"]),
        "HOME": str(root / "user"),
        "TMPDIR": str(root / "user"),
        **windows,
        **extra,
        "DSH_HOME": str(root / "case/home"),
        "DSH_TELEMETRY_DISABLED": "1",
    }


def run(argv: list[str], root: Path, env: dict[str, str]) -> Json:
    """Run DSH to its end. Stdin stays open, since stdio profiles quit on EOF."""
    out, err = root / "stdout", root / "stderr"
    with (
        out.open("wb") as stdout,
        err.open("wb") as stderr,
        subprocess.Popen(
            argv,
            cwd=root / "case",
            env=environment(root, env),
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
        ) as child,
    ):
        deadline = time.monotonic() + TIMEOUT_S
        while (code := child.poll()) is None:
            if child.stdin and b"plugin tree failed to load" in err.read_bytes():
                child.stdin.close()  # After this error, 0.1 stdio profiles linger until EOF.
            if time.monotonic() > deadline:
                child.kill()
                sys.exit(f"DSH was still running after {TIMEOUT_S} s: {err.read_text('utf-8')}")
            time.sleep(0.02)
    return {"code": code, "stdout": out.read_bytes().decode(), "stderr": trim(err.read_bytes().decode())}


def trim(stderr: str) -> str:
    """Keep DSH's own words; drop what Node adds around them."""
    for noise in (
        r"^\S+:\d+\n.*\n\s*\^+\n\n?",  # The source excerpt.
        r"^ +at .* \{\n(?:(?: .*)?\n)*\}\n",  # The error's properties and causes.
        r"^(?: +at .*| +\.\.\. \d+ lines matching .*|\nNode\.js v.*)\n",  # Stack frames and the footer.
    ):
        stderr = re.sub(noise, "", stderr, flags=re.MULTILINE)
    return stderr


def probe_arguments(root: Path, watch: list[str]) -> list[str]:
    """One more `--patch`, whose plugin writes `seen.json` and ends DSH once it is ready."""
    config = {"out": str(root / "seen.json"), "watch": watch}
    row = {"id": "oracle-probe", "name": str(shutil.copy(PROBE, root)), "config": config}
    (root / "probe.yml").write_text(json.dumps([{"insert": [row]}]))
    return ["--patch", str(root / "probe.yml")]


def boot(job: Json, root: Path) -> Json:
    with own_network() as prefix:
        argv = [*prefix, *job["command"], *probe_arguments(root, job["watch"]), *job["args"]]
        result = run(argv, root, job["env"])
    seen = root / "seen.json"
    state = json.loads(seen.read_bytes()) if seen.exists() else {}
    outcome = "started" if state.pop("ready", False) else "failed"
    return {"outcome": outcome, "exitCode": result["code"], "error": result["stderr"].strip(), **state}


def dump(job: Json, root: Path) -> Json:
    return run([*job["command"], "--dump-config"], root, job["env"])


if __name__ == "__main__":
    mode = {"dump": dump, "boot": boot}[sys.argv[1]]
    print(json.dumps(mode(json.load(sys.stdin.buffer), Path(sys.argv[2]))))
