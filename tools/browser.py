"""Finds or installs a Chromium and a Firefox for the browser tests."""

import os
from pathlib import Path

from tools import toolchain
from tools.shell import StepError, Word, ask, find, run

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"]
ADVICE = "install Chromium, Chrome or Edge, or set CHROMIUM to the path of one"


def installed() -> str | None:
    places: list[Word] = [*NAMES]
    places += [f"/Applications/{app}.app/Contents/MacOS/{app}" for app in ("Chromium", "Google Chrome")]
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        if folder := os.environ.get(variable):
            places.append(Path(folder, "Google/Chrome/Application/chrome.exe"))
            places.append(Path(folder, "Microsoft/Edge/Application/msedge.exe"))
    return next(filter(None, map(find, places)), None) or downloaded()


def downloaded() -> str | None:
    """Playwright's own build, if it was fetched."""
    path = ask("node", "--print", "require('playwright-core').chromium.executablePath()")
    return find(path) if path else None


def chromium() -> str:
    toolchain.npm_packages()
    if chosen := os.environ.get("CHROMIUM"):
        if found := find(chosen):
            return found
        raise StepError(f"CHROMIUM is set to `{chosen}`, which is not a program")
    if not installed():
        toolchain.apt_install("chromium")
    if not installed():
        run("playwright-core", "install", "chromium", failure=f"cannot fetch a browser; {ADVICE}")
    if found := installed():
        return found
    raise StepError(f"no browser was found; {ADVICE}")


def firefox() -> str:
    """Any ordinary build will do: the test only gives it an address."""
    places: list[Word] = [os.environ.get("FIREFOX", "firefox-esr"), "firefox"]
    places += [
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        "C:/Program Files/Mozilla Firefox/firefox.exe",
    ]
    if not any(map(find, places)):
        toolchain.apt_install("firefox-esr")
    if found := next(filter(None, map(find, places)), None):
        return found
    raise StepError("Firefox was not found; install it, or set FIREFOX to its path")
