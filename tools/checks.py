"""The parts of `./dev test`."""

import sys

from tools import browser, genes, pnpm, releases, site, toolchain
from tools.shell import ROOT, run


def lint() -> None:
    toolchain.rust_linters()
    toolchain.wasm_target()
    toolchain.npm_packages()
    python = toolchain.python_packages()
    web = ["--target", toolchain.WASM, "--no-default-features", "--features", "web"]
    run("cargo", "fmt", "--check")
    for options in ([], web):
        run("cargo", "clippy", "--locked", "--all-targets", *options, "--", "-D", "warnings")
    for crate, (options, env) in genes.crates().items():
        run("cargo", "fmt", "--check", cwd=crate)
        run("cargo", "clippy", "--locked", *options, "--", "-D", "warnings", cwd=crate, env=env)
    run(python, "-m", "ruff", "format", "--check")
    run(python, "-m", "ruff", "check")
    run(python, "-m", "mypy")
    run("npm", "run", "lint")
    run("npm", "run", "typecheck")


def rust() -> None:
    for release in releases.pinned():
        release.install()
    pnpm.install("bundles", ROOT / ".cache/bundles")
    run("cargo", "test", "--locked", env={"PYTHON": sys.executable})


def in_browser() -> None:
    env = {"CHROMIUM": browser.chromium(), "FIREFOX": browser.firefox(), "PYTHON": sys.executable}
    env |= genes.test_tools()
    site.build(releases.pinned(), site.build_cli("debug"))
    tests = sorted(file.relative_to(ROOT) for file in (ROOT / "tests/browser").glob("*.test.mjs"))
    run("node", "--test", *tests, env=env)


PARTS = {"lint": lint, "rust": rust, "browser": in_browser}
