"""Builds the CLI and the site, and serves the site."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from os import PathLike
from pathlib import Path
from typing import Literal

from tools import genes, toolchain
from tools.releases import Release
from tools.shell import EXE, ROOT, TARGET, StepError, run

# Trunk copies this folder into the site.
CATALOGS = ROOT / "target/site/catalogs"


def build_cli(profile: Literal["debug", "release"]) -> Path:
    run("cargo", "build", "--locked", *(["--release"] if profile == "release" else []))
    return TARGET / profile / f"dsh-whatif{EXE}"


def prepare(releases: list[Release], cli: Path) -> None:
    """Install Trunk's tools, and write the example Genes and the catalogs, with a CLI of the same sources."""
    for release in releases:
        release.install()
    toolchain.site_tools()
    genes.examples()
    shutil.rmtree(CATALOGS, ignore_errors=True)
    CATALOGS.mkdir(parents=True)
    for release in releases:
        run(cli, "catalog", "--dsh", release.folder, "--output", CATALOGS / f"{release.version}.bin")
        shutil.copyfile(release.licence(), CATALOGS / f"{release.version}.LICENSE.txt")


def build(releases: list[Release], cli: Path) -> None:
    prepare(releases, cli)
    run("trunk", "build", "--release")


class StaticFiles(SimpleHTTPRequestHandler):
    def guess_type(self, path: str | PathLike[str]) -> str:
        # Windows' registry often calls scripts plain text, which browsers refuse to run.
        known = {".js": "text/javascript", ".wasm": "application/wasm"}
        return known.get(Path(path).suffix) or super().guess_type(path)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()


def serve(releases: list[Release], port: int, *, watch: bool) -> None:
    cli = build_cli("debug")
    if watch:
        prepare(releases, cli)
        run("trunk", "serve", "--address", "127.0.0.1", "--port", str(port), "--no-autoreload")
        return
    build(releases, cli)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(StaticFiles, directory=str(ROOT / "dist")))
    except OSError as error:
        raise StepError(
            f"cannot listen on port {port} ({error.strerror}); choose another with --port"
        ) from error
    with server:
        print(f"dsh-whatif is at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)", flush=True)
        server.serve_forever()
