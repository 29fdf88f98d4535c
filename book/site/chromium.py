"""Find and start the Chromium that prints and tests the book."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
# The installers for macOS and Windows put nothing on PATH.
PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "${ProgramFiles}/Google/Chrome/Application/chrome.exe",
    "${LocalAppData}/Google/Chrome/Application/chrome.exe",
    "${ProgramFiles(x86)}/Microsoft/Edge/Application/msedge.exe",
)
OPTIONS = (
    # Hinting for the screen would space the printed letters unevenly.
    "--font-render-hinting=none",
    # No page lives long enough to repay optimising its WebAssembly, or
    # collecting its garbage early.
    "--js-flags=--liftoff-only --single-threaded-gc --min-semi-space-size=64 "
    "--initial-old-space-size=512",
)
MISSING = (
    "Found no Chromium, Chrome or Edge. Install one, or set LINMOD_BROWSER "
    "to the path of its program."
)


def find() -> str | None:
    if chosen := os.environ.get("LINMOD_BROWSER"):
        return shutil.which(chosen)
    candidates = [*NAMES, *map(os.path.expandvars, PLACES)]
    return next(filter(None, map(shutil.which, candidates)), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find(), args=OPTIONS)
