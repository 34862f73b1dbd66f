"""A real browser for the web table's tests: Playwright, driving the Chromium on the PATH."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from needs import lack, need

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1200, "height": 800}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        lack("Chromium on the PATH")
    with need("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=[*_QUIET, "--disable-quic"])
        yield browser
        browser.close()


@contextmanager
def visit(browser, link, size=DESKTOP):
    """A page in a session of its own, which must raise no error and load nothing from elsewhere."""
    context = browser.new_context(viewport=size)
    context.set_default_timeout(90_000)
    page, faults = context.new_page(), []
    origin = "/".join(link.split("/")[:3])
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on(
        "request", lambda r: r.url.startswith((origin, "data:", "blob:")) or faults.append(r.url)
    )
    page.goto(link)
    try:
        yield page
    finally:
        context.close()
    assert faults == [], faults


def deciding(page):
    """Wait for the seat's turn. False once the game is over."""
    board = page.wait_for_selector("#board[data-state=deciding], #board[data-state=over]")
    return board.get_attribute("data-state") == "deciding"


@contextmanager
def one_move(page):
    """Wait, after the block, for the page to show that its move was played."""
    turn = page.get_attribute("#board", "data-turn")
    yield
    page.wait_for_selector(f"#board:not([data-turn='{turn}'])")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def photograph(page, name):
    """Save a screenshot, if JINX_SCREENSHOTS names a folder."""
    if folder := os.environ.get("JINX_SCREENSHOTS"):
        page.evaluate("scrollTo(0, 0)")  # or the banner, which follows the view, lands mid-page
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
