"""The parts of `./dev bench`. Our CLI and the real DSH take turns, so a busy machine slows both."""

import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.oracle import record
from tools import browser, genes, releases, site
from tools.releases import Release
from tools.shell import StepError, Word, run

ROUNDS = 7
# One of our runs is too short to time alone.
OURS_PER_ROUND = 5
BOOTS = 3
SIZES = {"stock web profile": 0, "20 edits": 10, "2,000 edits": 1_000, "20,000 edits": 10_000}


@dataclass(frozen=True)
class Cost:
    seconds: float
    # Windows does not tell.
    megabytes: float | None = None


class Home:
    """A scratch home whose web profile inserts `rows` rows and overrides each from the home's patch."""

    def __init__(self, root: Path, release: Release, cli: Path, rows: int) -> None:
        self.root, self.release, self.cli = root, release, cli
        (root / "case/home").mkdir(parents=True)
        (root / "user").mkdir()
        self.real_dump()  # DSH creates the profile.
        inserted = (
            "- insert:\n    - id: row-{0}\n      name: cordis:group\n      group: true\n      config: []\n"
        )
        changed = "- id: row-{0}\n  disabled: !!js process.env.ROW_{0} === 'off'\n"
        for file, entry in [("profiles/web/cordis.patch.yml", inserted), ("cordis.patch.yml", changed)]:
            if rows:
                (root / "case/home" / file).write_text("".join(map(entry.format, range(rows))))

    def real_dump(self) -> Cost:
        return self._measure([*self.release.command(), "--profile", "web", "--dump-config"])

    def real_boot(self) -> Cost:
        command = [*self.release.command(), "--profile", "web"]
        start = time.perf_counter()
        boot = record.boot({"command": command, "args": ["--no-open"], "env": {}, "watch": []}, self.root)
        if boot["outcome"] != "started":
            raise StepError(f"DSH did not start: {boot['error']}")
        return Cost(time.perf_counter() - start)

    def ours(self, command: str, dsh: Path | None = None) -> Cost:
        argv: list[Word] = [self.cli, command, "--profile", "web", "--dsh", dsh or self.release.folder]
        return self._measure(argv, codes=(0, 1) if command == "check" else (0,))

    def simulate(self, steps: list[record.Json]) -> Cost:
        (self.root / "case/scenario.json").write_text(json.dumps({"profile": "web", "steps": steps}))
        return self._measure([self.cli, "simulate", "scenario.json", "--dsh", self.release.folder])

    def first_reading(self, dsh: Path) -> Cost:
        shutil.rmtree(self.root / "cache", ignore_errors=True)
        return self.ours("dump", dsh)

    def _measure(self, argv: Sequence[Word], codes: Sequence[int] = (0,)) -> Cost:
        env = record.environment(self.root, {"DSH_WHATIF_CACHE": str(self.root / "cache")})
        start = time.perf_counter()
        child = subprocess.Popen(argv, cwd=self.root / "case", env=env, stdout=subprocess.DEVNULL)
        if sys.platform == "win32":
            child.wait()
            megabytes = None
        else:
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        if child.returncode not in codes:
            raise StepError(f"`{' '.join(map(str, argv))}` exited with {child.returncode}")
        return Cost(time.perf_counter() - start, megabytes)


def median(costs: list[Cost]) -> Cost:
    """The median time, and the highest peak of memory."""
    peaks = [cost.megabytes for cost in costs if cost.megabytes]
    return Cost(statistics.median(cost.seconds for cost in costs), max(peaks, default=None))


def show(what: str, cost: Cost, ratio: str = "", goals: dict[str, bool] | None = None) -> None:
    memory = f"{cost.megabytes:.0f} MB" if cost.megabytes else ""
    verdicts = ", ".join(f"{goal}: {'met' if met else 'MISSED'}" for goal, met in (goals or {}).items())
    print(
        f"  {what:<32}{cost.seconds * 1000:>9.1f} ms{memory:>9}  {ratio:<26}{verdicts}".rstrip(), flush=True
    )


def against_dump(home: Home, *, has_goals: bool) -> Cost:
    """Print `dump` and `check` beside DSH's dump, and return what `check` costs."""
    home.ours("dump")  # Fill the catalog cache.
    real: list[Cost] = []
    ours: dict[str, list[Cost]] = {"dump": [], "check": []}
    for _ in range(ROUNDS):
        real.append(home.real_dump())
        for command, costs in ours.items():
            costs += [home.ours(command) for _ in range(OURS_PER_ROUND)]
    show("dsh --dump-config", median(real))
    for command, costs in ours.items():
        cost = median(costs)
        ratio = median(real).seconds / cost.seconds
        goals = {"20x": ratio >= 20} | ({"under 50 MB": cost.megabytes < 50} if cost.megabytes else {})
        show(command, cost, f"{ratio:.0f}x faster", goals if has_goals else None)
    return median(ours["check"])


def against_boot(home: Home, check: Cost) -> None:
    boot = median([home.real_boot() for _ in range(BOOTS)])
    ratio = boot.seconds / check.seconds
    show("dsh, start to ready", boot, f"check is {ratio:.0f}x faster", {"100x": ratio >= 100})


def agents_and_steps(home: Home) -> None:
    """A step costs what it adds to a run that creates 100 agents."""
    print("\nAgents, and one timeline step with 100 live agents")
    show("agents", median([home.ours("agents") for _ in range(ROUNDS)]))
    presets = ["standard", "ptc", "minimal", "cordis"]
    agents: list[record.Json] = [
        {"createAgent": f"agent-{at}", "preset": presets[at % 4]} for at in range(100)
    ]
    patch, count = "profiles/web/cordis.patch.yml", range(40)
    reminder = "- {{id: repeat-tool-reminder, config: {{thresholds: [{}]}}}}"
    kinds: dict[str, list[record.Json]] = {
        "create an agent": [{"createAgent": f"more-{at}"} for at in count],
        "save a config": [{"write": patch, "text": reminder.format(at + 2)} for at in count],
        "stop a provider": [
            {"write": patch, "text": f"- {{id: web, disabled: {at % 2 == 0}}}"} for at in count
        ],
    }
    for title, more in kinds.items():
        extra = [home.simulate(agents + more).seconds - home.simulate(agents).seconds for _ in range(ROUNDS)]
        cost = Cost(statistics.median(extra) / len(more))
        show(title, cost, goals={"under 16 ms": cost.seconds < 0.016})


def first_readings(home: Home, npm: Release) -> None:
    print("\nFirst reading of an install (no catalog cached)")
    for form, dsh in [
        (f"{home.release.version}, executable", home.release.folder),
        (f"{home.release.version}, zipped wheel", next(home.release.folder.glob("*.whl"))),
        (f"{npm.version}, npm install", npm.folder),
    ]:
        cost = median([home.first_reading(dsh) for _ in range(BOOTS)])
        show(form, cost, goals={"under 2 s": cost.seconds < 2})


def command_line() -> None:
    default, *others = releases.pinned()
    npm = next(release for release in others if release.source == "npm")
    default.install()
    npm.install()
    cli = site.build_cli("release")
    print(f"DSH {default.version} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print("Median wall time and peak memory of whole processes")
    with tempfile.TemporaryDirectory() as scratch:
        for title, rows in SIZES.items():
            print(f"\n{title.capitalize()}")
            home = Home(Path(scratch, str(rows)), default, cli, rows)
            is_typical = rows < 100
            check = against_dump(home, has_goals=is_typical)
            if is_typical:
                against_boot(home, check)
        agents_and_steps(Home(Path(scratch, "steps"), default, cli, 0))
        first_readings(Home(Path(scratch, "first"), default, cli, 0), npm)


def page() -> None:
    chromium = browser.chromium()
    site.build(releases.pinned(), site.build_cli("release"))
    run("node", "tests/browser/bench.mjs", env={"CHROMIUM": chromium})


def gene_runs() -> None:
    env = {"CHROMIUM": browser.chromium()} | genes.test_tools()
    site.build(releases.pinned(), site.build_cli("release"))
    run("node", "tests/browser/bench-genes.mjs", env=env)


PARTS = {"cli": command_line, "page": page, "genes": gene_runs}
