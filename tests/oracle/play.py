"""Plays a scenario on the real DSH and prints its frames as JSON, which `tests/common` caches.

    python -m tests.oracle.play ROOT < {"command": [...], "args": [...], "env": {...}, "steps": [...]}

The DSH home is `ROOT/case/home`, with the working directory in `project` and the user's home in `user`.
Each frame lists all rows. `load` is a number that changes whenever a row's plugin starts.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.oracle.record import TIMEOUT_S, Json, environment, own_network

PLAYER = Path(__file__).with_name("player.mjs")
ACTIONS = {"createAgent": "create", "switchAgent": "switch", "disposeAgent": "dispose"}
STOPPED: Json = {"rows": {}, "presets": None, "globalTools": None, "agents": {}}


class ExitedError(Exception):
    """DSH ended while a request was waiting."""


class Dsh:
    """One DSH process with the player inserted."""

    def __init__(self, job: Json, root: Path, prefix: list[str]) -> None:
        home = root / "case/home"
        self.mailbox = Path(tempfile.mkdtemp(dir=root))
        self.sent = 0
        patch = self.mailbox / "player.yml"
        patch.write_text(json.dumps([{"insert": [{"id": "scenario-probe", "name": str(PLAYER)}]}]))
        # The executable unpacks its native modules into the cache folder, which must not lie in the home.
        extra = {
            "HOME": str(home / "user"),
            "XDG_CACHE_HOME": str(root / "user"),
            "PROBE_DIR": str(self.mailbox),
        }
        with (self.mailbox / "stderr").open("w") as stderr:
            self.process = subprocess.Popen(
                [*prefix, *job["command"], "--patch", str(patch), *job["args"]],
                cwd=home / "project",
                env=environment(root, {**job["env"], **extra}),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=stderr,
            )

    def ask(self, op: str, fields: Json | None = None) -> Json:
        base = self.mailbox / str(self.sent)
        self.sent += 1
        base.write_text(json.dumps({**(fields or {}), "op": op}))
        base.rename(base.with_suffix(".request"))
        deadline = time.monotonic() + TIMEOUT_S
        while not base.with_suffix(".reply").exists():
            stderr = (self.mailbox / "stderr").read_text("utf-8")
            # After this error, 0.1 stdio profiles linger.
            if self.process.poll() is not None or "plugin tree failed to load" in stderr:
                raise ExitedError(stderr)
            if time.monotonic() > deadline:
                raise TimeoutError(f"{op}: no reply\n{stderr}")
            time.sleep(0.02)
        reply = json.loads(base.with_suffix(".reply").read_bytes())
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return dict(reply.get("value", {}))

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


def save(dsh: Dsh | None, root: Path, step: Json) -> Json:
    path = root / "case/home" / (step.get("write") or step["remove"])
    path.parent.mkdir(parents=True, exist_ok=True)
    if dsh:
        dsh.ask("beforeWrite")
    if "write" in step:
        (root / "staged").write_bytes(step["text"].encode())
        (root / "staged").replace(path)
    else:
        path.unlink()
    return dsh.ask("afterWrite", {"path": str(path)}) if dsh else {"outcome": "not-running"}


def play(job: Json, root: Path, prefix: list[str]) -> list[Json]:
    frames: list[Json] = []
    dsh: Dsh | None = None
    try:
        for step in [{"restart": True}, *job["steps"]]:
            frame: Json = {}
            if "restart" in step:
                if dsh:
                    dsh.stop()
                dsh = Dsh(job, root, prefix)
                try:
                    dsh.ask("beforeWrite")
                    frame["boot"] = {"outcome": "started"}
                except ExitedError as error:
                    dsh.stop()
                    dsh, frame["boot"] = None, {"outcome": "failed", "message": str(error)[:2000]}
            elif "write" in step or "remove" in step:
                frame["reload"] = save(dsh, root, step)
            else:
                op = next(op for op in ACTIONS if op in step)
                frame[ACTIONS[op]] = dsh.ask(op, step) if dsh else {"outcome": "refused"}
            frames.append({**frame, **(dsh.ask("snapshot") if dsh else STOPPED)})
    finally:
        if dsh:
            dsh.stop()
    return frames


if __name__ == "__main__":
    with own_network() as network:
        print(json.dumps(play(json.load(sys.stdin.buffer), Path(sys.argv[1]), network)))
