"""The commands of `./dev`."""

import argparse
import sys

from tools import bench, checks, releases, site
from tools.shell import StepError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="dev", description="Each command first installs what it lacks.")
    commands = top.add_subparsers(dest="command", required=True)

    serve = commands.add_parser("serve", help="build the site and serve it on this machine")
    serve.add_argument("--port", type=int, default=8080, help="default: %(default)s; 0 picks a free one")
    serve.add_argument(
        "--all-releases", action="store_true", help="fetch every pinned DSH, not the default only"
    )
    serve.add_argument("--watch", action="store_true", help="build unoptimised, and again after each change")

    test = commands.add_parser("test", help="run the linters, the Rust tests and the browser tests")
    test.add_argument("--only", choices=checks.PARTS, help="run one part")

    commands.add_parser("build", help="leave the site in dist/ and the CLI in target/release/")

    measure = commands.add_parser("bench", help="measure the CLI against the real DSH, then the page")
    measure.add_argument("--only", choices=bench.PARTS, help="run one part")
    return top


def dispatch(args: argparse.Namespace) -> None:
    match args.command:
        case "serve":
            pinned = releases.pinned()
            wanted = [pin for pin in pinned if args.all_releases or pin == pinned[0] or pin.is_installed()]
            site.serve(wanted, args.port, watch=args.watch)
        case "build":
            site.build(releases.pinned(), site.build_cli("release"))
        case "test" | "bench":
            parts = checks.PARTS if args.command == "test" else bench.PARTS
            for name, part in parts.items():
                if args.only in (None, name):
                    part()


def main() -> None:
    try:
        dispatch(parser().parse_args())
    except StepError as error:
        sys.exit(f"dev: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
